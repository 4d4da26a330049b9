"""Checks and the ICON test, which every channel has."""

from discord import Interaction, app_commands

from bot.cogs.base import Cog, completes
from bot.features.checks import calls
from bot.features.combat import verbs
from bot.games.icon import completers as icon_completers
from bot.games.icon import tests
from bot.kit import completers
from rules.icon.sheet import IconRules


class Checks(Cog):
    @app_commands.command()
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
        label: str | None = None,
        secret: bool = False,
    ) -> None:
        """Roll an ICON test: the highest die plus skill, with the Drama Die

        /test attr=3 edge=1 skill=4 diff=moderate

        Args:
            attr: The attribute: a number or a name from your sheet. A whole pasted line works too
            edge: The edge, which adds dice: a number or a name
            skill: The skill or specialisation: a number or a name
            diff: The difficulty: a number, a band or a range
            mods: Modifiers with commas between: names from the game's tables, or +1
            label: What the roll is for
            secret: Show it to you alone, with Reveal
        """
        await self.run(interaction, tests.test(attr, edge, skill, diff, mods, label, secret))

    @app_commands.command()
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
        label: str | None = None,
        secret: bool = False,
    ) -> None:
        """Roll a check in this campaign's game, from the sheet or from a bare number

        /check what=athletics vs=8

        Args:
            what: A skill or attribute, names joined by +, or a number
            vs: The difficulty
            mods: Modifiers with commas between: names from the game's tables, or +1
            who: The character; by default your active one
            label: What the roll is for
            secret: Show it to you alone, with Reveal
        """
        await self.run(interaction, verbs.check(what, vs, mods, who, label, secret))

    @app_commands.command()
    @completes(what=completers.check, vs=completers.difficulty, mods=completers.mods("check"))
    async def call(
        self, interaction: Interaction, what: str, vs: str | None = None, mods: str | None = None, secret: bool = False
    ) -> None:
        """Ask every player for a check, which each rolls with one tap (GM)

        /call what=athletics vs=8

        Args:
            what: A skill or attribute
            vs: The difficulty
            mods: Modifiers with commas between: names from the game's tables, or +1
            secret: Only the GMs see the results
        """
        await self.run(interaction, calls.call(what, vs, mods, secret))
