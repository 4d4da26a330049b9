"""The defences that a target takes on seeing the attack: a dodge, and total defence before the phases begin."""

from typing import NamedTuple

from bot.games.icon import defence, harm, tests
from bot.games.icon.costs import actor_of
from bot.games.icon.harm import own_choice
from bot.games.icon.results import Stunned
from bot.kit import Button, Entry, Facts, GameContext, Reply, Results, amend, tone_of
from rules.icon.modifiers import COURAGE
from rules.icon.rounds import Actor
from rules.icon.sheet import IconRules
from rules.icon.tests import Outcome
from rules.refusal import Refusal
from rules.sheet import Sheet

DODGE, _DODGERS_COURAGE = "dodge it", "dodger's courage"


class Reactions(NamedTuple):
    """What a target has done about an attack."""

    results: Results
    dodge: int | None = None
    may_dodge: bool = False  # they have not, and still could


def play_reactions(ctx: GameContext[IconRules], victim: Actor, among_others: bool) -> Reactions:
    """Plays those that have been pressed."""
    sheet = victim.sheet
    dodged, guarded, braced = (
        ctx.amended(own_choice(each, sheet, among_others)[0]) for each in (DODGE, defence.TOTAL, harm.PUNCH)
    )
    if dodged > 1:
        raise Refusal(f"{sheet.name} has tried to dodge that already.")
    results = [
        each for _ in range(guarded) for each in defence.total_in_answer(ctx, sheet, among_others)
    ]  # a second is refused
    if not dodged:
        return Reactions(results, may_dodge=not braced and _may_dodge(ctx, victim))
    victim.state.dodge, told = defence.dodge_in_answer(ctx, sheet, _DODGERS_COURAGE, among_others)
    return Reactions([*results, *told], victim.state.dodge)


def _may_dodge(ctx: GameContext[IconRules], victim: Actor) -> bool:
    """Action points are not asked about, since a missing button would give an NPC's away."""
    if victim.incapacity or victim.state.dodge is not None or victim.state.all_out is not None:
        return False
    return not victim.fighter or victim.actions_left >= ctx.book.number("defence", defence.DODGE, "actions")


def dodge_verdict(
    ctx: GameContext[IconRules], sheet: Sheet, dodge: int, outcome: Outcome, among_others: bool
) -> Results:
    """Whether a dodge worked, with Courage on offer where it did not."""
    results: Results = [Facts(dodge=dodge, dodged=not outcome.success)]
    results.append(f"{sheet.name} fails to dodge." if outcome.success else f"{sheet.name} dodges it.")
    braced = ctx.amended(own_choice(harm.PUNCH, sheet, among_others)[0])
    if outcome.success and not braced and (sheet.npc or ctx.rules.pool(sheet, COURAGE).value):
        label = tests.courage_label(outcome.test, sheet.name)
        results.append(amend.button(label, own_choice(_DODGERS_COURAGE, sheet, among_others)[0], sheet))
    return results


def offers(victim: Actor, may_dodge: bool, among_others: bool) -> list[Button]:
    """A hit from before the phases began left no time to declare total defence, so it can be declared in answer."""
    surprised = victim.phase is None and not defence.total_obstacle(victim, surprised=True)
    wanted = [("Dodge", DODGE)] * may_dodge + [("Total defence", defence.TOTAL)] * surprised
    owned = ((label, own_choice(choice, victim.sheet, among_others)) for label, choice in wanted)
    return [amend.button(label + whose, choice, victim.sheet) for label, (choice, whose) in owned]


def dodge_late(ctx: GameContext[IconRules], hit: Entry, choice: str, sheet: Sheet) -> Reply | None:
    """Once anything else has happened the hit may no longer replay, so a dodge takes back what it did instead."""
    struck, dealt = harm.stored_hit(hit, sheet)
    if not (struck.dodge_needs and struck.applied and ctx.changed_since(hit)):
        return None
    harm.claim_late_answer(ctx, choice, sheet)
    track = ctx.rules.pool(sheet, "stun" if isinstance(dealt, Stunned) else "wounds")
    harm.take_back(track, dealt.taken)  # first, since a hit does not hinder the dodge against it
    actor_of(ctx, sheet).require_able()
    result, told = defence.dodge_in_answer(ctx, sheet, _DODGERS_COURAGE, among_others=False)
    dodged = result >= struck.dodge_needs
    if dodged and isinstance(dealt, Stunned) and dealt.floored:
        harm.stand(sheet)
    again = (harm.stun if isinstance(dealt, Stunned) else harm.wound)(ctx, sheet, 0 if dodged else dealt.taken)
    words = f"{'Dodges' if dodged else 'Fails to dodge'}, with {result} against {struck.dodge_needs}"
    facts = {"dodge": result, "dodged": dodged, "hit": not dodged}
    return Reply(words, [*harm.against(hit), *told, *again], facts, tone_of(dodged), subject=f"{sheet.name} · Dodge")
