"""Points that are spent on a roll, before its dice or by a button after them."""

from typing import Any

from bot.engine.blocks import Cost
from bot.engine.play import Play
from rules.sheet import Sheet


def spend(play: Play[Any], sheet: Sheet | None, pool: str, points: int, called: str) -> Cost:
    """Pays them, and returns what to say of it through `reply.about`."""
    if not points:
        return Cost()
    if sheet is None:
        return Cost(f"There is no sheet here to pay from: mark off {points} {called} yourself.")
    gauge = play.rules.pool(sheet, pool)
    gauge.spend(points)
    return Cost(f"Spent {points} {called}, {gauge.value} left")
