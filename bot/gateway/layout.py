"""How each block looks on a card. Headings, small print and dice are made here alone, around escaped text."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from bot.engine.blocks import (
    Amount,
    Bullets,
    Cost,
    Dice,
    Event,
    Harm,
    Meter,
    Part,
    Roll,
    Roster,
    RosterRow,
    Section,
    lines_of,
    stat_words,
)
from bot.gateway.emojis import Emojis
from bot.gateway.markdown import markdown
from rules.markup import BOLD, block, bold, plain

RULE = ""  # among a card's lines, a divider
COLUMNS, MOST_PIPS, FEWEST_ALIGNED, MOST_LARGE_DICE = 30, 6, 3, 8
PLAYER, NPC = "🔹", "🔺"


def one_line(text: str) -> str:
    return markdown(" ".join(text.split()))


def small(*texts: str) -> list[str]:
    text = " · ".join(filter(None, (each.strip(" ·") for each in texts)))
    return [f"-# {one_line(text)}"] if text.strip() else []


def drawn(parts: Sequence[Part], emojis: Emojis) -> list[str]:
    """Lines of markdown."""
    lines: list[str] = []
    for kind, run in groupby(parts, _kind):
        if kind is Meter:  # those with no bar share a line
            lines.append(one_line(" · ".join(lines_of(run))))
        elif kind is Cost:
            lines += small(*lines_of(run))
        else:
            lines += [line for part in run for line in _part(part, emojis)]
    return lines


def _kind(part: Part) -> type | None:
    if isinstance(part, Meter) and not part.bar and not part.bearer:
        return Meter
    return Cost if isinstance(part, Cost) else None


def _part(part: Part, emojis: Emojis) -> list[str]:
    match part:
        case Roll():
            return _roll(part, emojis.of(part.faces))
        case Dice() if faces := emojis.of(part.faces):
            return [f"## {faces}" if len(part.faces) <= MOST_LARGE_DICE else faces, *small(part.text)]
        case Harm(meter=Meter() as meter) if meter.bar:
            return [f"{markdown(part.text)} {_gauge(meter)}"]
        case Amount() if faces := emojis.of(part.faces):
            return [f"{faces} {markdown(part.text)}"]
        case Meter():
            return [one_line(" · ".join(filter(None, [f"{part.label} {_gauge(part)}", part.bearer])))]
        case Section():
            return _section(part)
        case Bullets():
            return [*small(bold(part.title)), *(line for entry in part.entries for line in _bullet(entry))]
        case Roster():
            return roster(part)
        case Event():
            return _event(part, emojis)
    return [markdown(line) for line in lines_of([part])]


def _roll(roll: Roll, faces: str) -> list[str]:
    """The dice and what they came to, and under them in small print how."""
    if not faces:
        *lines, last = roll.lines()
        return [*map(markdown, [*lines, last.removesuffix(roll.odds)]), *small(roll.odds)]
    result, how = roll.working, ""
    if f" = {BOLD}" in result:
        how, _, total = result.partition(f" = {BOLD}")
        result = BOLD + total
    elif BOLD not in result:
        result, _, how = result.partition(" = ")
    first = " ".join(filter(None, [one_line(f"{roll.lead}:") if roll.lead else "", faces, one_line(result)]))
    return [first, *small(how, roll.aside, roll.odds)]


def _gauge(meter: Meter) -> str:
    if meter.bar and meter.most and 0 <= meter.value <= meter.most <= MOST_PIPS:
        return "●" * meter.value + "○" * (meter.most - meter.value)
    return meter.bar


def _section(section: Section) -> list[str]:
    numbers = {
        name[:1].upper() + name[1:]: str(value)
        for name, value in section.stats.items()
        if type(value) is int and len(f"{name} {value}") <= COLUMNS
    }
    if len(numbers) < FEWEST_ALIGNED:
        return [markdown(line) for line in section.lines()]
    others = {name: value for name, value in section.stats.items() if name[:1].upper() + name[1:] not in numbers}
    words = stat_words(others)
    table = markdown(block("\n".join(_aligned(numbers))))
    return [*small(bold(section.title)), table, *([markdown(words)] if words else [])]


def _aligned(numbers: dict[str, str]) -> Iterator[str]:
    """Two to a line, and then those that need a whole one."""
    half = COLUMNS // 2 - 1
    short = {name: value for name, value in numbers.items() if len(name) + len(value) < half}
    cells = [name + value.rjust(half - len(name)) for name, value in short.items()]
    yield from ("  ".join(cells[start : start + 2]) for start in range(0, len(cells), 2))
    yield from (name + value.rjust(COLUMNS - len(name)) for name, value in numbers.items() if name not in short)


def _bullet(entry: str) -> list[str]:
    name, _, stats = entry.partition(": ")
    return [markdown(f"• {name}"), *small(stats)] if stats and name == plain(name) else [markdown(f"• {entry}")]


def roster(fighters: Roster, *, notes: bool = True) -> list[str]:
    lines = [line for row in fighters.rows for line in _fighter(row)[: None if notes else 1]]
    return [*lines, *small(f"… and {fighters.more} more" if fighters.more else "")]


def _fighter(row: RosterRow) -> list[str]:
    health = row.health if row.health and (row.health.bar or row.health.value) else None
    notes = [note for note in row.notes if not health or note != health.label]
    name = f"▶ {bold(row.name)}" if row.up else row.name
    first = f"{NPC if row.npc else PLAYER} {name}" + (f" · {health.label} {_gauge(health)}" if health else "")
    lines = [one_line(first), *small(*notes, bold(row.effects) if row.effects else "")]
    return [f"> {line}" for line in lines] if row.up else lines


def _event(event: Event, emojis: Emojis) -> list[str]:
    faces = emojis.of(event.faces)
    return [one_line(event.title), *([faces] if faces else small(event.dice)), *small(event.byline)]
