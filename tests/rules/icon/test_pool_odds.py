from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from rules.dice.source import ScriptedSource
from rules.icon.dice import pool_odds, roll_pool
from rules.rulebook import rulebook


@pytest.mark.parametrize(("face", "lowest"), [(5, 1), (6, 1), (5, 0)])
@pytest.mark.parametrize("size", [1, 2, 3, 4, 5])
def test_the_odds_agree_with_every_way_that_the_dice_can_fall(size, face, lowest):
    book = rulebook("icon", {"settings|drama face|value": face, "settings|lowest face|value": lowest})
    falls = list(product(range(1, 7), repeat=max(size, 2)))
    values = Counter()
    for fall in falls:
        read = [die - 1 + lowest for die in fall]
        value = face + max(read[1:]) if read[0] == face else max(read[:size])
        assert roll_pool(book, size, ScriptedSource(fall), "").value == value
        values[value] += 1
    assert pool_odds(book, size) == {value: Fraction(count, len(falls)) for value, count in values.items()}
