"""The tables that a caller can reach: the campaign's own, its game's, then every other game's."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from bot.play.core.context import Context
from bot.store.kinds import TABLE, OwnTable
from rules.names import Names
from rules.refusal import Refusal
from rules.rulebook import rulebook
from rules.tables import Table


class Shelved(NamedTuple):
    table: Table
    source: str  # the game's name, or the campaign's
    own: OwnTable | None = None

    @property
    def ref(self) -> str:
        """Short enough for a button."""
        return f"#{zlib.crc32(f'{self.source if self.own is None else 0}/{self.table.id}'.encode()):x}"


def shelves(ctx: Context) -> Iterator[list[Shelved]]:
    """In order of precedence."""
    own = ctx.documents.all(TABLE).values()
    yield [Shelved(each.table, ctx.campaign.name, each) for each in own if each.shared or ctx.is_gm]
    yield [Shelved(table, ctx.game.name) for table in ctx.book.tables.values()]
    others = (game for game in ctx.installed.games.values() if game is not ctx.game)
    yield [Shelved(table, game.name) for game in others for table in rulebook(game.id).tables.values()]


def everything(ctx: Context) -> list[Shelved]:
    return [each for shelf in shelves(ctx) for each in shelf]


def names(tables: list[Shelved]) -> Names[Shelved]:
    return Names("table", ((each.table.names, each) for each in tables))


def named(ctx: Context, name: str) -> Shelved | None:
    """An exact name anywhere beats a prefix. An ambiguous one names no table."""
    if name.startswith("#") and (found := next((each for each in everything(ctx) if each.ref == name), None)):
        return found
    indexes = [names(shelf) for shelf in shelves(ctx)]
    with suppress(Refusal):
        for match in (Names.exact, Names.get):
            for index in indexes:
                if found := match(index, name):
                    return found
    return None
