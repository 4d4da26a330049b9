"""Modern d20 behind the shared verbs."""

from bot.play.core.game import Check, Game
from rules.modern.sheet import ModernRules


class Modern(Game):
    rules = ModernRules
    name = "Modern d20"
    sample_stats = "athletics 2"
    sample_check = Check("5", "10")
    guide = ()
