"""What was typed for a check, as the values that a file's roll starts from."""

import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from rules.dice import Expression
from rules.fields import MAX_VALUE, split_items, whole_number
from rules.gamefile import checking, model
from rules.gamefile.dice_groups import DiceView
from rules.gamefile.formulas import Run, Scope
from rules.gamefile.model import Roll
from rules.gamefile.packs import Pack
from rules.gamefile.sheets import FileRules
from rules.gamefile.values import Around, Layered, Values
from rules.markup import code, quoted
from rules.modifiers import DICE_MODIFIER, Modifier, Mods, ModSet, plain_dice, total
from rules.names import Names, fold
from rules.refusal import Refusal
from rules.sheet import Pool, Sheet

MAX_TERMS, _MAX_HYPHENS = 10, 4
_MINUS = re.compile("[-−–]")


class Rated(NamedTuple):
    """What the stats that were named add up to."""

    total: int
    names: list[str]
    shares: dict[str, int]  # by `share_key`: how much the stats of each group put in
    tags: set[str]  # the keys of what was named, of its links, and of its groups


@dataclass
class RollRequest:
    """It pickles, for odds that need a worker."""

    kind: type[FileRules]
    roll_key: str
    sheet: Sheet | None
    counters: dict[str, Pool]
    given: dict[str, int] = field(default_factory=dict)  # the rating, the bonus, the difficulty and `mods`
    dice: Expression | None = None  # where `what` is notation, whose total is the rating
    packs: tuple[Pack, ...] = ()
    around: Around = field(default_factory=Around)
    extra: list[tuple[str, str]] = field(default_factory=list)  # dice that add to the bonus, each with its reason
    stat: str = ""  # the key of what is rolled, where that is one name

    @property
    def roll(self) -> Roll:
        """The file's roll that it is for."""
        return self.kind.file.rolls[self.roll_key]

    @property
    def judged(self) -> bool:
        """Whether it has an outcome, and not only a result."""
        return model.VS in self.given or not self.roll.open

    def values(self) -> Values:
        """The sheet as it is, whatever `mods` says."""
        return self.rules.values(self.sheet, self.around)

    @property
    def rules(self) -> FileRules:
        """The rules, with the campaign's pools and packs."""
        return self.kind.printed.within(self.counters).with_packs(self.packs)

    def before_dice(self) -> Scope:
        """What its formulas can read before any die is drawn."""
        return Scopes(self).of(self.given, {})


class Scopes:
    """Makes a roll's scopes. They share the sheet's values, which neither dice nor steps can alter."""

    def __init__(self, asked: RollRequest) -> None:
        sheet, own = asked.values(), _meanings(asked.kind, asked.roll)
        sheet.impose({key: value for key, value in asked.given.items() if key not in own})
        self._meanings, self._usual = Layered(own, sheet), _usual(asked.roll)

    def of(self, given: Mapping[str, int], dice: Mapping[str, DiceView]) -> Scope:
        """The scope for these given values and dice."""
        return Scope(self._meanings, {**self._usual, **given}, dice)


@lru_cache(maxsize=1024)
def _usual(roll: Roll) -> dict[str, int]:
    """The inputs whose default is a plain number."""
    defaults = ((key, each.default.constant) for key, each in roll.inputs.items() if key not in roll.let)
    return {key: value for key, value in defaults if value is not None}


@lru_cache(maxsize=1024)
def _meanings(kind: type[FileRules], roll: Roll) -> dict[str, Run]:
    shares = {model.share_key(fold(stat.group)) for stat in kind.file.stats.values()} - kind.printed.meanings.keys()
    meanings: dict[str, Run] = dict.fromkeys([*shares, model.RATING, model.BONUS], lambda scope: 0)
    meanings[model.VS] = roll.vs
    meanings |= {key: each.default for key, each in roll.inputs.items()}
    return meanings | {key: each.formula for key, each in roll.let.items()}


