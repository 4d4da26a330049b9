"""The tracker message, and the taps on it that move the fight."""

from collections.abc import Iterable
from dataclasses import replace

from bot.engine.blocks import Roster, RosterRow
from bot.engine.characters import ref
from bot.engine.commands import command
from bot.engine.finishing import finisher
from bot.engine.reply import MAX_CHOICES, Button, Menu, Reply, menus
from bot.engine.use_case import USE_CASES, reads, writes
from bot.features.combat import attack_commands, together
from bot.features.combat.attack_form import options_button
from bot.features.combat.effects import brief
from bot.features.combat.turns import advance, round_order
from bot.features.context import Context
from bot.kit import map_view
from bot.kit.fighting import require_combat, up_in_view
from bot.kit.results import Damaged
from bot.kit.turn_buttons import acting_fighters, choices
from rules.combat import PARTY, Combat
from rules.markup import code
from rules.names import listed
from rules.refusal import Refusal
from rules.sheet import Sheet

ROSTER_LINES = 20


def tracker_reply(ctx: Context, combat: Combat, events: Reply | None = None) -> Reply:
    """The tracker as it stands, under what has just happened."""
    reply = events or Reply()
    sheets = ctx.characters.fighters_in_view()
    up = [sheets[actor] for actor in combat.up if actor in sheets]
    order = in_order(ctx, combat, sheets)
    awaited = [sheet.name for sheet in up if not is_done(combat, sheet)]
    names, verb = listed(awaited, "and", most=3), "are" if len(awaited) > 1 else "is"
    whose = ": ".join(filter(None, [combat.label, names])) if combat.label or not up else f"{names} {verb} up"
    reply.headline = (
        " · ".join(filter(None, [f"Round {combat.round}", whose])) if combat.round else "Combat: take initiative"
    )
    if reply.lines:
        reply.say("")
    if ctx.scene.effects:
        reply.say(f"Scene: {brief(ctx.scene.effects)}")
    reply.say(_roster(ctx, combat, order) if order else "No one has joined yet.")
    own_facts = ctx.game.facts.get("combat.next", "").split()
    reply.facts = {name: value for name, value in reply.facts.items() if name in own_facts} | {
        "round": combat.round,
        "up": [sheet.name for sheet in up],
        "order": [sheet.name for sheet in order],
        "turn": combat.label,
    }
    reply.gm_facts = {name: value for name, value in reply.gm_facts.items() if name in own_facts}
    reply.tracker, reply.footer = True, ctx.campaign.name
    reply.picture = map_view.picture(ctx) if ctx.map and not ctx.caller.visiting else None
    turn = Reply()
    if combat.round:
        own = ctx.game.tracker_buttons(ctx, combat)
        turn.buttons += [*_move_button(ctx), *_use_button(ctx), *own, _sheet_button(), screen_button()]
        turn.buttons += [*_end_if_over(ctx, combat), *_done_button(ctx, combat), _next_button(combat)]
        _offer_targets(turn, combat, _targets(ctx, up, order) if ctx.game.attacks else [])
    reply.say(*of_turn([*turn.buttons, *_map_button(ctx)]), *turn.menus)
    return reply


def of_turn(buttons: Iterable[Button]) -> list[Button]:
    return [replace(button, of_turn=True) for button in buttons]


def in_order(ctx: Context, combat: Combat, sheets: dict[str, Sheet]) -> list[Sheet]:
    ranked = [actor for turn in round_order(ctx, combat) for actor in turn.actors if actor in sheets]
    return [sheets[key] for key in dict.fromkeys([*ranked, *sheets])]


def side_note(ctx: Context, sheet: Sheet) -> str:
    return f"side: {ctx.characters.side(sheet)}" if (fighter := ctx.fighter(sheet)) and fighter.side else ""


def _roster(ctx: Context, combat: Combat, order: list[Sheet]) -> Roster:
    current = next((place for place, sheet in enumerate(order) if sheet.id in combat.up), 0)
    start = max(0, min(current - 2, len(order) - ROSTER_LINES))
    game, rules = ctx.game, ctx.rules
    rows = [
        RosterRow.of(
            sheet,
            sheet.id in combat.up and not is_done(combat, sheet),
            [
                *game.tracker_notes(ctx, sheet, combat.fighters[sheet.id]),
                side_note(ctx, sheet),
                "done" if is_done(combat, sheet) else "",
            ],
            brief(sheet.effects),
            rules.health(sheet),
        )
        for sheet in order[start : start + ROSTER_LINES]
    ]
    return Roster(rows, len(order) - len(rows))


