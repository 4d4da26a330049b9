"""/check and its odds, and the roll and Karma behind every other EDRPG check."""

from collections.abc import Sequence
from typing import Annotated

from bot.kit import (
    Check,
    Checked,
    CheckOdds,
    Face,
    GameContext,
    Reply,
    Results,
    Roll,
    amend,
    collect_modifiers,
    modifiers,
    spend,
    subject,
    tone_of,
)
from rules.edrpg.checks import FACES, Attempt, Outcome, checked_difficulty, skill_bonuses
from rules.edrpg.conditions import Condition
from rules.edrpg.dice import SIDES, d10
from rules.edrpg.modifiers import FINE_WORK, accepted
from rules.edrpg.sheet import KARMA, EdrpgRules
from rules.fields import whole_number
from rules.markup import bold, by_margin, code, percent, strike
from rules.modifiers import Bonus, Sum, itemised
from rules.outcome import CheckOutcome
from rules.refusal import Refusal
from rules.sheet import Sheet

Numbers = Annotated[str | None, modifiers("check", "Numbers to add to the roll, such as +2 for good tools")]


def bonuses(
    ctx: GameContext[EdrpgRules], sheet: Sheet | None, skill: str, mods: str | None, score: int | None = None
) -> list[Bonus]:
    """All that is added to a check's die."""
    rules = ctx.rules
    chosen = collect_modifiers(ctx, accepted(rules.book, "check"), mods, sheet)
    if sheet and FINE_WORK in chosen and Condition.HANDS.on(sheet):
        raise Refusal(f"{sheet.name} has a wounded hand, which can do no fine work. See {code('/edrpg treat')}.")
    return [*skill_bonuses(rules, sheet, skill, score), *chosen.bonuses]


def _planned(ctx: GameContext[EdrpgRules], sheet: Sheet | None, asked: Check) -> tuple[str, Attempt]:
    rules, score = ctx.rules, whole_number(asked.what)
    if score is None and "+" in asked.what:
        raise Refusal(f"An EDRPG check uses one skill or score. Put the rest in mods: {code('what:dodge mods:+2')}.")
    skill = rules.numbers(sheet, "skill").find(asked.what) if score is None else ""
    difficulty = checked_difficulty(asked.vs) if asked.vs else None
    return skill, Attempt(rules.book, bonuses(ctx, sheet, skill, asked.mods, score), difficulty)


def check(ctx: GameContext[EdrpgRules], sheet: Sheet | None, check: Check) -> Reply:
    skill, attempt = _planned(ctx, sheet, check)
    outcome, results = perform(ctx, sheet, attempt)
    reply = Reply(said=results, tone=tone_of(outcome.success), again={})
    doing = check.label or skill.capitalize() or f"Score {whole_number(check.what)}"
    reply.subject, reply.headline = subject(ctx, sheet, doing), verdict(outcome)
    row = attempt.book["skills"].by_id.get(skill)
    if row and row.values.get("delicate") and Condition.HANDS.on(sheet):
        reply.say("One hand is wounded: this holds only if the other can do the fine work alone.")
    if skill == "stealth" and Condition.STEALTH_OFF.on(sheet):
        reply.say("The stealth implant is offline.")
    return reply


def odds(ctx: GameContext[EdrpgRules], sheet: Sheet | None, check: Check) -> CheckOdds:
    return odds_of(_planned(ctx, sheet, check)[1])


def odds_of(attempt: Attempt) -> CheckOdds:
    outcomes, chance = [Outcome(attempt, die) for die in FACES], attempt.chance()
    with_karma = None if chance is None else chance * (1 + sum(each.botched for each in outcomes) / SIDES)
    return CheckOdds(
        f"d10{itemised(attempt.bonuses)}{_against(attempt)}",
        {each.total: 1 / SIDES for each in outcomes},
        chance,
        frozenset(each.total for each in outcomes if each.success),
        lines=[] if with_karma is None else [f"With one Karma reroll: {bold(percent(with_karma))}"],
        facts={"difficulty": attempt.difficulty, "with_karma": with_karma},
    )


def verdict(outcome: Outcome) -> str:
    if outcome.success is None:
        return f"{outcome.total}, on a natural {outcome.die}" if outcome.botched or outcome.sure else f"{outcome.total}"
    if outcome.success != (outcome.margin >= 0):
        return f"{'Success' if outcome.success else 'Failure'}, on a natural {outcome.die}"
    return by_margin(outcome.margin)


def perform(
    ctx: GameContext[EdrpgRules], sheet: Sheet | None, attempt: Attempt, purpose: str = "check", lead: str = ""
) -> tuple[Outcome, Results]:
    """Rolls it, and offers Karma on a natural 1. Each press replays the command with one more reroll."""
    choice, price = f"karma {purpose}", attempt.book.number("edrpg checks", "karma reroll")
    outcome, rerolled = Outcome(attempt, d10(ctx.dice, purpose)), []
    for _ in range(ctx.amended(choice)):
        if not outcome.botched:
            raise Refusal("Karma rerolls only a natural 1, and that one has been rerolled already.")
        rerolled.append(outcome.die)
        if sheet:
            ctx.rules.pool(sheet, KARMA).require(price * len(rerolled))
        outcome = Outcome(attempt, d10(ctx.dice, purpose))
    spent = price * len(rerolled)
    judged = CheckOutcome(
        outcome.total, attempt.difficulty, outcome.success, None if attempt.difficulty is None else outcome.margin
    )
    checked = Checked.of(sheet, judged, shown(outcome, lead, attempt.chance(), rerolled), die=outcome.die, karma=spent)
    results: Results = [checked, spend(ctx, sheet, KARMA, spent, "Karma")]
    if outcome.botched and (sheet is None or ctx.rules.pool(sheet, KARMA).value >= price):
        results.append(amend.button("Karma reroll", choice, sheet))
    return outcome, results


def shown(
    outcome: Outcome, lead: str, chance: float | None = None, rerolled: Sequence[int] = (), tail: str = ""
) -> Roll:
    faces = [
        *(Face(SIDES, die, "dropped") for die in rerolled),
        Face(SIDES, outcome.die, "special" if outcome.sure else "counted"),
    ]
    dice, attempt = " ".join([*map(strike, rerolled), bold(outcome.die)]), outcome.attempt
    needed, result = (
        "" if attempt.difficulty is None else f" against {attempt.difficulty}",
        f"{bold(outcome.total)}{_against(attempt)}",
    )
    roll = Roll(faces, f"d10 ({dice})", needed + tail, chance, lead, instead=f"{lead}: {result}" if lead else result)
    roll.sum, roll.why = Sum(outcome.total, attempt.bonuses), attempt.reasons if needed else ""
    return roll


def _against(attempt: Attempt) -> str:
    reasons = f" ({attempt.reasons})" if attempt.reasons else ""
    return "" if attempt.difficulty is None else f" against {attempt.difficulty}{reasons}"
