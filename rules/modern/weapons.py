"""A weapon's figures and traits, and choosing which to attack with."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.fields import split_items
from rules.markup import code
from rules.modern import gear
from rules.modern.bearings import CIRCLE, compass, within
from rules.modern.sheet import HANDS, ModernRules
from rules.modern.times import Time, read_time
from rules.modifiers import Bonus
from rules.names import fold
from rules.refusal import Refusal
from rules.sheet import Item, Sheet
from rules.state import State


class GunState(State):
    """How a stationary weapon stands."""

    set_up: int = 0  # the actions put into deploying it
    aim: int = 0  # its bearing


@dataclass(frozen=True)
class Weapon:
    """A weapon, as its user has it."""

    rules: ModernRules
    sheet: Sheet
    item: Item

    @property
    def name(self) -> str:
        """The item's name."""
        return self.item.name

    @property
    def stats(self) -> gear.Stats:
        """The item's stats, over its table row's."""
        return self.rules.item_stats(self.item)

    def has(self, trait: str) -> bool:
        """Whether it has that trait or stat."""
        return self.stats.get(trait, False) is not False

    def figure(self, stat_id: str, usual: int = 0) -> int:
        """One of its numbers. `usual` stands in for a figure left out, and for a trait given without its number."""
        value = self.stats.get(stat_id)
        return value if type(value) is int else usual

    def trait_figure(self, trait: str, column: str) -> int:
        """A trait's usual number."""
        return self.rules.book.number("weapon traits", trait, column)

    def time(self, stat_id: str, usual: str) -> Time:
        """How long something takes with it."""
        book = self.rules.book
        return read_time(book, str(self.stats.get(stat_id, book["modern turns"][usual].words())))

    @property
    def one_handed(self) -> bool:
        """Whether it leaves a hand free."""
        return self.rules.hands(self.item) < HANDS

    @property
    def automatic(self) -> bool:
        """Whether it fires a series."""
        return self.has("auto") and not self.has("semi-auto")

    @property
    def most_shots(self) -> int:
        """How many shots an action fires."""
        return self.figure("auto") if self.automatic else self.trait_figure("semi-auto", "shots")

    @property
    def spreads(self) -> bool:
        """Whether its damage is spread over a cone.

        On a stationary weapon, a cone with a number is where it can aim.
        """
        return self.has("cone") and (self.stats["cone"] is True or not self.has("stationary"))

    @property
    def blasts(self) -> bool:
        """Whether it affects an area."""
        return self.has("area") or self.has("radius")

    @property
    def critical_range(self) -> int:
        """How many faces of the d20 are criticals."""
        return self.figure("critical range", self.rules.book.number("modern attacks", "critical range"))

    def attack_bonuses(self) -> list[Bonus]:
        """What it adds to the d20."""
        if self.has("attack"):
            return [Bonus("weapon", self.figure("attack"))]
        ability = "strength" if self.has("melee") else "dexterity"
        return self.rules.bonuses(self.sheet, ability) + self.rules.bonuses(self.sheet, "proficiency")

    def fall(self, feet: int) -> list[Bonus]:
        """What gravity takes from a projectile's attack roll. Its fall grows with the square of the distance."""
        step = self.figure("drop", self.trait_figure("projectile", "drop"))
        fallen = feet**2 // step**2 if step and self.has("projectile") else 0
        return [Bonus("gravity", -fallen)] if fallen else []

    def malfunction(self, natural: int) -> str:
        """What goes wrong on that natural roll, if anything."""
        low, high = (self.trait_figure("malfunctions", end) for end in ("low", "high"))
        if not self.has("malfunctions") or low < natural < high:
            return ""
        own = self.stats["malfunctions"]
        return own if isinstance(own, str) else "the GM says how"

    @property
    def changeover(self) -> int:
        """The actions between packed and deployed."""
        own = gear.changeover(self.rules.book, self.stats)
        return own.cost.actions if own else self.trait_figure("stationary", "actions")

    @property
    def stages(self) -> int:
        """How many steps there are between packed and deployed."""
        return max(1, self.changeover)

    @property
    def stage(self) -> int:
        """How far it is set up. From 0, packed, to `stages`, deployed."""
        return max(0, min(GunState(self.item.state).set_up, self.stages))

    @property
    def posture(self) -> str:
        """That, in words."""
        return "deployed" if self.stage == self.stages else "partly set up" if self.stage else "packed"

    @property
    def aim(self) -> int:
        """The bearing that it points on."""
        return GunState(self.item.state).aim % CIRCLE

    @property
    def arc(self) -> int:
        """How wide its targeting cone is."""
        if self.has("cone") and not self.spreads:
            return gear.targeting_cone(self.stats["cone"])
        return self.figure("arc", self.trait_figure("stationary", "arc"))

    def require_deployed(self) -> None:
        """Refuses a weapon that is not set up."""
        if self.stage < self.stages:
            raise Refusal(f"{self.name} is {self.posture}, and must be deployed first: {code('/modern deploy')}.")

    def require_line_of_fire(self, bearing: int | None) -> None:
        """Refuses a shot outside a stationary weapon's cone.

        A target whose direction is not given is taken to be in the cone.
        """
        if not self.has("stationary"):
            return
        self.require_deployed()
        if bearing is not None and not within(bearing, self.aim, self.arc):
            words = compass(self.rules.book).words
            raise Refusal(
                f"{self.name} points {words(self.aim)} with a {self.arc}° cone, and a shot toward {words(bearing)} "
                f"is outside it. Turn it first: {code(f'/modern aim {words(bearing)}')}."
            )


