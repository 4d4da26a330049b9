"""Autocomplete for exports."""

from bot.engine.cast import PARTY
from bot.engine.context import Context
from bot.kit.completers import Options, among, visible_character


def exportable(ctx: Context, typed: str, options: Options) -> list[str]:
    return [*among([PARTY], typed), *visible_character(ctx, typed, options)]
