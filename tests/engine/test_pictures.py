import io

import pytest
from PIL import Image

from bot.engine import pictures


def test_a_picture_is_an_opaque_png_with_its_text_inside_the_margins():
    canvas = pictures.Canvas(100)
    canvas.text(pictures.MARGIN, 50, "Wide " * 200)
    image = Image.open(io.BytesIO(canvas.png()))
    assert (image.format, image.mode, image.size) == ("PNG", "RGB", (700, 100))
    assert len(image.getcolors(10_000)) > 1
    assert len(image.crop((700 - pictures.MARGIN + 1, 0, 700, 100)).getcolors()) == 1


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        *((name, name) for name in ("Наташа Ґонта", "Οδυσσέας", "Łucja Weiß", "Nguyễn", "1d6 − 1")),
        ("Zoe\u0308 🎲", "Zoë"),
        ("攻撃 2", "?"),
        ("🎲", "?"),
    ],
)
def test_only_what_the_font_has_is_drawn(text, shown):
    assert pictures.legible(text, "?") == shown
