"""The bot with repeatable dice, seeded by its first argument."""

import sys

from bot.cli import main
from rules.dice.source import SECURE
from tests.table import SeededSource

if __name__ == "__main__":
    SECURE.draw = SeededSource(sys.argv.pop(1)).draw
    main()
