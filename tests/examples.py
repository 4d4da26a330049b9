"""Finding the transcripts. Each `##` in one starts an example, which plays on a database of its own."""

import re
from pathlib import Path
from typing import NamedTuple

from bot.installed import all_games

GAMES = all_games()
FOLDER = Path(__file__).parent
GROUPS = ("shared", *GAMES)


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
    return next((game for game in GAMES if re.match(rf"{game}\b", name)), "shared")
