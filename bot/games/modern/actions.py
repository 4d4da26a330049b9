"""The small things done in a turn: facing, preparing a reaction, putting out a fire, and anything else."""

from bot.engine.context import Context
from bot.engine.reply import Reply
from bot.engine.use_case import writes
from bot.games.modern.acting import acting, charged, to_go
from rules.markup import code
from rules.modern.bearings import compass
from rules.modern.modifiers import AFTERBURN
from rules.modern.sheet import FACING
from rules.modern.times import ACTION, BONUS_ACTION, PARTS, REACTION, Cost
from rules.modern.turns import READY, Actor
from rules.names import Names
from rules.refusal import Refusal


@writes("modern.face")
def face(ctx: Context, direction: str, who: str | None = None) -> Reply:
    """Free on one's own turn. On another's it is the prepared reaction, if there is one."""
    actor, bearing = acting(ctx, who), compass(ctx.book).degrees(direction)
    reacting = READY in actor.notes and ctx.combat is not None and actor.sheet.id not in ctx.combat.up
    paid = actor.pay(REACTION if reacting else Cost(), "Turning")
    actor.sheet.state[FACING] = bearing
    reply = Reply(f"{actor.sheet.name} faces {compass(ctx.book).words(bearing)}", facts={FACING: bearing})
    return charged(ctx, actor, paid, reply)


def _fighting(ctx: Context, who: str | None) -> Actor:
    actor = acting(ctx, who)
    if not actor.fighter:
        raise Refusal(f"{actor.sheet.name} is not in a combat, so actions are not counted. See {code('/combat join')}.")
    return actor


@writes("modern.ready")
def ready(ctx: Context, who: str | None = None) -> Reply:
    actor = _fighting(ctx, who)
    if READY in actor.notes or not actor.left.reactions:
        state = "a reaction prepared already" if READY in actor.notes else "no reaction left to prepare"
        raise Refusal(f"{actor.sheet.name} has {state}.")
    reply = Reply(
        f"{actor.sheet.name} prepares a reaction",
        ["Until their next turn, it pays for one attack or one turn to face."],
    )
    charged(ctx, actor, actor.pay(ACTION, "Preparing a reaction"), reply)
    actor.notes[READY] = True
    return reply


@writes("modern.act")
def act(ctx: Context, cost: str = "action", who: str | None = None) -> Reply:
    actor, part = _fighting(ctx, who), Names.of("cost", PARTS).find(cost)
    paid = actor.pay((ACTION, BONUS_ACTION, REACTION)[PARTS.index(part)], "That")
    return charged(ctx, actor, paid, Reply(f"{actor.sheet.name} uses their {part}"))


@writes("modern.extinguish")
def extinguish(ctx: Context, target: str | None = None, who: str | None = None) -> Reply:
    actor = acting(ctx, who)
    burning = ctx.cast.find(target) if target else actor.sheet
    if not (actor.fighter and ctx.fighter(burning)):
        ctx.cast.require_control(burning)
    if AFTERBURN not in burning.effects:
        raise Refusal(f"{burning.name} is not on fire. To help someone else, name them with {code('target')}.")
    paid, owed = actor.work("extinguishing", actor.usual_cost("putting out afterburn"), "Putting out a fire")
    fire = "the fire" if burning is actor.sheet else f"the fire on {burning.name}"
    if not owed:
        del burning.effects[AFTERBURN]
    title = f"{actor.sheet.name} fights {fire}: {to_go(owed)}" if owed else f"{actor.sheet.name} puts out {fire}"
    return charged(ctx, actor, paid, Reply(title, facts={"done": not owed}, tone="good"))
