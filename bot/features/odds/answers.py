"""/odds roll and /odds check."""

from functools import partial
from typing import Annotated

from msgspec.structs import replace

from bot.engine.commands import Option, command
from bot.engine.reply import Reply
from bot.engine.use_case import job
from bot.engine.worker import odds_off_the_loop
from bot.features.context import Context, Job
from bot.features.rolling import completers
from bot.kit.game import Check, CheckOdds, SlowOdds
from bot.kit.macros import read
from bot.kit.odds import chart_note, odds_facts, odds_headline, odds_reply, spread_lines
from bot.kit.odds_chart import MAX_PANELS, Panel, chart
from bot.kit.options import CheckMods, Difficulty, Private, What, Who
from rules.dice import Expression, tree
from rules.dice.limits import MAX_VALUE, TOO_LARGE
from rules.dice.odds_summary import OddsSummary, summarise_odds
from rules.markup import bold, code, exact_percent, italic, shorten
from rules.refusal import Refusal

MAX_COMPARED = 10


@command()
@job("odds.roll", facts="chance chances left_out max mean means min spread")
async def of_roll(
    work: Job,
    dice: Annotated[str, Option("Anything that /roll takes. Put ; between rolls to compare them", completers.dice)],
    vs: Annotated[int | None, Option("The total to meet or beat")] = None,
    secret: Private = False,
) -> Reply:
    """The odds of any dice, or of one of your macros

    /odds roll dice=2d20kh1+5 vs=15
    """
    expression, private = await work.read(partial(_asked, dice=dice, vs=vs))
    found = await odds_off_the_loop(partial(summarise_odds, expression))
    panels = [
        Panel(shorten(f"{each.notation} {each.check}".strip(), 100), each.histogram, each.chance) for each in found
    ]
    reply = Reply(odds_headline(panels[0]), private=private, picture=partial(chart, panels[:MAX_PANELS]))
    if len(found) == 1:
        reply.say(*_lines(found[0]))
        reply.footer = chart_note(found[0].histogram)
    else:
        reply.headline = f"The odds of {len(found)} rolls"
        for panel, each in zip(panels, found, strict=True):
            reply.parts += [bold(odds_headline(panel)), *_lines(each)]
        reply.footer = f"The chart has the first {MAX_PANELS}." if len(found) > MAX_PANELS else ""
    reply.facts = odds_facts(panels[0]) | {
        "left_out": found[0].left_out,
        "means": [each.histogram.mean for each in found],
        "chances": [each.chance for each in found],
    }
    return reply


@command()
@job("odds.check", facts="chance max mean min spread")
async def of_check(
    work: Job, what: What, vs: Difficulty = None, mods: CheckMods = None, who: Who = None, secret: Private = False
) -> Reply:
    """The odds of a check in this campaign's game

    /odds check what=athletics vs=8
    """
    check = Check(what, vs, mods)

    def answer(ctx: Context, known: CheckOdds | None = None) -> Reply:
        sheet = ctx.characters.optional_actor(who)
        reply = odds_reply(ctx, sheet, lambda: known or ctx.game.odds(ctx, sheet, check))
        reply.headline = f"{sheet.name} · {reply.headline}" if sheet else reply.headline
        return ctx.with_declared_facts(of_check(what), reply)

    def begin(ctx: Context) -> Reply | SlowOdds:
        return ctx.game.slow_odds(ctx, ctx.characters.optional_actor(who), check) or answer(ctx)

    slow = await work.read(begin)
    if isinstance(slow, Reply):
        return slow
    found = await odds_off_the_loop(slow.work)
    return await work.read(partial(answer, known=slow.tell(found)))


def _asked(ctx: Context, dice: str, vs: int | None) -> tuple[Expression, bool]:
    """The dice with their target, and whether they hold an NPC's figures."""
    expression, _, from_sheet = read(ctx, dice)
    if len(expression.lines) > MAX_COMPARED:
        raise Refusal(f"One command gives the odds of at most {MAX_COMPARED} different rolls.")
    if vs is not None:
        if abs(vs) > MAX_VALUE:
            raise Refusal(TOO_LARGE)
        if any(line.check for line in expression.lines):
            raise Refusal(f"Those dice have a target already. Leave out {code('vs')}, or take it out of the dice.")
        target = tree.Check(">=", tree.Number(vs))
        expression = replace(expression, lines=tuple(replace(line, check=target) for line in expression.lines))
    return expression, from_sheet and ctx.characters.actor(None).npc


def _lines(outlook: OddsSummary) -> list[str]:
    lines = spread_lines(outlook.histogram, endless=bool(outlook.cut))
    chance, repeats = outlook.chance, outlook.repeats
    if repeats > 1:
        lines.append(f"That is for each of the {repeats} rolls.")
    if repeats > 1 and chance is not None and 0 < chance < 1:
        some, every = min(1 - (1 - chance) ** repeats, 1 - 1e-9), max(chance**repeats, 1e-9)  # neither is certain
        lines.append(f"At least one succeeds: {bold(exact_percent(some))}. All do: {bold(exact_percent(every))}.")
    return [*lines, *([italic(outlook.cut)] if outlook.cut else [])]
