"""All the entries that a campaign can use: its own packs, then its game's file, then the packs that ship with that."""

from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import Any, TypeVar, cast

import msgspec

from rules.gamefile import checking, packs
from rules.gamefile.action_model import OFFERS, Action, Condition
from rules.gamefile.action_reading import Reader, laid_over
from rules.gamefile.formulas import DOT, Formula
from rules.gamefile.model import CIRCUMSTANCES, GameFile, maximum_key, modifier_key
from rules.gamefile.packs import ACTIONS, CONDITIONS, Pack
from rules.gamefile.toml_values import TomlValue
from rules.markup import code
from rules.names import Names, fold
from rules.refusal import Refusal

T = TypeVar("T")
MAX_LIKE_DEPTH, _MAX_KEPT = 4, 2000
_OUTWARD = {"target", "other", "source", "self", "gave", "tag", "weapon", "roll", "resist", *map(fold, CIRCUMSTANCES)}
_NOUNS = {ACTIONS: "action", CONDITIONS: "condition", packs.GEAR: "item", packs.TABLES: "table"}


class Library:
    """Finds entries by name, and reads each when it is first used."""

    def __init__(self, game: GameFile, own: Sequence[Pack] = ()) -> None:
        self.game, self.own = game, tuple(own)
        self._kept: dict[tuple[str, ...], Any] = {}
        self._inward: dict[str, bool] = {}
        self._steady: dict[str, bool] = {}
        named = game.entries and (game.entries.names[ACTIONS] or game.entries.names[CONDITIONS])
        rules = game.states or game.damage or game.triggers or game.combat.action
        self.plain = not (own or game.packs or named or rules)  # it has checks and weapons, and no more

    @cached_property
    def packs(self) -> list[Pack]:
        """The first to have an entry wins."""
        shipped = map(packs.shipped_pack, self.game.packs)
        return [*reversed(self.own), *filter(None, [self.game.entries]), *shipped]

    @cached_property
    def _sheet(self) -> checking.Dependencies:
        return checking.sheet_dependencies(self.game)

    def kept(self, key: tuple[str, ...], make: Callable[[], T]) -> T:
        """What `make` gives, which is worked out once."""
        if key not in self._kept:
            if len(self._kept) > _MAX_KEPT:
                self._kept = {}
            self._kept[key] = made = make()
            return made
        return cast(T, self._kept[key])

    def catalogue(self, part: str) -> Mapping[str, str]:
        """The name of each entry of one part, by its key."""
        return self.kept(("names", part), lambda: dict(ChainMap(*(each.names[part] for each in self.packs))))

    def names(self, part: str) -> Names[str]:
        """The keys of one part, to be found by name."""
        entries = (([name], key) for key, name in self.catalogue(part).items())
        return self.kept(("index", part), lambda: Names(_NOUNS.get(part, "ready-made character"), entries))

    def pack_of(self, part: str, key: str) -> Pack:
        """The pack whose entry of that key is in play."""
        return next(each for each in self.packs if key in each.names[part])

    def entry(self, part: str, key: str) -> TomlValue:
        """An entry as it is written, over any that it is `like`."""
        pack = self.pack_of(part, key)
        return self.whole(part, pack.entry(part, key), (pack, key))

    def whole(self, part: str, written: TomlValue, itself: tuple[Pack, str] | None = None) -> TomlValue:
        """An entry over those that it is `like`. One that is like its own name changes an earlier pack's."""
        merged = written
        for _ in range(MAX_LIKE_DEPTH + 1):
            if not (isinstance(merged.value, dict) and merged["like"]):
                return merged
            key = merged["like"].one_of(_NOUNS.get(part, "entry"), dict(self.catalogue(part)))
            later = self.packs[self.packs.index(itself[0]) + 1 :] if itself and itself[1] == key else self.packs
            if (pack := next((each for each in later if key in each.names[part]), None)) is None:
                break
            base, itself = pack.entry(part, key).value, (pack, key)
            if not isinstance(base, dict):
                break
            own = {name: value for name, value in merged.value.items() if name != "like"}
            base = {name: value for name, value in base.items() if name not in ("known", "when")}
            merged = written.holding_only(laid_over(base, own, whole=["area"]))
        raise written["like"].fault(f"goes in a circle, or through over {MAX_LIKE_DEPTH} others.")

    def reader(self, also: Sequence[str] = ()) -> Reader:
        """A reader for one entry, which may use the actions of `also` too."""

        def catalogue(part: str) -> Mapping[str, str]:
            names = self.catalogue(part)
            return {**names, **{fold(name): name for name in also}} if also and part == ACTIONS else names

        return Reader(self.game, catalogue, self._sheet)

    def read_action(self, name: str, written: TomlValue, also: Sequence[str] = ()) -> Action:
        """An action, or a refusal with the place of its slip."""
        reader = self.reader(also)
        return reader.checked(reader.action(name, self.whole(ACTIONS, written)))

    def read_condition(self, name: str, written: TomlValue) -> Condition:
        """A condition, or a refusal with the place of its slip."""
        reader = self.reader([name])
        return reader.checked(reader.condition(name, self.whole(CONDITIONS, written)))

    def action(self, key: str) -> Action | None:
        """The action of that key, if there is one."""
        if name := self.catalogue(ACTIONS).get(key):
            return self.kept((ACTIONS, key), lambda: self.read_action(name, self.entry(ACTIONS, key)))
        return None

    def condition(self, key: str) -> Condition | None:
        """The condition of that key. One that a later version of the game cannot read is only a label."""
        if name := self.catalogue(CONDITIONS).get(key):
            return self.kept(
                (CONDITIONS, key), lambda: _or_none(lambda: self.read_condition(name, self.entry(CONDITIONS, key)))
            )
        return None

    def own_action(self, text: str, also: Sequence[str]) -> Action:
        """An action that a sheet holds whole, beside the others that it holds."""
        return self.kept(("own", text, *also), lambda: self.read_action(*_held(text, ACTIONS), also))

    def own_trait(self, text: str) -> Condition | None:
        """A trait that a sheet holds whole."""
        return self.kept(("trait", text), lambda: _or_none(lambda: self.read_condition(*_held(text, "traits"))))

    def _automatic(self, part: str) -> list[str]:
        return [key for each in self.packs for key in each.automatic(part) if self.pack_of(part, key) is each]

    @cached_property
    def _lessons(self) -> dict[str, list[tuple[str, Formula]]]:
        """Each `known` with its action's key: all of them under "", and follow-ups under their events too."""
        found: dict[str, list[tuple[str, Formula]]] = {}
        for key in self._automatic(ACTIONS):
            with suppress(Refusal):
                written, reader = self.entry(ACTIONS, key), self.reader()
                known = reader.checked(reader.formula(written["known"]))
                for event in {"", written["offer"]["on"].word(*OFFERS)}:
                    found.setdefault(event, []).append((key, known))
        return found

    def lessons(self, event: str = "") -> list[tuple[str, Formula]]:
        """The key and the `known` of each action that has one, or of the follow-ups to an event. None is read."""
        return self._lessons.get(event, [])

    def readable_action(self, key: str) -> Action | None:
        """The action of that key, unless it has a slip."""
        return _or_none(partial(self.action, key))

    @cached_property
    def automatic(self) -> list[Condition]:
        """The states, and the conditions that a sheet bears by a formula."""
        return [*self.game.states.values(), *filter(None, map(self.condition, self._automatic(CONDITIONS)))]

    def reads_no_pool(self, formula: Formula | None) -> bool:
        """Whether all of a formula's names are steady."""
        return formula is None or all(map(self.is_steady, formula.names))

    def is_steady(self, key: str) -> bool:
        """Whether one of a sheet's names reads none of its pools."""
        if (steady := self._steady.get(key)) is None:
            last = key.rpartition(DOT)[2]
            names = {last, *(self._sheet.of(last).names if last in self._sheet else ())}
            pools = {name for pool in self.game.pools for name in (pool, maximum_key(pool))}
            steady = self._steady[key] = pools.isdisjoint(name.rpartition(DOT)[2] for name in names)
        return steady

    def is_inward(self, key: str) -> bool:
        """Whether one of a sheet's names reads nothing but that sheet."""
        if (inward := self._inward.get(key)) is None:
            names = {key, *(self._sheet.of(key).names if key in self._sheet else ())}
            inward = self._inward[key] = (key in self._sheet or DOT in key) and _OUTWARD.isdisjoint(
                each.partition(DOT)[0] for each in names
            )
        return inward

    def is_own_rating(self, stat: str) -> bool:
        """Whether a stat's rating is inward, and is what its `_mod` name gives."""
        key, game = modifier_key(stat), self.game
        return self.is_inward(key) and key not in game.derived and key not in game.stats and key not in game.pools

    def with_included(self, condition: Condition) -> list[Condition]:
        """A condition, and all that it includes."""
        found = {condition.key: condition}
        waiting = list(condition.includes)
        while waiting:
            if (key := waiting.pop(0)) not in found and (each := self.condition(key)):
                found[key] = each
                waiting += each.includes
        return list(found.values())

    @cached_property
    def automatic_stats(self) -> frozenset[str]:
        """The stats that one of `automatic` may change."""
        return frozenset(key for first in self.automatic for each in self.with_included(first) for key in each.stats)

    @cached_property
    def weapon_action(self) -> Action | None:
        """The action that a weapon is used with: the file's own, or one that does what its `combat` says."""
        combat = self.game.combat
        if combat.action or not combat.attack:
            return self.action(combat.action)
        bonus = f"weapon.bonus + ({combat.bonus.text if combat.bonus else 0})"
        hit = {"damage": "{weapon.damage}+{roll.extra_damage}", "type": "{weapon.type}"}
        written = {"targets": 10, "attack": {"with": "{weapon.skill}", "bonus": bonus}, "results": [hit]}
        return self.read_action("Attack", TomlValue(written, "combat"))


def _or_none(read: Callable[[], T]) -> T | None:
    try:
        return read()
    except Refusal:
        return None


def _held(text: str, part: str) -> tuple[str, TomlValue]:
    try:
        name, written = msgspec.json.decode(text, type=tuple[str, dict[str, Any]])
    except (msgspec.DecodeError, RecursionError):
        raise Refusal(f"One of that sheet's actions is damaged. Remove it with {code('/sheet learn')}.") from None
    name = TomlValue(name, part).name(64)
    return name, TomlValue(written, f"{part}.{name}")


@lru_cache(maxsize=64)
def library_of(game: GameFile, own: tuple[Pack, ...]) -> Library:
    """The library of a game with a campaign's packs."""
    return Library(game, own)
