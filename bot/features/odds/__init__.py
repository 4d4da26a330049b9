"""/odds."""

from bot.engine.commands import group

group("odds", "Exact chances, with a chart", "roll test check")
