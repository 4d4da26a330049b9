"""The small things done in a turn: facing, preparing a reaction, putting out a fire, and anything else."""

from typing import Annotated, Literal

from bot.games.modern import completers
from bot.games.modern.acting import actor_named, charged, to_go
from bot.kit import GameContext, Option, Reply, Who, autocomplete, command, map_queries, writes
from rules.markup import code
from rules.modern.bearings import compass
from rules.modern.modifiers import AFTERBURN
from rules.modern.sheet import FACING, ModernRules, SheetState
from rules.modern.times import ACTION, BONUS_ACTION, PARTS, REACTION, Cost
from rules.modern.turns import Actor
from rules.names import Names
from rules.refusal import Refusal


@command()
@writes("modern.face", facts="actions_left bonus_actions_left facing")
def face(
    ctx: GameContext[ModernRules],
    direction: completers.Direction,
    who: Who = None,
) -> Reply:
    """Turn to face a direction, and your shield with you. It is free

    /modern face direction=east

    Free on one's own turn. On another's it takes a prepared reaction.
    """
    actor, bearing = actor_named(ctx, who), compass(ctx.book).degrees(direction)
    combat = ctx.combat
    waiting = bool(combat and combat.round and actor.fighter and actor.sheet.id not in combat.up)
    reacting = waiting and not actor.state.extra_actions
    if reacting and not actor.state.ready:
        actor.require_able()
        raise Refusal(f"{actor.sheet.name} can turn only on their own turn, or after {code('/modern ready')}.")
    paid = actor.pay(REACTION if reacting else Cost(), "Turning")
    SheetState(actor.sheet.state).facing = bearing
    reply = Reply(f"{actor.sheet.name} faces {compass(ctx.book).words(bearing)}", facts={FACING: bearing})
    return charged(ctx, actor, paid, reply)


def _fighting(ctx: GameContext[ModernRules], who: str | None) -> Actor:
    actor = actor_named(ctx, who)
    if not actor.fighter:
        raise Refusal(f"{actor.sheet.name} is not in a combat, so actions are not counted. See {code('/combat join')}.")
    return actor


@command()
@writes("modern.ready", facts="actions_left bonus_actions_left")
def ready(ctx: GameContext[ModernRules], who: Who = None) -> Reply:
    """Spend your action to prepare a reaction: an attack, or turning to face

    /modern ready
    """
    actor = _fighting(ctx, who)
    if actor.state.ready or not actor.left.reactions:
        state = "a reaction prepared already" if actor.state.ready else "no reaction left to prepare"
        raise Refusal(f"{actor.sheet.name} has {state}.")
    reply = Reply(
        f"{actor.sheet.name} prepares a reaction",
        ["Until their next turn, it pays for one attack or one turn to face."],
    )
    charged(ctx, actor, actor.pay(ACTION, "Preparing a reaction"), reply)
    actor.state.ready = True
    return reply


@command()
@writes("modern.act", facts="actions_left bonus_actions_left")
def act(
    ctx: GameContext[ModernRules],
    cost: Annotated[
        Literal["action", "bonus action", "reaction"], Option("What it takes; by default the action")
    ] = "action",
    who: Who = None,
) -> Reply:
    """Mark off an action spent on something else

    /modern act cost="bonus action"
    """
    actor, part = _fighting(ctx, who), Names.of("cost", PARTS).find(cost)
    paid = actor.pay((ACTION, BONUS_ACTION, REACTION)[PARTS.index(part)], "That")
    return charged(ctx, actor, paid, Reply(f"{actor.sheet.name} uses their {part}"))


@command()
@writes("modern.extinguish", facts="actions_left bonus_actions_left done")
def extinguish(
    ctx: GameContext[ModernRules],
    target: Annotated[str | None, Option("Who is burning; by default yourself", autocomplete.any_character)] = None,
    who: Annotated[
        str | None, Option("Who puts it out; by default your active character", autocomplete.own_character)
    ] = None,
) -> Reply:
    """Spend an action to put out afterburn

    /modern extinguish
    """
    actor = actor_named(ctx, who)
    burning = ctx.characters.find(target) if target else actor.sheet
    if not (actor.fighter and ctx.fighter(burning)):
        ctx.characters.require_control(burning)
    map_queries.require_adjacent(ctx, actor.sheet, burning, "putting out a fire")
    if AFTERBURN not in burning.effects:
        raise Refusal(f"{burning.name} is not on fire. To help someone else, name them with {code('target')}.")
    paid, owed, actor.state.extinguishing = actor.work(
        actor.state.extinguishing, actor.usual_cost("putting out afterburn"), "Putting out a fire"
    )
    fire = "the fire" if burning is actor.sheet else f"the fire on {burning.name}"
    if not owed:
        del burning.effects[AFTERBURN]
    title = f"{actor.sheet.name} fights {fire}: {to_go(owed)}" if owed else f"{actor.sheet.name} puts out {fire}"
    return charged(ctx, actor, paid, Reply(title, facts={"done": not owed}, tone="good"))
