"""Choices made after the dice are seen: the roll is reversed, and replayed on the same dice with the choice added."""

import zlib
from copy import deepcopy
from typing import Any, TypeVar, cast

import msgspec

from bot.engine.blocks import SheetOrSubject
from bot.engine.characters import ref
from bot.engine.context import MAP_FACT, AmendingGame, Context
from bot.engine.reply import Button, Reply, Result
from bot.engine.use_case import Call, writes
from bot.engine.visibility import mentions
from bot.store.changes import Change, ChangeConflict
from bot.store.journal import Entry, Snapshot
from bot.store.kinds import CHARACTER, MAP, SETTINGS
from rules.battle_map import BattleMap
from rules.combat import PARTY, Turn
from rules.dice.source import Draw
from rules.fields import split_items
from rules.names import fold
from rules.refusal import Refusal
from rules.sheet import Sheet

R = TypeVar("R", bound=Result)
WINDOW_SECONDS = 15 * 60
MAX_ROLLS_SINCE = 200  # in slow play
_CHANGED = "That roll can no longer be changed"


def button(label: str, choice: str, by: SheetOrSubject | None) -> Button:
    """A button for whoever controls `by`, or else for the roller. The replay asks `ctx.amended(choice)`."""
    return Button(label, amend(choice, ref(by) if by else None))


def stored_result(kind: type[R], entry: Entry, sheet: Sheet) -> R | None:
    """The result of that kind which a roll had for this character."""
    tag = kind.__struct_config__.tag
    found = (each for each in entry.detail.results if each["type"] == tag and each["who"]["id"] == sheet.id)
    return next((msgspec.convert(each, kind) for each in found), None)


@writes("amend")
def amend(ctx: Context[AmendingGame], choice: str, by: str | None = None, roll: int | None = None) -> Reply:
    """Changes a roll whose button was pressed.

    A menu may supply the choice too, which the replay then finds last in `ctx.choices`.

    `roll` names the row, on a card that has been drawn again since.
    """
    origin = ctx.origin(roll)
    chooser = ctx.characters.actor(by) if by else None
    if not chooser and origin.user_id != ctx.user.id:
        raise Refusal(f"That roll is {origin.user_name}'s, so only they can change it.")
    return replay(ctx, origin, choice, chooser)


def replay(ctx: Context[AmendingGame], entry: Entry, choice: str, chooser: Sheet | None = None) -> Reply:
    """Reverses a roll and runs it again on the same dice, with one more choice."""
    versions = ctx.journal.versions(entry)
    latest = next((each for each in versions if each.state == "standing"), versions[0])  # past any taken back
    first = versions[-1]
    if ctx.is_gm:
        return _replay(ctx, latest, first, choice, chooser)
    try:
        return _replay(ctx, latest, first, choice, chooser)
    except Refusal as refusal:  # it ran as the first roller, who may know more than whoever pressed
        hidden = (sheet.name for sheet in ctx.documents.loaded(CHARACTER) if not ctx.characters.in_view(sheet.id))
        if any(mentions(str(refusal), name) for name in hidden):
            raise Refusal(f"{_CHANGED}: things have happened since that would alter it.") from None
        raise


def _replay(ctx: Context[AmendingGame], latest: Entry, first: Entry, choice: str, chooser: Sheet | None) -> Reply:
    _require_open(ctx, latest, first, chooser)
    if chooser and (settled := ctx.game.choose_late(ctx, latest, choice, chooser)):
        return settled
    if ctx.journal.answers(first.id):
        raise Refusal(f"{_CHANGED}: it has been acted on.")
    try:
        ctx.documents.reverse([_as_of_now(ctx, change) for change in latest.detail.changes])
    except ChangeConflict as moved:
        raise Refusal(f"{_CHANGED}: something that it changed for {moved.name} has changed again.") from None
    ctx.documents.rebase()

    call, dice = ctx.record.begin_replay(latest, first), ctx.record.dice_of(latest)
    _require_same_result(ctx, call, latest, dice)
    ctx.record.entry.detail.choices = [*latest.detail.choices, choice]
    ctx.record.entry.detail.chosen_by, ctx.record.entry.detail.card_id = ctx.request.user.id, ctx.request.card_id
    ctx.record.rewind_dice(dice)
    reply = _run_as_things_stood(ctx, call, latest)
    ctx.record.entry.detail.basis = latest.detail.basis
    reply.edit = True
    ctx.journal.retire([latest], "amended")
    return reply


def _run_as_things_stood(ctx: Context[AmendingGame], call: Call, entry: Entry) -> Reply:
    """On the map and in the turn of the roll. Only the tokens that it changes are carried over to today's map."""
    was, combat, channel = entry.detail.basis, ctx.combat, str(ctx.place.channel_id)
    assert was
    turn, board = combat and Turn(combat.rank, combat.up, combat.label), ctx.documents.get(MAP, channel)
    if combat and was.turn:
        combat.rank, combat.up, combat.label = was.turn
    if was.board:
        ctx.documents.put(MAP, channel, deepcopy(was.board))
    reply = ctx.run(call)
    if ctx.combat and turn:
        ctx.combat.rank, ctx.combat.up, ctx.combat.label = turn
    if was.board and (replayed := ctx.documents.get(MAP, channel)):
        _carry_over(was.board, replayed, board)
        ctx.documents.put(MAP, channel, board)
    return reply


