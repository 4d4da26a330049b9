"""What EDRPG adds to the tracker: a note on each fighter, and taps that play a turn without typing."""

from bot.games.edrpg import actions, grenades, treating
from bot.kit import (
    Button,
    GameContext,
    Reply,
    TrackerNote,
    action_menu,
    calls,
    choices,
    map_queries,
    more_menu,
    others,
    ref,
    up_in_view,
)
from rules.combat import Combat, Fighter
from rules.edrpg.actions import Actor
from rules.edrpg.sheet import DROPPED, JAMMED, RANGES, SHIELDS, EdrpgRules, is_ship, items_with
from rules.edrpg.treatment import ailments
from rules.edrpg.weapons import part_spent
from rules.markup import counted
from rules.sheet import Sheet
from rules.sheet_rules import UNHURT


def tracker_notes(ctx: GameContext[EdrpgRules], sheet: Sheet, fighter: Fighter) -> list[str | TrackerNote]:
    rules = ctx.rules
    condition = rules.condition(sheet)
    if rules.is_dead(sheet):
        return [condition]
    pools = [rules.pool(sheet, SHIELDS), rules.life(sheet)] if is_ship(sheet) else [rules.life(sheet)]
    components = (rules.pool(sheet, row.id) for row in ctx.book["ship components"])
    return [
        *(f"initiative {each}" for each in fighter.initiative),
        *(TrackerNote(str(pool)) for pool in pools),
        TrackerNote(condition if rules.is_out(sheet) else "", instead="" if condition == UNHURT else condition),
        *(f"weapon {note}" for note in (JAMMED, DROPPED) if items_with(sheet, note)),
        *(f"{gauge.rule.id} out" for gauge in components if gauge.max and not gauge.value),
    ]


def left_words(actor: Actor) -> str:
    if is_ship(actor.sheet):
        weapons = (item for item in actor.sheet.items.values() if item.kind == "weapon")
        return f"{counted(sum(actor.may_fire(item.name) for item in weapons), 'weapon')} to fire"
    count = 0 if actor.in_agony else actor.actions_left
    action = f"{count} actions" if count > 1 else "an action" if count else "no action"
    return f"{action} and {0 if actor.held_back_by else actor.metres_left} m left"


def tracker_buttons(ctx: GameContext[EdrpgRules], combat: Combat) -> list[Button]:
    if not combat.round:
        return []
    awake = (sheet for sheet in up_in_view(ctx, combat) if not ctx.rules.is_out(sheet))
    return [*(button for sheet in awake for button in actions.remedies(ctx, sheet)), Button("More", more())]


@more_menu("edrpg.more")
def more(ctx: GameContext[EdrpgRules], sheet: Sheet, reply: Reply) -> None:
    rules, actor, who = ctx.rules, actions.actor_of(ctx, sheet), ref(sheet)
    actor.require_awake()
    targets = others(ctx, sheet)
    reply.buttons.append(Button("Aim", actions.aim(who)))
    reply.buttons += [actions.remedy("Reload", actions.reload, sheet, item) for item in part_spent(rules, sheet)[:1]]
    mapped = map_queries.square_of(ctx, sheet)
    for reach in () if mapped else RANGES[1:]:
        shot = calls.attack("", mods=reach, who=who)
        reply.menus += action_menu(f"{reach.capitalize()} range shot at", shot, "target", targets)
    if not is_ship(sheet):
        reply.parts = [left_words(actor).capitalize()]
        reply.buttons += [] if mapped else [Button("Move", actions.move(who=who))]
        reply.buttons.append(Button("Other action", actions.act(who=who)))
        reply.menus += action_menu(
            "Two punches at", calls.attack("", "fists", "twice", who), "target", others(ctx, sheet, 0)
        )
        if mapped and grenades.carried(rules, sheet):
            reply.menus += action_menu("Grenade at", grenades.grenade(who=who), "at", targets)
        seen = ctx.characters.known_fighters().values()
        patients = choices(each for each in seen if ailments(ctx.book, each) and not rules.is_dead(each))
        reply.menus += action_menu("Treat", treating.treat(who=who), "target", patients)
