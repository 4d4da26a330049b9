"""Campaigns and the channels that they are played in. These writes are immediate: make them after every check."""

from typing import NamedTuple

from sqlalchemy import delete, insert, select

from bot.store.kinds import KINDS
from bot.store.schema import campaigns, channels, documents, journal, trackers
from bot.store.transaction import Transaction


class Campaign(NamedTuple):
    id: int
    server_id: int
    name: str
    game: str

    @property
    def default(self) -> bool:
        return self.id == self.server_id


class Campaigns:
    """Those of one server. A DM counts as a server, with its user's id."""

    def __init__(self, transaction: Transaction, server_id: int) -> None:
        self._transaction, self._server_id = transaction, server_id

    def all(self) -> list[Campaign]:
        query = select(campaigns).where(campaigns.c.server_id == self._server_id).order_by(campaigns.c.id)
        return [Campaign(*row) for row in self._transaction.rows(query)]

    def channels(self, campaign: Campaign) -> list[int]:
        query = select(channels.c.id).where(channels.c.campaign_id == campaign.id).order_by(channels.c.id)
        return [row[0] for row in self._transaction.rows(query)]

    def add(self, campaign: Campaign) -> None:
        self._transaction.write(insert(campaigns).values(campaign._asdict()))

    def link(self, channel_id: int, campaign: Campaign | None) -> None:
        self._transaction.campaigns.clear()
        self._transaction.write(delete(channels).where(channels.c.id == channel_id))
        if campaign:
            self._transaction.write(insert(channels).values(id=channel_id, campaign_id=campaign.id))

    def delete(self, campaign: Campaign) -> None:
        shared_kinds = [kind.id for kind in KINDS.values() if not kind.personal]
        self._transaction.flush_entries()
        for statement in (
            delete(documents).where(documents.c.scope_id == campaign.id, documents.c.kind.in_(shared_kinds)),
            delete(journal).where(journal.c.campaign_id == campaign.id),
            delete(campaigns).where(campaigns.c.id == campaign.id),
        ):
            self._transaction.write(statement)
        self._transaction.campaigns.clear()
        self._transaction.bodies.clear()


def swap_tracker(transaction: Transaction, channel_id: int, message_id: int) -> int | None:
    """Notes a channel's newest tracker message, and returns the one to retire."""
    here = trackers.c.channel_id == channel_id
    known = [message_id, *(row[0] for row in transaction.rows(select(trackers.c.message_id).where(here)))]
    transaction.write(delete(trackers).where(here))
    transaction.write(insert(trackers).values(channel_id=channel_id, message_id=max(known)))
    return min(known) if len(known) > 1 else None
