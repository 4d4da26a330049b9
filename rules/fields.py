"""Reading `fitness 3, vitality +1, rocky syndrome`, for sheets and for gear."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rules.dice import check_amount
from rules.markup import code, quoted
from rules.names import Names, fold, listed, new_name
from rules.refusal import Refusal
from rules.tables import Value

MAX_VALUE = 1_000_000
MAX_TEXT_LENGTH = 200
MAX_ENTRIES = 400  # more than a sheet holds, with its pools
_ITEM = re.compile(r'(?:"[^"\n]*"|“[^“”\n]*”|\([^()\n]*\)|\{[^{}\n]*\}|[^,;\n])+')
_NUMBER = re.compile(r"([+-]?) ?(\d{1,15})(?:[.,]0{1,2})?", re.ASCII)
_QUOTED_NAME = re.compile(r'["“]([^"”]+)["”]\s*[:=]?\s*(.*)')
_TRAILING_VALUE = re.compile(r"(.*?)\s+([+\-−–]?\s?(?:\d|[dD]\d).*)|(.*?[^\W\d])([+\-−–]?\d+(?:/\d+)?)")
_TRUTH = dict.fromkeys(("yes", "y", "true", "on", "x", "1"), True) | dict.fromkeys(
    ("no", "n", "false", "off", "0"), False
)
REMOVED = "none"

Kind = Literal["number", "flag", "flag or number", "flag or text", "text", "dice", "pair", "pool", "any"]


@dataclass(frozen=True)
class Field:
    """A stat that a game knows. `id` is also how it is shown and typed."""

    id: str
    kind: Kind = "number"
    aliases: tuple[str, ...] = ()
    default: Value | None = None
    limits: tuple[int, int] = (-MAX_VALUE, MAX_VALUE)
    choices: Names[str] | None = None  # what a text field may hold
    group: str = ""  # the heading that it is shown under
    always_shown: bool = False  # on the card even at its default
    refusal: str = ""  # for a name that the game has dropped: why, and what to use
    signed: bool = False  # a bonus, written as +2 although it is never negative
    mark: str = ""  # what may be written beside its number, as in d8 or 60%

    @property
    def written_with_a_sign(self) -> bool:
        """Then a signed value sets it. To any other number, a signed value is a change."""
        lowest = self.limits[0]
        return self.signed or ("number" in self.kind and lowest < 0 and (lowest > -MAX_VALUE or self.default == 0))


class Entry(NamedTuple):
    """One stat that was typed, with its value."""

    field: Field
    value: Value | None  # None removes it
    maximum: int | None = None  # pools only
    new: bool = False  # a custom name, not seen before


def whole_number(text: str) -> int | None:
    """`3`, `+3`, `3.0` or `-3`, with any kind of minus, as a number, else None."""
    match = _NUMBER.fullmatch(unicodedata.normalize("NFKC", text).strip().replace("−", "-").replace("–", "-"))
    return int(match[1] + match[2]) if match else None


def stat_items(text: str) -> list[str]:
    """The different items of a line of stats. Refuses too many."""
    items = list(dict.fromkeys(split_items(text)))
    if len(items) > MAX_ENTRIES:
        raise Refusal(f"One line holds at most {MAX_ENTRIES} stats.")
    return items


def typed_number(text: str) -> int | None:
    """The whole number in a form's field, or None if it was left empty. Refuses anything else."""
    number = whole_number(text)
    if text and number is None:
        raise Refusal(f"{quoted(text)} is not a whole number.")
    return number


def truth(text: str) -> bool | None:
    """A word or figure for yes or no, else None."""
    number = whole_number(text)
    return _TRUTH.get(text.strip().casefold() if number is None else str(number))


def text_of(value: object) -> str:
    """A value as it is typed."""
    return ("yes" if value else "no") if isinstance(value, bool) else "" if value is None else str(value)


def split_items(text: str) -> list[str]:
    """Splits at commas, semicolons and line ends that are outside quotes and brackets."""
    return [item for match in _ITEM.findall(text) if (item := " ".join(match.split()))] if text else []


