"""/modern: the procedures of the modern d20 house rules."""

from typing import Literal

from discord import Interaction, app_commands

from bot.cogs.base import Cog, completes
from bot.games.modern import actions, attacks, handling, initiative, stationary, vehicles
from bot.games.modern.completers import direction, vehicle
from bot.kit import completers
from rules.modern.sheet import ModernRules

_WHO, _WEAPON, _TARGETS = completers.own_character, completers.weapon, completers.listing(completers.any_character)
_ATTACK_MODS = completers.mods("attack", ModernRules)


class Modern(Cog):
    modern = app_commands.Group(name="modern", description="Modern d20: reloading, facing, blasts and vehicles")

    @modern.command()
    @completes(weapon=_WEAPON, mods=completers.mods("reload", ModernRules), who=_WHO)
    async def reload(
        self, interaction: Interaction, weapon: str | None = None, mods: str | None = None, who: str | None = None
    ) -> None:
        """Reload a weapon, or carry on with a long reload

        /modern reload mods=prone

        Args:
            weapon: The weapon; by default the one in hand
            mods: prone, which makes it a step slower
            who: The character; by default your active one
        """
        await self.run(interaction, handling.reload(weapon, mods, who))

    @modern.command()
    @completes(weapon=_WEAPON, who=_WHO)
    async def cycle(self, interaction: Interaction, weapon: str | None = None, who: str | None = None) -> None:
        """Spend a bonus action to cycle a weapon now, and not with its next shot

        /modern cycle

        Args:
            weapon: The weapon; by default the one in hand
            who: The character; by default your active one
        """
        await self.run(interaction, handling.cycle(weapon, who))

    @modern.command()
    @completes(direction=direction, who=_WHO)
    async def face(self, interaction: Interaction, direction: str, who: str | None = None) -> None:
        """Turn to face a direction, and your shield with you. It is free

        /modern face direction=east

        Args:
            direction: A compass point, or degrees clockwise from north
            who: The character; by default your active one
        """
        await self.run(interaction, actions.face(direction, who))

    @modern.command()
    @completes(who=_WHO)
    async def ready(self, interaction: Interaction, who: str | None = None) -> None:
        """Spend your action to prepare a reaction: an attack, or turning to face

        /modern ready

        Args:
            who: The character; by default your active one
        """
        await self.run(interaction, actions.ready(who))

    @modern.command()
    @completes(who=_WHO)
    async def act(
        self,
        interaction: Interaction,
        cost: Literal["action", "bonus action", "reaction"] = "action",
        who: str | None = None,
    ) -> None:
        """Mark off an action spent on something else

        /modern act cost="bonus action"

        Args:
            cost: What it takes; by default the action
            who: The character; by default your active one
        """
        await self.run(interaction, actions.act(cost, who))

    @modern.command()
    @completes(target=completers.any_character, who=_WHO)
    async def extinguish(self, interaction: Interaction, target: str | None = None, who: str | None = None) -> None:
        """Spend an action to put out afterburn

        /modern extinguish

        Args:
            target: Who is burning; by default yourself
            who: Who puts it out; by default your active character
        """
        await self.run(interaction, actions.extinguish(target, who))

    @modern.command()
    @completes(target=_TARGETS, weapon=_WEAPON, mods=_ATTACK_MODS, who=_WHO)
    async def area(
        self,
        interaction: Interaction,
        target: str,
        weapon: str | None = None,
        mods: str | None = None,
        who: str | None = None,
    ) -> None:
        """Attack several targets with an area weapon: one attack roll and one damage roll

        /modern area target="Guard 1, Guard 2"

        Args:
            target: Everyone in the area, with commas between
            weapon: The weapon; by default the one in hand
            mods: Modifiers with commas between, as for /attack
            who: The attacker; by default your active character
        """
        await self.run(interaction, attacks.area(target, weapon, mods, who))

    @modern.command()
    @completes(target=_TARGETS, weapon=_WEAPON, mods=_ATTACK_MODS, who=_WHO)
    async def cone(
        self,
        interaction: Interaction,
        squares: int,
        damage: str | None = None,
        target: str | None = None,
        weapon: str | None = None,
        mods: str | None = None,
        who: str | None = None,
    ) -> None:
        """Spread damage evenly over the squares of a cone, or attack with a cone weapon

        /modern cone squares=5 damage=4d6

        Args:
            squares: How many 5 ft squares the cone covers, empty ones included
            damage: Dice or a number to share out. Leave it out to attack with a weapon
            target: Everyone in the cone, with commas between
            weapon: The weapon; by default the one in hand
            mods: Modifiers with commas between, as for /attack
            who: The attacker; by default your active character
        """
        await self.run(interaction, attacks.cone(squares, damage, target, weapon, mods, who))

    @modern.command()
    @completes(direction=direction, weapon=_WEAPON, who=_WHO)
    async def deploy(
        self, interaction: Interaction, direction: str | None = None, weapon: str | None = None, who: str | None = None
    ) -> None:
        """Set up a stationary weapon, so that it can fire

        /modern deploy direction=east

        Args:
            direction: Where it points; by default the way you face
            weapon: The stationary weapon, if you carry several
            who: The character; by default your active one
        """
        await self.run(interaction, stationary.deploy(direction, weapon, who))

    @modern.command()
    @completes(weapon=_WEAPON, who=_WHO)
    async def pack(self, interaction: Interaction, weapon: str | None = None, who: str | None = None) -> None:
        """Pack up a stationary weapon, so that it can be moved

        /modern pack

        Args:
            weapon: The stationary weapon, if you carry several
            who: The character; by default your active one
        """
        await self.run(interaction, stationary.pack(weapon, who))

    @modern.command()
    @completes(direction=direction, weapon=_WEAPON, who=_WHO)
    async def aim(
        self, interaction: Interaction, direction: str, weapon: str | None = None, who: str | None = None
    ) -> None:
        """Spend an action to turn a deployed weapon, and its targeting cone

        /modern aim direction=south

        Args:
            direction: A compass point, or degrees clockwise from north
            weapon: The stationary weapon, if you carry several
            who: The character; by default your active one
        """
        await self.run(interaction, stationary.aim(direction, weapon, who))

    @modern.command()
    @app_commands.rename(most="max", least="min")
    @completes(heading=direction, name=vehicle, who=_WHO)
    async def vehicle(
        self,
        interaction: Interaction,
        forward: int | None = None,
        sideways: int | None = None,
        cone: str | None = None,
        most: int | None = None,
        least: int | None = None,
        heading: str | None = None,
        name: str | None = None,
        who: str | None = None,
    ) -> None:
        """Check a vehicle's move against its cone, and get its new heading, with a picture

        /modern vehicle forward=50 sideways=30 cone=3/5 max=100 min=20

        Args:
            forward: The distance ahead
            sideways: The distance to the right; negative is to the left
            cone: Steps sideways over steps forward, such as 3/5
            most: The most that it moves in a turn, sideways included
            least: The least that it moves in a turn; by default 0
            heading: Where it points before the move: a compass point or degrees
            name: A vehicle of yours. A new name saves one, with its figures and heading
            who: Whose vehicle; by default your active character's
        """
        await self.run(interaction, vehicles.vehicle(forward, sideways, cone, most, least, heading, name, who))

    @modern.command()
    @completes(first=_TARGETS)
    async def tie(self, interaction: Interaction, first: str) -> None:
        """Say who goes first among fighters with the same initiative (GM)

        /modern tie first=Guard

        Args:
            first: Who goes first, or several in order with commas between
        """
        await self.run(interaction, initiative.tie(first))
