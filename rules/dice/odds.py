"""Exact odds of any notation. This can take seconds, so a bot calls it in a worker process."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import partial, reduce
from itertools import accumulate
from operator import neg
from typing import NamedTuple

from rules.dice.arithmetic import FUNCTIONS, apply
from rules.dice.evaluator import check_count
from rules.dice.faces import check_term
from rules.dice.limits import MAX_VALUE, TOO_LARGE, Fault
from rules.dice.odds_keeps import kept_total
from rules.dice.odds_terms import TermOdds
from rules.dice.odds_weights import Weights, added, certain, chances, extreme, mapped, mixed, paired
from rules.dice.odds_work import Work
from rules.dice.parser import parse
from rules.dice.rendering import TARGET_WORDS, notation
from rules.dice.tree import Call, Chain, Check, Dice, Expression, Group, Line, Negative, Node, Number, Step

MAX_CUT = 1e-9
_FIRST_TOLERANCE = 1e-11


class Cut(NamedTuple):
    """Every roll with up to `explosions` explosions is counted. What is left out has this `chance`."""

    explosions: int
    chance: float

    def __str__(self) -> str:
        return f"Chains were cut after {self.explosions:,} explosions, which leaves out a chance of {self.chance:.0e}."


class Odds(NamedTuple):
    """One roll's totals in rising order, with their exact weights. Plain data, which pickles."""

    notation: str
    totals: tuple[int, ...]
    weights: tuple[int, ...]
    mean: float
    spread: float
    """The standard deviation."""
    success: float | None
    """The chance of passing the roll's own check, where it has one."""
    check: str
    """That check in words, as in "vs 15"; or empty."""
    repeats: int
    cut: Cut | None

    def chances(self) -> dict[int, float]:
        """The chance of each total."""
        whole = sum(self.weights)
        return {total: weight / whole for total, weight in zip(self.totals, self.weights, strict=True)}

    def at_least(self, target: int) -> float:
        """The chance of meeting or beating a target."""
        return sum(self.weights[bisect_left(self.totals, target) :]) / sum(self.weights)


def odds(dice: str | Expression, *, quick: bool = False) -> list[Odds]:
    """The odds of each roll between semicolons. To use `@stat`, pass what `parse` gives, which pickles."""
    expression = parse(dice) if isinstance(dice, str) else dice
    work = Work(quick=quick)
    found = []
    for line in expression.lines:
        found.append(_line_odds(work, line, expression.text))
        work.hold(sum(len(one.totals) for one in found), max(max(one.weights).bit_length() for one in found))
    return found


def _line_odds(work: Work, line: Line, text: str) -> Odds:
    tolerance = _FIRST_TOLERANCE
    while True:
        calculator = _Calculator(work, text, tolerance)
        rolled = calculator.whole(line.root)
        targets = calculator.whole(line.check.target) if line.check else certain(0)
        left_out = float(1 - rolled.mass * targets.mass)
        if left_out < MAX_CUT:
            break
        tolerance *= MAX_CUT / left_out / 100
    work.spend(8 * len(rolled.of), rolled.bits)
    totals = tuple(sorted(rolled.of))
    weights = tuple(map(rolled.of.__getitem__, totals))
    whole = sum(weights)
    first = sum(total * weight for total, weight in rolled.of.items())
    second = sum(total * total * weight for total, weight in rolled.of.items())
    return Odds(
        notation=notation(line.root),
        totals=totals,
        weights=weights,
        mean=first / whole,
        spread=math.sqrt((second * whole - first * first) / whole**2),
        success=_success(work, line.check, totals, weights, targets) if line.check else None,
        check=f"{TARGET_WORDS[line.check.comparison]} {notation(line.check.target)}" if line.check else "",
        repeats=line.repeats,
        cut=Cut(min(calculator.depths), left_out) if rolled.mass * targets.mass < 1 else None,
    )


