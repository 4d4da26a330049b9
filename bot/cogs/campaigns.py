"""Campaigns."""

import discord
from discord import Interaction, app_commands

from bot.cogs.base import Cog, completes, member, upload
from bot.features.campaigns import starting
from bot.features.files import campaigns as files
from bot.games import GAMES
from bot.kit import completers

GAME_CHOICES = [app_commands.Choice(name=game.name, value=game.id) for game in GAMES.values()]


class Campaigns(Cog):
    campaign = app_commands.Group(name="campaign", description="A game with its GMs, characters and channels")

    @campaign.command(name="start")
    @app_commands.choices(game=GAME_CHOICES)
    async def start(self, interaction: Interaction, name: str, game: str, gm: discord.User | None = None) -> None:
        """Start a campaign in this channel (Manage Channels)

        /campaign start name=Frontier game=edrpg

        Args:
            name: The campaign's name
            game: The rules that it plays
            gm: Its GM; by default you
        """
        await self.run(interaction, starting.start(name, game, member(gm) if gm else None))

    @campaign.command(name="link")
    @completes(name=completers.campaign)
    async def link(self, interaction: Interaction, name: str) -> None:
        """Play an existing campaign in this channel too (Manage Channels)

        /campaign link name=Trek

        Args:
            name: The campaign
        """
        await self.run(interaction, starting.link(name))

    @campaign.command(name="unlink")
    async def unlink(self, interaction: Interaction) -> None:
        """Return this channel to the default campaign (Manage Channels)"""
        await self.run(interaction, starting.unlink())

    @campaign.command(name="list")
    async def list_campaigns(self, interaction: Interaction) -> None:
        """List this server's campaigns"""
        await self.run(interaction, starting.list_campaigns())

    @campaign.command(name="show")
    async def show(self, interaction: Interaction) -> None:
        """See this channel's campaign, with its GMs and characters"""
        await self.run(interaction, starting.show())

    @campaign.command(name="gm")
    async def gm(self, interaction: Interaction, user: discord.User, remove: bool = False) -> None:
        """Appoint or remove a GM (GM or Manage Server)

        /campaign gm user=ana

        Args:
            user: The member
            remove: Remove them instead
        """
        await self.run(interaction, starting.appoint(member(user), remove))

    @campaign.command(name="export")
    async def export(self, interaction: Interaction) -> None:
        """Save this channel's campaign as a file that any host can import (GM)"""
        await self.run(interaction, files.export())

    @campaign.command(name="import")
    async def bring_in(self, interaction: Interaction, file: discord.Attachment, name: str | None = None) -> None:
        """Start a campaign in this channel from an exported file (Manage Channels)

        /campaign import file=frontier.json.gz

        Args:
            file: What /campaign export gave
            name: Another name for it
        """
        await self.run(interaction, files.bring_in(upload(file), name))

    @campaign.command(name="delete")
    async def delete(self, interaction: Interaction) -> None:
        """Delete this channel's campaign for good, after asking (GM)"""
        await self.run(interaction, starting.ask_to_delete())
