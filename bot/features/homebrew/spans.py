"""The rolls of a campaign's random table: reading `1-3`, finding the dice, and refusing gaps and overlaps."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rules.dice import amount_bounds, is_amount, is_flat
from rules.fields import whole_number
from rules.homebrew_cells import LONGEST_DICE
from rules.markup import code, quoted
from rules.refusal import Refusal

_NUMBER = r"[+\-−]?\d{1,15}(?:[.,]0(?!\d)0?)?"
SPAN = re.compile(
    rf"(?P<low>{_NUMBER})(?:\s*(?:[-‐‑–—−~]|\.\.|to)\s*(?P<high>{_NUMBER})"
    r"|(?P<up>\+| or (?:more|higher))|(?P<down> or (?:less|lower)))?",
    re.IGNORECASE,
)
D66 = "1d6*10+1d6"
_D66_RESULTS = [tens * 10 + units for tens in range(1, 7) for units in range(1, 7)]
_USUAL_SIDES = (4, 6, 8, 10, 12, 20)
MOST_DICE = 1000


class Span(NamedTuple):
    place: str
    low: int
    high: int
    open_end: int = 0  # 1 for "6+", -1 for "2 or less"


def read_span(place: str, text: str) -> Span | None:
    match = SPAN.fullmatch(text)
    last = (match["high"] or match["low"]) if match else ""
    low, high = whole_number(match["low"]) if match else None, whole_number(last)
    if match is None or low is None or high is None:
        return None
    if last == "00" and low:  # percentile dice show 100 so
        high = 100
    return Span(place, low, high, 1 if match["up"] else -1 if match["down"] else 0)


def written(low: int, high: int, joiner: str = " to ") -> str:
    return str(low) if low == high else f"{low}{joiner if low >= 0 else ' to '}{high}"


def is_dice(text: str) -> bool:
    return len(text) <= LONGEST_DICE and is_amount(text) and not is_flat(text)


def dice_in(text: str) -> int:
    return sum(int(count[:9] or 1) for count in re.findall(r"(\d*)[dD][\d%]", text))


def reach(dice: str) -> tuple[int, int]:
    if not is_dice(dice) or dice_in(dice) > MOST_DICE:
        raise Refusal(f"A table cannot roll {quoted(dice)}. Give dice such as {code('2d6')}, or {code('none')}.")
    return amount_bounds(dice)


def settled(spans: Sequence[Span], dice: str) -> tuple[list[Span], str]:
    """With their open ends closed, and the dice, which where none are given follow from the lowest and highest."""
    if spans[-1][1:3] == (0, 0) and max(span.high for span in spans) == 99:
        spans = [*spans[:-1], spans[-1]._replace(low=100, high=100)]
    first, last = min(spans, key=lambda span: span.low), max(spans, key=lambda span: max(span.low, span.high))
    ends = first.low, max(last.low, last.high)
    if ends == (11, 66) and dice.lower() in ("", "d66", "1d66"):
        dice = D66
    dice = dice or _dice_for(first, ends[1])
    low, high = reach(dice)
    closed = [
        Span(place, min(low, bottom) if open_end < 0 else bottom, max(high, top) if open_end > 0 else top)
        for place, bottom, top, open_end in spans
    ]
    return closed, dice


def _dice_for(first: Span, high: int) -> str:
    low = min(first.low, 1) if first.open_end < 0 else first.low
    if low in (0, 1) and high >= low:
        return f"1d{high}" if low else f"1d{high + 1}-1"
    if low > 1 and high % low == 0 and high // low in _USUAL_SIDES:
        return f"{low}d{high // low}"
    raise Refusal(
        f"{first.place}: the rolls run from {low} to {high}, which no usual dice do. Add the missing rows, "
        f"or give {code('dice')}: {code('dice:none')} makes a look-up table."
    )


def check_cover(spans: Sequence[Span], dice: str) -> None:
    """Every result of the dice picks exactly one row."""
    low, high = reach(dice)
    for span in spans:
        if span.low > span.high:
            raise Refusal(f"{span.place}: {span.low} to {span.high} runs backwards.")
        if span.low < low or span.high > high:
            raise Refusal(
                f"{span.place}: {dice} gives {low} to {high}, never {span.low if span.low < low else span.high}."
            )
    ordered = sorted(spans, key=lambda span: span.low)
    for before, after in pairwise([Span("", low - 1, low - 1), *ordered, Span("", high + 1, high + 1)]):
        if after.low <= before.high:
            both = written(after.low, min(before.high, after.high))
            raise Refusal(f"{after.place}: it overlaps {before.place.lower()}, as both take {both}.")
        missing = range(before.high + 1, after.low)
        if missing and (dice != D66 or any(result in missing for result in _D66_RESULTS)):
            raise Refusal(
                f"{after.place or before.place}: there is a gap {'before' if after.place else 'after'} it. "
                f"No row takes {written(missing[0], missing[-1])} on {dice}."
            )
