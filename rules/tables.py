"""The shape of a table, whether it comes from seeds/ or from a campaign."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby

from msgspec import Struct
from typing_extensions import override

from rules.names import Names

Value = bool | int | str
PLACEHOLDER = re.compile(r"\{([a-z0-9 -]+)(:\+)?\}")


class Column(Struct, frozen=True, forbid_unknown_fields=True):
    """What a table says about one of its values."""

    label: str = ""
    unit: str = ""
    signed: bool = False
    dice: bool = False  # the value is dice notation or a flat number
    hidden: bool = False  # left out of look-ups: the row's text says it better
    limits: tuple[int, int] = (-1000, 1000)  # what /homebrew accepts
    choices: tuple[str, ...] = ()  # the words that /homebrew accepts


class Row(Struct, frozen=True, forbid_unknown_fields=True):
    """One row of a table."""

    id: str  # stable: stored sheets and homebrew refer to it
    name: str
    aliases: tuple[str, ...] = ()
    text: str = ""  # {column} and {column:+} stand for this row's values
    roll: tuple[int, int] | None = None  # the results that pick this row of a random table
    group: str = ""  # as modifiers, two rows of one group exclude each other
    takes: tuple[int, int] | None = None  # as a modifier, the range of the number after the name
    limits: tuple[int, int] | None = None  # overrides the columns' own
    choices: tuple[str, ...] = ()  # overrides the columns' own
    values: dict[str, Value] = {}

    @property
    def names(self) -> tuple[str, ...]:
        """All that it can be called."""
        return (self.name, self.id, *self.aliases)

    @property
    def results(self) -> range:
        """The rolls that pick it."""
        return range(self.roll[0], self.roll[1] + 1) if self.roll else range(0)

    def number(self, column: str = "value") -> int:
        """One of its values, as a number."""
        return int(self.values[column])

    def words(self, column: str = "value") -> str:
        """One of its values, as text."""
        return str(self.values[column])

    @property
    def prose(self) -> str:
        """The text, with today's numbers in it."""

        def filled(match: re.Match[str]) -> str:
            value = self.values.get(match[1], match[0])
            return f"{value:+}" if match[2] and isinstance(value, int) else str(value)

        return PLACEHOLDER.sub(filled, self.text)


class Table(Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """A table of rules, gear or random results."""

    id: str
    name: str
    rows: tuple[Row, ...]
    aliases: tuple[str, ...] = ()
    note: str = ""
    dice: str = ""  # what a random table rolls
    columns: dict[str, Column] = {}

    @property
    def names(self) -> tuple[str, ...]:
        """All that it can be called."""
        return (self.name, self.id, *self.aliases)

    @cached_property
    def by_name(self) -> Names[Row]:
        """Its rows, to be found by name."""
        return Names(f"row of {self.name}", ((row.names, row) for row in self.rows))

    @cached_property
    def by_id(self) -> dict[str, Row]:
        """Its rows, by id."""
        return {row.id: row for row in self.rows}

    def __getitem__(self, row_id: str) -> Row:
        return self.by_id[row_id]

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def rolled(self, result: int) -> Row:
        """The row that a roll picks."""
        return next(row for row in self.rows if row.roll and row.roll[0] <= result <= row.roll[1])

    def spans(self, row: Row) -> list[tuple[int, int]]:
        """The runs of results that pick this row."""
        return [row.roll] if row.roll else []


class LinkedTable(Table, frozen=True):
    """A pack's table. Its rows' dice, and the tables that they name in square brackets, are rolled with them."""


class RemappedTable(Table, frozen=True):
    """A game's random table, in which a campaign has given some results to other rows."""

    moved: dict[int, str] = {}  # result: row id

    @override
    def rolled(self, result: int) -> Row:
        return self[self.moved[result]] if result in self.moved else super().rolled(result)

    @override
    def spans(self, row: Row) -> list[tuple[int, int]]:
        results = sorted(result for each in self.rows for result in each.results)
        runs = (list(run) for picked, run in groupby(results, self.rolled) if picked.id == row.id)
        return [(run[0], run[-1]) for run in runs]


def reached(rows: Iterable[Row], figure: int) -> Row | None:
    """The last of these rows whose `from` column the figure reaches."""
    return next((row for row in reversed(list(rows)) if figure >= row.number("from")), None)
