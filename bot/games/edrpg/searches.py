"""Between missions: looking for items, and buying ammunition."""

from bot.engine.cast import ref
from bot.engine.context import Context
from bot.engine.reply import Button, Reply
from bot.engine.use_case import writes
from bot.games.edrpg import checks
from rules.dice import roll_amount
from rules.edrpg.checks import Attempt, checked_difficulty
from rules.edrpg.sheet import EdrpgRules
from rules.markup import code, counted, shorten
from rules.refusal import Refusal
from rules.sheet import Sheet

_BREAK, _SEARCHES = "break", "searches"  # the campaign counts its breaks, and a sheet its searches in one of them


@writes("edrpg.search")
def search(
    ctx: Context,
    vs: int,
    item: str | None = None,
    skill: int | None = None,
    mods: str | None = None,
    who: str | None = None,
) -> Reply:
    sheet, rules = ctx.cast.optional_actor(who, EdrpgRules), ctx.rules_of(EdrpgRules)
    attempt = Attempt(rules.book, checks.bonuses(ctx, sheet, "bargain", mods, skill), checked_difficulty(vs))
    rank = rules.bonus(sheet, "bargain") if sheet else rules.bonus_of(skill or 0)
    allowed = rules.book.number("between missions", "search attempts") + rank
    used = _count_search(ctx, sheet, allowed) if sheet else 1

    reply = Reply()
    found, left = checks.perform(ctx, sheet, attempt, reply).success, allowed - used
    doing = f"Looking for {shorten(item, 64)}" if item else "Search"
    reply.title = f"{checks.subject(ctx, sheet, doing)}: {'Found' if found else 'Not found'}"
    reply.facts["found"] = found
    words = f"{counted(left, 'search', 'searches')} left of {allowed}" + ". Searching takes the whole break." * (
        used == 1
    )
    uncounted = f"A break allows {counted(allowed, 'search', 'searches')}. With no sheet, count them yourself."
    reply.about(sheet, words if sheet else uncounted, attempts=allowed, searches_left=left if sheet else None)
    if left and not found:
        reply.buttons.append(Button("Search again", search(vs, item, skill, mods, ref(sheet) if sheet else None)))
    return reply


def _count_search(ctx: Context, sheet: Sheet, allowed: int) -> int:
    """Returns how many that makes in this break."""
    if ctx.fighter(sheet):
        raise Refusal(f"{sheet.name} is in a combat, and searching is done between missions.")
    current = ctx.settings.state.get(_BREAK, 0)
    used = int(sheet.state.get(_SEARCHES, 0)) if sheet.state.get(_BREAK) == current else 0
    if used >= allowed:
        raise Refusal(
            f"{sheet.name} has no searches left in this break: all {allowed} are used. "
            f"A GM starts the next with {code('/edrpg break')}."
        )
    sheet.state |= {_BREAK: current, _SEARCHES: used + 1}
    return used + 1


@writes("edrpg.break")
def new_break(ctx: Context) -> Reply:
    ctx.require_game(EdrpgRules)
    ctx.require_gm("start a break between missions")
    number = ctx.settings.state[_BREAK] = int(ctx.settings.state.get(_BREAK, 0)) + 1
    line = f"Everyone has all their searches again: {code('/edrpg search')}."
    return Reply("A new break between missions", [line], {"break": number}, footer=ctx.campaign.name)


@writes("edrpg.ammo")
def ammo(ctx: Context, kind: str) -> Reply:
    row = ctx.rules_of(EdrpgRules).book["buying ammo"].by_name.find(kind)
    rolled = roll_amount(row.words("amount"), ctx.dice, "ammo")
    facts = {"kind": row.id, "amount": rolled.total, "total": rolled.total}
    return Reply(f"{ctx.user.name} · {row.name} ammo: {rolled.total} on sale", [rolled.shown], facts, again={})
