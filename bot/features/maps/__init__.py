"""The battle map: laying it out, moving on it and measuring."""

from bot.engine.commands import group

group("map", "The battle map of this channel", "new place move draw measure show end")
