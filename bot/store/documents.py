"""One command's view of the stored documents. It changes them as plain objects; nothing is written until `save`."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import msgspec
from msgspec import UNSET
from sqlalchemy import ColumnElement, Select, and_, bindparam, delete, func, insert, or_, select, update

from bot.store.changes import Address, Change, differences, reverse, type_at
from bot.store.kinds import CHARACTER, COMBAT, KINDS, MAP, WAITING, D, Kind, Picture, PlayerSettings, Waiting
from bot.store.pictures import Pictures
from bot.store.schema import documents
from bot.store.transaction import Transaction
from rules.battle_map import BattleMap
from rules.combat import Combat
from rules.names import fold
from rules.pacing import keep_time
from rules.refusal import Refusal
from rules.sheet import Sheet, respell

MAX_SHEET_SIZE, MAX_OPENED = 100_000, 3_000_000
_ENCODER = msgspec.json.Encoder(order="deterministic")
_HIDING = (COMBAT.id, MAP.id, WAITING.id)
_IN_SCOPE = documents.c.scope_id == bindparam("scope")
_OF_KIND = select(documents.c.kind, documents.c.key, documents.c.body).where(
    _IN_SCOPE, documents.c.kind == bindparam("of")
)
_BY_KEYS = _OF_KIND.where(documents.c.key.in_(bindparam("keys", expanding=True)))
_AT = and_(_IN_SCOPE, documents.c.kind == bindparam("of"), documents.c.key == bindparam("at"))
_UPDATE = update(documents).where(_AT)
_CALLED = _OF_KIND.where(documents.c.name_key.in_(bindparam("names", expanding=True)))


@cache
def _listing(prefixed: bool, by_owner: bool, owned: bool, containing: str, most: int | None) -> Select[str, str, int]:
    row = documents.c
    conditions = [
        *([row.name_key >= bindparam("low"), row.name_key < bindparam("high")] if prefixed else []),
        *([row.owner_id == bindparam("owner")] if by_owner else []),
        *([row.owner_id.is_not(None)] if owned else []),
        *([or_(*map(row.name.contains, containing))] if containing else []),
    ]
    query = select(row.key, row.name, row.owner_id).where(_IN_SCOPE, row.kind == bindparam("of"), *conditions)
    return query.order_by(row.name_key).limit(most)


def hiding_in(scope: Any) -> Select[str, str, str]:
    """The kind, the key and the hidden characters' ids, of each combat, map and saved scene that has any."""
    row = documents.c
    return select(row.kind, row.key, row.name).where(
        row.scope_id == scope, or_(*(row.kind == kind for kind in _HIDING)), row.name_key > ""
    )


class Listing(NamedTuple):
    """A document's key, name and owner, read without opening it."""

    key: str
    name: str
    owner: int | None


@dataclass
class _Slot:
    stored: str | None
    base: str | None  # what this command's changes are measured from
    document: Any
    listed_as: tuple[str, int | None] | None = None  # as it is stored


