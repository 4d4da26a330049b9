"""Points that are spent and regained."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from rules.fields import MAX_VALUE
from rules.markup import code
from rules.refusal import Refusal
from rules.sheet import Pool, Sheet

HEALTH = "health"  # as a name for a track of harm, it runs the other way


@dataclass(frozen=True)
class PoolRule:
    """What a game says about one pool."""

    id: str
    name: str
    full: Callable[[Sheet], int | None] = lambda sheet: None  # the maximum, where the sheet gives none
    aliases: tuple[str, ...] = ()
    fixed: bool = False  # a sheet cannot give its own maximum
    capped: bool = True  # False lets it pass its maximum, which is then only what a refill restores
    starts_empty: bool = False
    harm: bool = False  # it counts up from 0, and a refill clears it
    lowest: int = 0
    applies: Callable[[Sheet], bool] = lambda sheet: True  # False: only on sheets that give it a figure
    sized: Literal["always", "when over", "never"] = "always"  # whether a lone number on a sheet is also its maximum
    anyones: bool = False  # it is the campaign's, and players may change it too

    @property
    def not_health(self) -> str:
        """The refusal for changing a track of harm by the name health."""
        return (
            f"This game counts {self.name} up, and not health down. Use {code('/heal')} or {code('/damage')}, "
            f"or name {code(self.id)}."
        )


@dataclass(frozen=True)
class Gauge:
    """One pool of one sheet, with its rule."""

    sheet: Sheet
    rule: PoolRule

    @property
    def max(self) -> int | None:
        """Its maximum, if it has one."""
        pool = self.sheet.pools.get(self.rule.id)
        return self.rule.full(self.sheet) if pool is None or pool.max is None else pool.max

    @property
    def ceiling(self) -> int:
        """The most that it can hold."""
        maximum = self.max
        return maximum if self.rule.capped and maximum is not None else MAX_VALUE

    @property
    def value(self) -> int:
        """What it holds."""
        if pool := self.sheet.pools.get(self.rule.id):
            return min(pool.value, self.ceiling)
        return 0 if self.rule.starts_empty or self.rule.harm else self.max or 0

    def __str__(self) -> str:
        return self.label(self.value, self.max)

    def label(self, value: int, most: int | None) -> str:
        """Its name with those figures, as in "Courage 2/3"."""
        return f"{self.rule.name} {value}" + (
            f"/{most}" if self.rule.capped and most is not None and most < MAX_VALUE else ""
        )

    def require(self, amount: int) -> None:
        """Refuses more than it holds."""
        if amount > self.value:
            raise Refusal(f"That takes {amount:,} {self.rule.name}, and {self.sheet.name} has {self.value:,}.")

    def spend(self, amount: int) -> None:
        """Takes points, or refuses."""
        if amount:
            self.require(amount)
            self._store(self.value - amount)

    def gain(self, amount: int) -> int:
        """Adds points. Returns how much of it fitted."""
        gained = min(amount, self.ceiling - self.value)
        self._store(self.value + gained)
        return gained

    def lose(self, amount: int) -> int:
        """Takes points. Unlike spending, stops at the bottom. Returns how much was lost."""
        lost = min(amount, self.value - self.rule.lowest)
        self._store(self.value - lost)
        return lost

    def set(self, value: int, maximum: int | None = None) -> None:
        """Sets its value, and perhaps its maximum, or refuses."""
        name = self.rule.name
        if maximum is not None and self.rule.fixed and maximum != self.max:
            raise Refusal(
                f"The game sets the maximum of {name}. Give the value alone: {code(f'{self.rule.id} {value}')}."
            )
        if maximum is not None and maximum < 0:
            raise Refusal(f"The maximum of {name} cannot be negative.")
        if value < self.rule.lowest:
            raise Refusal(f"{name} cannot go below {self.rule.lowest:,}.")
        ceiling = maximum if maximum is not None and self.rule.capped else self.ceiling
        if value > ceiling:
            raised = "" if self.rule.fixed else f" To raise it: {code(f'/sheet set {self.rule.id} {value}/{value}')}."
            raise Refusal(f"The maximum of {name} is {ceiling:,}, so it cannot be {value:,}.{raised}")
        self._store(value)
        if maximum is not None and not self.rule.fixed:
            self.sheet.pools[self.rule.id].max = maximum

    def refill(self) -> None:
        """Fills it, or clears a track of harm."""
        if not self.rule.harm and self.max is None:
            raise Refusal(f"{self.rule.name} has no maximum to refill to. Use {code('/pool set')}.")
        self._store(0 if self.rule.harm else max(self.value, self.max or 0))

    def _store(self, value: int) -> None:
        self.sheet.pools.setdefault(self.rule.id, Pool(value)).value = value
