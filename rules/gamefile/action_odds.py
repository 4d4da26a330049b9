"""Exact odds of an action. It is played once for each way that it can go, by the rules that play it at the table."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec
from typing_extensions import override

from rules.dice import is_flat
from rules.dice.amounts import amount_bounds
from rules.dice.odds_work import TooMuchWork
from rules.gamefile import model, odds, repertoire
from rules.gamefile.packs import Pack
from rules.gamefile.playing_actions import Order, Play
from rules.gamefile.requests import RollRequest
from rules.gamefile.rolling import figures
from rules.gamefile.sheets import FileRules
from rules.gamefile.stage import Stage, Thrown
from rules.gamefile.values import Reading
from rules.sheet import Effect, Pool, Sheet

QUICK_PLAYS, MAX_PLAYS, NEGLIGIBLE, RARE_EXPLOSION = 150, 30_000, 1e-11, 1e-6
MAX_ROLLS_KEPT = 16

_Ways = list[tuple[Any, float]]
_State = tuple[bytes, int, bool | None]  # the sheets and the campaign's pools, the damage so far, and whether it landed


@dataclass
class Question:
    """An action at one target, apart from the campaign. It pickles."""

    kind: type[FileRules]
    packs: tuple[Pack, ...]
    counters: dict[str, Pool]
    actor: Sheet
    target: Sheet | None  # None is the actor
    what: str
    mods: str | None = None
    scene: list[Effect] = field(default_factory=list)
    circumstances: dict[tuple[str, str], dict[str, int]] = field(default_factory=dict)
    ground: dict[str, list[str]] = field(default_factory=dict)


class ActionOdds(NamedTuple):
    """How an action is likely to go."""

    chance: float | None  # that its first roll lets it land; None where it has none
    damage: dict[int, float]  # the chance of each amount that the target takes, before it is cut to what they have left
    drop: float

    @property
    def mean(self) -> float:
        """The mean damage."""
        return sum(amount * chance for amount, chance in self.damage.items())


class _Tree:
    """Walks every path through a run's choices. Each choice's ways are worked out once for all the paths through it."""

    def __init__(self) -> None:
        self._ways: list[_Ways] = []
        self._taken: list[int] = []
        self._depth, self.chance, self.endless = 0, 1.0, False

    def choose(self, ways: Callable[[], _Ways]) -> Any:
        if self._depth == len(self._ways):
            found, least = ways(), RARE_EXPLOSION / self.chance if self.endless else NEGLIGIBLE
            self._ways.append([each for each in found if each[1] > least] or [max(found, key=lambda each: each[1])])
            self._taken.append(0)
        way, chance = self._ways[self._depth][self._taken[self._depth]]
        self._depth, self.chance = self._depth + 1, self.chance * chance
        return way

    def next_path(self) -> bool:
        self._depth, self.chance = 0, 1.0
        while self._ways and self._taken[-1] + 1 == len(self._ways[-1]):
            del self._ways[-1], self._taken[-1]
        if self._ways:
            self._taken[-1] += 1
        return bool(self._ways)


class _Falls:
    """Some of the ways that a roll can fall, each with its figures and its chance."""

    def __init__(self, falls: list[tuple[dict[str, int], float]]) -> None:
        self._falls, self.chance, self._splits = falls, sum(chance for _, chance in falls), dict[str, _Ways]()

    def split(self, key: str) -> _Ways:
        """Each value of one figure, with the falls that give it."""
        if key not in self._splits:
            alike = defaultdict(list)
            for fall in self._falls:
                alike[fall[0].get(key, 0)].append(fall)
            parts = ((value, _Falls(falls)) for value, falls in alike.items())
            self._splits[key] = [(part, part[1].chance / self.chance) for part in parts]
        return self._splits[key]


class _Supposed(Reading):
    """A roll that is settled only as far as it has been read."""

    def __init__(self, roll: model.Roll, tree: _Tree, falls: _Falls) -> None:
        super().__init__(roll, {})
        self._tree, self._falls, self._read = tree, falls, dict[str, int]()

    @override
    def __call__(self, key: str) -> int:
        if key not in self._read:
            self._read[key], self._falls = self._tree.choose(lambda: self._falls.split(key))
        return self._read[key]


class _Dice:
    """The ways that rolls and amounts can fall. Many paths make the same roll, so each is worked out once."""

    def __init__(self, quick: bool) -> None:
        self._quick, self._rolls, self._amounts = quick, dict[bytes, _Falls](), dict[tuple[str, int], _Ways]()

    def falls(self, asked: RollRequest) -> _Falls:
        around = asked.around
        key = msgspec.msgpack.encode(
            (asked.roll_key, asked.sheet, asked.counters, asked.given, asked.extra, asked.stat, sorted(around.tags))
        ) + msgspec.msgpack.encode((around.other, around.source, around.weapon, around.circumstances))
        if key not in self._rolls:
            if len(self._rolls) >= MAX_ROLLS_KEPT:
                self._rolls.clear()
            verdicts = odds.verdicts(asked, self._quick)
            self._rolls[key] = _Falls([(figures(asked, each), chance) for each, chance in verdicts])
        return self._rolls[key]

    def amounts(self, dice: str, times: int) -> _Ways:
        if (dice, times) not in self._amounts:
            self._amounts[dice, times] = list(odds.chances_of(dice, self._quick, times).items())
        return self._amounts[dice, times]


class _Supposing(Stage):
    def __init__(self, question: Question, tree: _Tree, dice: _Dice, sheets: list[Sheet]) -> None:
        self._question, self._tree, self._dice, self._sheets = question, tree, dice, sheets
        self.scene, self.damage = question.scene, 0
        self.readings: dict[str, Reading] = {}

    @override
    def throw(self, asked: RollRequest, key: str, part: str, lead: str) -> Thrown:
        def judged(vs: int | None) -> Reading:
            def falls() -> _Ways:
                asked.given |= {} if vs is None else {model.VS: vs}
                return [(self._dice.falls(asked), 1.0)]

            reading = _Supposed(asked.roll, self._tree, self._tree.choose(falls))
            self.readings.setdefault(part, reading)
            return reading

        return judged

    @override
    def amount(self, dice: str, key: str, times: int, roller: Sheet, recipient: Sheet, label: str) -> int:
        if is_flat(dice):
            return amount_bounds(dice)[0]
        self._tree.endless |= "!" in dice
        return int(self._tree.choose(lambda: self._dice.amounts(dice, times)))

    @override
    def circumstances(self, own: Sheet, other: Sheet | None) -> dict[str, int]:
        return self._question.circumstances.get((own.id, other.id if other else ""), {})

    @override
    def ground(self, sheet: Sheet) -> list[str]:
        return self._question.ground.get(sheet.id, [])

    @override
    def sheet(self, sheet_id: str) -> Sheet | None:
        return next((each for each in self._sheets if each.id == sheet_id), None)

    @override
    def reached(self, sheet: Sheet, amount: int) -> None:
        self.damage += amount if sheet is self._sheets[-1] else 0

    def landed(self) -> bool | None:
        own, resisted = self.readings.get("own"), self.readings.get("resist")
        if own is None and resisted is None:
            return None
        return (own is None or bool(own("success"))) and not (resisted and resisted("success"))


def action_odds(question: Question, quick: bool = False) -> ActionOdds:
    """Before any button, and whatever it costs. Too many ways for it to go raise TooMuchWork."""
    left, dice = QUICK_PLAYS if quick else MAX_PLAYS, _Dice(quick)

    def opened(state: bytes, tree: _Tree) -> tuple[Play, _Supposing, list[Sheet], Order]:
        sheets, counters = msgspec.json.decode(state, type=tuple[list[Sheet], dict[str, Pool]])
        rules = question.kind.printed.within(counters).with_packs(question.packs)
        play = Play(rules, stage := _Supposing(question, tree, dice, sheets))
        return play, stage, sheets, play.order(sheets[0], usable, question.mods, stat)

    def played(state: bytes, at: int) -> dict[_State, float]:
        """Where one part of the action may lead, with the damage that it alone does."""
        nonlocal left
        found, tree, going = defaultdict[_State, float](float), _Tree(), True
        while going:
            if (left := left - 1) < 0:
                raise TooMuchWork
            play, stage, sheets, order = opened(state, tree)
            part, aimed = list(play.strikes(order, sheets[-1:]))[at]
            for each, targets in play.strikes(part, aimed) if part is not order else [(part, aimed)]:
                play.strike(each, targets)
            landed, after = stage.landed(), msgspec.json.encode((sheets, play.rules.counters), order="deterministic")
            found[after, stage.damage, landed] += tree.chance
            going = tree.next_path()
        return found

    rules = question.kind.printed.within(question.counters).with_packs(question.packs)
    usable, stat = repertoire.find(rules.values(question.actor), question.what)
    start = msgspec.json.encode(([question.actor, *filter(None, [question.target])], question.counters))
    play, _, sheets, order = opened(start, _Tree())
    states: dict[_State, float] = {(start, 0, None): 1.0}
    leads: dict[tuple[bytes, str], dict[_State, float]] = {}  # a second ray from the same state goes as the first did
    for at, (part, _) in enumerate(list(play.strikes(order, sheets[-1:]))):
        following, kind = defaultdict[_State, float](float), "" if part is order else usable.action.use[at]
        for (state, damage, landed), chance in states.items():
            if (state, kind) not in leads:
                leads[state, kind] = played(state, at)
            for (after, more, first), share in leads[state, kind].items():
                following[after, damage + more, first if landed is None else landed] += chance * share
        states = following
    whole, damages = sum(states.values()), defaultdict[int, float](float)
    for (_, damage, _), chance in states.items():
        damages[damage] += chance / whole
    lands = sum(chance for (_, _, landed), chance in states.items() if landed) / whole
    ends = ((state, opened(state, _Tree())) for state in {state for state, _, _ in states})
    dropped = {state for state, (play, _, sheets, _) in ends if play.rules.is_out(sheets[-1])}
    drop = sum(chance for (state, _, _), chance in states.items() if state in dropped) / whole
    return ActionOdds(lands if any(landed is not None for _, _, landed in states) else None, dict(damages), drop)
