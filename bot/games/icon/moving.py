"""/icon move, and /icon act for any other action."""

from typing import Any

from bot.engine.cast import ref
from bot.engine.context import Context
from bot.engine.reply import Button, Reply
from bot.engine.use_case import writes
from bot.features.combat.verbs import out_of_turn
from bot.games.icon import defence, harm, tests
from bot.games.icon.paying import pay, standing
from bot.games.icon.telling import merge, tone, verdict
from bot.kit import blows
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


@writes("icon.move")
def move(
    ctx: Context,
    kind: str,
    metres: int | None = None,
    mods: str | None = None,
    target: str | None = None,
    attr: str | None = None,
    skill: str | None = None,
    who: str | None = None,
) -> Reply:
    book, sheet = ctx.rules_of(IconRules).book, ctx.cast.optional_actor(who, IconRules)
    row = moves(book).find(kind)
    victim = _victim(ctx, sheet, row, target)
    if row.id == defence.DODGE:
        if metres is not None:
            raise Refusal(f"A dodge goes nowhere, so leave out metres, or use {code('dive for cover')}.")
        return defence.defend(row.id, mods, attr, skill, who).run(ctx)
    way, lasting_mods = plan_move(book, row, metres), accepted(book, "move").without_spends(mods)
    intended = _planned(ctx, sheet, row, way, mods, attr, skill) if way.difficulty else None
    note = out_of_turn(ctx, sheet) if way.cost.actions else []
    paid = pay(ctx, sheet, way.cost)

    reply = Reply(facts={**_UNROLLED, **harm.UNHARMED, "damage": 0, "stun": 0, "applied": False})
    outcome = tests.perform(ctx, sheet, intended, reply) if intended else None
    success = outcome is None or bool(outcome.success)
    reply.facts |= {"metres": way.metres * success, "height": int(row.values.get("height", 0)) * success}
    reply.title = f"{tests.subject(ctx, sheet, row.name)}: {_result(outcome, reply.facts)}"
    reply.tone = tone(outcome) if outcome else "plain"
    if outcome and outcome.rolled and not victim and not ctx.fighter(sheet):
        reply.again = {"mods": lasting_mods}
    if row.id == DROP:
        _drop(ctx, sheet, row, success, reply)
    elif row.id == RUSH and success:
        _rush(ctx, sheet, victim, row, reply)
    elif sheet and row.id == STAND and success:
        sheet.effects = {key: effect for key, effect in sheet.effects.items() if effect.mods != PRONE}
    _tell_if_prone(sheet, reply)
    merge(reply, paid)
    reply.lines += note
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
        reply.lines.append(f"{sheet.name} is prone.")
        reply.buttons.append(Button("Stand up", move(STAND, who=ref(sheet))))


def _victim(ctx: Context, sheet: Sheet | None, row: Row, target: str | None) -> Sheet | None:
    if row.id == RUSH and sheet:
        standing(ctx, sheet).require_offence()
    if not target:
        return None
    if row.id != RUSH:
        raise Refusal(f"Only a bull rush has a target. Leave it out for {code(row.id)}.")
    ctx.require_game(IconRules)
    victim = ctx.cast.find(target)
    if victim is sheet:
        raise Refusal(f"{victim.name} is both attacker and target. Name the attacker with {code('who')}.")
    return victim


def _planned(
    ctx: Context, sheet: Sheet | None, row: Row, way: Move, mods: str | None, attr: str | None, skill: str | None
) -> Test:
    """A move that needs no roll needs no sheet either."""
    chosen = tests.gathered(ctx, "move", mods, sheet)
    unskilled = tests.plan(ctx, sheet, Traits(0, 0), way.difficulty, chosen, harder=way.further)
    if unskilled.automatic:
        return unskilled
    rules = ctx.rules_of(IconRules)
    rolled = given_or_usual(rules, sheet, row.words("skill"), row.words("attribute"), attr=attr, skill=skill)
    return tests.plan(ctx, sheet, rolled, way.difficulty, chosen, harder=way.further)


def _drop(ctx: Context, sheet: Sheet | None, row: Row, success: bool, reply: Reply) -> None:
    """A failed drop still ends on the ground."""
    if not success:
        rolled = roll_amount(row.words("damage"), ctx.dice, "damage")
        reply.facts["damage"] = max(0, rolled.total)
        reply.lines.append(f"A bad fall. Damage: {rolled.shown}")
        if sheet:
            harm.hurt(ctx, sheet, reply.facts["damage"], reply)
    if sheet:
        harm.floor(sheet)


def _rush(ctx: Context, sheet: Sheet | None, victim: Sheet | None, row: Row, reply: Reply) -> None:
    rolled = roll_amount(row.words("stun"), ctx.dice, "stun")
    reply.facts["stun"] = max(0, rolled.total)
    reply.lines.append(f"Stun: {rolled.shown}")
    if victim:
        blows.deliver(ctx, sheet, victim, harm.Rush(reply.facts["stun"]), reply)
    else:
        reply.lines.append(f"The opponent is knocked down. Name a {code('target')} to have that put on a sheet.")


@writes("icon.act")
def act(ctx: Context, what: str | None = None, who: str | None = None) -> Reply:
    sheet = ctx.cast.actor(who, IconRules)
    if not ctx.fighter(sheet):
        raise Refusal(f"{sheet.name} is not in a combat, and outside one an action costs nothing.")
    note = out_of_turn(ctx, sheet)
    reply = Reply(f"{sheet.name} takes an action" + (f": {shorten(what, 100)}" if what else ""))
    merge(reply, pay(ctx, sheet, Cost(used=1)))
    reply.lines += note
    return reply
