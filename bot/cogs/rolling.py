"""Any dice, and saved rolls."""

from discord import Interaction, app_commands

from bot.cogs.base import Cog, completes
from bot.features.rolling import completers as dice_completers
from bot.features.rolling import macros, roll
from bot.kit import completers


class Rolling(Cog):
    macro = app_commands.Group(name="macro", description="Your saved rolls, in every server")

    @app_commands.command()
    @completes(dice=dice_completers.dice, mods=completers.mods("roll"))
    async def roll(self, interaction: Interaction, dice: str, mods: str | None = None, secret: bool = False) -> None:
        """Roll any dice, or one of your macros

        /roll dice="1d20+5 vs 15"

        Args:
            dice: Such as 2d6+1, 4d6kh3, 1d20+@athletics adv, or a macro's name. /help dice has more
            mods: Added to each total, with commas between: +1, or what the game allows
            secret: Show it to you alone, with Reveal
        """
        await self.run(interaction, roll.roll(dice, mods, secret))

    @macro.command(name="save")
    @completes(dice=dice_completers.dice)
    async def save(self, interaction: Interaction, name: str, dice: str) -> None:
        """Save a roll under a name, or replace one

        /macro save name=sword dice="1d20+5; 1d8+3"

        Args:
            name: What you will type in /roll
            dice: The roll. An @stat is read from your active sheet each time
        """
        await self.run(interaction, macros.save(name, dice))

    @macro.command(name="list")
    async def show(self, interaction: Interaction) -> None:
        """See your macros, and roll one from a menu

        /macro list
        """
        await self.run(interaction, macros.show())

    @macro.command(name="delete")
    @completes(name=dice_completers.macro)
    async def delete(self, interaction: Interaction, name: str) -> None:
        """Delete one of your macros

        /macro delete name=sword

        Args:
            name: The macro
        """
        await self.run(interaction, macros.delete(name))
