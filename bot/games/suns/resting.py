"""/suns treat, /suns rest and /suns scene."""

from typing import Annotated

from bot.games.suns import harm, rolls
from bot.kit import (
    CheckMods,
    Consequence,
    EffectAdded,
    EffectEnded,
    GameContext,
    Note,
    Option,
    Reply,
    Results,
    Several,
    Subject,
    autocomplete,
    command,
    consequences,
    map_queries,
    subject,
    writes,
)
from rules.combat import PARTY
from rules.markup import code, counted
from rules.names import listed
from rules.refusal import Refusal
from rules.sheet import Sheet
from rules.suns import effects, goals, recovery, wounds
from rules.suns.recovery import FIRST_AID, SURGERY
from rules.suns.sheet import SunsRules
from rules.suns.state import SheetState

MAX_REST_DAYS, MAX_PARTY_SIZE = 1000, 30


class Treatment(Consequence, tag="suns.treatment"):
    kind: str
    margin: int  # for surgery, after the hospital's limit

    def apply_to(self, ctx: GameContext[SunsRules], target: Sheet) -> Results:
        rules, serious = ctx.rules, wounds.is_serious(ctx.rules, target)
        if obstacle := recovery.obstacle(rules, target, self.kind):
            raise Refusal(obstacle)
        if self.kind == SURGERY:
            effects.put(target, recovery.convalescence(self.margin, serious=serious))
            course = recovery.course(rules, self.margin, serious=serious)
            words = f"{target.name} regains {course}, as {code('/suns rest')} passes the time."
            return [EffectAdded(Subject.of(target), effects.RECOVERING, words)]
        if self.kind == FIRST_AID:
            SheetState(target.state).aided += 1
        before, dose = rules.condition(target), recovery.dose(rules, self.kind, self.margin, serious=serious)
        return [
            harm.recovered(target, wounds.heal(rules, target, dose, stun=False)),
            harm.vitals(ctx, target, before, "is"),
        ]


@command()
@writes(
    "suns.treat",
    facts="applied condition critical days dice fumble goal healed map margin success vitality weeks wound_penalty",
)
def treat(
    ctx: GameContext[SunsRules],
    kind: Annotated[str, Option("First aid, surgery or elixir", autocomplete.rows_of("suns healing"))],
    target: Annotated[str | None, Option("The patient; by default the healer", autocomplete.any_character)] = None,
    hospital: Annotated[
        int | None, Option("For surgery: the hospital's tech level, which caps the days or weeks")
    ] = None,
    mods: CheckMods = None,
    goal: Annotated[int | None, Option("A goal to roll instead of Physick, with no sheet needed")] = None,
    who: Annotated[
        str | None, Option("The healer; by default your active character", autocomplete.own_character)
    ] = None,
) -> Reply:
    """Give first aid, surgery or an elixir

    /suns treat kind="first aid" target=Kira
    """
    rules, healer = ctx.rules, ctx.characters.optional_actor(who)
    row = rules.book["suns healing"].by_name.find(kind)
    if target:
        ctx.require_game()
    patient = ctx.characters.find(target) if target else healer if goal is None else None
    if hospital is not None and (row.id != SURGERY or hospital < 1):
        raise Refusal(f"{code('hospital')} is the tech level of the place where surgery is done, from 1 up.")
    if healer and patient and row.id != SURGERY:
        map_queries.require_adjacent(ctx, healer, patient, "treating")
    if patient and (obstacle := recovery.obstacle(rules, patient, row.id)):
        raise Refusal(obstacle)
    skill, chosen = "physick", rolls.modifiers_for(ctx, "check", mods, healer)
    if healer and goal is None:
        actor = rolls.actor_of(ctx, healer)
        actor.require_able()
        actor.act(chosen)
        if row.id == SURGERY:
            skill = f"{max(('dexterity', 'tech'), key=lambda name: rules.score(healer, name))}+physick"
    intended = goals.goal(rules, healer, rolls.usual_or_bare(ctx, healer, skill, goal), chosen)

    reply = Reply(facts={"healed": 0, "days": 0, "weeks": 0, "applied": False})
    reply.facts |= dict.fromkeys(("condition", "vitality", "wound_penalty"))
    reply.say(made := rolls.perform(ctx, healer, intended))
    roll = made.roll
    margin, serious = min(roll.margin, hospital or roll.margin), bool(patient and wounds.is_serious(rules, patient))
    if margin < roll.margin:
        reply.say(f"The hospital's tech level holds it to {margin}.")
    if row.id == SURGERY:
        reply.facts["weeks" if serious else "days"] = margin
    if roll.success and patient:
        reply.say(consequences.deliver(ctx, healer, patient, Treatment(row.id, margin)))
    elif roll.success and row.id == SURGERY:
        reply.say(f"Restores {' or '.join(recovery.course(rules, margin, serious=each) for each in (False, True))}.")
    elif roll.success:
        light, heavy = (recovery.dose(rules, row.id, margin, serious=each) for each in (False, True))
        otherwise = "" if heavy == light else f", or {heavy} to the seriously injured"
        reply.say(f"Restores {light} vitality{otherwise}.")
        reply.facts["healed"] = light
    doing = row.name + (f" for {patient.name}" if patient and patient is not healer else "")
    reply.subject, reply.headline, reply.tone = subject(ctx, healer, doing), rolls.verdict(roll), rolls.tone(roll)
    return reply


