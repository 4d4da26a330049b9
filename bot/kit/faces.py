"""The faces of dice that were rolled from notation."""

import re
from collections.abc import Iterator

from bot.engine.blocks import FUDGE, Amount, Face
from rules.dice import Roll
from rules.dice.pool import Pool
from rules.dice.tree import Dice, Group, Node, Number, children

MOST_FACES = 20
_PLAIN_AMOUNT = re.compile(r"\d{0,2}d(\d{1,3})([+-]\d{1,7})? \((\d[\d, ]{0,80})\)")


def faces_of(roll: Roll) -> list[Face]:
    """None, where they are many, or where a die counts as something other than what it shows."""
    faces: list[Face] = []
    for term, pool in zip(_terms(roll.line.root), roll.pools, strict=False):  # a target's pools come last
        if isinstance(term, Group) or pool.natural or pool.addends or len(faces) + len(pool.values) > MOST_FACES:
            return []
        if not isinstance(term.sides, Number):
            return []
        sides = FUDGE if term.fudge else term.sides.value
        faces += [_face(sides, pool, die) for die in range(len(pool.values))]
    return faces


def _face(sides: int, pool: Pool, die: int) -> Face:
    value = pool.values[die]
    if die not in pool.kept:
        return Face(sides, value, "dropped")
    natural = sides == 20 and value in (1, 20) and len(pool.kept) == 1
    return Face(sides, value, "special" if natural or die in pool.exploded else "counted")


def _terms(node: Node) -> Iterator[Dice | Group]:
    """In the order of a roll's pools."""
    for child in children(node):
        yield from _terms(child)
    if isinstance(node, Dice | Group):
        yield node


def with_faces(before: str, shown: str, after: str = "") -> Amount:
    """A line around what `roll_amount` showed. Where that is plain dice, a card puts their faces in its place."""
    text = before + shown + after
    if not (found := _PLAIN_AMOUNT.match(shown)):
        return Amount(text)
    faces = [Face(int(found[1]), int(value)) for value in found[3].split(",")]
    return Amount(text, faces, before, (f" {found[2]}" if found[2] else "") + shown[found.end() :] + after)
