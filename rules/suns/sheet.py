"""A Fading Suns character."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from typing_extensions import override

from rules.fields import Field
from rules.markup import code, counted
from rules.names import Names
from rules.pools import Gauge, PoolRule
from rules.refusal import Refusal
from rules.sheet import Effect, Item, Sheet
from rules.sheet_rules import SheetRules
from rules.suns import effects, protection, recovery, stances, wounds
from rules.suns.state import SheetState
from rules.suns.weapons import KINDS, MORE_WEAPONS, OFF_HAND_WEAPON
from rules.tables import Value

PATHS = ("invisible hand", "soma")
KNOWN_PSYCHIC, DARK_DOUBLE, CREATION = "known psychic", "dark double", "creation points"
MAX_SCORE = 100
_FIELD = Field("field", "pair", ("energy shield", "power field", "shield"), limits=(0, 100), group="Combat")
KNOWS = "named ties"  # the contacts and allies that were bought by name


class SunsRules(SheetRules):
    """Sheets and gear in Fading Suns."""

    game = "suns"
    catalogue = ("suns weapons", MORE_WEAPONS, "suns protection")
    text_notes: ClassVar[Mapping[str, str]] = {"stance|school": "[a-z ]+", "on|by|fight": ".*"}  # the last are ids

    @override
    def stat_fields(self) -> Iterator[Field]:
        book, limits = self.book, (0, MAX_SCORE)
        for row in book["characteristics"]:
            default = row.number("default")
            yield Field(row.id, "number", row.aliases, default, limits, group="Characteristics", always_shown=True)
        for row in book["skills"]:
            yield Field(row.id, "number", row.aliases, self._usual("skill"), limits, group="Skills")
        for name, group in (("defence", "Combat"), ("movement", "Combat"), ("psi", "Psychic"), ("urge", "Psychic")):
            yield Field(name, "number", book["suns scores"][name].aliases, self._usual(name), limits, group=group)
        yield Field("armour", aliases=("protection",), default=0, limits=(0, 1000), group="Combat")
        yield _FIELD
        yield Field(wounds.MINOR, "flag", group="Combat")
        for row in book["fencing schools"]:
            yield Field(row.id, "flag", (f"school {row.id}", f"{row.id} school"), group="Fencing")
        for row in book["family thrusts"]:
            yield Field(row.id, "flag", (row.name, f"thrust {row.id}", *row.aliases), group="Fencing")
        yield Field(CREATION, limits=(0, 1000), group="Fencing")
        for path in PATHS:
            yield Field(path, default=0, limits=(0, 20), group="Psychic")
        yield Field(KNOWN_PSYCHIC, "flag", ("penitent",), group="Psychic")
        yield Field("house", "text", ("family",), group="Ties")
        yield Field("enemies", "text", group="Ties")
        yield Field("contacts", limits=(0, 1000), group="Ties")
        yield Field(KNOWS, "text", group="Ties")
        yield Field("allies", aliases=("ally",), limits=(0, 1000), group="Ties")

    @override
    def pool_rules(self) -> Iterator[PoolRule]:
        yield PoolRule("vitality", "Vitality", lambda sheet: self.number(sheet, "endurance"), ("vp", "pv", "health"))
        yield PoolRule("serious", "Serious injuries", fixed=True, harm=True)
        yield PoolRule("stun", "Stun", fixed=True, harm=True)
        yield PoolRule(
            "anima", "Anima", lambda sheet: self._usual("anima"), applies=lambda sheet: self.number(sheet, "psi") > 0
        )
        for pool_id, name, alias in ((DARK_DOUBLE, "Dark double", "doppelganger"), ("xp", "XP", "experience")):
            yield PoolRule(pool_id, name, aliases=(alias,), fixed=True, starts_empty=True, applies=lambda sheet: False)

    @override
    def gear_fields(self) -> Iterator[Field]:
        yield Field("damage", aliases=("dmg",), limits=(0, 1000))
        yield Field("skill", "text")
        yield Field("goal", aliases=("to hit",), limits=(-20, 20))
        yield Field("initiative", limits=(-20, 20))
        yield Field("target defence", limits=(-20, 20))
        yield Field("strength from", limits=(0, 30))
        yield Field("size", "text", choices=Names.of("size", ("XS", "S", "M", "L", "XL")))
        for flag, aliases in KINDS.items():
            yield Field(flag, "flag", aliases)
        yield Field("two-handed", "flag", ("2 hands", "two hands"))
        yield Field("off hand", "flag", ("left hand",))
        yield Field("improvised", "flag")
        yield Field("ranged", "flag")
        for row in (*self.book["weapon properties"], *self.book["accessories"]):
            yield Field(row.id, "flag", row.aliases)
        yield Field("armour", aliases=("protection",), limits=(0, 1000))
        yield _FIELD
        yield Field("lower", limits=_FIELD.limits)
        yield Field("upper", limits=_FIELD.limits)

    @override
    def kind_of(self, item: Item) -> str:
        stats = self.item_stats(item)
        if "damage" in stats:
            return OFF_HAND_WEAPON if stats.get("off hand") else "weapon"
        return "armour" if "armour" in stats else "shield" if protection.thresholds(stats) else ""

    @override
    def check_sheet(self, sheet: Sheet) -> None:
        _check_field(sheet.stats)
        if (left := self._points_left(sheet)) is not None and left < 0:
            price = self.book.number("experience", "thrust", "points")
            raise Refusal(
                f"A thrust costs {price} creation points, and {sheet.name} is {-left} short. "
                f"Later ones are bought with {code('/suns xp buy:thrust')}."
            )

    def _points_left(self, sheet: Sheet) -> int | None:
        """Of their creation points, if the sheet gives any, once their thrusts are paid for."""
        budget, known = (
            sheet.stats.get(CREATION),
            sum(bool(sheet.stats.get(row.id)) for row in self.book["family thrusts"]),
        )
        unpaid = max(0, known - SheetState(sheet.state).thrusts_bought)
        return budget - unpaid * self.book.number("experience", "thrust", "points") if type(budget) is int else None

    @override
    def check_item(self, sheet: Sheet, item: Item) -> None:
        _check_field(self.item_stats(item))
        if typed := str(item.stats.get("skill", "")):
            item.stats["skill"] = self.skill_called(sheet, typed) or typed.lower()

    @override
    def health(self, sheet: Sheet) -> Gauge:
        return self.pool(sheet, "vitality")

    @override
    def is_out(self, sheet: Sheet) -> bool:
        return wounds.is_out(self, sheet)

    @override
    def condition(self, sheet: Sheet) -> str:
        return wounds.condition(self, sheet)

    def derived(self, sheet: Sheet) -> dict[str, Value]:
        """False keeps a figure off the card."""
        raised = (row.id for row in self.book["characteristics"] if effects.figures(sheet, row.id))
        field, down = protection.field(self, sheet), effects.held(sheet, effects.FIELD_DOWN)
        return {
            **{name: self.score(sheet, name) for name in raised},
            "defence": stances.defence(self, sheet),
            "armour": protection.armour(self, sheet),
            "field": "{}/{}".format(*field) if field else False,
            "field down": (down and down.duration) or False,
            **({} if (left := self._points_left(sheet)) is None else {"points left": left}),
            "wound penalty": wounds.penalty(self, sheet),
            "stance": " and ".join(row.id for row in stances.in_force(self, sheet)) or False,
        }

    @override
    def lasts(self, effect: Effect) -> str:
        if effect.name in (effects.REGENERATING, effects.RECOVERING):
            return recovery.still_to_come(self, effect)
        if days := effects.figure(effect, effects.DAYS):
            return f"{counted(days, 'day')} left"
        rounds = effects.figure(effect, effects.ROUNDS_AFTER)
        more = f" and {counted(rounds, 'round')} more" if rounds else ""
        return f"this scene{more}" if effects.DAYS in effect.data else ""

    def score(self, sheet: Sheet, stat_id: str) -> int:
        """A stat as it is rolled, with what soma adds."""
        return effects.score(self, sheet, stat_id)

    def _usual(self, score: str) -> int:
        return self.book.number("suns scores", score, "default")


def _check_field(stats: dict[str, Value]) -> None:
    field = protection.thresholds(stats)
    if field and field[0] > field[1]:
        raise Refusal(f"A field's lower number comes first, as in {code('field 5/10')}.")