class Documents:
    """One command's documents, which it changes as plain objects and then saves."""

    def __init__(self, transaction: Transaction, campaign_id: int, user_id: int) -> None:
        self._transaction = transaction
        self.campaign_id, self.user_id = campaign_id, user_id
        self._slots: dict[Address, _Slot] = {}
        self._asked: dict[tuple[str, str], _Slot] = {}  # a turn asks for the same few documents hundreds of times
        self._opened = 0
        self.pictures = Pictures(transaction, campaign_id, user_id)
        self.spellings: Callable[[], Mapping[str, str]] = dict  # the game's names for stats and pools, by folded name

    def get(self, kind: Kind[D], key: str) -> D | None:
        """A document, or None."""
        slot = self._asked.get((kind.id, key))
        if slot is None:
            slot = self._asked[kind.id, key] = self._slot(self._address(kind, key))
        document: D | None = slot.document
        return document

    def implied(self, kind: Kind[D], key: str = "") -> D:
        """A document of a kind that is there even with no row."""
        slot = self._asked.get((kind.id, key))
        document: D | None = slot.document if slot else self.get(kind, key)
        assert document is not None, f"a {kind.id} may be missing"
        return document

    def many(self, kind: Kind[D], keys: Iterable[str]) -> dict[str, D]:
        """Those of the keys that have a document."""
        keep_time()
        keys, asked = list(keys), self._asked
        if unasked := [self._address(kind, key) for key in keys if (kind.id, key) not in asked]:
            self._fetch(unasked)
            for address in unasked:
                self.get(kind, address.key)
        return {key: document for key in keys if (document := asked[kind.id, key].document) is not None}

    def all(self, kind: Kind[D]) -> dict[str, D]:
        """Every document of a kind, by key."""
        scope = self._scope(kind)
        keys = self._keep(scope, self._transaction.rows(_OF_KIND, {"scope": scope, "of": kind.id}))
        return self.many(kind, sorted(keys))

    def loaded(self, kind: Kind[D]) -> list[D]:
        """The documents of a kind that this command has opened."""
        return [slot.document for at, slot in self._slots.items() if at.kind == kind.id and slot.document is not None]

    def put(self, kind: Kind[D], key: str, document: D | None) -> None:
        """Stores a document. None deletes."""
        self._slot(self._address(kind, key)).document = document

    def put_new(self, kind: Kind[D], key: str, document: D) -> None:
        """As `put`, without looking first, for a key that is known to be unused."""
        keep_time()
        self._slots[self._address(kind, key)] = self._asked[kind.id, key] = _Slot(None, None, document)

    def listing(
        self,
        kind: Kind[Any],
        prefix: str = "",
        *,
        owner: int | None = None,
        owned: bool = False,
        containing: str = "",
        most: int | None = None,
    ) -> list[Listing]:
        """Stored names that start so, in order. With `containing`, only those with one of its characters."""
        key = fold(prefix)
        values = {"scope": self._scope(kind), "of": kind.id, "low": key, "high": key + "\U0010ffff", "owner": owner}
        query = _listing(bool(key), owner is not None, owned, containing, most)
        return list(map(Listing._make, self._transaction.rows(query, values)))

    def called(self, kind: Kind[Any], folded: list[str]) -> list[str]:
        """The keys of those with these folded names, which are fetched but not opened."""
        scope = self._scope(kind)
        return self._keep(scope, self._transaction.rows(_CALLED, {"scope": scope, "of": kind.id, "names": folded}))

    def mentioning(self, kind: Kind[Any], text: str, most: int | None = None) -> list[str]:
        """The keys of those whose JSON holds the text, found without opening the others."""
        query = select(documents.c.key).where(self._of(kind), documents.c.body.contains(text, autoescape=True))
        return [key for (key,) in self._transaction.rows(query.order_by(documents.c.key).limit(most))]

    def count(self, kind: Kind[Any], *, owner: int | None = None) -> int:
        """How many of a kind are stored."""
        whose = [] if owner is None else [documents.c.owner_id == owner]
        return int(self._transaction.rows(select(func.count()).where(self._of(kind), *whose))[0][0])

    def changes(self) -> list[Change]:
        """What this command has changed, field by field."""
        return [
            Change(address, *difference)
            for address, slot in self._slots.items()
            if KINDS[address.kind].undoable and body_of(address, slot.document) != slot.base
            for difference in differences(
                _whole(address, _document(address, slot.base)), _whole(address, slot.document)
            )
        ]

    def reverse(self, changes: Sequence[Change]) -> None:
        """Takes changes back. Raises Moved where a field no longer holds what the change left in it."""
        self._fetch([change.address for change in changes])
        for change in reversed(changes):
            slot = self._slot(change.address)
            plain = reverse(self._as_read_today(change), _whole(change.address, slot.document))
            slot.document = None if plain is UNSET else msgspec.convert(plain, KINDS[change.address.kind].type)

    def _as_read_today(self, change: Change) -> Change:
        """An older row's change, with the fields that its type has gained and the game's present spellings."""
        address, path = change.address, change.path
        if address.kind == CHARACTER.id and len(path) > 1 and path[0] in ("stats", "pools"):
            path = (path[0], self.spellings().get(fold(path[1]), path[1]), *path[2:])
        shape = type_at(KINDS[address.kind].type, path)

        def completed(value: Any) -> Any:
            if not (shape and isinstance(value, dict)):
                return value
            if isinstance(whole := msgspec.convert(value, shape), Sheet):
                respell(whole, self.spellings())
            return msgspec.to_builtins(whole)

        return Change(address, path, completed(change.before), completed(change.after))

    def before(self, kind: Kind[D], key: str) -> D | None:
        """A copy of a document as it was before this command's changes."""
        address = self._address(kind, key)
        document: D | None = _document(address, self._slot(address).base)
        return document

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Drops the changes made inside it if they end in a refusal. Objects fetched before are then stale."""
        bodies = {address: body_of(address, slot.document) for address, slot in self._slots.items()}
        try:
            yield
        except Refusal:
            for address, slot in self._slots.items():
                slot.document = _document(address, bodies.get(address, slot.base))
            raise

    def hidden_elsewhere(self, channel_id: int) -> set[str]:
        """The ids of the characters that other channels' combats hide, their maps have in fog, or that wait."""
        return {key for _, where, keys in self._hiding() if where != str(channel_id) for key in keys.split()}

    def waiting(self) -> set[str]:
        """The ids of the NPCs that wait in saved scenes, whose keys, unlike a channel's, are not numbers."""
        return {key for _, where, keys in self._hiding() if not where.isdecimal() for key in keys.split()}

    def _hiding(self) -> list[tuple[Any, ...]]:
        hiding = self._transaction.hiding
        if self.campaign_id not in hiding:
            hiding[self.campaign_id] = [tuple(row) for row in self._transaction.rows(hiding_in(self.campaign_id))]
        return hiding[self.campaign_id]

    def rebase(self) -> None:
        """Measures changes from the documents as they are now."""
        for address, slot in self._slots.items():
            slot.base = body_of(address, slot.document)

    def reset(self) -> None:
        """Drops all changes since the last `rebase`."""
        for address, slot in self._slots.items():
            slot.document = _document(address, slot.base)

    def save(self) -> None:
        """Writes what has changed."""
        added, changed, rewritten, removed, bodies = [], [], [], [], {}
        for address, slot in self._slots.items():
            body = body_of(address, slot.document)
            if body == slot.stored:
                continue
            if address.kind == CHARACTER.id and len(body or "") > max(MAX_SHEET_SIZE, len(slot.stored or "")):
                raise Refusal(f"A sheet holds at most {MAX_SHEET_SIZE:,} characters of text, with its gear.")
            where = {"scope": address.scope_id, "of": address.kind, "at": address.key}
            if body is None:
                removed.append(where)
            elif slot.stored is None:
                added.append(address._asdict() | columns_of(slot.document, body))
            elif slot.listed_as and slot.listed_as == _listed_as(slot.document):
                rewritten.append(where | {"body": body})  # which spares the indexes
            else:
                changed.append(where | columns_of(slot.document, body))
            bodies[address] = body
        for address, body in bodies.items():
            slot = self._slots[address]
            self._transaction.bodies[address] = slot.stored = body
            slot.listed_as = _listed_as(slot.document)
            if address.kind in _HIDING:
                self._transaction.hiding.pop(self.campaign_id, None)
        self.pictures.save()
        if removed:
            self._transaction.write(delete(documents).where(_AT), removed)
        for rows in filter(None, [changed, rewritten]):
            self._transaction.write(_UPDATE, rows)
        if added:
            self._transaction.write(insert(documents), added)

    def _scope(self, kind: Kind[Any]) -> int:
        return self.user_id if kind.personal else self.campaign_id

    def _address(self, kind: Kind[Any], key: str) -> Address:
        return Address(self._scope(kind), kind.id, key)

    def _of(self, kind: Kind[Any]) -> ColumnElement[bool]:
        return and_(documents.c.scope_id == self._scope(kind), documents.c.kind == kind.id)

    def _slot(self, address: Address) -> _Slot:
        keep_time()
        if address not in self._slots:
            if address not in self._transaction.bodies:
                self._fetch([address])
            body = self._transaction.bodies[address]
            self._open(address, body)
            document = _document(address, body)
            respelt = isinstance(document, Sheet) and respell(document, self.spellings())
            base = body_of(address, document) if respelt else body
            self._slots[address] = _Slot(body, base, document, _listed_as(document))
        return self._slots[address]

    def _open(self, address: Address, body: str | None) -> None:
        """One sheet can always be opened, whatever its size, so that it can be trimmed or deleted."""
        if address.kind == CHARACTER.id and body:
            self._opened += min(len(body), MAX_SHEET_SIZE)
            if self._opened > MAX_OPENED:
                raise Refusal(f"One command opens at most {MAX_OPENED:,} characters of sheets. Name or fight fewer.")

    def _fetch(self, addresses: Sequence[Address]) -> None:
        missing = [at for at in addresses if at not in self._transaction.bodies and at not in self._slots]
        for scope, kind in {address[:2] for address in missing}:
            wanted = [address for address in missing if address[:2] == (scope, kind)]
            keys = [address.key for address in wanted]
            self._keep(scope, self._transaction.rows(_BY_KEYS, {"scope": scope, "of": kind, "keys": keys}), wanted)

    def _keep(self, scope: int, rows: Sequence[Any], wanted: Iterable[Address] = ()) -> list[str]:
        self._transaction.bodies |= dict.fromkeys(wanted)
        self._transaction.bodies |= {Address(scope, kind, key): body for kind, key, body in rows}
        return [key for _, key, _ in rows]


