"""Keeping what has been worked out about a sheet, for as long as some sheet has the same bytes.

One action asks the same things of a sheet hundreds of times, and the next command asks them again. They are worked out
on a copy that no one changes, so nothing that is kept can go out of date.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec.msgpack import decode, encode
from msgspec.structs import replace

from rules.gamefile.library import Library
from rules.sheet import Pool, Sheet

MAX_KEPT, MAX_KEPT_BYTES = 512, 1_000_000  # of the copies, whose objects take several times as much
MAX_LIBRARIES = 32  # a copy keeps its campaign's packs in memory


class Kept(NamedTuple):
    """A copy of a sheet and of its campaign's pools, with what is known of them."""

    sheet: Sheet
    counters: dict[str, Pool]
    known: dict[Any, Any]


class _Copies(dict[tuple[Library, bytes, bytes], Kept]):
    def __init__(self) -> None:
        self._size, self._libraries = 0, set[Library]()

    def make_room(self, library: Library, size: int) -> None:
        if len(self) >= MAX_KEPT or self._size > MAX_KEPT_BYTES or len(self._libraries) > MAX_LIBRARIES:
            self.clear()
            self._size, self._libraries = 0, set()
        self._size += size
        self._libraries.add(library)


_copies = _Copies()


def kept_of(library: Library, sheet: Sheet, counters: Mapping[str, Pool]) -> Kept:
    """What is known of a sheet as it now is."""
    key = library, encode(sheet), encode(counters) if counters else b""
    if (kept := _copies.get(key)) is None:
        _copies.make_room(library, len(key[1]) + len(key[2]))
        pools = decode(key[2], type=dict[str, Pool]) if counters else {}
        kept = _copies[key] = Kept(decode(key[1], type=type(sheet)), pools, {})
    return kept


def build_of(sheet: Sheet) -> Sheet:
    """A sheet with no name or pools, which all who are built alike have in common."""
    return replace(sheet, id="", name="", owner=None if sheet.npc else 0, pools={}, made_in=0)
