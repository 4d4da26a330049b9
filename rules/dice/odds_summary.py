"""What /odds says of some notation. A worker process may make it, so it is small and it pickles."""

from typing import NamedTuple

from rules.dice.evaluator import evaluate
from rules.dice.histogram import Histogram, histogram
from rules.dice.odds import odds
from rules.dice.source import SECURE
from rules.dice.tree import Dice, Expression, Line, walk


class OddsSummary(NamedTuple):
    """The odds of one roll, as /odds tells them."""

    notation: str
    check: str  # as in "vs 15", or empty
    chance: float | None
    repeats: int
    histogram: Histogram
    cut: str  # where a chain of explosions was cut, in words, or empty
    left_out: float


def summarise_odds(expression: Expression, quick: bool = False) -> list[OddsSummary]:
    """One for each roll between semicolons. With `quick`, all but the smallest raise TooMuchWork."""
    found = []
    for line, exact in zip(expression.lines, odds(expression, quick=quick), strict=True):
        chances = exact.chances()
        shape = histogram(chances, _succeeding(line, exact.totals).__contains__)
        shape = shape._replace(mean=exact.mean, spread=exact.spread)
        cut, left_out = (str(exact.cut), exact.cut.chance) if exact.cut else ("", 0.0)
        found.append(OddsSummary(exact.notation, exact.check, exact.success, exact.repeats, shape, cut, left_out))
    return found


def _succeeding(line: Line, totals: tuple[int, ...]) -> set[int]:
    """None of them where the target is itself rolled, since no total is then sure to pass."""
    check = line.check
    if check is None or any(isinstance(node, Dice) for node in walk(check.target)):
        return set()
    target = evaluate(Expression("", (Line(check.target),), "", ()), SECURE, "").total
    return {total for total in totals if check.passes(check.margin(total, target))}
