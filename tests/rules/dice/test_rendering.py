import pytest

from rules.dice import render, roll
from rules.markup import bold, plain, strike
from tests.rules.dice.sources import rolled


def test_kept_dice_are_bold_and_dropped_dice_struck():
    assert render(rolled("2d6kh1+1", 2, 6)) == ([f"2d6kh1 ({strike('[2]')}, {bold(6)}) + 1 = {bold(7)}"], None)


@pytest.mark.parametrize(
    ("text", "faces", "line"),
    [
        ("1d20 − 1", [12], "1d20 (12) - 1 = 11"),
        ("1d6r1", [1, 4], "1d6rr1 ([1], 4) = 4"),
        ("1d6!", [6, 2], "1d6! (6!, 2) = 8"),
        ("1d6!!", [6, 6, 2], "1d6!! (6!+6!+2→14) = 14"),
        ("1d6!p", [6, 2], "1d6!p (6!, 2→1) = 7"),
        ("2d6mi3", [1, 4], "2d6min3 (1→3, 4) = 7"),
        ("3d10t8f1", [8, 1, 5], "3d10>=8f1 (8✓, 1✗, 5) = 0"),
        ("1d6!t5", [5], "1d6! >=5 (5✓) = 1"),
        ("2dF", [1, 3], "2dF (-1, 1) = 0"),
        ("(1d4)d6", [2, 5, 6], "(1d4 (2))d6 (5, 6) = 11"),
        ("{1d8,1d6}kh1", [3, 5], "{[1d8 (3)], 1d6 (5)}kh1 = 5"),
        ("1d6[Fire]+@str", [3], "1d6 (3) [Fire] + @str (3) = 6"),
        ("1d20+5 vs 15", [9], "1d20 (9) + 5 = 14 vs 15: failure by 1"),
        ("1d20 vs 1d20", [9, 4], "1d20 (9) = 9 vs 1d20 (4) = 4: success by 5"),
    ],
)
def test_plain_text_shows_what_happened(text, faces, line):
    assert [plain(one) for one in render(rolled(text, *faces, stats=len)).lines] == [line]


def test_a_bonus_is_shown_by_name():
    [line] = render(rolled("1d20 vs 10", 9).with_bonus("courage", 1)).lines
    assert plain(line) == "1d20 (9) + 1 courage = 10 vs 10: success by 0"


@pytest.mark.parametrize(
    ("text", "dice", "total", "rolls"),
    [
        ("999d1", 999, 999, 1),
        ("100x50d1", 5000, 50, 100),
        ("100x7d1 vs 3", 700, 7, 100),
        ("d1+" * 299 + "d1", 300, 300, 1),
    ],
)
def test_a_long_result_keeps_its_totals_and_gives_the_dice_for_a_file(text, dice, total, rolls):
    lines, full = render(roll(text), most=1000)
    assert len("\n".join(lines)) <= 1000
    assert plain("\n".join(lines)).count(str(total)) >= rolls
    assert full.count("(1") + full.count(", 1") == dice
