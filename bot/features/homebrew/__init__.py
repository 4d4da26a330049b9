"""/homebrew: a campaign's changes to its game, and its own tables."""

from bot.engine.commands import group

group("homebrew", "This campaign's house rules and its own tables", "set add game table export remove reset show")
