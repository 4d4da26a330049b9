"""The notes that one reader may see."""

import asyncio
from typing import NamedTuple

import msgspec

from bot.features.context import Context, Job
from bot.store.kinds import CHARACTER, MET, NOTE, Jotting
from bot.store.transfer import Stored, stored

MOST_NOTES, MOST_A_PLAYER, LONGEST_NOTE = 2000, 200, 1000


class Seen(NamedTuple):
    note: Jotting
    about: str  # the character's name, as it is now
    secret: bool  # the players at large cannot read it


class _Notebook(NamedTuple):
    rows: list[Stored]
    names: dict[str, str]
    known: set[str]  # to the players
    reader_id: int | None
    sees_all: bool

    def seen(self) -> list[Seen]:
        found = []
        for note in (msgspec.json.decode(row.body, type=Jotting) for row in self.rows):
            veiled = note.veiled and note.about not in self.known
            own = note.owner == self.reader_id and not veiled
            if self.sees_all or own or not (note.secret or veiled):
                found.append(Seen(note, self.names.get(note.about, note.about_name), note.secret or veiled))
        return sorted(found, key=lambda each: (each.note.at, each.note.number))


async def notes_for(work: Job, *, alone: bool = True) -> list[Seen]:
    """Oldest first. `alone` means that no one else sees the reply."""

    def read(ctx: Context) -> _Notebook:
        cast = ctx.documents.listing(CHARACTER)
        known = {*ctx.documents.implied(MET).ids, *(each.key for each in cast if each.owner)}
        rows, names = stored(ctx.transaction, ctx.campaign.id, NOTE), {each.key: each.name for each in cast}
        return _Notebook(rows, names, known, ctx.user.id if alone else None, alone and ctx.is_gm)

    return await asyncio.to_thread((await work.read(read)).seen)