class Fields:
    """The names that a line may use: a game's own, and the custom ones that a sheet or item already has."""

    def __init__(self, known: Iterable[Field]) -> None:
        self.by_id = {field.id: field for field in known}
        self.names = Names("stat", (((field.id, *field.aliases), field) for field in self.by_id.values()))

    def parse(self, text: str, custom: Iterable[Field] = ()) -> list[Entry]:
        """Reads a line of stats, or refuses."""
        own = {fold(field.id): field for field in custom}
        entries: dict[str, Entry] = {}
        for item in stat_items(text):
            entry = self._entry(item, own)
            if entries.setdefault(fold(entry.field.id), entry) != entry:
                raise Refusal(f"{entry.field.id.capitalize()} is given twice, with different values.")
        return list(entries.values())

    def keeping_commas(self, text: str, custom: Iterable[Field] = ()) -> str:
        """A form's lines, with the text after a colon put in quotes, so that `parse` keeps its commas."""
        own, lines = {fold(field.id): field for field in custom}, text.split("\n")
        for place, line in enumerate(lines):
            match = re.fullmatch(r'([^:,;]+):\s*([^"“\s].*)', line.strip())
            if not match or len(pieces := split_items(match[2])) < 2:
                continue
            field = self.names.exact(match[1]) or own.get(fold(match[1])) or Field("", "any")
            is_figure = re.fullmatch(r"[\d\sdD+\-−/*.]+", pieces[0]) or truth(pieces[0]) is not None
            is_text = field.kind == "text" or (field.kind in ("any", "flag or text") and not is_figure)
            if is_text and not field.choices:
                words = re.sub('["“”]', "", match[2])
                lines[place] = f'{match[1]}: "{words}"'
        return "\n".join(lines)

    def entry(self, name: str, value: str, custom: Iterable[Field] = ()) -> Entry:
        """One name and its value, already apart, as in a file's columns."""
        return self._entry(" ".join(f"{name}: {value}".split()), {fold(field.id): field for field in custom})

    def named(self, name: str, custom: Iterable[Field] = ()) -> Field | None:
        """The known or custom stat that a line means by this name."""
        bare = name.strip('"“”')
        field = self.names.exact(bare) or next((each for each in custom if fold(each.id) == fold(bare)), None)
        return field or (self._shortened(name) if bare == name and not re.search(r"[:=]| \d", name) else None)

    def knows_most(self, text: str) -> bool:
        """Whether a line reads as these stats, rather than as prose or as some other kind."""
        try:
            entries = self.parse(text)
        except Refusal:
            return False
        return bool(entries) and 2 * sum(entry.new for entry in entries) <= len(entries)

    def typed(self, name: str, value: Value) -> str:
        """The item that `parse` reads back as this name and value."""
        if self.is_custom(name) and (not re.fullmatch(r"[^\W\d]+", name) or self._resembles(name)):
            name = f'"{name}"'
        if isinstance(value, bool):
            return name
        plain = isinstance(value, int) or re.fullmatch(r"[\w/+* -]+", value)
        return f"{name}: {value}" if plain else f'{name}: "{value}"'

    def is_custom(self, name: str) -> bool:
        """Whether a name is not one of the game's own."""
        return name not in self.by_id or bool(self.by_id[name].refusal)

    def _resembles(self, name: str) -> bool:
        return bool(self.names.typos(name) or self.names.complete(name))

    def _entry(self, item: str, own: dict[str, Field]) -> Entry:
        if match := _QUOTED_NAME.fullmatch(item):
            name, value = match[1], match[2]
            field = self.names.exact(name)
            if field is None or field.refusal:  # quotes keep a name that the game has dropped
                field = own.get(fold(name))
        else:
            name, value = self._apart(item, own)
            field = self.names.exact(name) or own.get(fold(name)) or self._shortened(name)
            field = own.get(fold(name), field) if field and field.refusal else field
        if field is None:
            custom = new_name(re.sub('["“”]', "", name), "stat's name").lower()
            return _read(Field(custom, "any"), value)._replace(new=True)
        return _read(field, value)

    def _apart(self, item: str, own: dict[str, Field]) -> tuple[str, str]:
        if match := re.fullmatch(r'([^:="“]*?)\s*[:=]\s*(.*)', item):
            return match[1], match[2]
        for name, value in _splits(item):
            field = self.names.exact(name) or own.get(fold(name))
            # "range finding 2" is a new skill, but "range far" is a bad value for range.
            if field and ("text" in field.kind or not re.match(r"\(?[^\W\d]{2}.*\d", value)):
                return name, value
        match = _TRAILING_VALUE.fullmatch(item)
        name, value = (match[1] or match[3], match[2] or match[4]) if match else (item, "")
        if not re.search(r"[^\W\d]", name):
            raise Refusal(f"{quoted(item)} needs a name before it, as in {code('name 3')}.")
        return name, value

    def _shortened(self, name: str) -> Field | None:
        if typos := self.names.typos(name):
            keep = code(f'"{name}"')
            raise Refusal(f"Did you mean {listed(typos)}? To keep {quoted(name)} as a new stat, write {keep}.")
        return self.names.get(name) if len(fold(name)) >= 3 else None


