"""From an attack as it was asked for to its shots: what it costs, what it rolls, and recoil."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from msgspec import Struct

from rules.dice import check_amount, roll_amount
from rules.dice.amounts import PlainDice
from rules.dice.source import Source
from rules.editing import equip
from rules.markup import code, counted
from rules.modern.ammunition import Supply
from rules.modern.bearings import compass, opposite
from rules.modern.checks import D20, SIDES, Rolled
from rules.modern.defence import HEALTH, MISS, Approach, Defence
from rules.modern.gear import ARMOUR, SHIELD
from rules.modern.modifiers import AFTERBURN, AKIMBO, AS_REACTION, FLANK, FROM, MHR, RANGE, SQUARES, TOWARD
from rules.modern.times import REACTION, Cost
from rules.modern.turns import Actor
from rules.modern.weapons import Weapon
from rules.modifiers import Bonus, Mods
from rules.refusal import Refusal
from rules.rulebook import Rulebook


class Shot(Struct):
    """One shot of an attack. Its damage is rolled when it first strikes, and then serves every target."""

    label: str  # also the purpose of its damage dice
    roll: int
    dice: str
    dice_times: int = 1
    critical: bool = False
    fumbled: bool = False
    burns: bool = False
    projectile: bool = False
    squares: int = 1
    rolled: int | None = None
    working: str = ""  # the dice and their faces
    plain: PlainDice | None = None

    def outcome(self, defence: Defence) -> str:
        """Where it lands, against those defences."""
        return MISS if self.fumbled else HEALTH if self.critical else defence.route(self.roll)

    def damage(self, source: Source) -> int:
        """What it does to one target."""
        if self.rolled is None:
            amount = roll_amount(self.dice, source, f"damage of {self.label}", dice_times=self.dice_times)
            self.rolled = max(0, amount.total)
            self.working, self.plain = amount.dice, amount.plain
        return self.rolled // self.squares


@dataclass
class Burst:
    """What one weapon does in one attack."""

    actor: Actor
    weapon: Weapon
    count: int
    d20: D20
    akimbo: Bonus
    squares: int
    rolled: Rolled | None = None  # stays None where a series runs on

    @property
    def supply(self) -> Supply:
        """What feeds the weapon."""
        return Supply(self.actor, self.weapon)

    @property
    def carried(self) -> int | None:
        """The roll that a series has come down to, apart from akimbo, which may change between attacks."""
        return self.actor.use_of(self.weapon.item).series if self.weapon.automatic else None

    @property
    def cycles(self) -> int:
        """The bonus actions of cycling that it takes."""
        if not self.weapon.has("cycle"):
            return 0
        return self.count - 1 + self.actor.use_of(self.weapon.item).uncycled

    def add(self, bonus: Bonus) -> None:
        """Adds a bonus to its roll."""
        self.d20 = replace(self.d20, bonuses=[*self.d20.bonuses, bonus])

    def fire(self, source: Source) -> list[Shot]:
        """Rolls to hit, unless a series runs on, and returns its shots."""
        weapon, use, carried = self.weapon, self.actor.use_of(self.weapon.item), self.carried
        if carried is None:
            self.rolled = self.d20.roll(source, f"to hit with {weapon.name}")
            first = self.rolled.total
        else:
            first = carried + self.akimbo.amount
        recoil = weapon.figure("recoil")
        shots = [self._shot(place, first - place * recoil) for place in range(self.count)]
        if weapon.automatic:
            use.series = first - self.akimbo.amount - self.count * recoil
            use.fired = self.actor.turn
        if weapon.has("cycle"):
            use.uncycled = True
        return shots

    def first_shots(self) -> Iterator[tuple[Shot, float]]:
        """Each way that its first shot can go, with its chance."""
        if self.carried is not None:
            yield self._shot(0, self.carried + self.akimbo.amount), 1
            return
        for natural, (roll, chance) in enumerate(self.d20.results().items(), 1):
            yield replace(self, rolled=Rolled([natural], natural, roll))._shot(0, roll), chance

    def _shot(self, place: int, roll: int) -> Shot:
        weapon, book = self.weapon, self.actor.rules.book
        label = f"{weapon.name if self.akimbo.name else 'Shot'} {place + 1}"
        shot = Shot(label, roll, str(weapon.stats["damage"]), squares=self.squares)
        shot.burns, shot.projectile = weapon.has(AFTERBURN), weapon.has("projectile")
        if self.rolled and not place:
            shot.fumbled = self.rolled.natural <= book.number("modern attacks", "natural miss")
            shot.critical = not shot.fumbled and self.rolled.natural > SIDES - weapon.critical_range
            shot.dice_times = book.number("modern attacks", "critical dice") if shot.critical else 1
        return shot


def read_approach(book: Rulebook, mods: Mods) -> Approach:
    """How the modifiers say that an attack comes at its target."""
    bearing = compass(book).degrees(mods.words(FROM)) if FROM in mods else None
    if TOWARD in mods:
        bearing = opposite(compass(book).degrees(mods.words(TOWARD)))
    return Approach(bearing, FLANK in mods, mods.number(MHR) if MHR in mods else None)


class Aim(NamedTuple):
    """Where an attack is fired, as far as that is known."""

    bearings: list[int | None]
    spaces: dict[str, int]  # those that each cone weapon covers on a map, by its name
    feet: int


def plan(actor: Actor, weapons: list[Weapon], mods: Mods, shots: int, targets: int, aim: Aim) -> list[Burst]:
    """Works out what each weapon does, or refuses."""
    rules, sheet = actor.rules, actor.sheet
    paired = len(weapons) > 1
    akimbo = Bonus(AKIMBO, rules.book.number("modern attack modifiers", AKIMBO, "attack")) if paired else Bonus("", 0)
    untrained = [
        Bonus(f"untrained {kind}", penalties.number("attack"))
        for kind in (ARMOUR, SHIELD)
        for item in sheet.equipped(kind)[:1]
        if (penalties := rules.untrained(sheet, item))
    ]
    _require_rate(max(weapons, key=lambda weapon: weapon.most_shots), shots)
    if RANGE in mods and not any(weapon.has("projectile") for weapon in weapons):
        raise Refusal(f"Range matters only to a projectile, which falls on the way. {weapons[0].name} fires none.")
    bursts = []
    for weapon in weapons:
        for bearing in aim.bearings:
            weapon.require_line_of_fire(bearing)
        d20 = D20.of([*weapon.attack_bonuses(), *untrained, akimbo, *weapon.fall(aim.feet)], mods)
        squares = aim.spaces.get(weapon.name) or _squares(weapon, mods, targets)
        require_room(squares, targets if weapon.spreads else 0)
        burst = Burst(actor, weapon, min(shots, weapon.most_shots), d20, akimbo, squares)
        burst.supply.require(burst.count)
        _require_dice(weapon, len(weapons) * (shots - 1 + rules.book.number("modern attacks", "critical dice")))
        bursts.append(burst)
    return bursts


def to_draw(actor: Actor, weapons: list[Weapon]) -> Weapon | None:
    """The weapon that must first be switched to. A pair's second is drawn free, until there is a pair to change."""
    if not any(weapon.item.equipped for weapon in weapons):
        return weapons[0]
    pair = actor.pair
    return next((each for each in weapons if pair and not each.item.equipped and each.item not in pair), None)


