"""Dice sources for tests."""

import random

from rules.dice import roll
from rules.dice.source import ScriptedSource


class NoDice:
    def draw(self, count, sides, purpose=""):
        assert count == 0, f"drew {count}d{sides} unexpectedly"
        return []


class Seeded:
    def __init__(self, seed):
        self.rng = random.Random(seed)

    def draw(self, count, sides, purpose=""):
        return [self.rng.randint(1, sides) for _ in range(count)]


def rolled(text, *faces, **options):
    """The result with exactly these faces: all must be used, and no more drawn."""
    source = ScriptedSource(faces, NoDice())
    result = roll(text, source, **options)
    assert not source.faces
    return result
