"""What a use case answers. All text is plain, with emphasis from rules.markup; the gateway escapes and fits it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import InitVar, dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar

from msgspec import Struct

from bot.engine.blocks import Block, Part, Roll, SheetOrSubject, TextBlock, about, lines_of
from bot.engine.use_case import Call
from bot.store.campaigns import Campaign
from rules.names import fold
from rules.refusal import Refusal

MAX_CHOICES, MAX_BOXES, MAX_INPUTS = 25, 10, 5
ROW_BUTTONS = 5
_PHONE_LINE, _BUTTON_MARGIN = 35, 4  # in letters of a button's label

Tone = Literal["plain", "good", "bad", "dramatic", "refused"]


@dataclass
class Button:
    """A button, and the call that pressing it makes."""

    label: str
    call: Call  # it checks for itself who pressed
    style: Literal["plain", "primary", "danger"] = "plain"
    custom_id: str = ""  # filled in by the runner
    row: int = 0  # a change from the button before starts a new row
    of_turn: bool = False  # it comes from the combat as it stands, and not from what the reply tells
    behind_more: bool = False  # a card leaves it to its More button


def phone_lines(buttons: Iterable[Button]) -> list[int]:
    """How many of these buttons a phone puts on each line."""
    lines, room = [0], _PHONE_LINE
    for button in buttons:
        width = len(button.label) + _BUTTON_MARGIN
        if lines[-1] == ROW_BUTTONS or (lines[-1] and width > room):
            lines, room = [*lines, 0], _PHONE_LINE
        lines[-1], room = lines[-1] + 1, room - width
    return lines


class Choice(NamedTuple):
    """One entry of a menu."""

    label: str
    value: str


@dataclass
class Menu:
    """A select menu. The value picked becomes the call's `option`."""

    label: str
    call: Call
    option: str
    choices: list[Choice]
    custom_id: str = ""


class Input(NamedTuple):
    """One field of a form."""

    option: str
    label: str
    value: str = ""
    long: bool = False
    choices: Sequence[Choice] = ()  # with these it is picked from, not typed
    several: bool = False  # any number may be picked, and their values come one a line
    required: bool = False
    hint: str = ""

    @property
    def chosen(self) -> list[str]:
        """The values that are picked at first."""
        return self.value.splitlines()


@dataclass
class Form:
    """A modal form. What is typed or picked in each input becomes that option of the call."""

    title: str
    call: Call
    inputs: list[Input]
    custom_id: str = ""


class File(NamedTuple):
    """An attachment."""

    name: str  # a .png or a .webp is shown in the reply
    data: bytes


class FightChange(NamedTuple):
    """What a command changed that a live tracker may show."""

    campaign: Campaign
    channel_ids: frozenset[int]
    sheet_ids: frozenset[str]  # who may be fighting in other channels
    new_tracker: bool  # the reply is its channel's tracker from now on


class Facts(dict[str, Any]):
    """Facts that anyone may have. Those that show a character's figures go through `about`."""


class Headline(NamedTuple):
    """A reply's outcome, in a few words."""

    text: str
    tone: Tone = "plain"


class Result(Struct, frozen=True):
    """Something that happened, as numbers and ids. Rules return these, and a reply is drawn from them afterwards.

    One that has a `tag` is kept in the journal for later reactions, so its tag and fields must stay readable.
    """

    def describe(self) -> "Iterable[Content]":
        """Its lines, facts and buttons, and any results that it is made of."""
        return ()


Content = Part | Facts | Headline | Button | Menu | Result
Results = list[Content]  # prose that has no structure stays a string among them
R = TypeVar("R", bound=Result)


def last_of(kind: type[R], results: Iterable[Content]) -> R | None:
    """The latest result of that kind."""
    return next((each for each in reversed(list(results)) if isinstance(each, kind)), None)


class FromMap(Result, frozen=True):
    """What the battle map gave a roll, such as a distance or cover. A reply gathers these into one last line."""

    notes: Sequence[str]


