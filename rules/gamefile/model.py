"""What a game file says, once it has been read. Dicts are by folded key, in the file's order."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rules.battle_map import Unit
from rules.gamefile.action_model import Condition, Damage, Recovery, Rest, RollSpec, Trigger
from rules.gamefile.dice_groups import Side
from rules.gamefile.formulas import Formula
from rules.gamefile.packs import Pack
from rules.tables import Table

RATING, VS, BONUS, DISTANCE = "rating", "vs", "bonus", "distance"
ATTACKING, NPC, ARMOUR = "attacking", "npc", "armor"
# What the table gives a formula. Each is 0 where it does not apply.
CIRCUMSTANCES = (
    DISTANCE,
    ATTACKING,
    "on self",
    "on map",
    "ally",
    "allies beside",
    "foes beside",
    "in combat",
    "own turn",
    "round",
)
FORCED = "!outcome"  # among a roll's given values: the place of the outcome that a condition imposes
ROLLED_WITH = "="  # among a roll's figures, before the key of the stat that it was made with
VALUE, LINKED = "value", "linked"  # in a stat's own `rating`
MAX_DICE, MAX_SIDES, MAX_CHAIN_LENGTH = 100, 1000, 50

Amounts = dict[str, Formula]  # by the key of a pool, an input or a group
Added = tuple[tuple[str, str], ...]  # a campaign's own skills, each with one of `skill_kinds`


class Stat(NamedTuple):
    """A stat on the sheet."""

    name: str
    group: str
    default: Formula
    min: Formula | None
    max: Formula | None
    optional: bool
    rating: Formula | None
    link: str
    rolled: bool
    short: tuple[str, ...]  # other names for it
    was: tuple[str, ...] = ()  # those of them that stored sheets may hold it under
    choices: tuple[str, ...] | None = None  # for a stat that is text: what it may be, or nothing for any words
    swaps: bool = False  # a stat of its link's group that is named beside it takes the link's place
    shown: Formula | None = None  # whether a sheet shows the value that is worked out for it
    mark: str = ""  # what may be typed beside its number


class Named(NamedTuple):
    """A formula with a name."""

    name: str
    formula: Formula


class Pool(NamedTuple):
    """Points that are spent and regained."""

    name: str
    max: Formula | None
    min: Formula
    start: Formula | None
    holder: str
    harm: bool
    own_max: bool
    short: tuple[str, ...] = ()
    was: tuple[str, ...] = ()
    optional: bool = False
    soft: bool = False
    reset: Formula | None = None
    recover: Recovery = {}

    @property
    def shared(self) -> bool:
        """Whether it is the campaign's, and not a character's."""
        return self.holder != "character"

    @property
    def formulas(self) -> list[Formula]:
        """Its maximum, minimum and start."""
        return [each for each in (self.max, self.min, self.start) if each]


class Input(NamedTuple):
    """A number that a roll takes in `mods`."""

    name: str
    default: Formula
    limits: tuple[int, int] | None  # None for `state`, which no one types


class Group(NamedTuple):
    """Some of a roll's dice, which are alike."""

    name: str
    count: Formula
    sides: Formula | None
    faces: tuple[Side, ...]
    explode: str
    kept: Formula | None  # the face that counts, where the others are shown as dropped
    mix: tuple[str, ...] = ()  # the earlier groups that it is made of, where it rolls no dice of its own


class Outcome(NamedTuple):
    """A flag is one too."""

    name: str
    when: Formula | None
    success: bool
    change: Amounts
    text: str
    final: bool
    damage_dice: int
    damage_times: int
    damage_share: int | None  # the percentage of damage that can be halved, for a target who resists with this


class Step(NamedTuple):
    """Something that may be done after the dice, such as a reroll."""

    name: str
    when: Formula | None
    cost: Amounts
    set: Amounts
    reroll_all: bool
    reroll: dict[str, tuple[Formula, Formula]]
    pick: Amounts
    add: Amounts
    keep_better: bool
    most: int = MAX_DICE  # how many dice of a group `reroll` takes

    @property
    def formulas(self) -> Iterator[Formula]:
        """All of its formulas."""
        yield from filter(None, [self.when])
        for amounts in (self.cost, self.set, self.pick, self.add):
            yield from amounts.values()
        for ends in self.reroll.values():
            yield from ends


