"""What modern d20 adds to the tracker: a note on each fighter, and buttons that play a turn without typing."""

from typing import Literal

from bot.games.modern import actions, initiative, reloading, stationary, vehicles
from bot.games.modern.acting import actor_of, left_words
from bot.kit import (
    Button,
    Choice,
    GameContext,
    Reply,
    TrackerNote,
    action_menu,
    calls,
    more_menu,
    others,
    ref,
    up_in_view,
)
from rules.combat import Combat, Fighter
from rules.markup import shorten
from rules.modern.ammunition import Supply
from rules.modern.bearings import compass
from rules.modern.gear import SHIELD
from rules.modern.modifiers import AFTERBURN, AKIMBO, FLANK
from rules.modern.sheet import ModernRules
from rules.modern.turns import Actor
from rules.modern.weapons import carried, choose
from rules.sheet import Sheet
from rules.sheet_rules import UNHURT


def tracker_notes(actor: Actor, fighter: Fighter) -> list[str | TrackerNote]:
    rules, sheet = actor.rules, actor.sheet
    condition = rules.condition(sheet)
    if rules.is_out(sheet):
        return [condition]
    supply = Supply(actor, choose(rules, sheet, None))
    weapon, series = supply.weapon, actor.use_of(supply.weapon.item).series
    words: list[str | TrackerNote | Literal[False]] = [
        *(TrackerNote(f"initiative {each}") for each in fighter.initiative[:1]),
        TrackerNote(str(rules.health(sheet) or ""), instead="" if condition == UNHURT else condition),
        supply.loaded is not None and TrackerNote(shorten(str(supply), 40)),
        series is not None and f"next shot {series}",
        actor.use_of(weapon.item).reloading > 0 and "reloading",
        weapon.has("stationary") and weapon.posture,
        bool(sheet.equipped(SHIELD)) and f"shield {compass(rules.book).words(rules.facing(sheet))}",
        actor.state.ready and "reaction ready",
    ]
    return [word for word in words if word]


def tracker_buttons(ctx: GameContext[ModernRules], combat: Combat) -> list[Button]:
    if not combat.round:
        return [Button("Order ties", initiative.choose_first())] if initiative.tied(ctx) else []
    up = [actor_of(ctx, sheet) for sheet in up_in_view(ctx, combat)]
    return [*(button for actor in up for button in _pressing(actor)), Button("More", more())]


def _pressing(actor: Actor) -> list[Button]:
    """What anyone can see needs doing."""
    who, weapon, gun = ref(actor.sheet), choose(actor.rules, actor.sheet, None), stationary.emplacement(actor)
    wanted = [
        (AFTERBURN in actor.sheet.effects, Button("Put out fire", actions.extinguish(who=who))),
        (weapon.has("magazine"), Button("Reload", reloading.reload(who=who))),
        (gun is not None and gun.stage < gun.stages, Button("Deploy", stationary.deploy(who=who))),
    ]
    return [] if actor.rules.is_out(actor.sheet) else [button for shown, button in wanted if shown]


@more_menu("modern.more")
def more(ctx: GameContext[ModernRules], sheet: Sheet, reply: Reply) -> None:
    actor, who = actor_of(ctx, sheet), ref(sheet)
    gun = stationary.emplacement(actor)
    weapons, points = carried(actor.rules, sheet), ctx.book["compass"].rows
    facing = compass(ctx.book).words(actor.rules.facing(sheet))
    reply.say(f"{left_words(actor).capitalize()} · facing {facing}")
    reply.parts += [str(Supply(actor, weapon)) for weapon in weapons[:5]]

    directions = [Choice(row.id, row.id) for row in points]
    targets = others(ctx, sheet) if actor.left.actions or actor.state.ready else []
    stowed = [Choice(each.name, each.name) for each in weapons if not each.item.equipped]
    reply.menus += action_menu("Face", actions.face("", who), "direction", directions)
    reply.menus += action_menu("Switch to", calls.equip("", who), "name", stowed)
    reply.menus += action_menu("Flank", calls.attack("", mods=FLANK, who=who), "target", targets)
    if gun and gun.stage == gun.stages:
        reply.menus += action_menu("Aim", stationary.aim("", who=who), "direction", directions)
    elif sum(each.one_handed for each in weapons) > 1 and weapons[0].one_handed:
        reply.menus += action_menu("Akimbo at", calls.attack("", mods=AKIMBO, who=who), "target", targets)
    if vehicles.vehicles_of(actor.rules, sheet):
        reply.buttons.append(Button("Drive", vehicles.steer(who)))
    if actor.left.actions:
        reply.buttons += [
            Button("Prepare a reaction", actions.ready(who)),
            Button("Other action", actions.act(who=who)),
        ]
    if actor.left.bonus_actions:
        reply.buttons.append(Button("Other bonus action", actions.act("bonus action", who)))
    if weapons and actor.use_of(weapons[0].item).uncycled:
        reply.buttons.append(Button("Cycle", reloading.cycle(who=who)))
    if gun and gun.stage < gun.stages:
        reply.buttons.append(Button("Deploy", stationary.deploy(who=who)))
    if gun and gun.stage:
        reply.buttons.append(Button("Pack", stationary.pack(who=who)))
