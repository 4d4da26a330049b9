"""Fights: attacks, damage, the tracker and effects."""

from discord import Interaction, app_commands

from bot.cogs.base import Cog, completes
from bot.features.combat import effects, roster, tracker, verbs
from bot.kit import completers


class Combat(Cog):
    combat = app_commands.Group(name="combat", description="The combat tracker of this channel")
    effect = app_commands.Group(name="effect", description="Conditions on a character or on the scene")

    @app_commands.command()
    @completes(
        target=completers.any_character,
        weapon=completers.weapon,
        mods=completers.mods("attack"),
        who=completers.own_character,
    )
    async def attack(
        self,
        interaction: Interaction,
        target: str,
        weapon: str | None = None,
        mods: str | None = None,
        who: str | None = None,
    ) -> None:
        """Attack: to hit, criticals, damage, protection and costs in one message

        /attack target=Guard

        Args:
            target: Who is attacked
            weapon: By default the one equipped
            mods: Modifiers with commas between: names from the game's tables, or +1
            who: The attacker; by default your active character
        """
        await self.run(interaction, verbs.attack(target, weapon, mods, who))

    @app_commands.command()
    @completes(who=completers.own_character, mods=completers.mods("damage"))
    async def damage(
        self, interaction: Interaction, who: str, amount: str, mods: str | None = None, direct: bool = False
    ) -> None:
        """Deal damage, which passes through the target's protection

        /damage who=Guard amount=2d6

        Args:
            who: Who takes it
            amount: A number or dice
            mods: Modifiers with commas between: names from the game's tables, or +1
            direct: Skip armour, shields and all other protection
        """
        await self.run(interaction, verbs.damage(who, amount, mods, direct))

    @app_commands.command()
    @completes(who=completers.own_character)
    async def heal(self, interaction: Interaction, who: str, amount: str) -> None:
        """Heal damage

        /heal who=Guard amount=3

        Args:
            who: Who is healed
            amount: A number or dice
        """
        await self.run(interaction, verbs.heal(who, amount))

    @combat.command(name="start")
    async def start(self, interaction: Interaction) -> None:
        """Start a combat in this channel (GM)"""
        await self.run(interaction, roster.start())

    @combat.command(name="join")
    @completes(who=completers.own_characters, mods=completers.mods("initiative"))
    async def join(self, interaction: Interaction, who: str | None = None, mods: str | None = None) -> None:
        """Join the combat and take initiative

        /combat join who=Guard

        Args:
            who: By default your active character. A list with commas, or party, adds several
            mods: Modifiers with commas between: names from the game's tables, or +1
        """
        await self.run(interaction, roster.join(who, mods))

    @combat.command(name="next")
    async def next_turn(self, interaction: Interaction) -> None:
        """End this turn and start the next; the first time, begin round 1"""
        await self.run(interaction, tracker.next_turn())

    @combat.command(name="show")
    async def show(self, interaction: Interaction) -> None:
        """Post the tracker again, at the foot of the channel"""
        await self.run(interaction, roster.show())

    @combat.command(name="remove")
    @completes(who=completers.own_character)
    async def remove(self, interaction: Interaction, who: str) -> None:
        """Take a fighter out of the combat

        /combat remove who=Guard

        Args:
            who: Who leaves
        """
        await self.run(interaction, roster.remove(who))

    @combat.command(name="end")
    async def end(self, interaction: Interaction) -> None:
        """End the combat, and its timed effects with it (GM)"""
        await self.run(interaction, roster.end())

    @effect.command(name="add")
    @completes(name=completers.new_effect, who=completers.effect_bearer)
    async def add_effect(
        self,
        interaction: Interaction,
        name: str,
        who: str | None = None,
        duration: int | None = None,
        damage: str | None = None,
        modifier: int = 0,
    ) -> None:
        """Add a condition, which ticks and expires with the tracker

        /effect add name=Poison who=Guard duration=3 damage=1d4

        Args:
            name: Any name. That of a modifier, such as dim light, applies the modifier
            who: By default your active character. scene applies it to everyone here
            duration: How many turns (rounds, for the scene); by default until removed
            damage: Damage each turn, past all protection: a number or dice
            modifier: Helps (+) or hinders (-) every check and attack
        """
        await self.run(interaction, effects.add(name, who, duration, damage, modifier))

    @effect.command(name="remove")
    @completes(name=completers.effect, who=completers.effect_bearer)
    async def remove_effect(self, interaction: Interaction, name: str, who: str | None = None) -> None:
        """Remove a condition

        /effect remove name=Poison who=Guard

        Args:
            name: The effect
            who: By default your active character; or scene
        """
        await self.run(interaction, effects.remove(name, who))
