"""Giving conditions and ending them, with all that follows from either."""

from collections.abc import Callable

from rules.gamefile import action_model as am
from rules.gamefile import bearing
from rules.gamefile.action_model import Step
from rules.gamefile.bearing import Borne
from rules.gamefile.playing import Playing
from rules.gamefile.stage import Frame
from rules.gamefile.values import Values
from rules.names import fold
from rules.refusal import Refusal
from rules.sheet import Effect, Sheet
from rules.tables import Value
from rules.validation import MAX_DURATION, MAX_EFFECTS

MAX_LINKED, _MAX_TAGS_LENGTH = 100, 100
_ENDINGS = (bearing.UNTIL, bearing.HELD, bearing.REPEAT, bearing.DURING)


class PlayingConditions(Playing):
    """Play, with conditions."""

    def wards(self, sheet: Sheet) -> dict[str, set[str]]:
        """What a character is immune, resistant and vulnerable to, under those words."""
        values = self.rules.values(sheet)
        return (values.built if values.is_as_built else values).remembered(_wards)

    def effect_of(self, step: Step, frame: Frame, sheet: Sheet) -> Effect:
        """The effect that a result gives to a character."""
        data: dict[str, Value] = {bearing.SOURCE: frame.own.id, am.VALUE: self.number(step.value, frame, 1)}
        data |= {bearing.INPUT + key: self.number(each, frame) for key, each in step.inputs.items()}
        data |= self.ending(step.until, frame.own, sheet)
        action, turns = frame.action, step.turns
        hold = (action.holds or action.joins) if action and self.holds(action.holds_when, frame) else ""
        untimed = step.until in ("", am.DAMAGED, am.USED)
        if hold and untimed and (holding := frame.own.effects.get(hold)):
            data |= {bearing.HELD: f"{frame.own.id} {hold}", bearing.HELD_FOR: holding.data.get(bearing.HELD_FOR, "")}
            linked = [*str(holding.data.get(bearing.LINKED, "")).split(), sheet.id]
            holding.data[bearing.LINKED] = " ".join([*dict.fromkeys(linked)][-MAX_LINKED:])
        elif action and untimed:
            turns = turns or action.turns
        if step.repeat and frame.resisted:
            spec, stat = frame.resisted
            data |= {bearing.REPEAT: step.repeat, bearing.REPEAT_ROLL: spec.roll, bearing.REPEAT_WITH: stat}
            data[bearing.REPEAT_VS] = frame.rolls["resist"]("vs")
            if tags := " ".join(sorted(action.tags))[:_MAX_TAGS_LENGTH] if action else "":
                data[bearing.REPEAT_TAGS] = tags
        if step.during:
            data[bearing.DURING] = step.during
        return Effect(step.condition, self.duration(self.number(turns, frame)), data=data)

    @staticmethod
    def duration(turns: int) -> int | None:
        """So many turns as an effect's duration."""
        return min(turns, MAX_DURATION) if turns > 0 else None

    @staticmethod
    def ending(until: str, giver: Sheet, sheet: Sheet) -> dict[str, Value]:
        """What an effect notes of its end."""
        until = until.replace("actor's", "target's") if giver.id == sheet.id else until
        data: dict[str, Value] = {bearing.UNTIL: until} if until else {}
        if until in am.TURN_ENDS:
            data[bearing.WHOSE] = giver.id if am.TURN_ENDS[until][0] == am.SELF else sheet.id
        return data

    def give(self, sheet: Sheet, effect: Effect, *, add: bool = False) -> bool:
        """Gives an effect. Of two values the higher stands, unless they `add`. Returns False for the immune."""
        key, condition = fold(effect.name), self.library.condition(fold(effect.name))
        if condition and key in self.wards(sheet)[am.IMMUNE]:
            self.stage.tell(sheet, f"{sheet.name} is immune to being {effect.name}.")
            return False
        if bearing.DURING in effect.data and effect.data[bearing.DURING] not in sheet.effects:
            return False
        old, value, before = sheet.effects.get(key), bearing.value_of(effect), self.rules.condition(sheet)
        had = bearing.value_of(old) if old else 0
        value = had + value if add else max(had, value) if value > 0 else had
        value = min(value, condition.max or 1) if condition else min(value, MAX_DURATION)
        if value <= 0:
            self.end(sheet, key)
            return True
        if old and (add or not (old.duration or old.data.keys() & _ENDINGS)):  # what has no end does not gain one
            effect = Effect(effect.name, old.duration, old.clock, old.damage, old.modifier, old.mods, dict(old.data))
        elif condition and bearing.UNTIL not in effect.data:
            giver = self.stage.sheet(str(effect.data.get(bearing.SOURCE, sheet.id))) or sheet
            effect.data |= self.ending(condition.until, giver, sheet)
        if not old and len(sheet.effects) >= MAX_EFFECTS:
            raise Refusal(f"A character holds at most {MAX_EFFECTS} effects.")
        name = condition.name if condition else effect.name
        effect.name = f"{name} {value}" if value > 1 or (condition and condition.max > 1) else name
        effect.data[am.VALUE], sheet.effects[key] = value, effect
        self.stage.gained(sheet, effect)
        if condition:
            self.fire(am.GAIN, Frame(sheet), [Borne(condition, value, effect)])
        self.stage.changed(sheet, before)
        self.tidy(sheet)
        return True

    def end(self, sheet: Sheet, key: str) -> None:
        """Ends an effect, and whatever it was holding on others."""
        if key in sheet.effects:
            before = self.rules.condition(sheet)
            self.stage.ended(sheet, effect := sheet.effects.pop(key))
            self.after_end(sheet, key, effect)
            self.stage.changed(sheet, before)

    def after_end(self, sheet: Sheet, key: str, effect: Effect) -> None:
        """Plays what follows from an effect's having been taken off."""
        self.work()
        for linked in str(effect.data.get(bearing.LINKED, "")).split():
            bearer = sheet if linked == sheet.id else None if self.is_stand_in(sheet) else self.stage.sheet(linked)
            if bearer:
                self.end_all(bearer, lambda each: each.data.get(bearing.HELD) == f"{sheet.id} {key}")
        self.end_all(sheet, lambda each: each.data.get(bearing.DURING) == key)
        if condition := self.library.condition(key):
            self.fire(am.END, Frame(sheet), [Borne(condition, bearing.value_of(effect), effect)])
        self.rules.reset_pools(sheet)

    def end_all(self, sheet: Sheet, which: Callable[[Effect], object]) -> None:
        """Ends those of a character's effects."""
        for key in [key for key, effect in sheet.effects.items() if which(effect)]:
            self.end(sheet, key)

    def end_named(self, sheet: Sheet, names: list[str]) -> None:
        """Ends the effects that have these keys or tags."""
        for key in list(sheet.effects):
            condition = self.library.condition(key)
            if key in names or (condition and not condition.tags.isdisjoint(names)):
                self.end(sheet, key)

    def tidy(self, sheet: Sheet) -> None:
        """Ends the conditions whose `ends` has come to hold."""
        self.rules.reset_pools(sheet)
        for key in list(sheet.effects):
            condition, effect = self.library.condition(key), sheet.effects.get(key)
            if condition and effect and condition.ends:
                frame = self.of_condition(Borne(condition, bearing.value_of(effect), effect), Frame(sheet))
                if self.number(condition.ends, frame):
                    self.end(sheet, key)

    def hold(self, frame: Frame, action: am.Action) -> None:
        """Has the actor take up the condition that an action is held by, and let go of what it held before."""
        if not (action.holds and self.holds(action.holds_when, frame)):
            return
        self.end(frame.own, action.holds)
        data: dict[str, Value] = {bearing.HELD_FOR: action.name, bearing.LINKED: ""}
        if condition := self.library.condition(action.holds):
            turns = self.duration(self.number(action.turns, frame))
            self.give(frame.own, Effect(condition.name, turns, data=data))

    def still_held(self, effect: Effect) -> bool:
        """Whether the source of an effect that was only offered has kept hold of it since."""
        holder_id, _, key = str(effect.data.get(bearing.HELD, "")).partition(" ")
        holder = self.stage.sheet(holder_id) if key else None
        holding = holder.effects.get(key) if holder else None
        return not key or bool(holding and holding.data.get(bearing.HELD_FOR) == effect.data[bearing.HELD_FOR])


def _wards(values: Values) -> dict[str, set[str]]:
    given = [each.condition.wards for each in values.borne]
    return {ward: values.words(ward).union(*(each.get(ward, ()) for each in given)) for ward in am.WARDS}
