"""Initiative, and the wounds that play as a turn starts."""

from bot.games.edrpg import bleeding, injury
from bot.games.edrpg.actions import actor_of
from bot.kit import GameContext, Reply, has_ticking_effect, joined_at, turns_by_initiative
from rules.combat import Combat, Fighter, Turn
from rules.dice import roll_amount
from rules.edrpg.actions import FAILURES
from rules.edrpg.checks import skill_bonuses
from rules.edrpg.conditions import Condition
from rules.edrpg.dice import d10, happens
from rules.edrpg.modifiers import accepted
from rules.edrpg.sheet import EdrpgRules, is_ship
from rules.edrpg.weapons import drop, held
from rules.markup import bold
from rules.modifiers import itemised, total
from rules.sheet import Sheet


def join(ctx: GameContext[EdrpgRules], sheet: Sheet, fighter: Fighter, mods: str | None) -> Reply:
    rules = ctx.rules
    injury.forget_last_mission(ctx, sheet)
    bonuses = [*skill_bonuses(rules, sheet, "tactics"), *accepted(ctx.book, "initiative").parse(mods).bonuses]
    if fighter.initiative:
        return joined_at(sheet, fighter.initiative[0], again=True)
    Condition.LUNG.notes(sheet).pop(FAILURES, None)  # those of an earlier combat
    dice = ctx.book["edrpg checks"]["initiative"].words("dice")
    rolled = roll_amount(dice, ctx.dice, f"initiative of {sheet.id}").total
    fighter.initiative = [rolled + total(bonuses)]
    reply = joined_at(sheet, fighter.initiative[0])
    reply.about(sheet, f"{dice} ({bold(rolled)}){itemised(bonuses)}")
    return reply


def leave(sheet: Sheet) -> None:
    Condition.AIMING.end(sheet)


def turns(ctx: GameContext[EdrpgRules], combat: Combat) -> list[Turn]:
    """The dead have none, and the unconscious only while something ticks for them."""
    rules = ctx.rules

    def ticking(sheet: Sheet) -> bool:
        return bleeding.is_bleeding(rules, sheet) or (not rules.is_dead(sheet) and has_ticking_effect(ctx, sheet))

    return turns_by_initiative(ctx, combat, ticking)


def start_round(combat: Combat) -> None:
    for fighter in combat.everyone():
        fighter.state.clear()


def start_turn(ctx: GameContext[EdrpgRules], sheet: Sheet, reply: Reply) -> None:
    """In the order of the zones, then implants, then dying. Whoever falls below 0 here starts dying next turn."""
    rules = ctx.rules
    if is_ship(sheet):
        return
    dying = rules.is_dying(sheet)
    for condition, tick, while_out in (
        (Condition.FEET, _feet, False),
        (Condition.HANDS, _hands, False),
        (Condition.BLEEDING, bleeding.wound, True),
        (Condition.LUNG, _lung, False),
        (Condition.INTERNALS_INJURY, bleeding.leaking, True),
        (Condition.INTERNALS_FATAL, bleeding.failing, True),
        (Condition.SUIT_LEAKING, bleeding.losing_air, True),
        (Condition.REBOOTING, _rebooting, False),
    ):
        if condition.on(sheet) and not (rules.is_dead(sheet) if while_out else rules.is_out(sheet)):
            tick(ctx, sheet, reply)
    if dying and not rules.is_dead(sheet):
        bleeding.dying(ctx, sheet, reply)
    _describe_movement(ctx, sheet, reply)


def _feet(ctx: GameContext[EdrpgRules], sheet: Sheet, reply: Reply) -> None:
    face = d10(ctx.dice, "foot wound")
    falls = face >= ctx.book.number("critical hits", "feet", "from")
    if falls:
        Condition.DOWN.give(sheet)
    reply.say(f"Foot wound: d10 ({bold(face)}). {sheet.name} {'is knocked down' if falls else 'does not fall'}.")


def _hands(ctx: GameContext[EdrpgRules], sheet: Sheet, reply: Reply) -> None:
    if weapon := held(sheet):
        slips, working = happens(ctx.book.number("critical hits", "hands", "chance"), ctx.dice, "hand wound")
        reply.say(f"Hand wound: {working}. {drop(weapon) if slips else f'{sheet.name} keeps hold'}.")


def _lung(ctx: GameContext[EdrpgRules], sheet: Sheet, reply: Reply) -> None:
    row, notes, face = ctx.book["critical hits"]["lung"], Condition.LUNG.notes(sheet), d10(ctx.dice, "lung wound")
    failures = notes[FAILURES] = 0 if face >= row.number("difficulty") else int(notes.get(FAILURES, 0)) + 1
    result = f"has no action ({failures} of {row.number('turns')})" if failures else "can act"
    reply.say(f"Lung wound: d10 ({bold(face)}) against {row.number('difficulty')}. {sheet.name} {result}.")
    if failures >= row.number("turns"):
        notes[FAILURES] = 0
        Condition.PASSED_OUT.give(sheet)
        Condition.BLEEDING.give(sheet)
        reply.say(f"{sheet.name} falls {bold('unconscious')}, and is bleeding out.")


def _rebooting(ctx: GameContext[EdrpgRules], sheet: Sheet, reply: Reply) -> None:
    actor_of(ctx, sheet).state.lost_turn += 1
    reply.say(f"{sheet.name} is rebooting, and loses this turn.")


def _describe_movement(ctx: GameContext[EdrpgRules], sheet: Sheet, reply: Reply) -> None:
    actor = actor_of(ctx, sheet)
    if actor.rules.is_out(sheet):
        return
    if (obstacle := actor.held_back_by) and obstacle is not Condition.DOWN:
        reply.say(f"{obstacle.value}: {sheet.name} cannot move this turn.")
    elif Condition.LEGS.on(sheet):
        reply.about(sheet, f"Leg wound: {sheet.name} can move {actor.metres_left} m.")
