"""Whether a file's formulas make sense together: known names, no circle, dice only once rolled, and bounded work."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from typing import NamedTuple

from rules.gamefile import model
from rules.gamefile.formulas import DOT, Formula
from rules.gamefile.model import GameFile, Roll
from rules.markup import code
from rules.names import Names, fold
from rules.refusal import Refusal

MAX_CHAIN_DEPTH = 200  # operations, through every name on the way
MAX_SHEET_SIZE, MAX_RATINGS, MAX_LIMITS, MAX_ROLL_SIZE = 6000, 2000, 2000, 1500  # operations in all
_PARTIES, _OPEN = (
    ("self", "target", "other", "source"),
    ("has", "gave", "knows", "tag", "weapon", "worn", "roll", "resist"),
)
_TOO_DEEP = "rests on too long a chain of other formulas. Shorten it."


class Reached(NamedTuple):
    """All that some formulas rest on."""

    formulas: frozenset[Formula]
    depth: int

    @property
    def groups(self) -> set[str]:
        """The groups of dice that they read."""
        return {group for formula in self.formulas for group in formula.groups}

    @property
    def names(self) -> set[str]:
        """The names that they read."""
        return {name for formula in self.formulas for name in formula.names}

    @property
    def size(self) -> int:
        """How large they are in all."""
        return sum(formula.size for formula in self.formulas)


class Dependencies:
    """The names that some formulas may use, each with the formulas behind it."""

    def __init__(
        self, behind: Mapping[str, Sequence[Formula]], shown: Iterable[str], outer: "Dependencies | None" = None
    ) -> None:
        self._behind, self._outer = behind, outer
        self._shown: list[str] = [*(name.replace(" ", "_") for name in shown), *(outer._shown if outer else ())]
        self._reached: dict[str, Reached] = {}
        self._path: dict[str, str] = {}
        self.groups: Mapping[str, model.Group] = {}
        self.texts: Iterable[str] = outer.texts if outer else ()  # the stats that hold words

    def __contains__(self, key: str) -> bool:
        return key in self._behind or (self._outer is not None and key in self._outer)

    def reach(self, formulas: Iterable[Formula | None]) -> Reached:
        """All that these formulas rest on."""
        found: set[Formula] = set()
        deepest = 0
        for formula in filter(None, formulas):
            self._require_groups(formula)
            below = [self._follow(formula, key, written) for key, written in formula.names.items()]
            found.update([formula], *(each.formulas for each in below))
            deepest = max(deepest, formula.depth + 2 + max((each.depth for each in below), default=0))
            if deepest > MAX_CHAIN_DEPTH:
                raise formula.fault(_TOO_DEEP)
        return Reached(frozenset(found), deepest)

    def of(self, key: str) -> Reached:
        """All that a name rests on."""
        if key not in self._behind and self._outer:
            return self._outer.of(key)
        if key not in self._reached:
            self._reached[key] = self.reach(self._behind[key])
        return self._reached[key]

    def _follow(self, formula: Formula, key: str, written: str) -> Reached:
        if DOT in key:
            return self._follow_dotted(formula, key, written)
        if key not in self:
            if key in self.groups:
                raise formula.fault(f"uses dice as a number. Write {code(f'sum({written})')}, or another function.")
            raise formula.fault(f"cannot be worked out. {Names.of('value here', self._shown).unknown(written)}")
        if key in self._path:
            circle = [*self._path.values()][[*self._path].index(key) :]
            raise formula.fault(f"goes in a circle: {' needs '.join([*circle[:8], written])}. Break it.")
        if len(self._path) > MAX_CHAIN_DEPTH // 3:
            raise formula.fault(_TOO_DEEP)
        self._path[key] = written
        try:
            return self.of(key)
        finally:
            del self._path[key]

    def _follow_dotted(self, formula: Formula, key: str, written: str) -> Reached:
        first, _, rest = key.partition(DOT)
        if first in _PARTIES and rest.partition(DOT)[0] not in _PARTIES:
            if self._outer:
                return self._outer._follow(formula, key, written)
            if first == "self" or DOT in rest or rest not in self:
                return self._follow(formula, rest, written.partition(".")[2])
        elif rest.count(DOT) > (first == "has") or not (first in _OPEN or first in self.texts):
            known = Names.of("word before a dot", [*_PARTIES, *_OPEN, *self.texts])
            raise formula.fault(f"cannot be worked out. {known.unknown(written.rpartition('.')[0])}")
        return Reached(frozenset(), 0)

    def _require_groups(self, formula: Formula) -> None:
        for probe in formula.probes:
            written = formula.groups[probe.group]
            if not (group := self.groups.get(probe.group)):
                known = Names.of("group of dice here", (each.name for each in self.groups.values()))
                raise formula.fault(f"cannot be worked out. {known.unknown(written)}")
            lettered = [face.letters is not None for face in group.faces] or [False]
            if probe.function == "marks" and not any(lettered):
                raise formula.fault(f"looks for letters, but {written} has numbers. Use {code('count')}.")
            if probe.function != "marks" and all(lettered):
                raise formula.fault(f"looks for numbers, but {written} has letters. Use {code('marks')}.")


def sheet_dependencies(game: GameFile) -> Dependencies:
    """The names that a sheet's formulas may use."""
    behind: dict[str, Sequence[Formula]] = {
        model.maximum_key(key): [pool.max] if pool.max else [] for key, pool in game.pools.items()
    }
    behind |= {fold(name): [] for name in (*model.CIRCUMSTANCES, model.NPC, model.ARMOUR)}
    for key, stat in game.stats.items():
        linked = behind[model.modifier_key(stat.link)] if stat.link else []
        behind[model.modifier_key(key)] = [stat.default, *linked, *map(_rating, filter(None, [stat.rating]))]
    behind |= {key: [stat.default] for key, stat in game.stats.items()}
    behind |= {key: [each.formula] for key, each in game.derived.items()}
    behind |= {key: pool.formulas for key, pool in game.pools.items()}
    web = Dependencies(behind, [*game.named.values(), *model.CIRCUMSTANCES[2:], model.NPC])
    web.texts = [key for key, stat in game.stats.items() if stat.choices is not None]
    return web


