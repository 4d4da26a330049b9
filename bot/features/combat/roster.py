"""Starting and ending a combat, and who is in it."""

from collections.abc import Sequence
from typing import Annotated

from bot.engine.commands import LONGEST_LIST, Option, command
from bot.engine.reply import Button, Choice, Reply, menus
from bot.engine.use_case import reads, writes
from bot.features.combat.tracker import board, next_turn
from bot.features.context import Context
from bot.kit import suggest
from bot.kit.fighting import running
from bot.kit.options import modifiers
from bot.store.kinds import CHARACTER, COMBAT
from rules.combat import MOST_FIGHTERS, Combat
from rules.markup import code, counted
from rules.names import listed
from rules.refusal import Refusal
from rules.sheet import Sheet

_EVERY_NPC = "#all"


@command()
@writes("combat.start")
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
@writes("combat.show")
def show(ctx: Context) -> Reply:
    """Post the tracker again, at the foot of the channel"""
    return tracker_with_joining(ctx, running(ctx))


def tracker_with_joining(ctx: Context, combat: Combat, events: Reply | None = None) -> Reply:
    reply = board(ctx, combat, events)
    if not combat.round:
        reply.buttons += [
            *ctx.game.tracker_buttons(ctx, combat),
            *_joining_buttons(),
            Button("Next turn", next_turn(combat.id, combat.turn)),
        ]
    return reply


def _joining_buttons() -> list[Button]:
    return [Button("Join", join(), "primary"), Button("Add NPCs", choose_npcs())]


@reads("combat.npcs")
def choose_npcs(ctx: Context) -> Reply:
    ctx.require_gm("add NPCs")
    waiting = _waiting_npcs(ctx)
    choices = [Choice(f"All {len(waiting)}", _EVERY_NPC)] * (len(waiting) > 1) + waiting
    return Reply("Who joins the combat?", menus=menus("NPC", join(), "who", choices))


def _waiting_npcs(ctx: Context) -> list[Choice]:
    fighters = running(ctx).fighters
    npcs = [each for each in ctx.documents.listing(CHARACTER) if each.owner is None and each.key not in fighters]
    if not npcs:
        raise Refusal(
            f"No NPC is left to add. Make one with {code('/npc add')}, where {code('like')} offers ready-made foes."
        )
    return [Choice(each.name, f"#{each.key}") for each in npcs]


@command()
@writes("combat.join")
def join(
    ctx: Context,
    who: Annotated[
        str | None,
        Option(
            "By default your active character. A list with commas, or party, adds several",
            suggest.own_characters,
            longest=LONGEST_LIST,
        ),
    ] = None,
    mods: Annotated[str | None, modifiers("initiative")] = None,
) -> Reply:
    """Join the combat and take initiative

    /combat join who=Guard
    """
    combat = running(ctx)
    if who == _EVERY_NPC and ctx.is_gm:
        who = ", ".join(choice.value for choice in _waiting_npcs(ctx))
    sheets = ctx.cast.controlled(who)
    joining = [sheet for sheet in sheets if sheet.id not in combat.fighters]
    if not joining:
        raise Refusal(f"Already in this combat: {listed([sheet.name for sheet in sheets], 'and')}.")
    reply = enlist(ctx, combat, joining, mods)
    if not combat.round:
        reply.buttons += _joining_buttons()
    return reply


def enlist(ctx: Context, combat: Combat, sheets: Sequence[Sheet], mods: str | None = None) -> Reply:
    if len(combat.fighters) + len(sheets) > MOST_FIGHTERS:
        raise Refusal(f"A combat holds at most {MOST_FIGHTERS} fighters.")
    replies = [ctx.game.join(ctx, sheet, combat.admit(sheet.id), mods) for sheet in sheets]
    if len(replies) == 1:
        return replies[0]
    together = Reply(f"{len(sheets)} join the combat", facts={"joined": [sheet.name for sheet in sheets]})
    for reply in replies:
        together.absorb(reply)
    return together


@command()
@writes("combat.remove")
def remove(ctx: Context, who: Annotated[str, Option("Who leaves", suggest.own_character)]) -> Reply:
    """Take a fighter out of the combat

    /combat remove who=Guard
    """
    combat, sheet = running(ctx), ctx.cast.actor(who)
    if sheet.id not in combat.fighters:
        raise Refusal(f"{sheet.name} is not in this combat.")
    ctx.game.leave(ctx, sheet)
    combat.excuse(sheet.id)
    return Reply(f"{sheet.name} leaves the combat", facts={"fighters": len(combat.fighters)})


@command()
@writes("combat.end")
def end(ctx: Context) -> Reply:
    """End the combat, and its timed effects with it (GM)"""
    combat = running(ctx)
    ctx.require_gm("end a combat")
    reply = Reply(
        f"The combat ends after {counted(combat.round, 'round')}", facts={"round": combat.round}, tracker=True
    )
    sheets = ctx.cast.fighters().values()
    for sheet in sheets:
        ctx.game.leave(ctx, sheet)
    for effects in (*(sheet.effects for sheet in sheets), ctx.scene.effects):
        for key in [key for key, effect in effects.items() if effect.duration is not None]:
            del effects[key]  # nothing would count it down any more
    if lasting := [sheet.name for sheet in sheets if sheet.effects]:
        reply.say(f"Timed effects end with it. Lasting ones stay on {listed(lasting, 'and')}.")
    ctx.documents.put(COMBAT, str(ctx.place.channel_id), None)
    return reply
