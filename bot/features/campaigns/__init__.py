"""Campaigns, their channels and their GMs."""

from bot.engine.commands import group

group(
    "campaign",
    "A game with its GMs, characters and channels",
    "start link unlink list show gm pace export import delete",
)
