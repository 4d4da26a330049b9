"""/icon oppose. Someone else's character answers with a button, which replays the test with both sides."""

from typing import NamedTuple

from msgspec.structs import replace

from bot.engine import amend
from bot.engine.cast import ref
from bot.engine.context import Context
from bot.engine.reply import MOST_CHOICES, Choice, Menu, Reply
from bot.engine.use_case import writes
from bot.games.icon import tests
from bot.games.icon.telling import merge
from rules.icon.modifiers import ACTION, COURAGE, accepted
from rules.icon.opposed import drama_die, initiator_wins
from rules.icon.sheet import IconRules
from rules.icon.tests import Outcome, Test
from rules.icon.traits import Traits, joined_traits, traits
from rules.markup import bold, code, shorten
from rules.refusal import Refusal
from rules.sheet import Sheet

_ANSWER, _VS_COURAGE = "answer ", "opponent's courage"
_Typed = tuple[str | None, str | None, str | None]  # attribute, edge and skill


class _Side(NamedTuple):
    name: str
    sheet: Sheet | None
    label: str
    test: Test


@writes("icon.oppose")
def oppose(
    ctx: Context,
    attr: str,
    edge: str | None = None,
    skill: str | None = None,
    mods: str | None = None,
    target: str | None = None,
    vs_attr: str | None = None,
    vs_edge: str | None = None,
    vs_skill: str | None = None,
    vs_mods: str | None = None,
    who: str | None = None,
    label: str | None = None,
) -> Reply:
    rules, sheet = ctx.rules_of(IconRules), ctx.cast.optional_actor(who, IconRules)
    rolled = traits(rules, sheet, attr, edge, skill)
    first = _side(ctx, sheet.name if sheet else ctx.user.name, sheet, rolled, mods, COURAGE)
    rival = _rival(ctx, sheet, target, vs_mods)
    asked: _Typed | None = (vs_attr, vs_edge, vs_skill) if vs_attr or vs_edge or vs_skill else None
    if asked is None and rival and rolled.names:
        asked = (attr, edge, skill)
    answer = _answering_traits(ctx, sheet, rival, asked)
    second = answer and _side(ctx, rival.name if rival else "The opponent", rival, answer, vs_mods, _VS_COURAGE)
    paid = tests.pay_if_action(ctx, sheet, mods)

    reply = Reply(facts={"winner": None, "vs_total": None, "vs_dice": [], "vs_courage": 0})
    outcome = _roll(ctx, first, reply, "")
    amend.offer(reply, f"{tests.courage_label(first.test)} for {shorten(first.name, 40)}", COURAGE, sheet)
    if second:
        _settle(first, outcome, second, _roll(ctx, second, reply, "vs_"), reply)
        for_whom = shorten(rival.name, 40) if rival else "the opponent"
        amend.offer(reply, f"{tests.courage_label(second.test)} for {for_whom}", _VS_COURAGE, rival)
    elif rival:
        _invite(ctx, first, rival, asked, reply)
    reply.title += f" · {shorten(label, 100)}" if label else ""
    merge(reply, paid)
    return reply


def _side(ctx: Context, name: str, sheet: Sheet | None, rolled: Traits, mods: str | None, courage: str) -> _Side:
    intended = tests.plan(ctx, sheet, rolled, None, tests.gathered(ctx, "check", mods, sheet), courage)
    return _Side(name, sheet, rolled.label, intended.contested())


def _rival(ctx: Context, sheet: Sheet | None, target: str | None, vs_mods: str | None) -> Sheet | None:
    chosen = accepted(ctx.rules_of(IconRules).book, "check").parse(vs_mods)
    if ACTION in chosen:
        raise Refusal(f"Answering an opposed test takes no action. Leave {code(ACTION)} out of vs_mods.")
    if not target:
        return None
    ctx.require_game(IconRules)
    rival = ctx.cast.find(target)
    if rival is sheet:
        raise Refusal(f"{rival.name} is on both sides. Name the initiator with {code('who')}.")
    if COURAGE in chosen and not ctx.cast.may_change(rival):
        raise Refusal(f"You cannot spend the Courage of {rival.name}. There is a button for that once they answer.")
    return rival


