"""Playing a list of results."""

import re
from abc import abstractmethod
from collections.abc import Sequence

import msgspec
from typing_extensions import override

from rules.dice import amount_bounds
from rules.dice.amounts import is_flat
from rules.gamefile import action_model as am
from rules.gamefile import bearing, repertoire
from rules.gamefile.action_model import Step
from rules.gamefile.model import ROLLED_WITH
from rules.gamefile.playing import Deed
from rules.gamefile.playing_harm import PlayingHarm
from rules.gamefile.stage import Blow, Frame
from rules.gamefile.templates import Template, tidy_dice
from rules.gamefile.values import Reading, storable
from rules.markup import bold, shorten
from rules.names import fold
from rules.refusal import Refusal
from rules.sheet import Effect, Sheet

MAX_PICKS, MAX_ITEM_NUMBER = 10, 100


class PlayingResults(PlayingHarm):
    """Play, with results."""

    cancelled = False  # a result has cancelled the action that is being answered

    @abstractmethod
    def use_at_once(self, key: str, actor: Sheet, target: Sheet) -> None:
        """Plays another action as a part of this one."""

    @override
    def run(self, results: Sequence[Step], frame: Frame) -> bool:
        going = True
        for step in results:
            self.work()
            if not step.joins:
                self.land(frame)
            sheet = self._recipient(step, frame)
            if (
                sheet
                and self._applies(step, frame)
                and self.holds(step.when, frame)
                and not self._play(step, frame, sheet)
            ):
                going = False
                break
        self.land(frame)
        return going

    def _recipient(self, step: Step, frame: Frame) -> Sheet | None:
        sheet = {"": frame.usual or frame.own, am.SELF: frame.own, am.SOURCE: frame.source}.get(step.to, frame.other)
        if sheet and self.is_stand_in(frame.own) and sheet.id != frame.own.id:
            return None  # it happens when the offer is applied
        return self.stand_ins.get(sheet.id, sheet) if sheet else None

    def _applies(self, step: Step, frame: Frame) -> bool:
        reading = frame.rolls.get(frame.last)
        if not step.on:
            return frame.landed or (step.on_success in ("half", "full") and frame.last == "resist")
        return any(key == am.ALWAYS or (reading and _came_out(reading, key)) for key in step.on)

    def _rolled(
        self, template: Template, frame: Frame, sheet: Sheet, label: str, times: int = 1, damage: str = ""
    ) -> int:
        """A plain number is told of only as damage that adds to a hit, or whose result only a GM will see."""
        dice = damage or self.dice(template, frame)
        shared = frame.amounts if frame.amounts is not None else {}
        if (known := (template.place, dice, times)) not in shared:
            try:
                amount_bounds(dice, dice_times=times)
            except Refusal as refusal:
                raise Refusal(f"{frame.name or template.place} gives dice that cannot be rolled. {refusal}") from None
            key = self.key(template.place, frame.own)
            # What a curse adds to a hit is the attacker's roll, and no secret of its bearer's.
            roller = frame.source if frame.joined and frame.source and frame.given.get(am.BY_SOURCE) else frame.own
            told = label if (damage and (frame.joined or sheet.npc)) or not is_flat(dice) else ""
            shared[known] = storable(self.stage.amount(dice, key, times, roller, sheet, told))
        return shared[known]

    def _play(self, step: Step, frame: Frame, sheet: Sheet) -> bool:
        for key, (name, dice) in step.dice.items():
            frame.given[key] = self._rolled(dice, frame, sheet, name.capitalize())
        self.let(step.let, frame)
        if step.damage:
            frame.blows.append((sheet, self._blow(step, step.damage, frame, sheet)))
        if step.joins:
            return True
        self.land(frame)
        for deed in self._deeds(step, frame, sheet):
            self.do(sheet, deed, frame)
        if step.table:
            self.stage.roll_table(sheet, step.table, self.key(step.place, sheet))
        if step.text:
            self.stage.tell(sheet, shorten(self.words(step.text, frame), 500))
        self.leave_to_judge(sheet, step.judge)
        self.cancelled |= step.cancel
        for key in step.use:
            self.use_at_once(key, frame.own, sheet)
        going = self._nested(step, frame, sheet) if step.roll or step.resist or step.results else True
        return (self._choose(step, frame, sheet) if step.choice else True) and going and not step.stop

    def _blow(self, step: Step, dice: Template, frame: Frame, sheet: Sheet) -> Blow:
        types, kind = self.game.damage.types if self.game.damage else {}, fold(self.words(step.type, frame))
        kind = kind if kind in types else ""
        hit = (
            frame.rolls["roll"].outcome
            if "attack" in frame.tags and "roll" in frame.rolls and not frame.resisted
            else None
        )
        times = (hit.damage_dice if hit else 1) * max(1, min(self.number(step.dice_times, frame, 1), am.MAX_REPEATS))
        text = self.dice(dice, frame)
        text = tidy_dice(re.sub(r"(?:^|[+-])\d+(?=[+-]|$)", "", text)) if step.dice_only else text
        text = re.sub(r"(d(?!1\b)\d+)(?=[+\-)]|$)", r"\1!", text) if step.explode else text
        if (face := self.number(step.least_face, frame)) > 1:
            text = re.sub(r"(d\d+)(?=[+\-)]|$)", rf"\1mi{face}", text)
        if self.number(step.maximum, frame):
            amount = amount_bounds(text.replace("!", ""), dice_times=times)[1]
            self.stage.tell(frame.own, f"Damage {amount:,}, at its maximum", figures=True)
        else:
            label = " ".join(filter(None, [frame.name if frame.joined else "", types.get(kind, ""), "damage"]))
            amount = self._rolled(dice, frame, sheet, label[0].upper() + label[1:], times, text)
        amount = max(0, amount) * (hit.damage_times if hit else 1) * self.number(step.percent, frame, 100) // 100
        if step.on_success == "half":
            share = frame.rolls["resist"].outcome.damage_share if frame.resisted and "resist" in frame.rolls else None
            amount = amount * ((100 if frame.landed else 50) if share is None else share) // 100
        inputs = {key: self.number(each, frame) for key, each in step.inputs.items()}
        tags = (*sorted(frame.tags), *(["half"] if step.on_success == "half" else []))
        return Blow(storable(max(amount, step.least)), kind, step.direct, inputs, tags)

    def land(self, frame: Frame) -> None:
        """Lands the damage that has been rolled so far, as one hit on each who takes any."""
        if frame.joined:
            return
        if on_hit := frame.on_hit:
            frame.on_hit = None
            on_hit()
        if not frame.blows:
            return
        blows, frame.blows[:] = list(frame.blows), []
        for sheet in {sheet.id: sheet for sheet, _ in blows}.values():
            own = [blow for each, blow in blows if each is sheet]
            self.do(sheet, {"damage": own}, frame)

    def _deeds(self, step: Step, frame: Frame, sheet: Sheet) -> list[Deed]:
        """All are worked out before any is done."""
        deeds: Deed = {
            "heal": max(0, self._healing(step.heal, frame, sheet)) if step.heal else None,
            "change": self.amounts(step.change, frame) or None,
            "set": self.amounts(step.set, frame, zeros=True) or None,
            "stats": {self._stat(key, frame): self.number(each, frame) for key, each in step.stats.items()} or None,
            "gear": {key: self.number(each, frame) for key, each in step.gear.items()} or None,
            "recover": step.recover or None,
            "end": list(step.end) or None,
            "give": [msgspec.to_builtins(self.effect_of(step, frame, sheet)), step.add] if step.condition else None,
            "push": self.number(step.push, frame) or None,
        }
        return [{kind: what} for kind, what in deeds.items() if what is not None]

    def _healing(self, dice: Template, frame: Frame, sheet: Sheet) -> int:
        if not (self.game.damage and self.number(self.game.damage.best_healing, Frame(sheet, frame.own))):
            return self._rolled(dice, frame, sheet, "Healing")
        return storable(amount_bounds(self.dice(dice, frame).replace("!", ""))[1])

    def _stat(self, key: str, frame: Frame) -> str:
        """`rolled` stands for the stat of the last roll."""
        if key in self.game.stats or not (reading := frame.rolls.get(frame.last)):
            return key
        return next((each.removeprefix(ROLLED_WITH) for each in reading.figures if each.startswith(ROLLED_WITH)), key)

    def do(self, sheet: Sheet, deed: Deed, frame: Frame) -> None:
        """Does one thing to a character. On a stand-in, it is kept for Apply."""
        [(kind, what)] = deed.items()
        if self.is_stand_in(sheet) and not self.is_stand_in(frame.own):
            rolls = {name: (fold(each.roll.name), each.figures) for name, each in frame.rolls.items()}
            kept = deed | {"rolls": rolls} if kind == "damage" else deed
            self.deeds[sheet.id].append(msgspec.json.decode(msgspec.json.encode(kept)))
        telling = kind in ("change", "set", "stats", "recover") and not self.within_harm
        before = self.rules.condition(sheet) if telling else ""
        if kind == "damage":
            blows = [
                each if isinstance(each, Blow) else msgspec.convert(each, Blow) for each in what
            ]  # as Apply holds them
            taken = self.harm(sheet, blows, frame)
            frame.given |= {am.DEALT: storable(sum(each.amount for each in blows)), am.TAKEN: taken}
        elif kind == "heal":
            self.heal(sheet, what, frame.own)
        elif kind in ("change", "set"):
            self._move_pools(sheet, what, relative=kind == "change")
        elif kind == "stats":
            self._change_stats(sheet, what)
        elif kind == "gear":
            self._change_gear(sheet, what, fold(frame.name) if frame.weapon else "")
        elif kind == "recover":
            self.recover(sheet, what)
        elif kind == "end":
            self.end_named(sheet, what)
        elif kind == "give" and self.still_held(effect := msgspec.convert(what[0], Effect)):
            self.give(sheet, effect, add=what[1])
        elif kind == "push":
            self.stage.push(frame.own, sheet, what, really=not self.is_stand_in(sheet))
        if telling:
            self.stage.changed(sheet, before)
            self.tidy(sheet)

    def _move_pools(self, sheet: Sheet, amounts: dict[str, int], *, relative: bool) -> None:
        for key, amount in amounts.items():
            if (pool := self.game.pools.get(key)) and self.counts(pool.recover, sheet):
                moved, level = self.shift(sheet, pool, amount - (0 if relative else self.rules.values(sheet)[key]))
                if moved and not pool.soft and not (self.within_harm and key == self.game.combat.health):
                    words = f"{pool.name} {moved:+,}, now {level:,}"
                    self.stage.tell(
                        sheet, words.capitalize() if pool.shared else f"{sheet.name}: {words}", figures=not pool.shared
                    )

    def _change_stats(self, sheet: Sheet, amounts: dict[str, int]) -> None:
        for key, amount in amounts.items():
            if amount and (stat := self.game.stats.get(key)):
                values = self.rules.values(sheet).bare
                value = storable(values[key] + amount)
                value = min(value, stat.max(values)) if stat.max else value
                sheet.stats[stat.name] = value = max(value, stat.min(values)) if stat.min else value
                self.stage.tell(sheet, f"{sheet.name}: {stat.name} is now {value:,}", figures=True)
            for name, own in sheet.stats.items() if amount and key not in self.game.stats else ():
                if fold(name) == key and type(own) is int:  # a custom stat that was rolled
                    sheet.stats[name] = storable(own + amount)
                    self.stage.tell(sheet, f"{sheet.name}: {name} is now {sheet.stats[name]:,}", figures=True)

    def _change_gear(self, sheet: Sheet, amounts: dict[str, int], in_use: str) -> None:
        """Each falls on the item in use, or else on the first that is equipped and has some of that stat."""
        items = [item for key, item in sheet.items.items() if key == in_use]
        items += [item for item in sheet.items.values() if item.equipped]
        for key, amount in amounts.items():
            held = ((item, name, value) for item in items for name, value in item.stats.items() if fold(name) == key)
            for item, name, value in held if amount else ():
                if type(value) is int and (value > 0 or amount > 0):
                    item.stats[name] = now = max(0, min(value + amount, MAX_ITEM_NUMBER))
                    self.stage.tell(sheet, f"{sheet.name}'s {item.name}: {name} is now {now:,}", figures=True)
                    break

    def recover(self, sheet: Sheet, time: str) -> None:
        """Gives back the pools and uses that return at a clock or a rest."""
        frame, quiet = Frame(sheet), time in am.TURN_CLOCKS
        for pool in (pool for pool in self.game.pools.values() if time in pool.recover):
            values, dice = self.rules.values(sheet), pool.recover[time]
            level, (low, high) = values.level(pool), values.limits(pool)
            full = low if pool.harm else max(level, values.start(pool) if high is None else high)
            if level != full and not (fold(pool.name) == self.game.combat.health and self.past_healing(sheet)):
                amount = max(0, self._rolled(dice, frame, sheet, pool.name.capitalize())) if dice else abs(full - level)
                moved, level = self.shift(sheet, pool, -amount if pool.harm else amount)
                if moved and (dice or not quiet):
                    self.stage.tell(sheet, f"{sheet.name}: {pool.name} {moved:+,}, now {level:,}", figures=True)
        spent = bearing.noted(sheet, bearing.SPENT)
        counted = {each.counter: each for each in reversed(repertoire.known(self.rules.values(sheet)) if spent else [])}
        for key, usable in reversed(counted.items()):
            action = usable.action
            if key not in sheet.state:
                continue
            back = count = self.spent(sheet, usable)
            if action.recharge and time == am.TURN:
                die = f"1d{action.recharge[1]}"
                face = self.stage.amount(die, self.key(key, sheet), 1, sheet, sheet, f"Recharge of {usable.name}")
                back *= face >= action.recharge[0]
            elif dice := action.recover.get(time):
                back = max(0, self._rolled(dice, frame, sheet, usable.name))
            elif time not in action.recover and (quiet or not action.recharge):
                continue
            sheet.state[key] = count - back
            if back >= count:
                del sheet.state[key]
            if back and (action.recharge or not quiet):
                self.stage.tell(sheet, f"{sheet.name} regains {usable.name}", figures=True)

    @staticmethod
    def spent(sheet: Sheet, usable: repertoire.Usable) -> int:
        """How many uses of an action are gone."""
        count = sheet.state.get(usable.counter, 0)
        return count if type(count) is int else 0

    def _nested(self, step: Step, frame: Frame, sheet: Sheet) -> bool:
        inner = frame.but(usual=sheet, landed=True, blows=frame.blows if frame.joined else [], on_hit=None)
        if step.roll or step.resist:
            if (spec := self.spec_of(step.roll or step.resist, frame)) is None:
                return True
            thrown, stat = self.begin_for(spec, frame, frame.own if step.roll else sheet, "aside")
            inner.last, reading = "roll" if step.roll else "resist", thrown(None)
            inner.rolls, inner.landed = frame.rolls | {inner.last: reading}, bool(reading("success")) == bool(step.roll)
            inner.resisted, inner.tags = (spec, stat) if step.resist else None, frame.tags - {"attack"}
        return self.run(step.results, inner)

    def _choose(self, step: Step, frame: Frame, sheet: Sheet) -> bool:
        """The actor chooses, unless the result says whom it is for."""
        chooser = sheet if step.to else frame.own
        key, picks = self.key(step.place, chooser), min(self.number(step.picks, frame, 1), MAX_PICKS)
        taken: list[int] = []

        def open_options() -> dict[str, int]:
            left = [at for at in range(len(step.choice)) if len(taken) < picks and (step.again or at not in taken)]
            able = (at for at in left if self.holds(step.choice[at].when, frame))
            costs = ((at, self.amounts(step.choice[at].cost, frame)) for at in able)
            return {f"{len(taken)} {at}": at for at, cost in costs if not self.obstacle(chooser, cost)}

        for pressed in self.stage.chosen(key):
            if (at := open_options().get(pressed)) is None:
                raise Refusal("That is no longer on offer.")
            taken.append(at)
            option = step.choice[at]
            self.stage.tell(chooser, f"{chooser.name}: {bold(option.name)}")
            self.pay(chooser, self.amounts(option.cost, frame))
            inner = frame.but(usual=sheet, landed=True, blows=frame.blows if frame.joined else [], on_hit=None)
            if not self.run(option.results, inner):
                return False
        for pressed, at in open_options().items():
            self.stage.offer(chooser, step.choice[at].name, key, pressed)
        return True


def _came_out(reading: Reading, key: str) -> bool:
    """By the name of its outcome or a flag. Success and failure are any such, unless an outcome has that very name."""
    if any(fold(each.name) == key for each in reading.roll.outcomes):
        return fold(reading.outcome.name) == key
    if key in (am.SUCCESS, am.FAILURE):
        return bool(reading("success")) == (key == am.SUCCESS)
    return bool(reading(f"!{key}"))
