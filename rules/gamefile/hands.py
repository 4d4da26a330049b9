"""A group of dice, as formulas see it."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple, Protocol


class Side(NamedTuple):
    value: int
    letters: str | None = None


class Die(NamedTuple):
    value: int
    letters: str | None
    throws: tuple[int, ...]  # each face that it showed: several where it exploded into itself

    def __str__(self) -> str:
        return "+".join(map(str, self.throws)) if self.letters is None else self.letters or "blank"


class Seen(Protocol):
    """All that a formula can ask of dice, which lets the odds merge rolls that answer alike."""

    def sum(self) -> int: ...
    def best(self, count: int) -> int: ...
    def worst(self, count: int) -> int: ...
    def count(self, low: int, high: int) -> int: ...
    def marks(self, letter: str) -> int: ...


class Hand:
    def __init__(self, dice: Sequence[Die] | Sequence[Side]) -> None:
        self._letters = "\n".join(die.letters for die in dice if die.letters)
        self._values = sorted(die.value for die in dice)

    def sum(self) -> int:
        return sum(self._values)

    def best(self, count: int) -> int:
        return sum(self._values[-count:]) if count > 0 else 0

    def worst(self, count: int) -> int:
        return sum(self._values[:count]) if count > 0 else 0

    def count(self, low: int, high: int) -> int:
        return max(0, bisect_right(self._values, high) - bisect_left(self._values, low))

    def marks(self, letter: str) -> int:
        return self._letters.count(letter)
