"""What a game says about sheets and gear, and the look-ups that follow from it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Self, cast

from rules.fields import Field, Fields
from rules.markup import code, quoted
from rules.names import Names, fold
from rules.pools import HEALTH, Gauge, PoolRule
from rules.refusal import Refusal
from rules.rulebook import Rulebook, rulebook
from rules.sheet import Effect, Item, Pool, Sheet
from rules.tables import Row, Value

UNHURT = "Unhurt"


class SheetRules(ABC):
    """One game's sheets under one rulebook. Get one with `of`, which keeps what it has built."""

    game: ClassVar[str]
    catalogue: ClassVar[tuple[str, ...]] = ()  # tables whose rows are gear; their columns are gear fields
    # For imports: the notes (any `state` or `data`) that hold text, as a pattern for the key and one for the value.
    # All others must be numbers or flags. None takes text anywhere.
    text_notes: ClassVar[Mapping[str, str] | None] = None

    def __init__(self, book: Rulebook) -> None:
        self.book = book

    @classmethod
    def of(cls, book: Rulebook) -> Self:
        """The rules under that rulebook."""
        return cast(Self, _built(cls, book))

    @classmethod
    def book_with(cls, changes: Mapping[str, Value] | None) -> Rulebook:
        """The game's tables with a campaign's changes."""
        return rulebook(cls.game, changes)

    def within(self, counters: dict[str, Pool]) -> Self:
        """The rules as they stand beside a campaign's counters, for a game whose sheets read those."""
        return self

    def with_packs(self, own: Sequence[Any]) -> Self:
        """The rules with a campaign's packs, for a game that takes them."""
        return self

    def base_row(self, base: str) -> Row:
        """The row of an `Item.base`."""
        table, _, row = base.partition("|")
        return self.book[table][row]

    def ready_made(self, table_ids: Sequence[str]) -> Names[Row]:
        """The ready-made sheets of these tables."""
        rows = (row for table_id in table_ids for row in self.book.tables.get(table_id, ()))
        return Names("ready-made character", ((row.names, row) for row in rows))

    def outfit(self, sheet: Sheet, row: Row) -> Row:
        """Gives a new sheet what a ready-made one has beyond stats and gear, and returns the row that lists those."""
        return row

    def copy_training(self, sheet: Sheet, model: Sheet) -> None:  # noqa: B027
        """Gives a copy of a character what the model has learnt."""

    def modifier_of(self, sheet: Sheet, name: str) -> tuple[str, int] | None:
        """What a stat adds to a check, with its name after `@`, where that is not its value."""
        return None

    def shared_gauges(self, commons: Sheet) -> list[Gauge]:
        """The campaign's pools. `commons` is its counters, dressed as a sheet."""
        return [Gauge(commons, PoolRule(key, key.capitalize())) for key in commons.pools]

    @abstractmethod
    def stat_fields(self) -> Iterable[Field]:
        """The stats that a sheet may have."""

    @abstractmethod
    def pool_rules(self) -> Iterable[PoolRule]:
        """The pools that a sheet may have."""

    def gear_fields(self) -> Iterable[Field]:
        """The stats that an item may have."""
        return [Field("damage", "dice")]

    def kind_of(self, item: Item) -> str:
        """What an item's stats make it. "weapon", "armour" or the like; "" for an item that cannot be equipped."""
        return "weapon" if "damage" in self.item_stats(item) else ""

    def health(self, sheet: Sheet) -> Gauge | None:
        """The pool that harm comes off, or counts up in: by default the first."""
        return next(iter(self.gauges(sheet)), None)

    @property
    def has_sizes(self) -> bool:
        """Whether anyone may take more than one square of a map."""
        return False

    def space(self, sheet: Sheet) -> int:
        """How many squares wide a character is on a map."""
        return 1

    def is_out(self, sheet: Sheet) -> bool:
        """Whether they are out of the fight."""
        health = self.health(sheet)
        return health is not None and not health.rule.harm and health.value <= 0

    def condition(self, sheet: Sheet) -> str:
        """How the character is doing, in words with no figures: players see this of NPCs."""
        health = self.health(sheet)
        return "Down" if self.is_out(sheet) else "Hurt" if health and health.value < (health.max or 0) else UNHURT

    def defaults(self, sheet: Sheet) -> dict[str, Value]:
        """The value of each stat that has one where the sheet gives none."""
        return {field.id: field.default for field in self.fields.by_id.values() if field.default is not None}

    def derived(self, sheet: Sheet) -> dict[str, Value]:
        """Figures worked out from the sheet, for its card. They replace stats of the same name there."""
        return {}

    def card_bonuses(self, sheet: Sheet) -> dict[str, str]:
        """For stats that are worth something else when rolled, that worth as the card shows it."""
        return {}

    def own_skills(self, sheet: Sheet) -> list[str]:
        """The custom stats that this game plays as skills."""
        return []

    def reads(self, custom_stat: str) -> bool:
        """Whether the game has a use for a stat that is none of its fields."""
        return custom_stat.endswith(" mod")  # a printed bonus, which the sheet shows

    def uses_all_weapons(self, sheet: Sheet) -> bool:
        """Whether a weapon that is not equipped is as ready as one that is."""
        return False

    def lasts(self, effect: Effect) -> str:
        """How long an effect with no duration has left, where the game ends it by itself."""
        return ""

    def check_sheet(self, sheet: Sheet) -> None:  # noqa: B027
        """Refuses stats that make no sense together. Called after every edit."""

    def check_item(self, sheet: Sheet, item: Item) -> None:  # noqa: B027
        """Refuses an item that makes no sense, and fills in what it left out. Called after every edit."""

    def slots(self, sheet: Sheet, item: Item) -> int:
        """How many items of its kind are equipped at once, once this one is."""
        return 1

    def obstacle(self, sheet: Sheet, item: Item) -> str:
        """Why the item cannot be equipped now, if it cannot."""
        return ""

    @cached_property
    def pools(self) -> dict[str, PoolRule]:
        """The game's pools, by id."""
        return {rule.id: rule for rule in self.pool_rules()}

    @cached_property
    def fields(self) -> Fields:
        """All that a line of stats may name."""
        fields = list(self.stat_fields())
        for rule in self.pools.values():
            backwards = rule.harm and HEALTH in rule.aliases
            aliases = (alias for alias in rule.aliases if not (backwards and alias == HEALTH))
            fields.append(Field(rule.id, "pool", (rule.name, *aliases)))
            fields += [Field(HEALTH, refusal=rule.not_health)] if backwards else []
        return Fields(fields)

    @cached_property
    def spellings(self) -> dict[str, str]:
        """The id of each stat and pool, by its folded name."""
        return {fold(key): key for key in self.fields.by_id}

    @cached_property
    def item_fields(self) -> Fields:
        """All that a line of an item's stats may name."""
        return Fields(self.gear_fields())

    @cached_property
    def listed_gear(self) -> Names[str]:
        """The `Item.base` of each name in the game's tables."""
        rows = ((row.names, f"{table}|{row.id}") for table in self.catalogue for row in self.book[table])
        return Names("item", rows)

    def stat(self, sheet: Sheet, stat_id: str) -> Value | None:
        """A stat, or its default."""
        field = self.fields.by_id.get(stat_id)
        return sheet.stats.get(stat_id, field.default if field else None)

    def number(self, sheet: Sheet, stat_id: str) -> int:
        """The stat, or its default, or 0 where it is no number."""
        value = self.stat(sheet, stat_id)
        return value if type(value) is int else 0

    def numbers(self, sheet: Sheet | None, what: str = "stat") -> Names[str]:
        """The ids of everything that can be rolled or added, the sheet's custom stats included."""
        held = tuple(key for key, value in (sheet.stats if sheet else {}).items() if type(value) is int)
        return _numbers(self.fields, held, what)

    def lookup(self, sheet: Sheet, name: str) -> int:
        """The value of `@name` in a roll: a stat, a derived figure or a pool."""
        figures = {key: value for key, value in self.derived(sheet).items() if type(value) is int}
        figures |= {gauge.rule.id: gauge.value for gauge in self.gauges(sheet)}
        stats, others = self.numbers(sheet), Names.of("stat", figures)
        key = others.exact(name) or stats.get(name) or others.get(name)
        if key is None:
            if worded := Names.of("stat", sheet.stats).exact(name):
                example = code(f"/sheet set {worded} 10")
                raise Refusal(f"{quoted(worded)} is on the sheet, but not as a number. Give it one: {example}.")
            raise stats.unknown(name)
        return figures[key] if key in figures else self.number(sheet, key)

    def pool(self, sheet: Sheet, pool_id: str) -> Gauge:
        """One pool of a sheet."""
        return Gauge(sheet, self.pools.get(pool_id) or PoolRule(pool_id, pool_id.capitalize()))

    def gauges(self, sheet: Sheet) -> list[Gauge]:
        """The game's pools that this sheet has, then its own counters."""
        ids = [rule.id for rule in self.pools.values() if rule.id in sheet.pools or rule.applies(sheet)]
        return [self.pool(sheet, pool_id) for pool_id in [*ids, *sorted(sheet.pools.keys() - self.pools.keys())]]

    def item_stats(self, item: Item) -> dict[str, Value]:
        """The item's own stats over its table row's, so that a campaign's changes to the table reach it."""
        return {**self.base_row(item.base).values, **item.stats} if item.base else dict(item.stats)

    def item_number(self, item: Item, stat_id: str) -> int:
        """An item's stat, or its default, or 0 where it is no number."""
        field = self.item_fields.by_id.get(stat_id)
        value = self.item_stats(item).get(stat_id, field.default if field else None)
        return value if type(value) is int else 0

    def armour(self, sheet: Sheet) -> int:
        """Their own armour, such as a hide, and what they wear."""
        return self.number(sheet, "armour") + sum(self.item_number(item, "armour") for item in sheet.equipped("armour"))

    def skill_called(self, sheet: Sheet, typed: str) -> str | None:
        """The skill that an item names. One that no one has is allowed, as None, but not a slip for a known one."""
        skills = self.numbers(sheet, "skill")
        if (found := skills.get(typed)) is None and skills.typos(typed):
            raise skills.unknown(typed)
        return found

    def item(self, sheet: Sheet, name: str) -> Item:
        """The item of that name or, failing that, the only one with that last word. Otherwise a refusal."""
        if not sheet.items:
            raise Refusal(f"{sheet.name} carries nothing, so no {quoted(name)}. Add it with {code('/gear add')}.")
        carried = Names(f"item of {sheet.name}'s", (([item.name], item) for item in sheet.items.values()))
        if found := carried.get(name):
            return found
        ending = [item for item in sheet.items.values() if fold(item.name.rpartition(" ")[2]) == fold(name)]
        return ending[0] if len(ending) == 1 else carried.find(name)

    def means_fists(self, sheet: Sheet, name: str | None, *unarmed: Row) -> bool:
        """Whether the name is one of these rows', and not that of something carried."""
        key = fold(name or "")
        return key not in sheet.items and any(key in map(fold, row.names) for row in unarmed)

    def weapon(self, sheet: Sheet, name: str | None) -> Item | None:
        """The weapon named, else the one equipped, if any."""
        if not name:
            return next(iter(sheet.equipped("weapon")), None)
        item = self.item(sheet, name)
        if item.kind != "weapon":
            raise Refusal(f"{item.name} is not a weapon. Give it a damage with {code('/gear set')}.")
        return item


@lru_cache(maxsize=64)
def _numbers(fields: Fields, held: tuple[str, ...], what: str) -> Names[str]:
    known = [field for field in fields.by_id.values() if "number" in field.kind and not field.refusal]
    entries = {key: (key,) for key in held} | {field.id: (field.id, *field.aliases) for field in known}
    return Names(what, ((names, key) for key, names in entries.items()))


@lru_cache(maxsize=128)
def _built(kind: type[SheetRules], book: Rulebook) -> SheetRules:
    return kind(book)