def _splits(item: str) -> Iterator[tuple[str, str]]:
    words = item.split(" ")
    for count in range(min(len(words), 8), 0, -1):
        if words[count - 1] not in ("-", "–"):  # folding would swallow the sign of "edge - 1"
            yield " ".join(words[:count]), " ".join(words[count:])


def _read(field: Field, text: str) -> Entry:
    if field.refusal:
        raise Refusal(field.refusal)
    word = text.casefold()
    if word == REMOVED and not (field.choices and field.choices.exact(word)):
        return Entry(field, None)
    takes_flag = field.kind == "flag" or (
        (field.kind.startswith("flag") or field.kind == "any") and whole_number(word) is None
    )
    if takes_flag and (flag := truth(word or "yes")) is not None:
        return Entry(field, flag or None)
    match field.kind:
        case "flag":
            raise Refusal(
                f"{field.id.capitalize()} takes no value. Write {code(field.id)} or {code(field.id + ' no')}."
            )
        case "number" if field.limits == (0, 1) and not word:  # a game file's way to say a flag
            return Entry(field, 1)
        case "number" | "flag or number":
            return Entry(field, _number(field, text))
        case "pool":
            value, slash, maximum = text.partition("/")
            return Entry(field, _number(field, value), _number(field, maximum) if slash else None)
        case "pair":
            return Entry(field, _pair(field, text))
        case "dice":
            return Entry(field, _dice(field, text))
        case "any" if whole_number(text) is not None:
            return Entry(field, _number(field, text))
        case "any" if re.fullmatch(r"\d+ ?/ ?\d+", text):
            return _read(Field(field.id, "pool"), text)
        case "any" if re.match(r"[+-]?\d+(\.\d+$|\s+[^\W\d].*\d)", text):
            return Entry(field, _number(field, text))
    return Entry(field, _text(field, text))


def _number(field: Field, text: str) -> int:
    number = whole_number(text.lower().removeprefix(field.mark).removesuffix(field.mark))
    low, high = field.limits
    if number is None:
        given = f", not {quoted(text)}" if text.strip() else ""
        meant = re.search(r"\d{1,6}", text)  # as in d8 or 60%
        example = code(f"{field.id} {min(max(int(meant[0]) if meant else 3, low), high)}")
        raise Refusal(
            f"{field.id.capitalize()} takes a whole number{given}. Write {example}, with commas between stats."
        )
    if not low <= number <= high:
        raise Refusal(f"{field.id.capitalize()} goes from {low:,} to {high:,}, not {number:,}.")
    return number


def _pair(field: Field, text: str) -> str:
    first, slash, second = text.partition("/")
    if not slash:
        raise Refusal(f"{field.id.capitalize()} takes two numbers, as in {code(field.id + ' 5/10')}.")
    return f"{_number(field, first)}/{_number(field, second)}"


def _dice(field: Field, text: str) -> str:
    number = whole_number(text)
    amount = _text(field, text) if number is None else str(_number(field, text))
    try:
        check_amount(amount)
    except Refusal as refusal:
        raise Refusal(f"{field.id.capitalize()} takes dice or a number, as in {code('2d6+1')}. {refusal}") from None
    return amount


def _text(field: Field, text: str) -> str:
    words = re.sub('["“”]', "", text).strip()
    if not words:
        raise Refusal(f"{field.id.capitalize()} needs a value after it.")
    if len(words) > MAX_TEXT_LENGTH:
        raise Refusal(f"{field.id.capitalize()} holds at most {MAX_TEXT_LENGTH} characters.")
    return field.choices.find(words) if field.choices else words
