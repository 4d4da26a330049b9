"""/roll and /macro."""

from bot.engine.commands import group

group("macro", "Your saved rolls, in every server", "save list delete")