def _document(address: Address, body: str | None) -> Any:
    kind = KINDS[address.kind]
    if body is None:
        return kind.type() if kind.implied else None
    return msgspec.json.decode(body, type=kind.type)


def _listed_as(document: Any) -> tuple[str, int | None] | None:
    """For the kinds that most commands change, what a row's other columns are made from."""
    return (_name_column(document), getattr(document, "owner", None)) if isinstance(document, Sheet | Combat) else None


def body_of(address: Address, document: Any) -> str | None:
    """A document as the JSON that is stored, or None for no row."""
    kind = KINDS[address.kind]
    return (
        None if document is None or (kind.implied and document == kind.type()) else _ENCODER.encode(document).decode()
    )


def _whole(address: Address, document: Any) -> Any:
    """An implied document is there though it has no row."""
    document = _document(address, None) if document is None else document
    return UNSET if document is None else document


def columns_of(document: Any, body: str) -> dict[str, Any]:
    """The columns of a document's row."""
    name = _name_column(document)
    return {"name": name, "name_key": fold(name), "owner_id": getattr(document, "owner", None), "body": body}


def _name_column(document: Any) -> str:
    """Its name or, for a kind that has none, what is looked up without opening it."""
    match document:
        case PlayerSettings():
            return document.active
        case Picture():
            return document.hash
        case Waiting():
            return " ".join(document.ids)
        case Combat():
            return " ".join(sorted(filter(document.hides, document.fighters)))
        case BattleMap():
            return " ".join(sorted(filter(document.fogs, document.tokens)))
    return str(getattr(document, "name", ""))
