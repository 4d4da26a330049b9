"""Seeded comparisons of the roller, the odds and the bounds with each other and with the d20 package."""

import heapq
import math
import os
import random
from collections import Counter

import d20
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dice import amount_bounds, evaluate, is_amount, parse
from rules.dice.odds import odds
from rules.refusal import Refusal
from tests.fuzz.dice_text import exercise
from tests.rules.dice import strategies
from tests.rules.dice.sources import Seeded, rolled

SCALE = int(os.environ.get("DICE_TEST_SCALE", "1"))


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.text())
def test_any_text_gives_a_result_or_a_refusal(text):
    exercise(text)
    exercise("2d6" + text)


def test_any_near_miss_gives_a_result_or_a_refusal():
    rng = random.Random(1)
    outcomes = Counter(exercise(strategies.noise(rng)) for _ in range(3000 * SCALE))
    assert min(outcomes[True], outcomes[False]) > 500


class OutOfFaces(Exception):
    pass


class Prefix:
    def __init__(self, faces):
        self.faces = list(faces)

    def draw(self, count, sides, purpose=""):
        if count > len(self.faces):
            raise OutOfFaces(sides)
        drawn, self.faces = self.faces[:count], self.faces[count:]
        return drawn


def enumerated(expression, most=600):
    """The roller's chance of each total over the likeliest runs of faces, and the chance of the runs not tried."""
    found, waiting = Counter(), [(1, ())]
    for _ in range(most):
        if not waiting:
            break
        ways, faces = heapq.heappop(waiting)
        try:
            found[evaluate(expression, Prefix(faces)).total] += 1 / ways
        except OutOfFaces as more:
            for face in range(1, more.args[0] + 1):
                heapq.heappush(waiting, (ways * more.args[0], (*faces, face)))
    return found, sum(1 / ways for ways, _ in waiting)


def with_odds(make, count, seed):
    rng = random.Random(seed)
    while count:
        text = make(rng)
        try:
            [found] = odds(text)
        except Refusal:
            continue
        count -= 1
        yield text, found


@pytest.mark.parametrize(
    "make",
    [
        strategies.term,
        lambda rng: strategies.expression(rng, lambda rng: strategies.term(rng, ("1", "2"), ("2", "3"), 1), 1),
    ],
    ids=["terms", "arithmetic"],
)
def test_odds_agree_with_enumeration(make):
    complete = 0
    for text, found in with_odds(make, 50 * SCALE, seed=2):
        counted, untried = enumerated(parse(text))
        chances = found.chances()
        for total in counted.keys() | chances.keys():
            assert -1e-9 <= chances.get(total, 0) - counted[total] <= untried + 1e-9, text
        if is_amount(text):
            low, high = amount_bounds(text)
            assert low <= found.totals[0] <= found.totals[-1] <= high, text
        complete += untried < 1e-3
    assert complete >= 20


def test_odds_agree_with_sampling():
    def make(rng):
        return strategies.expression(rng, lambda rng: strategies.term(rng, ("2", "4", "7"), ("6", "8"), 2), 1)

    samples = 1000
    for text, found in with_odds(make, 30 * SCALE, seed=3):
        expression, source = parse(text), Seeded(4)
        seen = Counter(evaluate(expression, source).total for _ in range(samples))
        chances, gap = found.chances(), 0
        assert seen.keys() <= chances.keys(), text
        for total, chance in chances.items():
            gap += chance - seen[total] / samples
            assert abs(gap) < 2.5 / math.sqrt(samples), text  # Kolmogorov-Smirnov, at about 1 in 100,000


def shared_term(rng):
    """A term that d20 reads as we do, and for which it draws dice in the same order."""
    count = rng.randint(1, 6)
    first = ["", "ro1", "ro<3", "mi2", "ma3", "e4", "e>3"] + ["rr1", "rr<3"] * (count == 1)
    change = rng.choice(first)
    if change.startswith("ro"):
        count = 1  # d20 rerolls several dice in the order of a set
    return f"{count}d{rng.choice([4, 6, 20])}{change}{rng.choice(['', 'kh2', 'kl1', 'ph1', 'pl2', 'k>2', 'p<3'])}"


def test_totals_agree_with_the_d20_package(monkeypatch):
    rng, faces = random.Random(5), []

    def randrange(sides):
        faces.append(rng.randint(1, sides))
        return faces[-1] - 1

    monkeypatch.setattr(d20.expression.random, "randrange", randrange)
    shapes = ["{0}", "{0}+{1}*2-3", "({0}-{1})*{2}", "-{0}+{1}//2", "({0},{1},{2})kh2", "{0}[fire]+-5 some words"]
    for _ in range(500 * SCALE):
        text = rng.choice(shapes).format(*(shared_term(rng) for _ in range(3)))
        faces.clear()
        theirs = d20.roll(text, allow_comments=True).total
        assert rolled(text, *faces).total == theirs, text
