"""/history, a page at a time."""

from typing import Annotated

from bot.engine.blocks import Dice, Event, Roll
from bot.engine.commands import Option, command
from bot.engine.reply import Button, Reply
from bot.engine.request import MemberId
from bot.engine.retelling import retold
from bot.engine.use_case import Call, reads
from bot.features.context import Context
from bot.features.history.export import Kind, export
from bot.features.history.reader import Reader, marks
from bot.store import history
from bot.store.history import Record
from bot.store.journal import NO_DICE
from rules.markup import bold, code, italic, moment, plain, shorten, strike

PAGE = 10
LONGEST_TITLE, LONGEST_DICE = 120, 100


@command("history")
def show_or_export(
    player: Annotated[MemberId | None, Option("Only this player's")] = None,
    file: Annotated[Kind | None, Option("Send the history as a file")] = None,
) -> Call:
    """See this campaign's rolls and changes, or take them as a file

    /history file=csv
    """
    return export(file, player) if file else show(player)


@reads("history")
def show(ctx: Context, player: int | None = None, before: int | None = None, after: int | None = None) -> Reply:
    reader = Reader.of(ctx, player)
    if after:
        following = history.newer(ctx.transaction, reader.scope, after, PAGE + 1)
        before = following[PAGE].seq if len(following) > PAGE else None
    found = history.older(ctx.transaction, reader.scope, before, PAGE + 1)
    records = found[:PAGE]
    whose = f" of {records[0].user_name}" if player and records else ""
    reply = Reply(f"History{whose}, newest first", footer=reader.where, edit=ctx.request.origin_id is not None)
    reply.facts = {"count": len(records), "titles": [each.title for each in records], "more": len(found) > PAGE}
    if not records:
        reply.headline = "No history yet"
        reply.say(f"Rolls and changes are listed here. Try {code('/roll 2d6')}.")
        return reply
    reply.say(*[part for record in records for part in ("", _event(record))][1:])
    reply.buttons += [Button("Newer", show(player, after=records[0].seq))] if before else []
    reply.buttons += [Button("Older", show(player, before=records[-1].seq))] if len(found) > PAGE else []
    reply.buttons += [Button("CSV", export("csv", player)), Button("JSON", export("json", player))]
    return reply


def _event(record: Record) -> Event:
    title, told = shorten(" ".join(record.title.split()), LONGEST_TITLE), record.told()
    rolled = record.dice != NO_DICE or record.root_id
    dice = list(filter(None, told.lines[:2])) if rolled else []
    rolls = [part for part in retold(title, told).shown if isinstance(part, Roll | Dice)] if rolled else []
    return Event(
        " ".join([(bold if record.state == "standing" else strike)(title), *(f"({mark})" for mark in marks(record))]),
        shorten(" ".join(plain(" · ".join(dice)).split()), LONGEST_DICE),
        [face for roll in rolls for face in roll.faces],
        f"{italic(record.user_name)} · {moment(record.at)}",
    )