def _rating(formula: Formula) -> Formula:
    """A stat's `rating`, as far as it rests on the rest of the sheet."""
    outward = copy(formula)
    outward.names = {key: name for key, name in formula.names.items() if key not in (model.VALUE, model.LINKED)}
    return outward


def roll_dependencies(game: GameFile, roll: Roll, sheet: Dependencies) -> Dependencies:
    """The names that a roll's formulas may use."""
    shares = (model.share_key(fold(stat.group)) for stat in game.stats.values())
    behind: dict[str, Sequence[Formula]] = {key: [] for key in shares if key not in sheet}
    behind |= {model.RATING: [], model.BONUS: [], model.VS: [roll.vs]}
    behind |= {key: [each.default] for key, each in roll.inputs.items()}
    behind |= {key: [each.formula] for key, each in roll.let.items()}
    own = (each.name for part in (roll.inputs, roll.let) for each in part.values())
    web = Dependencies(behind, [*own, model.RATING, model.VS, model.BONUS], sheet)
    web.groups = roll.dice
    return web


def check(game: GameFile) -> None:
    """Refuses a file whose formulas make no sense together."""
    sheet, stats = sheet_dependencies(game), game.stats.values()
    limits = [formula for stat in stats for formula in (stat.default, stat.min, stat.max, stat.shown)]
    named = [each.formula for each in game.derived.values()]
    named += [each.formula for each in game.budgets.values()]
    resets = [pool.reset for pool in game.pools.values()]
    whole = sheet.reach(
        [*limits, *named, *resets, game.combat.defence, game.combat.bonus, game.combat.ties, game.worth, game.space]
    )
    ratings = Dependencies({model.VALUE: [], model.LINKED: []}, [model.VALUE, model.LINKED], sheet)
    _require_small("The sheet's", whole.size, MAX_SHEET_SIZE)
    _require_small("The ratings'", ratings.reach(stat.rating for stat in stats).size, MAX_RATINGS)
    for key in game.stats:
        sheet.of(model.modifier_key(key))
    _require_small("The pools'", sum(sheet.reach(pool.formulas).size for pool in game.pools.values()), MAX_LIMITS)
    Dependencies({model.RATING: [], model.BONUS: []}, [model.RATING], sheet).reach(
        each.formula for each in game.difficulties.values()
    )
    for key, roll in game.rolls.items():
        _check_roll(
            roll, roll_dependencies(game, roll, sheet), game.combat.extra_damage if key == game.combat.attack else None
        )


def _check_roll(roll: Roll, web: Dependencies, extra_damage: Formula | None) -> None:
    early = [roll.vs, *roll.cost.values(), *(each.default for each in roll.inputs.values())]
    early += [each.formula for each in roll.refuse]
    for formula in early:
        if web.reach([formula]).groups:
            raise formula.fault(f"is needed before the dice are rolled. What they cost goes in a {code('change')}.")
    rolled: set[str] = set()
    for key, group in roll.dice.items():
        for formula in filter(None, (group.count, group.sides)):
            early.append(formula)
            if late := web.reach([formula]).groups - rolled:
                name = roll.dice[min(late)].name
                raise formula.fault(f"needs the dice {name} before they are rolled. Use only the groups above it.")
        rolled.add(key)
    changes = [formula for each in (*roll.outcomes, *roll.flags) for formula in each.change.values()]
    steps = [formula for step in roll.after for formula in step.formulas]
    named, kept = [each.formula for each in roll.let.values()], [group.kept for group in roll.dice.values()]
    whole = web.reach([*early, *named, *kept, *roll.judging, *changes, *steps, extra_damage])
    _require_small(f"The roll {roll.name}'s", whole.size, MAX_ROLL_SIZE)


def _require_small(whose: str, size: int, most: int) -> None:
    if size > most:
        raise Refusal(f"{whose} formulas come to {size:,} operations, and the limit is {most:,}. Simplify them.")