def carried(rules: ModernRules, sheet: Sheet) -> list[Weapon]:
    """A character's weapons. The one in hand first, and then the newest."""
    return [Weapon(rules, sheet, item) for item in sheet.carried(gear.WEAPON)]


def choose(rules: ModernRules, sheet: Sheet, name: str | None) -> Weapon:
    """The weapon named, else the first carried, else fists."""
    fists = rules.book["modern weapons"]["unarmed"]
    bare_handed = rules.means_fists(sheet, name, fists)
    if name and not bare_handed and (item := rules.weapon(sheet, name)):
        return Weapon(rules, sheet, item)
    unarmed = Weapon(rules, sheet, Item(fists.name, base=f"modern weapons|{fists.id}", equipped=True))
    return unarmed if bare_handed else next(iter(carried(rules, sheet)), unarmed)


def wielded(
    rules: ModernRules, sheet: Sheet, names: str | None, *, akimbo: bool, held: Sequence[Item] = ()
) -> list[Weapon]:
    """One weapon, or a pair. Naming two is akimbo too. A second that is not named is one of `held`, if it can be."""
    named = [names] if not names or fold(names) in sheet.items else split_items(names) or [names]
    if len(named) > HANDS:
        raise Refusal(f"Name one weapon, or two for akimbo: {code('weapon:Left, Right')}.")
    weapons = [choose(rules, sheet, name) for name in named]
    if akimbo or len(weapons) > 1:
        weapons = _paired(weapons, held)
    if obstacle := rules.obstacle(sheet, weapons[0].item):
        raise Refusal(obstacle)
    return weapons


def _paired(weapons: list[Weapon], held: Sequence[Item]) -> list[Weapon]:
    first = weapons[0]
    rules, sheet = first.rules, first.sheet
    if large := next((each for each in weapons if not each.one_handed), None):
        raise Refusal(f"{large.name} is two-handed, and akimbo takes a one-handed weapon in each hand.")
    if shield := rules.shield_in_hand(sheet):
        raise Refusal(f"Akimbo takes both hands, and {sheet.name} holds a shield ({shield.name}) in one.")
    spares = sorted(
        carried(rules, sheet), key=lambda each: (each.item not in held, each.has("melee") != first.has("melee"))
    )
    second = next((each for each in weapons[1:] or spares if each.one_handed and each.item != first.item), None)
    if second is None:
        raise Refusal(f"Akimbo takes a second one-handed weapon. Add one with {code('/gear add')}.")
    return [first, second]
