import random
from collections import Counter

import pytest

from rules.luck import binned, chi_squared_tail, judge

RUNS = 2000


def alarm_rate(hand, weights=None, runs=RUNS):
    """How often a player who rolls `hand`, a count by number of sides, is told that their dice are unusual."""
    dice = random.Random(1)
    hands = (
        {sides: Counter(dice.choices(range(1, sides + 1), weights, k=count)) for sides, count in hand.items()}
        for _ in range(runs)
    )
    return sum(judge(faces).verdict not in ("fair", "too few") for faces in hands) / runs


@pytest.mark.parametrize(
    ("statistic", "degrees", "tail"),
    [(3.841, 1, 0.05), (9.210, 2, 0.01), (11.070, 5, 0.05), (36.191, 19, 0.01), (0, 3, 1), (10**6, 19, 0)],
)
def test_the_chi_squared_tail_agrees_with_printed_tables(statistic, degrees, tail):
    assert chi_squared_tail(statistic, degrees) == pytest.approx(tail, abs=2e-5)


@pytest.mark.parametrize(
    "hand",
    [{2: 30}, {6: 30}, {6: 300}, {20: 45}, {20: 100}, {100: 200}, {10**6: 60}, {4: 9, 6: 80, 10: 35, 20: 120}],
    ids=str,
)
def test_fair_dice_raise_about_one_alarm_in_a_hundred(hand):
    assert 0.002 < alarm_rate(hand) < 0.018  # 1%, with 3.5 standard errors to spare


@pytest.mark.parametrize(
    ("hand", "weights"),
    [({6: 300}, [1, 1, 1, 1, 1, 2]), ({20: 300}, [1] * 19 + [4]), ({6: 300}, [2, 1, 1, 1, 1, 2])],
    ids=["double sixes", "four times the twenties", "both ends, with a fair mean"],
)
def test_loaded_dice_are_caught(hand, weights):
    assert alarm_rate(hand, weights, runs=400) > 0.9


def test_twenty_nine_sixes_are_too_few_and_thirty_are_not():
    assert judge({6: Counter({6: 29}), 1: Counter({1: 100})}).verdict == "too few"
    assert judge({6: Counter({6: 30})}).verdict == "high"
    assert judge({6: Counter({1: 15}), 20: Counter({2: 15})}).verdict == "low"


def test_bins_cover_each_face_once():
    for sides in range(2, 120):
        bins = binned(Counter(range(1, sides + 1)), sides, min(sides, 7))
        assert [face for each in bins for face in range(each.lowest, each.highest + 1)] == list(range(1, sides + 1))
        assert all(each.seen == each.expected for each in bins)
