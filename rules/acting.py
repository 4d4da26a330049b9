"""What every game asks about someone who acts: whether they can, and what they have used this round."""

from typing import Protocol

from rules.combat import Fighter
from rules.refusal import Refusal
from rules.sheet import Sheet
from rules.sheet_rules import SheetRules
from rules.tables import Value

EXTRA = "extra actions"  # a note, for the round: those that a GM has granted


class _Actor(Protocol):
    @property
    def rules(self) -> SheetRules: ...

    @property
    def sheet(self) -> Sheet: ...

    @property
    def fighter(self) -> Fighter | None: ...

    @property
    def notes(self) -> dict[str, Value]: ...

    @property
    def incapacity(self) -> str: ...

    def number(self, note: str) -> int: ...


def why_out(rules: SheetRules, sheet: Sheet) -> str:
    """The refusal for someone who is out of the fight, or nothing."""
    return f"{sheet.name} is {rules.condition(sheet).lower()}, and cannot act." if rules.is_out(sheet) else ""


class Acting:
    """Mixed into a game's actor, which has its `rules`, `sheet` and `fighter`. Outside a combat nothing is kept."""

    @property
    def notes(self: _Actor) -> dict[str, Value]:
        return self.fighter.state if self.fighter else {}

    def number(self: _Actor, note: str) -> int:
        return int(self.notes.get(note, 0))

    def tally(self: _Actor, note: str, amount: int = 1) -> None:
        self.notes[note] = self.number(note) + amount

    @property
    def incapacity(self: _Actor) -> str:
        """Why they can do nothing, if so."""
        return why_out(self.rules, self.sheet)

    def require_able(self: _Actor) -> None:
        if self.incapacity:
            raise Refusal(self.incapacity)
