"""A campaign's changes to its game, and its own tables."""

from typing import Literal

from discord import Attachment, Interaction, app_commands

from bot.cogs.base import Cog, completes, upload
from bot.features.homebrew import completers, tables, values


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

    @homebrew.command(name="table")
    @completes(name=completers.own_or_new_table, dice=completers.dice)
    async def table(
        self,
        interaction: Interaction,
        name: str,
        rows: str | None = None,
        file: Attachment | None = None,
        dice: str | None = None,
        shared: bool | None = None,
    ) -> None:
        """Add or change a look-up or random table, from text, a file or a form (GM)

        /homebrew table name=Weather rows="1-3 Clear; 4-5 Rain for 1d4 hours; 6 Storm"

        Args:
            name: The table's name; with nothing else, a form opens
            rows: Rows with semicolons between, such as: 1-3 Clear; 4-6 Rain
            file: A CSV or text file of rows
            dice: What it rolls, if the rows do not make that plain; none makes a look-up table
            shared: Let players see it, or hide it again
        """
        await self.run(interaction, tables.put(name, rows, upload(file) if file else None, dice, shared))

    @homebrew.command(name="export")
    @app_commands.rename(form="format")
    @completes(name=completers.any_table)
    async def export(self, interaction: Interaction, name: str, form: Literal["csv", "text"] = "csv") -> None:
        """Save a table as a file

        /homebrew export name=terrain

        Args:
            name: One of the campaign's tables, or of a game's
            form: CSV for a spreadsheet, or plain text
        """
        await self.run(interaction, tables.export(name, form))

    @homebrew.command(name="remove")
    @completes(name=completers.own_table)
    async def remove(self, interaction: Interaction, name: str) -> None:
        """Delete one of the campaign's own tables, after asking (GM)

        /homebrew remove name=Weather

        Args:
            name: The table
        """
        await self.run(interaction, tables.ask_to_remove(name))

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