def _targets(ctx: Context, attackers: list[Sheet], fighters: Iterable[Sheet]) -> list[Sheet]:
    """Those still standing on the other side come first, where a thumb lands."""
    sides = {ctx.characters.side(sheet) for sheet in attackers}
    own = sides.pop() if len(sides) == 1 else PARTY
    others, rules = (sheet for sheet in fighters if attackers != [sheet]), ctx.rules
    return sorted(others, key=lambda sheet: (ctx.characters.side(sheet) == own, rules.is_out(sheet)))


def _offer_targets(reply: Reply, combat: Combat, targets: list[Sheet]) -> None:
    if targets:
        reply.buttons.insert(0, options_button())
    if len(targets) > MAX_CHOICES:
        reply.buttons.insert(0, Button("Attack", choose_target(combat.id)))
    elif targets:
        reply.menus.append(Menu("Attack", tap_attack(combat.id, ""), "target", choices(targets)))


# These are found by name, since their features import this one.
def _sheet_button() -> Button:
    return Button("Sheet", USE_CASES["sheet.show"]())


def _use_button(ctx: Context) -> list[Button]:
    return [Button("Use", USE_CASES["use.menu"]())] if ctx.game.has_actions(ctx) else []


def _move_button(ctx: Context) -> list[Button]:
    return [Button("Move", USE_CASES["map.directions"]())] if ctx.map else []


def _map_button(ctx: Context) -> list[Button]:
    """Where the bot cannot edit or shrink a tracker, its map would soon be one of many, and wrong."""
    return [Button("Map", USE_CASES["map.show"](private=True))] if ctx.map and ctx.caller.visiting else []


def end_button(combat: Combat) -> Button:
    return Button("End combat", USE_CASES["combat.end"](combat.id), "danger")


def screen_button() -> Button:
    return Button("GM", USE_CASES["gm.screen"](tracker=True))


def is_done(combat: Combat, sheet: Sheet) -> bool:
    return combat.fighters[sheet.id].done == combat.turn


def _done_button(ctx: Context, combat: Combat) -> list[Button]:
    shared = combat.round and ctx.game.shares_turn(ctx, combat)
    return [Button("Done", done(combat.id, combat.turn), "primary")] if shared else []


def _end_if_over(ctx: Context, combat: Combat) -> list[Button]:
    """Once a side has fallen and no two stand, as far as the table can see."""
    sides: dict[str, list[Sheet]] = {}
    for sheet in ctx.characters.fighters_in_view().values():
        sides.setdefault(ctx.characters.side(sheet), []).append(sheet)
    standing = sum(not all(map(ctx.rules.is_out, sheets)) for sheets in sides.values())
    return [end_button(combat)] if standing < 2 <= len(sides) else []


def _next_button(combat: Combat) -> Button:
    return Button("Next turn", next_turn(combat.id, combat.turn), "primary")


def turn_controls(ctx: Context, combat: Combat) -> list[Button]:
    acting = [*_move_button(ctx), *([Button("Attack", choose_target(combat.id))] if ctx.game.attacks else [])]
    acting += _use_button(ctx)
    return of_turn(
        [*_done_button(ctx, combat), *(acting if combat.round else ()), *_map_button(ctx), _next_button(combat)]
    )


@finisher(30)
def offer_controls(ctx: Context, reply: Reply) -> None:
    """Every public reply in a fight carries these, so the tracker's controls are always at the foot of the channel."""
    combat = ctx.combat
    if combat and not reply.private and not reply.tracker and any(map(ctx.characters.in_view, combat.fighters)):
        reply.buttons += turn_controls(ctx, combat)
        hurt = ctx.characters.some(each.who.id for each in reply.results if isinstance(each, Damaged))
        if combat.round and any(map(ctx.rules.is_out, hurt.values())):
            reply.buttons += of_turn(_end_if_over(ctx, combat))


