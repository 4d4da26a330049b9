"""How tables are laid out on a page: in two halves, side by side, or one below another."""

import re
from itertools import pairwise

from bot.engine.files.parts import Part
from bot.engine.files.reading import Line
from bot.features.homebrew.spans import ROLLED_LINE, Span, dice_named, read_span
from rules.names import fold


def separated(part: Part) -> list[Part]:
    """Each table in a grid, with one row a line."""
    return [table for each in _stacked(part) for table in _across(each)]


def _roll(line: Line) -> Span | None:
    found = ROLLED_LINE.fullmatch(line.cells[0])
    return read_span("", found["roll"]) if found else None


def _stacked(part: Part) -> list[Part]:
    """Another table starts where a line with no roll is followed by the first roll again."""
    rolls = [(index, roll.low) for index, line in enumerate(part.lines) if (roll := _roll(line))]
    if 2 * len(rolls) < len(part.lines):
        return [part]
    starts = [
        before + 1 for (before, last), (after, low) in pairwise(rolls) if after > before + 1 and low <= 3 and low < last
    ]
    if not starts:
        return [part]
    pieces = [part.lines[start:end] for start, end in pairwise([0, *starts, len(part.lines)])]
    return [Part(part.title if _roll(lines[0]) else " ".join(lines[0].filled), lines) for lines in pieces]


def _across(part: Part) -> list[Part]:
    start = next((index for index, line in enumerate(part.lines) if read_span("", line.cells[0])), None)
    if start is None:
        return [part]
    above, rows = part.lines[:start], part.lines[start:]
    header = above[-1] if above and len(above[-1].filled) > 1 else Line(0, [])
    used = [column for column in range(max(len(row.cells) for row in rows)) if any(row.cell(column) for row in rows)]
    for size in (size for size in range(2, len(used) // 2 + 1) if len(used) % size == 0):
        blocks = [used[first : first + size] for first in range(0, len(used), size)]
        headings = [Line(header.number, [*map(header.cell, block)]) for block in blocks]
        bodies = [[line for row in rows if (line := Line(row.number, [*map(row.cell, b)])).filled] for b in blocks]
        rolled = [(span, line) for body in bodies for line in body if (span := read_span("", line.cells[0]))]
        if len(rolled) < sum(map(len, bodies)):
            continue
        rolled.sort(key=lambda pair: pair[0].low or 100)
        steps = [after.low - before.high for (before, _), (after, _) in pairwise(rolled) if after.low]
        alike = len({fold(heading.cells[0]) for heading in headings}) == 1
        if alike and all(step == 1 or (step > 0 and header.cell(0)) or step == 5 for step in steps):
            top = [*above[:-1], headings[0]] if header.cells else above
            return [Part(part.title, [*top, *(line for _, line in rolled)])]
        if all(dice_named(heading.cells[0]) or re.match("roll", fold(heading.cells[0])) for heading in headings):
            return [Part(top.cells[1], [top, *body]) for top, body in zip(headings, bodies, strict=True)]
    return [part]
