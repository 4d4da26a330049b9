"""Sheets in a game that came from a file."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self, cast

from typing_extensions import override

from rules.battle_map import MAX_TOKEN_SIZE
from rules.fields import MAX_VALUE, Field
from rules.gamefile import bearing, figures, model, packs, repertoire
from rules.gamefile.action_model import Condition
from rules.gamefile.formulas import Formula
from rules.gamefile.gear import ARMOUR, GEAR, SLOT, gear_fields, gear_row
from rules.gamefile.library import Library, library_of
from rules.gamefile.meanings import meanings_of
from rules.gamefile.model import GameFile
from rules.gamefile.packs import MAX_STATS_LENGTH, Pack
from rules.gamefile.pool_changes import takes
from rules.gamefile.values import Around, Values, storable, values_of
from rules.markup import code
from rules.names import Names, fold
from rules.pools import Gauge, PoolRule
from rules.refusal import Refusal
from rules.rulebook import Rulebook
from rules.sheet import POOLED, Effect, Item, Pool, Sheet
from rules.sheet_rules import UNHURT, SheetRules
from rules.tables import Row, Value

_ENDS = {
    "start of target's next turn": "their next turn",
    "end of target's next turn": "their next turn ends",
    "start of actor's next turn": "its source's next turn",
    "end of actor's next turn": "its source's next turn ends",
    "end of turn": "this turn ends",
    "combat end": "the combat ends",
}


@dataclass(frozen=True)
class FileGauge(Gauge):
    """A formula that fails must not stop a sheet from being shown and mended, so it sets no limit here."""

    rules: "FileRules"
    pool: model.Pool

    @property
    @override
    def max(self) -> int | None:
        with suppress(Refusal):
            return self.rules.values(self.sheet).limits(self.pool)[1]
        return None

    @property
    @override
    def value(self) -> int:
        with suppress(Refusal):
            return self.rules.values(self.sheet).level(self.pool)
        return self.sheet.pools.get(self.rule.id, Pool(0)).value

    def refill(self) -> None:
        """With no maximum, it goes back up to where it started."""
        if self.max is None and self.pool.start and not self.rule.harm:
            self.set(max(self.value, storable(self.pool.start(self.rules.values(self.sheet)))))
        else:
            super().refill()

    @override
    def _store(self, value: int) -> None:
        super()._store(value)
        self.rules.reset_pools(self.sheet)

    @override
    def require(self, amount: int) -> None:
        if self.value - amount < self.rule.lowest:
            floor = f", which stops at {self.rule.lowest:,}" if self.rule.lowest else ""
            raise Refusal(f"{takes(amount, self.rule.name)}, and {self.sheet.name} has {self.value:,}{floor}.")


class FileRules(SheetRules):
    """`loading.rules_for` makes a subclass for each file."""

    file: ClassVar[GameFile]
    printed: ClassVar["FileRules"]
    fault: ClassVar[str] = ""  # why the campaign's real game cannot be played, where this stands in for it
    counters: dict[str, Pool]

    def __init__(self, book: Rulebook) -> None:
        super().__init__(book)
        game, self.counters = self.file, {}
        self.meanings, self.library = meanings_of(game), Library(game)
        self.named = game.named
        self._pools = {pool.name: (pool, self._rule(key, pool)) for key, pool in game.pools.items()}
        self._resetting = [pool for pool in game.pools.values() if pool.reset and not pool.shared]
        _ = self.spellings, self.item_fields  # for the copies that `within` makes

    @classmethod
    @override
    def of(cls, book: Rulebook) -> Self:
        return cast(Self, cls.printed)

    @classmethod
    @override
    def book_with(cls, changes: Mapping[str, Value] | None) -> Rulebook:
        return cls.printed.book

    @override
    def within(self, counters: dict[str, Pool]) -> Self:
        if len(self.pools) == len(self._pools):
            return self
        bound = copy(self)
        bound.counters = counters
        return bound

    @override
    def with_packs(self, own: Sequence[Pack]) -> Self:
        if not own:
            return self
        bound = copy(self)
        bound.library = library_of(self.file, tuple(own))
        return bound

    def values(self, sheet: Sheet | None, around: Around | None = None) -> Values:
        """What formulas read of a sheet."""
        if around is None:
            return values_of(self.meanings, self.library, sheet, self.counters)
        return Values(self.meanings, self.library, sheet, self.counters, around)

    def reset_pools(self, sheet: Sheet) -> None:
        """Puts each pool whose `reset` holds back where it starts."""
        for pool in self._resetting:
            stored = sheet.pools.get(pool.name)
            if stored and pool.reset and (stored.value or pool.start or not pool.harm):
                with suppress(Refusal):
                    if pool.reset(values := self.values(sheet)):
                        stored.value = storable(values.start(pool))

    @cached_property
    @override
    def spellings(self) -> dict[str, str]:
        named: list[model.Stat | model.Pool] = [*self.file.stats.values(), *self.file.pools.values()]
        earlier = {fold(old): each.name for each in named for old in each.was}
        pooled = {POOLED + key: pool.name for key, pool in self.file.pools.items() if pool.shared}
        return {fold(key): key for key in self.fields.by_id} | earlier | pooled

    @property
    @override
    def listed_gear(self) -> Names[str]:
        entries = (([name], f"{GEAR}|{key}") for key, name in self.library.catalogue(packs.GEAR).items())
        return self.library.kept(("listed gear",), lambda: Names("item", entries))

    @override
    def base_row(self, base: str) -> Row:
        table, _, key = base.partition("|")
        if table != GEAR or key not in self.library.catalogue(packs.GEAR):
            return super().base_row(base)
        return gear_row(
            self.item_fields, self.library.catalogue(packs.GEAR)[key], self.library.entry(packs.GEAR, key).text()
        )

    @override
    def ready_made(self, table_ids: Sequence[str]) -> Names[Row]:
        parts = [each.rpartition(" ")[2] for each in table_ids]
        rows = (
            ([name], Row(f"{part}|{key}", name)) for part in parts for key, name in self.library.catalogue(part).items()
        )
        return self.library.kept(("ready-made", *parts), lambda: Names("ready-made character", rows))

    @override
    def outfit(self, sheet: Sheet, row: Row) -> Row:
        part, _, key = row.id.partition("|")
        entry = self.library.entry(part, key)
        repertoire.outfit(self.library, sheet, entry)
        return Row(key, row.name, values={"stats": entry["stats"].text(MAX_STATS_LENGTH), "gear": entry["gear"].text()})

    @override
    def copy_training(self, sheet: Sheet, model: Sheet) -> None:
        kept = (bearing.LEARNT, bearing.OWN, bearing.TRAIT)
        sheet.state |= {key: value for key, value in model.state.items() if key.startswith(kept)}

    @override
    def lasts(self, effect: Effect) -> str:
        until, repeat = str(effect.data.get(bearing.UNTIL, "")), effect.data.get(bearing.REPEAT)
        ends = [f"a {self.file.rests[until].name} rest" if until in self.file.rests else _ENDS.get(until, until)]
        ends += ["it is resisted" if repeat else ""]
        others = str(effect.data.get(bearing.HELD, "")).partition(" ")[2], str(effect.data.get(bearing.DURING, ""))
        ends += [f"{self.library.catalogue(packs.CONDITIONS).get(key, key)} ends" for key in others if key]
        words = [f"for {effect.data[bearing.HELD_FOR]}"] if bearing.LINKED in effect.data else []
        return ", ".join([*words, *(["until " + " or ".join(filter(None, ends))] if any(ends) else [])])

    def keeps_turn(self, sheet: Sheet) -> bool:
        """Whether the first state that puts a character out leaves them a turn."""
        return next((each.turn for each in self.states(sheet) if each.out), False)

    def states(self, sheet: Sheet) -> list[Condition]:
        """The states that a character is in, in the file's order."""
        return figures.states(self.values(sheet))

    def rateable(self, custom: Iterable[str] = ()) -> Names[str]:
        """The key of all that a check may name."""
        stats = self.file.stats
        short = {key: each.short for part in (stats, self.file.pools) for key, each in part.items()}
        hidden = self.file.unshown | {key for key, stat in stats.items() if stat.choices is not None}
        known = (([name, *short.get(key, ())], key) for key, name in self.named.items() if key not in hidden)
        return Names("stat", [*known, *(([name], fold(name)) for name in custom)])

    @override
    def stat_fields(self) -> Iterable[Field]:
        def fixed(formula: Formula | None, otherwise: int) -> int:
            return otherwise if formula is None or formula.constant is None else formula.constant

        for stat in self.file.stats.values():
            limits, group = (fixed(stat.min, -MAX_VALUE), fixed(stat.max, MAX_VALUE)), stat.group.capitalize()
            shown = not stat.optional
            if stat.choices is not None:
                choices = Names.of(stat.name, stat.choices) if stat.choices else None
                yield Field(stat.name, "text", stat.short, choices=choices, group=group, always_shown=True)
                continue
            yield Field(
                stat.name,
                "number",
                stat.short,
                stat.default.constant,
                limits,
                group=group,
                always_shown=shown,
                mark=stat.mark,
            )
        for each in (each for key, each in self.file.derived.items() if key not in self.file.unshown):
            yield Field(each.name, refusal=f"{each.name.capitalize()} is worked out as {code(each.formula.text)}.")
        for pool in self.file.pools.values():
            if pool.shared:
                yield Field(pool.name, refusal=f"{pool.name.capitalize()} is the campaign's. Use {code('/pool set')}.")
        if self.file.combat.health and fold(ARMOUR) not in self.named:
            yield Field(ARMOUR)

    def _rule(self, key: str, pool: model.Pool) -> PoolRule:
        grows = key == self.file.combat.health and not pool.harm
        return PoolRule(
            pool.name,
            pool.name.upper() if len(pool.name) == 2 else pool.name.capitalize(),
            starts_empty=pool.start is not None and (pool.max is None or pool.start.text != pool.max.text),
            harm=pool.harm,
            aliases=pool.short,
            applies=lambda sheet: not pool.soft and (not pool.optional or self._in_use(sheet, pool)),
            lowest=pool.min.constant or 0,
            sized="always" if pool.own_max else "when over" if grows else "never",
            anyones=pool.holder == "party",
        )

    def _in_use(self, sheet: Sheet, pool: model.Pool) -> bool:
        gauge = self.pool(sheet, pool.name)
        return bool(gauge.value if gauge.max is None else gauge.max)

    @override
    def pool_rules(self) -> Iterable[PoolRule]:
        return [rule for pool, rule in self._pools.values() if not pool.shared]

    @override
    def pool(self, sheet: Sheet, pool_id: str) -> Gauge:
        if pool_id in self.pools:
            return self._gauge(sheet, pool_id)
        # It may be one that an earlier version of the file let go below 0.
        lowest = -MAX_VALUE if self.fault else min(0, sheet.pools.get(pool_id, Pool(0)).value)
        return Gauge(sheet, PoolRule(pool_id, pool_id.capitalize(), lowest=lowest))

    @override
    def shared_gauges(self, commons: Sheet) -> list[Gauge]:
        own = [name for name, (pool, _) in self._pools.items() if pool.shared]
        others = [gauge for gauge in super().shared_gauges(commons) if gauge.rule.id not in own]
        return [*(self._gauge(commons, name) for name in own), *others]

    def _gauge(self, sheet: Sheet, name: str) -> Gauge:
        pool, rule = self._pools[name]
        if pool.min.constant is None:
            with suppress(Refusal):
                rule = replace(rule, lowest=self.values(sheet).limits(pool)[0])
        return FileGauge(sheet, rule, self, pool)

    @override
    def health(self, sheet: Sheet) -> Gauge | None:
        key = self.file.combat.health
        return self.pool(sheet, self.file.pools[key].name) if key else None

    @property
    @override
    def has_sizes(self) -> bool:
        return self.file.space is not None

    @override
    def space(self, sheet: Sheet) -> int:
        with suppress(Refusal):
            return max(1, min(self.file.space(self.values(sheet)), MAX_TOKEN_SIZE)) if self.file.space else 1
        return 1

    @override
    def is_out(self, sheet: Sheet) -> bool:
        if self.file.states:
            return any(each.out for each in self.states(sheet))
        health = self.health(sheet)
        if health and health.rule.harm:
            return health.value >= health.ceiling
        return health is not None and health.value <= max(0, health.rule.lowest) and health.max is not None

    @override
    def condition(self, sheet: Sheet) -> str:
        if self.file.states:
            return self.values(sheet).remembered(figures.condition)
        health = self.health(sheet)
        if health and health.rule.harm and not self.is_out(sheet):
            return "Hurt" if health.value else UNHURT
        return super().condition(sheet)

    @override
    def derived(self, sheet: Sheet) -> dict[str, Value]:
        return figures.derived(self.values(sheet))

    @override
    def defaults(self, sheet: Sheet) -> dict[str, Value]:
        return super().defaults(sheet) | figures.defaults(self.values(sheet))

    @override
    def card_bonuses(self, sheet: Sheet) -> dict[str, str]:
        return figures.bonuses(self.values(sheet))

    @override
    def lookup(self, sheet: Sheet, name: str) -> int:
        key = fold(name)
        if key in self.named:
            return self.values(sheet)[key]
        own = any(fold(each) == key for each in (*sheet.stats, *sheet.pools))
        if key.endswith("mod") and not own and (stat := self.rateable().exact(key.removesuffix("mod"))):
            return self.values(sheet).rating(stat)
        return super().lookup(sheet, name)

    @override
    def modifier_of(self, sheet: Sheet, name: str) -> tuple[str, int] | None:
        key = self.rateable().exact(name)
        stat = self.file.stats.get(key or "")
        if not (key and stat and (stat.rating or stat.link)):
            return None
        return f"{name.replace(' ', '_')}_mod", self.values(sheet).rating(key)

    def check_sheet(self, sheet: Sheet) -> None:
        """Limits that are plain numbers are the fields' own."""
        values = self.values(sheet)
        for stat in self.file.stats.values():
            if type(value := sheet.stats.get(stat.name)) is int:
                if stat.min and stat.min.names and value < (low := stat.min(values)):
                    raise Refusal(f"{stat.name.capitalize()} is at least {low:,} for {sheet.name}, not {value:,}.")
                if stat.max and stat.max.names and value > (high := stat.max(values)):
                    raise Refusal(f"{stat.name.capitalize()} is at most {high:,} for {sheet.name}, not {value:,}.")

    @override
    def gear_fields(self) -> Iterable[Field]:
        return gear_fields(self.file)

    @override
    def kind_of(self, item: Item) -> str:
        stats = self.item_stats(item)
        return "weapon" if "damage" in stats else ARMOUR if ARMOUR in stats else self._slot(stats)

    def _slot(self, stats: Mapping[str, Value]) -> str:
        return str(stats.get(SLOT, "")).lower() if SLOT in self.file.gear_stats else ""

    @override
    def item_stats(self, item: Item) -> dict[str, Value]:
        with suppress(KeyError):  # it is from the tables of a game that is missing
            return super().item_stats(item)
        return dict(item.stats)

    def check_item(self, sheet: Sheet, item: Item) -> None:
        """An item keeps its own figures, so that it outlives the version of the file that listed it."""
        if not self.fault:
            item.stats, item.base = self.item_stats(item), ""

    def armour(self, sheet: Sheet) -> int:
        """Their own armour, and what they wear."""
        key = fold(ARMOUR)
        values = self.values(sheet)
        own = values[key] if key in self.named else self.number(sheet, ARMOUR) + values.change(key)
        return max(0, own + sum(self.item_number(item, ARMOUR) for item in sheet.equipped(ARMOUR)))
