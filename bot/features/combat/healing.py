"""/heal, which each game answers in its own way."""

from typing import Annotated, Any

from bot.engine.commands import MAX_LIST_LENGTH, Option, Options, command
from bot.engine.game_context import GameContext
from bot.engine.reply import Headline, Reply, Results
from bot.engine.use_case import writes
from bot.features.combat.attack_commands import rolled_amount
from bot.features.combat.friends import own_and_friends
from bot.features.context import Context
from bot.kit import autocomplete, consequences
from bot.kit.game import game_of
from bot.kit.group_commands import for_each
from bot.kit.results import EffectEnded, Healed
from rules.combat import PARTY
from rules.names import fold
from rules.sheet import Sheet

_EVERYTHING = ("all", "full", "fully", "max", "everything")


@autocomplete.with_groups
def _patients(ctx: GameContext[Any], typed: str, options: Options) -> list[str]:
    """The caller's own, then their friends."""
    allies = [sheet.name for sheet in ctx.characters.known_fighters().values() if ctx.characters.side(sheet) == PARTY]
    friends = [*autocomplete.among(allies, typed), *autocomplete.readable_character(ctx, typed, options)]
    return [*autocomplete.own_character(ctx, typed, options), *friends]


class Healing(consequences.Consequence, tag="heal"):
    amount: int | None  # None heals everything

    def apply_to(self, ctx: GameContext[Any], target: Sheet) -> Results:
        game, name = game_of(ctx), target.name
        results = game.heal_fully(ctx, target) if self.amount is None else game.heal(ctx, target, self.amount)
        done = [each for each in results if isinstance(each, Healed)]
        healed = sum(each.healed for each in done)
        if any(each.dead for each in done):
            return [*results, Headline(f"{name} is dead, and past healing", "bad")]
        if healed or any(isinstance(each, EffectEnded) and each.names for each in results):
            return [
                *results,
                Headline(f"{name} is healed" + (f" for {healed}" if healed and not target.npc else ""), "good"),
            ]
        whole = self.amount != 0 and not ctx.rules.is_out(target)
        return [*results, Headline(f"{name} {'has nothing to heal' if whole else 'regains nothing'}")]


@command()
@writes("heal", facts="amount applied condition healed names")
def heal(
    ctx: Context,
    who: Annotated[str, Option("Who is healed: names, party or a group", _patients, longest=MAX_LIST_LENGTH)],
    amount: Annotated[str, Option("A number or dice, or all")],
) -> Reply:
    """Heal damage. A friend is offered Apply

    /heal who=Guard amount=3
    """
    targets = own_and_friends(ctx, who, "healing")
    rolled, working = (None, []) if fold(amount) in _EVERYTHING else rolled_amount(ctx, amount, "healing")

    def mend(target: Sheet) -> Reply:
        if len(targets) > 1 and (reason := ctx.game.refuses_healing(ctx, target)):
            return Reply(reason, facts={"applied": False})
        healing = consequences.deliver(ctx, None, target, Healing(rolled))
        if any(each.dead for each in healing.all_of(Healed)):  # so there is nothing to offer
            return Reply(said=healing.results, facts={"applied": healing.applied})
        reply = Reply(said=[healing])
        if not healing.applied:
            reply.say(Headline(f"{target.name} is offered {'full' if rolled is None else rolled} healing", "good"))
            reply.ping(target, but=ctx.user.id)
        return reply

    reply = for_each(targets, mend)
    if len(targets) > 1:
        reply.subject, reply.headline = (
            reply.headline,
            "Full healing" if rolled is None else f"Healing of up to {rolled}",
        )
    reply.parts[:0] = working
    reply.facts["amount"] = rolled
    return reply
