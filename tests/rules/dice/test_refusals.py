import pytest

from rules import markup
from rules.dice import roll
from rules.dice.source import ScriptedSource
from rules.refusal import Refusal
from tests.rules.dice.sources import NoDice, Seeded


def refusal(text, source=None):
    with pytest.raises(Refusal) as caught:
        roll(text, source or NoDice())
    return str(caught.value)


def pointed(text):
    """The line that a refusal shows, and its text from the mark on."""
    line, mark = refusal(text).split(markup.BLOCK)[1].split("\n")
    return line, line[mark.index("^") :]


@pytest.mark.parametrize(
    ("text", "place"),
    [
        *[("1d20 +", ""), ("1d20 5", "5"), ("1d20 2d6", "2d6"), ("1d20 d6", "d6"), ("1d20+5 k3", "k3"), ("2d", "")],
        *[("1d20+dex", "ex"), ("1d20+str", "str"), ("1d6x2", "x2"), ("1d6 x2", "x2"), ("1d6+1.5", "1.5"), ("(1d6", "")],
        *[("1d6)", ")"), ("1d6[fire", "[fire"), ("4d6kk3z", "z"), ("4d6 k 3", "3"), ("4d6 min 2", "min 2")],
        *[("1d6red", "red"), ("1d6 ra6", "ra6"), ("1d20 vs", "vs"), ("1d20+5 !", "!"), ("1d6!ambush", "ambush")],
        *[("1d20, 2d6", ", 2d6"), ("5d10f1", "f1"), ("5d10>=8>=3", ">=3"), ("d20 adv dis", "dis"), ("2d6 adv", "adv")],
        *[
            ("2d20 adv", "adv"),
            ("abs(1,2)", "abs(1,2)"),
            ("1d6;", ""),
            ("1+@str", "@str"),
            ("{4d6*2}kh3", "{4d6*2}kh3"),
        ],
        *[("1d6 (2)", "(2)"), ("1d20 vs 5 vs 6", "vs 6"), ("1d20+5 !>=5", "!>=5"), ("1d6 ^2", "^2")],
        *[("1d20+5 [a] adv dc 5 dc 6", "dc 6"), ("4d6kh3 dF", "dF")],
    ],
)
def test_leftovers_are_marked(text, place):
    assert pointed(text) == (text, place)


def test_a_long_line_is_windowed_round_the_mark():
    line, place = pointed("1+" * 100 + "oops" + "+1" * 100)
    assert len(line) <= 32
    assert line[0] == line[-1] == "…"
    assert place.startswith("oops")


def test_the_mark_allows_for_wide_characters():
    assert refusal("１＋x").endswith(markup.block("１＋x\n    ^"))


@pytest.mark.parametrize("text", ["1d1!", "d6!>0", "d2r1r2", "d1r1", "d6!!<7", "d2r1!", "d2!1!2", "d2r1mi1r2", "1d1 !"])
def test_endless_rolls_are_refused_before_any_die(text):
    assert "never end" in refusal("1d20+" + text)


def test_a_rolled_size_is_checked_too():
    assert "never end" in refusal("1d(1d2)!", ScriptedSource([1]))


@pytest.mark.parametrize(
    ("text", "offer"),
    [("2d6>=7", "2d6 vs 7"), ("1d20+1d4>=15", "1d20+1d4 vs 15"), ("2d6>6", "2d6 vs 7"), ("1; 2d6t7", "`2d6 vs 7")],
)
def test_a_count_that_no_face_matches_offers_a_check(text, offer):
    assert offer in refusal(text)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("1" + "+1" * 500, "1,000 characters"),
        ("(" * 33 + "1" + ")" * 33, "32 levels"),
        ("1d6" + "r1k" * 17, "32 modifiers"),
        ("101x1d6", "100 rolls"),
        ("60x1;41x1", "100 rolls"),
        ("0x1d6", "from 1 to"),
        ("1d1000001", "1,000,000 sides"),
        ("1d0", "sides"),
        ("1d(0-1)", "sides"),
        ("(0-1)d6", "negative"),
        ("1000000000000001", "10^15"),
        ("1000000000*1000000000/1000000000", "10^15"),
        ("2d6mi1000000000000000", "10^15"),
        ("5001d6", "5,000 dice"),
        ("2500d6+2501d6", "5,000 dice"),
        ("100x51d6", "5,000 dice"),
        ("5000d6!", "5,000 dice"),
        ("1d1000000r>1", "5,000 dice"),
        ("1d6/0", "zero"),
        ("ceil(1/(1d1-1))", "zero"),
        ("  ", "Say what to roll"),
    ],
)
def test_limits_are_named(text, limit):
    assert limit in refusal(text, Seeded(1))


def test_the_whole_budget_can_be_used():
    assert roll("100x50d1").total == 5000
