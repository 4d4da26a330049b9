"""Help, tables and undo."""

import discord
from discord import Interaction, app_commands

from bot.cogs.base import Cog, completes, member
from bot.features import helping, undo
from bot.features.tables import lookup
from bot.kit import completers


class Reference(Cog):
    @app_commands.command()
    @completes(topic=completers.topic)
    async def help(self, interaction: Interaction, topic: str | None = None) -> None:
        """Get started, or read about a command or a game

        /help topic=attack

        Args:
            topic: A command, a game, or dice
        """
        await self.run(interaction, helping.show_help(topic))

    @app_commands.command()
    @completes(name=completers.table, row=completers.row)
    async def table(self, interaction: Interaction, name: str, row: str | None = None, share: bool = False) -> None:
        """Look up any table or rule of any game, or search them all

        /table name="cover armour" row="large rocks"

        Args:
            name: A table, or words to search for
            row: One row of it
            share: Show it to everyone
        """
        await self.run(interaction, lookup.share(name, row) if share else lookup.look_up(name, row))

    @app_commands.command()
    async def undo(self, interaction: Interaction, player: discord.User | None = None) -> None:
        """Reverse your latest change; repeat it to go further back

        Args:
            player: Undo this player's latest change instead (GM)
        """
        await self.run(interaction, undo.undo(member(player) if player else None))
