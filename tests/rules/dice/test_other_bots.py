"""Spellings from other bots: taken, or said to be read otherwise, or answered with ours."""

import pytest

from rules import markup
from rules.dice import amount_bounds, parse, render, roll
from rules.dice.odds import odds
from rules.dice.rendering import notation
from rules.refusal import Refusal
from tests.rules.dice.sources import NoDice, Seeded, rolled

TAKEN = [
    ("{4d6}kh2", [6, 5, 4, 1], 11),
    ("{4d6+3}d1", [6, 5, 4, 1], 18),
    ("((4d6kh3)kl2)kh1", [6, 5, 4, 1], 5),
    ("{1d4}d6", [2, 3, 4], 7),
    ("{1d6+2d8-1}kl2", [5, 8, 2], 6),
    ("2d(2*3)kh1", [2, 5], 5),
    ("2d(1d6)kl1", [6, 2, 5], 2),
    ("(3,)", [], 3),
    ("2d6 ir2", [2, 5, 1, 3], 8),
    ("1d6irg5", [5, 6, 2], 2),
    ("1d6 rg5", [5, 6], 6),
    ("1d6ro", [1, 1], 1),
    ("1dFr", [1, 3], 1),
    ("2dF.2", [3, 3], 2),
    ("4d6km2", [6, 1, 3, 4], 7),
    ("5d6km2", [6, 1, 3, 4, 2], 5),
    ("3d10 tl3", [3, 4, 1], 2),
    ("3d6cs6df1", [6, 6, 1], 1),
    ("3d20cf>10", [11, 10, 20], 2),
    ("3d10t7ds10", [10, 7, 6], 3),
    ("3d6 t4ds", [4, 6, 3], 4),
    ("3d6 tl3ds1", [1, 3, 4], 3),
    ("1d6x", [6, 6, 1], 13),
    ("1d6xo>=5", [5, 6], 11),
    ("2d10cs>=8x=10", [10, 2, 8], 2),
    ("2d6 i2", [2, 5, 4], 3),
    ("1d10!o i1", [10, 1], 11),
    ("1d10!o i1", [1, 10], -9),
    ("3d10+2 f3t8", [6, 5, 1], 0),
    ("{3d20-1}>9f<5", [11, 12, 10], 2),
    ("d%%7", [45], 3),
    ("1.5*1d6", [5], 7),
    ("1d6*1.5*2", [5], 15),
    ("1d20/2.5", [9], 3),
    ("ceil(1d6*.5)", [5], 3),
    ("round(2.5)", [], 3),
    ("[[1d4]]d6+[[2[fire]]]", [1, 4], 6),
    ("1d20 r hand", [1], 1),
]


@pytest.mark.parametrize(("text", "faces", "total"), TAKEN)
def test_a_spelling_is_taken_and_shown_in_ours(text, faces, total):
    assert rolled(text, *faces).total == total
    assert rolled(notation(parse(text).lines[0].root), *faces).total == total
    assert total in odds(text)[0].totals


@pytest.mark.parametrize(
    ("text", "chances"),
    [
        ("1d6%4", {0: 1 / 6, 1: 1 / 3, 2: 1 / 3, 3: 1 / 6}),
        ("1d4*1.5", dict.fromkeys((1, 3, 4, 6), 1 / 4)),
        ("{1d2+1d3}k1", {1: 1 / 6, 2: 1 / 2, 3: 1 / 3}),
        ("1d10t7ds10f1", {-1: 0.1, 0: 0.5, 1: 0.3, 2: 0.1}),
        ("1d2i1", {-1: 0.25, 0: 0.25, 2: 0.5}),
        ("3d2km1", {1: 0.5, 2: 0.5}),
    ],
)
def test_odds_and_bounds_are_exact(text, chances):
    assert odds(text)[0].chances() == pytest.approx(chances)
    low, high = amount_bounds(text)
    assert low <= min(chances) <= max(chances) <= high


@pytest.mark.parametrize(("text", "shown"), [("3d6s", "(2, 3, 5)"), ("{3d6}sd", "(5, 3, 2)")])
def test_sorting_orders_the_dice_shown(text, shown):
    assert shown in markup.plain(render(rolled(text, 3, 5, 2)).lines[0])


def test_a_label_joins_the_comment():
    assert rolled("(Bow) 1d6 ! at the orc", 2).comment == "Bow · at the orc"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("-d20", "1d20 dis"),
        ("d%", "1 to 100"),
        ("d666", "d6*100+d6*10+d6"),
        ("1d6+4/2", "before adding"),
        ("4d4kh2!", "kept the highest 2, then exploded"),
        ("1d20cs>18", "marks no criticals"),
        ("5d10t8 c", "“c” is only a comment"),
        ("2d6 hsn", "“hsn” is only a comment"),
        ("1d20 stealth +4", "the +4 in the comment"),
        ("1d20 # stealth -1", "the -1 in the comment"),
        ("1d20 stealth adv", "the adv in the comment"),
        ("1d20 stealth vs 15", "the vs 15 in the comment"),
        ("4d6 strength kh3", "the kh3 in the comment"),
    ],
)
def test_a_reading_that_could_surprise_is_said(text, words):
    assert words in "; ".join(roll(text, Seeded(1)).readings)


@pytest.mark.parametrize("text", ["1d20 half-orc", "1d20 at ak-47", "1d8 # +1 sword", "1d20 i attack", "d6*10+d6"])
def test_a_plain_roll_gets_no_remark(text):
    assert not roll(text, Seeded(1)).readings


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("p 2d6", "secret"),
        ("5cod", "5d10!t8"),
        ("4d6 i1 k3", "only explosions follow"),
        ("3d6even", "half the faces"),
        ("1d6+1d4+1 t3", "A count goes after"),
        ("3d6cs>5cf<2", "no criticals"),
        ("2d6!<1", "!tl0"),
        ("1d6%0", "zero"),
        ("(luck)+5", "must come here"),
        ("{60d6+41d8}k1", "100 mixed dice"),
        ("{30d6+30d8}k1;{30d6+30d8}k1", "100 mixed dice"),
        ("13x{50d6+50d8}k1", "1,200 terms"),
        ("{2d6!+1d8}k1", "Mixed dice"),
        ("4d6!km2", "fixed number"),
    ],
)
def test_what_is_not_taken_is_answered(text, words):
    with pytest.raises(Refusal, match=words):
        roll(text, Seeded(1) if "%" in text else NoDice())
