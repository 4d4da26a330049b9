"""Module sniping, and where damage to a ship goes."""

from typing import NamedTuple

from rules.edrpg.attacks import Attack, after_armour
from rules.edrpg.modifiers import CHAFF, MODULE, MODULE_SIZE, SHIP_SIZE
from rules.edrpg.sheet import SHIELDS, EdrpgRules, is_ship, sizes
from rules.markup import code
from rules.modifiers import Bonus
from rules.refusal import Refusal
from rules.sheet import Sheet
from rules.tables import Row, reached


class Split(NamedTuple):
    """Where damage to a ship goes."""

    shields: int
    component: int
    hull: int
    bonus: int  # the part of it all that came from the weapon's kind


def exposed(rules: EdrpgRules, sheet: Sheet) -> bool:
    """Whether it has components that can be hit."""
    return is_ship(sheet) and not rules.pool(sheet, SHIELDS).value


def sniping_bonuses(attack: Attack) -> list[Bonus]:
    """What module sniping adds to the roll. Refuses sniping that cannot be done."""
    rules, target, weapon, mods = attack.rules, attack.target, attack.weapon, attack.mods
    if MODULE not in mods:
        return []
    if not is_ship(target):
        raise Refusal(f"{target.name} is not a ship, and has no modules to snipe.")
    if not weapon.kind.values["snipes"]:
        raise Refusal(f"{weapon.name} is a {weapon.kind.name.lower()}, which cannot target modules. A railgun can.")
    module, outside = mods.words(MODULE), rules.book["missile criticals"].by_id
    if weapon.kind.id == "missile" and module not in outside:
        raise Refusal(f"{weapon.name} is a missile, which reaches only these modules: {', '.join(outside)}.")
    if not exposed(rules, target):
        raise Refusal(f"The shields of {target.name} are up. Bring them down before sniping a module.")
    size = mods.number(MODULE_SIZE) if MODULE_SIZE in mods else rules.module_size(target, module)
    if size is None:
        raise Refusal(
            f"Give the module's size too: {code(f'mods:module {module}, module size 3')}. "
            f"A ship's sheet can hold it, as {code(f'{module} size 3')}."
        )
    table = rules.book["module sniping"]
    ship = next(iter(sizes(target)), str(rules.book.setting("default ship size")))
    if typed := mods.of_group(SHIP_SIZE):
        ship = typed.modifier.id.removesuffix(" ship")
    bands = [row for row in table if row.group == MODULE_SIZE]
    band = reached(bands, size) or bands[0]
    called = f"size {size} module" if MODULE_SIZE in mods else band.id  # the sheet's figure may be an NPC's
    bonuses = [Bonus(f"{ship} ship", table[ship].number("result")), Bonus(called, band.number("result"))]
    return bonuses + [each for each in mods.column("result") if each.name == CHAFF]


def split(rules: EdrpgRules, ship: Sheet, damage: int, kind: Row, component: str | None) -> Split:
    """Shares damage among a ship's shields, a component and its hull.

    A laser's bonus is the first thing that shields take. A multicannon's counts once something reaches the hull.
    """
    if shields := rules.pool(ship, SHIELDS).value:
        bonus = min(shields, int(kind.values.get("shields", 0)))
        absorbed = min(shields - bonus, damage)
        return Split(bonus + absorbed, 0, after_armour(rules, ship, damage - absorbed), bonus)
    through = after_armour(rules, ship, damage)
    stopped = min(through, rules.pool(ship, component).value) if component else 0
    bonus = int(kind.values.get("hull", 0)) if through > stopped else 0
    return Split(0, stopped, through - stopped + bonus, bonus)
