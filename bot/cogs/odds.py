"""Exact chances."""

from discord import Interaction, app_commands

from bot.cogs.base import Cog, completes
from bot.features.odds import answers
from bot.features.rolling import completers as dice_completers
from bot.games.icon import completers as icon_completers
from bot.games.icon import tests
from bot.kit import completers
from rules.icon.sheet import IconRules


class Odds(Cog):
    odds = app_commands.Group(name="odds", description="Exact chances, with a chart")

    @odds.command(name="roll")
    @completes(dice=dice_completers.dice)
    async def roll(self, interaction: Interaction, dice: str, vs: int | None = None, secret: bool = False) -> None:
        """The odds of any dice, or of one of your macros

        /odds roll dice=2d20kh1+5 vs=15

        Args:
            dice: Anything that /roll takes. Put ; between rolls to compare them
            vs: The total to meet or beat
            secret: Show it to you alone
        """
        await self.run(interaction, answers.of_roll(dice, vs, secret))

    @odds.command(name="test")
    @completes(
        attr=icon_completers.trait("attributes"),
        edge=icon_completers.trait("edges"),
        skill=icon_completers.trait("skills"),
        diff=icon_completers.difficulty,
        mods=completers.mods("check", IconRules),
    )
    async def test(
        self,
        interaction: Interaction,
        attr: str,
        edge: str | None = None,
        skill: str | None = None,
        diff: str | None = None,
        mods: str | None = None,
        secret: bool = False,
    ) -> None:
        """The odds of an ICON test

        /odds test attr=3 edge=1 skill=4 diff=difficult

        Args:
            attr: The attribute: a number or a name from your sheet. A whole pasted line works too
            edge: The edge, which adds dice: a number or a name
            skill: The skill or specialisation: a number or a name
            diff: The difficulty: a number, a band or a range
            mods: Modifiers with commas between: names from the game's tables, or +1
            secret: Show it to you alone
        """
        await self.run(interaction, tests.odds_of_test(attr, edge, skill, diff, mods, secret))

    @odds.command(name="check")
    @completes(
        what=completers.check, vs=completers.difficulty, mods=completers.mods("check"), who=completers.own_character
    )
    async def check(
        self,
        interaction: Interaction,
        what: str,
        vs: str | None = None,
        mods: str | None = None,
        who: str | None = None,
        secret: bool = False,
    ) -> None:
        """The odds of a check in this campaign's game

        /odds check what=athletics vs=8

        Args:
            what: A skill or attribute, names joined by +, or a number
            vs: The difficulty
            mods: Modifiers with commas between: names from the game's tables, or +1
            who: The character; by default your active one
            secret: Show it to you alone
        """
        await self.run(interaction, answers.of_check(what, vs, mods, who, secret))
