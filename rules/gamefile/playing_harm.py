"""Damage and healing as a procedure: types, armour, and the file's own results."""

from collections.abc import Sequence

from rules.gamefile import action_model as am
from rules.gamefile import bearing
from rules.gamefile.playing_rolls import PlayingRolls
from rules.gamefile.stage import Blow, Frame
from rules.gamefile.values import storable
from rules.sheet import Sheet


class PlayingHarm(PlayingRolls):
    """Play, with damage and healing."""

    within_harm = 0  # while above 0, the health pool is told of once, at the end

    def harm(self, sheet: Sheet, blows: Sequence[Blow], cause: Frame | None = None) -> int:
        """Lands one hit, of one or more types. Returns what was taken."""
        damage, attacker = self.game.damage or am.Damage(), cause.own if cause else None
        tags = {tag for blow in blows for tag in (*blow.tags, blow.type, "direct" if blow.direct else "") if tag}
        frame = Frame(sheet, attacker, attacker, tags=frozenset(tags), name="damage")
        if cause:
            frame.weapon, frame.rolls, frame.distance = cause.weapon, cause.rolls, cause.distance
        frame.given = {key: self.number(each.default, frame) for key, each in damage.inputs.items()}
        frame.given |= {key: value for blow in blows for key, value in blow.inputs.items()}
        before, was_out, dealt = (
            self.rules.condition(sheet),
            self.rules.is_out(sheet),
            sum(each.amount for each in blows),
        )
        by_type = self._after_wards(frame, blows)
        typed = {kind + am.TAKEN: storable(amount) for kind, amount in by_type.items() if kind}
        frame.given |= typed | {am.DEALT: storable(dealt), am.AMOUNT: storable(sum(by_type.values()))}
        if cause:
            cause.given |= typed
        key = self.key("damage", sheet)
        with self.deeper("Damage"):
            if frame.given[am.AMOUNT]:
                self.fire(am.DAMAGE, frame)
                self.reactions(am.DAMAGE, frame, key)
            if not all(blow.direct for blow in blows):
                self._armour(frame, damage)
            taken = self._to_pools(frame, damage.results, am.TAKEN, 1)
            self.stage.reached(sheet, max(0, frame.given[am.AMOUNT]))
            self.stage.struck(sheet, dealt, taken, before)
            if frame.given[am.AMOUNT] > 0:
                frame.given[am.TAKEN] = taken
                if not was_out and self.rules.is_out(sheet):
                    self.fire(am.DROP, frame)
                self.end_all(sheet, lambda effect: effect.data.get(bearing.UNTIL) == am.DAMAGED)
                self.tidy(sheet)
                self.fire(am.DAMAGED, frame)
                self.repeat_rolls(sheet, am.DAMAGED)
                self.reactions(am.DAMAGED, frame, key)
        return taken

    def _after_wards(self, frame: Frame, blows: Sequence[Blow]) -> dict[str, int]:
        damage, sheet = self.game.damage or am.Damage(), frame.own
        totals = dict.fromkeys((blow.type for blow in blows), 0)
        immune, resistant, vulnerable = self.wards(sheet).values()
        for kind, direct in dict.fromkeys((blow.type, blow.direct) for blow in blows):
            amount = sum(blow.amount for blow in blows if (blow.type, blow.direct) == (kind, direct))
            names, called = set() if direct else {kind or "all", "all"}, damage.types.get(kind, "that")
            typed = frame.but(tags=frame.tags - damage.types.keys() | {kind})
            if names & immune:
                self.stage.tell(sheet, f"{sheet.name} is immune to {called} damage", figures=True)
                self.fire(am.WARDED, typed.but(given=frame.given | {am.AMOUNT: amount}))
                continue
            if names & resistant:
                amount = self.number(damage.resisted, typed.but(given=frame.given | {am.AMOUNT: amount}), amount // 2)
                self.stage.tell(sheet, f"{sheet.name} resists {called} damage", figures=True)
            if names & vulnerable:
                amount = self.number(damage.vulnerable, typed.but(given=frame.given | {am.AMOUNT: amount}), amount * 2)
                self.stage.tell(sheet, f"{sheet.name} is vulnerable to {called} damage", figures=True)
            totals[kind] += max(0, amount)
        return totals

    def _armour(self, frame: Frame, damage: am.Damage) -> None:
        amount = frame.given[am.AMOUNT] = max(0, frame.given[am.AMOUNT])
        stopped = self.number(damage.armour, frame, 0 if damage.soak else self.rules.armour(frame.own))
        if amount > stopped and (spec := self.spec_of(damage.soak, frame)):
            stopped += self.begin_for(spec, frame.but(name=""), frame.own, "aside")[0](None)("result")
        if stopped := max(0, min(amount, stopped)):
            frame.given[am.AMOUNT] -= stopped
            self.stage.tell(frame.own, f"Armour stops {stopped:,}", figures=True)

    def _to_pools(self, frame: Frame, results: list[am.Step], told: str, sign: int) -> int:
        """By the file's results, or else straight on the health pool. `sign` is 1 to hurt and -1 to heal."""
        amount = frame.given[am.AMOUNT] = max(0, frame.given[am.AMOUNT])
        if results:
            self.within_harm += 1
            try:
                self.run(results, frame)
            finally:
                self.within_harm -= 1
            return max(0, frame.given.get(told, frame.given[am.AMOUNT]))
        pool = self.game.pools.get(self.game.combat.health)
        return abs(self.shift(frame.own, pool, sign * (amount if pool.harm else -amount))[0]) if pool else amount

    def past_healing(self, sheet: Sheet) -> str:
        """Why a character cannot be healed, if they cannot."""
        state = next((each for each in self.rules.states(sheet) if not each.heals), None)
        return f"{sheet.name} is {state.name.lower()}, and cannot be healed." if state else ""

    def heal(self, sheet: Sheet, amount: int, healer: Sheet | None = None) -> None:
        """Heals a character, unless a state forbids it."""
        if reason := self.past_healing(sheet):
            self.stage.tell(sheet, reason)
            return
        frame, before = Frame(sheet, healer, healer, given={am.AMOUNT: amount}), self.rules.condition(sheet)
        with self.deeper("Healing"):
            healed = self._to_pools(frame, self.game.damage.healing if self.game.damage else [], am.TAKEN, -1)
            self.stage.healed(sheet, healed, before)
            for pool in (self.game.pools[key] for key in self.game.combat.healing_clears if amount):
                if self.shift(sheet, pool, -self.rules.values(sheet).level(pool))[0]:
                    self.stage.tell(sheet, f"{pool.name.capitalize()} cleared", figures=True)
            self.tidy(sheet)
            if healed:
                self.fire(am.HEALED, frame)
