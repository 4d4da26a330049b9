"""Autocomplete for the options of /suns."""

from bot.engine.context import Context
from bot.games.suns.fencing import known_moves, stance_names
from bot.kit.completers import Options, among, listing, subject
from rules.suns import experience, powers
from rules.suns.sheet import PATHS, SunsRules


def stance(ctx: Context, typed: str, options: Options) -> list[str]:
    sheet, book = subject(ctx, options, SunsRules), ctx.rules_of(SunsRules).book
    unlearnt = [row.id for row in book["fencing schools"] if sheet and not sheet.stats.get(row.id)]
    return [name for name in stance_names(book).complete(typed) if name not in unlearnt]


def move(ctx: Context, typed: str, options: Options) -> list[str]:
    sheet = subject(ctx, options, SunsRules)
    return among(known_moves(ctx.rules_of(SunsRules), sheet), typed) if sheet else []


def power(ctx: Context, typed: str, options: Options) -> list[str]:
    rules, sheet = ctx.rules_of(SunsRules), subject(ctx, options, SunsRules)
    known = [row.name for row in powers.known(rules, sheet)] if sheet else []
    return [name for name in powers.powers(rules.book).complete(typed) if name in known or not known]


@listing
def joined_powers(ctx: Context, typed: str, options: Options) -> list[str]:
    return among(powers.JOINED.get(options.get("size") or powers.GROW, ()), typed)


def ware(ctx: Context, typed: str, options: Options) -> list[str]:
    return experience.wares(ctx.rules_of(SunsRules)).complete(typed)


def ware_name(ctx: Context, typed: str, options: Options) -> list[str]:
    rules = ctx.rules_of(SunsRules)
    row = experience.wares(rules).get(options.get("buy") or "")
    names = {
        "knowledge": [each.id for each in rules.book["skills"] if each.values.get("knowledge")],
        "power": [*PATHS, *powers.powers(rules.book).complete("")],
        "thrust": rules.book["family thrusts"].by_name.complete(""),
    }
    return among(names.get(row.id if row else "", []), typed)


def hostility(ctx: Context, typed: str, options: Options) -> list[str]:
    row = ctx.rules_of(SunsRules).book["survival"]["hostility"]
    return [typed] if typed else [str(figure) for figure in range(row.number("low"), row.number("high") + 1)]
