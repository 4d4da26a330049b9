"""What turns, rests and the end of a combat set off."""

from collections.abc import Sequence
from contextlib import suppress

from rules.gamefile import action_model as am
from rules.gamefile import bearing
from rules.gamefile.playing_results import PlayingResults
from rules.gamefile.stage import Frame
from rules.modifiers import MAX_BONUS
from rules.refusal import Refusal
from rules.sheet import Sheet


class PlayingTurns(PlayingResults):
    """Play, with turns and rests."""

    def _end_brief(self, sheet: Sheet, *rests: str) -> None:
        """Ends what is counted in turns, or lasts until one of these rests."""
        brief = {*rests, *am.TURN_ENDS, am.THIS_TURN, am.COMBAT_END}
        self.end_all(
            sheet, lambda each: each.data.get(bearing.UNTIL) in brief or (am.VALUE in each.data and each.duration)
        )

    def rest(self, sheet: Sheet, key: str) -> None:
        """Has a character take a rest."""
        rest, frame, before = self.game.rests[key], Frame(sheet, tags=frozenset([key])), self.rules.condition(sheet)
        if reason := next((text for when, text in rest.refuse if self.holds(when, frame)), ""):
            raise Refusal(f"{sheet.name}: {reason}")
        times = [key, *rest.includes]
        self._end_brief(sheet, *times)
        for time in (*times, am.COMBAT):
            self.recover(sheet, time)
        self.stage.changed(sheet, before)
        self.run(rest.results, frame)
        self.fire(am.REST, frame)
        self.tidy(sheet)

    def pass_turn(self, sheet: Sheet, edge: str, bearers: Sequence[Sheet]) -> None:
        """Ends what lasts until this edge of a character's turn, on them and on others."""
        for bearer in bearers:
            for key, effect in list(bearer.effects.items()):
                until = str(effect.data.get(bearing.UNTIL, ""))
                if until == am.THIS_TURN and edge == am.TURN_END:
                    self.end(bearer, key)
                elif until in am.TURN_ENDS and effect.data.get(bearing.WHOSE) == sheet.id:
                    if am.TURN_ENDS[until][1] == edge and (edge == am.TURN_START or effect.data.get(bearing.ARMED)):
                        self.end(bearer, key)
                    elif edge == am.TURN_START:
                        effect.data[bearing.ARMED] = True

    def turn_edge(self, sheet: Sheet, edge: str, bearers: Sequence[Sheet]) -> None:
        """Starts or ends a character's turn."""
        if edge == am.TURN_START:
            self.pass_turn(sheet, edge, bearers)
            for each in bearers:
                self.recover(each, am.ANY_TURN)
        self.recover(sheet, am.TURN if edge == am.TURN_START else edge)
        self.tidy(sheet)  # what ends a condition may have happened to its source
        self.fire(edge, Frame(sheet))
        for each in (each for each in bearers if each.id != sheet.id):
            self.fire(am.OTHER_TURN[edge], Frame(each, sheet), list(bearing.stored(self.library, each)))
        self.repeat_rolls(sheet, edge)
        if edge == am.TURN_END:
            self.pass_turn(sheet, edge, bearers)
            self.end_all(sheet, lambda each: each.duration == 0 and am.VALUE in each.data)

    def leave(self, sheet: Sheet) -> None:
        """Clears up after a character's combat."""
        with suppress(Refusal):  # no file may keep a combat from ending
            self._end_brief(sheet)
            for time in am.CLOCKS[1:]:
                self.recover(sheet, time)
            for pool in (each for each in self.game.pools.values() if each.recover.get(am.TURN, "") is None):
                self.shift(sheet, pool, (-1 if pool.harm else 1) * MAX_BONUS)
            self.fire(am.COMBAT_END, Frame(sheet))
