"""Each line of the notation, with the dice given."""

import pytest

from rules.dice import parse, roll
from rules.dice.source import Recorder, ScriptedSource
from tests.rules.dice.sources import rolled


def cases(*rows):
    return pytest.mark.parametrize(("text", "faces", "expected"), rows)


@cases(
    ("d20", [17], 17),
    ("3D6", [1, 2, 6], 9),
    ("d%", [100], 100),
    ("4dF", [1, 2, 3, 3], 1),
    ("4df+2", [1, 1, 1, 1], -2),
    ("(1d4)d6", [2, 5, 6], 11),
    ("1d(2*3)", [6], 6),
    ("0d6", [], 0),
    ("1d1000000", [1_000_000], 1_000_000),
)
def test_dice(text, faces, expected):
    assert rolled(text, *faces).total == expected


@pytest.mark.parametrize(
    ("modifier", "expected"),
    [
        *[("k3", 14), ("kh3", 14), ("KH3", 14), (" k3", 14), ("kl1", 2), ("k", 6), ("kh", 6), ("kl", 2), ("k9", 16)],
        *[("d1", 14), ("dl1", 14), ("dh1", 10), ("d", 14), ("dh", 10), ("pl1", 14), ("ph1", 10), ("pl", 14)],
        *[("dl1dh1", 8), ("kh3 kl1", 3), ("k0", 0), ("d9", 0), ("k>3", 11), ("p<3", 14), ("p6", 10)],
    ],
)
def test_keep_and_drop(modifier, expected):
    assert rolled("4d6" + modifier, 2, 6, 3, 5).total == expected


@cases(
    ("1d6!", [6, 6, 2], 14),
    ("1d6!5", [5, 6], 11),
    ("1d6!>=5", [5, 6, 4], 15),
    ("1d6!>5", [5], 5),
    ("1d6e", [6, 1], 7),
    ("1d6e6", [6, 6, 1], 13),
    ("1d6 ie6", [6, 6, 1], 13),
    ("1d6!5!6", [6, 5, 6, 1], 18),
    ("1d6!-1", [6, 2], 7),
    ("1dF!", [3, 1], 0),
    ("2d6!!kh1", [6, 3, 4], 10),
    ("2d6!!kl1", [6, 6, 6, 2, 3], 8),
    ("1d6!p", [6, 6, 1], 11),
    ("1d6!o", [6, 6], 12),
    ("1d1!o", [1, 1], 2),
)
def test_explosions(text, faces, expected):
    assert rolled(text, *faces).total == expected


@cases(
    ("1d6r1", [1, 1, 4], 4),
    ("1d6rr1", [1, 1, 4], 4),
    ("1d6r2", [1], 1),
    ("1d6r<3", [2, 1, 3], 3),
    ("1d6ro1", [1, 1], 1),
    ("1d6ro<3", [1, 2], 2),
    ("1d6ro<3", [3], 3),
    ("1d6r1r2", [2, 1, 2, 5], 5),
    ("1d6ro1ro2", [1, 2], 2),
    ("1d2r1ro2", [2, 1, 2], 2),
)
def test_rerolls(text, faces, expected):
    assert rolled(text, *faces).total == expected


@pytest.mark.parametrize(("text", "expected"), [("mi2", 11), ("min2", 11), ("ma5", 9), ("max5", 9), ("mi2ma5", 10)])
def test_clamps(text, expected):
    assert rolled("3d6" + text, 1, 3, 6).total == expected


@pytest.mark.parametrize(
    ("modifier", "expected"),
    [
        *[(">=8", 3), ("t8", 3), (">>8", 3), (" >= 8", 3), ("≥8", 3), (">8", 2), ("<8", 2), ("<=8", 3), ("=10", 1)],
        *[(">=8f1", 2), (" t8 f1", 2), ("f1t8", 2), (">=8f<8", 1), (">=8+2", 5), ("kh2>=8", 2), (">=@tn", 2)],
    ],
)
def test_successes(modifier, expected):
    assert rolled("5d10" + modifier, 8, 1, 10, 7, 9, stats={"tn": 9}.get).total == expected


@cases(("2d10!t8", [10, 3, 9], 2), ("2d10>=8!", [10, 3, 9], 2), ("2d6!!t8", [6, 3, 2], 1), ("2d6mi7>=7", [1, 2], 2))
def test_successes_are_counted_after_modifiers(text, faces, expected):
    assert rolled(text, *faces).total == expected


