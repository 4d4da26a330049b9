"""What happens to every reply after its use case: privacy, the usual buttons, and the journal row."""

from typing import Any

import msgspec

from bot.engine import amend
from bot.engine.context import Context
from bot.engine.controls import seal
from bot.engine.reply import Button, Reply
from bot.engine.request import Upload
from bot.features import repeats, secrecy, undo
from bot.features.combat import tracker
from bot.store import journal
from rules.markup import plain


def shown(reply: Reply, private: bool, to_gm: bool) -> Reply:
    """Leaves in the reply only what its readers may see."""
    reply.private |= private
    reply.facts |= reply.gm_facts if to_gm else dict.fromkeys(reply.gm_facts)
    if reply.private and to_gm:
        reply.lines, reply.gm_lines = reply.lines + reply.gm_lines, []
    return reply


def recorded(ctx: Context, reply: Reply) -> Reply:
    """Saves what the use case changed, with its journal row."""
    call, entry = ctx.call, ctx.entry
    assert call is not None
    told = reply.journalled or reply
    if entry.detail.repeat:
        told.title += f" (repeat {entry.detail.repeat})"
        told.facts["repeat"] = entry.detail.repeat
    detail = entry.detail
    detail.options = _plain(call.options)
    detail.facts = _plain(told.facts | told.gm_facts)
    detail.lines, detail.gm_lines = list(told.lines), list(told.gm_lines)
    detail.changes = ctx.documents.changes()
    detail.reach = undo.others_touched(ctx, detail.changes) if detail.changes and not ctx.privileged else []
    detail.active, detail.manages_server = ctx.cast.pinned or "", ctx.manages_server
    detail.pressed = ctx.origin_id
    detail.basis = amend.basis(ctx, told)
    entry.campaign_id, entry.command, entry.title = ctx.campaign.id, call.use_case.name, plain(told.title)
    entry.user_id, entry.user_name = ctx.user.id, ctx.user.name
    entry.dice = ctx.dice.drawn
    entry.private, entry.secret = told.private or call.private, call.secret
    entry.undoable = bool(detail.changes) and not ctx.permanent

    ctx.user, ctx.manages_server = ctx.request.user, ctx.request.manages_server  # an amendment ran as its first caller
    shown(reply, call.private, ctx.is_gm)
    ctx.cast.note_met("" if reply.private else "\n".join([reply.title, *reply.lines]))
    _add_usual_buttons(ctx, reply)
    detail.offers = seal(reply, entry.id)
    ctx.documents.save()
    journal.append(ctx.transaction, entry)
    return reply


def _add_usual_buttons(ctx: Context, reply: Reply) -> None:
    entry = ctx.entry
    if reply.again is not None:
        entry.detail.again = entry.detail.options | reply.again
        reply.buttons.insert(0, Button("Roll again", repeats.again()))
    if entry.secret:
        reply.buttons.append(Button("Reveal", secrecy.reveal()))
    if reply.gm_lines and not reply.private:
        reply.buttons.append(Button("GM details", secrecy.gm_details()))
    if not reply.private and not reply.tracker:
        reply.buttons += tracker.foot_buttons(ctx)


def _plain(data: dict[str, Any]) -> dict[str, Any]:
    def name_of(upload: Upload) -> str:
        return upload.filename

    plain_data: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(data, enc_hook=name_of))
    return plain_data
