"""The pools that one roll moves. Nothing is stored until it is over, so its formulas see them as they were."""

from collections.abc import Mapping

from rules.fields import MAX_VALUE
from rules.gamefile.model import GameFile
from rules.gamefile.values import Values
from rules.markup import code
from rules.refusal import Refusal


def _reads_badly(amount: int, name: str) -> bool:
    """As "1 bennies" and "2 slots 3" do."""
    return name[-1].isdecimal() or (amount == 1 and name.endswith("s") and not name.endswith(("ss", "us")))


def takes(amount: int, name: str) -> str:
    """The start of a sentence about a cost."""
    return (
        f"{name.capitalize()}: that takes {amount:,}" if _reads_badly(amount, name) else f"That takes {amount:,} {name}"
    )


def paid_words(amount: int, name: str, level: int) -> str:
    """What was spent of a pool, or if negative taken on, and where that leaves it."""
    if _reads_badly(abs(amount), name):
        return f"{name.capitalize()}: " + (
            f"spent {amount:,}, and {level:,} left" if amount > 0 else f"{-amount:+,}, now {level:,}"
        )
    return f"Spent {amount:,} {name}, {level:,} left" if amount > 0 else f"Took {-amount:,} {name}, now {level:,}"


class PoolChanges:
    """One roll's changes to pools, before they are stored."""

    def __init__(self, game: GameFile, values: Values) -> None:
        self._pools, self._values = game.pools, values
        self.levels: dict[str, int] = {}  # of those that have moved
        self.paid: dict[str, int] = {}

    def holds(self, key: str) -> bool:
        """Whether there is anywhere to keep that pool."""
        return self._pools[key].shared or self._values.sheet is not None

    def level(self, key: str) -> int:
        """A pool's value, with the changes so far."""
        return self.levels.get(key, self._values[key])

    def _standing(self, key: str) -> tuple[int, int, int]:
        low, high = self._values.limits(self._pools[key])
        return low, self.level(key), MAX_VALUE if high is None else high

    def obstacle(self, cost: Mapping[str, int]) -> str:
        """Why a cost cannot be paid, if it cannot."""
        for key, amount in cost.items():
            if not amount:
                continue
            pool, sheet = self._pools[key], self._values.sheet
            if not self.holds(key):
                return f"That costs {pool.name}, so it needs a character. Make one with {code('/sheet new')}."
            low, level, high = self._standing(key)
            holder = sheet.name if sheet and not pool.shared else "the GM" if pool.holder == "gm" else "the party"
            if level - amount < low:
                return f"{takes(amount, pool.name)}, and {holder} has {level - low:,} to spend."
            if level - amount > high:
                return f"That adds {-amount:,} {pool.name}, and {holder} has room for {high - level:,}."
        return ""

    def pay(self, cost: Mapping[str, int]) -> None:
        """Pays a cost."""
        if obstacle := self.obstacle(cost):
            raise Refusal(obstacle)
        for key, amount in cost.items():
            if amount:
                self.shift(key, -amount)
                self.paid[key] = self.paid.get(key, 0) + amount

    def shift(self, key: str, amount: int) -> int:
        """Stops at the pool's limits, and returns how far it moved."""
        low, level, high = self._standing(key)
        moved = max(low, min(level + amount, high)) - level
        if moved:
            self.levels[key] = level + moved
        return moved
