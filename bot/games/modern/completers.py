"""Autocomplete for modern d20's own options."""

from typing import Annotated

from bot.kit import GameContext, Option, Options
from rules.modern.bearings import compass
from rules.modern.sheet import ModernRules


def direction(ctx: GameContext[ModernRules], typed: str, options: Options) -> list[str]:
    return [typed] if typed[:1].isdigit() else compass(ctx.book).complete(typed)


Direction = Annotated[str, Option("A compass point, or degrees clockwise from north", direction)]
