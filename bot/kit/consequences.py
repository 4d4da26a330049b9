"""What one character does to another, applied at once or offered to those who may apply it."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any, TypeVar

import msgspec
from typing_extensions import override

from bot.engine.blocks import Note, Subject, TextBlock
from bot.engine.finishing import finisher
from bot.engine.game_context import GameContext
from bot.engine.reply import Button, Content, Facts, Reply, Result, Results
from bot.engine.use_case import writes
from bot.kit import ref
from bot.kit.fighting import reveal_fighter
from bot.kit.results import Aside
from rules.sheet import Sheet

R = TypeVar("R", bound=Result)


class Consequence(msgspec.Struct, tag=True, tag_field="blow"):
    """Damage, healing or an effect on its way to a target.

    Subclass it directly, with a `tag` such as "GAME.hit". Posted buttons hold it, so keep its tag and fields.
    """

    def apply_to(self, ctx: GameContext[Any], target: Sheet) -> Results:
        """Changes the target and its fighter, and nothing else.

        Its dice need purposes of their own, which name the target where one command hits several.
        """
        raise NotImplementedError


class Delivered(Result, frozen=True):
    """What a blow did to its target or, where it is only offered, what it would do."""

    who: Subject
    results: Results
    offered: dict[str, Any] | None = None  # the blow, for Apply

    @property
    def applied(self) -> bool:
        """Whether the target's sheet has changed."""
        return self.offered is None

    def all_of(self, kind: type[R]) -> list[R]:
        """Its results of that kind."""
        return [each for each in self.results if isinstance(each, kind)]

    @override
    def describe(self) -> Iterator[Content]:
        yield Facts(applied=self.applied)
        if self.offered is None:
            yield from self.results
            return
        drawn = Reply(said=self.results)
        yield from (Aside(self.results), Facts(drawn.facts), TextBlock(hidden=True, facts=drawn.gm_facts))
        yield Note(
            f"Not applied yet: that is for {'a GM' if self.who.npc else f'the player of {self.who.name}, or a GM'}."
        )
        yield Button(f"Apply to {self.who.name}", apply(ref(self.who), self.offered), "primary")


def may_harm(ctx: GameContext[Any], attacker: Sheet | None, target: Sheet) -> bool:
    """Whether a blow lands at once: on the caller's own, or between two fighters."""
    return ctx.characters.may_change(target) or bool(ctx.fighter(attacker) and ctx.fighter(target))


def deliver(ctx: GameContext[Any], attacker: Sheet | None, target: Sheet, blow: Consequence) -> Delivered:
    """Lands the blow, or tries it on a copy of the target and offers Apply."""
    emerging = reveal_fighter(ctx, attacker) if ctx.characters.in_view(target.id) else []
    if may_harm(ctx, attacker, target):
        return Delivered(Subject.of(target), [*emerging, *blow.apply_to(ctx, target)])
    combat = ctx.combat
    fighters = {} if not combat else combat.fighters if target.id in combat.fighters else combat.absent or {}
    untouched = {key: deepcopy(fighter) for key, fighter in fighters.items() if key == target.id}
    results = blow.apply_to(ctx, deepcopy(target))
    fighters |= untouched
    return Delivered(Subject.of(target), [*emerging, *results], msgspec.to_builtins(blow))


@writes("apply")
def apply(ctx: GameContext[Any], who: str, blow: dict[str, Any], place: int = 0) -> Reply:
    """Lands an offered blow on the target as it is now, so blows may be applied in any order."""
    target = ctx.characters.actor(who)
    origin = ctx.claim(f"apply {place}", "That has been applied already.")
    ctx.reuse_dice(origin)
    kinds = {kind.__struct_config__.tag: kind for kind in Consequence.__subclasses__()}
    results = msgspec.convert(blow, kinds[blow["blow"]]).apply_to(ctx, target)
    return Reply(f"Applied to {target.name}", results, {"applied": True})


@finisher(5)
def number_offers(ctx: GameContext[Any], reply: Reply) -> None:
    """Gives each Apply button its place, by which it works once."""
    for place, button in enumerate(
        each for each in reply.buttons if each.call.use_case is apply and not each.custom_id
    ):
        button.call = apply(button.call.options["who"], button.call.options["blow"], place)
        button.label = button.label if place or reply.each else "Apply"
