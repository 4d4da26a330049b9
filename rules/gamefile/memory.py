"""Keeping what has been worked out about a sheet, for as long as some sheet has the same bytes.

One action asks the same things of a sheet hundreds of times, and the next command asks them again. They are worked out
on a copy that no one changes, so nothing that is kept can go out of date.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec.msgpack import Decoder, encode

from rules.gamefile.library import Library
from rules.sheet import Pool, Sheet

MAX_KEPT, MAX_KEPT_BYTES = 512, 1_000_000  # of the copies, whose objects take about ten times as much
_DECODER = Decoder(tuple[Sheet, dict[str, Pool]])


class Kept(NamedTuple):
    """A copy of a sheet and of its campaign's pools, with what is known of them."""

    sheet: Sheet
    counters: dict[str, Pool]
    known: dict[Any, Any]


class _Copies(dict[tuple[Library, bytes], Kept]):
    size = 0

    def __missing__(self, key: tuple[Library, bytes]) -> Kept:
        self.size += len(key[1])
        if len(self) >= MAX_KEPT or self.size > MAX_KEPT_BYTES:
            self.clear()
            self.size = len(key[1])
        kept = self[key] = Kept(*_DECODER.decode(key[1]), {})
        return kept


_copies = _Copies()


def kept_of(library: Library, sheet: Sheet, counters: Mapping[str, Pool]) -> Kept:
    """What is known of a sheet as it now is."""
    return _copies[library, encode((sheet, counters))]


def build_of(sheet: Sheet) -> Sheet:
    """A sheet with no name or pools, which all who are built alike have in common."""
    return Sheet("", "", None if sheet.npc else 0, sheet.stats, {}, sheet.items, sheet.effects, sheet.state)
