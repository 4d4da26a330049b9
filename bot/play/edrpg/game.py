"""Elite Dangerous RPG behind the shared verbs."""

from bot.play.core.game import Check, Game
from rules.edrpg.sheet import EdrpgRules


class Edrpg(Game):
    rules = EdrpgRules
    name = "Elite Dangerous RPG"
    sample_stats = "athletics 2"
    sample_check = Check("5", "10")
    guide = ()
