"""The odds of a check, against rolling every sequence of dice."""

from collections import Counter
from itertools import product

import pytest

from rules.dice.source import ScriptedSource
from rules.modifiers import Bonus
from rules.rulebook import cell_key, rulebook
from rules.suns.checks import FACES, Goal, net_margins

DEPTH = 4  # longer chains of criticals have 1 chance in 160,000


def goal(value, edition="revised"):
    return Goal(rulebook("suns", {cell_key("settings", "edition", "value"): edition}), "", (Bonus("", value),))


def enumerated(intended, faces=()):
    """Each roll with its chance. A sequence grows only while the roll asks for more dice."""
    roll = intended.roll(ScriptedSource([*faces, 20, 20]), "")
    if len(roll.dice) == len(faces) or len(faces) == DEPTH:
        return [(roll, 20 ** -len(faces))]
    return [each for face in FACES for each in enumerated(intended, (*faces, face))]


@pytest.mark.parametrize("edition", ["revised", "second"])
@pytest.mark.parametrize("value", [-3, 0, 1, 2, 7, 12, 18, 19, 20, 21, 26, 100])
def test_odds_match_enumeration(value, edition):
    intended, margins = goal(value, edition), Counter()
    rolls = enumerated(intended)
    for roll, chance in rolls:
        margins[roll.margin] += chance
    exact = intended.margins()
    assert sum(exact.values()) == pytest.approx(1)
    assert all(exact.get(each, 0) == pytest.approx(margins[each], abs=1e-5) for each in {*exact, *margins})
    assert intended.chance() == pytest.approx(sum(chance for roll, chance in rolls if roll.success))
    assert intended.critical_chance() == pytest.approx(sum(chance for roll, chance in rolls if roll.critical))
    assert intended.fumble_chance() == pytest.approx(sum(chance for roll, chance in rolls if roll.fumble))


def test_opposed_odds_match_enumeration():
    pairs = product(enumerated(goal(12)), enumerated(goal(9)))
    wins = sum(chance * other for (roll, chance), (answer, other) in pairs if roll.margin > answer.margin)
    exact = sum(chance for net, chance in net_margins(goal(12), goal(9)).items() if net > 0)
    assert exact == pytest.approx(wins, abs=1e-5)


def test_each_die_has_the_printed_margin():
    printed = [1] * 5 + [2] * 3 + [3] * 3 + [4] * 3 + [5] * 3 + [6] * 2
    assert [goal(20).roll(ScriptedSource([face, 20]), "").margin for face in range(1, 20)] == printed
