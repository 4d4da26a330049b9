"""One row for every command that wrote. Redelivery, undo, amending, buttons and the history all read it."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct, field
from sqlalchemy import ColumnElement, bindparam, case, func, insert, or_, select, text, update

from bot.store.changes import Change
from bot.store.schema import journal, rolled_posts
from bot.store.transaction import Transaction
from rules.battle_map import BattleMap
from rules.combat import Turn
from rules.dice.source import Draw
from rules.refusal import Refusal

NO_DICE = "[]"
UNDOING = ("undo", "undo.through", "undo.redo")
_BRIEF_DETAIL, _UNDOS_AMONG = 6000, 2000
_REACTIONS_AMONG = 200
_LARGE_DETAIL, _MAX_READ = 30_000, 2_000_000
_KNOWN = select(journal.c.id).where(journal.c.id.in_(bindparam("ids", expanding=True)))
_BY_ID = select(journal).where(journal.c.id == bindparam("id"), journal.c.campaign_id == bindparam("campaign"))
# Spelled as in the partial index, or SQLite will not use it.
_UNDOABLE = text("undoable")


class PostedControl(NamedTuple):
    """A button on a card or, with the labels and values of its choices, a menu."""

    label: str
    custom_id: str
    choices: Sequence[tuple[str, str]] = ()


class Snapshot(Struct, omit_defaults=True):
    """What an amended roll must find unchanged, and how things stood when it was made."""

    sheets: list[str]
    checksum: int
    labels: dict[str, str]  # of the buttons offered, by choice
    combat: str = ""
    round: int = 0
    turn: Turn | None = None  # with `board`, how things stood at the roll, by which a reaction is judged
    board: BattleMap | None = None
    controls: list[PostedControl] = []  # the card's own, to offer again if a choice is taken back


class Card(Struct, omit_defaults=True):
    """What its title and lines do not say of how a reply was drawn."""

    subject: int = 0  # how many of the title's characters
    tone: str = "plain"
    parts: list[Any] = []


class Detail(Struct, omit_defaults=True):
    """The part of a journal row that is stored as JSON."""

    options: dict[str, Any] = {}
    facts: dict[str, Any] = {}
    results: list[dict[str, Any]] = []  # of a roll that can be amended: those that a late reaction needs
    lines: list[str] = []
    gm_lines: list[str] = []
    card: Card | None = None
    changes: list[Change] = []  # an undo's have only their addresses, since the rows that it undid hold the rest
    offers: dict[int, dict[str, Any]] = {}  # the options of buttons that were too long for a custom_id
    again: dict[str, Any] | None = None  # the options of Roll again
    repeat: int = 0
    choices: list[str] = []  # the amendments pressed, in order
    chosen_by: int = 0  # who pressed the last of them, since the row is credited to the first roller
    card_id: int | None = None  # the public message on which it was pressed
    pressed: int | None = None  # the interaction whose button began this command
    basis: Snapshot | None = None
    active: str = ""  # the caller's character at the time
    addressed: list[str] = []  # of a roll: the characters that it was made by, or against
    used_map: bool = False
    manages_server: bool = False
    reach: list[str] = []  # the keys of others' documents that the caller changed with no more than a player's rights
    undid: list[int] = []  # of an undo: the rows that it took back


class Entry(Struct):
    """One journal row."""

    id: int  # the interaction's
    campaign_id: int
    channel_id: int
    user_id: int
    user_name: str
    at: float
    command: str
    title: str = ""
    state: Literal["standing", "undone", "amended"] = "standing"
    private: bool = False  # seen by its caller and the GMs only
    secret: bool = False  # a private roll that may be revealed
    undoable: bool = False
    root_id: int | None = None  # the first row of the roll that this one amends
    origin_id: int | None = None  # the row that this one repeats or answers
    claim: str | None = None  # what it used up of its origin, such as an Apply button
    dice: list[Draw] = []  # only those newly drawn
    detail: Detail = field(default_factory=Detail)
    seq: int = 0

    @property
    def first_id(self) -> int:
        """The id of the roll's first version."""
        return self.root_id or self.id

    @property
    def rolled(self) -> bool:
        """Whether it drew dice, or amends a row that did."""
        return bool(self.dice or self.root_id)


class EntrySummary(NamedTuple):
    """Enough of a row to pick it by."""

    seq: int
    id: int
    user_id: int
    command: str
    title: str
    private: bool
    secret: bool
    lines: list[str]


class _Lines(Struct):
    lines: list[str] = []


def has_row(transaction: Transaction, interaction_id: int) -> bool:
    """Whether an interaction has been journalled."""
    if interaction_id not in transaction.journalled:
        look_for_rows(transaction, [interaction_id])
    return transaction.journalled[interaction_id]


