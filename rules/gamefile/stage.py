"""Where actions are played: at the table, with real dice and buttons, or in the working of their odds."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rules.gamefile.action_model import Action, RollSpec, Setting
from rules.gamefile.requests import RollRequest
from rules.gamefile.values import Reading
from rules.sheet import Effect, Sheet
from rules.tables import Value

# Judges dice that have been thrown, with a difficulty if one has been set since.
Thrown = Callable[[int | None], Reading]


class Blow(NamedTuple):
    """Damage of one type on its way to someone."""

    amount: int
    type: str = ""
    direct: bool = False
    inputs: dict[str, int] = {}
    tags: tuple[str, ...] = ()


@dataclass
class Frame:
    """Whose results are being played, and all that their formulas can read."""

    own: Sheet
    other: Sheet | None = None
    source: Sheet | None = None
    usual: Sheet | None = None  # whom a result is for, unless it says
    name: str = ""
    given: dict[str, int] = field(default_factory=dict)
    tags: frozenset[str] = frozenset()
    weapon: dict[str, Value] = field(default_factory=dict)
    rolls: dict[str, Reading] = field(default_factory=dict)
    last: str = ""  # which of those a result's `on` is about
    landed: bool = True
    resisted: tuple[RollSpec, str] | None = None  # and what it was rolled with
    action: Action | None = None
    inputs: Mapping[str, Setting] = field(default_factory=dict)  # of the condition that is being played
    distance: int | None = None  # where it was typed
    amounts: dict[tuple[str, str, int], int] | None = None  # dice that all of an action's targets share
    blows: list[tuple[Sheet, Blow]] = field(default_factory=list)
    joined: bool = False  # its damage adds to a hit that another frame will land
    on_hit: Callable[[], None] | None = None  # adds to the hit, once, before it lands

    def but(self, **changes: object) -> "Frame":
        """A frame that shares this one's values and blows."""
        frame = object.__new__(Frame)  # several times as quick as dataclasses.replace
        frame.__dict__ = self.__dict__ | changes
        return frame


class Stage(ABC):
    """All that the rules need of the place where they are played."""

    scene: Sequence[Effect] = ()

    @abstractmethod
    def throw(self, asked: RollRequest, key: str, part: str, lead: str) -> Thrown:
        """Throws a roll's dice. Rolls with one `key` share them. `part` is own, resist, oppose, check or aside."""

    @abstractmethod
    def amount(self, dice: str, key: str, times: int, roller: Sheet, recipient: Sheet, label: str) -> int:
        """Rolls an amount, with so many `times` its dice. With no label, it is not told of."""

    @abstractmethod
    def circumstances(self, own: Sheet, other: Sheet | None) -> dict[str, int]:
        """What the map and the combat say of these two, by key."""

    @abstractmethod
    def ground(self, sheet: Sheet) -> list[str]:
        """The modifiers that are drawn on a character's square."""

    def sheet(self, sheet_id: str) -> Sheet | None:
        """The character of that id, if there is one."""
        return None

    def within(self, sheet: Sheet, length: int) -> list[Sheet] | None:
        """The others who are that near to a character, or None off the map."""
        return None

    def onlookers(self, sheet: Sheet) -> list[Sheet]:
        """Those in view who are in a combat with a character."""
        return []

    def guards(self, actor: Sheet, target: Sheet) -> bool:
        """Whether what the actor does to the target is only offered."""
        return False

    def chosen(self, key: str) -> list[str]:
        """The buttons that have been pressed of one choice, in order."""
        return []

    def offer(self, sheet: Sheet, label: str, key: str, option: str) -> None:  # noqa: B027
        """Puts a button for that character on the reply."""

    def tell(self, sheet: Sheet, text: str, *, figures: bool = False) -> None:  # noqa: B027
        """Says something about a character. An NPC's `figures` are for the GMs."""

    def reached(self, sheet: Sheet, amount: int) -> None:  # noqa: B027
        """Notes the `amount` that a hit came to, whatever the character had left to lose."""

    def struck(self, sheet: Sheet, dealt: int, taken: int, before: str) -> None:  # noqa: B027
        """Notes damage, with the character's condition as it was before."""

    def healed(self, sheet: Sheet, healed: int, before: str) -> None:  # noqa: B027
        """Notes healing."""

    def changed(self, sheet: Sheet, before: str) -> None:  # noqa: B027
        """Notes that a character's condition may have changed some other way."""

    def gained(self, sheet: Sheet, effect: Effect) -> None:  # noqa: B027
        """Notes a new effect."""

    def ended(self, sheet: Sheet, effect: Effect) -> None:  # noqa: B027
        """Notes the end of an effect."""

    def push(self, by: Sheet, sheet: Sheet, length: int, *, really: bool) -> None:  # noqa: B027
        """Moves a character away from another, or towards them."""

    def roll_table(self, sheet: Sheet, key: str, purpose: str) -> None:  # noqa: B027
        """Rolls on one of the game's tables."""
