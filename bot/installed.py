"""Finding the games and the features, by walking their packages."""

import importlib
import pkgutil
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from types import ModuleType
from typing import Any

from bot import features, games
from bot.engine.commands import COMMANDS, GROUPS, Command
from bot.engine.context import Installed
from bot.games.gamefile.game import FileGame
from bot.kit import Game


def _import_all(package: ModuleType) -> None:
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)


class _Games(dict[str, Game[Any]]):
    def __missing__(self, game_id: str) -> Game[Any]:
        """A campaign outlives its game, and one from a GM's file starts with no game but that file."""
        return FileGame.missing(game_id)


@cache
def all_games() -> dict[str, Game[Any]]:
    """The first is the one that a server's default campaign plays."""
    _import_all(games)
    found = (game for kind in Game.__subclasses__() for game in kind.shipped())
    return _Games({game.id: game for game in sorted(found, key=lambda game: (game.place, game.id))})


def installed(with_commands: Collection[str] | None = None) -> Installed[Game[Any]]:
    """Every game can be played. Only those in `with_commands`, by default all, bring their own group of commands."""
    known = all_games()
    _import_all(features)
    left_out = known.keys() - (known.keys() if with_commands is None else set(with_commands))
    offered = sorted((each for each in COMMANDS.values() if each.top not in left_out), key=_place)
    return Installed(known, {each.name: _with_game(each) for each in offered})


def _place(command: Command) -> tuple[bool, str, int]:
    order, name = GROUPS[command.top].order if command.top in GROUPS else [], command.name.partition(" ")[2]
    return command.top in all_games(), command.top, order.index(name) if name in order else len(order)


def _with_game(command: Command) -> Command:
    return replace(command, example=command.example.replace("{game}", next(iter(all_games()))))
