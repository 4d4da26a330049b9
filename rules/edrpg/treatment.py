"""What can be treated, with which skill, and what is left afterwards."""

from typing import NamedTuple

from rules.edrpg.conditions import Condition
from rules.names import Names
from rules.rulebook import Rulebook
from rules.sheet import Sheet


class Ailment(NamedTuple):
    condition: Condition
    skill: str
    difficulty: int
    aliases: tuple[str, ...]


def ailments(book: Rulebook, sheet: Sheet) -> list[Ailment]:
    """The most urgent first."""
    wound, implant = (book.number("edrpg treatment", row, "difficulty") for row in ("wounds", "failed implants"))
    bleeding = book.number("critical hits", "lower body", "difficulty")
    known = [
        Ailment(Condition.INTERNALS_FATAL, "cyber", book.number("emp", "fatal", "difficulty"), ("internals",)),
        Ailment(Condition.BLEEDING, "medicine", bleeding, ("lower body",)),
        Ailment(Condition.LUNG, "medicine", wound, ()),
        Ailment(Condition.INTERNALS_INJURY, "cyber", book.number("emp", "injury", "difficulty"), ("internals",)),
        Ailment(Condition.BLIND, "cyber", implant, ("cyber eyes",)),
        Ailment(Condition.ARMS, "medicine", wound, ("arms",)),
        Ailment(Condition.HANDS, "medicine", wound, ("hands",)),
        Ailment(Condition.LEGS, "medicine", wound, ("legs",)),
        Ailment(Condition.FEET, "medicine", wound, ("feet",)),
        Ailment(Condition.EYE, "medicine", wound, ("head", "eye")),
        Ailment(Condition.STEALTH_OFF, "cyber", implant, ("cyber stealth",)),
    ]
    return [ailment for ailment in known if ailment.condition.on(sheet)]


def by_name(book: Rulebook, sheet: Sheet) -> Names[Ailment]:
    entries = (((each.condition.value, *each.aliases), each) for each in ailments(book, sheet))
    return Names(f"wound of {sheet.name}'s", entries)


def ease(sheet: Sheet, condition: Condition) -> str:
    """Returns what changed, in words."""
    condition.end(sheet)
    if condition is Condition.INTERNALS_FATAL:
        return f"{condition.value} eases to {Condition.INTERNALS_INJURY.give(sheet).name}"
    if condition is Condition.LUNG and Condition.PASSED_OUT.on(sheet):
        Condition.PASSED_OUT.end(sheet)
        return f"{condition.value} and {Condition.PASSED_OUT.value} end"
    return f"{condition.value} ends"
