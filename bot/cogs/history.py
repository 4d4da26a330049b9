"""What has been rolled, and how fairly."""

from typing import Literal

import discord
from discord import Interaction, app_commands

from bot.cogs.base import Cog
from bot.features.history import export, luck, pages


class History(Cog):
    @app_commands.command()
    async def history(
        self, interaction: Interaction, player: discord.User | None = None, file: Literal["csv", "json"] | None = None
    ) -> None:
        """See this campaign's rolls and changes, or take them as a file

        /history file=csv

        Args:
            player: Only this player's
            file: Send the history as a file
        """
        whose = player.id if player else None
        await self.run(interaction, export.export(file, whose) if file else pages.show(whose))

    @app_commands.command()
    async def luck(
        self,
        interaction: Interaction,
        player: discord.User | None = None,
        sides: int | None = None,
        secret: bool = False,
    ) -> None:
        """Test each player's dice against fair ones, with a chart

        /luck sides=20

        Args:
            player: Only this player's dice
            sides: Only dice with this many sides
            secret: Show it to you alone, and count the secret rolls that you may see
        """
        await self.run(interaction, luck.luck(player.id if player else None, sides, secret))