@cases(
    ("1d20+5 vs 15", [10], (15, True, 0)),
    ("1d20+5 VS. 15", [9], (14, False, -1)),
    ("1d20+5 dc 15", [12], (17, True, 2)),
    ("1d20dc15", [12], (12, False, -3)),
    ("1d20+5 vs AC 15", [12], (17, True, 2)),
    ("1d20+5>=15", [10], (15, True, 0)),
    ("1d20+5>15", [10], (15, False, 0)),
    ("(3d6)<=10", [1, 2, 3], (6, True, 4)),
    ("1d6+1=4", [5], (6, False, -2)),
    ("1d20 vs 1d20+2", [9, 8], (9, False, -1)),
    ("1d20>=1d20", [9, 8], (9, True, 1)),
    ("3d10>=8 vs 2", [8, 9, 1], (2, True, 0)),
    ("1d20+5 vs 15 adv", [3, 11], (16, True, 1)),
    ("1d20", [3], (3, None, None)),
)
def test_checks(text, faces, expected):
    [one] = rolled(text, *faces).rolls
    assert (one.total, one.success, one.margin) == expected


def test_a_bonus_counts_before_the_check():
    plain = rolled("2x1d20 vs 15", 13, 5)
    helped = plain.with_bonus("courage", 2)
    assert [(one.total, one.success, one.margin) for one in helped.rolls] == [(15, True, 0), (7, False, -8)]
    assert plain.totals == [13, 5]


@cases(
    ("1d20+2 adv", [4, 18], 20),
    ("1d20+2 dis", [4, 18], 6),
    ("d20 advantage + 2", [4, 18], 20),
    ("d20 disadvantage", [4, 18], 4),
    ("d20dis", [4, 18], 4),
    ("1d4+1d20+1d20 adv", [1, 4, 18, 20], 39),
    ("1d20ro1 adv", [1, 5, 9], 9),
    ("1d20! dis", [20, 1, 20, 2], 21),
)
def test_advantage(text, faces, expected):
    assert rolled(text, *faces).total == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *[("2+3*4", 14), ("(2+3)*4", 20), ("10-3-2", 5), ("7/2", 3), ("7//2", 3), ("-7/2", -4), ("7/2*2", 6)],
        *[("12+-5", 7), ("12--5", 17), ("--5", 5), ("2*-3", -6), ("min(3,1,2)", 1), ("max(3, 1+4)", 5)],
        *[("abs(2-5)", 3), ("floor(7/2)", 3), ("ceil(7/2)", 4), ("ceil(7//2)", 3), ("ceil(7/2+1)", 5)],
        *[("ceil(2*(7/2))", 6), ("ceil(max(7/2,1))", 3), ("round(5/2)", 3), ("round(7/3)", 2), ("round(-5/2)", -2)],
        *[("12 − 1", 11), ("3×4", 12), ("（１＋２）＊３", 9), ("1\xa0+\n2", 3), ("+".join("1" * 500), 500)],
        ("(" * 32 + "1" + ")" * 32, 1),
        ("1000000000000000", 10**15),
    ],
)
def test_arithmetic(text, expected):
    assert rolled(text).total == expected


@cases(("{1d8,1d6}kh1", [3, 5], 5), ("{2d6, 1d8+1, 4}dh1", [6, 6, 1], 6), ("{1d8,1d6}", [3, 5], 8))
def test_groups(text, faces, expected):
    assert rolled(text, *faces).total == expected


@cases(
    ("3x1d6+1", [1, 2, 3], [2, 3, 4]),
    ("2#2d6kh1", [1, 2, 3, 4], [2, 4]),
    ("2 2d6kh1", [1, 2, 3, 4], [2, 4]),
    ("2 x d6", [1, 2], [1, 2]),
    ("2 +1d6", [1], [3]),
    ("1d20+5; 2d6", [11, 2, 5], [16, 7]),
    ("2xd20 adv; d20", [1, 2, 4, 3, 5], [2, 4, 5]),
    ("100x1", [], [1] * 100),
)
def test_several_rolls(text, faces, expected):
    assert rolled(text, *faces).totals == expected


