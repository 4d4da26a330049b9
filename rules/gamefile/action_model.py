"""What actions, conditions, rests and damage say, once they have been read. Keys are folded names."""

from dataclasses import dataclass, field
from typing import NamedTuple

from rules.gamefile.formulas import Formula
from rules.gamefile.templates import Template

MAX_TARGETS, MAX_REPEATS, MAX_NESTING, MAX_CHAIN, MAX_WORK = 50, 20, 4, 10, 3000

SELF, TARGET, OTHER, SOURCE = "self", "target", "other", "source"
ALWAYS, SUCCESS, FAILURE = "always", "success", "failure"
AMOUNT, DEALT, TAKEN, VALUE, BY_SOURCE = "amount", "dealt", "taken", "value", "bysource"

TURN, TURN_END, ANY_TURN, ROUND, COMBAT = "turn", "turn end", "any turn", "round", "combat"
CLOCKS = (TURN, TURN_END, ANY_TURN, ROUND, COMBAT)  # at which pools and uses may recover, as at a rest
TURN_CLOCKS = CLOCKS[:-1]

ACTION, ROLL, ATTACKED, HIT, DAMAGE, DAMAGED = "action", "roll", "attacked", "hit", "damage", "damaged"
OFFERS = (ACTION, ROLL, ATTACKED, HIT, DAMAGE, DAMAGED)
TURN_START, COMBAT_END, INITIATIVE, REST, ROLLED, ACTED = (
    "turn start",
    "combat end",
    "initiative",
    "rest",
    "rolled",
    "acted",
)
MISS, WAS_HIT, DROP, HEALED, GAIN, END = "miss", "was hit", "drop", "healed", "gain", "end"
OTHER_TURN = {TURN_START: "other turn start", TURN_END: "other turn end"}
WARDED = "immune"
EVENTS = (
    *(*OTHER_TURN.values(), WARDED),
    *(TURN_START, TURN_END, ROUND, INITIATIVE, COMBAT_END, REST, ROLLED, ACTED),
    *(HIT, MISS, WAS_HIT, DAMAGE, DAMAGED, DROP, HEALED, GAIN, END),
)

USED, THIS_TURN = "used", "end of turn"
TURN_ENDS = {  # whose turn, and which end of it
    "start of target's next turn": (TARGET, TURN_START),
    "end of target's next turn": (TARGET, TURN_END),
    "start of actor's next turn": (SELF, TURN_START),
    "end of actor's next turn": (SELF, TURN_END),
}

Amounts = dict[str, Formula]
Cost = list[tuple[Template, Formula]]  # a pool's name, and how much
Recovery = dict[str, Template | None]  # by clock or rest: how much comes back, where None is all


class Setting(NamedTuple):
    """A number that an action, a condition or damage is given."""

    name: str
    default: Formula
    limits: tuple[int, int]
    choices: tuple[str, ...] = ()  # words that stand for its values, from 1


class RollSpec(NamedTuple):
    """One of the file's rolls, as an action or a result makes it."""

    place: str
    when: Formula | None
    roll: str
    stats: tuple[Template, ...]  # the best is rolled, unless the player names one
    bonus: Formula | None
    vs: Formula | None
    mods: Template | None


class Option(NamedTuple):
    """One button of a choice."""

    name: str
    when: Formula | None
    cost: Cost
    results: "list[Step]"


@dataclass(eq=False)
class Step:
    """One entry of a list of `results`."""

    place: str
    when: Formula | None = None
    on: tuple[str, ...] = ()
    to: str = ""
    dice: dict[str, tuple[str, Template]] = field(default_factory=dict)
    let: Amounts = field(default_factory=dict)
    damage: Template | None = None
    type: Template | None = None
    on_success: str = ""
    percent: Formula | None = None
    maximum: Formula | None = None
    dice_times: Formula | None = None
    explode: bool = False
    dice_only: bool = False
    least: int = 0
    least_face: Formula | None = None
    direct: bool = False
    inputs: Amounts = field(default_factory=dict)  # of the damage, or of the condition
    heal: Template | None = None
    change: Cost = field(default_factory=list)
    set: Cost = field(default_factory=list)
    stats: Amounts = field(default_factory=dict)
    gear: Amounts = field(default_factory=dict)
    recover: str = ""
    end: tuple[str, ...] = ()
    condition: str = ""  # its name
    value: Formula | None = None
    add: bool = False
    until: str = ""
    turns: Formula | None = None
    repeat: str = ""
    during: str = ""  # the key of the effect that it ends with
    push: Formula | None = None
    table: str = ""
    text: Template | None = None
    judge: str = ""
    roll: list[RollSpec] = field(default_factory=list)
    resist: list[RollSpec] = field(default_factory=list)
    results: "list[Step]" = field(default_factory=list)
    use: tuple[str, ...] = ()
    choice: list[Option] = field(default_factory=list)
    picks: Formula | None = None
    again: bool = False
    stop: bool = False
    cancel: bool = False
    joins: bool = False  # it only works out figures or adds damage, so the blow need not land before it


