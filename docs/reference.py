"""Writes docs/commands.md from the command tree: python -m docs.reference"""

from itertools import groupby
from pathlib import Path

from bot.cogs.loading import catalogue, load_cogs
from bot.engine.catalogue import CommandHelp
from bot.games import GAMES

PAGE = Path(__file__).with_name("commands.md")
OPENING = """# Commands

Options in square brackets may be left out. `/help topic:` shows the same in Discord, and [Playing](playing.md) says
how the commands fit together. `python -m docs.reference` writes this page from the command tree.
"""


async def _never_run(*_: object) -> None:
    raise NotImplementedError


def commands() -> list[CommandHelp]:
    found = catalogue(load_cogs(_never_run, GAMES))
    return sorted(found, key=lambda command: (_top(command) in GAMES, _top(command)))


def _top(command: CommandHelp) -> str:
    return command.name.partition(" ")[0]


def _section(command: CommandHelp) -> str:
    example = f" For example: `{command.example}`" if command.example else ""
    options = "".join(f"\n- `{option.name}`: {option.description}" for option in command.options)
    return f"\n### `{command.usage}`\n\n{command.description}.{example}\n" + (f"{options}\n" if options else "")


def page() -> str:
    groups = {top: list(group) for top, group in groupby(commands(), _top)}
    contents = " · ".join(f"[/{top}](#{top})" for top in groups)
    sections = (f"\n## /{top}\n" + "".join(map(_section, group)) for top, group in groups.items())
    return f"{OPENING}\n{contents}\n{''.join(sections)}"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
