"""A campaign's own table, from lines of text or from columns."""

import re
from collections import Counter
from typing import NamedTuple

from bot.engine.files.reading import Line, decoded, grid, located, refuse_date, separator_of, text_lines, under
from bot.features.homebrew.spans import SPAN, Span, is_dice, reach, read_span, settled
from bot.features.homebrew.table_checks import check_size, check_table
from rules.fields import whole_number
from rules.markup import code, quoted
from rules.names import LONGEST_NAME, fold, new_name
from rules.refusal import Refusal
from rules.tables import Column, Row, Table, Value

NO_DICE = "none"
_OWN_COLUMNS = 4  # two for the rolls, the name and the text
_ROLL_HEADINGS = ("roll", "rolls", "dice", "die", "d%", "dieroll", "diceroll", "#")
_BOUND_HEADINGS = (("from", "to"), ("min", "max"), ("low", "high"))
_NAME_HEADINGS = ("name", "result", "entry", "item", "encounter", "event")
_TEXT_HEADINGS = ("text", "description")
_ROLLED_LINE = re.compile(
    rf"(?P<roll>{SPAN.pattern})(?:[:)]\s*|\.(?!\d)\s*|\s+(?:[-–—=:]\s+)?|$)(?P<rest>.*)", re.IGNORECASE
)
_ROW_BREAK = re.compile(r",\s+(?=\d+(?:[-–]\d+)?[:.)]?\s)")


class Reading(NamedTuple):
    table: Table
    passed_over: list[Line]  # what stood above the rows, and was taken for a title or a header


class _Entry(NamedTuple):
    place: str
    span: Span | None
    name: str
    text: str = ""
    values: tuple[tuple[str, Value], ...] = ()


class _Parts(NamedTuple):
    entries: list[_Entry]
    above: list[Line]
    dice: str = ""
    columns: tuple[str, ...] = ()
    bare: bool = False  # a list of results, and nothing else


def read_file(data: bytes, filename: str, name: str, dice: str) -> Reading:
    return read_table(name, decoded(data), dice, spreadsheet=filename.lower().endswith((".csv", ".tsv")))


def read_table(name: str, text: str, dice: str = "", *, spreadsheet: bool = False) -> Reading:
    """`dice` may be empty, to have them worked out, or NO_DICE."""
    look_up = fold(dice) == NO_DICE
    if "\n" not in text.strip() and not spreadsheet:
        text = "\n".join(_split_line(text.strip()))
    lines = _columns(text, spreadsheet)
    if lines and any(len(line.filled) > 1 for line in lines):
        parts = _from_columns(lines, look_up)
    else:
        lines = [Line(line.number, line.filled) for line in lines] if lines else text_lines(text)
        parts = _from_lines(name, lines, look_up)
    entries = parts.entries
    check_size(len(entries), len(parts.columns))
    dice = "" if look_up else dice or parts.dice
    spans = [entry.span for entry in entries if entry.span]
    if not spans and not look_up and (dice or parts.bare):
        spans = _numbered(entries, dice)
    if spans:
        spans, dice = settled(spans, dice)
    rows = tuple(_row(entry, spans[index] if spans else None) for index, entry in enumerate(entries))
    table = Table(fold(name), name, rows, dice=dice, columns={key: Column(label=key) for key in parts.columns})
    check_table(table, [entry.place for entry in entries])
    return Reading(table, parts.above)


def _split_line(line: str) -> list[str]:
    """A command's option cannot hold line ends."""
    if separator := next((each for each in ";|" if each in line), None):
        return line.split(separator)
    return _ROW_BREAK.split(line) if _ROLLED_LINE.fullmatch(line) else line.split(",")


def _columns(text: str, spreadsheet: bool) -> list[Line] | None:
    """Prose has commas too, so outside a spreadsheet they split cells only after a roll or a known heading."""
    separator, plain = separator_of(text), text_lines(text)
    split = [line.cells[0].partition(separator)[0].strip(' "') for line in plain if separator in line.cells[0]]
    if any(fold(cell) in (*_ROLL_HEADINGS, *_NAME_HEADINGS, "sep=") or is_dice(cell) for cell in split[:3]):
        return grid(text)
    if 2 * len(split) > len(plain):
        certain = spreadsheet or separator in "\t|" or all(map(SPAN.fullmatch, split[1:] or split))
        return grid(text) if certain else None
    return grid(text) if spreadsheet and not split and '"' in text else None


def _from_lines(name: str, lines: list[Line], look_up: bool) -> _Parts:
    matches = [None if look_up else _ROLLED_LINE.fullmatch(line.cells[0]) for line in lines]
    start = next((index for index, match in enumerate(matches) if match), 0)
    rolled = 2 * sum(map(bool, matches)) > len(lines) - min(start, 3) and any(matches)
    if not rolled:
        titles = (fold(name), *_NAME_HEADINGS)
        start = next(
            (n for n, line in enumerate(lines) if fold(line.cells[0]) not in titles and not is_dice(line.cells[0])), 0
        )
    entries = []
    for line, match in zip(lines[start:], matches[start:], strict=True):
        span = _span(line, match["roll"] if match else line.cells[0]) if rolled else None
        words = match["rest"] if match and rolled else re.sub(r"^[-*•]\s+", "", line.cells[0])
        row_name, text = [*re.split(r":\s+", words, maxsplit=1), ""][:2]
        entries.append(_Entry(line.place, span, row_name, text))
    dice = _dice_among([word for line in lines[:start] for word in (line.cells[0], *line.cells[0].split())])
    return _Parts(entries, lines[:start], dice, bare=not any(entry.text for entry in entries))


