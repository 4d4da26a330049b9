"""A vehicle's movement cone, with a move drawn on it. Forward is up."""

import math

from bot.engine.pictures import BAD, DIM, GOOD, GRID, INK, MARGIN, MUTED, PLAIN, SMALL, WIDTH, Canvas, text_width
from rules.modern.vehicles import Handling, Move

HEIGHT, TOP, BOTTOM, SIDE = 620, 130, 60, 70
_REACHABLE = "#343f6e"
_SMOOTH = 3  # Pillow's shapes have hard edges, so they are drawn this much larger and scaled down

Point = tuple[float, float]


def cone_picture(handling: Handling, move: Move | None) -> bytes:
    outline, end = handling.outline(), (move.sideways, move.forward) if move else (0, 0)
    lowest, highest = min(0, end[1]), max(handling.most, end[1])
    widest = max(1, *(abs(x) for x, _ in [*outline, end]))
    scale = min((WIDTH / 2 - SIDE) / widest, (HEIGHT - TOP - BOTTOM) / (highest - lowest))
    base = (TOP + HEIGHT - BOTTOM) / 2 + (highest + lowest) * scale / 2

    def at(point: Point) -> Point:
        return WIDTH / 2 + point[0] * scale, base - point[1] * scale

    colour = BAD if move and handling.faults(move) else GOOD
    canvas = Canvas(HEIGHT)
    _shapes(canvas, [at(corner) for corner in outline], at((0, 0)), at(end) if move else None, colour)
    _heading(canvas, handling, move, colour)
    _label(canvas, at((0, handling.most)), f"max {handling.most:,}", end, -8)
    if handling.least:
        _label(canvas, at(outline[1 if end[0] < 0 else -1]), f"min {handling.least:,}", end, 8)
    if end[1] >= 0:
        canvas.text(WIDTH / 2, base + 34, "start", SMALL, MUTED, "mm")
    return canvas.png()


def _heading(canvas: Canvas, handling: Handling, move: Move | None, colour: str) -> None:
    cone = f"cone {handling.cone.numerator}/{handling.cone.denominator}"
    canvas.text(WIDTH - MARGIN, 74, cone, SMALL, MUTED, "rm")
    if move is None:
        canvas.text(MARGIN, 36, "A move may end anywhere in the cone")
        return
    side = "left" if move.sideways < 0 else "right"
    broken = handling.faults(move)
    legal = f"Legal: turns {abs(move.turn)} degrees {side}" if move.turn else "Legal: holds its heading"
    verdict = "Illegal: no reversing" if "reverse" in broken else f"Illegal: breaks the {' and the '.join(broken)}"
    canvas.text(MARGIN, 36, verdict if broken else legal, colour=colour)
    aside = f" + {abs(move.sideways):,} {side} = {move.distance:,}" if move.sideways else ""
    canvas.text(
        MARGIN, 74, f"{move.forward:,} forward{aside}", SMALL, room=WIDTH - 3 * MARGIN - text_width(cone, SMALL)
    )


def _label(canvas: Canvas, corner: Point, words: str, end: Point, lower: int) -> None:
    """Beside the corner, on the side that the move leaves clear."""
    half = text_width(words, SMALL) / 2
    x = corner[0] + (half + 20) * (1 if end[0] < 0 else -1)
    canvas.text(min(max(x, half + MARGIN), WIDTH - half - MARGIN), corner[1] + lower, words, SMALL, MUTED, "mm")


def _shapes(canvas: Canvas, outline: list[Point], start: Point, end: Point | None, colour: str) -> None:
    large = Canvas(HEIGHT * _SMOOTH, WIDTH * _SMOOTH)

    def enlarged(points: list[Point]) -> list[Point]:
        return [(x * _SMOOTH, y * _SMOOTH) for x, y in points]

    def line(points: list[Point], fill: str, width: int) -> None:
        large.draw.line(enlarged(points), fill, width * _SMOOTH, joint="curve")

    def dot(point: Point, fill: str) -> None:
        large.draw.ellipse(enlarged([(point[0] - 9, point[1] - 9), (point[0] + 9, point[1] + 9)]), fill)

    line([outline[1], start, outline[-1]], GRID, 2)
    large.draw.polygon(enlarged(outline), _REACHABLE)
    line([start, outline[3]], GRID, 2)
    line([*outline, *outline[:2]], PLAIN, 3)
    if end and end != start:
        line([start, (start[0], end[1]), end], DIM, 3)
        angle = math.atan2(end[1] - start[1], end[0] - start[0])
        barbs = [(end[0] - 30 * math.cos(angle + way), end[1] - 30 * math.sin(angle + way)) for way in (-0.4, 0.4)]
        line([start, ((barbs[0][0] + barbs[1][0]) / 2, (barbs[0][1] + barbs[1][1]) / 2)], colour, 6)
        large.draw.polygon(enlarged([end, *barbs]), colour)
    dot(start, colour if end == start else INK)
    canvas.image.paste(large.image.reduce(_SMOOTH))
