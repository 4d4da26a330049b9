"""Autocomplete for /homebrew."""

from bot.engine.context import Context
from bot.features.homebrew import values
from bot.features.homebrew.table_reading import NO_DICE
from bot.features.tables import shelf
from bot.kit.completers import Options, among
from bot.store.kinds import TABLE
from rules.homebrew import cell_names


def cell(ctx: Context, typed: str, options: Options) -> list[str]:
    return cell_names(ctx.campaign.game).complete(typed)


def changed_cell(ctx: Context, typed: str, options: Options) -> list[str]:
    return among([values.label(ctx, each) for each in values.changed_cells(ctx)], typed)


def value(ctx: Context, typed: str, options: Options) -> list[str]:
    """Its choices, or else what is being typed, or else today's value and the printed one."""
    found, *others = cell_names(ctx.campaign.game).matching(options.get("name") or "")
    if found.choices and not others:
        return among(found.choices, typed)
    if typed.strip() or others:
        return [typed.strip()] if typed.strip() else []
    return [str(values.current(ctx, found)), str(found.printed)]


def own_table(ctx: Context, typed: str, options: Options) -> list[str]:
    return among([each.name for each in ctx.documents.listing(TABLE, owned=not ctx.is_gm)], typed)


def own_or_new_table(ctx: Context, typed: str, options: Options) -> list[str]:
    return [*filter(None, [typed.strip()]), *own_table(ctx, typed, options)]


def any_table(ctx: Context, typed: str, options: Options) -> list[str]:
    return shelf.complete(ctx, typed)


def dice(ctx: Context, typed: str, options: Options) -> list[str]:
    return [*filter(None, [typed.strip()]), *among(["1d6", "2d6", "1d20", "1d100", NO_DICE], typed)]
