"""/suns: the procedures of the Fading Suns house rules."""

from typing import Literal

from discord import Interaction, app_commands

from bot.cogs.base import Cog, completes
from bot.games.suns import buying, fencing, moving, psi, resting, surviving
from bot.games.suns import completers as own
from bot.kit import completers
from rules.suns.sheet import SunsRules

_TARGETS = completers.listing(completers.any_character)


class Suns(Cog):
    suns = app_commands.Group(name="suns", description="Fading Suns: fencing, powers, survival, healing and experience")

    @suns.command()
    @completes(name=own.stance, who=completers.own_character)
    async def stance(self, interaction: Interaction, name: str, who: str | None = None) -> None:
        """Take a school's stance or a general one; you can hold one of each

        /suns stance name=aggressive

        Args:
            name: Your school, aggressive, defensive or full defence; neutral or none to drop it
            who: The character; by default your active one
        """
        await self.run(interaction, fencing.stance(name, who))

    @suns.command()
    @completes(
        move=own.move,
        target=_TARGETS,
        mods=completers.mods("attack", SunsRules),
        weapon=completers.weapon,
        who=completers.own_character,
    )
    async def fence(
        self,
        interaction: Interaction,
        move: str,
        target: str | None = None,
        mods: str | None = None,
        weapon: str | None = None,
        who: str | None = None,
    ) -> None:
        """Make a fencing move or a family thrust

        /suns fence move="masked blow" target=Guard

        Args:
            move: One of your school's moves, or a thrust that you know
            target: The opponent; for a fast attack, several with commas between
            mods: Modifiers with commas between: names from the game's tables, or +1
            weapon: The weapon; by default the one equipped
            who: The character; by default your active one
        """
        await self.run(interaction, fencing.fence(move, target, mods, weapon, who))

    @suns.command()
    @completes(mods=completers.mods("check", SunsRules), who=completers.own_character)
    async def move(
        self,
        interaction: Interaction,
        tiles: int | None = None,
        distance: int | None = None,
        mods: str | None = None,
        score: int | None = None,
        goal: int | None = None,
        who: str | None = None,
    ) -> None:
        """Move in a fight, with an Athletics check if it is past your movement score

        /suns move tiles=2

        Args:
            tiles: How many tiles; by default as far as your movement score
            distance: How far in points of movement, instead of tiles
            mods: Modifiers with commas between: names from the game's tables, or +1
            score: A movement score to use instead of the sheet's
            goal: A goal to roll instead of Dexterity + Athletics, with no sheet needed
            who: The character; by default your active one
        """
        await self.run(interaction, moving.move(tiles, distance, mods, score, goal, who))

    @suns.command()
    @completes(weapon=completers.weapon, who=completers.own_character)
    async def accessory(
        self,
        interaction: Interaction,
        switch: Literal["on", "off"] = "on",
        weapon: str | None = None,
        who: str | None = None,
    ) -> None:
        """Switch a weapon's accessories on, to charge them, or off

        /suns accessory switch=on

        Args:
            switch: On by default. Before a combat, on has them charged when it starts
            weapon: The weapon; by default the one equipped
            who: The character; by default your active one
        """
        await self.run(interaction, fencing.accessory(switch, weapon, who))

    @suns.command()
    @completes(
        name=own.power,
        target=_TARGETS,
        reach=completers.rows_of(SunsRules, "psi reach"),
        duration=completers.rows_of(SunsRules, "psi durations"),
        also=own.joined_powers,
        mods=completers.mods("power", SunsRules),
        who=completers.own_character,
    )
    async def power(
        self,
        interaction: Interaction,
        name: str,
        target: str | None = None,
        targets: int | None = None,
        reach: str | None = None,
        duration: str | None = None,
        extra: int = 0,
        size: Literal["grow", "shrink"] | None = None,
        also: str | None = None,
        mods: str | None = None,
        who: str | None = None,
    ) -> None:
        """Use a psychic power, and pay its anima

        /suns power name="hand of the porter" reach=1km

        Args:
            name: The power
            target: Who it is used on, with commas between; by default yourself, or an object
            targets: How many targets, where they are not all named
            reach: A longer reach, from 1 km to the solar system
            duration: Longer than a scene: day, week or month, or 1 to 3 steps
            extra: Anima added for weight, for longer air walking, or for more courses of an air dance
            size: For Change of size; by default it grows
            also: For Change of size: the powers that share its check, with commas between
            mods: Modifiers with commas between: names from the game's tables, or +1
            who: The character; by default your active one
        """
        await self.run(interaction, psi.power(name, target, targets, reach, duration, extra, size, also, mods, who))

    @suns.command()
    @completes(mods=completers.mods("check", SunsRules), who=completers.own_character)
    async def escape(self, interaction: Interaction, mods: str | None = None, who: str | None = None) -> None:
        """Try to break the grip of the hand of the pugilist, with Strength + Vigor

        /suns escape

        Args:
            mods: Modifiers with commas between: names from the game's tables, or +1
            who: The character; by default your active one
        """
        await self.run(interaction, moving.escape(mods, who))

    @suns.command()
    @completes(
        role=completers.rows_of(SunsRules, "urge"),
        mods=completers.mods("check", SunsRules),
        who=completers.own_character,
    )
    async def urge(
        self,
        interaction: Interaction,
        points: int = 1,
        role: str = "deed",
        mods: str | None = None,
        goal: int | None = None,
        who: str | None = None,
    ) -> None:
        """Resist the Urge that a dark deed brings

        /suns urge points=3 role=witness

        Args:
            points: How many points of Urge the deed is worth; by default 1
            role: Deed (done knowingly, the default), accomplice or witness
            mods: Modifiers with commas between: names from the game's tables, or +1
            goal: A goal to roll instead of Will + Self Control, with no sheet needed
            who: The character; by default your active one
        """
        await self.run(interaction, psi.urge(points, role, mods, goal, who))

    @suns.command()
    @completes(
        hostility=own.hostility,
        who=completers.own_characters,
        planet=completers.rows_of(SunsRules, "hostile places"),
        mods=completers.mods("check", SunsRules),
    )
    async def survive(
        self,
        interaction: Interaction,
        hostility: str,
        who: str | None = None,
        days: int = 1,
        gear: int = 0,
        planet: str | None = None,
        mods: str | None = None,
        goal: int | None = None,
        skill: int | None = None,
    ) -> None:
        """Roll a party's days in a hostile place, sharing spare margin

        /suns survive hostility=8 who=party days=3

        Args:
            hostility: How hostile the place is, from 1 to 20
            who: Characters with commas between, or party; by default your active one
            days: How many days; by default 1
            gear: The bonus for the right equipment, from 1 to 4
            planet: The planet, so that lore about it counts
            mods: Modifiers with commas between: names from the game's tables, or +1
            goal: A goal to roll instead of Endurance + Survival, with no sheet needed
            skill: With goal: the Survival score, which also comes off the loss
        """
        await self.run(interaction, surviving.survive(hostility, who, days, gear, planet, mods, goal, skill))

    @suns.command()
    @completes(
        kind=completers.rows_of(SunsRules, "suns healing"),
        target=completers.any_character,
        mods=completers.mods("check", SunsRules),
        who=completers.own_character,
    )
    async def treat(
        self,
        interaction: Interaction,
        kind: str,
        target: str | None = None,
        hospital: int | None = None,
        mods: str | None = None,
        goal: int | None = None,
        who: str | None = None,
    ) -> None:
        """Give first aid, surgery or an elixir

        /suns treat kind="first aid" target=Kira

        Args:
            kind: First aid, surgery or elixir
            target: The patient; by default the healer
            hospital: For surgery: the hospital's tech level, which caps the days or weeks
            mods: Modifiers with commas between: names from the game's tables, or +1
            goal: A goal to roll instead of Physick, with no sheet needed
            who: The healer; by default your active character
        """
        await self.run(interaction, resting.treat(kind, target, hospital, mods, goal, who))

    @suns.command()
    @completes(who=completers.own_characters)
    async def rest(self, interaction: Interaction, days: int = 0, who: str | None = None) -> None:
        """Let time pass: stun clears, surgery and regeneration heal, and powers run out

        /suns rest days=3 who=party

        Args:
            days: How many days; by default some hours, or a night
            who: Characters with commas between, or party; by default your active one
        """
        await self.run(interaction, resting.rest(days, who))

    @suns.command()
    @completes(who=completers.own_characters)
    async def scene(self, interaction: Interaction, who: str | None = None) -> None:
        """End the scene, and with it the powers that last only that long

        /suns scene who=party

        Args:
            who: Characters with commas between, or party; by default your active one
        """
        await self.run(interaction, resting.scene(who))

    @suns.command()
    @completes(
        access=completers.rows_of(SunsRules, "finding equipment"),
        mods=completers.mods("check", SunsRules),
        who=completers.own_character,
    )
    async def find(
        self,
        interaction: Interaction,
        item_tech: int,
        planet_tech: int,
        access: str = "common",
        through: buying.Source = "streetwise",
        item: str | None = None,
        mods: str | None = None,
        goal: int | None = None,
        who: str | None = None,
    ) -> None:
        """See whether a piece of equipment can be had on this planet

        /suns find item_tech=5 planet_tech=6 access=restricted

        Args:
            item_tech: The item's tech level
            planet_tech: The planet's tech level
            access: Common (the default), restricted or rare
            through: A Streetwise check (the default), a contact or an ally
            item: What you are looking for
            mods: Modifiers with commas between: names from the game's tables, or +1
            goal: A goal to roll instead of Wits + Streetwise, with no sheet needed
            who: The character; by default your active one
        """
        await self.run(interaction, buying.find(item_tech, planet_tech, access, through, item, mods, goal, who))

    @suns.command()
    @completes(buy=own.ware, name=own.ware_name, who=completers.own_character)
    async def xp(
        self,
        interaction: Interaction,
        buy: str,
        level: int | None = None,
        known: int | None = None,
        points: int | None = None,
        scenarios: int = 0,
        psychic: bool | None = None,
        name: str | None = None,
        who: str | None = None,
    ) -> None:
        """Price something in experience, with a button to pay

        /suns xp buy=knowledge level=5

        Args:
            buy: Knowledge, contact, ally, keep contact, keep ally, power or thrust
            level: The level of knowledge or power to be reached
            known: The level that is known already; by default the sheet's
            points: An ally's cost in creation points
            scenarios: Scenarios in which the party gave that ally real help
            psychic: Whether the contact or ally knows you for a psychic and minds; by default as the sheet says
            name: Which knowledge skill, power or thrust
            who: The character; by default your active one
        """
        await self.run(interaction, buying.xp(buy, level, known, points, scenarios, psychic, name, who))

    @suns.command()
    async def armour(self, interaction: Interaction, book: int) -> None:
        """Convert an armour value from the base game's books

        /suns armour book=4

        Args:
            book: The protection printed in the book
        """
        await self.run(interaction, buying.armour(book))
