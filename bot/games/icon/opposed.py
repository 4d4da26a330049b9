"""/icon oppose. Someone else's character answers with a button, which replays the test with both sides."""

from typing import Annotated, NamedTuple

from msgspec.structs import replace

from bot.games.icon import tests
from bot.games.icon.completers import trait
from bot.games.icon.costs import actor_of
from bot.kit import (
    MAX_CHOICES,
    Aside,
    Choice,
    Facts,
    GameContext,
    Menu,
    Option,
    Reply,
    about,
    amend,
    autocomplete,
    command,
    game_of,
    modifiers,
    ref,
    writes,
)
from rules.icon.modifiers import ACTION, COURAGE, accepted
from rules.icon.opposed import drama_die, initiator_wins
from rules.icon.sheet import IconRules
from rules.icon.tests import Outcome, Test
from rules.icon.traits import Traits, joined_traits, traits
from rules.markup import bold, code, shorten
from rules.refusal import Refusal
from rules.sheet import Sheet

_ANSWER, _VS_COURAGE = "answer", "opponent's courage"
_Typed = tuple[str | None, str | None, str | None]  # attribute, edge and skill


class _Side(NamedTuple):
    name: str
    sheet: Sheet | None
    label: str
    test: Test


@command()
@writes("icon.oppose", facts="actions_left ap ap_spent courage dice map phase total vs_courage vs_dice vs_total winner")
def oppose(
    ctx: GameContext[IconRules],
    attr: Annotated[str, trait("attributes", "Your attribute: a number, or any name from your sheet")],
    edge: Annotated[str | None, trait("edges", "Your edge: a number or a name")] = None,
    skill: Annotated[str | None, trait("skills", "Your skill: a number or a name")] = None,
    mods: Annotated[
        str | None, modifiers("check", "Your modifiers with commas between, such as small advantage")
    ] = None,
    target: Annotated[str | None, Option("The character who opposes you", autocomplete.any_character)] = None,
    vs_attr: Annotated[
        str | None, trait("attributes", "Their attribute: a number or a name; by default the same as yours")
    ] = None,
    vs_edge: Annotated[str | None, trait("edges", "Their edge: a number or a name")] = None,
    vs_skill: Annotated[str | None, trait("skills", "Their skill: a number or a name")] = None,
    vs_mods: Annotated[str | None, modifiers("check", "Their modifiers with commas between")] = None,
    who: Annotated[
        str | None, Option("The initiator; by default your active character", autocomplete.own_character)
    ] = None,
    label: Annotated[str | None, Option("What the contest is about")] = None,
) -> Reply:
    """Roll an opposed test, against bare numbers or a character who answers with a button

    /icon oppose attr=3 skill=2 vs_attr=2 vs_skill=1
    """
    rules, sheet = ctx.rules, ctx.characters.optional_actor(who)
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
    reply.say(amend.button(tests.courage_label(first.test, first.name), COURAGE, sheet))
    if second:
        _settle(first, outcome, second, _roll(ctx, second, reply, "vs_"), reply)
        label = tests.courage_label(second.test, rival.name if rival else "the opponent")
        reply.say(amend.button(label, _VS_COURAGE, rival))
    elif rival:
        _invite(ctx, first, outcome.total, rival, asked, reply)
    reply.headline += f" · {shorten(label, 100)}" if label else ""
    reply.say(*paid)
    return reply


def _side(
    ctx: GameContext[IconRules], name: str, sheet: Sheet | None, rolled: Traits, mods: str | None, courage: str
) -> _Side:
    if sheet:
        actor_of(ctx, sheet).require_able()
    intended = tests.plan(ctx, sheet, rolled, None, tests.modifiers_for(ctx, "check", mods, sheet), courage)
    return _Side(name, sheet, rolled.label, intended.contested())