def _carry_over(before: BattleMap, after: BattleMap, today: BattleMap | None) -> None:
    for key, token in after.tokens.items():
        now = today.tokens.get(key) if today else None
        if token.at != before.tokens[key].at:
            if not (today and now and now.at == before.tokens[key].at and today.areas == before.areas):
                raise Refusal(f"{_CHANGED}: the map has changed since.")
            today.tokens[key] = token
        elif now and token.blast != before.tokens[key].blast and today and today.width == before.width:
            now.blast = token.blast


def _as_of_now(ctx: Context[AmendingGame], change: Change) -> Change:
    """Everyone's rolls move a campaign's pools, so a roll takes back only the amount that it moved one by."""
    if change.address.kind != SETTINGS.id or change.path[0] != "counters":
        return change
    name, counters = change.path[1], ctx.settings.counters
    untouched = ctx.rules.within({}).shared_gauges(Sheet("", ""))
    gauge = next((each for each in untouched if each.rule.id == name), None)
    if gauge is None or name not in counters:
        return change
    before, after = cast(tuple[Any, Any], (change.before, change.after))
    moved = after["value"] - gauge.value if before is msgspec.UNSET else after - before
    now = counters[name].value
    if not gauge.rule.lowest <= now - moved <= gauge.ceiling:
        return change
    return Change(change.address, ("counters", name, "value"), now - moved, now)


def snapshot(ctx: Context[AmendingGame], reply: Reply) -> Snapshot | None:
    """What a replay must find unchanged, for a reply that offers one."""
    if not any(control.call.use_case is amend and not control.custom_id for control in reply.controls()):
        return None
    sheets = sorted(sheet.id for sheet in ctx.documents.loaded(CHARACTER))
    labels = {each.call.options["choice"]: each.label for each in reply.buttons if each.call.use_case is amend}
    if earlier := ctx.record.entry.detail.basis:
        turn, board = earlier.turn, earlier.board
    else:
        turn = Turn(ctx.combat.rank, ctx.combat.up, ctx.combat.label) if ctx.combat else None
        board = ctx.documents.before(MAP, str(ctx.place.channel_id)) if ctx.map else None
    return Snapshot(sheets, _checksum(ctx, sheets), labels, *_round(ctx), turn, board)


def _round(ctx: Context[AmendingGame]) -> tuple[str, int]:
    """Initiative, taken before the first turn, belongs to round 1."""
    return (ctx.combat.id, max(ctx.combat.round, 1)) if ctx.combat else ("", 0)


def _checksum(ctx: Context[AmendingGame], sheet_ids: list[str]) -> int:
    sheets = ctx.documents.many(CHARACTER, sheet_ids).values()
    used = (ctx.settings.homebrew, [(sheet.stats, sheet.items) for sheet in sheets])
    rewritten = (ctx.settings.game_file or "").encode()
    return zlib.crc32(msgspec.json.encode(used, order="deterministic") + rewritten)


def _require_open(ctx: Context[AmendingGame], latest: Entry, first: Entry, chooser: Sheet | None) -> None:
    was = latest.detail.basis
    if latest.state != "standing" or was is None:
        raise Refusal(f"{_CHANGED}: it has been {'undone' if latest.state == 'undone' else 'settled'}.")
    if was.combat and (was.combat, was.round) != _round(ctx):
        raise Refusal(f"{_CHANGED}: its round has ended.")
    if not was.combat and ctx.settings.slow is True:
        _require_no_later_roll(ctx, first, chooser)
    elif not was.combat and ctx.request.at - first.at > WINDOW_SECONDS:
        raise Refusal(f"{_CHANGED}: it is more than {WINDOW_SECONDS // 60} minutes old.")
    if was.checksum != _checksum(ctx, was.sheets):
        raise Refusal(f"{_CHANGED}: the sheets, gear or rules that it used have changed.")


def _require_no_later_roll(ctx: Context[AmendingGame], first: Entry, chooser: Sheet | None) -> None:
    """By whoever chooses, who for a reaction is not the roller."""
    sheet = chooser or (ctx.documents.get(CHARACTER, first.detail.active) if first.detail.active else None)
    later = ctx.journal.rolls_since(first, MAX_ROLLS_SINCE)
    if any(_rolled_by(each, sheet) if sheet else each.user_id == first.user_id for each in later):
        raise Refusal(f"{_CHANGED}: {sheet.name if sheet else first.user_name} has rolled since.")
    if len(later) == MAX_ROLLS_SINCE:
        raise Refusal(f"{_CHANGED}: there have been {MAX_ROLLS_SINCE} rolls since.")


def _rolled_by(entry: Entry, sheet: Sheet) -> bool:
    named = split_items(str(entry.detail.options.get("who") or ""))
    if not named:
        return entry.detail.active == sheet.id
    keys = [key for key in map(fold, named) if key]
    return ref(sheet) in named or (PARTY in keys and not sheet.npc) or fold(sheet.name).startswith(tuple(keys))


def _require_same_result(ctx: Context[AmendingGame], call: Call, latest: Entry, dice: list[Draw]) -> None:
    """A rehearsal without the new choice. A wound or an effect gained since would otherwise rewrite the roll."""
    ctx.record.rewind_dice(dice)
    reply = _run_as_things_stood(ctx, call, latest)
    told = reply.journalled or reply
    facts = msgspec.json.decode(msgspec.json.encode(told.facts | told.gm_facts))
    if facts.get(MAP_FACT) != latest.detail.facts.get(MAP_FACT):
        raise Refusal(f"{_CHANGED}: the map has changed since.")
    if ctx.dice.drawn or any(latest.detail.facts.get(name, value) != value for name, value in facts.items()):
        raise Refusal(f"{_CHANGED}: things have happened since that would alter it.")
    ctx.documents.reset()
