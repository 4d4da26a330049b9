"""Between missions: looking for items, and buying ammunition."""

from typing import Annotated

from bot.games.edrpg import checks
from bot.kit import Button, Option, Play, Reply, Who, command, modifiers, ref, subject, suggest, writes
from rules.dice import roll_amount
from rules.edrpg.checks import Attempt, checked_difficulty
from rules.edrpg.sheet import EdrpgRules
from rules.markup import code, counted, shorten
from rules.refusal import Refusal
from rules.sheet import Sheet

_BREAK, _SEARCHES = "break", "searches"  # the campaign counts its breaks, and a sheet its searches in one of them


@command()
@writes("edrpg.search")
def search(
    play: Play[EdrpgRules],
    vs: Annotated[int, Option("The difficulty, which the GM sets from the item's price")],
    item: Annotated[str | None, Option("What you are looking for")] = None,
    skill: Annotated[int | None, Option("The Bargain score; by default from the sheet")] = None,
    mods: Annotated[str | None, modifiers("check", "Numbers to add to the roll, such as +1")] = None,
    who: Who = None,
) -> Reply:
    """Look for an item between missions, which uses one of your searches

    /edrpg search vs=10 item="plasma torch"
    """
    sheet, rules = play.cast.optional_actor(who), play.rules
    attempt = Attempt(rules.book, checks.bonuses(play, sheet, "bargain", mods, skill), checked_difficulty(vs))
    rank = rules.bonus(sheet, "bargain") if sheet else rules.bonus_of(skill or 0)
    allowed = rules.book.number("between missions", "search attempts") + rank
    used = _count_search(play, sheet, allowed) if sheet else 1

    reply = Reply()
    found, left = checks.perform(play, sheet, attempt, reply).success, allowed - used
    doing = f"Looking for {shorten(item, 64)}" if item else "Search"
    reply.subject, reply.headline = subject(play, sheet, doing), "Found" if found else "Not found"
    reply.facts["found"] = found
    words = f"{counted(left, 'search', 'searches')} left of {allowed}" + ". Searching takes the whole break." * (
        used == 1
    )
    uncounted = f"A break allows {counted(allowed, 'search', 'searches')}. With no sheet, count them yourself."
    reply.about(sheet, words if sheet else uncounted, attempts=allowed, searches_left=left if sheet else None)
    if left and not found:
        reply.buttons.append(Button("Search again", search(vs, item, skill, mods, ref(sheet) if sheet else None)))
    return reply


def _count_search(play: Play[EdrpgRules], sheet: Sheet, allowed: int) -> int:
    """Returns how many that makes in this break."""
    if play.fighter(sheet):
        raise Refusal(f"{sheet.name} is in a combat, and searching is done between missions.")
    current = play.notes.get(_BREAK, 0)
    used = int(sheet.state.get(_SEARCHES, 0)) if sheet.state.get(_BREAK) == current else 0
    if used >= allowed:
        raise Refusal(
            f"{sheet.name} has no searches left in this break: all {allowed} are used. "
            f"A GM starts the next with {code('/edrpg break')}."
        )
    sheet.state |= {_BREAK: current, _SEARCHES: used + 1}
    return used + 1


@command()
@writes("edrpg.break")
def new_break(play: Play[EdrpgRules]) -> Reply:
    """Start a new break between missions, which restores everyone's searches (GM)

    /edrpg break
    """
    play.require_game()
    play.require_gm("start a break between missions")
    number = play.notes[_BREAK] = int(play.notes.get(_BREAK, 0)) + 1
    line = f"Everyone has all their searches again: {code('/edrpg search')}."
    return Reply("A new break between missions", [line], {"break": number}, footer=play.campaign.name)


@command()
@writes("edrpg.ammo")
def ammo(
    play: Play[EdrpgRules], kind: Annotated[str, Option("Heavy, rifle or pistol", suggest.rows_of("buying ammo"))]
) -> Reply:
    """Roll for how much ammunition is on sale

    /edrpg ammo kind=rifle
    """
    row = play.book["buying ammo"].by_name.find(kind)
    rolled = roll_amount(row.words("amount"), play.dice, "ammo")
    facts = {"kind": row.id, "amount": rolled.total, "total": rolled.total}
    return Reply(f"{play.user.name} · {row.name} ammo: {rolled.total} on sale", [rolled.shown], facts, again={})
