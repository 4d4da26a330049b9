"""An attack: what it tests, how hard it is, what it costs and what it deals."""

from dataclasses import dataclass

from rules.dice import check_amount
from rules.icon.damage import cover_rating
from rules.icon.modifiers import AIMING, ALL_OUT, EXTRA_DAMAGE, TARGETING, accepted
from rules.icon.rounds import Cost, Note, Standing
from rules.icon.tests import Test, plan_test
from rules.icon.traits import skill_traits
from rules.modifiers import Bonus, Mods
from rules.refusal import Refusal
from rules.sheet import Item


@dataclass(frozen=True)
class Attack:
    test: Test
    cost: Cost
    damage: list[tuple[str, str]]  # what each part is for, and its dice
    cover: Bonus
    all_out: bool


def plan_attack(attacker: Standing, target: Standing, weapon: Item, mods: Mods, more_courage: int = 0) -> Attack:
    rules, book = attacker.rules, attacker.rules.book
    stats = rules.item_stats(weapon)
    attacker.require_offence()
    for name, number in ((AIMING, attacker.number(Note.AIM)), (TARGETING, rules.item_number(weapon, "targeting"))):
        if number > mods.number(name):
            mods.chosen |= accepted(book, "attack").parse(f"{name} {number}").chosen
    skill, attribute, edge = (str(stats.get(key, "")) for key in ("skill", "attribute", "edge"))
    passive = Bonus("passive defence", book.number("defence", "passive defence", "difficulty"))
    test = plan_test(
        rules,
        attacker.sheet,
        skill_traits(rules, attacker.sheet, skill, attribute, edge),
        _difficulty(target, weapon, mods),
        mods,
        more_courage=more_courage,
        more_dice=mods.column("dice"),
        harder=[*attacker.strain, *([passive] if Note.PASSIVE in target.notes and not target.defenceless else [])],
        melee=bool(stats.get("melee")),
    )
    options = book["action options"]
    damage = [("", str(stats["damage"]))]
    damage += [(ALL_OUT, options[ALL_OUT].words("damage"))] if ALL_OUT in mods else []
    damage += [(EXTRA_DAMAGE, options[EXTRA_DAMAGE].words("damage"))] * mods.number(EXTRA_DAMAGE)
    for _, dice in damage:
        check_amount(dice)
    return Attack(test, _cost(attacker, mods), damage, cover_rating(mods), ALL_OUT in mods)


def _difficulty(target: Standing, weapon: Item, mods: Mods) -> Bonus:
    """The range or the weapon's own, unless the target's defence is higher."""
    rules, book = target.rules, target.rules.book
    stats = rules.item_stats(weapon)
    if stats.get("melee"):
        usual = Bonus("Hand-to-hand", int(stats.get("difficulty", book.number("attacks", "melee difficulty"))))
    else:
        named = mods.of_group("range")
        row = book["range"][named.modifier.id if named else book["attacks"]["default range"].words()]
        usual = Bonus(row.name, row.number("difficulty"))
    if target.defence <= usual.amount:
        return usual
    total = Note.TOTAL in target.notes and target.defence == target.number(Note.GUARD)
    return Bonus("Total defence" if total else "Dodge", target.defence)


def _cost(attacker: Standing, mods: Mods) -> Cost:
    """Aiming that was not done beforehand is paid for with the shot."""
    options = attacker.rules.book["action options"]
    further = options[ALL_OUT].number("actions") - 1 if ALL_OUT in mods else 0
    aiming = mods.number(AIMING) - attacker.number(Note.AIM)
    return Cost(used=1, given_up=further + aiming, ap=mods.number(EXTRA_DAMAGE) * options[EXTRA_DAMAGE].number("ap"))


def require_reach(weapon: Item, melee: bool, typed: Mods) -> None:
    named = typed.of_group("range")
    if melee and named:
        raise Refusal(f"{weapon.name} is hand-to-hand, so it has no range. Leave out {named}, or name another weapon.")
