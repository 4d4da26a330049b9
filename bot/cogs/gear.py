"""Weapons, armour and whatever else is carried."""

from discord import Interaction, app_commands

from bot.cogs.base import Cog, completes
from bot.features.sheets import gear
from bot.kit import completers


class Gear(Cog):
    gear = app_commands.Group(name="gear", description="Weapons, armour, shields and other items")

    @gear.command(name="add")
    @completes(name=completers.listed_gear, stats=completers.item_stats, who=completers.own_character)
    async def add(self, interaction: Interaction, name: str, stats: str | None = None, who: str | None = None) -> None:
        """Add an item, and equip it if it can be

        /gear add name=Blaster stats="damage 2d6"

        Args:
            name: Any name. One from the game's tables needs no stats
            stats: Stats with commas between, such as: damage 2d6
            who: The character; by default your active one
        """
        await self.run(interaction, gear.add(name, stats, who))

    @gear.command(name="set")
    @completes(name=completers.item, stats=completers.item_stats, who=completers.own_character)
    async def set_stats(self, interaction: Interaction, name: str, stats: str, who: str | None = None) -> None:
        """Change an item's stats. The value none removes one

        /gear set name=Phaser stats="damage 3d6"

        Args:
            name: The item
            stats: Stats with commas between, such as: damage 2d6
            who: The character; by default your active one
        """
        await self.run(interaction, gear.set_stats(name, stats, who))

    @gear.command(name="remove")
    @completes(name=completers.item, who=completers.own_character)
    async def remove(self, interaction: Interaction, name: str, who: str | None = None) -> None:
        """Remove an item

        /gear remove name=Phaser

        Args:
            name: The item
            who: The character; by default your active one
        """
        await self.run(interaction, gear.remove(name, who))

    @gear.command(name="equip")
    @completes(name=completers.item, who=completers.own_character)
    async def equip(self, interaction: Interaction, name: str, who: str | None = None, off: bool = False) -> None:
        """Equip an item, or put it away

        /gear equip name=Phaser off=true

        Args:
            name: The item
            who: The character; by default your active one
            off: Put it away instead
        """
        await self.run(interaction, gear.equip(name, who, off))
