"""An ICON character."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from typing_extensions import override

from rules.fields import Field
from rules.icon.dice import MAX_POOL_SIZE
from rules.names import Names
from rules.pools import HEALTH, Gauge, PoolRule
from rules.refusal import Refusal
from rules.sheet import Item, Sheet
from rules.sheet_rules import SheetRules
from rules.tables import Row, Value

ROCKY, DEVELOPMENT = "rocky syndrome", "development points"


class IconRules(SheetRules):
    """Sheets and gear in ICON."""

    game = "icon"
    catalogue = ("icon weapons", "icon armour")
    text_notes: ClassVar[Mapping[str, str]] = {"dice": "[0-6]*"}  # initiative, a digit a die

    @override
    def stat_fields(self) -> Iterator[Field]:
        for row in self.book["attributes"]:
            yield Field(row.id, default=row.number("default"), limits=(0, 30), group="Attributes", always_shown=True)
        for row in self.book["edges"]:
            yield Field(row.id, default=0, limits=(-30, 30), group="Edges")
        for row in self.book["skills"]:
            yield Field(row.id, aliases=row.aliases, default=0, limits=(0, 100), group="Skills")
        yield Field("armour", default=0, limits=(0, 1000), group="Traits")
        yield Field(ROCKY, "flag", (f"{ROCKY} {self.book.number('traits', ROCKY, 'price'):+}",), group="Traits")
        yield Field(DEVELOPMENT, limits=(0, 1000), group="Traits")

    @override
    def pool_rules(self) -> Iterator[PoolRule]:
        courage = self.book.number("icon pools", "starting courage")
        yield PoolRule("courage", "Courage", lambda sheet: courage, capped=False)
        yield PoolRule("ap", "AP", self.action_points, aliases=("action points",), fixed=True)
        yield PoolRule("wounds", "Wounds", aliases=(HEALTH,), fixed=True, harm=True)
        yield PoolRule("stun", "Stun", fixed=True, harm=True)

    @override
    def gear_fields(self) -> Iterator[Field]:
        yield Field("damage", "dice")
        yield Field("skill", "text", ("specialisation",))
        yield Field("attribute", "text", choices=Names.of("attribute", self.book["attributes"].by_id))
        yield Field("edge", "text", choices=Names.of("edge", self.book["edges"].by_id))
        yield Field("melee", "flag", ("hand-to-hand",))
        yield Field("difficulty", limits=(0, 50))
        yield from (Field(f"{band} to", "any", (band, f"{band} range")) for band in ("point blank", "short", "medium"))
        yield Field("radius", "any")
        yield Field("targeting", aliases=("targeting system",), limits=(0, 50), signed=True)
        yield Field("armour", aliases=("armour rating",), limits=(0, 1000))

    @override
    def kind_of(self, item: Item) -> str:
        stats = self.item_stats(item)
        return "weapon" if "damage" in stats else "armour" if "armour" in stats else ""

    @override
    def check_item(self, sheet: Sheet, item: Item) -> None:
        if typed := str(item.stats.get("skill", "")):
            item.stats["skill"] = self.skill_called(sheet, typed) or typed

    def weapon_or_fists(self, sheet: Sheet, name: str | None) -> Item:
        """The weapon named, else the one in hand, else fists."""
        fists = self.book["icon weapons"]["unarmed"]
        bare_handed = self.means_fists(sheet, name, fists)
        return (None if bare_handed else self.weapon(sheet, name)) or Item(fists.name, base=f"icon weapons|{fists.id}")

    @override
    def derived(self, sheet: Sheet) -> dict[str, Value]:
        figures: dict[str, Value] = {"resistance": self.resistance(sheet)}
        if (budget := self._development_points(sheet)) is not None:
            figures["points left"] = budget - self.trait_cost(sheet)
        return figures

    @override
    def check_sheet(self, sheet: Sheet) -> None:
        budget, cost = self._development_points(sheet), self.trait_cost(sheet)
        if budget is not None and cost > budget:
            raise Refusal(f"Rocky Syndrome costs {cost} development points, and {sheet.name} has {budget}.")

    def trait_cost(self, sheet: Sheet) -> int:
        """The development points that their traits cost."""
        return self.book.number("traits", ROCKY, "price") if sheet.stats.get(ROCKY) else 0

    def _development_points(self, sheet: Sheet) -> int | None:
        budget = sheet.stats.get(DEVELOPMENT)
        return budget if type(budget) is int else None

    @override
    def own_skills(self, sheet: Sheet) -> list[str]:
        return [key for key, value in sheet.stats.items() if key not in self.fields.by_id and type(value) is int]

    @override
    def condition(self, sheet: Sheet) -> str:
        return self.wound_level(sheet).name

    def action_points(self, sheet: Sheet) -> int:
        """Their most action points."""
        trait = self.book.number("traits", ROCKY, "ap") if sheet.stats.get(ROCKY) else 0
        return max(self._stamina(sheet), self.book.number("icon pools", "least action points")) + trait

    def resistance(self, sheet: Sheet) -> int:
        """What comes off each hit, and what each wound level holds."""
        return max(self._stamina(sheet), self.book.number("icon pools", "least resistance"))

    def initiative_dice(self, sheet: Sheet) -> int:
        """How many dice they roll for initiative."""
        own = min(self.number(sheet, "coordination") + self.number(sheet, "reaction"), MAX_POOL_SIZE)
        return max(own, self.book.number("phases", "least dice"))

    def wound_level(self, sheet: Sheet) -> Row:
        """Their row of the wounds table. A level is left by the first wound that it cannot hold."""
        levels = self.book["wounds"].rows
        filled = self._levels_filled(sheet, "wounds")
        if (stunned := self._levels_filled(sheet, "stun")) and self.book.setting("stun hinders"):
            knocked_out = levels.index(self.book["wounds"]["incapacitated"])
            filled = max(filled, min(stunned, knocked_out))
        return levels[min(filled, len(levels) - 1)]

    @override
    def health(self, sheet: Sheet) -> Gauge:
        return self.pool(sheet, "wounds")

    @override
    def is_out(self, sheet: Sheet) -> bool:
        return bool(self.wound_level(sheet).values.get("out"))

    def _levels_filled(self, sheet: Sheet, track: str) -> int:
        stored = sheet.pools.get(track)
        taken = self.pool(sheet, track).value if stored and stored.value else 0
        return (taken - 1) // self.resistance(sheet) if taken > 0 else 0

    def _stamina(self, sheet: Sheet) -> int:
        return self.number(sheet, "fitness") + self.number(sheet, "vitality")
