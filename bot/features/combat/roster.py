"""Starting a combat, and who is in it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from msgspec import UNSET

from bot.engine.characters import ref
from bot.engine.commands import MAX_LIST_LENGTH, Option, Options, command
from bot.engine.reply import Button, Choice, Reply, menus
from bot.engine.use_case import reads, writes
from bot.features.combat import together
from bot.features.combat.tracker import next_turn, of_turn, screen_button, tracker_reply
from bot.features.context import Context
from bot.kit import autocomplete, calls, map_view
from bot.kit.fighting import require_combat
from bot.kit.options import modifiers
from bot.kit.turn_buttons import choices
from bot.store.kinds import COMBAT
from rules.combat import FOES, MAX_FIGHTERS, PARTY, Combat
from rules.fields import split_items
from rules.markup import code
from rules.modifiers import MAX_BONUS, Modifier, ModSet
from rules.names import fold, listed, new_name
from rules.refusal import Refusal
from rules.sheet import Sheet

_INITIATIVE = ModSet([Modifier("initiative", takes=(-MAX_BONUS, MAX_BONUS))])
_EVERY_NPC = "#all"
MAX_SIDE_NAME_LENGTH = 24


@command()
@writes("combat.start", facts="order round turn up")
def start(ctx: Context) -> Reply:
    """Start a combat in this channel (GM)"""
    return tracker_with_joining(ctx, begin(ctx))


def begin(ctx: Context) -> Combat:
    ctx.require_gm("start a combat")
    if ctx.combat:
        raise Refusal(
            f"This channel has a combat already. See it with {code('/combat show')}, or use {code('/combat end')}."
        )
    combat = Combat(f"{ctx.request.id:x}"[-10:], absent={})
    ctx.documents.put(COMBAT, str(ctx.place.channel_id), combat)
    return combat


@command()
@writes("combat.show", facts="order round turn up")
def show(ctx: Context) -> Reply:
    """Post the tracker again, at the foot of the channel"""
    return tracker_with_joining(ctx, require_combat(ctx))


def tracker_with_joining(ctx: Context, combat: Combat, events: Reply | None = None) -> Reply:
    reply = tracker_reply(ctx, combat, events)
    if not combat.round:
        reply.say(*map_view.placing_hint(ctx))
        # Once both sides are in, beginning is likelier than joining.
        ready = len({sheet.npc for sheet in ctx.characters.fighters_in_view().values()}) > 1
        joining = [replace(button, style="plain") if ready else button for button in _joining_buttons()]
        begin = Button("Next turn", next_turn(combat.id, combat.turn), "primary" if ready else "plain")
        reply.buttons += of_turn([*ctx.game.tracker_buttons(ctx, combat), *joining, screen_button(), begin])
    return reply


def _joining_buttons() -> list[Button]:
    return [Button("Join", join(), "primary"), Button("Add NPCs", choose_npcs())]


@reads("combat.npcs")
def choose_npcs(ctx: Context, hidden: bool = False) -> Reply:
    ctx.require_gm("add NPCs")
    waiting = choices(_waiting_npcs(ctx))
    offered = [Choice(f"All {len(waiting)}", _EVERY_NPC), *waiting] if len(waiting) > 1 else waiting
    reply = Reply("Who joins the combat, hidden?" if hidden else "Who joins the combat?")
    reply.menus = menus("NPC", join(hidden=hidden or None), "who", offered)
    reply.buttons = [] if hidden else [Button("Join hidden", choose_npcs(hidden=True))]
    return reply


def _waiting_npcs(ctx: Context) -> list[Sheet]:
    require_combat(ctx)
    if not (npcs := ctx.characters.available_npcs()):
        raise Refusal(
            f"No NPC is left to add. Make one with {code('/npc add')}, where {code('like')} offers ready-made foes."
        )
    return npcs


def _sides(ctx: Context, typed: str, options: Options) -> list[str]:
    sides = [PARTY, FOES, *map(ctx.characters.side, ctx.characters.known_fighters().values())]
    return autocomplete.or_new(typed, autocomplete.among(sides, typed))


@command()
@writes("combat.join", facts="initiative joined")
def join(
    ctx: Context,
    who: Annotated[
        str | None,
        Option(
            "By default your active character. A list with commas, party, foes or a group adds several",
            autocomplete.own_characters,
            longest=MAX_LIST_LENGTH,
        ),
    ] = None,
    mods: Annotated[str | None, modifiers("initiative")] = None,
    side: Annotated[str | None, Option("Party, foes or any other name; also for those already in (GM)", _sides)] = None,
    hidden: Annotated[bool | None, Option("Keep NPCs from the players; False reveals them (GM)")] = None,
    as_one: Annotated[
        bool | None, Option("Give like foes one turn; False parts them again (GM)", name="together")
    ] = None,
) -> Reply:
    """Join the combat and take initiative

    /combat join who=Guard
    """
    combat, placing = require_combat(ctx), (side, hidden, as_one) != (None, None, None)
    if placing:
        ctx.require_gm("hide fighters, group them or choose their side")
    sheets = _named(ctx, who, revealing=hidden is False or as_one is False)
    if hidden and (players := [sheet.name for sheet in sheets if not sheet.npc]):
        raise Refusal(f"Only NPCs can be hidden, and so not {listed(players)}.")
    side = _side_named(ctx, side) if side is not None else None
    joining = [sheet for sheet in sheets if sheet.id not in combat.fighters]
    given, mods = _initiative_given(ctx, mods, rejoining=len(joining) < len(sheets))
    if not joining and not placing and given is None:
        raise Refusal(f"Already in this combat: {names_of(sheets)}.")
    present = [sheet for sheet in sheets if sheet.id in combat.fighters]
    reply = add_fighters(ctx, combat, joining, mods, as_one=bool(as_one)) if joining else Reply()
    fogged = [sheet for sheet in sheets if hidden is False and sheet.npc and ctx.map and ctx.map.fogs(sheet.id)]
    news = [*_hide(combat, [sheet for sheet in present if sheet not in fogged], hidden)]
    if fogged:
        lifting = f"Fog still hides {names_of(fogged)}. Move them, or lift it with {code('/map draw what:reveal')}"
        if not (_hide(combat, [sheet for sheet in present if sheet in fogged], hidden) or joining or news or side):
            raise Refusal(f"{lifting}.")
        news.append(lifting)
    news += _take_side(combat, sheets, side)
    if given is not None:
        for sheet in sheets:
            ctx.game.set_initiative(ctx, sheet, combat.fighters[sheet.id], given)
        reply = Reply(f"{names_of(sheets)}: initiative {given}", facts={"initiative": given})
        news.append("Set by a GM.")
    _hide(combat, joining, bool(hidden))
    news += together.regroup(ctx, combat, sheets, as_one)
    if not (joining or news) and as_one is not None:
        raise Refusal(f"That changes no turn. Name like foes, as in {code('who:Rats')}.")
    if not (joining or news):
        raise Refusal(f"{'Hidden' if hidden else 'In view'} already: {names_of(sheets)}.")
    reply.headline = reply.headline or news.pop(0)
    reply.say(*news)
    reply.private |= any(combat.hides(sheet.id) for sheet in sheets)
    if len(joining) == 1 and ctx.map and not joining[0].npc and joining[0].id not in ctx.map.tokens:
        reply.buttons.append(Button("Take your place", calls.directions(ref(joining[0]), None, None)))
    if not combat.round:
        reply.buttons += _joining_buttons()
    return reply


def _initiative_given(ctx: Context, mods: str | None, *, rejoining: bool) -> tuple[int | None, str | None]:
    """The initiative that a GM sets, and the other modifiers. A game may take it itself from those who are joining."""
    items = split_items(mods or "")
    given = next((item for item in items if _INITIATIVE.accepts(item) and fold(item).startswith("init")), None)
    if given is None or (not rejoining and ctx.game.modifiers(ctx.book, "initiative").accepts(given)):
        return None, mods
    ctx.require_gm("set a fighter's initiative")
    return _INITIATIVE.choose(given).number, ", ".join(item for item in items if item != given) or None


def _named(ctx: Context, who: str | None, *, revealing: bool) -> list[Sheet]:
    """A group means those who have yet to join, except to reveal it, or where all of it is in."""
    if not who:
        return [ctx.characters.active(or_up=False) or ctx.characters.actor(None)]
    if who == _EVERY_NPC and ctx.is_gm:  # as if each were named, so that one in the fog keeps the reply private
        return [ctx.characters.find(ref(sheet)) for sheet in _waiting_npcs(ctx)]
    if not revealing:
        with suppress(Refusal):
            return ctx.characters.controlled(who, "join")
    return ctx.characters.controlled(who, "target")


def _side_named(ctx: Context, text: str) -> str:
    name = new_name(text, "side")
    if len(name) > MAX_SIDE_NAME_LENGTH:
        raise Refusal(f"A side's name holds at most {MAX_SIDE_NAME_LENGTH} characters.")
    sides = (PARTY, FOES, *map(ctx.characters.side, ctx.characters.fighters().values()))
    return next((side for side in sides if fold(side) == fold(name)), name)


def _hide(combat: Combat, sheets: Sequence[Sheet], hidden: bool | None) -> list[str]:
    moved = [sheet for sheet in sheets if hidden is not None and combat.hides(sheet.id) != hidden]
    for sheet in moved:
        combat.fighters[sheet.id].hidden = hidden or UNSET
    return [f"{'Hidden' if hidden else 'Revealed'}: {names_of(moved)}"] if moved else []


def _take_side(combat: Combat, sheets: Sequence[Sheet], side: str | None) -> list[str]:
    if side is None:
        return []
    for sheet in sheets:
        combat.fighters[sheet.id].side = UNSET if side == (FOES if sheet.npc else PARTY) else side
    return [f"On the side of {side}: {names_of(sheets)}"]


def names_of(sheets: Sequence[Sheet], most: int = 8) -> str:
    return listed([sheet.name for sheet in sheets], "and", most)


def add_fighters(
    ctx: Context, combat: Combat, sheets: Sequence[Sheet], mods: str | None = None, *, as_one: bool = False
) -> Reply:
    if len(combat.fighters) + len(sheets) > MAX_FIGHTERS:
        raise Refusal(f"A combat holds at most {MAX_FIGHTERS} fighters.")
    groups = together.alike(sheets) if as_one else [[sheet] for sheet in sheets]
    replies = [together.join_as_one(ctx, combat, group, mods) for group in groups]
    if len(sheets) == 1:
        return replies[0]
    whole = Reply(f"{len(sheets)} join the combat", facts={"joined": [sheet.name for sheet in sheets]})
    for reply in replies:
        whole.absorb(reply)
    for_all = (button for reply in replies for button in reply.buttons if not button.call.options)
    whole.buttons = list({button.label: button for button in for_all}.values())
    return whole


@command()
@writes("combat.remove", facts="fighters")
def remove(
    ctx: Context,
    who: Annotated[
        str, Option("Who leaves: names, foes or a group", autocomplete.own_characters, longest=MAX_LIST_LENGTH)
    ],
) -> Reply:
    """Take fighters out of the combat

    /combat remove who=Guard
    """
    combat, named = require_combat(ctx), ctx.characters.controlled(who)
    sheets = [sheet for sheet in named if sheet.id in combat.fighters]
    if not sheets:
        raise Refusal(f"{names_of(named)} {'is' if len(named) == 1 else 'are'} not in this combat.")
    reply = Reply(f"{names_of(sheets)} {'leaves' if len(sheets) == 1 else 'leave'} the combat")
    reply.private = any(combat.hides(sheet.id) for sheet in sheets)
    for sheet in sheets:
        ctx.game.leave(ctx, sheet)
        combat.remove_fighter(sheet.id)
    reply.facts["fighters"] = sum(map(ctx.characters.in_view, combat.fighters))
    return reply
