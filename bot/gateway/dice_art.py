"""Dice faces, drawn to be read at the size of a letter. Each kind differs in shape or fill, and not only in colour."""

import io
import math

from bot.engine.blocks import FUDGE, Face

SIZE, _SCALE = 96, 3  # drawn large and shrunk, for smooth edges
TENS = 100

_Points = list[tuple[float, float]]


def _regular(corners: int, radius: float, drop: float = 0) -> _Points:
    turns = (2 * math.pi * corner / corners for corner in range(corners))
    return [(0.5 + radius * math.sin(turn), 0.5 + drop - radius * math.cos(turn)) for turn in turns]


_SQUARE: _Points = [(0.08, 0.08), (0.92, 0.08), (0.92, 0.92), (0.08, 0.92)]
# The outline, and the height and size of the numeral, as parts of the whole.
_SHAPES: dict[int, tuple[_Points, float, float]] = {
    4: ([(0.5, 0.05), (0.97, 0.93), (0.03, 0.93)], 0.64, 0.56),
    6: (_SQUARE, 0.5, 0.76),
    8: (_regular(4, 0.48), 0.5, 0.6),
    10: ([(0.5, 0.03), (0.97, 0.48), (0.94, 0.68), (0.5, 0.97), (0.06, 0.68), (0.03, 0.48)], 0.54, 0.62),
    12: (_regular(5, 0.5, 0.04), 0.54, 0.62),
    20: (_regular(6, 0.48), 0.5, 0.66),
    TENS: ([(0.03, 0.5), (0.3, 0.1), (0.66, 0.1), (0.97, 0.5), (0.66, 0.9), (0.3, 0.9)], 0.5, 0.66),
    FUDGE: (_regular(24, 0.46), 0.5, 0),
}
# Fill, edge and ink, which read in both of Discord's themes.
_PAINTS = {
    "counted": ("#f4f6fb", "#59617a", "#161922"),
    "special": ("#ffc233", "#8a5a00", "#1f1500"),
    "dropped": (None, "#868c99", "#9096a3"),
}
_VALUES = {
    **{sides: range(1, sides + 1) for sides in (6, 20, 8, 4, 12)},
    10: range(11),  # 0 is the units die of a d100
    TENS: range(0, 100, 10),
    FUDGE: range(-1, 2),
}
FACES = [
    Face(sides, value, kind)
    for common in ((6, 20, 10), (8, 4, 12, TENS, FUDGE))
    for sides in common
    for kind in ("counted", "special", "dropped")
    for value in _VALUES[sides]
]


def name_of(face: Face) -> str:
    """A screen reader says it, so it is the die in words."""
    die = f"dF_{('minus', 'blank', 'plus')[face.value + 1]}" if face.sides == FUDGE else f"d{face.sides}_{face.value}"
    return die if face.kind == "counted" else f"{die}_{face.kind}"


def on_the_table(face: Face) -> list[Face]:
    """A d100 is two dice."""
    if face.sides != TENS:
        return [face]
    return [Face(TENS, face.value % 100 // 10 * 10, face.kind), Face(10, face.value % 10, face.kind)]


def png(face: Face) -> bytes:
    from PIL import Image, ImageDraw, ImageFont

    side = SIZE * _SCALE
    image = Image.new("RGBA", (side, side), "#868c9900")
    pen = ImageDraw.Draw(image)
    (outline, middle, size), (fill, edge, ink) = _SHAPES[face.sides], _PAINTS[face.kind]

    def scaled(points: _Points) -> _Points:
        return [(x * side, y * side) for x, y in points]

    pen.polygon(scaled(outline), fill)
    pen.line(scaled([*outline, *outline[:2]]), edge, side // 20, "curve")
    if face.sides == FUDGE:
        for stroke in [[(0.25, 0.5), (0.75, 0.5)], [(0.5, 0.25), (0.5, 0.75)]][: (1, 0, 2)[face.value + 1]]:
            pen.line(scaled(stroke), ink, side // 8)
    else:
        numeral = f"{face.value:02}" if face.sides == TENS else str(face.value)
        font = ImageFont.load_default(side * size * (0.84 if len(numeral) > 1 else 1))
        left, top, right, bottom = font.getbbox(numeral)
        corner = ((side - left - right) / 2, side * middle - (top + bottom) / 2)
        pen.text(corner, numeral, ink, font, stroke_width=side // (70 if fill is None else 55))
    if face.kind == "dropped":
        for stroke in ([(0.03, 0.97), (0.27, 0.73)], [(0.73, 0.27), (0.97, 0.03)]):  # clear of the numeral
            pen.line(scaled(stroke), edge, side // 14)
    elif face.kind == "special":
        rays = zip(_regular(8, 0.19)[::2], _regular(8, 0.08)[1::2], strict=True)
        star = [(x + 0.31, y - 0.31) for pair in rays for x, y in pair]
        pen.polygon(scaled(star), "#ffffff", edge, side // 60)
    saved = io.BytesIO()
    image.reduce(_SCALE).save(saved, "PNG")
    return saved.getvalue()
