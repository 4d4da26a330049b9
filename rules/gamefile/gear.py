"""The stats of items, in a game that came from a file."""

from typing import cast

from rules.fields import Field, Fields, Kind
from rules.gamefile.model import GameFile
from rules.names import fold
from rules.tables import Row

GEAR, ARMOUR, SLOT = "gear", "armour", "slot"


GEAR_FIELDS = (
    Field("damage", "dice"),
    Field("skill", "text"),
    Field("bonus", limits=(-100, 100)),
    Field(ARMOUR),
    *(Field(name, "any") for name in ("melee", "radius", "cone", "length")),
)


def gear_fields(game: GameFile) -> list[Field]:
    """The stats that an item may have in a game."""
    own = {fold(name): Field(name, cast(Kind, kind)) for name, kind in game.gear_stats.items()}
    return list(({fold(each.id): each for each in GEAR_FIELDS} | own).values())


def gear_row(fields: Fields, name: str, stats: str) -> Row:
    """An item that a file or a pack lists."""
    return Row(
        fold(name), name, values={each.field.id: each.value for each in fields.parse(stats) if each.value is not None}
    )