@cases(
    ("2d6[fire]+1 [cold]", [1, 2], 4),
    ("1d6[1d6! # ;]", [6], 6),
    ("1d20+@athletics", [10], 12),
    ("@energy_weapons-1", [], 2),
    ("@{energy  weapons}*2", [], 6),
    ("(@athletics)d6 + @{athletics}d@Ловкость", [1, 2, 4, 4], 11),
)
def test_tags_and_stats(text, faces, expected):
    assert rolled(text, *faces, stats={"athletics": 2, "energy weapons": 3, "Ловкость": 4}.get).total == expected


@pytest.mark.parametrize(
    "words",
    [
        *("dex save", "plead for mercy", "edge", "die hard", "kick", "max damage", "red", "advance", "dismount"),
        *("vs goblin", "2nd try", "(sneak)", "d'Artagnan", "élan", "攻撃 ＋１", "hit − 2×", "for 2d6; 1d4", "🎲"),
        *("dfense", "dis-arm"),
    ],
)
def test_words_are_a_comment(words):
    result = rolled(f"1d6 {words}", 6)
    assert (result.total, result.comment) == (6, words)


@cases(
    ("1d6 # +5 adv", [6], (6, "+5 adv")),
    ("1d6#5", [6], (6, "5")),
    ("5 # 2d6", [], (5, "2d6")),
    ("1d6 ! drink 2d4 ales", [6], (6, "drink 2d4 ales")),
    ("1d6 !ambush", [6], (6, "ambush")),
    ("1d6 !power", [6], (6, "power")),
    ("1d6 !5 goblins", [5], (5, "5 goblins")),
    ("1d6+1 ! ouch", [6], (7, "ouch")),
    ("1d6! ambush", [6, 1], (7, "ambush")),
    ("1d6 !", [6, 1], (7, "")),
    ("1d6 !>=5 + 2", [5, 1], (8, "")),
    ("1d6 ! + 1d4 ! fire", [6, 1, 4], (11, "fire")),
    ("1d6 ! # fire", [6, 1], (7, "fire")),
    ("1d6 # a\x01b", [6], (6, "ab")),
)
def test_marked_comments(text, faces, expected):
    result = rolled(text, *faces)
    assert (result.total, result.comment) == expected


@cases(
    ("2d6!kh1", [6, 3, 4], 6),
    ("2d6kh1!", [6, 3, 4], 10),
    ("2d6 e6 + 1d4 e4", [6, 1, 2, 4, 3], 16),
    ("1d6+1d6!", [6, 2], 8),
    ("1d6r1!", [6, 1, 1, 6, 1, 2], 14),
    ("1d6ro1!", [6, 1, 1], 7),
    ("1d6r1!!", [6, 1, 2], 8),
    ("1d6!r1", [6, 1, 6], 12),
    ("1d6mi2r1", [1], 2),
)
def test_modifiers_apply_in_the_order_typed(text, faces, expected):
    assert rolled(text, *faces).total == expected


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("4d6r2", "rerolled 2s until none were left"),
        ("4d6ro<3", "rerolled 2 or less once"),
        ("4d6k3", "kept the highest 3"),
        ("4d6d1", "dropped the lowest 1"),
        ("4d6!>5", "exploded on 6 or more, in a chain"),
        ("5d10>7f1", "counted each 8 or more as a success, less one for each 1"),
        ("3d6<=10", "every face is a success"),
        ("1d20+5>=15", "compared the total"),
        ("1d6/2", "division rounds down"),
        ("2 d6", "2 separate rolls"),
        ("d20 dis", "kept the lower"),
        ("1d6 fire + 1d4 cold", "the dice in the comment were not rolled"),
    ],
)
def test_ambiguous_spellings_are_put_in_words(text, reading):
    assert any(reading in words for words in roll(text).readings)


def test_plain_spellings_need_no_words():
    assert roll("4d6kh3+1d20 vs 10").readings == []


def test_the_tree_is_immutable():
    with pytest.raises(AttributeError):
        parse("1d6").lines[0].root.fudge = True


def test_a_recorder_keeps_the_natural_faces_and_the_purpose():
    recorder = Recorder(ScriptedSource([1, 6, 2]))
    roll("2d6mi3!", recorder, purpose="damage")
    assert recorder.drawn == [("damage", 6, [1, 6]), ("damage", 6, [2])]