@command()
@writes("combat.next", facts="order round turn up")
def next_turn(ctx: Context, fight: str | None = None, turn: int | None = None) -> Reply:
    """End this turn and start the next; the first time, begin round 1"""
    combat = _at_turn(ctx, fight, turn)
    sheets = ctx.characters.known_fighters()
    if not sheets:
        raise Refusal(f"No one has joined yet. Use {code('/combat join')}.")
    if ctx.is_gm:
        return next_tracker(ctx, combat)
    if not any(sheets[actor].owner == ctx.user.id for actor in combat.up if actor in sheets):
        raise Refusal("Only whoever is up, or a GM, ends a turn." if combat.round else "A GM begins the first round.")
    return ctx.run(done(combat.id, combat.turn)) if ctx.game.shares_turn(ctx, combat) else next_tracker(ctx, combat)


def _at_turn(ctx: Context, fight: str | None, turn: int | None) -> Combat:
    combat = require_combat(ctx, fight)
    if turn is not None and turn != combat.turn:
        raise Refusal("That turn has ended already. Use the newest tracker.")
    return combat


@writes("combat.done")
def done(ctx: Context, fight: str, turn: int) -> Reply:
    """A GM's is for the NPCs. The turn does not wait for the hidden, the fallen, or an NPC with nothing left."""
    combat = _at_turn(ctx, fight, turn)
    up = up_in_view(ctx, combat)
    own = [sheet for sheet in up if sheet.owner == ctx.user.id or (sheet.npc and ctx.is_gm)]
    if not own:
        raise Refusal("You have no one up in this turn." + (" Next turn moves it on." if ctx.is_gm else ""))
    waiting = [
        sheet
        for sheet in up
        if not (sheet in own or is_done(combat, sheet) or ctx.rules.is_out(sheet))
        and (not sheet.npc or ctx.game.may_act(ctx, combat, sheet))
    ]
    if not waiting:
        return next_tracker(ctx, combat)
    if all(is_done(combat, sheet) for sheet in own):
        raise Refusal(f"You are done already. The turn waits for {listed([each.name for each in waiting], 'and')}.")
    for sheet in own:
        combat.fighters[sheet.id].done = combat.turn
    return tracker_reply(ctx, combat)


def next_tracker(ctx: Context, combat: Combat) -> Reply:
    """Moves on a turn, and pings whoever is then up."""
    reply = tracker_reply(ctx, combat, advance(ctx, combat))
    reply.pings = players_up(ctx, combat)
    return reply


def players_up(ctx: Context, combat: Combat) -> list[int]:
    return sorted({sheet.owner for key, sheet in ctx.characters.fighters().items() if key in combat.up and sheet.owner})


@reads("combat.targets")
def choose_target(ctx: Context, fight: str) -> Reply:
    attackers = acting_fighters(ctx, require_combat(ctx, fight))
    targets = _targets(ctx, attackers, ctx.characters.known_fighters().values())
    if not targets:
        raise Refusal("There is no one else in this combat.")
    title = f"Whom does {attackers[0].name} attack?" if len(attackers) == 1 else "Attack whom?"
    options = replace(options_button(), row=1)
    if len(targets) > 5:
        return Reply(title, buttons=[options], menus=menus("Target", tap_attack(fight, ""), "target", choices(targets)))
    return Reply(title, buttons=[*(Button(sheet.name, tap_attack(fight, ref(sheet))) for sheet in targets), options])


@writes("combat.attack")
def tap_attack(ctx: Context, fight: str, target: str) -> Reply:
    victim = ctx.characters.find(target)
    attackers = [sheet for sheet in acting_fighters(ctx, require_combat(ctx, fight)) if sheet is not victim]
    if not attackers:
        raise Refusal(f"{victim.name} cannot attack themselves. Pick another target.")
    if len(attackers) > 1:
        return Reply(
            f"Who attacks {victim.name}?",
            menus=menus(
                "Attacker",
                attack_commands.attack(target),
                "who",
                [*together.all_up(ctx, attackers), *choices(attackers)],
            ),
            private=True,
        )
    return ctx.become(attack_commands.attack(target, who=ref(attackers[0])))
