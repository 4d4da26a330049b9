"""A user's own data."""

from discord import Interaction, app_commands

from bot.cogs.base import Cog
from bot.features import privacy


class Privacy(Cog):
    @app_commands.command()
    async def forget(self, interaction: Interaction) -> None:
        """Delete your own characters, macros and rolls, in every server. It asks first"""
        await self.run(interaction, privacy.ask())
