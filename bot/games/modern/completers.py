"""Autocomplete for modern d20's own options."""

from bot.kit import Options, Play
from rules.modern.bearings import compass
from rules.modern.sheet import ModernRules


def direction(play: Play[ModernRules], typed: str, options: Options) -> list[str]:
    return [typed] if typed[:1].isdigit() else compass(play.book).complete(typed)
