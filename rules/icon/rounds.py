"""A character's round: the actions left, the defences that stand, and paying for things."""

from dataclasses import dataclass
from enum import StrEnum

from rules.acting import Acting
from rules.combat import Combat, Fighter
from rules.icon.sheet import IconRules
from rules.markup import counted
from rules.modifiers import Bonus
from rules.refusal import Refusal
from rules.rulebook import Rulebook
from rules.sheet import Sheet
from rules.tables import Value

INITIATIVE_RANK = (7,)  # above any phase
UNDER_WAY = "under way"  # in the combat's state: someone has acted in one of this round's phases


class Note(StrEnum):
    """Keys of a fighter's state, which a new round clears. Its `initiative` is the phases of its unused actions."""

    DICE = "dice"  # the initiative dice, a digit each
    KEPT = "kept"
    PUSHED = "push your limits"
    EXTRA_DIE = "extra die"
    ACTED = "acted"
    AIM = "aim"  # actions spent aiming; the one note that outlasts the round
    ALL_OUT = "all out"  # the phase of the attack
    DODGE = "dodge"  # a result that stands against the next attack
    GUARD = "guard"  # a result that stands all round
    TOTAL = "total"
    PASSIVE = "passive"


class OutOfBreath(Refusal):
    """Too few action points."""


@dataclass(frozen=True)
class Cost:
    used: int = 0  # actions that need their phase
    given_up: int = 0  # actions from any phase
    ap: int = 0  # on top of what the actions cost
    acts: bool = True  # False: not the kind of action that total defence must come before
    resting: bool = False  # the actions cost no AP

    @property
    def actions(self) -> int:
        return self.used + self.given_up

    def points(self, book: Rulebook) -> int:
        return self.ap + (0 if self.resting else self.actions * book.number("action points", "action", "ap"))


def left_note(sheet_id: str) -> str:
    """The key, in the combat's state, of the round in which someone left it."""
    return f"left {sheet_id}"


def first_phase(book: Rulebook) -> int:
    return book.number("phases", "first phase")


def phase_of(combat: Combat | None) -> int | None:
    """None while initiative is being taken."""
    return combat.rank[0] if combat and combat.rank not in ((), INITIATIVE_RANK) else None


def declaring(book: Rulebook, combat: Combat) -> bool:
    """Whether it is still early enough in the round for total defence and the initiative options."""
    return phase_of(combat) in (None, first_phase(book)) and UNDER_WAY not in combat.state


@dataclass(frozen=True)
class Standing(Acting):
    """Outside a combat nothing is charged, and only a dodge is remembered."""

    rules: IconRules
    sheet: Sheet
    combat: Combat | None
    phase: int | None

    @property
    def fighter(self) -> Fighter | None:
        """Someone who leaves is held to that round until it ends."""
        combat, key = self.combat, self.sheet.id
        if combat and combat.round and key not in combat.fighters and combat.state.get(left_note(key)) == combat.round:
            return (combat.absent or {}).get(key)
        return combat.fighters.get(key) if combat else None

    @property
    def notes(self) -> dict[str, Value]:
        return self.fighter.state if self.fighter else self.sheet.state

    @property
    def unrolled(self) -> bool:
        return self.fighter is not None and Note.KEPT not in self.notes

    @property
    def unused(self) -> list[int]:
        return self.fighter.initiative if self.fighter else []

    @property
    def actions_left(self) -> int:
        """Before initiative, how many there will be."""
        if not self.unrolled:
            return len(self.unused)
        return min(self.rules.initiative_dice(self.sheet), int(self.rules.book.setting("initiative dice kept")))

    @property
    def ready(self) -> bool:
        """Whether an action's phase has come."""
        return self.phase is not None and any(phase >= self.phase for phase in self.unused)

    def is_early(self, cost: Cost) -> bool:
        """Whether it uses an action whose phase has yet to come."""
        used = self.unused[: cost.used] if self.combat and self.combat.round else []
        return any(self.phase is None or phase < self.phase for phase in used)

    @property
    def current_phase(self) -> int:
        """What is done before the phases begin counts as done in the first."""
        return first_phase(self.rules.book) if self.phase is None else self.phase

    @property
    def defenceless(self) -> bool:
        return self.notes.get(Note.ALL_OUT) == self.current_phase or self.rules.is_out(self.sheet)

    @property
    def defence(self) -> int:
        return 0 if self.defenceless else max(self.number(Note.DODGE), self.number(Note.GUARD))

    @property
    def strain(self) -> list[Bonus]:
        """What pushing one's limits adds to the difficulty of every test."""
        harder = self.rules.book.number("initiative options", Note.PUSHED, "difficulty")
        return [Bonus("pushed limits", harder)] if Note.PUSHED in self.notes else []

    @property
    def incapacity(self) -> str:
        if not self.rules.is_out(self.sheet):
            return ""
        return f"{self.sheet.name} is {self.rules.condition(self.sheet).lower()}, and can take no action until healed."

    def require(self, cost: Cost) -> None:
        name = self.sheet.name
        self.require_able()
        if not self.fighter:
            return
        if cost.actions > self.actions_left:
            if not self.actions_left:
                raise Refusal(f"{name} has no action left this round.")
            raise Refusal(f"That takes {counted(cost.actions, 'action')}, and {name} has {self.actions_left} left.")
        needed, held = cost.points(self.rules.book), self.rules.pool(self.sheet, "ap").value
        if needed > held:
            raise OutOfBreath(f"That takes {needed} AP, and {name} has {counted(held, 'action point')} left.")

    def require_offence(self) -> None:
        if Note.TOTAL in self.notes:
            raise Refusal(f"{self.sheet.name} is on total defence, so no action can go on attacking this round.")

    def require_defence(self, *, by_action: bool = True) -> None:
        self.require_able()
        if self.defenceless or (by_action and Note.ALL_OUT in self.notes):
            lost = "no action can go on defence this round" if by_action else "has no defence in this phase"
            raise Refusal(f"{self.sheet.name} made an all-out attack, so {lost}.")

    def pay(self, cost: Cost) -> None:
        """An action that is used is the earliest. One that is given up is a held one, or else the latest."""
        if not self.combat or not self.fighter:
            return
        self.rules.pool(self.sheet, "ap").spend(cost.points(self.rules.book))
        del self.unused[: cost.used]
        for _ in range(cost.given_up):
            self.unused.pop(0 if self.unused[0] > self.current_phase else -1)
        if cost.actions:
            self.notes.pop(Note.AIM, None)
        if cost.acts:
            self.notes[Note.ACTED] = True
            if self.phase is not None:  # jumping the gun must not cost the others their total defence
                self.combat.state[UNDER_WAY] = True
