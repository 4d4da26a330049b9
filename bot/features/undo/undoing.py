"""Taking a change back, and taking that back."""

from collections.abc import Sequence
from typing import Annotated

from msgspec.structs import replace

from bot.engine.characters import ref
from bot.engine.commands import Option, command
from bot.engine.controls import offered_again
from bot.engine.integrity import require_valid
from bot.engine.public_replies import changed_characters
from bot.engine.reply import Button, RefusalWithButtons, Reply
from bot.engine.request import Member
from bot.engine.stored_replies import rebuild_reply
from bot.engine.undo_permissions import others_touched
from bot.engine.use_case import writes
from bot.features.context import Context
from bot.features.reveal_buttons import details, gm_details
from bot.features.sheets import counters
from bot.features.undo import picking
from bot.features.undo.reliance import is_relied_on
from bot.store.changes import Change, ChangeConflict, inverse
from bot.store.journal import UNDOING, Entry
from bot.store.kinds import CHARACTER, KINDS, PORTRAIT, SETTINGS
from rules.fields import split_items
from rules.markup import code, counted, quoted, shorten
from rules.names import fold
from rules.refusal import Refusal
from rules.sheet import Sheet

MAX_UNDONE = 200
LISTED, MAX_OFFERED = 15, 5


@command()
@writes("undo", facts="redone undone")
def undo(
    ctx: Context,
    player: Annotated[Member | None, Option("Undo this player's latest change instead (GM)")] = None,
    what: Annotated[
        str | None, Option("Words of an older change, or of an undo, to take back", picking.changes)
    ] = None,
) -> Reply:
    """Reverse your latest change; repeat it to go further back. Or pick an older one

    /undo what="damage Kira"
    """
    whose = player or ctx.user
    if whose.id != ctx.user.id:
        ctx.require_gm("undo someone else's change")
    entry = _picked(ctx, what, player) if what else ctx.journal.last_undoable(whose.id)
    reaction = None if what else ctx.journal.last_reaction(whose.id, after=entry)  # which is in the attacker's row
    entry = reaction or entry
    if entry is None:
        hint = f" For a player's, use {code('/undo player:')}." if ctx.is_gm and not player else ""
        raise Refusal(f"{whose.name} has no change left to undo in {ctx.campaign.name}.{hint}")
    if whose.id != ctx.user.id and _personal(entry):
        raise Refusal(f"The latest change of {whose.name}'s is to their own macros, which only they can undo.")
    if entry.command in UNDOING:
        return ctx.become(redo(entry.id))
    slip = bool(reaction) if ctx.is_gm else entry.detail.chosen_by == ctx.user.id and not entry.dice
    if reaction and not slip:
        raise Refusal(
            f"Your answer to “{_title(entry)}” rolled dice, so undoing it takes a GM: "
            f"{code(f'/undo player:{ctx.user.name}')}."
        )
    _require_right(ctx, entry, entry.rolled and not slip)
    try:
        return _choice_taken_back(ctx, entry) if slip else _reversed(ctx, [entry])
    except ChangeConflict as moved:
        raise _blocked(ctx, entry, moved) from None


def _choice_taken_back(ctx: Context, entry: Entry) -> Reply:
    """A choice is reversed by itself, and the roll stands as it did before. Chosen again, it has the same dice."""
    if ctx.journal.answers(entry.first_id):
        raise Refusal(f"That roll has been acted on, so a GM must undo all of it: {code(f'/undo what:#{entry.seq}')}.")
    earlier = next(each for each in ctx.journal.versions(entry) if each.state == "amended")
    # Its row holds the whole roll's changes, measured from before the roll.
    earlier_changes = [inverse(change) for change in reversed(earlier.detail.changes)]
    whole = replace(entry, detail=replace(entry.detail, changes=[*earlier_changes, *entry.detail.changes]))
    reply = _put_back(ctx, [whole], [entry], "Undone")
    ctx.journal.reinstate(earlier)
    was, choice = earlier.detail.basis, entry.detail.choices[-1]
    assert was
    labels = was.labels | {value: label for each in was.controls for label, value in each.choices}
    reply.headline = f"Taken back: {labels.get(choice, 'the last choice')}"
    reply.parts.insert(0, f"The roll stands: {earlier.title}")
    if was.controls and entry.channel_id == ctx.place.channel_id:  # this becomes the roll's card
        reply.parts[1:1] = rebuild_reply(earlier.title, earlier.detail).parts
        controls = map(offered_again, was.controls)
        reply.say(*(each for each in controls if each.call.use_case not in (details, gm_details)))
        if entry.detail.card_id and not reply.private:
            reply.supersedes = entry.detail.card_id, Reply(subject=f"{reply.headline}. The roll is further down")
    return reply


