import re
from pathlib import Path

import pytest

from tests.examples import GAMES, IN_PYTHON

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("game", IN_PYTHON)
def test_no_game_is_named_outside_its_own_folders(game):
    """So no game imports another, and shared code neither imports one nor branches on it."""
    named = re.compile(rf"\b({game}|{re.escape(GAMES[game].name)})\b", re.IGNORECASE)
    sources = (path for package in ("bot", "rules") for path in (ROOT / package).rglob("*.py"))
    assert [path for path in sources if path.parent.name != game and named.search(path.read_text("utf-8"))] == []
