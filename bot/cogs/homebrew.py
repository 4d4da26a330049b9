"""A campaign's changes to its game, and its own tables."""

from discord import Interaction, app_commands

from bot.cogs.base import Cog, completes
from bot.play.homebrew import completers, values


class Homebrew(Cog):
    homebrew = app_commands.Group(name="homebrew", description="This campaign's house rules and its own tables")

    @homebrew.command(name="set")
    @completes(name=completers.cell, value=completers.value)
    async def set_value(self, interaction: Interaction, name: str, value: str) -> None:
        """Change a setting, or any number in any of the game's tables, for this campaign (GM)

        /homebrew set name="drama face" value=6

        Args:
            name: The setting or row; add its column, or its table in front, where that is not clear
            value: A number, dice, yes or no, or one of its choices
        """
        await self.run(interaction, values.set_value(name, value))

    @homebrew.command(name="reset")
    @completes(name=completers.changed_cell)
    async def reset(self, interaction: Interaction, name: str | None = None) -> None:
        """Put a changed value back as printed (GM)

        Args:
            name: The value; leave it out to reset them all, after asking
        """
        await self.run(interaction, values.reset(name))

    @homebrew.command(name="show")
    @completes(name=completers.cell)
    async def show(self, interaction: Interaction, name: str | None = None) -> None:
        """List this campaign's changes and tables

        Args:
            name: One setting or number, to see what it takes
        """
        await self.run(interaction, values.show(name))