def party(ctx: GameContext[SunsRules], who: str | None) -> list[Sheet]:
    """Characters for whom time is to pass, which the caller must all control."""
    sheets = ctx.characters.controlled(who)
    if len(sheets) > MAX_PARTY_SIZE:
        raise Refusal(f"Name at most {MAX_PARTY_SIZE} characters at a time.")
    for sheet in sheets:
        if ctx.fighter(sheet):
            raise Refusal(f"{sheet.name} is in a combat, so that waits for {code('/combat end')}.")
    return sheets


@command()
@writes("suns.rest", facts="condition healed vitality wound_penalty")
def rest(
    ctx: GameContext[SunsRules],
    days: Annotated[int, Option("How many days; by default some hours, or a night")] = 0,
    who: Several = None,
) -> Reply:
    """Let time pass: stun clears, surgery and regeneration heal, and powers run out

    /suns rest days=3 who=party
    """
    sheets = party(ctx, who)
    if not 0 <= days <= MAX_REST_DAYS:
        raise Refusal(f"A rest is up to {MAX_REST_DAYS:,} days. Leave {code('days')} out for a night or some hours.")
    names = listed([sheet.name for sheet in sheets], "and", most=3)
    time = counted(days, "day") if days else "some hours"
    reply = Reply(f"{names} {'rests' if len(sheets) == 1 else 'rest'} for {time}", tone="good")
    for sheet in sheets:
        before = ctx.rules.condition(sheet)
        reply.say(harm.recovered(sheet, recovery.rest(ctx.rules, sheet, days)), harm.vitals(ctx, sheet, before))
        reply.say(EffectEnded(sheet.name, effects.pass_time(sheet, days)))
        SheetState(sheet.state).too_late |= bool(days)
    if any(not recovery.obstacle(ctx.rules, sheet, SURGERY) for sheet in sheets):
        reply.say(Note(f"Rest alone mends no wounds. That takes {code('/suns treat')}, or {code('/heal')}."))
    return reply


@command()
@writes("suns.scene", facts="ended")
def scene(ctx: GameContext[SunsRules], who: Several = None) -> Reply:
    """End the scene, and with it the powers that last only that long

    /suns scene who=party
    """
    who = who or (PARTY if ctx.is_gm and not ctx.characters.active() else None)
    ended = [EffectEnded(sheet.name, effects.end_scene(sheet)) for sheet in party(ctx, who)]
    reply = Reply("The scene ends", ended, {"ended": [name for each in ended for name in each.names]})
    if not reply.parts:
        reply.say("Nothing ends with it.")
    return reply
