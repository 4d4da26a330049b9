"""/suns treat, /suns rest and /suns scene."""

from bot.engine.context import Context
from bot.engine.reply import Reply
from bot.engine.use_case import writes
from bot.games.suns import harm, rolls
from bot.kit import blows
from bot.kit.blows import Blow
from rules.markup import code, counted
from rules.names import listed
from rules.refusal import Refusal
from rules.sheet import Sheet
from rules.suns import effects, recovery, wounds
from rules.suns.recovery import AIDED, FIRST_AID, SURGERY, TOO_LATE
from rules.suns.sheet import SunsRules

LONGEST_REST, LARGEST_PARTY = 1000, 30


class Treatment(Blow, tag="suns.treatment"):
    kind: str
    margin: int  # for surgery, after the hospital's limit

    def land(self, ctx: Context, target: Sheet, reply: Reply) -> None:
        rules, serious = ctx.rules, wounds.is_serious(ctx.rules, target)
        if obstacle := recovery.obstacle(rules, target, self.kind):
            raise Refusal(obstacle)
        if self.kind == SURGERY:
            effects.put(target, recovery.convalescence(self.margin, serious=serious))
            course = recovery.course(rules, self.margin, serious=serious)
            reply.lines.append(f"{target.name} regains {course}, as {code('/suns rest')} passes the time.")
            return
        if self.kind == FIRST_AID:
            target.state[AIDED] = int(target.state.get(AIDED, 0)) + 1
        before, dose = rules.condition(target), recovery.dose(rules, self.kind, self.margin, serious=serious)
        harm.tell_healed(target, wounds.heal(rules, target, dose, stun=False), reply)
        harm.tell_state(ctx, target, before, reply, "is")


@writes("suns.treat")
def treat(
    ctx: Context,
    kind: str,
    target: str | None = None,
    hospital: int | None = None,
    mods: str | None = None,
    goal: int | None = None,
    who: str | None = None,
) -> Reply:
    rules, healer = ctx.rules_of(SunsRules), ctx.cast.optional_actor(who, SunsRules)
    row = rules.book["suns healing"].by_name.find(kind)
    if target:
        ctx.require_game(SunsRules)
    patient = ctx.cast.find(target) if target else healer if goal is None else None
    if hospital is not None and (row.id != SURGERY or hospital < 1):
        raise Refusal(f"{code('hospital')} is the tech level of the place where surgery is done, from 1 up.")
    if patient and (obstacle := recovery.obstacle(rules, patient, row.id)):
        raise Refusal(obstacle)
    skill = "physick"
    if healer and goal is None:
        rolls.acting(ctx, healer).require_able()
        if row.id == SURGERY:
            skill = f"{max(('dexterity', 'tech'), key=lambda name: rules.score(healer, name))}+physick"
    intended = rolls.goal_of(ctx, healer, rolls.usual_or_bare(ctx, healer, skill, goal), mods)

    reply = Reply(facts={"healed": 0, "days": 0, "weeks": 0, "applied": False})
    reply.facts |= dict.fromkeys(("condition", "vitality", "wound_penalty"))
    roll = rolls.perform(ctx, healer, intended, reply)
    margin, serious = min(roll.margin, hospital or roll.margin), bool(patient and wounds.is_serious(rules, patient))
    if margin < roll.margin:
        reply.lines.append(f"The hospital's tech level holds it to {margin}.")
    if row.id == SURGERY:
        reply.facts["weeks" if serious else "days"] = margin
    if roll.success and patient:
        blows.deliver(ctx, healer, patient, Treatment(row.id, margin), reply)
    elif roll.success and row.id == SURGERY:
        reply.lines.append(
            f"Restores {' or '.join(recovery.course(rules, margin, serious=each) for each in (False, True))}."
        )
    elif roll.success:
        light, heavy = (recovery.dose(rules, row.id, margin, serious=each) for each in (False, True))
        reply.lines.append(
            f"Restores {light} vitality" + f", or {heavy} to the seriously injured" * (heavy != light) + "."
        )
        reply.facts["healed"] = light
    doing = row.name + (f" for {patient.name}" if patient and patient is not healer else "")
    reply.title, reply.tone = f"{rolls.subject(ctx, healer, doing)}: {rolls.verdict(roll)}", rolls.tone(roll)
    return reply


def party(ctx: Context, who: str | None) -> list[Sheet]:
    """Characters for whom time is to pass, which the caller must all control."""
    ctx.require_game(SunsRules)
    sheets = ctx.cast.several(who) if who else [ctx.cast.actor(None)]
    if len(sheets) > LARGEST_PARTY:
        raise Refusal(f"Name at most {LARGEST_PARTY} characters at a time.")
    for sheet in sheets:
        ctx.cast.require_control(sheet)
        if ctx.fighter(sheet):
            raise Refusal(f"{sheet.name} is in a combat, so that waits for {code('/combat end')}.")
    return sheets


@writes("suns.rest")
def rest(ctx: Context, days: int = 0, who: str | None = None) -> Reply:
    sheets = party(ctx, who)
    if not 0 <= days <= LONGEST_REST:
        raise Refusal(f"A rest is up to {LONGEST_REST:,} days. Leave {code('days')} out for a night or some hours.")
    names = listed([sheet.name for sheet in sheets], "and", most=3)
    reply = Reply(
        f"{names} rest{'s' * (len(sheets) == 1)} for {counted(days, 'day') if days else 'some hours'}", tone="good"
    )
    for sheet in sheets:
        before = ctx.rules.condition(sheet)
        harm.tell_healed(sheet, recovery.rest(ctx.rules, sheet, days), reply)
        harm.tell_state(ctx, sheet, before, reply)
        rolls.tell_ended(sheet, effects.pass_time(sheet, days), reply)
        sheet.state.update({TOO_LATE: True} if days else {})
    return reply


@writes("suns.scene")
def scene(ctx: Context, who: str | None = None) -> Reply:
    reply = Reply("The scene ends", facts={"ended": []})
    for sheet in party(ctx, who):
        reply.facts["ended"] += (ended := effects.end_scene(sheet))
        rolls.tell_ended(sheet, ended, reply)
    reply.lines = reply.lines or ["Nothing ends with it."]
    return reply