def _success(work: Work, check: Check, totals: tuple[int, ...], weights: tuple[int, ...], targets: Weights) -> float:
    below = [0, *accumulate(weights)]
    work.spend(15 * len(targets.of), below[-1].bit_length(), targets.bits / 15)
    passing = 0
    for target, weight in targets.of.items():
        under, up_to = below[bisect_left(totals, target)], below[bisect_left(totals, target + 1)]
        sides = {-1: under, 0: up_to - under, 1: below[-1] - up_to}
        passing += weight * sum(share for side, share in sides.items() if check.passes(check.margin(side, 0)))
    return passing / (below[-1] * targets.total)


class _Calculator:
    def __init__(self, work: Work, text: str, tolerance: float) -> None:
        self._work = work
        self._text = text
        self._tolerance = tolerance
        self.depths: list[int] = []

    def whole(self, node: Node) -> Weights:
        try:
            return self._weights(node)
        except Fault as fault:
            raise fault.refusal(self._text) from None

    def _weights(self, node: Node) -> Weights:
        work = self._work
        match node:
            case Number():
                return certain(node.value)
            case Dice():
                counts, sizes = self._weights(node.count), self._weights(node.sides)
                if len(counts.of) == len(sizes.of) == 1:
                    [(chance, only)] = self._terms(node, counts, sizes)
                    return _within_limit(Weights(only.of, only.mass * chance), node.at)
                return _within_limit(mixed(work, self._terms(node, counts, sizes)), node.at)
            case Chain():
                return reduce(self._stepped, node.steps, self._weights(node.first))
            case Call(function="min" | "max"):
                return reduce(partial(extreme, work, highest=node.function == "max"), map(self._weights, node.items))
            case Call():
                inner = self._weights(node.items[0])
                work.spend(40 * len(inner.of) * (node.function in ("ceil", "round")))
                return mapped(work, inner, lambda value: FUNCTIONS[node.function]([value]))
            case Group():
                return _within_limit(self._group(node), node.at)
        inner = self._weights(node.inner)
        return mapped(work, inner, neg) if isinstance(node, Negative) else inner

    def _terms(self, term: Dice, counts: Weights, sizes: Weights) -> Iterator[tuple[Fraction, Weights]]:
        """The term's odds for each number of dice and of sides that it can have."""
        for count in min(counts.of), max(counts.of):
            check_count(term, count)
        check_term(term, max(sizes.of), self._text)
        self._work.spend(len(counts.of) * sum(300 + max(sides, 0) for sides in sizes.of))
        for sides, chance in chances(sizes):
            check_term(term, sides, self._text)
            calculator = TermOdds(self._work, term, sides, self._tolerance / max(*counts.of, 1))
            for count, other_chance in chances(counts):
                yield chance * other_chance, calculator.total(count)
            self.depths += calculator.depths

    def _group(self, group: Group) -> Weights:
        counts = Counter(notation(item) for item in group.items)
        hand, held = [], 0
        for item in {notation(item): item for item in group.items}.values():
            weights = self._weights(item)
            held += len(weights.of)
            self._work.hold(held, weights.bits)
            hand.append((weights, counts[notation(item)]))
        mass = math.prod((weights.mass**count for weights, count in hand), start=Fraction(1))
        return Weights(kept_total(self._work, hand, group.keeps, int).of, mass)

    def _stepped(self, left: Weights, step: Step) -> Weights:
        work, right = self._work, self._weights(step.operand)
        if step.operator[0] in "/%" and 0 in right.of:
            raise Fault("This could divide by zero.", step.at)
        whole = step.operator != "/" and all(isinstance(value, int) for side in (left, right) for value in side.of)
        if whole and step.operator in ("+", "-"):
            return _within_limit(
                added(work, left, right if step.operator == "+" else mapped(work, right, neg)), step.at
            )
        return paired(work, left, right, partial(apply, step), 4 if whole else 60)


def _within_limit(weights: Weights, at: int) -> Weights:
    if min(weights.of) < -MAX_VALUE or max(weights.of) > MAX_VALUE:
        raise Fault(TOO_LARGE, at)
    return weights
