import itertools
from collections import Counter

import pytest

from rules.dice import source
from rules.dice.source import SECURE, Draw, Recorder, ScriptedSource
from rules.refusal import Refusal
from tests.rules.dice.sources import NoDice


def test_every_size_of_die_gives_each_face_the_same_share_of_bytes(monkeypatch):
    monkeypatch.setattr(source.os, "urandom", lambda _: bytes(range(255, -1, -1)))
    for sides in range(1, 256):
        share = 256 // sides
        assert Counter(SECURE.draw(share * sides, sides)) == dict.fromkeys(range(1, sides + 1), share)


def test_biased_bytes_are_thrown_away_and_replaced(monkeypatch):
    batches = iter([bytes([252, 253, 254, 255, 0]), bytes([255]), bytes([251, 7])])
    monkeypatch.setattr(source.os, "urandom", lambda _: next(batches))
    assert SECURE.draw(3, 6) == [1, 6, 2]


def test_large_dice_reach_both_ends(monkeypatch):
    ends = itertools.cycle([lambda _: 0, lambda size: size - 1])
    monkeypatch.setattr(source.secrets, "randbelow", lambda size: next(ends)(size))
    assert SECURE.draw(2, 256) == [1, 256]


@pytest.mark.parametrize(("count", "sides"), [(0, 6), (1, 1), (5000, 129), (50, 1_000_000)])
def test_the_real_source_gives_the_dice_asked_for(count, sides):
    faces = SECURE.draw(count, sides)
    assert len(faces) == count
    assert all(1 <= face <= sides for face in faces)


def test_scripted_faces_come_first_and_must_fit_the_die():
    assert ScriptedSource([5], ScriptedSource([2])).draw(2, 6) == [5, 2]
    with pytest.raises(Refusal, match="d6 cannot show 7"):
        ScriptedSource([7]).draw(1, 6)


def test_a_replay_reuses_dice_by_purpose_and_records_only_new_ones():
    recorder = Recorder(ScriptedSource([1], NoDice()), [Draw("to hit", 6, [4]), Draw("damage", 6, [5])])
    assert recorder.draw(2, 6, "damage") == [5, 1]
    assert recorder.draw(1, 6, "to hit") == [4]
    assert recorder.drawn == [("damage", 6, [1])]


def test_a_command_has_one_budget():
    recorder = Recorder(SECURE)
    recorder.draw(5000, 6)
    with pytest.raises(Refusal, match="5,000"):
        recorder.draw(1, 20)
