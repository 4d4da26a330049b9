"""Difficulties, and how modifiers change them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from rules.fields import whole_number
from rules.icon.modifiers import TARGETING
from rules.markup import code
from rules.modifiers import Bonus, Mods, total
from rules.names import Names
from rules.refusal import Refusal
from rules.rulebook import Rulebook
from rules.tables import Row, reached

MAX_DIFFICULTY = 1000
_NAME_AND_NUMBER = re.compile(r"([a-zA-Z][a-zA-Z ]*)[ (](\d+)\)?")


@dataclass(frozen=True)
class Difficulty:
    """A difficulty, and what has changed it."""

    base: Bonus | None  # None: no difficulty was named
    changes: tuple[Bonus, ...] = ()

    @property
    def value(self) -> int | None:
        """The number to meet, which stops at 0."""
        return None if self.base is None else max(0, self.base.amount + total(self.changes))


@lru_cache(maxsize=128)
def named_difficulties(book: Rulebook) -> Names[Row]:
    """The bands and ranges, to be found by name."""
    rows = (*book["difficulty"], *book["range"])
    return Names("difficulty", (((row.id, *row.names), row) for row in rows))


def base_difficulty(book: Rulebook, text: str | None) -> Bonus | None:
    """Reads a typed difficulty.

    A number, a band or a range. In `Routine (3)`, as the rules write it, the number counts.
    """
    if not text:
        return None
    both = _NAME_AND_NUMBER.fullmatch(text)
    name = named_difficulties(book).find(both[1]).name if both else ""
    number = whole_number(both[2] if both else text)
    if number is None:
        row = named_difficulties(book).find(text)
        return Bonus(row.name, row.number("difficulty"))
    if not 0 <= number <= MAX_DIFFICULTY:
        raise Refusal(f"A difficulty goes from 0 to {MAX_DIFFICULTY:,}, or is a name such as {code('moderate')}.")
    return Bonus(name, number)


def modified(
    book: Rulebook, base: Bonus | None, mods: Mods, others: Iterable[Bonus] = (), *, melee: bool = False
) -> Difficulty:
    """A difficulty with its modifiers."""
    changes = list(others)
    for chosen in mods:
        row = chosen.modifier.row
        if row and "difficulty" in row.values and chosen.modifier.id != TARGETING and row.group != "range":
            changes.append(
                Bonus(str(chosen), chosen.value("melee" if melee and "melee" in row.values else "difficulty"))
            )
    if TARGETING in mods:
        helped = mods.chosen[TARGETING].value("difficulty")
        if base is not None:
            floor = book.number("combat modifiers", TARGETING, "floor")
            helped = min(0, max(helped, floor - base.amount - total(changes)))
        changes.append(Bonus(str(mods.chosen[TARGETING]), helped))
    return Difficulty(base, tuple(changes))


def band_reached(book: Rulebook, result: int) -> Row:
    """The hardest band that a result meets."""
    bands = book["difficulty"].rows
    return reached(bands, result) or bands[0]
