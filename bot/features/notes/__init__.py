"""/note and /recap: what a table keeps between games."""

from bot.engine.commands import group

group("note", "Notes on the campaign and its characters", "add list remove")
