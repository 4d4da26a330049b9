"""A character."""

from rules.fields import Field
from rules.pools import PoolRule
from rules.sheet import Item, Sheet
from rules.sheet_rules import SheetRules


class ModernRules(SheetRules):
    game = "modern"

    def stat_fields(self) -> list[Field]:
        return []

    def pool_rules(self) -> list[PoolRule]:
        most = self.book.number("inspiration", "most inspiration")
        return [PoolRule("inspiration", "Inspiration", lambda sheet: most, fixed=True, starts_empty=True)]

    def gear_fields(self) -> list[Field]:
        return []

    def condition(self, sheet: Sheet) -> str:
        return "Unhurt"

    def kind_of(self, item: Item) -> str:
        return ""
