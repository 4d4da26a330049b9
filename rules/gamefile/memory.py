"""Keeping what has been worked out about a sheet for as long as the sheet stays the same.

One action asks the same things of a sheet hundreds of times, and comparing its bytes is far quicker.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec.msgpack import decode, encode

from rules.gamefile.library import Library
from rules.sheet import Pool, Sheet

MAX_SHEETS, MAX_BUILDS, MAX_BUILD_BYTES = 64, 128, 16_000


class Build(NamedTuple):
    """A copy of a sheet with no name or pools, which no one changes. All who are built alike share it."""

    mark: bytes
    sheet: Sheet
    known: dict[Any, Any]


class Kept(NamedTuple):
    """What is known of one sheet as it now is."""

    held: tuple[object, ...]  # so that nothing else takes their ids
    mark: bytes
    known: dict[Any, Any]
    build: Build


_sheets: dict[tuple[int, int, int], Kept] = {}
_builds: dict[tuple[Library, bytes], Build] = {}


def kept_of(library: Library, sheet: Sheet, counters: Mapping[str, Pool]) -> Kept:
    """What is known of a sheet as it now is."""
    key, mark = (id(sheet), id(counters), id(library)), encode((sheet, counters))
    if (kept := _sheets.get(key)) and kept.mark == mark:
        return kept
    if len(_sheets) >= MAX_SHEETS:
        _sheets.clear()
    kept = _sheets[key] = Kept((sheet, counters, library), mark, {}, _build_of(library, sheet, kept and kept.build))
    return kept


def _build_of(library: Library, sheet: Sheet, last: Build | None) -> Build:
    mark = encode(Sheet("", "", None if sheet.npc else 0, sheet.stats, {}, sheet.items, sheet.effects, sheet.state))
    if build := last if last and last.mark == mark else _builds.get((library, mark)):
        return build
    if len(_builds) >= MAX_BUILDS:
        _builds.clear()
    build = Build(mark, decode(mark, type=Sheet), {})
    if len(mark) <= MAX_BUILD_BYTES:
        _builds[library, mark] = build
    return build
