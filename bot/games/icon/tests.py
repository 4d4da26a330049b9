"""/test, and the test behind every other ICON roll."""

from collections.abc import Iterable
from typing import Annotated

from bot.games.icon import completers, own_skills
from bot.games.icon.completers import trait
from bot.games.icon.costs import actor_of, pay
from bot.games.icon.results import Tested, against, tone, verdict
from bot.kit import (
    Button,
    Check,
    CheckMods,
    CheckOdds,
    FromMap,
    GameContext,
    Label,
    Option,
    Private,
    Reply,
    Results,
    Secret,
    Target,
    amend,
    collect_modifiers,
    command,
    odds_reply,
    reads,
    spend,
    subject,
    who_is,
    writes,
)
from rules.battle_map import Path
from rules.icon.difficulty import base_difficulty
from rules.icon.modifiers import ACTION, COURAGE, accepted, in_the_way, of_roller, of_target
from rules.icon.rounds import Cost
from rules.icon.sheet import IconRules
from rules.icon.tests import Test, plan_test
from rules.icon.traits import Traits, traits
from rules.markup import counted, shorten
from rules.modifiers import Bonus, Mods, itemised
from rules.sheet import Sheet

_Attribute = Annotated[
    str,
    trait("attributes", "The attribute: a number or a name from your sheet. A whole pasted line works too", terse=True),
]
_Edge = Annotated[str | None, trait("edges", "The edge, which adds dice: a number or a name")]
_Skill = Annotated[str | None, trait("skills", "The skill or specialisation: a number or a name")]
_Difficulty = Annotated[str | None, Option("The difficulty: a number, a band or a range", completers.difficulty)]


@command()
@writes("test", facts="actions_left ap ap_spent chance courage dice difficulty dramatic map margin phase success total")
def test(
    ctx: GameContext[IconRules],
    attr: _Attribute,
    edge: _Edge = None,
    skill: _Skill = None,
    diff: _Difficulty = None,
    mods: CheckMods = None,
    label: Label = None,
    secret: Secret = False,
) -> Reply:
    """Roll an ICON test: the highest die plus skill, with the Drama Die

    /test attr=3 edge=1 skill=4 diff=moderate
    """
    sheet = ctx.characters.active()
    return simple_test(ctx, sheet, _traits(ctx, sheet, attr, edge, skill), diff, mods, label)


@command()
@reads("odds.test", private=False, facts="chance difficulty map max mean min spread")
def odds_of_test(
    ctx: GameContext[IconRules],
    attr: _Attribute,
    edge: _Edge = None,
    skill: _Skill = None,
    diff: _Difficulty = None,
    mods: CheckMods = None,
    secret: Private = False,
    label: Label = None,
) -> Reply:
    """The odds of an ICON test

    /odds test attr=3 edge=1 skill=4 diff=difficult
    """
    sheet = ctx.characters.active()
    rolled = _traits(ctx, sheet, attr, edge, skill)
    intended = planned(ctx, sheet, rolled, diff, mods)
    reply = odds_reply(ctx, sheet, lambda: odds(intended))
    reply.say(FromMap(intended.from_map))
    reply.subject = label or reply.subject
    return reply


def _traits(ctx: GameContext[IconRules], sheet: Sheet | None, attr: str, edge: str | None, skill: str | None) -> Traits:
    named = attr if edge or skill else own_skills.with_attribute(ctx, sheet, Check(attr), buttons=False)
    if named != attr:
        attr, _, skill = named.partition("+")
    return traits(ctx.rules, sheet, attr, edge, skill)


def modifiers_for(
    ctx: GameContext[IconRules],
    roll: str,
    typed: str | None,
    sheet: Sheet | None,
    target: Target | None = None,
    *mapped: str,
    route: Path | None = None,
) -> Mods:
    """What was typed, and the effects on the roller, the target and the scene that bear on this kind of roll."""
    book = ctx.book
    sets = {"of_roller": of_roller(book, roll), "of_target": of_target(book), "in_the_way": in_the_way(book)}
    return collect_modifiers(
        ctx, accepted(book, roll), typed, sheet, target, **sets, route=route, also=(), mapped=mapped
    )


def plan(
    ctx: GameContext[IconRules],
    sheet: Sheet | None,
    rolled: Traits,
    base: Bonus | None,
    mods: Mods,
    courage: str = COURAGE,
    harder: Iterable[Bonus] = (),
) -> Test:
    """`courage` names the button whose presses add to this test."""
    strain = actor_of(ctx, sheet).strain if sheet else []
    more = ctx.amended(courage)
    return plan_test(ctx.rules, sheet, rolled, base, mods, more_courage=more, harder=[*harder, *strain])


def planned(
    ctx: GameContext[IconRules], sheet: Sheet | None, rolled: Traits, diff: str | None, mods: str | None
) -> Test:
    chosen = modifiers_for(ctx, "check", mods, sheet)
    return plan(ctx, sheet, rolled, base_difficulty(ctx.book, diff), chosen)


def simple_test(
    ctx: GameContext[IconRules],
    sheet: Sheet | None,
    rolled: Traits,
    diff: str | None,
    mods: str | None,
    label: str | None,
) -> Reply:
    if sheet:
        actor_of(ctx, sheet).require_able()
    reply = Reply(again={"mods": accepted(ctx.book, "check").without_spends(mods)})
    intended = planned(ctx, sheet, rolled, diff, mods)
    paid = pay_if_action(ctx, sheet, mods)
    tested = roll_test(ctx, sheet, intended)
    reply.say(tested, *courage_button(tested), *paid)
    own_skills.remember(ctx, sheet, rolled)
    reply.subject = subject(ctx, sheet, label or rolled.label)
    reply.headline, reply.tone = verdict(tested.outcome), tone(tested.outcome)
    return reply


def pay_if_action(ctx: GameContext[IconRules], sheet: Sheet | None, mods: str | None) -> Results:
    """A test is free unless it is marked as an action, since many are only reactions."""
    marked = ACTION in accepted(ctx.book, "check").parse(mods)
    return [pay(ctx, sheet, Cost(used=1))] if marked else []


def roll_test(ctx: GameContext[IconRules], sheet: Sheet | None, intended: Test, purpose: str = "test") -> Tested:
    """Rolls it, and pays its Courage."""
    outcome = intended.roll(ctx.dice, purpose)
    courage = spend(ctx, sheet, COURAGE, intended.courage, "Courage")
    return Tested(who_is(sheet), [outcome.total], outcome.success, outcome, courage)


def courage_button(tested: Tested, *, named: bool = False) -> list[Button]:
    """Courage +1, where dice were rolled."""
    label = courage_label(tested.outcome.test, tested.who.name if named and tested.who else "")
    return [amend.button(label, COURAGE, tested.who)] if tested.outcome.rolled else []


def courage_label(intended: Test, whose: str = "") -> str:
    return f"Courage +{intended.book.number('tests', 'courage bonus')}" + (
        f" for {shorten(whose, 40)}" if whose else ""
    )


def odds(intended: Test) -> CheckOdds:
    results, needed = intended.results(), intended.difficulty.value
    title = f"{counted(intended.pool, 'die', 'dice')}{itemised(intended.bonuses)}{against(intended.difficulty)}"
    succeeding = frozenset(
        result for result in results if needed is not None and (result >= needed or intended.automatic)
    )
    return CheckOdds(title, results, intended.chance(), succeeding, facts={"difficulty": needed})
