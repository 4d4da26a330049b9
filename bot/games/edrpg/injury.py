"""Losing Endurance, and the conditions that last only a moment."""

from bot.kit import Play, Reply, harm_to, tell_condition
from rules.edrpg.conditions import Condition
from rules.edrpg.sheet import STABLE, EdrpgRules
from rules.markup import bold
from rules.sheet import Effect, Sheet

BREAK = "break"  # the campaign counts its breaks between missions
_BRIEF = (Condition.STAGGERED, Condition.REBOOTING, Condition.AIMING)


def lose(rules: EdrpgRules, sheet: Sheet, taken: int, reply: Reply, working: str = "") -> None:
    life = rules.life(sheet)
    if taken:
        life.lose(taken)
        sheet.state.pop(STABLE, None)
    reply.about(sheet, harm_to(life, f"{sheet.name} takes {bold(taken)}{working} · {life}"), taken=taken)


def tell_state(rules: EdrpgRules, sheet: Sheet, before: str, reply: Reply) -> None:
    tell_condition(rules, sheet, before, reply, changed="{name}: {now}")
    reply.facts["killed"] = reply.facts["condition"] != before and rules.is_dead(sheet)


def give_briefly(play: Play[EdrpgRules], sheet: Sheet, condition: Condition, turns: int | None = None) -> Effect:
    """Given outside a combat, it holds for a fight that follows in the same mission."""
    effect = condition.give(sheet, turns)
    effect.data[BREAK] = play.notes.get(BREAK, 0)
    return effect


def forget_last_mission(play: Play[EdrpgRules], sheet: Sheet) -> None:
    now = play.notes.get(BREAK, 0)
    for condition in _BRIEF:
        if condition.notes(sheet).get(BREAK, now) != now:
            condition.end(sheet)
