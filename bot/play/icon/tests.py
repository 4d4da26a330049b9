"""/test, and the test behind every other ICON roll."""

import re
from typing import Any

from bot.play import amend
from bot.play.core.context import Context
from bot.play.core.game import CheckOdds
from bot.play.core.reply import Reply
from bot.play.core.use_case import writes
from bot.play.icon.telling import difficulty_words, tell, tone, verdict
from rules.icon.difficulty import COURAGE, base_difficulty, test_modifiers
from rules.icon.sheet import IconRules
from rules.icon.tests import Outcome, Test, plan_test
from rules.icon.traits import Traits, traits
from rules.markup import code, counted, quoted, shorten
from rules.modifiers import itemised
from rules.refusal import Refusal
from rules.sheet import Sheet

_PASTED_OPTION = re.compile(r"(?:^|\s)(attr|edge|skill|diff|mods|label|secret)\s*[=:]\s*", re.IGNORECASE)


def pasted_options(given: dict[str, Any]) -> dict[str, Any]:
    """Discord puts the whole of a pasted line into the first option."""
    first, *rest = _PASTED_OPTION.split(re.sub(r"^/(odds )?test\s+", "", given["attr"]))
    pairs = [*([("attr", first)] if first.strip() or not rest else []), *zip(rest[::2], rest[1::2], strict=True)]
    options = {name: value for name, value in given.items() if value and name != "attr"}
    for name, text in ((name.lower(), text.strip(" ,\"'“”")) for name, text in pairs):
        if name in options:
            raise Refusal(f"{code(name)} is given twice. Keep one.")
        if "=" in text and name not in ("mods", "label"):
            raise Refusal(
                f"{quoted(text)} has an option that /test does not know. It takes attr, edge, skill, diff, "
                "mods, label and secret."
            )
        options[name] = text.lower() not in ("false", "no", "0", "off") if name == "secret" else text
    if not options.get("attr"):
        raise Refusal(f"A test needs an attribute: {code('/test attr=3 edge=1 skill=4 diff=moderate')}.")
    return options


@writes("test")
def test(
    ctx: Context,
    attr: str,
    edge: str | None = None,
    skill: str | None = None,
    diff: str | None = None,
    mods: str | None = None,
    label: str | None = None,
    secret: bool = False,
) -> Reply:
    options = pasted_options(
        {"attr": attr, "edge": edge, "skill": skill, "diff": diff, "mods": mods, "label": label, "secret": secret}
    )
    ctx.call = test(**options)
    sheet = ctx.cast.active(IconRules)
    rolled = traits(ctx.rules_of(IconRules), sheet, options["attr"], options.get("edge"), options.get("skill"))
    return simple_test(ctx, sheet, rolled, options.get("diff"), options.get("mods"), options.get("label"))


def odds_of_test(
    ctx: Context, attr: str, edge: str | None, skill: str | None, diff: str | None, mods: str | None
) -> CheckOdds:
    options = pasted_options({"attr": attr, "edge": edge, "skill": skill, "diff": diff, "mods": mods})
    sheet = ctx.cast.active(IconRules)
    rolled = traits(ctx.rules_of(IconRules), sheet, options["attr"], options.get("edge"), options.get("skill"))
    return odds(planned(ctx, sheet, rolled, options.get("diff"), options.get("mods")))


def planned(ctx: Context, sheet: Sheet | None, rolled: Traits, diff: str | None, mods: str | None) -> Test:
    rules = ctx.rules_of(IconRules)
    chosen = ctx.mods(test_modifiers(rules.book), mods, sheet)
    return plan_test(rules, sheet, rolled, base_difficulty(rules.book, diff), chosen, more_courage=ctx.amended(COURAGE))


def simple_test(
    ctx: Context, sheet: Sheet | None, rolled: Traits, diff: str | None, mods: str | None, label: str | None
) -> Reply:
    reply = Reply(again={"mods": test_modifiers(ctx.rules_of(IconRules).book).without_spends(mods)})
    outcome = perform(ctx, sheet, planned(ctx, sheet, rolled, diff, mods), reply)
    subject = " · ".join(filter(None, [sheet.name if sheet else ctx.user.name, shorten(label or rolled.label, 100)]))
    reply.title, reply.tone = f"{subject}: {verdict(outcome)}", tone(outcome)
    return reply


def perform(ctx: Context, sheet: Sheet | None, plan: Test, reply: Reply, purpose: str = "test") -> Outcome:
    """Pays its Courage, rolls it, tells it, and offers Courage +1."""
    outcome = plan.roll(ctx.dice, purpose)
    tell(reply, sheet, outcome)
    if plan.courage and sheet:
        courage = ctx.rules.pool(sheet, COURAGE)
        courage.spend(plan.courage)
        reply.about(sheet, f"Spent {plan.courage} Courage, {courage.value} left")
    elif plan.courage:
        reply.lines.append(f"There is no sheet here to pay from: mark off {plan.courage} Courage yourself.")
    if outcome.rolled:
        amend.offer(reply, f"Courage +{plan.book.number('tests', 'courage bonus')}", COURAGE, sheet)
    return outcome


def odds(plan: Test) -> CheckOdds:
    results, needed = plan.results(), plan.difficulty.value
    title = f"{counted(plan.pool, 'die', 'dice')}{itemised(plan.bonuses)}{difficulty_words(plan.difficulty)}"
    succeeding = frozenset(result for result in results if needed is not None and (result >= needed or plan.automatic))
    return CheckOdds(title, results, plan.chance(), succeeding, facts={"difficulty": needed})