@lru_cache(maxsize=1024)
def modifiers(kind: type[FileRules], roll: Roll | None) -> ModSet:
    """Those of one roll, or of them all."""
    game, found, sheet = kind.file, dict[str, Modifier](), checking.sheet_dependencies(kind.file)
    for each in [roll] if roll else game.rolls.values():
        paid = checking.roll_dependencies(game, each, sheet).reach(each.cost.values()).names
        for key, (name, _, limits) in each.inputs.items():
            if limits:
                found.setdefault(key, Modifier(name, takes=limits, bare=True, spends=key in paid))
    hidden = {*roll.let, *roll.inputs} if roll else ()
    for key, name in {**kind.printed.named, model.DISTANCE: model.DISTANCE}.items():
        if key not in hidden:
            found.setdefault(key, Modifier(name, takes=(-MAX_VALUE, MAX_VALUE), bare=True, offered=False))
    return ModSet(found.values())


def roll_named(rules: FileRules, what: str) -> tuple[str, str]:
    """The key of the roll that `what` starts with, or else of the usual one, and the rest of `what`."""
    rolls, words = rules.file.rolls, what.replace("+", " +").split()
    first = fold(what.partition("+")[0])
    if first in rolls or first not in rules.named:  # a stat's name may start with a roll's
        for count in range(min(len(words), 8), 0, -1):
            if (key := fold("".join(words[:count]))) in rolls and not _MINUS.fullmatch(words[count - 1]):
                return key, " ".join(words[count:]).replace(" +", "+")
    return next(iter(rolls)), what


def rated(rules: FileRules, values: Values, what: str) -> Rated:
    """Adds up the stats and numbers that were named."""
    found, one = Rated(0, [], {}, set()), fold(what) in rules.named and not _MINUS.search(what)
    custom = _custom(rules, values.sheet) if values.sheet and not one else {}
    rating, terms = 0, [(1, what.strip())] if one else list(_terms(what, custom.keys() | rules.named.keys()))
    if len(terms) > MAX_TERMS:
        raise Refusal(f"A check adds up at most {MAX_TERMS} stats and numbers.")
    swappable: list[tuple[int, str]] = []
    for sign, term in terms:
        value, name = whole_number(term), term
        if value is None:
            key = fold(term) if fold(term) in rules.named or fold(term) in custom else _begun(rules, custom, term)
            name, value = custom.get(key) or (rules.named[key], values.rating(key))
            found.tags.add(key)
            if stat := rules.file.stats.get(key):
                swappable += [(sign, stat.link)] if stat.swaps and stat.link else []
                found.tags.update(filter(None, ["" if stat.swaps else stat.link, fold(stat.group)]))
                share = model.share_key(fold(stat.group))
                found.shares[share] = found.shares.get(share, 0) + sign * values[key]
        rating += sign * value
        found.names.append(f"{'-' if sign < 0 else '+'} {name}" if found.names else f"{'-' if sign < 0 else ''}{name}")
    for sign, link in swappable:
        if model.share_key(fold(rules.file.stats[link].group)) in found.shares:
            rating -= sign * values.rating(link)
        else:
            found.tags.add(link)
    if abs(rating) > MAX_VALUE:
        raise Refusal(f"A rating is at most {MAX_VALUE:,}.")
    return found._replace(total=rating)


def _custom(rules: FileRules, sheet: Sheet) -> dict[str, tuple[str, int]]:
    """By key, the name and the value of each number on a sheet that its game does not know."""
    own = {key: value for key, value in sheet.stats.items() if type(value) is int}
    own |= {key: pool.value for key, pool in sheet.pools.items()}
    totals = () if rules.library.plain else [name for name in own if name.endswith((" mod", "_mod"))]
    return {fold(key): (key, value) for key, value in own.items() if fold(key) not in rules.named and key not in totals}


def _terms(what: str, keys: Container[str]) -> Iterator[tuple[int, str]]:
    """Each with its sign. A hyphen is a minus, unless it is part of a name."""
    for added in what.split("+"):
        pieces, start = _MINUS.split(added), 0
        while start < len(pieces):
            ends = range(min(len(pieces), start + _MAX_HYPHENS + 1), start + 1, -1) if pieces[start].strip() else ()
            end = next((end for end in ends if fold("".join(pieces[start:end])) in keys), start + 1)
            if term := "-".join(pieces[start:end]).strip():
                yield -1 if start else 1, term.removeprefix("@")
            start = end


