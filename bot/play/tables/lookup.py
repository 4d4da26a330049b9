"""/table."""

import asyncio
import re
from collections.abc import Iterator

from bot.play.core.context import Context
from bot.play.core.job import Job
from bot.play.core.reply import MOST_CHOICES, Button, Choice, Menu, Reply
from bot.play.core.use_case import job, writes
from bot.play.tables import shelf
from bot.play.tables.layout import pages, row_line
from bot.play.tables.shelf import Shelved
from rules.dice import is_amount, roll_amount
from rules.fields import whole_number
from rules.markup import counted, italic, plain, quoted
from rules.names import Names, fold
from rules.refusal import Refusal
from rules.tables import Row, Table

MOST_HITS = 12
DICE_IN_TEXT = re.compile(r"(?<![\w.])\d*[dD](?:\d+|%)(?:[+\-*]\d+(?:[dD]\d+)?)*(?![\w.]\w)")


@job("table", private=True)
async def look_up(work: Job, name: str, row: str | None = None, page: int = 0) -> Reply:
    found = await work.read(lambda ctx: shelf.named(ctx, name) or shelf.everything(ctx))
    if isinstance(found, list):  # a campaign may have 200,000 rows of its own to go through
        return await asyncio.to_thread(_search, found, f"{name} {row or ''}".strip())
    reply = _page(found, row, page or 1, shareable=True)
    reply.edit = bool(page)
    return reply


@writes("table.share")
def share(ctx: Context, name: str, row: str | None = None, page: int = 1) -> Reply:
    found = shelf.named(ctx, name)
    if found is None:
        return _search(shelf.of_games(ctx), f"{name} {row or ''}".strip(), public=True)
    reply = _page(found, row, page, shareable=False)
    if found.own and not found.own.shared and not row:
        found.own.shared = True
        reply.lines.append(italic("Players can look this table up from now on."))
    return reply


def _row(table: Table, text: str) -> Row:
    """By its place (for buttons), its name, its roll, or words that only it has."""
    if re.fullmatch(r"#\d{1,4}", text, re.ASCII) and int(text[1:]) < len(table.rows):
        return table.rows[int(text[1:])]
    number = whole_number(text)
    rolled = (row for row in table for low, high in table.spans(row) if number is not None and low <= number <= high)
    found = next(rolled, None) or table.by_name.get(text)
    containing = [row for row in table if _matches(text, _words(table, row))]
    if found is None and len(containing) != 1:
        raise table.by_name.unknown(text)
    return found or containing[0]


def _page(found: Shelved, row: str | None, page: int, *, shareable: bool) -> Reply:
    table = found.table
    reply = Reply(table.name, facts={"table": table.name, "row": None, "rows": len(table.rows)}, footer=found.source)
    place = None
    if row:
        chosen = _row(table, row)
        place = f"#{table.rows.index(chosen)}"
        reply.lines = [row_line(table, chosen), *([italic(table.note)] if table.note else [])]
        reply.facts = (
            {key.replace(" ", "_"): value for key, value in chosen.values.items()}
            | reply.facts
            | {"row": chosen.name or chosen.text}
        )
    else:
        book = pages(table)
        page = min(page, len(book))
        reply.lines = book[page - 1]
    if shareable:
        reply.buttons.append(Button("Share", share(found.ref, place, page)))
    if table.dice:
        reply.buttons.append(Button("Roll", roll(found.ref), "primary"))
    if row:
        reply.buttons.append(Button("Whole table", look_up(found.ref)))
    else:
        reply.paged(
            page,
            len(book),
            lambda number: look_up(found.ref, page=number) if shareable else share(found.ref, page=number),
        )
    return reply


def _words(table: Table, row: Row) -> str:
    return fold(" ".join([*row.names, plain(row_line(table, row))]))


def _matches(words: str, folded: str) -> bool:
    keys = [key for word in words.split() if (key := fold(word))]
    return bool(keys) and all(key in folded for key in keys)


def _hits(tables: list[Shelved], words: str) -> Iterator[tuple[int, Shelved, Row | None]]:
    """With a rank: a row's own name is best, then its text, then its table's name and note."""
    for found in tables:
        table = found.table
        heading = fold(" ".join(table.names))
        for row in table:
            text = _words(table, row)
            if fold(words) in map(fold, row.names):
                yield 0, found, row
            elif _matches(words, text):
                yield 1 if _matches(words, fold(" ".join(row.names))) else 2, found, row
            elif _matches(words, heading + text) and not _matches(words, heading):
                yield 3, found, row
        if _matches(words, heading + fold(table.note)):
            yield 1 if _matches(words, heading) else 4, found, None


def _search(tables: list[Shelved], words: str, *, public: bool = False) -> Reply:
    hits = sorted(_hits(tables, words), key=lambda hit: hit[0])
    if not hits:
        raise Names("table or rule", ((each.table.names, each) for each in tables)).unknown(words)
    reply = Reply(
        f"{counted(len(hits), 'match', 'matches')} for {quoted(words)}",
        facts={"table": None, "row": None, "rows": len(hits)},
    )
    grouped: dict[str, list[str]] = {}
    for _, found, row in hits[:MOST_HITS]:
        lines = grouped.setdefault(found.ref, [italic(f"{found.table.name} · {found.source}")])
        lines.append(row_line(found.table, row) if row else found.table.note or counted(len(found.table.rows), "row"))
    reply.lines = [line for lines in grouped.values() for line in lines]
    if len(hits) > MOST_HITS:
        reply.lines.append(f"… and {len(hits) - MOST_HITS} more. Add a word, or open a table.")
    opened = {found.ref: found.table.name for _, found, _ in hits}
    reply.menus.append(
        Menu("Open a table", look_up(""), "name", [Choice(name, key) for key, name in opened.items()][:MOST_CHOICES])
    )
    if not public:
        best, row = hits[0][1:]
        reply.buttons.append(
            Button(
                "Share" if len(hits) == 1 else "Share the first",
                share(best.ref, f"#{best.table.rows.index(row)}" if row else None),
            )
        )
    return reply


@writes("table.roll")
def roll(ctx: Context, name: str, secret: bool = False) -> Reply:
    found = shelf.named(ctx, name)
    if found is None or not found.table.dice:
        raise Refusal("That table is gone, or is not one that you can roll on.")
    if found.own and not found.own.shared:
        ctx.call = roll(name, secret=True)
    rolled = roll_amount(found.table.dice, ctx.dice, "table")
    row = found.table.rolled(rolled.total)
    line = row_line(found.table, row)
    if found.own:

        def rolled_inside(match: re.Match[str]) -> str:
            return f"{roll_amount(match[0], ctx.dice, 'row').total} ({match[0]})" if is_amount(match[0]) else match[0]

        line = DICE_IN_TEXT.sub(rolled_inside, line)
    facts = {"table": found.table.name, "total": rolled.total, "row": row.name or row.text, "result": plain(line)}
    return Reply(f"{ctx.user.name} rolls {rolled.total} on {found.table.name}", [line, rolled.shown], facts, again={})
