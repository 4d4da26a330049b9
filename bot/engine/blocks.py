"""What a reply is made of. Each block gives its plain text, and knows whose figures it shows."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace
from typing_extensions import override

from rules.markup import bold, percent, shorten
from rules.modifiers import Sum
from rules.pools import Gauge
from rules.sheet import Sheet
from rules.tables import Value

BAR_CELLS = 8
FUDGE = 0  # as a face's sides


class Subject(Struct, frozen=True):
    """Whom a result is about."""

    id: str
    name: str
    owner: int | None = None

    @staticmethod
    def of(sheet: Sheet) -> "Subject":
        """That character, as they are called now."""
        return Subject(sheet.id, sheet.name, sheet.owner)

    @property
    def npc(self) -> bool:
        """Whether no player owns them."""
        return self.owner is None


SheetOrSubject = Sheet | Subject


class Block(Struct, tag=True, kw_only=True, omit_defaults=True):
    """A part of a reply with a look of its own. The journal holds its `tag`, which must never change."""

    hidden: bool = False  # it shows an NPC's figures, so it and its facts are for the GMs
    instead: str = ""  # what everyone reads in its place, when it is hidden
    for_gm: str = ""  # what the GMs read, where its own text would not say whose it is
    facts: dict[str, Any] = {}

    def lines(self) -> list[str]:
        """Its plain text."""
        raise NotImplementedError

    def for_gms(self) -> "Part":
        """It as the GMs read it."""
        return self.for_gm or replace(self, hidden=False)


Part = str | Block  # a string is a line of plain text


def lines_of(parts: Iterable[Part]) -> tuple[str, ...]:
    """The plain text of these parts."""
    return tuple(line for part in parts for line in ([part] if isinstance(part, str) else part.lines()))


class Face(NamedTuple):
    """One die as it fell, for a card to draw."""

    sides: int
    value: int
    kind: Literal["counted", "dropped", "special"] = "counted"


class TextBlock(Block, tag="Figures"):
    """A line of a character's numbers."""

    text: str = ""

    @override
    def lines(self) -> list[str]:
        return [self.text] if self.text else []


def about(who: SheetOrSubject | None, part: Part = "", /, **facts: Any) -> Block:
    """A line and facts that show a character's stats or pools. Of an NPC, only the GMs get them."""
    block = TextBlock(part) if isinstance(part, str) else part
    return replace(block, hidden=who is not None and who.npc, facts=block.facts | facts)


class Cost(TextBlock, tag="Cost"):
    """What was paid, and what is left."""


class Amount(TextBlock, tag="Amount"):
    """A line that tells dice, such as those of damage."""

    faces: list[Face] = field(default_factory=list)
    before: str = ""  # with `after`, the line around the faces
    after: str = ""


class Dice(TextBlock, tag="Dice"):
    """Free dice, whose faces are the news."""

    faces: list[Face] = field(default_factory=list)


class Note(TextBlock, tag="Note"):
    """Small print, which a card gives once however often it is said."""


class Prose(TextBlock, tag="Prose"):
    """A writer's own words, whose empty lines and quotes are kept."""


class GmOnly(TextBlock, tag="Unseen"):
    """What befell a hidden fighter. Not even a GM details button tells of it."""


class Spoiled(TextBlock, tag="Spoiled"):
    """The dice of a roll inside a spoiler, which only Details shows."""

    @override
    def lines(self) -> list[str]:
        return []


class Working(TextBlock, tag="Working"):
    """A line that would crowd a card. Once folded, it is behind Details."""

    brief: str = ""  # what a card has in its place
    folded: bool = False