@dataclass(eq=False)
class Roll:
    """One kind of roll."""

    name: str
    vs: Formula
    inputs: dict[str, Input]
    cost: Amounts
    dice: dict[str, Group]
    let: dict[str, Named]
    result: Formula | None
    outcomes: list[Outcome]
    flags: list[Outcome]
    after: list[Step]
    refuse: list[Named]  # the words, and when
    show: list[str]
    uses: list[str]  # the names that it is rolled with, where it must be given a rating
    open: bool
    notation: str  # the key of the state that is 1 when `what` is dice

    @property
    def judging(self) -> list[Formula]:
        """The formulas of its result, outcomes and flags."""
        return [each for each in (self.result, *(each.when for each in (*self.outcomes, *self.flags))) if each]

    @property
    def deciding(self) -> list[Formula]:
        """Those, and the formulas of its dice."""
        return [*self.judging, *(each for group in self.dice.values() for each in (group.count, group.sides) if each)]


@dataclass
class Combat:
    """How fights go."""

    initiative: str = ""
    initiative_roll: RollSpec | None = None  # which is made in its place
    interrupts: frozenset[str] = frozenset()  # the tags of actions that others may answer as they begin
    health: str = ""
    attack: str = ""
    dying: str = ""
    defence: Formula | None = None
    skill: str = ""
    unarmed: str = ""
    bonus: Formula | None = None
    extra_damage: Formula | None = None
    healing_clears: tuple[str, ...] = ()
    action: str = ""  # the one that a weapon is used with
    order: str = ""
    ties: Formula | None = None
    each_round: bool = False
    lowest_first: bool = False
    passes: int = 0
    deck: int = 0
    reshuffle: int = 0


class ReadyMade(NamedTuple):
    """A character or a foe that the file supplies."""

    name: str
    text: str
    stats: str
    gear: str


@dataclass(eq=False)
class GameFile:
    """A whole game."""

    name: str
    text: str = ""
    added: Added = ()
    guide: tuple[str, ...] = ()
    credit: str = ""
    suits: tuple[str, ...] = ()
    example: str = ""
    square: tuple[float, Unit] | None = None  # of a new map
    stats: dict[str, Stat] = field(default_factory=dict)
    derived: dict[str, Named] = field(default_factory=dict)
    pools: dict[str, Pool] = field(default_factory=dict)
    difficulties: dict[str, Named] = field(default_factory=dict)
    rolls: dict[str, Roll] = field(default_factory=dict)
    combat: Combat = field(default_factory=Combat)
    gear: dict[str, str] = field(default_factory=dict)  # by name
    characters: list[ReadyMade] = field(default_factory=list)
    foes: list[ReadyMade] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    variant: str = ""  # the one that was asked for
    variants: tuple[str, ...] = ()
    diagonals: str = ""
    space: Formula | None = None  # how many squares wide someone is
    unshown: set[str] = field(default_factory=set)  # the derived values that a sheet does not show
    gear_stats: dict[str, str] = field(default_factory=dict)  # the kind of each, by name
    entries: Pack | None = None  # its own actions, conditions and ready-made sheets
    packs: tuple[str, ...] = ()
    states: dict[str, Condition] = field(default_factory=dict)
    rests: dict[str, Rest] = field(default_factory=dict)
    triggers: list[Trigger] = field(default_factory=list)
    damage: Damage | None = None
    worth: Formula | None = None  # of one foe, against the budgets
    budgets: dict[str, Named] = field(default_factory=dict)  # of one character, from the lowest up

    @property
    def named(self) -> dict[str, str]:
        """The name of everything on a sheet."""
        return {key: each.name for part in (self.stats, self.derived, self.pools) for key, each in part.items()}

    def skill_kinds(self) -> dict[str, Stat]:
        """What an added skill may be modelled on: by its attribute where stats have links, and else by its group."""
        if linked := next((stat for stat in self.stats.values() if stat.link), None):
            group = self.stats[linked.link].group
            return {each.name: linked._replace(link=key) for key, each in self.stats.items() if each.group == group}
        return {stat.group.lower(): stat for stat in self.stats.values() if stat.rolled}


def maximum_key(pool: str) -> str:
    """The name by which formulas read a pool's maximum."""
    return f"{pool}max"


def modifier_key(stat: str) -> str:
    """The name by which formulas read what a stat adds to a roll."""
    return f"{stat}mod"


def share_key(group: str) -> str:
    """The name by which formulas read what a group of stats gave a rating."""
    return f"from{group}"
