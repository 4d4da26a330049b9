"""A hit on its way through a field and armour."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct

from rules.sheet import Effect, Sheet
from rules.sheet_rules import SheetRules
from rules.suns import effects, wounds
from rules.tables import Value

SHELL, HARD, IMPACT, SHOCK = "shell", "hard", "impact", "shock"
MAX_OVERLOAD_ROUNDS = 1000


class Hit(Struct, frozen=True, omit_defaults=True):
    """Damage on its way to a target."""

    damage: int
    properties: tuple[str, ...] = ()
    pierce: int = 0  # armour ignored, besides what the properties ignore
    activation: int = 0  # moves the field's lower number
    overload: int = 0  # moves its upper number
    critical: bool = False
    stun: bool = False
    past_field: bool = False
    past_armour: bool = False
    shock: int = 0  # the penalty, before it is resisted
    daze: int = 0  # the rounds for which it stuns, unless resisted

    @property
    def temporary(self) -> bool:
        """Whether it is taken as stun."""
        return self.stun or IMPACT in self.properties


class Passage(NamedTuple):
    """What became of a hit."""

    stopped: int  # by the field
    surplus: int  # by how much the field was overloaded
    armour: int  # what was left of it to meet
    weak_point: bool
    taken: int


class Protection(NamedTuple):
    """A field and armour. As one hit meets it."""

    armour: int
    field: tuple[int, int] | None
    weak_point: int = 0  # the least that armour lets through

    def meet(self, damage: int, pierce: int = 0, activation: int = 0, overload: int = 0) -> Passage:
        """Passes damage through them."""
        damage, stopped, surplus = max(0, damage), 0, 0
        if self.field and damage >= self.field[0] + activation:
            stopped = min(damage, max(0, self.field[1] + overload))
            surplus = damage - stopped
        reaching, plate = damage - stopped, max(0, self.armour - pierce)
        weak_point = 0 < reaching <= plate and self.weak_point > 0
        return Passage(stopped, surplus, plate, weak_point, self.weak_point if weak_point else max(0, reaching - plate))


def thresholds(stats: Mapping[str, Value]) -> tuple[int, int] | None:
    """A field's two numbers, if these stats give one.

    A field is typed as a pair. The tables keep its numbers apart, so that /homebrew can change each.
    """
    lower, _, upper = str(stats.get("field") or f"{stats.get('lower')}/{stats.get('upper')}").partition("/")
    return (int(lower), int(upper)) if lower.isdecimal() and upper.isdecimal() and int(upper) else None


def field(rules: SheetRules, sheet: Sheet) -> tuple[int, int] | None:
    """A character's field. Whether it is up or down. An invisible wall stands in for any other."""
    wall = effects.held(sheet, effects.WALL)
    worn = (rules.item_stats(item) for item in (*sheet.equipped("shield"), *sheet.equipped("armour")))
    return next(filter(None, map(thresholds, (wall.data if wall else {}, *worn, sheet.stats))), None)


def armour(rules: SheetRules, sheet: Sheet, properties: tuple[str, ...] = ()) -> int:
    """A character's armour.

    What the properties leave of it. A shell adds to nothing, and is proof against hard weapons.
    """
    ignores = {name: int(rules.book["weapon properties"][name].values.get("ignores", 0)) for name in properties}
    worn = rules.armour(sheet)
    shell = effects.best(sheet, SHELL) - max((ignores[name] for name in ignores if name != HARD), default=0)
    return max(0, worn - max(ignores.values(), default=0), shell)


def against(rules: SheetRules, sheet: Sheet, hit: Hit) -> Protection:
    """The protection that a hit meets."""
    up = effects.held(sheet, effects.WALL) or not effects.held(sheet, effects.FIELD_DOWN)
    numbers = field(rules, sheet) if up and not hit.past_field else None
    return Protection(
        0 if hit.past_armour else armour(rules, sheet, hit.properties) - hit.pierce,
        (numbers[0] + hit.activation, numbers[1] + hit.overload) if numbers else None,
        rules.book.number("suns attacks", "weak point") if hit.critical else 0,
    )


def suffer(rules: SheetRules, sheet: Sheet, hit: Hit) -> Passage:
    """Lands a hit. Takes the damage, and the overload. What has to be resisted with dice is left to the caller."""
    passage = against(rules, sheet, hit).meet(hit.damage)
    wounds.wound(rules, sheet, passage.taken, stun=hit.temporary)
    rounds = min(passage.surplus * rules.book.number("suns attacks", "overload"), MAX_OVERLOAD_ROUNDS)
    if passage.surplus and not effects.drop(sheet, effects.WALL) and rounds:
        effects.put(sheet, Effect(effects.FIELD_DOWN, rounds, "rounds"))
    return passage
