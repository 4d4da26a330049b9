"""/attack in ICON, and aiming."""

from bot.games.icon import defence, tests
from bot.games.icon.harm import UNHARMED, Hit
from bot.games.icon.paying import pay, standing
from bot.games.icon.telling import tone
from bot.kit import Play, Reply, Who, amend, blows, command, out_of_turn, writes
from rules.dice import roll_amount
from rules.icon.attacks import Attack, plan_attack, require_reach
from rules.icon.modifiers import AIMING, COURAGE, accepted
from rules.icon.rounds import Cost, Note, Standing
from rules.icon.sheet import IconRules
from rules.icon.tests import Outcome
from rules.markup import bold, code, counted
from rules.refusal import Refusal
from rules.sheet import Sheet


def attack(play: Play[IconRules], attacker: Sheet, target: Sheet, weapon: str | None, mods: str | None) -> Reply:
    rules, reply = play.rules, Reply()
    used = rules.weapon_or_fists(attacker, weapon)
    require_reach(used, bool(rules.item_stats(used).get("melee")), accepted(rules.book, "attack").parse(mods))
    for _ in range(play.amended(defence.TOTAL)):  # a second press is refused there
        reply.absorb(defence.total_in_answer(play, target))
    striker, victim = standing(play, attacker), standing(play, target)
    chosen = tests.gathered(play, "attack", mods, attacker, target)
    intended = plan_attack(striker, victim, used, chosen, play.amended(COURAGE))
    paid = pay(play, attacker, intended.cost)

    outcome = tests.perform(play, attacker, intended.test, reply, "to hit")
    reply.facts |= {"hit": outcome.success, "damage": 0, "weapon": used.name, **UNHARMED}
    if not victim.defenceless:
        victim.notes.pop(Note.DODGE, None)
    if outcome.success:
        reply.facts["damage"] = damage = _damage(play, attacker, intended, reply)
        blows.deliver(play, attacker, target, Hit(damage, intended.cover), reply)
    reply.merge(paid)
    if intended.all_out and striker.fighter:
        striker.notes[Note.ALL_OUT] = striker.current_phase
        reply.say(f"All-out: {attacker.name} has no defence in phase {striker.current_phase}.")
    if outcome.success:
        _call_on_defender(play, victim, reply)
    reply.subject, reply.headline = f"{attacker.name} · {used.name}", _verdict(outcome, target, reply.facts["damage"])
    reply.tone = tone(outcome)
    return reply


def _call_on_defender(play: Play[IconRules], victim: Standing, reply: Reply) -> None:
    """A hit from before the phases began left no time to declare total defence, so it can be declared in answer."""
    sheet = victim.sheet
    reply.ping(sheet, but=play.user.id)
    if victim.phase is None and not defence.total_obstacle(victim, surprised=True):
        amend.offer(reply, "Total defence", defence.TOTAL, sheet)


def _verdict(outcome: Outcome, target: Sheet, damage: int) -> str:
    words = (
        f"Hits {target.name} for {damage}" if outcome.success else f"Misses {target.name} by {-(outcome.margin or 0)}"
    )
    return words + ", dramatic" * outcome.dramatic


def _damage(play: Play[IconRules], attacker: Sheet, intended: Attack, reply: Reply) -> int:
    parts = [(name, roll_amount(dice, play.dice, "damage")) for name, dice in intended.damage]
    damage = max(0, sum(rolled.total for _, rolled in parts))
    shown = " · ".join(f"{name} {rolled.shown}".strip() for name, rolled in parts)
    reply.about(attacker, f"Damage: {shown}" + f" · {bold(damage)} in all" * (len(parts) > 1))
    return damage


@command()
@writes("icon.aim")
def aim(play: Play[IconRules], who: Who = None) -> Reply:
    """Spend an action aiming, which makes your next attack easier

    /icon aim
    """
    sheet = play.cast.actor(who)
    actor, row = standing(play, sheet), play.book["combat modifiers"][AIMING]
    if not actor.fighter:
        raise Refusal(f"{sheet.name} is not in a combat, so just name it with the attack: {code('mods:aiming 2')}.")
    actor.require_offence()
    aimed, note = actor.number(Note.AIM) + 1, out_of_turn(play, sheet)
    if row.takes and aimed > row.takes[1]:
        raise Refusal(f"Aiming counts for at most {row.takes[1]} actions.")
    paid = pay(play, sheet, Cost(used=1))
    actor.notes[Note.AIM] = aimed
    meaning = f"The next attack is at {aimed * row.number('difficulty'):+} difficulty, if no other action comes first."
    reply = Reply(f"{sheet.name} aims for {counted(aimed, 'action')}", [meaning], {"aim": aimed})
    reply.merge(paid)
    reply.parts += note
    return reply
