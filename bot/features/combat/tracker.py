"""The tracker message, and the taps on it that move the fight."""

from collections.abc import Iterable
from dataclasses import replace

from bot.engine.blocks import Roster, RosterRow
from bot.engine.cast import ref
from bot.engine.commands import command
from bot.engine.finishing import finisher
from bot.engine.reply import MOST_CHOICES, Button, Menu, Reply, menus
from bot.engine.use_case import USE_CASES, reads, writes
from bot.features.combat import verbs
from bot.features.combat.attack_form import options_button
from bot.features.combat.effects import brief
from bot.features.combat.turns import advance, round_order
from bot.features.context import Context
from bot.kit.fighting import running
from bot.kit.tapping import choices, tappers
from rules.combat import Combat
from rules.markup import code
from rules.names import listed
from rules.refusal import Refusal
from rules.sheet import Sheet

ROSTER_LINES = 20


def board(ctx: Context, combat: Combat, events: Reply | None = None) -> Reply:
    """The tracker as it stands, under what has just happened."""
    reply = events or Reply()
    sheets = ctx.cast.fighters()
    up = [sheets[actor] for actor in combat.up if actor in sheets]
    ranked = [actor for turn in round_order(ctx, combat) for actor in turn.actors if actor in sheets]
    order = [sheets[key] for key in dict.fromkeys([*ranked, *sheets])]
    names = listed([sheet.name for sheet in up], "and", most=3)
    whose = ": ".join(filter(None, [combat.label, names])) if combat.label or not up else f"{names} is up"
    reply.headline = (
        " · ".join(filter(None, [f"Round {combat.round}", whose])) if combat.round else "Combat: take initiative"
    )
    if reply.lines:
        reply.say("")
    if ctx.scene.effects:
        reply.say(f"Scene: {brief(ctx.scene.effects)}")
    reply.say(_roster(ctx, combat, order) if order else "No one has joined yet.")
    reply.facts = {
        "round": combat.round,
        "up": [sheet.name for sheet in up],
        "order": [sheet.name for sheet in order],
        "turn": combat.label,
    }
    reply.tracker, reply.footer = True, ctx.campaign.name
    if combat.round:
        reply.buttons += [*ctx.game.tracker_buttons(ctx, combat), _sheet_button(), _next_button(combat)]
        _offer_targets(reply, combat, _targets(up, order))
    return reply


def _roster(ctx: Context, combat: Combat, order: list[Sheet]) -> Roster:
    current = next((place for place, sheet in enumerate(order) if sheet.id in combat.up), 0)
    start = max(0, min(current - 2, len(order) - ROSTER_LINES))
    rows = [
        RosterRow.of(
            sheet,
            sheet.id in combat.up,
            ctx.game.tracker_notes(ctx, sheet, combat.fighters[sheet.id]),
            brief(sheet.effects),
            ctx.rules.health(sheet),
        )
        for sheet in order[start : start + ROSTER_LINES]
    ]
    return Roster(rows, len(order) - len(rows))


def _targets(attackers: list[Sheet], fighters: Iterable[Sheet]) -> list[Sheet]:
    """The other side comes first, where a thumb lands."""
    npcs_attack = bool(attackers) and all(sheet.npc for sheet in attackers)
    return sorted((sheet for sheet in fighters if attackers != [sheet]), key=lambda sheet: sheet.npc == npcs_attack)


def _offer_targets(reply: Reply, combat: Combat, targets: list[Sheet]) -> None:
    if targets:
        reply.buttons.insert(0, options_button())
    if len(targets) > MOST_CHOICES:
        reply.buttons.insert(0, Button("Attack", choose_target(combat.id)))
    elif targets:
        reply.menus.append(Menu("Attack", tap_attack(combat.id, ""), "target", choices(targets)))


def _sheet_button() -> Button:
    """Shows whoever presses it their own. It is found by name, since the sheets import this feature."""
    return Button("Sheet", USE_CASES["sheet.show"]())


def _next_button(combat: Combat) -> Button:
    return Button("Next turn", next_turn(combat.id, combat.turn), "primary")


@finisher(30)
def offer_controls(ctx: Context, reply: Reply) -> None:
    """Every public reply in a fight carries these, so the tracker's controls are always at the foot of the channel."""
    combat = ctx.combat
    if combat and combat.fighters and not reply.private and not reply.tracker:
        reply.buttons += [Button("Attack", choose_target(combat.id))] if combat.round else []
        reply.buttons.append(_next_button(combat))


@command()
@writes("combat.next")
def next_turn(ctx: Context, fight: str | None = None, turn: int | None = None) -> Reply:
    """End this turn and start the next; the first time, begin round 1"""
    combat = running(ctx, fight)
    if turn is not None and turn != combat.turn:
        raise Refusal("That turn has ended already. Use the newest tracker.")
    sheets = ctx.cast.fighters()
    if not sheets:
        raise Refusal(f"No one has joined yet. Use {code('/combat join')}.")
    if not ctx.is_gm and not any(sheets[actor].owner == ctx.user.id for actor in combat.up if actor in sheets):
        raise Refusal("Only whoever is up, or a GM, ends a turn." if combat.round else "A GM begins the first round.")
    return next_board(ctx, combat)


def next_board(ctx: Context, combat: Combat) -> Reply:
    """Moves on a turn, and pings whoever is then up."""
    reply = board(ctx, combat, advance(ctx, combat))
    reply.pings = sorted(
        {sheet.owner for key, sheet in ctx.cast.fighters().items() if key in combat.up and sheet.owner}
    )
    return reply


@reads("combat.targets")
def choose_target(ctx: Context, fight: str) -> Reply:
    attackers = tappers(ctx, running(ctx, fight))
    targets = _targets(attackers, ctx.cast.fighters().values())
    if not targets:
        raise Refusal("There is no one else in this combat.")
    title = f"Whom does {attackers[0].name} attack?" if len(attackers) == 1 else "Attack whom?"
    options = replace(options_button(), row=1)
    if len(targets) > 5:
        return Reply(title, buttons=[options], menus=menus("Target", tap_attack(fight, ""), "target", choices(targets)))
    return Reply(title, buttons=[*(Button(sheet.name, tap_attack(fight, ref(sheet))) for sheet in targets), options])


@writes("combat.attack")
def tap_attack(ctx: Context, fight: str, target: str) -> Reply:
    victim = ctx.cast.find(target)
    attackers = [sheet for sheet in tappers(ctx, running(ctx, fight)) if sheet is not victim]
    if not attackers:
        raise Refusal(f"{victim.name} cannot attack themselves. Pick another target.")
    if len(attackers) > 1:
        return Reply(
            f"Who attacks {victim.name}?",
            menus=menus("Attacker", verbs.attack(target), "who", choices(attackers)),
            private=True,
        )
    return ctx.become(verbs.attack(target, who=ref(attackers[0])))