def _rival(ctx: GameContext[IconRules], sheet: Sheet | None, target: str | None, vs_mods: str | None) -> Sheet | None:
    chosen = accepted(ctx.book, "check").parse(vs_mods)
    if ACTION in chosen:
        raise Refusal(f"Answering an opposed test takes no action. Leave {code(ACTION)} out of vs_mods.")
    if not target:
        return None
    ctx.require_game()
    rival = ctx.characters.find(target)
    if rival is sheet:
        raise Refusal(f"{rival.name} is on both sides. Name the initiator with {code('who')}.")
    actor_of(ctx, rival).require_able()
    if COURAGE in chosen and not ctx.characters.may_change(rival):
        raise Refusal(f"You cannot spend the Courage of {rival.name}. There is a button for that once they answer.")
    return rival


def _answering_traits(
    ctx: GameContext[IconRules], sheet: Sheet | None, rival: Sheet | None, asked: _Typed | None
) -> Traits | None:
    """None while the answer is awaited."""
    rules = ctx.rules
    if rival is None:
        if asked is None or not asked[0]:
            raise Refusal(f"Name the other side: a {code('target')}, or numbers as in {code('vs_attr:2 vs_skill:1')}.")
        if any(text and not text.lstrip("+-−– ")[:1].isdigit() for text in asked):
            raise Refusal(f"Names on the other side need its sheet. Give a {code('target')}, or use numbers.")
        return traits(rules, None, *asked)
    answers = [choice.partition(" ")[2] for choice in ctx.choices if choice.startswith(_ANSWER)]
    if len(answers) > 1:
        raise Refusal(f"{rival.name} has answered already.")
    # The rival lacks a skill of the initiator's own at level 0. A player's refusals must not hint at an NPC's.
    untrained = {key: 0 for key in (sheet.stats if sheet else ()) if key not in rules.fields.by_id}
    readable = rival.stats if answers or ctx.is_gm or not rival.npc else {}
    known = replace(rival, stats={**untrained, **readable})
    if answers and answers[0]:
        return joined_traits(rules, known, answers[0])
    rolled = traits(rules, known, *asked) if asked else None
    at_once = rival.owner == ctx.user.id or (rival.npc and ctx.is_gm)
    return rolled if answers or at_once else None


def _roll(ctx: GameContext[IconRules], side: _Side, reply: Reply, prefix: str) -> Outcome:
    tested = tests.roll_test(ctx, side.sheet, side.test, f"{prefix}test")
    outcome = tested.outcome
    figures = {
        f"{prefix}dice": list(outcome.rolled.dice if outcome.rolled else ()),
        f"{prefix}courage": side.test.courage,
    }
    reply.say(" · ".join(filter(None, [bold(side.name), side.label])), Aside([tested]))
    reply.say(Facts({f"{prefix}total": outcome.total}), about(side.sheet, **figures))
    return outcome


def _settle(first: _Side, outcome: Outcome, second: _Side, answer: Outcome, reply: Reply) -> None:
    won = initiator_wins(outcome, answer)
    high, low = sorted((outcome.total, answer.total), reverse=True)
    tie = "" if high > low else " as the initiator" if drama_die(outcome) == drama_die(answer) else " on the Drama Die"
    reply.headline = f"{(first if won else second).name} wins{tie}, {high} to {low}"
    reply.facts["winner"], reply.tone = ("initiator", "good") if won else ("opponent", "bad")


def _invite(
    ctx: GameContext[IconRules], first: _Side, result: int, rival: Sheet, asked: _Typed | None, reply: Reply
) -> None:
    reply.headline = f"{first.name} challenges {rival.name} with {result}"
    suggested = " + ".join(filter(None, asked or ()))
    reply.say(f"{rival.name} answers with {shorten(suggested, 100) + ', or ' if asked else ''}a trait from the menu.")
    if asked:
        reply.say(amend.button("Answer", _ANSWER, rival))
        reply.buttons.insert(0, reply.buttons.pop())
        reply.buttons[0].style = "primary"
    # An NPC's own skills would give its sheet away.
    names = game_of(ctx).checks(ctx, None if rival.npc else rival)[:MAX_CHOICES]
    choices = [Choice(name.capitalize(), f"{_ANSWER} {name}") for name in names]
    reply.menus.append(Menu("Pick a trait", amend.amend("", ref(rival)), "choice", choices))
    reply.ping(rival, but=ctx.user.id)
