"""The registry. The first game is the one that a server's default campaign plays."""

from bot.play.core.game import Game
from bot.play.edrpg.game import Edrpg
from bot.play.icon.game import Icon
from bot.play.modern.game import Modern
from bot.play.suns.game import Suns

GAMES: dict[str, Game] = {game.id: game for game in (Icon(), Edrpg(), Modern(), Suns())}