class Trigger(NamedTuple):
    """Results that an event sets off."""

    on: str
    when: Formula | None
    results: list[Step]


@dataclass(eq=False)
class Action:
    """Something that a character can do."""

    name: str
    key: str
    text: str = ""
    judge: str = ""
    tags: frozenset[str] = frozenset()
    known: Formula | None = None
    inputs: dict[str, Setting] = field(default_factory=dict)
    let: Amounts = field(default_factory=dict)
    refuse: list[tuple[Formula, str]] = field(default_factory=list)
    cost: Cost = field(default_factory=list)
    uses: Formula | None = None
    recover: Recovery = field(default_factory=dict)
    shares: str = ""  # the key that its uses are counted under, if not its own
    recharge: tuple[int, int] | None = None  # the least face, and the die's sides
    consumes: Template | None = None
    range: Formula | None = None
    reach: Formula | None = None
    targets: Formula | None = None
    times: Formula | None = None
    area: tuple[str, Formula, Formula | None] | None = None  # its shape, size and width
    affects: Formula | None = None
    attack: list[RollSpec] = field(default_factory=list)
    roll: list[RollSpec] = field(default_factory=list)
    resist: list[RollSpec] = field(default_factory=list)
    oppose: list[RollSpec] = field(default_factory=list)
    before: list[Step] = field(default_factory=list)
    results: list[Step] = field(default_factory=list)
    after: list[Step] = field(default_factory=list)
    use: tuple[str, ...] = ()
    holds: str = ""
    holds_when: Formula | None = None
    joins: str = ""  # a hold that is already there, with which its conditions end
    turns: Formula | None = None
    offer: Trigger | None = None

    @property
    def hostile(self) -> bool:
        """Whether it is for someone else, so that it asks for a target rather than falling on the actor."""
        rolled = self.attack or self.resist or self.oppose or self.use
        return bool(rolled or "hostile" in self.tags or any(each.damage for each in self.results))


class Influence(NamedTuple):
    """What a condition does to some rolls."""

    when: Formula | None
    mods: Template | None
    set: Amounts
    outcome: str
    kind: str  # of two bonuses or two penalties of one kind, only the larger counts


@dataclass(eq=False)
class Condition:
    """A condition, a trait or a state."""

    name: str
    key: str
    text: str = ""
    judge: str = ""
    tags: frozenset[str] = frozenset()
    when: Formula | None = None  # it is borne by whoever this holds for
    max: int = 0  # its highest value, where it has one
    inputs: dict[str, Setting] = field(default_factory=dict)
    includes: tuple[str, ...] = ()
    rolls: list[Influence] = field(default_factory=list)
    against: list[Influence] = field(default_factory=list)
    resisting: list[Influence] = field(default_factory=list)
    stats: Amounts = field(default_factory=dict)
    wards: dict[str, frozenset[str]] = field(default_factory=dict)  # by immune, resist and vulnerable
    forbids: frozenset[str] = frozenset()
    until: str = ""
    ends: Formula | None = None
    triggers: list[Trigger] = field(default_factory=list)
    out: bool = False
    turn: bool = False
    heals: bool = True


class Rest(NamedTuple):
    """One kind of rest."""

    name: str
    text: str
    includes: tuple[str, ...]
    refuse: list[tuple[Formula, str]]
    results: list[Step]


@dataclass
class Damage:
    """How damage and healing reach a character."""

    types: dict[str, str] = field(default_factory=dict)
    inputs: dict[str, Setting] = field(default_factory=dict)
    resisted: Formula | None = None
    vulnerable: Formula | None = None
    armour: Formula | None = None
    soak: list[RollSpec] = field(default_factory=list)
    results: list[Step] = field(default_factory=list)
    healing: list[Step] = field(default_factory=list)
    best_healing: Formula | None = None


IMMUNE = "immune"
WARDS = IMMUNE, "resistant", "vulnerable"
