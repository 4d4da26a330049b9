"""Telling a roll."""

from typing import Any

from bot.engine.blocks import Roll
from bot.engine.play import Play
from bot.engine.reply import Reply, Tone
from rules.markup import shorten
from rules.outcome import Judged
from rules.sheet import Sheet


def subject(play: Play[Any], sheet: Sheet | None, doing: str = "") -> str:
    """Who rolls, and for what."""
    return " · ".join(filter(None, [sheet.name if sheet else play.user.name, shorten(doing, 100)]))


def tone_of(success: bool | None, *, dramatic: bool = False) -> Tone:
    return "plain" if success is None else "bad" if not success else "dramatic" if dramatic else "good"


def tell_outcome(reply: Reply, sheet: Sheet | None, judged: Judged, roll: Roll, **figures: Any) -> None:
    """The result is everyone's. The dice, the chance and the `figures` would give an NPC's sheet away."""
    reply.facts |= judged._asdict()
    reply.about(sheet, roll, chance=roll.chance, **figures)
