"""Field-by-field differences between documents, and reversing them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import UNSET, Struct, UnsetType, json

_ENCODER = json.Encoder(order="deterministic")


class Address(NamedTuple):
    scope_id: int
    kind: str
    key: str


class Change(Struct):
    """A missing `before` or `after` means that the field, or with an empty path the document, was not there."""

    address: Address
    path: tuple[str, ...]
    before: Any | UnsetType = UNSET
    after: Any | UnsetType = UNSET


class Moved(Exception):
    """A change cannot be reversed, since this field has changed again."""

    def __init__(self, name: str, path: tuple[str, ...]) -> None:
        self.name, self.path = name, path


def differences(before: Any, after: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    if isinstance(before, dict) and isinstance(after, dict):
        if _ENCODER.encode(before) == _ENCODER.encode(after):
            return
        for key in sorted(before.keys() | after.keys()):
            old, new = before.get(key, UNSET), after.get(key, UNSET)
            if isinstance(old, dict) or old != new or type(old) is not type(new):
                yield from differences(old, new, (*path, key))
    elif before != after or type(before) is not type(after):  # a flag's True equals 1
        yield path, before, after


def reverse(change: Change, document: Any) -> Any:
    """The document, as plain data, without the change."""
    holder = {"": document}
    parent: Any = holder
    *route, last = ("", *change.path)
    for key in route:
        parent = parent.get(key) if isinstance(parent, dict) else None
    current = parent.get(last, UNSET) if isinstance(parent, dict) else None
    moved = next(differences(change.after, current, change.path), None)
    if moved or not isinstance(parent, dict):
        name = document.get("name", "") if isinstance(document, dict) else ""
        raise Moved(name or f"the {change.address.kind}", moved[0] if moved else change.path)
    if change.before is UNSET:
        del parent[last]
    else:
        parent[last] = change.before
    return holder.get("", UNSET)
