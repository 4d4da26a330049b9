"""What formulas read of a sheet: its stats and pools as its conditions change them, and what is around it."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from typing_extensions import override

from rules.fields import MAX_VALUE
from rules.gamefile import bearing, model
from rules.gamefile.action_model import Condition
from rules.gamefile.bearing import Borne
from rules.gamefile.formulas import DOT, Run, Scope
from rules.gamefile.library import Library
from rules.gamefile.memory import build_of, kept_of
from rules.names import fold
from rules.refusal import Refusal
from rules.sheet import Pool, Sheet
from rules.tables import Value

T = TypeVar("T")


@dataclass
class Around:
    """What a roll or an action takes place among. It pickles, but for `rolls`."""

    tags: frozenset[str] = frozenset()
    other: Sheet | None = None
    source: Sheet | None = None
    weapon: dict[str, Value] = field(default_factory=dict)  # by key
    circumstances: dict[str, int] = field(default_factory=dict)  # by key
    rolls: Mapping[str, "Reading"] = field(default_factory=dict)  # under roll and resist


class Reading:
    """A roll that has been made, as later formulas read it."""

    def __init__(self, roll: model.Roll, figures: Mapping[str, int]) -> None:
        self.roll, self.figures = roll, figures

    def __call__(self, key: str) -> int:
        """One of its figures, or 0."""
        return self.figures.get(key, 0)

    @property
    def outcome(self) -> model.Outcome:
        """How it came out."""
        return self.roll.outcomes[self(model.FORCED)]


NOTHING_AROUND = Around()


class Values(Scope):
    """What a sheet's names are worth. With no sheet, they have their defaults."""

    __slots__ = ("_is_own", "_known", "_limits", "around", "counters", "is_bare", "is_build", "library", "sheet")

    def __init__(
        self,
        meanings: Mapping[str, Run],
        library: Library,
        sheet: Sheet | None,
        counters: Mapping[str, Pool],
        around: Around | None = None,
    ) -> None:
        self.meanings, self.dice, self.sheet, self.counters = meanings, {}, sheet, counters
        self.library, self.around, self.is_bare, self.is_build = library, around or NOTHING_AROUND, False, False
        self._known: dict[Any, Any] | None = None  # only shared values have one, and their sheet is a copy
        self._limits: dict[str, tuple[int, int | None]] = {}
        self._is_own = around is None or library.plain or not sheet  # or else it asks the sheet's shared values

    def of(self, sheet: Sheet | None) -> "Values":
        """The values of another sheet, or of this one afresh."""
        values = values_of(self.meanings, self.library, sheet, self.counters)
        return values.bare if self.is_bare else values

    def impose(self, given: Mapping[str, int]) -> None:
        """Gives names other values. It is for those that have an `around`, which no one else shares."""
        self.update(given)
        self._is_own |= not self.meanings.keys().isdisjoint(given)

    @override
    def __missing__(self, key: str) -> int:
        if not self._is_own and self.library.is_inward(key):
            value = self.of(self.sheet)[key]
        elif self._known is not None and not self.is_build and self.library.is_steady(key) and self.is_as_built:
            value = (self.built.bare if self.is_bare else self.built)[key]
        elif meaning := self.meanings.get(key):
            value = meaning(self) + self.change(key)
        else:
            value = self._dotted(key)
        self[key] = value
        return value

    def remembered(self, work: Callable[..., T], *arguments: str) -> T:
        """What `work` makes of the sheet's values with nothing around, which it works out once until that changes."""
        if self._known is None:
            shared = _shared(self.meanings, self.library, self.sheet or Sheet("", ""), self.counters)
            return shared.remembered(work, *arguments)
        found: T | None = self._known.get(key := (work, self.is_bare, arguments))
        if found is None:
            found = self._known[key] = work(self, *arguments)
        return found

    @property
    def built(self) -> "Values":
        """The values of the sheet's build, which has no pools, and none of the states that pools decide."""
        return self.remembered(_of_build)

    @property
    def is_as_built(self) -> bool:
        """Whether the names that read no pool are worth what they are to its build."""
        return self.is_bare or self.remembered(_is_as_built)

    @property
    def bare(self) -> "Values":
        """The sheet before any condition, which is what decides whether it bears one, and by how much."""
        return self if self.is_bare or self.library.plain or not self.sheet else self.remembered(_made_bare)

    @property
    def borne(self) -> list[Borne]:
        """Its conditions, traits and states, once each."""
        return [] if self.library.plain or not self.sheet else self.remembered(_borne)

    def change(self, key: str) -> int:
        """What its conditions add to a stat."""
        if self.is_bare or self.library.plain or not self.sheet or key not in self.built.remembered(_changed):
            return 0
        changes = ((each.condition.stats.get(key), each) for each in self.borne)
        return sum(formula(Over(self.bare, each.given)) for formula, each in changes if formula)

    def _dotted(self, key: str) -> int:
        first, _, rest = key.partition(DOT)
        around, sheet = self.around, self.sheet
        match first:
            case _ if not rest:  # a `let` that has yet to be given a value
                return 0
            case "self":
                return self[rest]
            case "target" | "other" | "source":
                party = around.source if first == "source" else around.other
                return self.of(party)[rest] if party else 0
            case "tag":
                return int(rest in around.tags)
            case "weapon":
                return _number(around.weapon.get(rest))
            case "roll" | "resist":
                return around.rolls[first](rest) if first in around.rolls else 0
            case "has" if DOT in rest:
                name, _, input_key = rest.partition(DOT)
                return next((each.given.get(input_key, 0) for each in self.borne if each.condition.key == name), 0)
            case "has":
                label = bearing.value_of(sheet.effects[rest]) if sheet and rest in sheet.effects else 0
                borne = (each for each in self.borne if rest == each.condition.key or rest in each.condition.tags)
                return max([label, *(each.value for each in borne)])
            case "knows":
                return int(bool(sheet and sheet.state.keys() & {bearing.LEARNT + rest, bearing.OWN + rest}))
            case "gave":
                given = around.other.effects.get(rest) if around.other else None
                return int(bool(given and sheet and given.data.get(bearing.SOURCE) == sheet.id))
            case "worn":
                worn = (item.stats for item in sheet.items.values() if item.equipped) if sheet else ()
                return sum(_number(value) for stats in worn for name, value in stats.items() if fold(name) == rest)
        return int(rest in self.words(first))

    def text(self, key: str) -> str | None:
        """The words of a stat that is text, or of the weapon's."""
        first, _, rest = key.partition(DOT)
        if first == "weapon":
            value = self.around.weapon.get(rest)
            return value if isinstance(value, str) else "" if value is None and rest in ("type", "skill") else None
        if first == "worn":
            worn = (item.stats for item in self.sheet.items.values() if item.equipped) if self.sheet else ()
            found = (value for stats in worn for name, value in stats.items() if fold(name) == rest)
            return next((value for value in found if isinstance(value, str)), None)
        if first in ("target", "other") and self.around.other:
            return self.of(self.around.other).text(rest)
        stat = self.library.game.stats.get(key)
        if stat is None or stat.choices is None:
            return None
        return str(self.sheet.stats.get(stat.name, "")) if self.sheet else ""

    def words(self, key: str) -> set[str]:
        """The keys of the words in a stat that is text, and of each run of two or three."""
        words = re.findall(r"[^\s,;/+]+", self.text(key) or "")
        return {fold("".join(words[at : at + count])) for at in range(len(words)) for count in (1, 2, 3)}

    def stored(self, pool: model.Pool) -> Pool | None:
        """What is stored of a pool, if anything is."""
        return (self.counters if pool.shared else self.sheet.pools if self.sheet else {}).get(pool.name)

    def holder(self, pool: model.Pool) -> "Values":
        """A campaign's pool has the same limits whoever looks at it."""
        return self.of(None) if pool.shared and self.sheet else self

    def limits(self, pool: model.Pool) -> tuple[int, int | None]:
        """A pool's least and most."""
        if (found := self._limits.get(pool.name)) is None:
            found = self._limits[pool.name] = self._work_out_limits(pool)
        return found

    def _work_out_limits(self, pool: model.Pool) -> tuple[int, int | None]:
        if not self._is_own and not pool.shared and self.library.is_inward(fold(pool.name)):
            return self.of(self.sheet).limits(pool)
        stored, values = self.stored(pool), self.holder(pool)
        low = storable(pool.min(values))
        high = stored.max if stored and stored.max is not None else pool.max(values) if pool.max else None
        if high is None:
            return low, None
        return low, max(low, storable(high + values.change(model.maximum_key(fold(pool.name)))))

    def start(self, pool: model.Pool) -> int:
        """Where a pool begins."""
        return pool.start(self.holder(pool)) if pool.start else 0 if pool.harm else self.limits(pool)[1] or 0

    def level(self, pool: model.Pool) -> int:
        """A pool's value, within its limits."""
        (low, high), stored = self.limits(pool), self.stored(pool)
        usual = 0 if pool.harm else high or 0
        value = stored.value if stored else pool.start(self.holder(pool)) if pool.start else usual
        return max(low, min(value, MAX_VALUE if high is None else high))

    def rating(self, key: str) -> int:
        """What one stat adds to a roll. A total that the sheet gives, as in `stealth mod 6`, wins."""
        stat = self.library.game.stats.get(key)
        if stat is None or not (stat.rating or stat.link):
            return self[key]
        if not self._is_own and self.library.is_own_rating(key):
            return self[model.modifier_key(key)]
        if self.sheet and not self.library.plain and key in (totals := self.built.remembered(_totals)):
            return totals[key]
        own = {model.VALUE: self[key], model.LINKED: self.rating(stat.link) if stat.link else 0}
        return stat.rating(Over(self, own)) if stat.rating else sum(own.values())


