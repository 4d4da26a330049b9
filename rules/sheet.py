"""What is stored about a character. Keys are stable ids, never display names."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct

from rules.names import fold, unused_name
from rules.tables import Value


class Pool(Struct, forbid_unknown_fields=True):
    """Points as they are stored."""

    value: int
    max: int | None = None  # None leaves the maximum to the game


class Item(Struct, forbid_unknown_fields=True):
    """A piece of gear."""

    name: str
    kind: str = ""
    stats: dict[str, Value] = {}  # laid over those of the `base` row
    base: str = ""  # "table|row", for an item from the game's tables
    equipped: bool = False
    added: int = 0  # higher is newer
    state: dict[str, Value] = {}  # the game's own notes, such as a jam


UNSEEN = "unseen"  # in an effect's data: only the GMs know of it


class Effect(Struct, forbid_unknown_fields=True):
    """A condition on a character or a scene.

    On the "turns" clock it counts down as its bearer's turn starts, and goes when the last counted turn ends.
    On the "rounds" clock it counts down, and goes, as a round ends.
    """

    name: str
    duration: int | None = None  # None lasts until removed
    clock: Literal["turns", "rounds"] = "turns"
    damage: str = ""  # dice taken each turn, past all protection
    modifier: int = 0  # helps or hinders every roll
    mods: str = ""  # named modifiers that every roll takes, where they apply
    data: dict[str, Value] = {}  # for effects that the game plays itself


def visible(effects: Mapping[str, Effect]) -> dict[str, Effect]:
    """The effects that anyone can tell from looking at their bearer."""
    return {key: effect for key, effect in effects.items() if not effect.data.get(UNSEEN)}


class Sheet(Struct, forbid_unknown_fields=True):
    """A character."""

    id: str
    name: str
    owner: int | None = None  # None is an NPC
    stats: dict[str, Value] = {}
    pools: dict[str, Pool] = {}
    items: dict[str, Item] = {}
    effects: dict[str, Effect] = {}
    state: dict[str, Value] = {}  # the game's own notes, such as a stance
    made_in: int = 0  # the channel
    version: Literal[1] = 1

    @property
    def npc(self) -> bool:
        """Whether no player owns it."""
        return self.owner is None

    def carried(self, kind: str | None = None) -> list[Item]:
        """Its items, or those of one kind. The equipped first, and then the newest."""
        items = (item for item in self.items.values() if kind in (None, item.kind))
        return sorted(items, key=lambda item: (not item.equipped, -item.added))

    def equipped(self, kind: str) -> list[Item]:
        """The equipped items of that kind. Newest first."""
        worn = (item for item in self.items.values() if item.equipped and item.kind == kind)
        return sorted(worn, key=lambda item: -item.added)


POOLED = (
    "pooled "  # among spellings, before the key of a pool that is now the campaign's, which a sheet's must not hide
)


def respell(sheet: Sheet, spellings: Mapping[str, str]) -> bool:
    """Files stats and pools under the game's present spelling of their names, and returns whether any moved."""
    pooled = [name for name in sheet.pools if POOLED + fold(name) in spellings]
    for name in pooled:
        sheet.pools[unused_name(f"{name} (earlier)", sheet.pools)] = sheet.pools.pop(name)
    in_stats, in_pools = respell_keys(sheet.stats, spellings), respell_keys(sheet.pools, spellings)
    return in_stats or in_pools or bool(pooled)


def respell_keys(held: dict[str, Any], spellings: Mapping[str, str]) -> bool:
    """Where both spellings hold a value, the older is kept under a name of its own."""
    stale = [key for key in held if spellings.get(fold(key), key) != key]
    for key in stale:
        value, name = held.pop(key), spellings[fold(key)]
        held[name if name not in held else unused_name(f"{key} (earlier)", held)] = value
    return bool(stale)
