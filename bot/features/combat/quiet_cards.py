"""Keeping a fight's public cards small: no map but the tracker's, one row of buttons, and More for the rest."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from bot.engine.controls import assign_custom_ids, fits
from bot.engine.finishing import finisher
from bot.engine.live_trackers import draws_tracker
from bot.engine.reply import ROW_BUTTONS, Button, Reply, phone_lines
from bot.engine.stored_replies import rebuild_reply
from bot.engine.use_case import reads
from bot.features import reveal_buttons
from bot.features.combat.edge_attacks import edge_attack_buttons
from bot.features.combat.roster import tracker_with_joining
from bot.features.combat.tracker import end_button, players_up, turn_controls
from bot.features.context import Context
from bot.kit.fighting import require_combat
from bot.kit.map_view import PlainMap
from bot.kit.more import MORE_MENUS
from rules.refusal import Refusal

# By use case, the likeliest first. A game's own buttons on the tracker go at the "".
_ON_A_CARD = (
    "combat.end",
    "combat.done",
    "combat.next",
    "details",
    "combat.targets",
    "map.show",
    "map.directions",
    "gm.details",
)
_ON_THE_TRACKER = (
    "combat.next",
    "combat.done",
    "combat.end",
    "combat.join",
    "combat.npcs",
    "map.show",
    "combat.targets",
    "map.directions",
    "",
)
_IF_IT_ADDS_NO_LINE = ("attack.form", "gm.screen", "sheet.show", "details", "gm.details")
_FOR_GMS = ("gm.screen", "combat.npcs")


@finisher(90)
def make_quiet(ctx: Context, reply: Reply) -> None:
    if reply.private or not ctx.combat:
        reply.line = ""
        return
    if isinstance(reply.picture, PlainMap) and not (reply.tracker or ctx.request.in_console):
        reply.picture = None
    if not reply.line:
        _keep_to_one_row(reply)


@draws_tracker
def live_tracker(ctx: Context, events: Reply) -> Reply:
    combat = require_combat(ctx)
    reply = tracker_with_joining(ctx, combat, events)
    reply.pings = players_up(ctx, combat)
    _keep_to_one_row(reply)
    return reply


def _keep_to_one_row(reply: Reply) -> None:
    """A card's own buttons stay on it, since a reaction edits the message that it is pressed on."""
    opener = Button("More", more(tracker=reply.tracker))
    spare = [button for button in reply.buttons if button.of_turn or _name(button) in ("details", "gm.details")]
    row = [button for button in reply.buttons if button not in spare]
    if len(row) >= ROW_BUTTONS:  # the card will list the rest in a menu
        return
    for button in _likeliest(spare, tracker=reply.tracker):
        if len(row) + 1 == ROW_BUTTONS:
            break
        wider = [each for each in reply.buttons if each is button or each in row]
        needed = reply.tracker and _name(button) not in _IF_IT_ADDS_NO_LINE
        if needed or len(phone_lines([*wider, opener])) == len(phone_lines([*row, opener])):
            row = wider
    if reply.tracker or len(reply.buttons) > len(row):
        reply.more = opener
        for button in spare:
            button.behind_more = button not in row


def _name(button: Button) -> str:
    return button.call.use_case.name


def _likeliest(buttons: Sequence[Button], *, tracker: bool) -> list[Button]:
    order = (*_ON_THE_TRACKER, *_IF_IT_ADDS_NO_LINE) if tracker else (*_ON_A_CARD, "")

    def rank(button: Button) -> int:
        own = 0 if button.style == "primary" else order.index("")
        return order.index(_name(button)) if _name(button) in order else own

    return sorted((button for button in buttons if button.call.use_case not in MORE_MENUS), key=rank)


@reads("combat.more")
def more(ctx: Context, tracker: bool = False) -> Reply:
    """What a card or the tracker had no room for, with the controls of the turn as it is now."""
    reply = _rest_of_tracker(ctx) if tracker else _whole_card(ctx)
    reply.buttons = list(filter(fits, reply.buttons))
    assign_custom_ids(reply, ctx.request.origin_id or 0)  # Details and GM read the row of the card that was pressed
    return reply


def _whole_card(ctx: Context) -> Reply:
    reply = Reply("More")
    with suppress(Refusal):  # its row may be private, or forgotten
        reply = ctx.run(reveal_buttons.details())
        if ctx.is_gm:
            origin = ctx.origin()
            reply.say(*rebuild_reply(origin.title, origin.detail).gm_parts)
    reply.buttons = [*turn_controls(ctx, ctx.combat), *edge_attack_buttons(ctx, ctx.combat)] if ctx.combat else []
    return reply


def _rest_of_tracker(ctx: Context) -> Reply:
    combat = require_combat(ctx)
    tracker = live_tracker(ctx, Reply())
    reply = Reply("More")
    for button in (each for each in tracker.buttons if each.call.use_case in MORE_MENUS):
        with suppress(Refusal):  # whoever has no one to act with still gets the rest
            reply = ctx.run(button.call)
    rest = [
        button
        for button in tracker.buttons
        if button.call.use_case not in MORE_MENUS
        and _name(button) not in ("combat.done", "combat.next", "combat.end")
        and (ctx.is_gm or _name(button) not in _FOR_GMS)
        and button.label not in (each.label for each in reply.buttons)
    ]
    rest += edge_attack_buttons(ctx, combat)
    with suppress(Refusal):
        origin = ctx.origin()
        told = rebuild_reply(origin.title, origin.detail)
        reveal_buttons.fold_working(told, fighting=True)
        rest += told.buttons
        rest += [Button("GM details", reveal_buttons.gm_details())] if ctx.is_gm and told.gm_parts else []
    rest += [end_button(combat)] if ctx.is_gm else []
    reply.buttons += [replace(button, row=-1, behind_more=False) for button in rest]
    return reply