def _picked(ctx: Context, what: str, player: Member | None) -> Entry | None:
    found = picking.matching(ctx, what, player.id if player else None)
    if not found:
        whose = f"{player.name}'s" if player else "the" if ctx.is_gm else "your"
        raise Refusal(f"None of {whose} latest {picking.LOOKED_BACK} changes that stand has the words {quoted(what)}.")
    if len(found) > 1:
        offered = found[:MAX_OFFERED]
        raise RefusalWithButtons(
            f"{len(found)} changes have those words. Add a word, or tap the one to undo; the newest is first.",
            *(Button(shorten(picking.summary(each), 75), undo(what=f"#{each.seq}")) for each in offered),
        )
    return ctx.journal.get(found[0].id)


def _require_right(ctx: Context, entry: Entry, rolled: bool) -> None:
    if ctx.is_gm:
        return
    if obstacle := f"“{_title(entry)}” rolled dice" if rolled else _beyond_a_player(ctx, entry):
        raise Refusal(f"{obstacle}, so undoing it takes a GM: {code(f'/undo player:{ctx.user.name}')}.")


@writes("undo.redo")
def redo(ctx: Context, entry_id: int) -> Reply:
    """What was undone stands again, in its old place, so that /undo goes on walking back."""
    undoing = ctx.origin(entry_id)
    if undoing.user_id != ctx.user.id:
        ctx.require_gm("take back someone else's undo")
        if _personal(undoing):
            raise Refusal("That was a change to someone's own macros, which only they can redo.")
    entries = ctx.journal.many(undoing.detail.undid)
    if undoing.state != "standing" or not entries or any(each.state != "undone" for each in entries):
        raise Refusal("That undo cannot be taken back any more.")
    undoing.detail.changes = [inverse(change) for entry in entries for change in reversed(entry.detail.changes)]
    _require_right(ctx, undoing, any(each.rolled for each in entries))
    for entry in entries:
        answers = ctx.journal.answers(entry.origin_id) if entry.origin_id and entry.claim else []
        if any(answer.claim == entry.claim for answer in answers):
            raise Refusal("That has been done again since.")
    returning = (each for each in undoing.detail.changes if each.address.kind == CHARACTER.id and not each.path)
    ctx.characters.require_room(sum(isinstance(each.before, dict) for each in returning))
    try:
        reply = _put_back(ctx, [undoing], entries, "Redone")
    except ChangeConflict as moved:
        raise Refusal(f"That cannot be redone: {_field(moved)} has changed since.") from None
    ctx.journal.restore(entries)
    return reply


@writes("undo.through")
def undo_through(ctx: Context, entry_id: int, last_seq: int) -> Reply:
    ctx.require_gm("undo other changes too")
    entry = ctx.journal.get(entry_id)
    later = _later(ctx, entry) if entry and entry.undoable else []
    if entry is None or not later or later[0].seq != last_seq:
        raise Refusal(f"More has happened since that was offered. Use {code('/undo')} again.")
    try:
        return _reversed(ctx, [*later, entry])
    except ChangeConflict as moved:
        raise Refusal(f"That cannot be undone: {_field(moved)} was set by a change that is permanent.") from None


def _beyond_a_player(ctx: Context, entry: Entry) -> str:
    """A player takes back only what they could do now."""
    changes = entry.detail.changes
    shared = (each.path[1] for each in changes if each.address.kind == SETTINGS.id and each.path[:1] == ("counters",))
    reacted = entry.user_id != ctx.user.id and entry.detail.chosen_by == ctx.user.id  # the rest of that roll stands
    within_reach = reacted or set(others_touched(ctx.campaign_ctx, changes)) <= set(entry.detail.reach)
    if not (within_reach and all(counters.is_purse(ctx, key) or counters.of_the_game(ctx, key) for key in shared)):
        return "That change is to something that is not yours now"
    for change in changes:
        sheet = ctx.documents.get(CHARACTER, change.address.key) if change.path == ("owner",) else None
        if sheet and sheet.owner and sheet.owner != ctx.user.id and _played_since(ctx, entry, sheet, sheet.owner):
            return f"{sheet.name} has been played by its new player since"
    return "A later roll relied on that change" if is_relied_on(ctx, entry) else ""


