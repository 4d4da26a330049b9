"""What every part of playing an action shares: its formulas' values, its pools, its limits and its triggers."""

import zlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from typing_extensions import override

from rules.gamefile import action_model as am
from rules.gamefile import bearing
from rules.gamefile.action_model import Step
from rules.gamefile.bearing import Borne
from rules.gamefile.formulas import DOT, Formula, Scope
from rules.gamefile.model import DISTANCE, Pool
from rules.gamefile.pool_changes import PoolChanges, paid_words
from rules.gamefile.sheets import FileRules
from rules.gamefile.stage import Frame, Stage
from rules.gamefile.templates import Template, tidy_dice
from rules.gamefile.values import Around, Values, storable
from rules.markup import bold
from rules.names import Names, fold
from rules.refusal import Refusal
from rules.sheet import Pool as StoredPool
from rules.sheet import Sheet

Deed = dict[str, Any]  # one thing done to a character, as Apply holds it


class _InFrame(Scope):
    """What one formula reads of a frame. Most need neither its sheet nor what is around that."""

    __slots__ = ("_frame", "_own", "_play", "_surrounded")

    def __init__(self, play: "Playing", frame: Frame) -> None:
        self.update(frame.given)
        self._play, self._frame = play, frame
        self._own: Values | None = None
        self._surrounded: Values | None = None

    @override
    def __missing__(self, key: str) -> int:
        (first, dot, rest), play, frame = key.partition(DOT), self._play, self._frame
        if dot and first == "tag":
            return int(rest in frame.tags)
        if dot and first in (am.TARGET, am.OTHER):
            return play.rules.values(frame.other)[rest] if frame.other else 0
        if play.library.is_inward(key):
            self._own = play.rules.values(frame.own) if self._own is None else self._own
            return self._own[key]
        self._surrounded = play.values(frame) if self._surrounded is None else self._surrounded
        return self._surrounded[key]