def values_of(
    meanings: Mapping[str, Run], library: Library, sheet: Sheet | None, counters: Mapping[str, Pool]
) -> Values:
    """A sheet's values with nothing around it, as it is now. They are shared, and so never written to."""
    if library.plain or sheet is None:
        return Values(meanings, library, sheet, counters)
    return _shared(meanings, library, sheet, counters)


def _shared(
    meanings: Mapping[str, Run], library: Library, sheet: Sheet, counters: Mapping[str, Pool], is_build: bool = False
) -> Values:
    kept = kept_of(library, sheet, counters)
    values: Values | None = kept.known.get(is_build)
    if values is None:
        values = Values(meanings, library, kept.sheet, kept.counters)
        values._known, values.is_build = {}, is_build
        kept.known[is_build] = values
    return values


def _of_build(values: Values) -> Values:
    assert values.sheet
    return _shared(values.meanings, values.library, build_of(values.sheet), {}, True)


def _made_bare(values: Values) -> Values:
    bare = Values(values.meanings, values.library, values.sheet, values.counters)
    bare._known, bare.is_build, bare.is_bare = values._known, values.is_build, True
    return bare


def automatic(values: Values) -> list[tuple[Condition, int]]:
    """The states and traits whose `when` holds for a sheet, each with that value."""
    bare, built = values.bare, values.built
    candidates = built.remembered(_candidates)
    found = (
        (each, _holding(each, bare) if value is None and not values.is_build else value) for each, value in candidates
    )
    return [(each, value) for each, value in found if value]