def _played_since(ctx: Context, entry: Entry, sheet: Sheet, player_id: int) -> bool:
    def plays(later: Entry) -> bool:
        who = [fold(name) for name in split_items(str(later.detail.options.get("who", "")))]
        changed = (change.address.key for change in later.detail.changes)
        named = any(fold(sheet.name).startswith(name) or name == ref(sheet) for name in who)
        return named or sheet.id in (later.detail.active, *changed)

    later = ctx.journal.since(entry, player_id, MAX_UNDONE)
    return len(later) == MAX_UNDONE or any(map(plays, later))


def _title(entry: Entry) -> str:
    """A post's own is only a name."""
    return f"{entry.title}'s post" if entry.command == "say" else entry.title


def _personal(entry: Entry) -> bool:
    return any(KINDS[change.address.kind].personal for change in entry.detail.changes)


def _later(ctx: Context, entry: Entry) -> list[Entry]:
    later = ctx.journal.undoable_since(entry, MAX_UNDONE + 1)
    return [each for each in later if not _personal(each)] if len(later) <= MAX_UNDONE else []


def _field(moved: ChangeConflict) -> str:
    words = [part for part in moved.path if part not in ("pools", "stats", "items", "effects", "state", "value")]
    shown = (
        words[:1] if words[:1] in (["fighters"], ["tokens"], ["areas"]) else [word.replace("|", " ") for word in words]
    )
    return f"{' '.join(shown)} of {moved.name}" if shown else moved.name


def _blocked(ctx: Context, entry: Entry, moved: ChangeConflict) -> Refusal:
    unseen = {sheet.name for sheet in ctx.characters.opened() if not ctx.characters.caller_may_see(sheet.id)}
    what = "something in the fight" if moved.name in unseen else _field(moved)
    text = f"“{_title(entry)}” cannot be undone: {what} has changed since."
    later = _later(ctx, entry) if ctx.is_gm and not _personal(entry) else []
    if not later:
        return Refusal(text if ctx.is_gm else f"{text} A GM can go back through the later changes too.")
    titles = "".join(f"\n• {_title(each)}" for each in later[:LISTED])
    button = Button(f"Undo all {len(later) + 1}", undo_through(entry.id, later[0].seq), "danger")
    return RefusalWithButtons(
        f"{text} You can undo it along with {counted(len(later), 'later change')}:{titles}", button
    )


def _reversed(ctx: Context, entries: Sequence[Entry]) -> Reply:
    """Entries come newest first."""
    reply = _put_back(ctx, entries, entries, "Undone")
    if any(entry.rolled for entry in entries):
        reply.say("The roll stays in the history.")
    ctx.record.entry.detail.undid = [entry.id for entry in entries]
    reply.buttons.append(Button("Redo", redo(ctx.request.id)))
    return reply


def _put_back(ctx: Context, entries: Sequence[Entry], titled: Sequence[Entry], done: str) -> Reply:
    """Reverses `entries`, under the titles of `titled`."""
    for entry in entries:
        ctx.documents.reverse(entry.detail.changes)
    changes = ctx.documents.changes()
    _require_portraits_borne(ctx, changes)
    try:
        require_valid(ctx.campaign_ctx, changes)
    except Refusal as refusal:
        raise Refusal(f"That cannot be {done.lower()}. {refusal}") from None
    ctx.record.make_permanent()
    ctx.keep_from_table(changed_characters(changes))
    secret = [entry.private or entry.channel_id != ctx.place.channel_id for entry in titled]
    private = all(secret)
    titles = [
        "A private change" if kept and not private else _title(each) for each, kept in zip(titled, secret, strict=True)
    ]
    reply = Reply(f"{done}: {titles[-1]}", facts={done.lower(): len(titled)}, private=private)
    reply.parts += [f"Also {done.lower()}: {title}" for title in titles[:-1][:LISTED]]
    points = [change for change in changes if change.path[:1] == ("pools",) and change.path[2:] == ("value",)]
    for change in points[:LISTED]:
        sheet = ctx.documents.get(CHARACTER, change.address.key)
        if sheet and (ctx.characters.in_view(sheet.id) or (private and ctx.is_gm)):
            reply.about(sheet, f"{sheet.name}: back to {ctx.rules.pool(sheet, change.path[1])}")
    if any(map(_personal, entries)):
        reply.journalled = Reply(private=True)  # with no title it stays out of the history, which GMs read
    ctx.journal.retire(entries, "undone")
    return reply


def _require_portraits_borne(ctx: Context, changes: Sequence[Change]) -> None:
    """A portrait without its character could never be removed or forgotten."""
    keys = {each.address.key for each in changes if each.address.kind in (CHARACTER.id, PORTRAIT.id) and not each.path}
    if ctx.documents.many(PORTRAIT, keys - ctx.documents.many(CHARACTER, keys).keys()):
        raise ChangeConflict("the character or its portrait", ())
