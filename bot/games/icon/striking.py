"""The one path of an attack, with a weapon or as a bull rush: the target's answer, the cost, the roll and the blow."""

from collections.abc import Callable

from bot.games.icon import answering, tests
from bot.games.icon.harm import UNHARMED
from bot.games.icon.paying import pay, standing
from bot.games.icon.telling import tone
from bot.kit import Figures, Play, Reply, with_faces
from rules.dice import roll_amount
from rules.icon.attacks import Attack
from rules.icon.rounds import Note
from rules.icon.sheet import IconRules
from rules.icon.tests import Outcome
from rules.markup import bold
from rules.sheet import Sheet


def strike(
    play: Play[IconRules],
    attacker: Sheet | None,
    target: Sheet | None,
    plan: Callable[[], Attack],
    land: Callable[[Attack, Reply], None],
    purpose: str,
) -> tuple[Outcome, Reply]:
    """The attack is planned only once the target has answered, since an answer changes its difficulty."""
    reply = Reply()
    victim = standing(play, target) if target else None
    dodge = answering.play_answers(play, victim, reply) if victim else None
    intended = plan()
    paid = pay(play, attacker, intended.cost)
    may_dodge = victim is not None and dodge is None and answering.may_dodge(play, victim)

    outcome = tests.perform(play, attacker, intended.test, reply, purpose)
    reply.facts |= {"hit": outcome.success, "damage": 0, "applied": False, **UNHARMED}
    if victim and not victim.defenceless:
        victim.notes.pop(Note.DODGE, None)
    if victim and dodge is not None:
        answering.tell_dodge(play, victim.sheet, dodge, outcome, reply)
    if outcome.success:
        land(intended, reply)
    reply.merge(paid)
    if attacker and intended.all_out and (striker := standing(play, attacker)).fighter:
        striker.notes[Note.ALL_OUT] = striker.current_phase
        reply.say(f"All-out: {attacker.name} has no defence in phase {striker.current_phase}.")
    if victim and outcome.success:
        if may_dodge:
            answering.offer_dodge(victim.sheet, intended, outcome, reply)
        answering.call_on_defender(play, victim, reply)
    reply.tone = tone(outcome)
    return outcome, reply


def rolled_harm(play: Play[IconRules], intended: Attack, purpose: str) -> tuple[int, Figures]:
    """The damage or stun of a hit, and its working."""
    parts = [(name, roll_amount(dice, play.dice, purpose)) for name, dice in intended.damage]
    amount = max(0, sum(rolled.total for _, rolled in parts))
    shown = " · ".join(f"{name} {rolled.shown}".strip() for name, rolled in parts)
    return amount, with_faces(f"{purpose.capitalize()}: ", shown, f" · {bold(amount)} in all" if len(parts) > 1 else "")
