"""The base of every picture. Pillow is imported on first use, so a bot that draws nothing does not hold it.

A phone shows a picture about 350 px wide, half of `WIDTH`, so no text is smaller than `SMALL`.
"""

import io
import unicodedata
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont
    from PIL.ImageFont import ImageFont as BitmapFont

WIDTH, MARGIN = 700, 24
SMALL, NORMAL = 24, 28

# The background is opaque, so a picture reads alike in both of Discord's themes.
BACKGROUND, GRID = "#1e2230", "#434b61"
INK, MUTED = "#f4f6fb", "#b4bccf"
PLAIN, DIM = "#8da2ff", "#727c96"
GOOD, BAD, DRAMATIC = "#4fd6a0", "#ff7b72", "#ffc44d"

_LOOK_ALIKES = str.maketrans({"−": "-", "–": "-", "—": "-", "×": "x", "’": "'", "ß": "ss", "ø": "o", "ł": "l"})


@cache
def font(size: int) -> "FreeTypeFont | BitmapFont":
    """The scalable font inside Pillow. It has little beyond ASCII: pass users' text through `legible`."""
    from PIL import ImageFont

    return ImageFont.load_default(size)


def legible(text: str, otherwise: str = "") -> str:
    """The text without accents and symbols that the font lacks, or `otherwise` if it has letters that it lacks."""
    letters = unicodedata.normalize("NFKD", text.translate(_LOOK_ALIKES))
    if any(letter.isalnum() and not letter.isascii() for letter in letters):
        return otherwise
    return " ".join("".join(letter for letter in letters if " " <= letter <= "~" or letter == "·").split()) or otherwise


def text_width(text: str, size: int = NORMAL) -> float:
    return font(size).getlength(text)


def fitted(text: str, size: int, room: float) -> str:
    if text_width(text, size) <= room:
        return text
    text = text[: int(room) * 5 // size]  # no letter is narrower than a fifth of its size
    while text and text_width(text + "...", size) > room:
        text = text[:-1]
    return text.rstrip() + "..."


class Canvas:
    """`draw` is Pillow's ImageDraw, for shapes."""

    def __init__(self, height: int, width: int = WIDTH) -> None:
        from PIL import Image, ImageDraw

        self.width, self.height = width, height
        self.image = Image.new("RGB", (width, height), BACKGROUND)
        self.draw = ImageDraw.Draw(self.image)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: int = NORMAL,
        colour: str = INK,
        anchor: str = "lm",
        room: float | None = None,
    ) -> None:
        """One line, shortened to `room`. The anchor is Pillow's: l, m or r, then t, m, s (baseline) or b."""
        shown = fitted(text, size, self.width - 2 * MARGIN if room is None else room)
        self.draw.text((x, y), shown, colour, font(size), anchor)

    def png(self) -> bytes:
        file = io.BytesIO()
        self.image.save(file, "PNG", compress_level=3)
        return file.getvalue()
