"""/undo."""

from collections.abc import Sequence
from typing import Annotated

from bot.engine.cast import ref
from bot.engine.commands import Option, command
from bot.engine.reach import others_touched
from bot.engine.reply import Button, RefusalWithButtons, Reply
from bot.engine.request import Member
from bot.engine.use_case import writes
from bot.features.context import Context
from bot.store.changes import Change, Moved
from bot.store.journal import Entry
from bot.store.kinds import CHARACTER, KINDS, PORTRAIT
from rules.fields import split_items
from rules.markup import code, counted
from rules.names import fold
from rules.refusal import Refusal
from rules.sheet import Sheet

MOST_UNDONE = 200
LISTED = 15


@command()
@writes("undo")
def undo(
    ctx: Context, player: Annotated[Member | None, Option("Undo this player's latest change instead (GM)")] = None
) -> Reply:
    """Reverse your latest change; repeat it to go further back"""
    whose = player or ctx.user
    if whose.id != ctx.user.id:
        ctx.require_gm("undo someone else's change")
    entry = ctx.journal.last_undoable(whose.id)
    if entry is None:
        hint = f" For a player's, use {code('/undo player:')}." if ctx.is_gm and not player else ""
        raise Refusal(f"{whose.name} has no change left to undo in {ctx.campaign.name}.{hint}")
    if whose.id != ctx.user.id and _personal(entry):
        raise Refusal(f"The latest change of {whose.name}'s is to their own macros, which only they can undo.")
    if entry.rolled and not ctx.is_gm:
        raise Refusal(
            f"“{entry.title}” rolled dice, so undoing it takes a GM: {code(f'/undo player:{ctx.user.name}')}."
        )
    if not ctx.is_gm and (obstacle := _beyond_a_player(ctx, entry)):
        raise Refusal(f"{obstacle}, so undoing it takes a GM: {code(f'/undo player:{ctx.user.name}')}.")
    try:
        return _reversed(ctx, [entry])
    except Moved as moved:
        raise _blocked(ctx, entry, moved) from None


@writes("undo.through")
def undo_through(ctx: Context, entry_id: int, last_seq: int) -> Reply:
    ctx.require_gm("undo other changes too")
    entry = ctx.journal.get(entry_id)
    later = _later(ctx, entry) if entry and entry.undoable else []
    if entry is None or not later or later[0].seq != last_seq:
        raise Refusal(f"More has happened since that was offered. Use {code('/undo')} again.")
    try:
        return _reversed(ctx, [*later, entry])
    except Moved as moved:
        raise Refusal(f"That cannot be undone: {_field(moved)} was set by a change that is permanent.") from None


def _beyond_a_player(ctx: Context, entry: Entry) -> str:
    """A player takes back only what they could do now."""
    if not set(others_touched(ctx.venue, entry.detail.changes)) <= set(entry.detail.reach):
        return "Your latest change is to something that is not yours now"
    for change in entry.detail.changes:
        sheet = ctx.documents.get(CHARACTER, change.address.key) if change.path == ("owner",) else None
        if sheet and sheet.owner and sheet.owner != ctx.user.id and _played_since(ctx, entry, sheet, sheet.owner):
            return f"{sheet.name} has been played by its new player since"
    return ""


def _played_since(ctx: Context, entry: Entry, sheet: Sheet, player_id: int) -> bool:
    def plays(later: Entry) -> bool:
        who = [fold(name) for name in split_items(str(later.detail.options.get("who", "")))]
        changed = (change.address.key for change in later.detail.changes)
        named = any(fold(sheet.name).startswith(name) or name == ref(sheet) for name in who)
        return named or sheet.id in (later.detail.active, *changed)

    later = ctx.journal.since(entry, player_id, MOST_UNDONE)
    return len(later) == MOST_UNDONE or any(map(plays, later))


def _personal(entry: Entry) -> bool:
    return any(KINDS[change.address.kind].personal for change in entry.detail.changes)


def _later(ctx: Context, entry: Entry) -> list[Entry]:
    later = ctx.journal.undoable_since(entry, MOST_UNDONE + 1)
    return [each for each in later if not _personal(each)] if len(later) <= MOST_UNDONE else []


def _field(moved: Moved) -> str:
    words = [part for part in moved.path if part not in ("pools", "stats", "items", "effects", "state", "value")]
    shown = words[:1] if words[:1] == ["fighters"] else [word.replace("|", " ") for word in words]
    return f"{' '.join(shown)} of {moved.name}" if shown else moved.name


def _blocked(ctx: Context, entry: Entry, moved: Moved) -> Refusal:
    unseen = {sheet.name for key, sheet in ctx.cast.fighters().items() if not ctx.cast.may_see(key)}
    what = "something in the fight" if moved.name in unseen else _field(moved)
    text = f"“{entry.title}” cannot be undone: {what} has changed since."
    later = _later(ctx, entry) if ctx.is_gm and not _personal(entry) else []
    if not later:
        return Refusal(text if ctx.is_gm else f"{text} A GM can go back through the later changes too.")
    titles = "".join(f"\n• {each.title}" for each in later[:LISTED])
    button = Button(f"Undo all {len(later) + 1}", undo_through(entry.id, later[0].seq), "danger")
    return RefusalWithButtons(
        f"{text} You can undo it along with {counted(len(later), 'later change')}:{titles}", button
    )


def _reversed(ctx: Context, entries: Sequence[Entry]) -> Reply:
    """Entries come newest first."""
    for entry in entries:
        ctx.documents.reverse(entry.detail.changes)
    changes = ctx.documents.changes()
    _require_names_free(ctx, changes)
    _require_portraits_borne(ctx, changes)
    ctx.record.make_permanent()
    private = all(entry.private for entry in entries)
    titles = [entry.title if private or not entry.private else "A private change" for entry in entries]
    reply = Reply(f"Undone: {titles[-1]}", facts={"undone": len(entries)}, private=private)
    reply.parts += [f"Also undone: {title}" for title in titles[:-1][:LISTED]]
    for change in [change for change in changes if change.path[:1] == ("pools",) and change.path[2:] == ("value",)][
        :LISTED
    ]:
        if sheet := ctx.documents.get(CHARACTER, change.address.key):
            reply.about(sheet, f"{sheet.name}: back to {ctx.rules.pool(sheet, change.path[1])}")
    if any(map(_personal, entries)):
        reply.journalled = Reply(private=True)  # with no title it stays out of the history, which GMs read
    if any(entry.rolled for entry in entries):
        reply.say("The roll stays in the history.")
    ctx.journal.retire(entries, "undone")
    return reply


def _require_portraits_borne(ctx: Context, changes: Sequence[Change]) -> None:
    """A portrait without its character could never be removed or forgotten."""
    keys = {each.address.key for each in changes if each.address.kind in (CHARACTER.id, PORTRAIT.id) and not each.path}
    if ctx.documents.many(PORTRAIT, keys - ctx.documents.many(CHARACTER, keys).keys()):
        raise Moved("the character or its portrait", ())


def _require_names_free(ctx: Context, changes: Sequence[Change]) -> None:
    """A character that comes back, or gets its old name back, may find the name taken."""
    named = [each.address.key for each in changes if each.address.kind == CHARACTER.id and each.path in ((), ("name",))]
    for sheet in ctx.documents.many(CHARACTER, named).values():
        for other in ctx.documents.listing(CHARACTER, sheet.name, most=1):
            rival = ctx.documents.get(CHARACTER, other.key)
            if rival and rival.id != sheet.id and fold(rival.name) == fold(sheet.name):
                raise Refusal(f"That cannot be undone while another character is called {rival.name}.")