def _candidates(built: Values) -> list[tuple[Condition, int | None]]:
    """Those that hold for a build, and with None those that its pools decide."""
    library, bare = built.library, built.bare
    found = ((each, _holding(each, bare) if library.reads_no_pool(each.when) else None) for each in library.automatic)
    return [(each, value) for each, value in found if value != 0]


def _holding(condition: Condition, bare: Values) -> int:
    """A `when` that fails must not stop a sheet being mended."""
    try:
        return max(0, condition.when(bare)) if condition.when else 0
    except Refusal:
        return 0


def _borne(values: Values) -> list[Borne]:
    sheet, library = values.sheet, values.library
    assert sheet
    if not values.is_build and not sheet.effects and values.is_as_built:
        return (values.built.bare if values.is_bare else values.built).borne
    found = list(bearing.stored(library, sheet))
    for first, value in () if values.is_bare else values.remembered(automatic):
        found += [Borne(each, value if each is first else 1) for each in library.with_included(first)]
    once: dict[str, Borne] = {}
    for each in found:
        if each.condition.key not in once or each.value > once[each.condition.key].value:
            once[each.condition.key] = each
    return list(once.values())


def _is_as_built(values: Values) -> bool:
    built = values.built
    return values.remembered(automatic) == built.remembered(automatic) and built.remembered(_changes_read_no_pool)


def _changes_read_no_pool(built: Values) -> bool:
    return all(built.library.reads_no_pool(each) for borne in built.borne for each in borne.condition.stats.values())


def _changed(built: Values) -> frozenset[str]:
    """The stats that a condition of a sheet so built may change."""
    return built.library.automatic_stats.union(*(each.condition.stats for each in built.bare.borne))


def _totals(built: Values) -> dict[str, int]:
    """The ratings that a sheet gives outright, by the keys of their stats."""
    assert built.sheet
    given = reversed(built.sheet.stats.items())
    typed = {fold(name[:-3]): value for name, value in given if type(value) is int and name.endswith("mod")}
    stats = built.library.game.stats.items() if typed else ()
    return {key: typed[name] for key, stat in stats for name in map(fold, (*stat.short, key)) if name in typed}


class Layered(dict[str, Run]):
    """Some meanings, and behind them a sheet's values."""

    def __init__(self, own: Mapping[str, Run], sheet: Values) -> None:
        super().__init__(own)
        self._sheet = sheet

    def __missing__(self, key: str) -> Run:
        value = self._sheet[key]
        run = self[key] = lambda scope: value
        return run


class Over(Scope):
    """Given values, which hide the sheet's from a formula but not from the sheet's own formulas."""

    __slots__ = ("_under",)

    def __init__(self, under: Scope, given: Mapping[str, int]) -> None:
        self.update(given)
        self._under = under

    @override
    def __missing__(self, key: str) -> int:
        return self._under[key]


def storable(number: int) -> int:
    """The nearest number that a sheet can hold."""
    return number if -MAX_VALUE <= number <= MAX_VALUE else MAX_VALUE if number > 0 else -MAX_VALUE


def keyed(stats: Iterable[tuple[str, Value]]) -> dict[str, Value]:
    """An item's stats by their keys."""
    return {fold(name): value for name, value in stats}


def _number(value: Value | None) -> int:
    if isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,6}", value):  # dice that are a plain number
        return int(value)
    return int(value) if isinstance(value, int) else int(bool(value))
