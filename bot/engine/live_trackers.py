"""Drawing a posted tracker again. It is drawn for no one in particular, whoever's command made it out of date."""

import time
from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeVar

from bot.engine.blocks import Part, Roster
from bot.engine.context import Context, Installed
from bot.engine.controls import assign_custom_ids, fits, offered_again
from bot.engine.public_replies import changed_characters
from bot.engine.reply import FightChange, Reply
from bot.engine.request import Caller, Member, Place, Request
from bot.engine.stored_replies import rebuild_reply
from bot.store.campaigns import Campaign
from bot.store.changes import Change
from bot.store.database import Database
from bot.store.journal import Entry, Journal, PostedControl, has_row
from bot.store.kinds import COMBAT, MAP, SCENE
from bot.store.trackers import PostedTracker, swap_tracker, tracker_in
from bot.store.transaction import Transaction

T = TypeVar("T")
Drawing = Callable[[Context[Any], Reply], Reply]

MAX_OTHER_CHANNELS = 10
_ONLOOKER = Member(1, "")  # no user has this id, so it owns nothing and is no GM
_drawings: list[Drawing] = []


def draws_tracker(draw: Drawing) -> Drawing:
    """Registers the function that draws the channel's combat under a turn's events."""
    _drawings.append(draw)
    return draw


def fight_change(ctx: Context[Any], reply: Reply, changes: Sequence[Change]) -> FightChange | None:
    """Which trackers a command may have put out of date."""
    here, addresses = str(ctx.place.channel_id), {each.address for each in changes}
    keys = (key for _, kind, key in addresses if kind == COMBAT.id or (kind in (MAP.id, SCENE.id) and key != here))
    channels = {int(key) for key in keys if key.isdecimal()}
    if ctx.combat and (changes or reply.tracker):
        channels.add(ctx.place.channel_id)
    sheets = frozenset(changed_characters(changes))
    new = reply.tracker and ctx.combat is not None and not reply.private
    return FightChange(ctx.campaign, frozenset(channels), sheets, new) if channels or sheets else None


class Trackers:
    """The posted trackers, and what each should show now."""

    def __init__(self, database: Database, installed: Installed[Any]) -> None:
        self._database, self._installed = database, installed

    async def swap(
        self, campaign: Campaign, channel_id: int, posted: PostedTracker
    ) -> tuple[PostedTracker, Reply] | None:
        """Notes a channel's newest tracker. Returns the one to retire, and what is left of its card."""

        def swap(transaction: Transaction) -> tuple[PostedTracker, Reply] | None:
            old = swap_tracker(transaction, channel_id, posted)
            return (old, _finished(Journal(transaction, campaign.id).get(old.entry_id or 0))) if old else None

        return await self._database.write(swap, locks=[channel_id])

    async def showing(self, campaign: Campaign, sheet_ids: Collection[str]) -> list[int]:
        """The channels in whose combats any of these characters fight, the newest channels first."""

        def find(ctx: Context[Any]) -> list[int]:
            combats = ctx.documents.all(COMBAT).items()
            found = (int(key) for key, combat in combats if not combat.fighters.keys().isdisjoint(sheet_ids))
            return sorted(found, reverse=True)[:MAX_OTHER_CHANNELS]

        return await self._read(campaign, 0, find)

    async def present(self, campaign: Campaign, channel_id: int) -> tuple[PostedTracker, Reply] | None:
        """The channel's tracker and its card, if it has one."""
        return await self._read(campaign, channel_id, _present)

    async def _read(self, campaign: Campaign, channel_id: int, work: Callable[[Context[Any]], T]) -> T:
        request = Request(0, Caller(_ONLOOKER, Place(campaign.server_id, channel_id)), time.time())

        def read(transaction: Transaction) -> T:
            ctx = Context(transaction, request, self._installed)
            if ctx.campaign.default and not campaign.default:  # a thread, whose parent is not known here
                ctx.campaign_ctx.enter(campaign)
            return work(ctx)

        return await self._database.read_paced(read)


def _present(ctx: Context[Any]) -> tuple[PostedTracker, Reply] | None:
    posted = tracker_in(ctx.transaction, ctx.place.channel_id)
    if posted is None:
        return None
    entry = ctx.journal.get(posted.entry_id or 0)
    if entry is None and posted.entry_id and has_row(ctx.transaction, posted.entry_id):
        return None  # it is another campaign's
    if not ctx.combat:
        return (posted, _finished(entry)) if entry else None
    events = Reply()
    if entry and entry.state == "standing":
        events.say(*_events(entry))
        events.say(*(offered_again(PostedControl(label, custom_id)) for label, custom_id in posted.buttons))
    reply = _drawings[0](ctx, events)
    reply.buttons, reply.menus = list(filter(fits, reply.buttons)), list(filter(fits, reply.menus))
    assign_custom_ids(reply, posted.entry_id or 0)
    return posted, reply


def _events(entry: Entry) -> list[Part]:
    """What happened as the turn began, which a tracker has above its divider."""
    parts = rebuild_reply(entry.title, entry.detail).visible_parts
    roster = next((at for at, part in enumerate(parts) if isinstance(part, Roster)), 0)
    return parts[: max((at for at, part in enumerate(parts[:roster]) if part == ""), default=0)]


def _finished(entry: Entry | None) -> Reply:
    if entry is None or entry.state != "standing":
        return Reply(subject="That turn was undone" if entry else "An earlier turn")
    return Reply(said=_events(entry), subject=entry.title)