class Roll(Block, tag="Roll"):
    """A check's dice, and what they came to."""

    faces: list[Face]
    dice: str  # the faces in the game's words
    working: str = ""  # what follows the dice and their sum. On one line with them, it starts with its own space
    chance: float | None = None
    lead: str = ""  # which of a command's rolls this is
    stacked: bool = False  # the working has a line of its own
    aside: str = ""  # what `dice` says that the faces do not, for a card that shows them in its place
    sum: Sum | None = None
    goal: str = ""  # how the number in `working` adds up
    why: str = ""  # what the difficulty is made of
    folded: bool = False  # a card leaves how it adds up, and the odds, to Details

    @property
    def odds(self) -> str:
        """The chance of success, to end a line with."""
        return "" if self.chance is None else f" · chance was {percent(self.chance)}"

    @property
    def result(self) -> str:
        """What the dice came to, without how."""
        return (bold(self.sum.total) if self.sum else "") + self.working

    @property
    def in_full(self) -> str:
        """All that follows the dice, but for the odds."""
        added = f"{self.sum.working} = " if self.sum and (self.sum.working or not self.stacked) else ""
        return added + self.result + (f" = {self.goal}" if self.goal else "") + (f" ({self.why})" if self.why else "")

    @override
    def lines(self) -> list[str]:
        dice, working = f"{self.lead}: {self.dice}" if self.lead else self.dice, self.in_full + self.odds
        return [dice, working] if self.stacked and working else [dice + working]


class Meter(Block, tag="Meter"):
    """One pool. A track of harm, or a pool with no maximum, has no bar."""

    label: str  # such as "Courage 2/3"
    value: int
    most: int | None
    harm: bool = False
    bearer: str = ""  # where several characters' are listed

    @staticmethod
    def of(gauge: Gauge, bearer: str = "") -> "Meter":
        """That pool as it stands."""
        value, most = gauge.value, gauge.max
        return Meter(gauge.label(value, most), value, most, gauge.rule.harm, bearer)

    @property
    def bar(self) -> str:
        """A bar of how full it is, if it has one."""
        if not self.most or self.harm:
            return ""
        cells = min(BAR_CELLS, max(self.most, self.value))
        filled = min(cells, max(0, -(-self.value * cells // max(self.most, self.value))))
        return "▰" * filled + "▱" * (cells - filled)

    @override
    def lines(self) -> list[str]:
        return [" · ".join(filter(None, [f"{self.bar} {self.label}".strip(), self.bearer]))]


class Harm(TextBlock, tag="Harm"):
    """Damage or healing as it reached someone, with the pool that it left."""

    name: str = ""
    meter: Meter | None = None


class Condition(TextBlock, tag="Condition"):
    """How someone is doing, in words that anyone may read."""

    name: str = ""
    now: str = ""
    changed: bool = False


def stat_words(stats: Mapping[str, Value]) -> str:
    """Stats as a line with commas between."""
    return ", ".join(key if value is True else f"{key} {value}" for key, value in stats.items() if value is not False)


class Section(Block, tag="Section"):
    """A group of a sheet's stats."""

    title: str
    stats: dict[str, Value]

    @override
    def lines(self) -> list[str]:
        return [f"{bold(self.title)} {stat_words(self.stats)}"]


class Bullets(Block, tag="Bullets"):
    """A titled list."""

    title: str
    entries: list[str]

    @override
    def lines(self) -> list[str]:
        return [bold(self.title), *(f"• {entry}" for entry in self.entries)]


class Event(Block, tag="Event"):
    """An entry in the history."""

    title: str
    dice: str
    faces: list[Face]
    byline: str

    @override
    def lines(self) -> list[str]:
        return list(filter(None, [self.title, self.dice, self.byline]))


class TrackerNote(NamedTuple):
    """A note on the tracker that would give an NPC's sheet away."""

    text: str
    instead: str = ""


class RosterRow(Struct):
    """One fighter on the tracker."""

    name: str
    npc: bool
    up: bool
    notes: list[str]
    effects: str
    health: Meter | None

    @staticmethod
    def of(
        sheet: Sheet, up: bool, notes: Iterable[str | TrackerNote], effects: str, health: Gauge | None
    ) -> "RosterRow":
        """That fighter's row. Everyone reads the tracker, so an NPC's figures stop here."""
        shown = (note if isinstance(note, str) else note.instead if sheet.npc else note.text for note in notes)
        meter = Meter.of(health) if health and not sheet.npc else None
        return RosterRow(shorten(sheet.name, 32), sheet.npc, up, list(filter(None, shown)), effects, meter)


class Roster(Block, tag="Roster"):
    """The tracker's fighters, in order."""

    rows: list[RosterRow]
    more: int = 0  # fighters left out

    @override
    def lines(self) -> list[str]:
        rows = ([f"▶ {bold(row.name)}" if row.up else row.name, *row.notes, row.effects] for row in self.rows)
        return [*(" · ".join(filter(None, row)) for row in rows), *([f"… and {self.more} more"] if self.more else [])]
