"""Finding the transcripts. Each `##` in one starts an example, which plays on a database of its own."""

import re
from pathlib import Path
from typing import NamedTuple

from bot.installed import all_games
from rules.gamefile.loading import shipped

EVERY_GAME = all_games()
FROM_FILES = shipped().keys()
# The sweeps take every game in Python, and a sample of those from files, which all run the same code.
GAMES = {key: game for key, game in EVERY_GAME.items() if key not in FROM_FILES or key in ("5e", "yearzero")}
IN_PYTHON = [key for key in EVERY_GAME if key not in FROM_FILES]
FOLDER = Path(__file__).parent
GROUPS = ("shared", *IN_PYTHON)


class Example(NamedTuple):
    file: str
    title: str
    script: str


def examples():
    for path in sorted(FOLDER.glob("**/transcripts/**/*.txt")):
        for text in re.split(r"^## ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            yield Example(re.sub("^games/|transcripts/", "", path.relative_to(FOLDER).as_posix()), *text.split("\n", 1))


def group_of(name):
    """Of a transcript's file, or of a use case."""
    return next((game for game in IN_PYTHON if re.match(rf"{game}\b", name)), "shared")
