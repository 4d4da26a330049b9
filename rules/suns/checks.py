"""A d20 at or under the goal, and the margin that it gives."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

from rules.dice.source import Source
from rules.modifiers import Bonus, total
from rules.rulebook import Rulebook
from rules.tables import Row, reached

SIDES = 20
FACES = range(1, SIDES + 1)
MAX_GOAL = MAX_MARGIN = 100  # far past play, and they bound the search for the best split


def die_margin(book: Rulebook, face: int) -> int:
    """The margin that a face gives."""
    table = book["success margins"]
    return (reached(table, face) or table.rows[0]).number("margin")


class Roll(NamedTuple):
    """A goal that has been rolled."""

    goal: "Goal"
    dice: tuple[int, ...] = ()  # none for a habit
    parts: tuple[Bonus, ...] = ()  # of the margin
    critical: bool = False
    fumble: bool = False

    @property
    def margin(self) -> int:
        """Its margin, which for a failure is 0."""
        return min(total(self.parts), MAX_MARGIN)

    @property
    def success(self) -> bool:
        """Whether it succeeded."""
        return bool(self.parts)


@dataclass(frozen=True)
class Goal:
    """A check before its die."""

    book: Rulebook
    label: str
    parts: tuple[Bonus, ...]
    marked: Row | None = None  # as easy, moderate or hard
    skill: int = 0
    from_map: tuple[str, ...] = ()

    @property
    def habit(self) -> Row | None:
        """The kind of check that the skill passes by habit. Set where it succeeds unrolled."""
        return self.marked if self.marked and self.skill >= self.marked.number("skill") else None

    @property
    def value(self) -> int:
        """The number to roll at or under."""
        return min(total(self.parts), MAX_GOAL)

    def plus(self, *bonuses: Bonus) -> "Goal":
        """With more modifiers."""
        return replace(self, parts=(*self.parts, *bonuses))

    def opposed(self) -> "Goal":
        """Without habit, which passes no opposed check."""
        return replace(self, marked=None)

    def roll(self, source: Source, purpose: str) -> Roll:
        """Rolls it."""
        if self.habit:
            return Roll(self, parts=(Bonus("habit", self.habit.number("margin")),))
        dice = source.draw(1, SIDES, purpose)
        if not self._succeeds(dice[0]):
            if self._needs_confirming(dice[0]):
                dice = [*dice, *source.draw(1, SIDES, purpose)]
            return Roll(self, tuple(dice), fumble=self._fumbles(*dice))
        parts = self._opening(dice[0])
        while self._chains(dice[-1]):
            dice = [*dice, *source.draw(1, SIDES, purpose)]
            if self._succeeds(dice[-1]):
                parts.append(Bonus("critical", die_margin(self.book, dice[-1])))
        return Roll(self, tuple(dice), tuple(parts), critical=self._is_critical(dice[0]))

    def chance(self) -> float:
        """The chance of success."""
        return 1 if self.habit else sum(map(self._succeeds, FACES)) / SIDES

    def critical_chance(self) -> float:
        """The chance of a critical."""
        return 0 if self.habit else sum(map(self._is_critical, FACES)) / SIDES

    def fumble_chance(self) -> float:
        """The chance of a fumble."""
        pairs = ((face, second) for face in FACES if not self._succeeds(face) for second in FACES)
        return 0 if self.habit else sum(self._fumbles(*pair) for pair in pairs) / SIDES**2

    def margins(self) -> dict[int, float]:
        """The chance of each margin, where 0 is a failure."""
        if self.habit:
            return {self.habit.number("margin"): 1}
        found: defaultdict[int, float] = defaultdict(float)
        outcomes = [(face, total(self._opening(face)) * self._succeeds(face), 1 / SIDES) for face in FACES]
        while outcomes:
            face, margin, chance = outcomes.pop()
            if self._chains(face) and margin < MAX_MARGIN:
                added = ((each, die_margin(self.book, each) * self._succeeds(each)) for each in FACES)
                outcomes += [(each, margin + more, chance / SIDES) for each, more in added]
            else:
                found[min(margin, MAX_MARGIN)] += chance
        return dict(found)

    @property
    def _second_edition(self) -> bool:
        return self.book.setting("edition") == "second"

    def _face(self, rule: str) -> int:
        second = self.book["second edition checks"].by_id if self._second_edition else {}
        return (second.get(rule) or self.book["suns checks"][rule]).number()

    def _succeeds(self, face: int) -> bool:
        return face < self._face("sure failure") and face <= max(self.value, self._face("sure success"))

    def _is_critical(self, face: int) -> bool:
        return face == min(self.value, self._face("highest critical")) and self._succeeds(face)

    def _chains(self, face: int) -> bool:
        return not self._second_edition and self._is_critical(face)

    def _needs_confirming(self, face: int) -> bool:
        return not self._second_edition and face >= self._face("sure failure")

    def _fumbles(self, face: int, second: int = 0) -> bool:
        if self._second_edition:
            return face >= self._face("fumble")
        return self._needs_confirming(face) and not self._succeeds(second)

    def _opening(self, face: int) -> list[Bonus]:
        """The margin of the first die, had it succeeded."""
        high = self.book["suns checks"]["high goals"]
        steps = max(0, (self.value - high.number()) // high.number("step") + 1)
        parts = [Bonus("", die_margin(self.book, face)), Bonus("high goal", steps * high.number("bonus"))]
        if self._second_edition and self._is_critical(face):
            parts.append(Bonus("critical", total(parts) * (self._face("critical multiplier") - 1)))
        return parts


def net_margins(own: Goal, other: Goal) -> dict[int, float]:
    """The chance of each difference between two margins."""
    found: defaultdict[int, float] = defaultdict(float)
    theirs = other.margins()
    for margin, chance in own.margins().items():
        for their_margin, their_chance in theirs.items():
            found[margin - their_margin] += chance * their_chance
    return dict(found)
