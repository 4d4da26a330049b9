import math
import pickle
import subprocess
import sys
from fractions import Fraction

import icepool
import pytest

from rules.dice import parse
from rules.dice.odds import odds
from rules.refusal import Refusal


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        *[("4d6kh3", 15869 / 1296), ("1d6!", 4.2), ("1d6!!", 4.2), ("1d6!p", 4), ("1d6!o", 3.5 * 7 / 6), ("0d6", 0)],
        *[("2d6ro<3", 25 / 3), ("1d20 adv", 13.825), ("1000d6", 3500), ("1000d10>=8f1", 200), ("30d6!", 126)],
        *[("(1d4)d6", 8.75), ("1d10/2", 2.5), ("ceil(1d10/2)", 3), ("20d6dl3dh3", 49), ("20d10!t8", 20 / 3)],
    ],
)
def test_means(text, mean):
    assert odds(text)[0].mean == pytest.approx(mean, abs=1e-8)


def test_what_is_known_of_one_roll():
    [found] = odds("2d6")
    assert found.chances() == {total: (6 - abs(total - 7)) / 36 for total in range(2, 13)}
    assert found.spread == pytest.approx(math.sqrt(35 / 6))
    assert [found.at_least(target) for target in (-5, 10, 13)] == [1, 1 / 6, 0]
    assert (found.success, found.cut) == (None, None)


@pytest.mark.parametrize(
    ("text", "chance", "check"),
    [
        ("2d20kh1 vs 15", 0.51, "vs 15"),
        ("1d20+5>15", 0.5, "vs more than 15"),
        ("(3d6)<=10", 0.5, "vs at most 10"),
        ("(2d6)=7", 1 / 6, "vs exactly 7"),
        ("1d20 vs 1d20", 0.525, "vs 1d20"),
    ],
)
def test_a_roll_with_its_own_check(text, chance, check):
    [found] = odds(text)
    assert (found.success, found.check) == (pytest.approx(chance), check)


def test_each_roll_has_its_own_odds():
    assert [(one.notation, one.repeats, one.mean) for one in odds("3xd6; 2d4")] == [("1d6", 3, 3.5), ("2d4", 1, 5)]


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("100d6", lambda: 100 @ icepool.d6),
        ("30d6kh12", lambda: icepool.d6.highest(30, 12)),
        ("12d20dh1", lambda: icepool.d20.lowest(12, 11)),
        ("9d8ro1mi3kl4", lambda: icepool.d8.reroll([1], depth=1).clip(3, None).lowest(9, 4)),
        ("20d10ro<4+9d12", lambda: 20 @ icepool.d10.reroll([1, 2, 3], depth=1) + 9 @ icepool.d12),
    ],
)
def test_direct_paths_equal_icepool_exactly(text, reference):
    [found] = odds(text)
    whole, die = sum(found.weights), reference()
    assert found.totals == tuple(die.outcomes())
    assert [Fraction(weight, whole) for weight in found.weights] == list(die.probabilities())


def test_a_cut_says_where_and_how_much():
    [found] = odds("1d6!")
    assert found.totals[-1] == 6 * found.cut.explosions + 5
    assert found.cut.chance == pytest.approx(6.0 ** -(found.cut.explosions + 1))
    assert f"after {found.cut.explosions} explosions" in str(found.cut)


@pytest.mark.parametrize("text", ["1d2!", "10d10!k5", "20d6!", "3d6!p+2d4!!", "{d6!,d6!}kh1", "d6 vs d6!", "d4!>1"])
def test_what_is_cut_stays_below_one_in_a_billion(text):
    assert 0 < odds(text)[0].cut.chance < 1e-9


@pytest.mark.parametrize(
    "text", ["5000d1000000", "1000d1000", "2000d100kh1000", "d100000*d100000", "3d1000dl1dh1", "5000d6!", "d1000!>1"]
)
def test_what_cannot_fit_is_refused(text):
    with pytest.raises(Refusal, match="5 s and 256 MiB") as caught:
        odds(text)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("6/(1d2-1)", "zero"), ("(1d4-2)d6", "negative"), ("1d(1d2)!", "never end"), ("5001d6", "5,000")],
)
def test_what_could_not_be_rolled_has_no_odds(text, cause):
    with pytest.raises(Refusal, match=cause):
        odds(text)


def test_question_and_answer_cross_a_process_boundary():
    found = odds(pickle.loads(pickle.dumps(parse("1d6!+@str vs 5", stats=len))))
    assert pickle.loads(pickle.dumps(found)) == found
    assert found[0].success == pytest.approx(5 / 6)


def test_rolling_does_not_load_icepool():
    code = "import sys, rules.dice; sys.exit('icepool' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