@dataclass
class Reply:
    """What a use case answers: a headline, lines, facts and controls."""

    headline: str = ""  # the outcome
    said: InitVar[Iterable[Content]] = ()
    facts: dict[str, Any] = field(default_factory=dict)
    tone: Tone = "plain"
    footer: str = ""
    buttons: list[Button] = field(default_factory=list)
    menus: list[Menu] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    picture: Callable[[], bytes] | None = None  # draws a PNG, which the runner does off the loop, after the commit
    form: Form | None = None
    private: bool = False  # a use case may make a reply more private than it declared, never less
    edit: bool = False  # replaces the message whose button was pressed
    pings: list[int] = field(default_factory=list)
    tracker: bool = False  # retires the channel's last tracker
    supersedes: "tuple[int, Reply] | None" = None  # an earlier message of this channel, and what is left of it
    fight_change: FightChange | None = None
    more: Button | None = None  # opens what the card has no room for
    line: str = ""  # the whole of its card, without buttons, where one line will do
    again: dict[str, Any] | None = None  # offers Roll again, with these options changed
    gm_facts: dict[str, Any] = field(default_factory=dict)  # null for a player
    journalled: "Reply | None" = None  # what the history shows, where that is not this reply
    for_table: "Reply | None" = None  # of a private reply: what everyone is told, in a message of its own
    each: "dict[str, Reply]" = field(default_factory=dict)  # of a command for several: what it is made of, by id
    subject: str = ""  # who and what the headline is about
    portrait: bytes | None = None  # a small WebP, shown as a thumbnail
    other_tabs: list[Part] = field(default_factory=list)  # what is a tap away in Discord, and the console prints too
    parts: list[Part] = field(init=False, default_factory=list)
    results: list[Result] = field(init=False, default_factory=list)  # all that it was drawn from

    def __post_init__(self, said: Iterable[Content]) -> None:
        self.say(*said)

    @property
    def ok(self) -> bool:
        """Whether it is not a refusal."""
        return self.tone != "refused"

    @property
    def title(self) -> str:
        """Its subject and headline."""
        return f"{self.subject}: {self.headline}" if self.subject else self.headline

    @property
    def visible_parts(self) -> list[Part]:
        """What its readers see. A renderer reads this, and never `parts`."""
        seen = (part if isinstance(part, str) or not part.hidden else part.instead or None for part in self.parts)
        return [part for part in seen if part is not None]

    @property
    def gm_parts(self) -> list[Part]:
        """The GMs' share, which is behind a button in a public reply."""
        return [part.for_gms() for part in self.parts if isinstance(part, Block) and part.hidden]

    @property
    def lines(self) -> tuple[str, ...]:
        """What its readers see, as plain text."""
        return lines_of(self.visible_parts)

    @property
    def gm_lines(self) -> tuple[str, ...]:
        """The GMs' share, as plain text."""
        return lines_of(self.gm_parts)

    def show_gm_parts(self) -> None:
        """Puts the GMs' share in its place among the rest. For a reply that only a GM reads."""
        parts, self.parts = self.parts, []
        for part in parts:
            if isinstance(part, str) or not part.hidden:
                self.parts.append(part)
            else:  # a roll says all that its stand-in does
                self.parts += filter(None, ["" if isinstance(part, Roll) else part.instead, part.for_gms()])

    def controls(self) -> Iterator[Button | Menu | Form]:
        """Its buttons, menus and form."""
        yield from self.buttons
        yield from self.menus
        if self.form:
            yield self.form
        if self.more:
            yield self.more

    def say(self, *contents: Content) -> None:
        """Adds lines, facts and buttons, or the results that they are drawn from."""
        for each in contents:
            match each:
                case str() | Block():
                    self._add_part(each)
                case Result():
                    self.results.append(each)
                    self.say(*each.describe())
                case Facts():
                    self.facts |= each
                case Headline():
                    self.headline, self.tone = each
                case Button():
                    self.buttons.append(each)
                case Menu():
                    self.menus.append(each)

    def _add_part(self, part: Part) -> None:
        if isinstance(part, Block):
            (self.gm_facts if part.hidden else self.facts).update(part.facts)
        if not isinstance(part, TextBlock) or part.text or part.instead:
            self.parts.append(part)

    @property
    def map_notes(self) -> list[str]:
        """What the battle map gave its rolls."""
        return list(dict.fromkeys(note for each in self.results if isinstance(each, FromMap) for note in each.notes))

    def about(self, who: SheetOrSubject | None, part: Part = "", /, **facts: Any) -> None:
        """Says what shows a character's stats or pools. Of an NPC, only the GMs get it."""
        self._add_part(about(who, part, **facts))

    def for_gms(self, *lines: str) -> None:
        """Adds lines that only the GMs read."""
        self.say(*(TextBlock(line, hidden=True) for line in lines))

    def ping(self, *sheets: SheetOrSubject, but: int) -> None:
        """Notifies these characters' players, except the user `but`."""
        self.pings = sorted({*self.pings, *(sheet.owner for sheet in sheets if sheet.owner)} - {but})

    def paged(self, page: int, pages: int, turn_to: Callable[[int], Call]) -> None:
        """Adds the page number, and buttons to turn it."""
        if pages > 1:
            self.footer = " · ".join(filter(None, [self.footer, f"page {page} of {pages}"]))
            self.buttons += [Button("Previous page", turn_to(page - 1))] if page > 1 else []
            self.buttons += [Button("Next page", turn_to(page + 1))] if page < pages else []

    def absorb(self, other: "Reply") -> None:
        """Takes in another reply's words, but not its facts or buttons."""
        self.parts += filter(None, [other.title, *other.parts])
        self.results.append(FromMap(other.map_notes))


class RefusalWithButtons(Refusal):
    """A refusal that offers a way on."""

    def __init__(self, text: str, *buttons: Button) -> None:
        super().__init__(text)
        self.buttons = list(buttons)


def input_ids(titles: Iterable[str], taken: Iterable[str]) -> dict[str, str]:
    """An id for each title: its folded form, unless that means something else. Folding never gives a hyphen."""
    used, ids = {*taken, "", "secret", "mods"}, {}
    for number, title in enumerate(titles, 1):
        ids[title] = fold(title) if fold(title) not in used and len(fold(title)) <= 50 else f"group-{number}"
        used.add(ids[title])
    return ids


def menus(label: str, call: Call, option: str, choices: list[Choice], most: int = 4) -> list[Menu]:
    """As many menus as the choices need, up to `most`."""
    starts = range(0, min(len(choices), most * MAX_CHOICES), MAX_CHOICES)
    pages = (choices[start : start + MAX_CHOICES] for start in starts)
    return [Menu(f"{label}, from {page[0].label}" if n else label, call, option, page) for n, page in enumerate(pages)]