def pay(actor: Actor, bursts: list[Burst], mods: Mods) -> Cost:
    """Pays for an attack. The action, with any switch of weapon and any cycling that must come first."""
    weapons = [burst.weapon for burst in bursts]
    drawn, cycles = to_draw(actor, weapons), sum(burst.cycles for burst in bursts)
    cost = (REACTION if AS_REACTION in mods else actor.attack_cost).plus(Cost(bonus_actions=cycles))
    first = ["cycling"] if cycles else []
    if drawn:
        first.insert(0, f"switching to {drawn.name}")
        cost = cost.plus(actor.switch_cost)
    if not any(weapon.item.equipped for weapon in weapons):
        equip(actor.rules, actor.sheet, weapons[0].item)
    if len(weapons) > 1:
        actor.hold([weapon.item for weapon in weapons])
    return actor.pay(cost, f"Attacking after {' and '.join(first)}" if first else "Attacking")


def _require_rate(weapon: Weapon, shots: int) -> None:
    if shots > weapon.most_shots:
        single = "a melee weapon" if weapon.has("melee") else "semi-auto"
        mode = f"auto {weapon.most_shots}" if weapon.automatic else single
        raise Refusal(f"{weapon.name} is {mode}: at most {counted(weapon.most_shots, 'shot')} an action.")


def _require_dice(weapon: Weapon, times: int) -> None:
    try:
        check_amount(str(weapon.stats["damage"]), dice_times=times)
    except Refusal as refusal:
        raise Refusal(f"The damage of {weapon.name} is too big for that attack. {refusal}") from None


def _squares(weapon: Weapon, mods: Mods, targets: int) -> int:
    if not weapon.spreads:
        if SQUARES in mods:
            raise Refusal(f"{weapon.name} does not target a cone. Give it the trait {code('cone')} if it should.")
        if targets > 1 and not weapon.blasts:
            raise Refusal(f"{weapon.name} strikes one target. Several take the trait {code('area')} or {code('cone')}.")
        return 1
    squares = mods.number(SQUARES, weapon.figure(SQUARES))
    if not squares:
        raise Refusal(f"{weapon.name} spreads its damage over a cone. Say how many squares: {code('mods:squares 6')}.")
    return squares


def require_room(squares: int, targets: int) -> None:
    """Refuses more targets than a cone has squares."""
    if targets > squares:
        raise Refusal(f"{targets} targets do not fit in {counted(squares, 'square')}.")
