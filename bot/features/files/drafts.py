"""A character as a file describes it, and making a sheet of that by the rules for typed input."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.engine.files.reading import located
from bot.features.files.checking import check_effects, check_notes
from bot.features.files.stat_cells import GEAR_HEADING, NAME_HEADINGS, read_cell, read_yes
from rules.editing import add_item, apply_entries, equip
from rules.fields import Entry, split_items
from rules.markup import code, quoted
from rules.names import fold, new_name
from rules.refusal import Refusal
from rules.sheet import Effect, Sheet
from rules.sheet_rules import SheetRules
from rules.tables import Value

NPC, NO_STATS = "npc", "none"
_MENTION = re.compile(r"<@!?(\d{1,19})>")
_NAME_AND_STATS = re.compile(r"([^(:]+)(?:\((.*)\)|:(.*))")


class Cell(NamedTuple):
    place: str
    heading: str
    text: str


@dataclass
class Gear:
    place: str
    name: str = ""
    stats: str | None = None  # None lets the name be shortened, as in /gear add
    equipped: bool | None = None  # None equips it if it can be
    state: dict[str, Value] = field(default_factory=dict)


@dataclass
class Draft:
    place: str
    cells: list[Cell] = field(default_factory=list)
    gear: list[Gear] = field(default_factory=list)
    effects: dict[str, Effect] = field(default_factory=dict)
    state: dict[str, Value] = field(default_factory=dict)
    whole: bool = False  # it speaks for the effects and the game's notes too
    portrait: bytes | None = None


class Drafted(NamedTuple):
    place: str
    sheet: Sheet  # with no id or owner yet
    player: int | str  # a member's id, NPC, a name that cannot be looked up, or ""
    custom: list[str]
    whole: bool
    portrait: bytes | None


def drafted(rules: SheetRules, draft: Draft, name: str | None = None) -> Drafted:
    own, entries, gear = _sorted_out(rules, draft)
    with located(draft.place):
        if not (name := name or own.get("name")):
            raise Refusal(f"the character has no {code('name')}.")
        sheet = Sheet("", new_name(name), effects=draft.effects, state=draft.state)
        check_effects(rules, sheet.effects)
        check_notes(rules, sheet.state)
        player = _player(own)
        stats = [entry for entry, _, _ in entries if entry.field.kind != "pool"]
        apply_entries(rules, sheet, stats, creating=True)
    for each in gear:
        with located(each.place):
            _add_gear(rules, sheet, each)
    for entry, left, place in entries:  # last, since a maximum may follow from stats and gear
        if entry.field.kind == "pool":
            with located(place):
                _set_pool(rules, sheet, entry, left)
    return Drafted(
        draft.place,
        sheet,
        player,
        [entry.field.id for entry, _, _ in entries if entry.new and entry.value is not None],
        draft.whole,
        draft.portrait,
    )


def _sorted_out(rules: SheetRules, draft: Draft) -> tuple[dict[str, str], list[tuple[Entry, bool, str]], list[Gear]]:
    own: dict[str, str] = {}
    entries: dict[str, tuple[Entry, bool, str]] = {}
    listed: list[Gear] = []
    numbered: dict[int, Gear] = {}
    # The game comes first, as another game's stats would only be refused one by one.
    for place, heading, text in sorted(draft.cells, key=lambda cell: fold(cell.heading) != "game"):
        key, read = "name" if fold(heading) in NAME_HEADINGS else fold(heading), []
        with located(place):
            if key == "game" and text and fold(text) != rules.game:
                raise Refusal(f"that sheet is for {quoted(text)}, and this campaign plays {quoted(rules.game)}.")
            if not text:
                continue
            if key in ("name", "game", "player", NPC):
                if own.setdefault(key, text) != text:
                    raise Refusal(f"{quoted(heading)} is given twice, with different values.")
            elif key in ("gear", "equipment"):
                listed += [_listed_gear(rules, place, item) for item in split_items(text)]
            elif match := GEAR_HEADING.fullmatch(key):
                gear = numbered.setdefault(int(match[1]), Gear(place))
                if match[2] == "equipped":
                    gear.equipped = read_yes(text, heading)
                elif match[2]:
                    gear.stats, gear.place = "" if fold(text) == NO_STATS else text, place
                else:
                    gear.name = text
            elif key == "stats":
                read = [(entry, False) for entry in rules.fields.parse(text)]
            else:
                read = [read_cell(rules.fields, heading, text)]
            for entry, left in read:
                if entries.setdefault(fold(entry.field.id), (entry, left, place))[0] != entry:
                    raise Refusal(f"{quoted(entry.field.id)} is given twice, with different values.")
    return own, list(entries.values()), [*draft.gear, *(numbered[key] for key in sorted(numbered)), *listed]


def _player(own: dict[str, str]) -> int | str:
    player = own.get("player", "")
    if fold(player) == NPC or read_yes(own.get(NPC, ""), NPC):
        return NPC
    mention = _MENTION.fullmatch(player)
    return int(mention[1]) if mention and 0 < int(mention[1]) < 2**63 else player


def _listed_gear(rules: SheetRules, place: str, item: str) -> Gear:
    """`Knife (damage 1d6)`, or a name alone, which in a game's tables may have brackets of its own."""
    match = None if rules.listed_gear.exact(item) else _NAME_AND_STATS.fullmatch(item)
    return Gear(place, match[1].strip(), match[2] or match[3]) if match else Gear(place, item)


def _add_gear(rules: SheetRules, sheet: Sheet, gear: Gear) -> None:
    if not gear.name:
        raise Refusal("an item has no name.")
    check_notes(rules, gear.state)
    item, _ = add_item(rules, sheet, gear.name, "" if gear.stats is None else f"{gear.stats},")
    item.state |= gear.state
    if gear.equipped is not False and item.kind and not rules.obstacle(sheet, item):
        equip(rules, sheet, item)


def _set_pool(rules: SheetRules, sheet: Sheet, entry: Entry, left: bool) -> None:
    if left:
        rules.pool(sheet, entry.field.id).set(int(entry.value or 0))
    apply_entries(rules, sheet, [] if left else [entry], creating=True)