def _answering_traits(ctx: Context, sheet: Sheet | None, rival: Sheet | None, asked: _Typed | None) -> Traits | None:
    """None while the answer is awaited."""
    rules = ctx.rules_of(IconRules)
    if rival is None:
        if asked is None or not asked[0]:
            raise Refusal(f"Name the other side: a {code('target')}, or numbers as in {code('vs_attr:2 vs_skill:1')}.")
        if any(text and not text.lstrip("+-−– ")[:1].isdigit() for text in asked):
            raise Refusal(f"Names on the other side need its sheet. Give a {code('target')}, or use numbers.")
        return traits(rules, None, *asked)
    answers = [
        choice.removeprefix(_ANSWER) for choice in ctx.entry.detail.choices if choice.startswith(_ANSWER.strip())
    ]
    if len(answers) > 1:
        raise Refusal(f"{rival.name} has answered already.")
    # The rival lacks a skill of the initiator's own at level 0. A player's refusals must not hint at an NPC's.
    untrained = {key: 0 for key in (sheet.stats if sheet else ()) if key not in rules.fields.by_id}
    readable = rival.stats if answers or ctx.is_gm or not rival.npc else {}
    known = replace(rival, stats={**untrained, **readable})
    if answers and answers[0] != _ANSWER.strip():
        return joined_traits(rules, known, answers[0])
    rolled = traits(rules, known, *asked) if asked else None
    at_once = rival.owner == ctx.user.id or (rival.npc and ctx.is_gm)
    return rolled if answers or at_once else None


def _roll(ctx: Context, side: _Side, reply: Reply, prefix: str) -> Outcome:
    told = Reply(" · ".join(filter(None, [bold(side.name), side.label])))
    outcome = tests.rolled_out(ctx, side.sheet, side.test, told, f"{prefix}test")
    reply.absorb(told)
    for facts, own in ((reply.facts, told.facts), (reply.gm_facts, told.gm_facts)):
        facts.update({prefix + name: own[name] for name in ("total", "dice", "courage") if name in own})
    return outcome


def _settle(first: _Side, outcome: Outcome, second: _Side, answer: Outcome, reply: Reply) -> None:
    won = initiator_wins(outcome, answer)
    high, low = sorted((outcome.total, answer.total), reverse=True)
    tie = "" if high > low else " as the initiator" if drama_die(outcome) == drama_die(answer) else " on the Drama Die"
    reply.title = f"{(first if won else second).name} wins{tie}, {high} to {low}"
    reply.facts["winner"], reply.tone = ("initiator", "good") if won else ("opponent", "bad")


def _invite(ctx: Context, first: _Side, rival: Sheet, asked: _Typed | None, reply: Reply) -> None:
    reply.title = f"{first.name} challenges {rival.name} with {reply.facts['total']}"
    suggested = " + ".join(filter(None, asked or ()))
    reply.lines.append(
        f"{rival.name} answers with {shorten(suggested, 100) + ', or ' if asked else ''}a trait from the menu."
    )
    if asked:
        amend.offer(reply, "Answer", _ANSWER.strip(), rival)
        reply.buttons.insert(0, reply.buttons.pop())
        reply.buttons[0].style = "primary"
    # An NPC's own skills would give its sheet away.
    names = ctx.game.checks(ctx, None if rival.npc else rival)[:MOST_CHOICES]
    choices = [Choice(name.capitalize(), _ANSWER + name) for name in names]
    reply.menus.append(Menu("Pick a trait", amend.amend("", ref(rival)), "choice", choices))
    reply.pings = [rival.owner] if rival.owner and rival.owner != ctx.user.id else []
