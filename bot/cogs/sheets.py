"""Characters and NPCs."""

from typing import Literal

import discord
from discord import Interaction, app_commands

from bot.cogs.base import Cog, completes, member, upload
from bot.features.files import completers as file_completers
from bot.features.files import sheets as files
from bot.features.sheets import cards, changing, form, making
from bot.kit import completers


class Sheets(Cog):
    sheet = app_commands.Group(name="sheet", description="Character sheets")
    npc = app_commands.Group(name="npc", description="The GM's characters")

    @sheet.command(name="new")
    @completes(stats=completers.stats, like=completers.hero)
    async def new(self, interaction: Interaction, name: str, stats: str | None = None, like: str | None = None) -> None:
        """Make a character in one line, and play it

        /sheet new name=Ash stats="fitness 3, vitality +1, athletics 2"

        Args:
            name: The character's name
            stats: Stats with commas between, such as: fitness 3, athletics 2
            like: Start from a ready-made character, gear and all
        """
        await self.run(interaction, making.new(name, stats, like))

    @sheet.command(name="show")
    @completes(who=completers.visible_character)
    async def show(self, interaction: Interaction, who: str | None = None) -> None:
        """See a sheet, with buttons and a menu that roll

        Args:
            who: The character; by default your active one
        """
        await self.run(interaction, cards.show(who))

    @sheet.command(name="set")
    @completes(stats=completers.stats, who=completers.own_character)
    async def set_stats(self, interaction: Interaction, stats: str, who: str | None = None) -> None:
        """Change stats. The value none removes one

        /sheet set stats="athletics 3, luck 2/5"

        Args:
            stats: Stats with commas between, such as: fitness 3, athletics 2
            who: The character; by default your active one
        """
        await self.run(interaction, changing.set_stats(stats, who))

    @sheet.command(name="edit")
    @completes(who=completers.own_character)
    async def edit(self, interaction: Interaction, who: str | None = None) -> None:
        """Edit a sheet in a form; only the lines that you change are applied

        Args:
            who: The character; by default your active one
        """
        await self.run(interaction, form.edit(who))

    @sheet.command(name="use")
    @completes(name=completers.own_character)
    async def use(self, interaction: Interaction, name: str) -> None:
        """Switch your active character in this campaign

        /sheet use name=Kira

        Args:
            name: The character
        """
        await self.run(interaction, changing.use(name))

    @sheet.command(name="list")
    async def list_sheets(self, interaction: Interaction) -> None:
        """List the players' characters in this campaign"""
        await self.run(interaction, cards.list_sheets())

    @sheet.command(name="rename")
    @completes(who=completers.own_character)
    async def rename(self, interaction: Interaction, name: str, who: str | None = None) -> None:
        """Rename a character

        /sheet rename name=Kyra

        Args:
            name: The new name
            who: The character; by default your active one
        """
        await self.run(interaction, changing.rename(name, who))

    @sheet.command(name="give")
    @completes(who=completers.own_character)
    async def give(self, interaction: Interaction, to: discord.User, who: str | None = None) -> None:
        """Hand a character to another player

        /sheet give to=ana

        Args:
            to: The new player
            who: The character; by default your active one
        """
        await self.run(interaction, changing.give(member(to), who))

    @sheet.command(name="delete")
    @completes(who=completers.own_character)
    async def delete(self, interaction: Interaction, who: str | None = None) -> None:
        """Delete a character, after asking

        Args:
            who: The character; by default your active one
        """
        await self.run(interaction, changing.ask_to_delete(who))

    @sheet.command(name="export")
    @app_commands.rename(form="format")
    @completes(who=file_completers.exportable)
    async def export(
        self,
        interaction: Interaction,
        who: str | None = None,
        form: Literal["json", "csv"] | None = None,
        npcs: bool = False,
    ) -> None:
        """Save a sheet, or the whole party, as a file

        /sheet export who=party

        Args:
            who: The character, or party; by default your active one
            form: By default JSON for one character, and CSV for several
            npcs: Every NPC instead (GM)
        """
        await self.run(interaction, files.export(who, form, npcs))

    @sheet.command(name="import")
    async def bring_in(
        self,
        interaction: Interaction,
        file: discord.Attachment,
        name: str | None = None,
        replace: bool = False,
        npc: bool = False,
    ) -> None:
        """Make characters from a JSON or CSV file: one sheet, or a party with a row each

        /sheet import file=party.csv

        Args:
            file: The sheet or party
            name: Another name for a single character
            replace: Overwrite the characters that have the same names
            npc: Make them NPCs (GM)
        """
        await self.run(interaction, files.bring_in(upload(file), name, replace, npc))

    @npc.command(name="add")
    @completes(stats=completers.stats, like=completers.foe)
    async def add_npc(
        self, interaction: Interaction, name: str, stats: str | None = None, count: int = 1, like: str | None = None
    ) -> None:
        """Add one or more NPCs, whose sheets only GMs see (GM)

        /npc add name=Thug stats="fitness 3" count=3

        Args:
            name: The name; several are numbered
            stats: Stats with commas between, such as: fitness 3, athletics 2
            count: How many
            like: Start from a ready-made foe, gear and all
        """
        await self.run(interaction, making.add_npc(name, stats, count, like))

    @npc.command(name="list")
    async def list_npcs(self, interaction: Interaction) -> None:
        """List the NPCs (GM)"""
        await self.run(interaction, cards.list_sheets(npcs=True))

    @npc.command(name="remove")
    @completes(name=completers.own_character)
    async def remove_npc(self, interaction: Interaction, name: str) -> None:
        """Delete an NPC, after asking (GM)

        /npc remove name=Guard

        Args:
            name: The NPC
        """
        await self.run(interaction, changing.ask_to_delete(name, npc=True))