class Playing(ABC):
    """One command's play. Its subclasses add rolls, conditions, damage, results and actions in turn."""

    def __init__(self, rules: FileRules, stage: Stage) -> None:
        self.rules, self.game, self.library, self.stage = rules, rules.file, rules.library, stage
        self.stand_ins: dict[str, Sheet] = {}  # copies of those to whom things are only offered
        self.deeds: dict[str, list[Deed]] = {}  # and what was done to each
        self.depth = self._work = 0
        self._counts = Counter[tuple[str, str]]()

    @abstractmethod
    def run(self, results: Sequence[Step], frame: Frame) -> bool:
        """Plays results. Returns False if one of them said to stop."""

    @abstractmethod
    def reactions(self, event: str, frame: Frame, key: str, *, take: bool = True, offer: bool = True) -> None:
        """Takes the follow-ups that have been pressed for an event, and offers the others."""

    def key(self, place: str, sheet: Sheet) -> str:
        """A name for one roll or choice, which a replay gives it again."""
        self._counts[place, sheet.id] += 1
        return f"{zlib.crc32(place.encode())} {self._counts[place, sheet.id]} of {sheet.id}"

    def work(self) -> None:
        """Counts one step towards the limit."""
        self._work += 1
        if self._work > am.MAX_WORK:
            raise Refusal(f"One command plays at most {am.MAX_WORK:,} results and triggers. Name fewer targets.")

    @contextmanager
    def deeper(self, name: str) -> Iterator[None]:
        """For what something else has set off."""
        if self.depth >= am.MAX_CHAIN:
            raise Refusal(f"{name} is part of a chain of over {am.MAX_CHAIN} triggers and actions. Nothing was done.")
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1

    def around(self, frame: Frame) -> Around:
        """What a frame's formulas read beyond its own sheet."""
        circumstances = self.stage.circumstances(frame.own, frame.other)
        if frame.other and frame.other.id == frame.own.id:
            circumstances = circumstances | {"onself": 1}
        if frame.distance is not None:
            circumstances = circumstances | {DISTANCE: frame.distance}
        return Around(frame.tags, frame.other, frame.source, frame.weapon, circumstances, frame.rolls)

    def values(self, frame: Frame) -> Values:
        """A frame's own sheet, as it is now."""
        return self.rules.values(frame.own, self.around(frame))

    def number(self, formula: Formula | None, frame: Frame, otherwise: int = 0) -> int:
        """Works a formula out."""
        if formula is None or formula.constant is not None:
            return storable(formula.constant or 0) if formula else otherwise
        return storable(formula(_InFrame(self, frame)))

    def let(self, formulas: am.Amounts, frame: Frame) -> None:
        """Works named formulas out in order, and gives them to the frame."""
        if formulas:
            scope = _InFrame(self, frame)
            for key, formula in formulas.items():
                frame.given[key] = scope[key] = storable(formula(scope))

    def holds(self, when: Formula | None, frame: Frame) -> bool:
        """Whether a `when` holds, as a missing one does."""
        return when is None or bool(self.number(when, frame))

    def words(self, template: Template | None, frame: Frame) -> str:
        """Fills a template in."""
        if template is None or not template.formulas:
            return template.text if template else ""
        inputs = frame.action.inputs if frame.action else frame.inputs

        def text_of(key: str) -> str | None:
            if key in inputs and key in frame.given and (choices := inputs[key].choices):
                return choices[max(1, min(frame.given[key], len(choices))) - 1]
            return self.values(frame).text(key)

        return template.fill(_InFrame(self, frame), text_of)

    def dice(self, template: Template, frame: Frame) -> str:
        """Fills an amount in."""
        return tidy_dice(self.words(template, frame))

    def amounts(self, cost: am.Cost, frame: Frame, *, zeros: bool = False) -> dict[str, int]:
        """Each pool's key, with its amount."""
        found = Counter[str]()
        for name, formula in cost:
            if (amount := self.number(formula, frame)) or zeros:
                if fold(called := self.words(name, frame)) not in self.game.pools:
                    pools = Names.of("pool", (pool.name for pool in self.game.pools.values()))
                    raise formula.fault(f"is for no pool. {pools.unknown(called)}")
                found[fold(called)] += amount
        return dict(found)

    def fighting(self, sheet: Sheet) -> bool:
        """Whether a character is in a combat that has begun."""
        return bool(self.stage.circumstances(sheet, None).get("incombat"))

    def counts(self, recover: am.Recovery, sheet: Sheet) -> bool:
        """What comes back each turn or round is counted only in a combat."""
        return not any(recover.get(clock, "") is None for clock in am.TURN_CLOCKS) or self.fighting(sheet)

    def obstacle(self, sheet: Sheet, cost: dict[str, int]) -> str:
        """Why a cost cannot be paid, if it cannot."""
        pools = self.game.pools
        hard = {
            key: each for key, each in cost.items() if not pools[key].soft and self.counts(pools[key].recover, sheet)
        }
        return PoolChanges(self.game, self.rules.values(sheet)).obstacle(hard)

    def pay(self, sheet: Sheet, cost: dict[str, int]) -> None:
        """Pays a cost, or refuses."""
        if obstacle := self.obstacle(sheet, cost):
            raise Refusal(obstacle)
        for key, amount in cost.items():
            pool = self.game.pools[key]
            if self.counts(pool.recover, sheet):
                moved, level = self.shift(sheet, pool, -amount)
                if moved != -amount:
                    self.stage.tell(sheet, f"{sheet.name} has too little {pool.name} left for that.", figures=True)
                elif not pool.soft:
                    self.stage.tell(sheet, paid_words(amount, pool.name, level), figures=not pool.shared)

    def shift(self, sheet: Sheet, pool: Pool, amount: int) -> tuple[int, int]:
        """Moves a pool as far as its limits let it. Returns how far that was, and its new value."""
        purse, key = PoolChanges(self.game, self.rules.values(sheet)), fold(pool.name)
        moved, level = purse.shift(key, amount), purse.level(key)
        if moved and not (pool.shared and self.is_stand_in(sheet)):
            held = self.rules.counters if pool.shared else sheet.pools
            held.setdefault(pool.name, StoredPool(level)).value = level
            self.rules.reset_pools(sheet)
        return moved, level

    def leave_to_judge(self, sheet: Sheet, line: str) -> None:
        """Tells of something that the rules do not play, if there is a line for it."""
        if line:
            self.stage.tell(sheet, f"{bold('GM to judge')}: {line}")

    def is_stand_in(self, sheet: Sheet) -> bool:
        """Whether it is a copy, so that nothing beyond it may change."""
        return self.stand_ins.get(sheet.id) is sheet

    def source_of(self, borne: Borne) -> Sheet | None:
        """Whoever gave a condition."""
        source = borne.effect.data.get(bearing.SOURCE) if borne.effect else None
        return self.stage.sheet(str(source)) if source else None

    def of_condition(self, borne: Borne, frame: Frame) -> Frame:
        """The frame in which a condition's formulas meet an event."""
        source = self.source_of(borne)
        by_source = int(bool(source and frame.other and source.id == frame.other.id))
        given = frame.given | borne.given | {am.BY_SOURCE: by_source}
        name, inputs = borne.condition.name, borne.condition.inputs
        return frame.but(source=source, given=given, name=name, inputs=inputs, action=None, on_hit=None)

    def fire(self, event: str, frame: Frame, only: Sequence[Borne] | None = None) -> None:
        """Plays the triggers of an event: those of the character's conditions, and then the game's."""
        if self.library.plain:
            return
        borne = self.rules.values(frame.own).borne if only is None else only
        triggers: list[tuple[am.Trigger, Borne | None]] = [
            (each, one) for one in borne for each in one.condition.triggers if each.on == event
        ]
        triggers += [(each, None) for each in self.game.triggers if only is None and each.on == event]
        for trigger, one in triggers:
            self.work()
            own = self.of_condition(one, frame) if one else frame.but(action=None, on_hit=None)
            own.landed, own.blows = True, own.blows if own.joined else []
            if self.holds(trigger.when, own):
                with self.deeper(own.name or "That"):
                    self.run(trigger.results, own)
                private = {*one.given, am.BY_SOURCE} if one else ()
                frame.given |= {key: value for key, value in own.given.items() if key not in private}
