"""What happens to every reply after its use case: privacy, the usual buttons, and the journal row."""

from collections.abc import Callable
from typing import Any

import msgspec

from bot.engine import amend
from bot.engine.blocks import Note
from bot.engine.context import Context
from bot.engine.controls import seal
from bot.engine.reach import others_touched
from bot.engine.reply import Reply
from bot.engine.request import Upload
from bot.engine.retelling import card_of
from bot.store import journal
from rules.markup import plain
from rules.names import listed

Finisher = Callable[[Context[Any], Reply], None]
_FINISHERS: dict[int, Finisher] = {}


def finisher(place: int) -> Callable[[Finisher], Finisher]:
    """Lets a feature add its buttons to the reply of every write. The lowest place goes first."""

    def register(finish: Finisher) -> Finisher:
        assert place not in _FINISHERS, f"place {place} is taken"
        _FINISHERS[place] = finish
        return finish

    return register


def shown(reply: Reply, private: bool, to_gm: bool) -> Reply:
    """Leaves in the reply only what its readers may see."""
    reply.private |= private
    reply.facts |= reply.gm_facts if to_gm else dict.fromkeys(reply.gm_facts)
    if reply.private and to_gm:
        reply.uncover()
    return reply


def recorded(ctx: Context[Any], reply: Reply) -> Reply:
    """Saves what the use case changed, with its journal row."""
    record, venue = ctx.record, ctx.venue
    call, entry = record.call, record.entry
    assert call is not None
    told = reply.journalled or reply
    if unseen := [] if reply.tracker or reply.private or call.private else ctx.cast.unseen():
        reply.private = told.private = True
        reply.say(Note(f"Only you see this. Hidden: {listed([sheet.name for sheet in unseen], 'and')}."))
    if entry.detail.repeat:
        told.headline += f" (repeat {entry.detail.repeat})"
        told.facts["repeat"] = entry.detail.repeat
    detail = entry.detail
    detail.options = _plain(call.options)
    detail.facts = _plain(told.facts | told.gm_facts)
    detail.lines, detail.gm_lines = list(told.lines), list(told.gm_lines)
    detail.card = card_of(told)
    detail.changes = ctx.documents.changes()
    detail.reach = (
        others_touched(venue, detail.changes) if detail.changes and not (ctx.is_gm or record.managing) else []
    )
    detail.active, detail.manages_server = venue.active_id or "", ctx.caller.manages_server
    detail.pressed = record.origin_id
    detail.basis = amend.basis(ctx, told)
    entry.campaign_id, entry.command, entry.title = ctx.campaign.id, call.use_case.name, plain(told.title)
    entry.user_id, entry.user_name = ctx.user.id, ctx.user.name
    entry.dice = ctx.dice.drawn
    entry.private, entry.secret = told.private or call.private, call.secret
    entry.undoable = bool(detail.changes) and not record.permanent

    venue.caller = ctx.request.caller  # an amendment ran as its first caller
    shown(reply, call.private, ctx.is_gm)
    ctx.cast.note_met("" if reply.private else "\n".join([reply.title, *reply.lines]))
    for place in sorted(_FINISHERS):
        _FINISHERS[place](ctx, reply)
    detail.offers = seal(reply, entry.id)
    ctx.documents.save()
    journal.append(ctx.transaction, entry)
    return reply


def _plain(data: dict[str, Any]) -> dict[str, Any]:
    def name_of(upload: Upload) -> str:
        return upload.filename

    plain_data: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(data, enc_hook=name_of))
    return plain_data
