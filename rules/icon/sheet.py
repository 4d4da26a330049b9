"""An ICON character."""

from collections.abc import Iterator

from rules.fields import Field
from rules.pools import PoolRule
from rules.sheet import Item, Sheet
from rules.sheet_rules import SheetRules
from rules.tables import Row, Value

ROCKY = "rocky syndrome"


class IconRules(SheetRules):
    game = "icon"

    def stat_fields(self) -> Iterator[Field]:
        for row in self.book["attributes"]:
            yield Field(row.id, default=row.number("default"), limits=(0, 30), group="Attributes", always_shown=True)
        for row in self.book["edges"]:
            yield Field(row.id, default=0, limits=(-30, 30), group="Edges")
        for row in self.book["skills"]:
            yield Field(row.id, aliases=row.aliases, default=0, limits=(0, 100), group="Skills")
        yield Field("armour", default=0, limits=(0, 1000), group="Traits")
        yield Field(ROCKY, "flag", group="Traits")

    def pool_rules(self) -> Iterator[PoolRule]:
        courage = self.book.number("icon pools", "starting courage")
        yield PoolRule("courage", "Courage", lambda sheet: courage, capped=False)
        yield PoolRule("ap", "AP", self.action_points, aliases=("action points",), fixed=True)
        yield PoolRule("wounds", "Wounds", aliases=("health",), fixed=True, harm=True)

    def gear_fields(self) -> Iterator[Field]:
        yield Field("damage", "dice")

    def kind_of(self, item: Item) -> str:
        return "weapon" if "damage" in self.item_stats(item) else ""

    def derived(self, sheet: Sheet) -> dict[str, Value]:
        return {"resistance": self.resistance(sheet)}

    def condition(self, sheet: Sheet) -> str:
        return self.wound_level(sheet).name

    def action_points(self, sheet: Sheet) -> int:
        trait = self.book.number("traits", ROCKY, "ap") if sheet.stats.get(ROCKY) else 0
        return max(self._stamina(sheet), self.book.number("icon pools", "least action points")) + trait

    def resistance(self, sheet: Sheet) -> int:
        return max(self._stamina(sheet), self.book.number("icon pools", "least resistance"))

    def wound_level(self, sheet: Sheet) -> Row:
        """A level is left by the first wound that it cannot hold."""
        levels = self.book["wounds"].rows
        filled = max(0, self.pool(sheet, "wounds").value - 1) // self.resistance(sheet)
        return levels[min(filled, len(levels) - 1)]

    def _stamina(self, sheet: Sheet) -> int:
        return self.number(sheet, "fitness") + self.number(sheet, "vitality")
