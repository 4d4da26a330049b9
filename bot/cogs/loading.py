"""Finding the cogs, and reading their help."""

import importlib
import inspect
import pkgutil
from collections.abc import Collection, Iterable
from typing import Any

from discord import AppCommandOptionType, app_commands

from bot import cogs
from bot.cogs import games as game_cogs
from bot.cogs.base import Cog, Dispatch
from bot.engine.catalogue import CommandHelp, OptionHelp
from bot.engine.lengths import DISCORDS_MOST, longest

Command = app_commands.Command[Any, ..., Any]


def load_cogs(run: Dispatch, games: Collection[str]) -> list[Cog]:
    names = [f"{cogs.__name__}.{each.name}" for each in pkgutil.iter_modules(cogs.__path__) if not each.ispkg]
    names += [
        f"{game_cogs.__name__}.{each.name}" for each in pkgutil.iter_modules(game_cogs.__path__) if each.name in games
    ]
    for name in names:
        importlib.import_module(name)
    loaded = [kind(run) for name in names for kind in Cog.__subclasses__() if kind.__module__ == name]
    for command in commands_of(loaded).values():
        for option in command._params.values():
            if option.type is AppCommandOptionType.string and not option.choices:
                option.max_value = min(longest(option.name), DISCORDS_MOST)
    return loaded


def commands_of(loaded: Iterable[Cog]) -> dict[str, Command]:
    """Everything that can be run, by its full name."""
    found = (command for cog in loaded for command in cog.walk_app_commands())
    return {command.qualified_name: command for command in found if isinstance(command, app_commands.Command)}


def catalogue(loaded: Iterable[Cog]) -> list[CommandHelp]:
    return [_help(name, command) for name, command in commands_of(loaded).items()]


def _help(name: str, command: Command) -> CommandHelp:
    paragraphs = (inspect.getdoc(command.callback) or "").split("\n\n")
    example = next((" ".join(paragraph.split()) for paragraph in paragraphs if paragraph.startswith("/")), "")
    options = tuple(OptionHelp(each.display_name, each.description, each.required) for each in command.parameters)
    return CommandHelp(name, command.description, options, example)
