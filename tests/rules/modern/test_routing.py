"""Each roll against every ordering of MHR, shield class and AC, ties included."""

from itertools import product

import pytest

from rules.editing import add_item, equip, set_stats
from rules.modern.defence import Approach, defence
from rules.modern.sheet import ModernRules
from rules.rulebook import rulebook
from rules.sheet import Sheet

RULES = ModernRules.of(rulebook("modern"))
# Ranks for (MHR, shield class, AC): 0 is 5, 1 is 10 and 2 is 15. Then where rolls of 4, 5, 9, 10, 14 and 15 land,
# by first letter, read from the four outcomes of the rules.
ORDERINGS = {
    (0, 1, 2): "cssaah",
    (0, 2, 1): "cssssh",
    (1, 0, 2): "cccaah",
    (1, 2, 0): "cccssh",
    (2, 0, 1): "ccccch",
    (2, 1, 0): "ccccch",
    (0, 0, 1): "caahhh",
    (0, 1, 0): "csshhh",
    (1, 0, 0): "ccchhh",
    (0, 1, 1): "csshhh",
    (1, 0, 1): "ccchhh",
    (1, 1, 0): "ccchhh",
    (0, 0, 0): "chhhhh",
}
ROLLS = (4, 5, 9, 10, 14, 15)


def routed(mhr, shield, ac, *, flank=False, armour=True):
    sheet = Sheet("a", "Guard")
    set_stats(RULES, sheet, f"mhr {mhr}, ac {ac}, shield proficiency, heavy armour proficiency")
    for name, stats in [("Board", f"shield, class {shield}"), *[("Mail", f"heavy armour, ac {ac}")] * armour]:
        equip(RULES, sheet, add_item(RULES, sheet, name, stats)[0])
    return "".join(defence(RULES, sheet, Approach(flank=flank)).route(roll)[0] for roll in ROLLS)


def figures(ranks):
    return [5 + 5 * rank for rank in ranks]


def test_the_orderings_are_all_there():
    assert set(ORDERINGS) == {tuple(map(sorted(set(three)).index, three)) for three in product(range(3), repeat=3)}


@pytest.mark.parametrize(("ranks", "wanted"), ORDERINGS.items())
def test_from_the_front(ranks, wanted):
    assert routed(*figures(ranks)) == wanted


@pytest.mark.parametrize(("ranks", "wanted"), ORDERINGS.items())
def test_with_no_armour_its_share_misses(ranks, wanted):
    assert routed(*figures(ranks), armour=False) == wanted.replace("a", "m")


@pytest.mark.parametrize("ranks", ORDERINGS)
def test_from_the_flank_the_shield_is_ignored(ranks):
    mhr, shield, ac = figures(ranks)
    wanted = "".join("h" if roll >= max(mhr, ac) else "a" if roll >= mhr else "c" for roll in ROLLS)
    assert routed(mhr, shield, ac, flank=True) == wanted


@pytest.mark.parametrize(("facing", "covered"), [(0, [*range(46), *range(315, 360)]), (200, list(range(155, 246)))])
def test_a_shield_spans_a_right_angle(facing, covered):
    assert [bearing for bearing in range(360) if Approach(bearing).meets_shield(facing, 90)] == covered
