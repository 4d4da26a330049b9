"""/edrpg: the procedures of the Elite Dangerous RPG house rules."""

from discord import Interaction, app_commands

from bot.cogs.base import Cog, completes
from bot.games.edrpg import actions, boarding, divide, emp, grenades, searches, treating
from bot.games.edrpg import completers as edrpg_completers
from bot.kit import completers
from rules.edrpg.sheet import EdrpgRules

_MODS, _WHO = completers.mods("check", EdrpgRules), completers.own_character
_SEVERAL = completers.listing(completers.any_character)


class Edrpg(Cog):
    edrpg = app_commands.Group(
        name="edrpg", description="Elite Dangerous RPG: grenades, EMP, boarding, wounds and gear"
    )

    @edrpg.command(name="divide")
    @completes(targets=_SEVERAL, weapon=completers.weapon, mods=completers.mods("divide", EdrpgRules), who=_WHO)
    async def divide_fire(
        self,
        interaction: Interaction,
        targets: str,
        weapon: str | None = None,
        mods: str | None = None,
        who: str | None = None,
    ) -> None:
        """Divide fire: one roll against everyone in an area, for half damage

        /edrpg divide targets="Guard 1, Guard 2" mods=medium

        Args:
            targets: Everyone in the area, with commas between
            weapon: The gun; by default the one in hand
            mods: The range and other modifiers, with commas between
            who: The shooter; by default your active character
        """
        await self.run(interaction, divide.divide(targets, weapon, mods, who))

    @edrpg.command()
    @completes(mods=_MODS, who=_WHO)
    async def grenade(
        self,
        interaction: Interaction,
        distance: int,
        skill: int | None = None,
        mods: str | None = None,
        who: str | None = None,
    ) -> None:
        """Throw a grenade, and see where it lands

        /edrpg grenade distance=20 skill=20

        Args:
            distance: Metres to the target
            skill: The Grenade score; by default from the sheet
            mods: Numbers to add to the roll, such as +1
            who: The thrower; by default your active character
        """
        await self.run(interaction, grenades.grenade(distance, skill, mods, who))

    @edrpg.command(name="emp")
    @completes(radius=edrpg_completers.radius, who=_SEVERAL)
    async def pulse(self, interaction: Interaction, radius: str, who: str | None = None) -> None:
        """Play an EMP against the implants of those caught in it

        /edrpg emp radius=fatal who=Guard

        Args:
            radius: Which radius they are in: fatal or injury
            who: Those caught, with commas between; by default your active character
        """
        await self.run(interaction, emp.emp(radius, who))

    @edrpg.command()
    @completes(target=completers.any_character, wound=edrpg_completers.wound, mods=_MODS, who=_WHO)
    async def treat(
        self,
        interaction: Interaction,
        target: str | None = None,
        wound: str | None = None,
        mods: str | None = None,
        who: str | None = None,
    ) -> None:
        """Stop bleeding or treat a wound with Medicine, or mend an implant with Cyber

        /edrpg treat target=Kira wound=bleeding

        Args:
            target: The patient; by default the medic
            wound: What to treat; by default the most urgent
            mods: Numbers to add to the roll, such as +2 for a medical kit
            who: The medic; by default your active character
        """
        await self.run(interaction, treating.treat(target, wound, mods, who))

    @edrpg.command()
    @completes(
        drift=completers.rows_of(EdrpgRules, "boarding"),
        pilot=completers.visible_character,
        ship=completers.visible_character,
        mods=_MODS,
        who=_WHO,
    )
    async def board(
        self,
        interaction: Interaction,
        drift: str,
        pilot: str | None = None,
        athletics: int | None = None,
        ship: str | None = None,
        mods: str | None = None,
        who: str | None = None,
    ) -> None:
        """Board a tumbling ship: the approach, then the space walk

        /edrpg board drift=average pilot=40 athletics=30

        Args:
            drift: How it tumbles: slight, average, significant or out of control
            pilot: A Piloting score, or who flies; by default the ship's own score, or the boarder's
            athletics: The boarder's Athletics score; by default from the sheet
            ship: Your own ship, which a bad approach damages
            mods: Numbers to add to both rolls, such as +1
            who: The boarder; by default your active character
        """
        await self.run(interaction, boarding.board(drift, pilot, athletics, ship, mods, who))

    @edrpg.command()
    @completes(mods=_MODS, who=_WHO)
    async def search(
        self,
        interaction: Interaction,
        vs: int,
        item: str | None = None,
        skill: int | None = None,
        mods: str | None = None,
        who: str | None = None,
    ) -> None:
        """Look for an item between missions, which uses one of your searches

        /edrpg search vs=10 item="plasma torch"

        Args:
            vs: The difficulty, which the GM sets from the item's price
            item: What you are looking for
            skill: The Bargain score; by default from the sheet
            mods: Numbers to add to the roll, such as +1
            who: The character; by default your active one
        """
        await self.run(interaction, searches.search(vs, item, skill, mods, who))

    @edrpg.command(name="break")
    async def new_break(self, interaction: Interaction) -> None:
        """Start a new break between missions, which restores everyone's searches (GM)

        /edrpg break
        """
        await self.run(interaction, searches.new_break())

    @edrpg.command()
    @completes(kind=completers.rows_of(EdrpgRules, "buying ammo"))
    async def ammo(self, interaction: Interaction, kind: str) -> None:
        """Roll for how much ammunition is on sale

        /edrpg ammo kind=rifle

        Args:
            kind: Heavy, rifle or pistol
        """
        await self.run(interaction, searches.ammo(kind))

    @edrpg.command()
    @completes(item=completers.item, who=_WHO)
    async def fix(self, interaction: Interaction, item: str | None = None, who: str | None = None) -> None:
        """Spend an action to clear a jam or patch a ruptured suit

        /edrpg fix

        Args:
            item: What to fix; by default whatever needs it
            who: The character; by default your active one
        """
        await self.run(interaction, actions.fix(item, who))

    @edrpg.command()
    @completes(item=completers.weapon, who=_WHO)
    async def pickup(self, interaction: Interaction, item: str | None = None, who: str | None = None) -> None:
        """Spend an action to fetch a dropped weapon

        /edrpg pickup

        Args:
            item: The weapon; by default the newest that was dropped
            who: The character; by default your active one
        """
        await self.run(interaction, actions.pick_up(item, who))

    @edrpg.command()
    @completes(item=completers.weapon, who=_WHO)
    async def reload(self, interaction: Interaction, item: str | None = None, who: str | None = None) -> None:
        """Spend an action to refill a weapon's ammunition

        /edrpg reload

        Args:
            item: The weapon; by default an empty one, or the one in hand
            who: The character or ship; by default your active one
        """
        await self.run(interaction, actions.reload(item, who))

    @edrpg.command()
    @completes(who=_WHO)
    async def aim(self, interaction: Interaction, who: str | None = None) -> None:
        """Take aim as your action, for a bonus on your next attack

        /edrpg aim

        Args:
            who: The shooter; by default your active character
        """
        await self.run(interaction, actions.aim(who))

    @edrpg.command()
    @completes(who=_WHO)
    async def move(self, interaction: Interaction, metres: int | None = None, who: str | None = None) -> None:
        """Move, as far as your wounds allow this turn

        /edrpg move metres=5

        Args:
            metres: How far; by default all that is left
            who: The character; by default your active one
        """
        await self.run(interaction, actions.move(metres, who))

    @edrpg.command()
    @completes(who=_WHO)
    async def stand(self, interaction: Interaction, who: str | None = None) -> None:
        """Get up after a knockdown, which takes this turn's move

        /edrpg stand

        Args:
            who: The character; by default your active one
        """
        await self.run(interaction, actions.stand(who))

    @edrpg.command()
    @completes(who=_WHO)
    async def act(self, interaction: Interaction, what: str | None = None, who: str | None = None) -> None:
        """Use this round's action for anything else

        /edrpg act what="seal the hatch"

        Args:
            what: What it is used for
            who: The character; by default your active one
        """
        await self.run(interaction, actions.act(what, who))
