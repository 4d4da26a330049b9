"""/suns move and /suns escape."""

from bot.engine.context import Context
from bot.engine.reply import Reply
from bot.engine.use_case import writes
from bot.games.suns import rolls
from bot.games.suns.contests import GRAPPLE
from rules.markup import code, counted
from rules.refusal import Refusal
from rules.suns import effects, goals, rounds
from rules.suns.modifiers import RUNNING
from rules.suns.rounds import STEP, Moved
from rules.suns.sheet import SunsRules

FARTHEST = 1000


@writes("suns.move")
def move(
    ctx: Context,
    tiles: int | None = None,
    distance: int | None = None,
    mods: str | None = None,
    score: int | None = None,
    goal: int | None = None,
    who: str | None = None,
) -> Reply:
    """A round's moves add up. With no distance, it is as far as the movement score."""
    rules, sheet = ctx.rules_of(SunsRules), ctx.cast.optional_actor(who, SunsRules)
    if tiles is not None and distance is not None:
        raise Refusal(f"Give {code('tiles')} or {code('distance')}, not both.")
    if any(figure is not None and not 1 <= figure <= FARTHEST for figure in (tiles, distance, score)):
        raise Refusal(f"A distance or a movement score goes from 1 to {FARTHEST:,}.")
    so_far = Moved(STEP, 0)
    if sheet:
        rolls.acting(ctx, sheet).require_able()
        so_far = rounds.moved(sheet) if ctx.fighter(sheet) else so_far
        if effects.held(sheet, effects.GRIPPED):
            raise Refusal(f"{sheet.name} is gripped. Break free with {code('/suns escape')}.")
    usual = rounds.movement_score(rules, sheet) if sheet else rules.book.number("suns scores", "movement", "default")
    score = score or usual
    wanted = distance or (tiles or 0) * rounds.tile(rules) or score - so_far.distance
    if so_far.pace == RUNNING or wanted < 1:
        raise Refusal(
            "That is all of this round's movement." + f" Give more {code('tiles')} to run." * (so_far.pace != RUNNING)
        )

    pace = rules.book["suns movement"][rounds.pace_for(rules, so_far.distance + wanted, score)]
    reply, covered = Reply(facts=dict(rolls.UNROLLED)), wanted
    if pace.id == RUNNING:
        athletics = rolls.goal_of(ctx, sheet, rolls.usual_or_bare(ctx, sheet, "athletics", goal), mods)
        roll = rolls.perform(ctx, sheet, athletics, reply, which="Athletics")
        covered = max(0, min(wanted, score + roll.margin * pace.number("movement") - so_far.distance))
    if sheet:
        rounds.note_move(sheet, Moved(pace.id, so_far.distance + covered))
    whole_tiles, penalty = covered // rounds.tile(rules), pace.number("goal")
    short = f", short of {wanted}" * (covered < wanted)
    reply.title = f"{rolls.subject(ctx, sheet, '')} moves {counted(whole_tiles, 'tile')} ({covered} movement{short})"
    reply.lines.append(f"{pace.name}: attacks this round are at {penalty:+}." if penalty else "That costs nothing.")
    reply.facts |= {"success": covered == wanted, "distance": covered, "tiles": whole_tiles, "penalty": penalty}
    reply.tone = "bad" if short else "plain"
    return reply


@writes("suns.escape")
def escape(ctx: Context, mods: str | None = None, who: str | None = None) -> Reply:
    actor = rolls.acting(ctx, ctx.cast.actor(who, SunsRules))
    sheet, grip = actor.sheet, effects.held(actor.sheet, effects.GRIPPED)
    if grip is None:
        raise Refusal(f"Nothing grips {sheet.name}.")
    actor.require_able()
    chosen, reply = rolls.gathered(ctx, "check", mods, sheet), Reply()
    actor.act(chosen)
    roll = rolls.perform(ctx, sheet, goals.goal(actor.rules, sheet, GRAPPLE, chosen).opposed(), reply)
    free = roll.margin > effects.figure(grip, "grip")
    reply.facts |= {"success": free, "escaped": free}
    if free:
        effects.drop(sheet, effects.GRIPPED)
    outcome = "breaks free" if free else "is still gripped"
    reply.title = f"{sheet.name} {outcome}, margin {roll.margin} to {effects.figure(grip, 'grip')}"
    reply.tone = rolls.tone(roll, free)
    return reply