def look_for_rows(transaction: Transaction, ids: Sequence[int]) -> None:
    """Finds out in one statement which interactions have been journalled."""
    found = {row[0] for row in transaction.rows(_KNOWN, {"ids": ids})}
    transaction.journalled |= {each: each in found for each in ids}


def append(transaction: Transaction, entry: Entry) -> int:
    """Adds a row, and returns the length of its JSON."""
    row = msgspec.structs.asdict(entry)
    del row["seq"]
    encoded = {key: msgspec.json.encode(row[key]).decode() for key in ("dice", "detail")}
    transaction.add_entry(row | encoded)
    return sum(map(len, encoded.values()))


class Journal:
    """One campaign's rows. Lists come newest first."""

    def __init__(self, transaction: Transaction, campaign_id: int) -> None:
        self._transaction, self._campaign_id = transaction, campaign_id

    def get(self, entry_id: int) -> Entry | None:
        """A row by its id."""
        self._transaction.flush_entries()
        rows = self._transaction.rows(_BY_ID, {"id": entry_id, "campaign": self._campaign_id})
        return _entry(rows[0]._asdict()) if rows else None

    def many(self, ids: Sequence[int]) -> list[Entry]:
        """Rows by their ids."""
        return self.entries(journal.c.id.in_(ids))

    def versions(self, entry: Entry) -> list[Entry]:
        """A roll and its amendments."""
        return self._related(or_(journal.c.id == entry.first_id, journal.c.root_id == entry.first_id))

    def answers(self, origin_id: int) -> list[Entry]:
        """The standing rows that claimed something of this one."""
        return self._related(
            journal.c.origin_id == origin_id, journal.c.claim.is_not(None), journal.c.state == "standing"
        )

    def repeats(self, origin_id: int) -> int:
        """How many times a roll has been repeated."""
        repeated = (journal.c.origin_id == origin_id, journal.c.claim.is_(None), journal.c.root_id.is_(None))
        return int(self._rows(select(func.count()).where(*repeated))[0][0])

    def claim_post(self, message_id: int) -> bool:
        """Notes that a message has been rolled, unless it has been before, anywhere. This write is immediate."""
        if self._transaction.rows(select(rolled_posts).where(rolled_posts.c.message_id == message_id)):
            return False
        self._transaction.write(insert(rolled_posts).values(message_id=message_id))
        return True

    def rolls_mentioning(self, entry: Entry, sheet_ids: Iterable[str], most: int) -> list[Entry]:
        """The later rolls that stand, and hold any of these ids."""
        row = journal.c
        rolls = (row.seq > entry.seq, or_(row.dice != NO_DICE, row.root_id.is_not(None)), row.state == "standing")
        return self.entries(*rolls, or_(*map(row.detail.contains, sheet_ids)), most=most)

    def last_sequel(self, origin_id: int, command: str) -> Entry | None:
        """The newest row of that command which follows from this one."""
        sequels = select(func.max(journal.c.seq)).where(journal.c.origin_id == origin_id, journal.c.command == command)
        return next(iter(self._related(journal.c.seq == sequels.correlate(None).scalar_subquery())), None)

    def rolls_since(self, entry: Entry, most: int) -> list[Entry]:
        """The rolls after that row. Less amendments, and any as large as an import's."""
        row = journal.c
        rolls = (row.seq > entry.seq, row.dice != NO_DICE, row.root_id.is_(None))
        return self.entries(*rolls, func.length(row.detail) < _LARGE_DETAIL, most=most)

    def recent(self, user_id: int, most: int) -> list[Entry]:
        """Their latest rows, less any as large as an import's."""
        latest = select(journal.c.seq).where(journal.c.campaign_id == self._campaign_id, journal.c.user_id == user_id)
        latest = latest.order_by(journal.c.seq.desc()).limit(most)
        return self._related(journal.c.seq.in_(latest), func.length(journal.c.detail) < _LARGE_DETAIL)

    def secret_rolls_before(self, entry: Entry) -> int:
        """How many secret rolls came just before one.

        Those that its roller made in its channel since they last rolled there in the open.
        """
        row = journal.c
        rolls = (
            *(row.user_id == entry.user_id, row.channel_id == entry.channel_id, row.campaign_id == self._campaign_id),
            *(row.seq < entry.seq, row.dice != NO_DICE, row.root_id.is_(None)),
        )
        in_the_open = select(row.seq).where(*rolls, ~row.secret, ~row.private).order_by(row.seq.desc()).limit(1)
        since = max((seq for (seq,) in self._rows(in_the_open)), default=0)
        return int(self._rows(select(func.count()).where(*rolls, row.secret, row.seq > since))[0][0])

    def since(self, entry: Entry, user_id: int, most: int) -> list[Entry]:
        """A user's rows after that one."""
        return self.entries(journal.c.user_id == user_id, journal.c.seq > entry.seq, most=most)

    def last_undoable(self, user_id: int) -> Entry | None:
        """A user's latest change that can be undone."""
        return next(iter(self.entries(_UNDOABLE, journal.c.user_id == user_id, most=1)), None)

    def last_reaction(self, user_id: int, after: Entry | None) -> Entry | None:
        """Someone else's public roll, if the last choice made on it was this user's."""
        row = journal.c
        amended = (row.root_id.is_not(None), ~row.private, row.user_id != user_id)
        recent = select(row.seq).where(row.campaign_id == self._campaign_id, _UNDOABLE)
        recent = recent.where(row.seq > (after.seq if after else 0)).order_by(row.seq.desc()).limit(_REACTIONS_AMONG)
        found = self._related(row.seq.in_(recent), *amended)
        return next((each for each in found if each.detail.chosen_by == user_id), None)

    def reversible(self, user_id: int | None, most: int) -> list[EntrySummary]:
        """The latest changes that stand, and the recent undos. A large row comes without its lines."""
        row = journal.c
        whose = [row.campaign_id == self._campaign_id, *([row.user_id == user_id] if user_id else [])]
        recent = select(row.seq).where(*whose).order_by(row.seq.desc()).limit(_UNDOS_AMONG)
        undos = (row.seq.in_(recent), row.command.in_(UNDOING[:2]), row.state == "standing")
        detail = case((func.length(row.detail) < _BRIEF_DETAIL, row.detail), else_="{}")
        briefs = []
        kinds: list[Sequence[Any]] = [(*whose, _UNDOABLE), undos]
        for conditions in kinds:
            latest = select(row.seq).where(*conditions).order_by(row.seq.desc()).limit(most)
            query = select(*(row[name] for name in EntrySummary._fields[:-1]), detail).where(row.seq.in_(latest))
            for *start, body in self._rows(query):
                briefs.append(EntrySummary._make([*start, msgspec.json.decode(body, type=_Lines).lines]))
        return sorted(briefs, reverse=True)[:most]

    def restore(self, entries: Sequence[Entry]) -> None:
        """Marks rows as standing again."""
        self._update(entries, state="standing", undoable=True)

    def undoable_since(self, entry: Entry, most: int) -> list[Entry]:
        """The changes after that row which can be undone."""
        return self.entries(_UNDOABLE, journal.c.seq > entry.seq, most=most)

    def retire(self, entries: Sequence[Entry], state: Literal["undone", "amended"]) -> None:
        """Marks rows as undone or amended."""
        self._update(entries, state=state, undoable=False)

    def publish(self, entries: Sequence[Entry]) -> None:
        """Makes private rows public."""
        self._update(entries, private=False)

    def conceal(self, ids: Sequence[int]) -> None:
        """Makes public rows private."""
        self._transaction.write(update(journal).where(journal.c.id.in_(ids)).values(private=True))

    def reinstate(self, entry: Entry) -> None:
        """Makes an amended roll stand again."""
        self._update([entry], state="standing", undoable=bool(entry.detail.changes))

    def entries(self, *conditions: Any, most: int | None = None) -> list[Entry]:
        """The rows that meet the conditions."""
        here = journal.c.campaign_id == self._campaign_id
        query = select(journal).where(here, *conditions).order_by(journal.c.seq.desc()).limit(most)
        rows = self._rows(query)
        if len(rows) > 1 and sum(len(row.detail) for row in rows) > _MAX_READ:
            raise Refusal("Too much has changed since to go through at once. Undo the later changes one at a time.")
        return [_entry(row._asdict()) for row in rows]

    def _related(self, *conditions: ColumnElement[bool]) -> list[Entry]:
        """For conditions with an index of their own, which the campaign's must not displace."""
        found = (_entry(row._asdict()) for row in self._rows(select(journal).where(*conditions)))
        return sorted(found, key=lambda entry: -entry.seq)

    def _rows(self, query: Any) -> Sequence[Any]:
        self._transaction.flush_entries()
        return self._transaction.rows(query)

    def _update(self, entries: Sequence[Entry], **values: Any) -> None:
        self._transaction.write(update(journal).where(journal.c.id.in_([entry.id for entry in entries])).values(values))


def _entry(row: dict[str, Any]) -> Entry:
    row["dice"] = msgspec.json.decode(row["dice"], type=list[Draw])
    row["detail"] = msgspec.json.decode(row["detail"], type=Detail)
    return Entry(**row)
