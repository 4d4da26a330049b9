"""Points and counters."""

from discord import Interaction, app_commands

from bot.cogs.base import Cog, completes
from bot.features.sheets import pools
from bot.kit import completers


class Pools(Cog):
    pool = app_commands.Group(name="pool", description="Points that are spent and regained, and your own counters")

    @pool.command(name="show")
    @completes(pool=completers.pool, who=completers.pool_holder)
    async def show(self, interaction: Interaction, pool: str | None = None, who: str | None = None) -> None:
        """See points

        /pool show pool=courage

        Args:
            pool: By default all of them
            who: By default your active character. A GM may give party or campaign
        """
        await self.run(interaction, pools.show(pool, who))

    @pool.command(name="spend")
    @completes(pool=completers.pool, who=completers.pool_holder)
    async def spend(self, interaction: Interaction, pool: str, amount: int = 1, who: str | None = None) -> None:
        """Spend points

        /pool spend pool=courage amount=1

        Args:
            pool: Courage, ap, inspiration, health or any other pool or counter
            amount: How many; by default 1
            who: By default your active character. A GM may give party or campaign
        """
        await self.run(interaction, pools.spend(pool, amount, who))

    @pool.command(name="gain")
    @completes(pool=completers.pool, who=completers.pool_holder)
    async def gain(self, interaction: Interaction, pool: str, amount: int = 1, who: str | None = None) -> None:
        """Gain points, up to the maximum

        /pool gain pool=courage amount=2

        Args:
            pool: Courage, ap, inspiration, health or any other pool or counter
            amount: How many; by default 1
            who: By default your active character. A GM may give party or campaign
        """
        await self.run(interaction, pools.gain(pool, amount, who))

    @pool.command(name="set")
    @completes(pool=completers.pool, who=completers.pool_holder)
    async def set_value(
        self, interaction: Interaction, pool: str, amount: int, who: str | None = None, maximum: int | None = None
    ) -> None:
        """Set points to a value. A new name makes a counter

        /pool set pool=doom amount=2 who=campaign maximum=6

        Args:
            pool: Courage, ap, inspiration, health or any other pool or counter
            amount: The new value
            who: By default your active character. A GM may give party or campaign
            maximum: A new maximum
        """
        await self.run(interaction, pools.set_value(pool, amount, who, maximum))

    @pool.command(name="refill")
    @completes(pool=completers.pool, who=completers.pool_holder)
    async def refill(self, interaction: Interaction, pool: str | None = None, who: str | None = None) -> None:
        """Restore points to full

        /pool refill pool=courage who=party

        Args:
            pool: By default all of them
            who: By default your active character. A GM may give party or campaign
        """
        await self.run(interaction, pools.refill(pool, who))

    @pool.command(name="remove")
    @completes(pool=completers.pool, who=completers.pool_holder)
    async def remove(self, interaction: Interaction, pool: str, who: str | None = None) -> None:
        """Remove a counter

        /pool remove pool=rations

        Args:
            pool: The counter
            who: By default your active character. A GM may give party or campaign
        """
        await self.run(interaction, pools.remove(pool, who))
