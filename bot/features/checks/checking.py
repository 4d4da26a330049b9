"""/check, which each game answers in its own way."""

from bot.engine.commands import command
from bot.engine.reply import Reply
from bot.engine.use_case import writes
from bot.features.context import Context
from bot.kit.game import Check
from bot.kit.options import CheckMods, Difficulty, Label, Secret, What, Who


@command()
@writes("check")
def check(
    ctx: Context,
    what: What,
    vs: Difficulty = None,
    mods: CheckMods = None,
    who: Who = None,
    label: Label = None,
    secret: Secret = False,
) -> Reply:
    """Roll a check in this campaign's game, from the sheet or from a bare number

    /check what=athletics vs=8
    """
    if sheet := ctx.cast.optional_actor(who):
        ctx.game.require_able(ctx, sheet)
    return ctx.game.check(ctx, sheet, Check(what, vs, mods, label))
