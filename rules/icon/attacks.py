"""An attack: what it tests, how hard it is, what it costs and what it deals."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import NamedTuple

from rules.dice import check_amount
from rules.icon.damage import cover_rating
from rules.icon.difficulty import MAX_DIFFICULTY, Difficulty, modified
from rules.icon.modifiers import AIMING, ALL_OUT, EXTRA_DAMAGE, TARGETING, accepted
from rules.icon.rounds import Actor, Cost
from rules.icon.sheet import IconRules
from rules.icon.tests import Test, plan_test
from rules.icon.traits import Traits, skill_traits
from rules.modifiers import Bonus, Chosen, Mods
from rules.refusal import Refusal
from rules.rulebook import Rulebook
from rules.sheet import Item


@dataclass(frozen=True)
class Attack:
    """An attack, planned before any die is drawn."""

    test: Test
    cost: Cost
    damage: list[tuple[str, str]]  # what each part is for, and its dice
    cover: Bonus
    all_out: bool
    targeting: Chosen | None = None

    def against(self, defence: int) -> Difficulty:
        """Its difficulty, with that in place of the range or the target's own defence."""
        changes = self.test.difficulty.changes
        aided = Mods({TARGETING: self.targeting} if self.targeting else {})  # its share depends on the rest
        return modified(self.test.book, Bonus("", defence), aided, changes[:-1] if self.targeting else changes)

    def least_defence(self, result: int) -> int:
        """The lowest defence against which this result misses."""
        enough = max(result, 0) + sum(abs(each.amount) for each in self.test.difficulty.changes) + MAX_DIFFICULTY
        return bisect_left(range(enough), True, key=lambda defence: (self.against(defence).value or 0) > result)


def plan_attack(
    attacker: Actor, target: Actor | None, weapon: Item, mods: Mods, more_courage: int = 0, *, area: bool = False
) -> Attack:
    """Plans an attack with a weapon."""
    rules = attacker.rules
    stats = rules.item_stats(weapon)
    _at_least(rules.book, mods, TARGETING, rules.item_number(weapon, "targeting"))
    skill, attribute, edge = (str(stats.get(key, "")) for key in ("skill", "attribute", "edge"))
    rolled = skill_traits(rules, attacker.sheet, skill, attribute, edge)
    means = AttackKind(
        rolled, _usual_difficulty(rules, weapon, mods), str(stats["damage"]), bool(stats.get("melee")), area
    )
    return plan_strike(rules, attacker, target, means, mods, more_courage)


class AttackKind(NamedTuple):
    """What tells one kind of attack from another."""

    traits: Traits
    difficulty: Bonus
    damage: str
    melee: bool
    area: bool = False  # each target has a difficulty of their own


def plan_strike(
    rules: IconRules, attacker: Actor | None, target: Actor | None, means: AttackKind, mods: Mods, more_courage: int
) -> Attack:
    """Plans an attack. Every attack, by whatever means. Either side may be without a sheet."""
    book, aimed = rules.book, attacker.state.aim if attacker else 0
    if attacker:
        attacker.require_offence()
    _at_least(book, mods, AIMING, aimed)
    harder = list(attacker.strain) if attacker else []
    if target and target.state.passive and not target.defenceless:
        harder.append(Bonus("passive defence", book.number("defence", "passive defence", "difficulty")))
    test = plan_test(
        rules,
        attacker.sheet if attacker else None,
        means.traits,
        _defended(target, means.difficulty),
        mods,
        more_courage=more_courage,
        more_dice=mods.column("dice"),
        harder=harder,
        melee=means.melee,
        always_rolled=means.area,
    )
    options = book["action options"]
    damage = [("", means.damage)]
    damage += [(ALL_OUT, options[ALL_OUT].words("damage"))] if ALL_OUT in mods else []
    damage += [(EXTRA_DAMAGE, options[EXTRA_DAMAGE].words("damage"))] * mods.number(EXTRA_DAMAGE)
    for _, dice in damage:
        check_amount(dice)
    cost = _cost(book, mods, aimed)
    return Attack(test, cost, damage, cover_rating(mods), ALL_OUT in mods, mods.chosen.get(TARGETING))


def _at_least(book: Rulebook, mods: Mods, name: str, number: int) -> None:
    if number > mods.number(name):
        mods.chosen |= accepted(book, "attack").parse(f"{name} {number}").chosen


def _usual_difficulty(rules: IconRules, weapon: Item, mods: Mods) -> Bonus:
    book, stats = rules.book, rules.item_stats(weapon)
    if stats.get("melee"):
        return Bonus("Hand-to-hand", int(stats.get("difficulty", book.number("attacks", "melee difficulty"))))
    named = mods.of_group("range")
    row = book["range"][named.modifier.id if named else book["attacks"]["default range"].words()]
    return Bonus(row.name, row.number("difficulty"))


def _defended(target: Actor | None, usual: Bonus) -> Bonus:
    if target is None or target.defence <= usual.amount:
        return usual
    total = target.state.total and target.defence == target.state.guard
    return Bonus("Total defence" if total else "Dodge", target.defence)


def _cost(book: Rulebook, mods: Mods, aimed: int) -> Cost:
    """Aiming that was not done beforehand is paid for with the shot."""
    options = book["action options"]
    further = options[ALL_OUT].number("actions") - 1 if ALL_OUT in mods else 0
    points = mods.number(EXTRA_DAMAGE) * options[EXTRA_DAMAGE].number("ap")
    return Cost(used=1 + mods.number(AIMING) - aimed, given_up=further, ap=points)


def require_no_range(weapon: Item, melee: bool, typed: Mods) -> None:
    """Refuses a range that was typed for a hand-to-hand weapon."""
    named = typed.of_group("range")
    if melee and named:
        raise Refusal(f"{weapon.name} is hand-to-hand, so it has no range. Leave out {named}, or name another weapon.")
