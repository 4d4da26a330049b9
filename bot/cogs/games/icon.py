"""/icon: the procedures of the ICON house rules."""

from discord import Interaction, app_commands

from bot.cogs.base import Cog, completes
from bot.games.icon import attacks, defence, initiative, moving, opposed, paying
from bot.games.icon import completers as icon_completers
from bot.kit import completers
from rules.icon.sheet import IconRules

_ATTRIBUTE, _EDGE, _SKILL = (icon_completers.trait(table) for table in ("attributes", "edges", "skills"))


class Icon(Cog):
    icon = app_commands.Group(name="icon", description="ICON: opposed tests, movement, defence and action points")

    @icon.command()
    @completes(
        attr=_ATTRIBUTE,
        edge=_EDGE,
        skill=_SKILL,
        mods=completers.mods("check", IconRules),
        target=completers.any_character,
        vs_attr=_ATTRIBUTE,
        vs_edge=_EDGE,
        vs_skill=_SKILL,
        vs_mods=completers.mods("check", IconRules),
        who=completers.own_character,
    )
    async def oppose(
        self,
        interaction: Interaction,
        attr: str,
        edge: str | None = None,
        skill: str | None = None,
        mods: str | None = None,
        target: str | None = None,
        vs_attr: str | None = None,
        vs_edge: str | None = None,
        vs_skill: str | None = None,
        vs_mods: str | None = None,
        who: str | None = None,
        label: str | None = None,
    ) -> None:
        """Roll an opposed test, against bare numbers or a character who answers with a button

        /icon oppose attr=3 skill=2 vs_attr=2 vs_skill=1

        Args:
            attr: Your attribute: a number, or any name from your sheet
            edge: Your edge: a number or a name
            skill: Your skill: a number or a name
            mods: Your modifiers with commas between, such as small advantage
            target: The character who opposes you
            vs_attr: Their attribute: a number or a name; by default the same as yours
            vs_edge: Their edge: a number or a name
            vs_skill: Their skill: a number or a name
            vs_mods: Their modifiers with commas between
            who: The initiator; by default your active character
            label: What the contest is about
        """
        call = opposed.oppose(attr, edge, skill, mods, target, vs_attr, vs_edge, vs_skill, vs_mods, who, label)
        await self.run(interaction, call)

    @icon.command()
    @completes(
        kind=icon_completers.move,
        mods=completers.mods("move", IconRules),
        target=completers.any_character,
        attr=_ATTRIBUTE,
        skill=_SKILL,
        who=completers.own_character,
    )
    async def move(
        self,
        interaction: Interaction,
        kind: str,
        metres: int | None = None,
        mods: str | None = None,
        target: str | None = None,
        attr: str | None = None,
        skill: str | None = None,
        who: str | None = None,
    ) -> None:
        """Move or make a manoeuvre, with a roll if the pace or the terrain needs one

        /icon move kind=run mods=swampy

        Args:
            kind: Walk, run, climb, drop prone, dive for cover, bull rush and so on
            metres: How far; by default as far as one action goes
            mods: Terrain and other modifiers, with commas between
            target: Who a bull rush is aimed at
            attr: Dice to roll instead of the usual attribute: a number or a name
            skill: A skill to add instead of the usual one: a number or a name
            who: The character; by default your active one
        """
        await self.run(interaction, moving.move(kind, metres, mods, target, attr, skill, who))

    @icon.command()
    @completes(
        kind=icon_completers.defence,
        mods=completers.mods("defence", IconRules),
        attr=_ATTRIBUTE,
        skill=_SKILL,
        who=completers.own_character,
    )
    async def defend(
        self,
        interaction: Interaction,
        kind: str = defence.DODGE,
        mods: str | None = None,
        attr: str | None = None,
        skill: str | None = None,
        who: str | None = None,
    ) -> None:
        """Dodge, make a dodge last the round, or take total or passive defence

        /icon defend kind=dodge

        Args:
            kind: Dodge (the default), lasting dodge, total defence or passive defence
            mods: Modifiers with commas between: names from the game's tables, or +1
            attr: Dice to roll instead of Coordination: a number or a name
            skill: A skill to add instead of Dodge: a number or a name
            who: The character; by default your active one
        """
        await self.run(interaction, defence.defend(kind, mods, attr, skill, who))

    @icon.command(name="initiative")
    @completes(mods=completers.mods("initiative", IconRules), who=completers.own_character)
    async def take_initiative(self, interaction: Interaction, mods: str | None = None, who: str | None = None) -> None:
        """Roll this round's initiative, or add an option to it before anyone acts

        /icon initiative mods=push

        Args:
            mods: push your limits, extra die, or both with a comma between
            who: The character; by default your active one
        """
        await self.run(interaction, initiative.initiative(mods, who))

    @icon.command()
    @completes(who=completers.own_character)
    async def recover(self, interaction: Interaction, courage: bool = False, who: str | None = None) -> None:
        """Get action points back, by giving up an action or spending Courage

        /icon recover courage=true

        Args:
            courage: Spend a Courage point instead of an action
            who: The character; by default your active one
        """
        await self.run(interaction, paying.recover(courage, who))

    @icon.command()
    @completes(who=completers.own_character)
    async def aim(self, interaction: Interaction, who: str | None = None) -> None:
        """Spend an action aiming, which makes your next attack easier

        /icon aim

        Args:
            who: The character; by default your active one
        """
        await self.run(interaction, attacks.aim(who))

    @icon.command()
    @completes(who=completers.own_character)
    async def act(self, interaction: Interaction, what: str | None = None, who: str | None = None) -> None:
        """Spend an action, and its action point, on something that needs no roll

        /icon act what=reload

        Args:
            what: What the character does
            who: The character; by default your active one
        """
        await self.run(interaction, moving.act(what, who))
