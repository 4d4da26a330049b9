"""The Roll again button."""

from bot.engine.controls import GONE
from bot.engine.finishing import finisher
from bot.engine.reply import Button, Reply
from bot.engine.use_case import writes
from bot.features.context import Context
from rules.refusal import Refusal


@writes("again")
def again(ctx: Context) -> Reply:
    origin = ctx.origin()
    if origin.user_id != ctx.user.id:
        raise Refusal(f"That roll is {origin.user_name}'s, so only they can repeat it.")
    if origin.detail.again is None:
        raise Refusal(GONE)
    first_id = origin.origin_id if origin.detail.repeat and origin.origin_id else origin.first_id
    entry = ctx.record.entry
    entry.origin_id, entry.detail.repeat = first_id, ctx.journal.repeats(first_id) + 1
    return ctx.run(ctx.record.take_over(origin, origin.detail.again))


@finisher(10)
def offer_again(ctx: Context, reply: Reply) -> None:
    if reply.again is not None:
        detail = ctx.record.entry.detail
        detail.again = detail.options | reply.again
        reply.buttons.insert(0, Button("Roll again", again()))
