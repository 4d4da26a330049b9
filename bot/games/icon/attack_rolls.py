"""An attack, with a weapon or as a bull rush: the targets' answers, the cost, the roll and the blows."""

from collections.abc import Callable, Iterator
from functools import cache

from bot.games.icon import reactions, tests
from bot.games.icon.costs import actor_of, pay
from bot.games.icon.harm import UNHARMED
from bot.games.icon.results import DamageRolled, HitTaken, Tested, against, tone
from bot.kit import (
    Aside,
    Content,
    Facts,
    FromMap,
    GameContext,
    Reply,
    Result,
    Results,
    Subject,
    Target,
    Targets,
    consequences,
    resolve_each,
    who_is,
)
from rules.dice import roll_amount
from rules.icon.attacks import Attack
from rules.icon.sheet import IconRules
from rules.icon.tests import Outcome
from rules.markup import bold
from rules.sheet import Sheet


class Struck(Result, frozen=True):
    """What an attack came to for one target."""

    who: Subject
    outcome: Outcome
    dodge: Results
    blow: Results
    offers: Results

    def describe(self) -> Iterator[Content]:
        yield from (*self.dodge, *self.blow, *self.offers)


class Attacked(Result, frozen=True):
    """A whole attack. Its facts are those of the first target."""

    answers: Results
    tested: Tested
    damage: DamageRolled | None  # None where it hit no one in view
    struck: list[Struck]
    unseen: Results
    paid: Results

    @property
    def hits(self) -> list[Struck]:
        return [each for each in self.struck if each.outcome.success]

    def describe(self) -> Iterator[Content]:
        at_a_player = any(not each.who.npc for each in self.struck)  # who would take it for their own
        yield from (*self.answers, self.tested, *tests.courage_button(self.tested, named=at_a_player))
        yield Facts(hit=bool(self.hits or self.damage), damage=0, applied=False, **UNHARMED)
        if self.damage:
            yield Facts({self.damage.kind: self.damage.amount})
        if len(self.struck) > 1:
            yield from self._several()
        else:
            dodge, blow, offers = next(((each.dodge, each.blow, each.offers) for each in self.struck), ([], [], []))
            yield from (*dodge, *filter(None, [self.damage]), *blow, *offers)
        yield from (*self.unseen, *self.paid)

    def _several(self) -> Iterator[Content]:
        yield from filter(None, [self.damage])
        for place, each in enumerate(self.struck):
            verdict = bold("hit") if each.outcome.success else "missed"
            yield f"{each.who.name}: {verdict},{against(each.outcome.test.difficulty)}"
            yield from (Aside([each], buttons=True) if place else each, FromMap(each.outcome.test.from_map))


def strike(
    ctx: GameContext[IconRules],
    attacker: Sheet | None,
    targets: Targets,
    plan: Callable[[Target | None], Attack],
    blow: Callable[[Attack, int, bool], consequences.Consequence],
    purposes: tuple[str, str],
) -> Attacked:
    """One test and one roll for harm, under those `purposes`, against each target's own difficulty.

    It is planned only once the targets have answered, since an answer changes that difficulty.
    """
    first = next(iter(targets.in_view), None)
    answers = {
        each.sheet.id: reactions.play_reactions(ctx, actor_of(ctx, each.sheet), each is not first)
        for each in targets.everyone
    }
    intended, plans = plan(first), {each.sheet.id: plan(each) for each in targets.everyone if each is not first}
    spent = pay(ctx, attacker, intended.cost)
    paid: Results = [spent]
    tested = tests.roll_test(ctx, attacker, intended.test, purposes[0])

    @cache
    def damage() -> DamageRolled:
        parts = [(name, roll_amount(dice, ctx.dice, purposes[1])) for name, dice in intended.damage]
        return DamageRolled(who_is(attacker), purposes[1], parts)

    def resolve(target: Target) -> Struck:
        sheet, own, among_others = target.sheet, plans.get(target.sheet.id, intended), target is not first
        victim, answer, outcome = actor_of(ctx, sheet), answers[sheet.id], Outcome(own.test, tested.outcome.rolled)
        if not victim.defenceless:
            victim.state.dodge = None
        dodge = [] if answer.dodge is None else reactions.dodge_verdict(ctx, sheet, answer.dodge, outcome, among_others)
        if not outcome.success:
            return Struck(Subject.of(sheet), outcome, dodge, [], [])
        landed = consequences.deliver(ctx, attacker, sheet, blow(own, damage().amount, among_others))
        needs = own.least_defence(outcome.total) if answer.may_dodge and outcome.rolled else None
        hit = HitTaken(landed.who, damage().amount, landed.applied, needs)
        offers = reactions.offers(victim, answer.may_dodge, among_others)
        return Struck(landed.who, outcome, dodge, [landed, hit], [Facts(dodge_needs=needs), *offers])

    struck, unseen = resolve_each(ctx, targets.everyone, resolve)
    harmful = any(each.outcome.success for each in struck) if struck else tested.success
    if attacker and intended.all_out and (striker := actor_of(ctx, attacker)).fighter:
        striker.state.all_out = striker.current_phase
        striker.state.all_out_due = spent.due
        *earlier, last = striker.undefended_phases
        phases = f"phases {earlier[0]} to {last}" if earlier else f"phase {last}"
        paid.append(f"All-out: {attacker.name} has no defence in {phases}.")
    told = [result for each in targets.in_view for result in answers[each.sheet.id].results]
    return Attacked(told, tested, damage() if harmful else None, struck, unseen, paid)


def reply_to(ctx: GameContext[IconRules], attacked: Attacked) -> Reply:
    """The attack's reply, which pings whoever was hit."""
    reply = Reply(said=[attacked], tone=tone(attacked.hits[0].outcome if attacked.hits else attacked.tested.outcome))
    reply.ping(*(each.who for each in attacked.hits), but=ctx.user.id)
    return reply
