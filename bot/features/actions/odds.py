"""/odds use."""

from functools import partial
from typing import Annotated

from bot.engine.commands import Option, command
from bot.engine.reply import Reply
from bot.engine.use_case import job
from bot.engine.worker import odds_off_the_loop
from bot.features.actions.using import ActionMods, Doing
from bot.features.context import Context, Job
from bot.kit import CheckOdds, SlowOdds, autocomplete, odds_reply
from bot.kit.options import Who
from rules.markup import code
from rules.refusal import Refusal
from rules.sheet import Sheet

MAX_SECONDS = 15


@command()
@job("odds.use", facts="chance drop max mean min spread")
async def of_action(
    work: Job,
    what: Doing,
    target: Annotated[
        str | None, Option("One target; without it, give vs 15 in mods", autocomplete.any_character)
    ] = None,
    mods: ActionMods = None,
    who: Who = None,
) -> Reply:
    """The odds of an action: to land, its damage, and to drop the target

    /odds use what=unarmed target=Guard
    """

    def parties(ctx: Context) -> tuple[Sheet, Sheet | None]:
        sheet, other = ctx.characters.actor(who), ctx.characters.find(target) if target else None
        if other and other.npc and not ctx.is_gm:
            raise Refusal(f"Those odds rest on an NPC's figures. Leave the target out, and give {code('mods:vs 15')}.")
        return sheet, other

    def begin(ctx: Context) -> SlowOdds:
        sheet, other = parties(ctx)
        return ctx.game.action_odds(ctx, sheet, what, other, mods)

    def answer(ctx: Context, odds: CheckOdds) -> Reply:
        sheet, other = parties(ctx)
        reply = odds_reply(ctx, other if other and other.npc else sheet, lambda: odds)
        reply.headline = f"{sheet.name} · {reply.headline}"
        return ctx.with_declared_facts(of_action(what), reply)

    slow = await work.read(begin)
    found = await odds_off_the_loop(slow.work, MAX_SECONDS)
    return await work.read(partial(answer, odds=slow.tell(found)))
