"""Turning or mirroring the whole map changes no result, and edges fall where the definitions put them."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules import geometry
from rules.battle_map import BattleMap, Path, packed, unpacked
from rules.geometry import Square
from rules.modern.bearings import within
from rules.modern.vehicles import Handling

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
squares = st.builds(Square, st.integers(0, 51), st.integers(0, 51))
lines = st.tuples(squares, squares).filter(lambda ends: ends[0] != ends[1])
symmetries = st.tuples(st.integers(0, 3), st.booleans())
lengths = st.fractions(0, 10, max_denominator=6)


def moved(square, symmetry):
    turns, mirrored = symmetry
    x, y = (51 - square.x, square.y) if mirrored else square
    for _ in range(turns):
        x, y = 51 - y, x
    return Square(x, y)


def turned(degrees, symmetry):
    turns, mirrored = symmetry
    return ((-degrees if mirrored else degrees) + 90 * turns) % 360


@seeded
@given(lines, symmetries, lengths)
def test_lines_blasts_and_cones_turn_with_the_map(line, symmetry, length):
    image = [moved(end, symmetry) for end in line]
    assert geometry.distance(*image) == geometry.distance(*line)
    assert geometry.adjacent(*image) == geometry.adjacent(*line)
    assert geometry.within(*image, length) == geometry.within(*line, length)
    assert geometry.bearing(*image) == turned(geometry.bearing(*line), symmetry)
    assert geometry.crossed(*image) == [moved(each, symmetry) for each in geometry.crossed(*line)]
    assert set(geometry.cone(*image, length)) == {moved(each, symmetry) for each in geometry.cone(*line, length)}


@seeded
@given(lines, symmetries, st.integers(-20, 40), st.integers(-20, 20), st.integers(0, 7))
def test_scatter_and_driving_turn_with_the_map(line, symmetry, ahead, right, point):
    image, hand = [moved(end, symmetry) for end in line], -1 if symmetry[1] else 1
    rests = geometry.offset(*line, ahead / 2, right / 2)
    assert geometry.offset(*image, ahead / 2, hand * right / 2) == moved(rests, symmetry)
    van = Handling.of("3/5", 100, 20)
    first, second = (
        van.move_by(5 * (end.x - start.x), 5 * (start.y - end.y), heading)
        for (start, end), heading in ((line, 45 * point), (image, turned(45 * point, symmetry)))
    )
    assert (first.forward, abs(first.sideways)) == (second.forward, abs(second.sideways))


@seeded
@given(lines)
def test_a_line_enters_just_the_squares_with_a_corner_on_each_side(line):
    start, end = line
    east, south = end.x - start.x, end.y - start.y

    def entered(square):
        x, y = 2 * (square.x - start.x), 2 * (square.y - start.y)
        sides = [(x + dx) * south - (y + dy) * east for dx in (-1, 1) for dy in (-1, 1)]
        return min(sides) < 0 < max(sides)

    assert {start, *geometry.crossed(start, end)} == set(filter(entered, geometry.block(start, end)))


def test_whole_degrees_never_move_a_square_across_the_edge_of_a_shield():
    for x, y in geometry.block(Square(-51, -51), Square(51, 51)):
        if x or y:
            bearing = geometry.bearing(Square(0, 0), Square(x, y))
            assert within(bearing, 0, 90) == (abs(x) <= -y)
            assert within(bearing, 45, 90) == (x >= 0 >= y)


def test_a_cone_is_as_wide_as_it_is_long():
    cone = geometry.cone(Square(0, 2), Square(9, 2), Fraction(4))
    assert packed(cone) == "E1, C2:E2, B3:E3, C4:E4, E5"


def test_the_edge_of_a_vehicles_cone_is_inside_on_a_diagonal():
    van = Handling.of("3/5", 100, 20)
    assert not van.faults(van.move_by(20, 5, 45))  # 5 ahead to 3 aside, exactly
    assert "cone" in van.faults(van.move_by(25, 5, 45))


@pytest.mark.parametrize(("scale", "unit", "across", "metres"), [(0.1, "m", 30, 3), (5, "ft", 2, Fraction("3.048"))])
def test_a_reach_includes_its_edge_at_any_scale(scale, unit, across, metres):
    board = BattleMap(52, 52, scale, unit)
    assert Path(board, [Square(0, 0), Square(across, 0)]).reaches(metres)
    assert not Path(board, [Square(0, 0), Square(across, 1)]).reaches(metres)


@seeded
@given(st.frozensets(squares, max_size=40))
def test_squares_come_back_from_their_names(some):
    assert unpacked(packed(some)) == some
