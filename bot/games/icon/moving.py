"""/icon move, and /icon act for any other action."""

from typing import Annotated, Any

from bot.games.icon import completers, defence, harm, tests
from bot.games.icon.paying import pay, standing
from bot.games.icon.telling import tone, verdict
from bot.kit import (
    Button,
    Option,
    Play,
    Reply,
    Who,
    blows,
    command,
    modifiers,
    out_of_turn,
    ref,
    subject,
    suggest,
    writes,
)
from rules.dice import roll_amount
from rules.icon.modifiers import PRONE, accepted
from rules.icon.movement import Move, moves, plan_move
from rules.icon.rounds import Cost
from rules.icon.sheet import IconRules
from rules.icon.tests import Outcome, Test
from rules.icon.traits import Traits, given_or_usual
from rules.markup import code, shorten
from rules.refusal import Refusal
from rules.sheet import Sheet
from rules.tables import Row

DROP, STAND, RUSH = "drop prone", "stand up", "bull rush"
_UNROLLED = {"total": 0, "difficulty": 0, "success": True, "margin": 0, "dramatic": False, "dice": []}


@command()
@writes("icon.move")
def move(
    play: Play[IconRules],
    kind: Annotated[str, Option("Walk, run, climb, drop prone, dive for cover, bull rush and so on", completers.move)],
    metres: Annotated[int | None, Option("How far; by default as far as one action goes")] = None,
    mods: Annotated[str | None, modifiers("move", "Terrain and other modifiers, with commas between")] = None,
    target: Annotated[str | None, Option("Who a bull rush is aimed at", suggest.any_character)] = None,
    attr: Annotated[
        str | None,
        Option("Dice to roll instead of the usual attribute: a number or a name", completers.trait("attributes")),
    ] = None,
    skill: Annotated[
        str | None, Option("A skill to add instead of the usual one: a number or a name", completers.trait("skills"))
    ] = None,
    who: Who = None,
) -> Reply:
    """Move or make a manoeuvre, with a roll if the pace or the terrain needs one

    /icon move kind=run mods=swampy
    """
    book, sheet = play.book, play.cast.optional_actor(who)
    row = moves(book).find(kind)
    victim = _victim(play, sheet, row, target)
    if row.id == defence.DODGE:
        if metres is not None:
            raise Refusal(f"A dodge goes nowhere, so leave out metres, or use {code('dive for cover')}.")
        return play.run(defence.defend(row.id, mods, attr, skill, who))
    way, lasting_mods = plan_move(book, row, metres), accepted(book, "move").without_spends(mods)
    intended = _planned(play, sheet, row, way, mods, attr, skill) if way.difficulty else None
    note = out_of_turn(play, sheet) if way.cost.actions else []
    paid = pay(play, sheet, way.cost)

    reply = Reply(facts={**_UNROLLED, **harm.UNHARMED, "damage": 0, "stun": 0, "applied": False})
    outcome = tests.perform(play, sheet, intended, reply) if intended else None
    success = outcome is None or bool(outcome.success)
    reply.facts |= {"metres": way.metres * success, "height": int(row.values.get("height", 0)) * success}
    reply.subject, reply.headline = subject(play, sheet, row.name), _result(outcome, reply.facts)
    reply.tone = tone(outcome) if outcome else "plain"
    if outcome and outcome.rolled and not victim and not play.fighter(sheet):
        reply.again = {"mods": lasting_mods}
    if row.id == DROP:
        _drop(play, sheet, row, success, reply)
    elif row.id == RUSH and success:
        _rush(play, sheet, victim, row, reply)
    elif sheet and row.id == STAND and success:
        sheet.effects = {key: effect for key, effect in sheet.effects.items() if effect.mods != PRONE}
    _tell_if_prone(sheet, reply)
    reply.merge(paid)
    reply.parts += note
    return reply


def _result(outcome: Outcome | None, facts: dict[str, Any]) -> str:
    words = [
        outcome and outcome.rolled and verdict(outcome),
        facts["metres"] and f"{facts['metres']} m",
        facts["height"] and f"{facts['height']} m up",
    ]
    return ", ".join(word for word in words if word) or "Done"


def _tell_if_prone(sheet: Sheet | None, reply: Reply) -> None:
    reply.facts["prone"] = False
    if sheet and any(effect.mods == PRONE for effect in sheet.effects.values()):
        reply.facts["prone"] = True
        reply.say(f"{sheet.name} is prone.")
        reply.buttons.append(Button("Stand up", move(STAND, who=ref(sheet))))


def _victim(play: Play[IconRules], sheet: Sheet | None, row: Row, target: str | None) -> Sheet | None:
    if row.id == RUSH and sheet:
        standing(play, sheet).require_offence()
    if not target:
        return None
    if row.id != RUSH:
        raise Refusal(f"Only a bull rush has a target. Leave it out for {code(row.id)}.")
    play.require_game()
    victim = play.cast.find(target)
    if victim is sheet:
        raise Refusal(f"{victim.name} is both attacker and target. Name the attacker with {code('who')}.")
    return victim


def _planned(
    play: Play[IconRules],
    sheet: Sheet | None,
    row: Row,
    way: Move,
    mods: str | None,
    attr: str | None,
    skill: str | None,
) -> Test:
    """A move that needs no roll needs no sheet either."""
    chosen = tests.gathered(play, "move", mods, sheet)
    unskilled = tests.plan(play, sheet, Traits(0, 0), way.difficulty, chosen, harder=way.further)
    if unskilled.automatic:
        return unskilled
    rules = play.rules
    rolled = given_or_usual(rules, sheet, row.words("skill"), row.words("attribute"), attr=attr, skill=skill)
    return tests.plan(play, sheet, rolled, way.difficulty, chosen, harder=way.further)


def _drop(play: Play[IconRules], sheet: Sheet | None, row: Row, success: bool, reply: Reply) -> None:
    """A failed drop still ends on the ground."""
    if not success:
        rolled = roll_amount(row.words("damage"), play.dice, "damage")
        reply.facts["damage"] = max(0, rolled.total)
        reply.say(f"A bad fall. Damage: {rolled.shown}")
        if sheet:
            harm.hurt(play, sheet, reply.facts["damage"], reply)
    if sheet:
        harm.floor(sheet)


def _rush(play: Play[IconRules], sheet: Sheet | None, victim: Sheet | None, row: Row, reply: Reply) -> None:
    rolled = roll_amount(row.words("stun"), play.dice, "stun")
    reply.facts["stun"] = max(0, rolled.total)
    reply.say(f"Stun: {rolled.shown}")
    if victim:
        blows.deliver(play, sheet, victim, harm.Rush(reply.facts["stun"]), reply)
    else:
        reply.say(f"The opponent is knocked down. Name a {code('target')} to have that put on a sheet.")


@command()
@writes("icon.act")
def act(
    play: Play[IconRules], what: Annotated[str | None, Option("What the character does")] = None, who: Who = None
) -> Reply:
    """Spend an action, and its action point, on something that needs no roll

    /icon act what=reload
    """
    sheet = play.cast.actor(who)
    if not play.fighter(sheet):
        raise Refusal(f"{sheet.name} is not in a combat, and outside one an action costs nothing.")
    note = out_of_turn(play, sheet)
    reply = Reply(f"{sheet.name} takes an action" + (f": {shorten(what, 100)}" if what else ""))
    reply.merge(pay(play, sheet, Cost(used=1)))
    reply.parts += note
    return reply
