"""Finding the table in what a GM brings: a workbook, Foundry's JSON, Markdown, CSV or plain text."""

import re
from collections import Counter

from msgspec.structs import replace

from bot.engine.files.markdown import Page, has_table, is_markdown, read_page
from bot.engine.files.parts import Part, chosen
from bot.engine.files.reading import Line, decoded
from bot.engine.files.workbooks import is_workbook, workbook_parts
from bot.features.homebrew.spans import dice_named
from bot.features.homebrew.table_foundry import is_json, roll_tables, rows_of
from bot.features.homebrew.table_layouts import tables_in
from bot.features.homebrew.table_reading import NO_DICE, Reading, from_part, from_rolls, lines_of
from rules.markup import clean, counted, quoted
from rules.names import fold
from rules.refusal import Refusal

_HTML_TABLE = re.compile(r"^[ \t]*+<table\b", re.IGNORECASE | re.MULTILINE)
_DIE_SIZES = (4, 6, 8, 10, 12, 20, 30, 100)
_NOT_ROLLS = re.compile(r"le?ve?l|rank|tier|day|round|step|size|score|cost|name", re.IGNORECASE)


def read_file(data: bytes, filename: str, name: str, dice: str, part: str = "") -> Reading:
    if is_workbook(data):
        return _with_count(_one_of(workbook_parts(data), name, dice, part))
    return read_text(decoded(data), name, dice, part, filename)


def read_text(text: str, name: str, dice: str = "", part: str = "", filename: str = "") -> Reading:
    """`dice` may be empty, to have them worked out, or NO_DICE. `part` picks one of several tables."""
    if is_json(text, filename):
        tables = roll_tables(text)
        titles = [clean(table.name or "") for table in tables]
        index = chosen(titles, part, "table", name)
        found = rows_of(tables[index], "" if fold(dice) == NO_DICE else dice)
        reading = from_rolls(name, found.rows, dice or found.dice)
        return reading._replace(notes=[*_which(titles, index), *found.notes])
    spreadsheet = filename.lower().endswith((".csv", ".tsv"))
    if _HTML_TABLE.search(text) and not has_table(text):
        raise Refusal("That table is HTML. Copy it from a browser into a spreadsheet, and attach that.")
    if is_markdown(text, filename):
        page = read_page(text)
        if parts := _on_page(page, spreadsheet):
            reading = _with_count(_one_of(parts, name, dice, part))
            if page.prose and (page.tables or page.lists):
                reading.notes.append(f"Passed over {counted(len(page.prose), 'line')} of other text.")
            return reading
    return _one_of([Part("", lines_of(text, spreadsheet))], name, dice, part)


def _with_count(reading: Reading) -> Reading:
    """`d6` as `1d6`. CSV and text keep their own spelling, since an export must read back as it was."""
    dice = reading.table.dice.lower()
    return reading._replace(table=replace(reading.table, dice=f"1{dice}" if dice.startswith("d") else dice))


def read_or_refusal(text: str, name: str, dice: str, part: str) -> Reading | Refusal:
    """A worker passes on only the words of a refusal that is raised, and a form wants its choices too."""
    try:
        return read_text(text, name, dice, part)
    except Refusal as refusal:
        return refusal


def _on_page(page: Page, spreadsheet: bool) -> list[Part]:
    """Beside a table, a list is a note unless its title names dice."""
    tables = [_as_shown(table) for table in page.tables]
    if spreadsheet:
        return tables
    lists = [each for each in page.lists if not tables or dice_named(each.title)]
    prose = "\n".join(line.cells[0] for line in page.prose)
    parts = sorted([*tables, *lists], key=lambda each: each.lines[0].number)
    return parts or ([Part("", lines_of(prose + "\n"))] if prose else [])


def _as_shown(table: Part) -> Part:
    """Markdown gives even a single column a header, and pages head their rolls in any language."""
    header, *rows = table.lines
    if rows and all(len(line.filled) == 1 for line in table.lines):
        return Part(table.title or header.filled[0], [Line(row.number, row.filled) for row in rows])
    counts = [row.cells[0] for row in rows] == [str(number) for number in range(1, len(rows) + 1)]
    if (
        counts
        and len(rows) in _DIE_SIZES
        and not dice_named(header.cells[0])
        and not _NOT_ROLLS.search(header.cells[0])
    ):
        return Part(table.title, [Line(header.number, ["roll", *header.cells[1:]]), *rows])
    return table


def _one_of(parts: list[Part], name: str, dice: str, wanted: str) -> Reading:
    tables = tables_in(parts)
    shared = Counter(table.title for table in tables)
    titles = [_title(table, shared[table.title] > 1) for table in tables]
    index = chosen(titles, wanted, "table", name)
    reading = from_part(name, tables[index], dice)
    return reading._replace(notes=[*_which(titles, index), *reading.notes])


def _title(table: Part, shared: bool) -> str:
    heading = next((cell for line in table.lines[:1] for cell in line.filled if not dice_named(cell)), "")
    return ": ".join(filter(None, [table.title, heading])) if shared or not table.title else table.title


def _which(titles: list[str], index: int) -> list[str]:
    return [f"Took {quoted(titles[index])}, of {len(titles):,} tables."] if len(titles) > 1 else []
