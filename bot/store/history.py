"""The journal as a reader may see it, a page at a time. Pages are found by `seq`, so each is as quick as the first."""

from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, and_, or_, select

from bot.store.journal import NO_DICE, Card
from bot.store.schema import journal
from bot.store.transaction import Transaction
from rules.dice.source import Draw

# Macros are no part of a campaign, and a revealed roll is marked on its own row.
_UNLISTED = ("macro.save", "macro.delete", "reveal")


class Scope(NamedTuple):
    """Public rows, and the private ones that are asked for."""

    campaign_id: int
    player_id: int | None = None
    channel_id: int | None = None
    all_private: bool = False
    secrets_of: int | None = None
    dice_only: bool = False


class Told(Struct):
    """The part of a row's detail that a history needs."""

    options: dict[str, Any] = {}
    facts: dict[str, Any] = {}
    lines: list[str] = []
    gm_lines: list[str] = []
    card: Card | None = None
    manages_server: bool = False


class Record(NamedTuple):
    """Its JSON is left as text, so that many rows can be decoded off the event loop."""

    seq: int
    id: int
    user_id: int
    user_name: str
    at: float
    command: str
    title: str
    state: str
    private: bool
    secret: bool
    root_id: int | None
    dice: str
    detail: str

    def draws(self) -> list[Draw]:
        return _DRAWS.decode(self.dice)

    def told(self) -> Told:
        return _TOLD.decode(self.detail)


_DRAWS, _TOLD = msgspec.json.Decoder(list[Draw]), msgspec.json.Decoder(Told)
_RECORDS = select(*(journal.c[name] for name in Record._fields))


def older(transaction: Transaction, scope: Scope, before: int | None, most: int) -> list[Record]:
    """Newest first, from the newest of all where `before` is None."""
    query = _RECORDS.where(*_within(scope), *([journal.c.seq < before] if before else []))
    return [Record(*row) for row in transaction.rows(query.order_by(journal.c.seq.desc()).limit(most))]


def newer(transaction: Transaction, scope: Scope, after: int, most: int) -> list[Record]:
    """Oldest first."""
    query = _RECORDS.where(*_within(scope), journal.c.seq > after)
    return [Record(*row) for row in transaction.rows(query.order_by(journal.c.seq).limit(most))]


def _within(scope: Scope) -> list[ColumnElement[bool]]:
    row = journal.c
    conditions = [row.campaign_id == scope.campaign_id, row.command.not_in(_UNLISTED), row.title != ""]
    if scope.player_id is not None:
        conditions.append(row.user_id == scope.player_id)
    if scope.channel_id is not None:
        conditions.append(row.channel_id == scope.channel_id)
    if not scope.all_private:
        own = [] if scope.secrets_of is None else [and_(row.secret, row.user_id == scope.secrets_of)]
        conditions.append(or_(~row.private, *own))
    if scope.dice_only:
        conditions.append(row.dice != NO_DICE)
    return conditions
