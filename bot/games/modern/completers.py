"""Autocomplete for modern d20's own options."""

from bot.engine.context import Context
from bot.games.modern.vehicles import vehicles_of
from bot.kit.completers import Options, among, subject
from rules.modern.bearings import compass
from rules.modern.sheet import ModernRules


def direction(ctx: Context, typed: str, options: Options) -> list[str]:
    return [typed] if typed[:1].isdigit() else compass(ctx.rules_of(ModernRules).book).complete(typed)


def vehicle(ctx: Context, typed: str, options: Options) -> list[str]:
    """A new name stays on offer, since it saves a vehicle."""
    rules, sheet = ctx.rules_of(ModernRules), subject(ctx, options, ModernRules)
    own = [item.name for item in vehicles_of(rules, sheet)] if sheet else []
    return [*among([*own, *(row.name for row in rules.book["modern vehicles"])], typed), *filter(None, [typed.strip()])]
