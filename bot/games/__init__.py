"""The registry. The first game is the one that a server's default campaign plays."""

from bot.games.edrpg.game import Edrpg
from bot.games.icon.game import Icon
from bot.games.modern.game import Modern
from bot.games.suns.game import Suns
from bot.kit.game import Game

GAMES: dict[str, Game] = {game.id: game for game in (Icon(), Edrpg(), Modern(), Suns())}
