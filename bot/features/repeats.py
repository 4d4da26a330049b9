"""The Roll again button."""

from bot.engine.context import Context
from bot.engine.controls import GONE
from bot.engine.reply import Reply
from bot.engine.use_case import writes
from rules.refusal import Refusal


@writes("again")
def again(ctx: Context) -> Reply:
    origin = ctx.origin()
    if origin.user_id != ctx.user.id:
        raise Refusal(f"That roll is {origin.user_name}'s, so only they can repeat it.")
    if origin.detail.again is None:
        raise Refusal(GONE)
    first_id = origin.origin_id if origin.detail.repeat and origin.origin_id else origin.first_id
    ctx.entry.origin_id, ctx.entry.detail.repeat = first_id, ctx.journal.repeats(first_id) + 1
    return ctx.take_over(origin, origin.detail.again).run(ctx)
