"""Fading Suns behind the shared verbs."""

from bot.play.core.game import Check, Game
from rules.suns.sheet import SunsRules


class Suns(Game):
    rules = SunsRules
    name = "Fading Suns"
    sample_stats = "athletics 2"
    sample_check = Check("5", "10")
    guide = ()
