"""Making one of a file's rolls among conditions: what changes it, what it uses up, and what it sets off."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rules.fields import split_items, whole_number
from rules.gamefile import action_model as am
from rules.gamefile import bearing, model, requests
from rules.gamefile.action_model import RollSpec
from rules.gamefile.bearing import Borne
from rules.gamefile.playing_conditions import PlayingConditions
from rules.gamefile.requests import RollRequest
from rules.gamefile.stage import Frame, Thrown
from rules.gamefile.templates import tidy_dice
from rules.gamefile.values import Reading
from rules.modifiers import Bonus, Mods
from rules.names import Names, fold
from rules.sheet import Sheet


class Typed(NamedTuple):
    """What a player gave for one roll."""

    mods: Mods
    dice: Sequence[str] = ()
    stat: str = ""
    vs: int | None = None


class PlayingRolls(PlayingConditions):
    """Play, with rolls."""

    def spec_of(self, specs: Sequence[RollSpec], frame: Frame) -> RollSpec | None:
        """The first whose `when` holds."""
        return next((spec for spec in specs if self.holds(spec.when, frame)), None)

    def ask(self, spec: RollSpec, frame: Frame, roller: Frame, typed: Typed | None = None) -> tuple[RollRequest, str]:
        """A roll before conditions, and its stat. Its formulas are `frame`'s, and its dice `roller`'s."""
        accepted = requests.modifiers(type(self.rules), self.game.rolls[spec.roll])
        mods = Mods(bonuses=[*typed.mods.bonuses] if typed else [])
        mods.chosen = {key: each for key, each in typed.mods.chosen.items() if key in accepted.by_id} if typed else {}
        accepted.add_defaults(mods, ", ".join(self.stage.ground(roller.own)))
        for effect in (*roller.own.effects.values(), *self.stage.scene):
            accepted.add_defaults(mods, effect.mods)
            mods.bonuses.append(Bonus(effect.name, effect.modifier))
        asked = requests.ask(self.rules, roller.own, spec.roll, mods)
        asked.around = self.around(roller)
        asked.around.tags |= {spec.roll}
        asked.extra += [("", dice) for dice in typed.dice] if typed else []
        asked.given[model.BONUS] += self.number(spec.bonus, frame) + self._add(asked, self.words(spec.mods, frame), "")
        stats = [self.words(each, frame) for each in spec.stats]
        if typed and typed.stat:
            stat = Names.of("stat for that", stats).find(typed.stat) if stats else typed.stat
        elif len(stats) > 1:
            stat = max(stats, key=lambda each: requests.rated(self.rules, asked.values(), each).total)
        else:
            stat = "".join(stats)
        requests.rate(asked, stat)
        if spec.vs:
            asked.given[model.VS] = self.number(spec.vs, frame)
        return asked, stat

    def _add(self, asked: RollRequest, mods: str, reason: str) -> int:
        """Gives a roll a list's inputs and dice. Returns what its numbers come to."""
        bonus, inputs = 0, asked.roll.inputs
        for item in split_items(mods):
            if item[0] in "+-" or item[0].isdecimal():
                number = whole_number(dice := tidy_dice(item))
                asked.extra += [(reason, dice)] if number is None else []
                bonus += number or 0
                continue
            name = item if fold(item) in inputs else item.rstrip("0123456789+- ")
            if (each := inputs.get(key := fold(name))) is not None:
                low, high = each.limits or (0, 1)
                number = whole_number(item[len(name) :])
                asked.given[key] = max(low, min(asked.given.get(key, 0) + (1 if number is None else number), high))
        return bonus

    def influence(self, asked: RollRequest, roller: Frame, part: str = "") -> list[tuple[Sheet, Borne]]:
        """Changes a roll by its roller's conditions and, as a `part` of an action, by the other party's.

        Returns those that changed it.
        """
        for effect in (*roller.own.effects.values(), *self.stage.scene):
            asked.extra += [(effect.name, dice) for dice in requests.without_dice(effect.mods)[1]]
        if self.library.plain:
            return []
        own, felt, kinds = roller.but(tags=asked.around.tags), [], dict[tuple[str, bool], int]()
        between = part in ("own", "resist") and own.other and own.other is not own.own
        sides = [own, *([own.but(own=own.other, other=own.own)] if between else [])]
        for side in sides:
            for borne in self.rules.values(side.own).borne:
                typed = borne.effect and (borne.effect.modifier or borne.effect.mods)  # which stands in for the game's
                theirs = borne.condition.against if part == "own" else borne.condition.resisting
                influences = theirs if side is not own else [] if typed else borne.condition.rolls
                if not influences:
                    continue
                frame = self.of_condition(borne, side)
                for each in (each for each in influences if self.holds(each.when, frame)):
                    was = dict(asked.given), len(asked.extra)
                    bonus = self._add(asked, self.words(each.mods, frame), borne.condition.name)
                    if each.kind:
                        kind = each.kind, bonus > 0
                        kinds[kind] = max(kinds.get(kind, 0), bonus, key=abs)
                    else:
                        asked.given[model.BONUS] += bonus
                    settings = {key: formula for key, formula in each.set.items() if key in asked.roll.inputs}
                    asked.given |= {key: self.number(formula, frame) for key, formula in settings.items()}
                    if (place := _outcome_place(asked.roll, each.outcome)) is not None:
                        asked.given[model.FORCED] = place
                    if bonus or was != (asked.given, len(asked.extra)) or asked.given.keys() & _named(each):
                        felt.append((side.own, borne))
        asked.given[model.BONUS] += sum(kinds.values())
        return felt

    def begin(
        self, make: Callable[[], RollRequest], roller: Frame, key: str, part: str, lead: str = "", dice_key: str = ""
    ) -> Thrown:
        """Throws a roll, after the follow-ups that were pressed for it. `make` is asked once those are taken."""
        attacked = roller.but(own=roller.other, other=roller.own) if part == "own" and roller.other else None
        attacked = attacked if attacked and attacked.own is not roller.own else None
        self.reactions(am.ROLL, roller, key, offer=False)
        if attacked:
            self.reactions(am.ATTACKED, attacked, key, offer=False)
        felt = self.influence(asked := make(), roller, part)
        thrown = self.stage.throw(asked, dice_key or key, part, lead)

        def judged(vs: int | None) -> Reading:
            reading = thrown(vs)
            for sheet, borne in {(sheet.id, each.condition.key): (sheet, each) for sheet, each in felt}.values():
                whose = "" if sheet is roller.own else f"{sheet.name}'s "
                self.stage.tell(sheet, f"Changed by {whose}{borne.condition.name}", figures=not borne.effect)
                if borne.effect and am.USED in (borne.effect.data.get(bearing.UNTIL), borne.condition.until):
                    self.end_all(sheet, borne.effect.__eq__)
            seen = {"rolls": {**roller.rolls, "roll": reading}, "tags": asked.around.tags, "last": "roll"}
            self.reactions(am.ROLL, roller.but(**seen), key, take=False)
            if attacked:
                self.reactions(am.ATTACKED, attacked.but(**seen), key, take=False)
            self.fire(am.ROLLED, roller.but(**seen, usual=None, joined=False, amounts=None))
            return reading

        return judged

    def begin_for(
        self, spec: RollSpec, frame: Frame, sheet: Sheet, part: str, typed: Typed | None = None, vs: int | None = None
    ) -> tuple[Thrown, str]:
        """Throws the roll that a frame asks of a character, and gives what it is rolled with."""
        roller = frame if sheet is frame.own else frame.but(own=sheet, other=frame.own, given={})
        roller, stats = roller.but(tags=roller.tags - {"attack"}), []

        def make() -> RollRequest:
            asked, stat = self.ask(spec, frame, roller, typed)
            stats.append(stat)
            if vs is not None and not spec.vs:
                asked.given[model.VS] = vs
            if typed and typed.vs is not None:
                asked.given[model.VS] = typed.vs
            return asked

        lead = " or ".join(self.words(each, frame) for each in spec.stats) or self.game.rolls[spec.roll].name
        lead = f"{lead} ({frame.name})" if part == "aside" and frame.name else lead
        # The rolls of one list share their dice, so that choosing another defence is no free reroll.
        key = self.key(re.sub(r"\[\d+\]$", "", spec.place), sheet)
        return self.begin(make, roller, key, part, lead), stats[-1]

    def repeat_rolls(self, sheet: Sheet, event: str) -> None:
        """Makes the rolls by which a character may throw conditions off at this moment."""
        for key, effect in list(sheet.effects.items()):
            data = effect.data
            roll, vs = str(data.get(bearing.REPEAT_ROLL)), data.get(bearing.REPEAT_VS)
            if data.get(bearing.REPEAT) == event and roll in self.game.rolls and key in sheet.effects:
                spec, frame = RollSpec("repeat", None, roll, (), None, None, None), Frame(sheet, name=effect.name)
                frame.tags, frame.other = frozenset([key]), self.stage.sheet(str(data.get(bearing.SOURCE, "")))
                frame.tags |= set(str(data.get(bearing.REPEAT_TAGS, "")).split())
                typed = Typed(Mods(), (), str(data.get(bearing.REPEAT_WITH, "")), vs if type(vs) is int else 0)
                if self.begin_for(spec, frame, sheet, "aside", typed)[0](None)("success"):
                    self.end(sheet, key)


def _named(influence: am.Influence) -> set[str]:
    return set(map(fold, split_items(influence.mods.text))) if influence.mods else set()


def _outcome_place(roll: model.Roll, key: str) -> int | None:
    """That of the outcome so named, or else of the least success or the first failure."""
    named = [place for place, each in enumerate(roll.outcomes) if fold(each.name) == key]
    wins = [place for place, each in enumerate(roll.outcomes) if each.success and key == am.SUCCESS]
    losses = [place for place, each in enumerate(roll.outcomes) if not each.success and key == am.FAILURE]
    return next(iter(named or wins[-1:] or losses), None)
