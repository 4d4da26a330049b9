"""/edrpg treat: Medicine for wounds, and Cyber for implants."""

from bot.engine.context import Context
from bot.engine.reply import Reply
from bot.engine.use_case import writes
from bot.games.edrpg import actions, checks
from bot.kit import blows
from rules.edrpg import treatment
from rules.edrpg.checks import Attempt
from rules.edrpg.conditions import Condition
from rules.edrpg.sheet import EdrpgRules
from rules.markup import code
from rules.refusal import Refusal
from rules.sheet import Sheet


class Cure(blows.Blow, tag="edrpg.cure"):
    condition: str  # the name of a member of Condition

    def land(self, ctx: Context, target: Sheet, reply: Reply) -> None:
        condition = Condition[self.condition]
        if not condition.on(target):
            raise Refusal(f"{target.name} no longer has that: {condition.value}.")
        reply.lines.append(f"{target.name}: {treatment.ease(target, condition)}.")


@writes("edrpg.treat")
def treat(
    ctx: Context, target: str | None = None, wound: str | None = None, mods: str | None = None, who: str | None = None
) -> Reply:
    medic = ctx.cast.actor(who, EdrpgRules)
    patient = ctx.cast.find(target) if target else medic
    ailments = treatment.ailments(ctx.book, patient)
    if ctx.rules_of(EdrpgRules).is_dead(patient):
        raise Refusal(f"{patient.name} is past treating.")
    if not ailments:
        raise Refusal(
            f"{patient.name} has no wound or failed implant to treat. Name the patient with {code('target')}, or "
            f"restore Endurance with {code('/heal')}."
        )
    ailment = treatment.by_name(ctx.book, patient).find(wound) if wound else ailments[0]
    name = ailment.condition.value
    attempt = Attempt(ctx.book, checks.bonuses(ctx, medic, ailment.skill, mods), ailment.difficulty, name.lower())
    note = actions.pay(ctx, medic)

    reply = Reply(facts={"wound": name, "skill": ailment.skill, "applied": False})
    outcome = checks.perform(ctx, medic, attempt, reply)
    reply.facts["treated"] = outcome.success
    if outcome.success:
        blows.deliver(ctx, medic, patient, Cure(ailment.condition.name), reply)
    doing = ailment.skill.capitalize() + f" on {patient.name}" * (patient is not medic)
    reply.title = f"{checks.subject(ctx, medic, doing)}: {checks.verdict(outcome)}"
    reply.lines += note
    return reply
