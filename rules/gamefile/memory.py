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


class Kept(NamedTuple):
    """A copy of a sheet and of its campaign's pools, with what is known of them."""

    sheet: Sheet
    counters: dict[str, Pool]
    known: dict[Any, Any]


class _Copies(dict[tuple[Library, bytes, bytes], Kept]):
    size = 0


_copies = _Copies()


def kept_of(library: Library, sheet: Sheet, counters: Mapping[str, Pool]) -> Kept:
    """What is known of a sheet as it now is."""
    key = library, encode(sheet), encode(counters) if counters else b""
    if (kept := _copies.get(key)) is None:
        if len(_copies) >= MAX_KEPT or _copies.size > MAX_KEPT_BYTES:
            _copies.clear()
            _copies.size = 0
        _copies.size += len(key[1]) + len(key[2])
        pools = decode(key[2], type=dict[str, Pool]) if counters else {}
        kept = _copies[key] = Kept(decode(key[1], type=type(sheet)), pools, {})
    return kept


def build_of(sheet: Sheet) -> Sheet:
    """A sheet with no name or pools, which all who are built alike have in common."""
    return replace(sheet, id="", name="", owner=None if sheet.npc else 0, pools={}, made_in=0)
