"""What happens to every reply after its use case: privacy, the usual buttons, and the journal row."""

from collections.abc import Callable
from typing import Any

import msgspec

from bot.engine import amend
from bot.engine.blocks import GmOnly, Note
from bot.engine.context import Context
from bot.engine.controls import assign_custom_ids, posted_controls
from bot.engine.integrity import require_valid
from bot.engine.live_trackers import fight_change
from bot.engine.public_replies import hidden_involved, public_reply
from bot.engine.reply import Reply
from bot.engine.request import Upload
from bot.engine.stored_replies import stored_card
from bot.engine.token_sizes import resize_tokens
from bot.engine.undo_permissions import others_touched
from bot.engine.use_case import Call
from bot.store import journal
from bot.store.changes import Change
from rules.markup import plain
from rules.names import listed

Finisher = Callable[[Context[Any], Reply], None]
_MAX_ADDRESSES = 200
_FINISHERS: dict[int, Finisher] = {}


def finisher(place: int) -> Callable[[Finisher], Finisher]:
    """Lets a feature add its buttons to the reply of every write. The lowest place goes first."""

    def register(finish: Finisher) -> Finisher:
        assert place not in _FINISHERS, f"place {place} is taken"
        _FINISHERS[place] = finish
        return finish

    return register


def restrict_to_readers(ctx: Context[Any], reply: Reply, call: Call) -> Reply:
    """Leaves in the reply only what its readers may see."""
    reply.private |= call.private or is_secret(ctx)
    reply.facts |= reply.gm_facts if ctx.is_gm else dict.fromkeys(reply.gm_facts)
    if reply.private and ctx.is_gm:
        reply.show_gm_parts()
    return reply


def is_secret(ctx: Context[Any]) -> bool:
    """Whether a command names someone hidden, or works on a map that is not yet shown."""
    return ctx.campaign_ctx.on_private_map or bool(hidden_involved(ctx))


def save_and_finish(ctx: Context[Any], reply: Reply) -> Reply:
    """Saves what the use case changed, with its journal row, and returns what the caller may read of its reply."""
    record, campaign_ctx = ctx.record, ctx.campaign_ctx
    call, entry, detail = record.call, record.entry, record.entry.detail
    assert call is not None
    changes = ctx.documents.changes()
    if resize_tokens(campaign_ctx, changes):
        changes = ctx.documents.changes()
    require_valid(campaign_ctx, changes)
    told = reply.journalled or reply
    if detail.repeat:
        told.headline += f" (repeat {detail.repeat})"
        told.facts["repeat"] = detail.repeat
    detail.options, detail.facts = _plain(call.options), _plain(told.facts | told.gm_facts)
    detail.basis = amend.snapshot(ctx, told)
    if detail.basis:
        detail.results = [msgspec.to_builtins(each) for each in told.results if each.__struct_config__.tag]
    hidden = [] if reply.tracker else hidden_involved(ctx, changes)
    news = None
    if campaign_ctx.on_private_map or (hidden and not (reply.private or call.private)):
        news = None if campaign_ctx.on_private_map else public_reply(ctx, reply, hidden, changes)
        reply.private = told.private = True
        reply.say(
            *([Note(f"Only you see this. Hidden: {listed([each.name for each in hidden], 'and')}.")] if hidden else [])
        )
    if news:  # the row is the table's, and the whole is among the GMs' lines
        whole = (GmOnly(line, hidden=True) for line in (told.title, *told.lines, *told.gm_lines))
        told = Reply(news.headline, [*news.parts, *whole])
    _fill_row(ctx, call, told, changes)
    campaign_ctx.caller = ctx.request.caller  # an amendment ran as its first caller
    if hidden and not ctx.is_gm:  # a player's reaction to someone hidden
        reply, news = _in_place_of(reply, news), None
    else:
        restrict_to_readers(ctx, reply, call)
    public = news if reply.private else reply
    campaign_ctx.visibility.note_met(
        lambda: "\n".join([public.title, *public.lines] if public else []), by_gm=ctx.is_gm
    )
    for each in filter(None, [reply, news]):
        for place in sorted(_FINISHERS):
            _FINISHERS[place](ctx, each)
    reply.for_table, reply.fight_change = news, fight_change(ctx, reply, changes)
    detail.offers = assign_custom_ids(reply, entry.id)
    if detail.basis:
        detail.basis.controls = posted_controls(public or reply)
    ctx.documents.save()
    record.row_length = journal.append(ctx.transaction, entry)
    return reply


def _in_place_of(reply: Reply, news: Reply | None) -> Reply:
    told = news or Reply("Done. Nothing comes of it that you can see")
    told.edit = reply.edit
    return told


def _fill_row(ctx: Context[Any], call: Call, told: Reply, changes: list[Change]) -> None:
    record, campaign_ctx = ctx.record, ctx.campaign_ctx
    entry, detail = record.entry, record.entry.detail
    detail.lines, detail.gm_lines, detail.card = list(told.lines), list(told.gm_lines), stored_card(told)
    detail.reach = others_touched(campaign_ctx, changes) if changes and not (ctx.is_gm or record.managing) else []
    if call.use_case.name in journal.UNDOING:  # or tapping Undo and Redo would copy a large change each time
        changes = [Change(address, ()) for address in dict.fromkeys(each.address for each in changes)][:_MAX_ADDRESSES]
    detail.changes = changes
    detail.active, detail.manages_server = campaign_ctx.active_id or "", ctx.caller.manages_server
    detail.pressed = record.origin_id
    entry.campaign_id, entry.command, entry.title = ctx.campaign.id, call.use_case.name, plain(told.title)
    entry.user_id, entry.user_name = ctx.user.id, ctx.user.name
    entry.dice = ctx.dice.drawn
    detail.addressed = sorted(campaign_ctx.addressed - campaign_ctx.only_named) if entry.rolled else []
    detail.used_map &= entry.rolled
    entry.private, entry.secret = told.private or call.private, call.secret
    entry.undoable = bool(changes) and not record.permanent


def _plain(data: dict[str, Any]) -> dict[str, Any]:
    def name_of(upload: Upload) -> str:
        return upload.filename

    plain_data: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(data, enc_hook=name_of))
    return plain_data
