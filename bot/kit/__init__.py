"""What a game is made from."""

from bot.kit.game import Game

__all__ = ["Game"]
