"""Moving a combat on by one turn."""

from bot.play.core.context import Context
from bot.play.core.reply import Reply
from rules.combat import Combat, Turn
from rules.dice import roll_amount
from rules.modifiers import Mods
from rules.refusal import Refusal
from rules.sheet import Effect, Sheet


def round_order(ctx: Context, combat: Combat) -> list[Turn]:
    """Without anyone whose sheet has gone."""
    sheets = ctx.cast.fighters()
    turns = (turn for turn in ctx.game.turns(ctx, combat) if not turn.actors or sheets.keys() & set(turn.actors))
    return sorted(turns, key=lambda turn: turn.rank, reverse=True)


def ticks_for(ctx: Context, sheet: Sheet) -> bool:
    """Whether an effect needs its turn to come, even if it cannot act."""
    timed = any(effect.damage or effect.duration for effect in sheet.effects.values())
    return timed or any(effect.damage for effect in ctx.scene.effects.values())


def advance(ctx: Context, combat: Combat) -> Reply:
    """Ends the turn in progress and starts the next. The reply has what happened in between."""
    events = Reply()
    sheets = ctx.cast.fighters()
    ending = [sheets[actor] for actor in combat.up if actor in sheets]
    for sheet in ending:
        ctx.game.end_turn(ctx, sheet, events)
    later = [turn for turn in round_order(ctx, combat) if turn.rank < combat.rank] if combat.round else []
    for sheet in ending:
        if not any(sheet.id in turn.actors for turn in later):
            _expire(sheet.effects, sheet.name, events)
    if not later:
        _new_round(ctx, combat, events)
        later = round_order(ctx, combat)
    if not later:
        raise Refusal("No one in this combat can take a turn. Add someone, or end it.")
    combat.rank, combat.up, combat.label = later[0]
    combat.turn += 1
    for sheet in (sheets[actor] for actor in combat.up if actor in sheets):
        fighter = combat.fighters[sheet.id]
        if fighter.ticked < combat.round:
            fighter.ticked = combat.round
            _tick(ctx, sheet, events)
        ctx.game.start_turn(ctx, sheet, events)
    return events


def _new_round(ctx: Context, combat: Combat, events: Reply) -> None:
    bearers = [(sheet.effects, sheet.name) for sheet in ctx.cast.fighters().values()] + [
        (ctx.scene.effects, "The scene")
    ]
    for effects, name in bearers if combat.round else ():
        for effect in effects.values():
            if effect.clock == "rounds" and effect.duration:
                effect.duration -= 1
        _expire(effects, name, events)
    combat.round += 1
    ctx.game.start_round(ctx, combat, events)


def _tick(ctx: Context, sheet: Sheet, events: Reply) -> None:
    for effect in sheet.effects.values():
        if effect.clock == "turns" and effect.duration:
            effect.duration -= 1
    for effect in [*sheet.effects.values(), *ctx.scene.effects.values()]:
        if effect.damage:
            rolled = roll_amount(effect.damage, ctx.dice, f"{effect.name} on {sheet.id}")
            harm = Reply(f"{effect.name} hurts {sheet.name}: {rolled.shown}")
            ctx.game.damage(ctx, sheet, max(0, rolled.total), Mods(), harm, direct=True)
            events.absorb(harm)


def _expire(effects: dict[str, Effect], bearer: str, events: Reply) -> None:
    for key in [key for key, effect in effects.items() if effect.duration == 0]:
        events.lines.append(f"{bearer}: {effects.pop(key).name} ends.")
