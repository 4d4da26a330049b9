"""Autocomplete for exports."""

from bot.play.completers import Options, among, visible_character
from bot.play.core.cast import PARTY
from bot.play.core.context import Context


def exportable(ctx: Context, typed: str, options: Options) -> list[str]:
    return [*among([PARTY], typed), *visible_character(ctx, typed, options)]