def _dice_among(cells: list[str]) -> str:
    return next((cell.strip("():") for cell in cells if is_dice(cell.strip("():"))), "") if cells else ""


def _span(line: Line, text: str) -> Span:
    span = read_span(line.place, text)
    if span is None:
        with located(line.place):
            refuse_date(text, "1 to 3")
            fault = f"{quoted(text)} is not a roll" if text else "it has no roll"
            raise Refusal(f"{fault}. Each row needs one, such as {code('4')} or {code('1-3')}.")
    return span


def _is_roll_heading(cell: str) -> bool:
    return fold(cell) in _ROLL_HEADINGS or is_dice(cell)


def _header(lines: list[Line]) -> tuple[Line | None, list[Line]]:
    """And the rows. A title is told from the header by having fewer cells than the rows do."""
    usual = Counter(len(line.filled) for line in lines if len(line.filled) > 1).most_common(1)[0][0]
    for index, line in enumerate(lines):
        known = any(_is_roll_heading(cell) or fold(cell) in _NAME_HEADINGS for cell in line.filled[:2])
        if SPAN.fullmatch(line.cells[0]):
            return None, lines[index:]
        if len(line.filled) >= usual or (known and len(line.filled) > 1):
            if known or all(whole_number(cell) is None for cell in line.cells):
                return line, under(line, lines)
            return None, lines[index:]
    return None, lines


def _roll_columns(header: Line | None, rows: list[Line]) -> list[int]:
    headings = [fold(cell) for cell in header.cells] if header else []
    if headings[:2] == ["name", "text"]:  # an exported look-up table, whatever its other columns are called
        return []
    if tuple(headings[:2]) in _BOUND_HEADINGS:
        return [0, 1]
    if header and _is_roll_heading(header.cells[0]):
        return [0]
    named = [column for column, cell in enumerate(header.cells if header else []) if _is_roll_heading(cell)]
    for column in [*named, *([] if headings[:1] == ["name"] else [0])]:
        spans = [span for line in rows if (span := read_span("", line.cell(column)))]
        # Under a heading such as Level or Dice, single numbers are just values.
        rolled = (
            not header
            or (column in named and headings[column] != "dice")
            or any(span.low != span.high for span in spans)
        )
        if rolled and 2 * len(spans) > len(rows):
            return [column]
    return []


def _name_column(headings: dict[int, str], columns: list[int], rows: list[Line], rolled: bool) -> int | None:
    """By its heading, or else the first. A rolled result is words, where the table has any."""

    def rank(column: int) -> tuple[bool, ...]:
        heading = headings.get(column)
        figures = rolled and all(whole_number(line.cell(column)) is not None for line in rows)
        return (
            heading != "name",
            figures,
            heading not in _NAME_HEADINGS or (not rolled and heading == "result"),
            heading in _TEXT_HEADINGS,
        )

    return min(columns, key=rank, default=None)


def _from_columns(lines: list[Line], look_up: bool) -> _Parts:
    header, rows = _header(lines)
    check_size(len(rows), len(header.filled) - _OWN_COLUMNS if header else 0)
    rolls = [] if look_up else _roll_columns(header, rows)
    width = max(len(line.cells) for line in lines)
    others = [column for column in range(width) if column not in rolls and (not header or header.cell(column))]
    headings = {column: fold(header.cell(column)) for column in others} if header else {}
    named = _name_column(headings, others, rows, bool(rolls))
    others = [column for column in others if column != named]
    texts = [column for column in others if headings[column] in _TEXT_HEADINGS][:1] if header else others
    valued = [column for column in others if column not in texts and any(line.cell(column) for line in rows)]
    labels = _labels(header, valued) if header else {}
    entries = []
    for line in rows:
        for column in rolls:
            _span(line, line.cell(column) or line.cell(rolls[0]))
        span = _span(line, " to ".join(filter(None, map(line.cell, rolls)))) if rolls else None
        values = tuple((label, _value(line.cell(column))) for column, label in labels.items() if line.cell(column))
        entries.append(
            _Entry(
                line.place,
                span,
                "" if named is None else line.cell(named),
                ", ".join(filter(None, map(line.cell, texts))),
                values,
            )
        )
    above = [line for line in lines if rows and line.number < rows[0].number]
    heading = header.cells[rolls[0]] if header and rolls else ""
    return _Parts(entries, above, _dice_among([heading, *heading.split()]), tuple(labels.values()))


def _labels(header: Line, columns: list[int]) -> dict[int, str]:
    with located(header.place):
        labels = {column: new_name(header.cell(column), "heading").lower() for column in columns}
        for key, count in Counter(map(fold, labels.values())).items():
            if count > 1:
                raise Refusal(f"two columns are called {quoted(key)}.")
    return dict(sorted(labels.items(), key=lambda pair: pair[1]))  # as the store keeps them


def _value(cell: str) -> Value:
    number = whole_number(cell)
    return " ".join(cell.split()) if number is None else number


def _numbered(entries: list[_Entry], dice: str) -> list[Span]:
    low, high = reach(dice) if dice else (1, len(entries))
    if high - low + 1 != len(entries):
        raise Refusal(
            f"{dice} has {high - low + 1:,} results, for {len(entries):,} rows. "
            f"Start each row with its roll, as in {code('1-3 Rain')}."
        )
    return [Span(entry.place, roll, roll) for roll, entry in enumerate(entries, low)]


def _row(entry: _Entry, span: Span | None) -> Row:
    name, text = " ".join(entry.name.split()), " ".join(entry.text.split())
    if span and len(name) > LONGEST_NAME:
        name, text = "", ": ".join(filter(None, [name, text]))
    return Row(name, name, text=text, roll=(span.low, span.high) if span else None, values=dict(entry.values))
