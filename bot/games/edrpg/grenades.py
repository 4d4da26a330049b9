"""/edrpg grenade."""

from functools import partial
from typing import Annotated

from bot.games.edrpg import actions, checks
from bot.games.edrpg.grenade_picture import grenade_picture
from bot.kit import Option, Play, Reply, command, modifiers, subject, suggest, writes
from rules.edrpg.grenades import Landing, landing, throw
from rules.edrpg.sheet import EdrpgRules
from rules.markup import bold, code
from rules.refusal import Refusal

FARTHEST = 1000


@command()
@writes("edrpg.grenade")
def grenade(
    play: Play[EdrpgRules],
    distance: Annotated[int, Option("Metres to the target")],
    skill: Annotated[int | None, Option("The Grenade score; by default from the sheet")] = None,
    mods: Annotated[str | None, modifiers("check", "Numbers to add to the roll, such as +1")] = None,
    who: Annotated[str | None, Option("The thrower; by default your active character", suggest.own_character)] = None,
) -> Reply:
    """Throw a grenade, and see where it lands

    /edrpg grenade distance=20 skill=20
    """
    sheet, book = play.cast.optional_actor(who), play.book
    if not 1 <= distance <= FARTHEST:
        raise Refusal(f"The distance is 1 to {FARTHEST:,} m, as in {code('/edrpg grenade distance:20 skill:30')}.")
    attempt = throw(book, distance, checks.bonuses(play, sheet, "grenade", mods, skill))
    note, reply = actions.pay(play, sheet), Reply()

    outcome = checks.perform(play, sheet, attempt, reply, "throw")
    landed = landing(book, distance, outcome, play.dice)
    if landed.scatter:
        too_far = "That is too far for luck. " * (outcome.die >= book.number("edrpg checks", "natural success"))
        reply.parts += [f"{too_far}It comes down {bold(f'{landed.lands} m')} out.", _scatter_words(landed)]
    reply.parts += note
    reply.subject, reply.headline = subject(play, sheet, "Grenade"), _verdict(landed)
    reply.facts |= {
        "hit": outcome.success,
        "lands": landed.lands,
        "dud": landed.dud,
        "direction": landed.scatter.id if landed.scatter and landed.metres else None,
        "scatter": landed.metres,
        "from_target": landed.from_target,
        "from_thrower": landed.from_thrower,
    }
    reply.picture = partial(grenade_picture, landed, _verdict(landed))
    return reply


def _scatter_words(landed: Landing) -> str:
    assert landed.scatter
    where = f"{landed.metres} m {landed.scatter.id}" if landed.metres else landed.scatter.id
    return f"Scatter: {bold(where)} ({landed.working})"


def _verdict(landed: Landing) -> str:
    if landed.scatter is None:
        return f"On target at {landed.distance} m"
    if landed.dud:
        return f"A dud, {landed.lands} m out"
    return f"Goes off {landed.from_target} m from the target, {landed.from_thrower} m from the thrower"
