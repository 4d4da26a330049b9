"""What every attack does before its dice: finding the weapon and the modifiers, and paying."""

from bot.games.edrpg import actions
from bot.kit import (
    Button,
    Content,
    Cost,
    GameContext,
    RefusalWithButtons,
    Target,
    about,
    calls,
    collect_modifiers,
    map_queries,
    ref,
    require_reach,
)
from rules.edrpg.actions import Actor
from rules.edrpg.attacks import Attack, require_applicable
from rules.edrpg.conditions import Condition
from rules.edrpg.modifiers import (
    AIMING,
    POINT_BLANK,
    SNEAK,
    TWO_ATTACKS,
    TWO_WEAPONS,
    accepted,
    in_the_way,
    of_attacker,
    of_target,
)
from rules.edrpg.sheet import AMMO, DROPPED, JAMMED, RANGES, EdrpgRules, ItemState, is_ship, items_with
from rules.edrpg.weapons import FIGHTING, Weapon, chosen_weapon, held, rounds_left, usable, wielded
from rules.markup import code
from rules.modifiers import Bonus
from rules.sheet import Item, Sheet


def ready_weapon(ctx: GameContext[EdrpgRules], attacker: Sheet, name: str | None, target: Sheet | None) -> Weapon:
    """Refuses one that cannot be used now, with the ways out as buttons."""
    actor = actions.actor_of(ctx, attacker)
    rules = actor.rules
    actor.require_able()
    weapon = chosen_weapon(rules, attacker, name)
    if not name and is_ship(attacker):
        ready = unfired(actor)
        weapon = wielded(rules, attacker, ready[0]) if ready and weapon.item not in ready else weapon
    if not name and actor.follow_up == TWO_ATTACKS and weapon.skill != FIGHTING:
        return chosen_weapon(rules, attacker, FIGHTING)
    if not name and actor.follow_up == TWO_WEAPONS and (not weapon.item or actor.just_used(weapon.item)):
        weapon = other_weapon(actor, weapon) or weapon

    fists = (
        []
        if is_ship(attacker) or not target
        else [Button("Fight unarmed", calls.attack(ref(target), "fists", who=ref(attacker)))]
    )
    if weapon.item and actor.just_used(weapon.item):
        advice = f"Name the other with {code('weapon')}. For a matched pair, {code('/gear add')} the second."
        raise RefusalWithButtons(f"{weapon.name} made the first of the two attacks. {advice}", *fists)
    item = weapon.item if name or held(attacker) or actor.follow_up else next(iter(items_with(attacker, DROPPED)), None)
    if item and ItemState(item.state).has(DROPPED):
        fault, way_out = "has been dropped", actions.remedy("Pick it up", actions.pick_up, attacker, item)
    elif item and ItemState(item.state).has(JAMMED):
        fault, way_out = "is jammed", actions.remedy("Clear the jam", actions.fix, attacker, item)
    elif item and rounds_left(rules, item) == 0:
        fault, way_out = "is out of ammunition", actions.remedy("Reload", actions.reload, attacker, item)
    else:
        return weapon
    advice = f"Putting that right takes an action, or name another with {code('weapon')}."
    raise RefusalWithButtons(f"{item.name} {fault}. {advice}", way_out, *fists)


def unfired(ship: Actor) -> list[Item]:
    """The weapons that a ship can still fire this round."""
    return [item for item in usable(ship.rules, ship.sheet) if ship.may_fire(item.name)]


def other_weapon(actor: Actor, first: Weapon) -> Weapon | None:
    """The second of two weapons: the newest that is ready, and a gun after a gun if there is one."""
    ready = sorted(usable(actor.rules, actor.sheet), key=lambda item: -item.added)
    others = (wielded(actor.rules, actor.sheet, item) for item in ready if not actor.just_used(item))
    return min(others, key=lambda other: other.melee != first.melee, default=None)


def planned(
    ctx: GameContext[EdrpgRules], attacker: Sheet, target: Target, weapon: Weapon, typed: str | None, roll: str
) -> Attack:
    """With what was typed, and the effects on either side and the scene that bear on it."""
    book, follow_up = ctx.book, actions.actor_of(ctx, attacker).follow_up
    known = accepted(book, roll)
    require_applicable(weapon, known.parse(typed))
    also = [follow_up] if follow_up and (follow_up != TWO_ATTACKS or weapon.skill == FIGHTING) else []
    mods = collect_modifiers(
        ctx,
        known,
        typed,
        attacker,
        target,
        of_roller=of_attacker(book),
        of_target=of_target(book),
        in_the_way=in_the_way(book),
        also=[*also, SNEAK] if target.unaware else also,
        mapped=range_on_map(ctx, attacker, target, weapon),
    )
    return Attack(ctx.rules, attacker, target.sheet, weapon, mods)


def range_on_map(ctx: GameContext[EdrpgRules], attacker: Sheet, target: Target, weapon: Weapon) -> list[str]:
    """Refuses an attack that cannot get there."""
    shot = require_reach(ctx, attacker, target, melee=weapon.melee)
    if shot is None or weapon.melee:
        return []
    least = ctx.rules.setting("point blank under")
    if least and (shot.adjacent or shot.length("m") < least):
        return [POINT_BLANK]
    return [map_queries.band(ctx, shot, weapon.stats, {reach: f"{reach} to" for reach in RANGES[:-1]}, RANGES[-1])]


def pay(ctx: GameContext[EdrpgRules], attack: Attack) -> list[str]:
    """The action, the aim and a round of ammunition. Returns the note on an aim that was only named, if it was."""
    item, actor = attack.weapon.item, actions.actor_of(ctx, attack.attacker)
    unpaid = actor.fighter and AIMING in attack.mods and not Condition.AIMING.on(actor.sheet)
    actor.attack(attack.weapon.name, attack.mods)
    Condition.AIMING.end(attack.attacker)
    if item and (left := rounds_left(attack.rules, item)):
        item.stats[AMMO] = left - 1
    return [f"That aim is not paid for: {code('/edrpg aim')} takes an action."] if unpaid else []


def ammo_left(attack: Attack) -> Content:
    left = rounds_left(attack.rules, attack.weapon.item)
    return about(
        attack.attacker, Cost("" if left is None else f"Ammo {left}" if left else "Out of ammunition"), ammo=left
    )


def reasons(attack: Attack, figures: list[Bonus], situation: list[Bonus]) -> str:
    """A difficulty's parts. Where they would give away an NPC's figures, they are only named."""
    hidden = attack.attacker.npc or attack.target.npc
    parts = [name if hidden else f"{name} {amount}" for name, amount in figures]
    return ", ".join([*parts, *map(str, situation)])