def _begun(rules: FileRules, custom: Mapping[str, tuple[str, int]], term: str) -> str:
    names = rules.rateable(name for name, _ in custom.values())
    if key := names.get(term):
        return key
    rolls = [roll.name for roll in rules.file.rolls.values()][1:]
    raise Names.of("stat or roll", [*names.complete(""), *rolls]).unknown(term)


def ask(rules: FileRules, sheet: Sheet | None, roll_key: str, mods: Mods) -> RollRequest:
    """Begins a roll, with its modifiers as inputs."""
    given = {fold(chosen.modifier.id): chosen.number for chosen in mods}
    given[model.BONUS] = total(mods.bonuses)
    return RollRequest(
        type(rules), roll_key, sheet, rules.counters, given, None, rules.library.own, Around(frozenset([roll_key]))
    )


def _as_typed(asked: RollRequest) -> Values:
    """The sheet, with the values that `mods` gives for this roll."""
    values = asked.values()
    values.impose({key: value for key, value in asked.given.items() if key not in asked.roll.inputs})
    return values


def rate(asked: RollRequest, what: str) -> Rated:
    """Gives a roll the rating of what was named."""
    rules = asked.kind.printed
    rating = rated(rules, _as_typed(asked), what)
    shares = {key: value for key, value in rating.shares.items() if key not in rules.named}
    asked.around.tags |= rating.tags
    asked.stat = fold(rating.names[0]) if len(rating.names) == 1 else ""
    asked.given = shares | asked.given | {model.RATING: rating.total}
    return rating


def set_difficulty(asked: RollRequest, vs: str | None) -> None:
    """Gives a roll the difficulty that was typed."""
    if not vs:
        return
    number, named = whole_number(vs), asked.kind.file.difficulties.values()
    if number is None and not named:
        raise Refusal(f"{code('vs')} is a whole number here, not {quoted(vs)}.")
    if number is None:
        formula = Names("difficulty", (([each.name], each.formula) for each in named)).find(vs)
        number = formula(asked.before_dice())
    if abs(number) > MAX_VALUE:
        raise Refusal(f"A difficulty is at most {MAX_VALUE:,}.")
    asked.given[model.VS] = number


def aim(asked: RollRequest, target: Sheet) -> None:
    """Makes it an attack. The defence reads the target's sheet, at the attacker's distance."""
    rules, combat = asked.rules, asked.kind.file.combat
    theirs, asked.around.other = rules.values(target, Around(asked.around.tags, asked.sheet)), target
    if model.DISTANCE in asked.given and model.DISTANCE not in rules.named:
        theirs[model.DISTANCE] = asked.given[model.DISTANCE]
    if model.ATTACKING not in {*rules.named, *asked.roll.inputs, *asked.roll.let}:
        asked.given[model.ATTACKING] = 1
    if combat.bonus:
        asked.given[model.BONUS] += combat.bonus(_as_typed(asked))
    asked.given[model.VS] = combat.defence(theirs) if combat.defence else asked.before_dice()[model.VS]


def without_dice(mods: str | None) -> tuple[str, list[str]]:
    """A list of modifiers less its dice, and those dice."""
    items = split_items(mods or "")
    dice = [item for item in items if DICE_MODIFIER.fullmatch(item)]
    if len(dice) > MAX_TERMS:
        raise Refusal(f"A roll takes at most {MAX_TERMS} sets of dice as modifiers.")
    return ", ".join(item for item in items if item not in dice), [plain_dice(item) for item in dice]


def names_used(kind: type[FileRules], roll: Roll) -> set[str]:
    """Those that its dice and outcomes rest on."""
    return (
        checking.roll_dependencies(kind.file, roll, checking.sheet_dependencies(kind.file)).reach(roll.deciding).names
    )


def require_allowed(roll: Roll, scope: Scope) -> None:
    """Refuses a roll that its file forbids."""
    for words, when in roll.refuse:
        if when(scope):
            raise Refusal(words)
