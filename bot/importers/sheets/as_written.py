"""Spreadsheets as people write them: `Max HP`, `Armor Class`, `17 (+3)`, or a skill of `+2`."""

import re
from collections.abc import Sequence

from bot.importers.creatures.figures import class_levels
from bot.importers.creatures.model import ABILITIES
from bot.importers.sheets.drafts import Cell, Draft
from bot.importers.sheets.stat_cells import field_named, is_the_games, pool_cell
from rules.fields import Field, truth, whole_number
from rules.gamefile.gear import ARMOUR
from rules.gamefile.sheets import FileRules
from rules.markup import code, quoted
from rules.names import fold
from rules.sheet_rules import SheetRules

_SAME = {"hitpoints": "hp", "hitpoint": "hp", "hitpts": "hp", "armorclass": "ac", "lvl": "level", "lv": "level"}
_SAME |= {"proficiencybonus": "proficiency", "profbonus": "proficiency", "prof": "proficiency", "pb": "proficiency"}
_SAME |= {"initiative": "initiative bonus", "init": "initiative bonus", "spellsavedc": "spell dc", "challenge": "cr"}
_SAME |= {"spellattackbonus": "spell attack", "challengerating": "cr", "experience": "xp", "experiencepoints": "xp"}
_SAME |= {"resistances": "resistant", "immunities": "immune", "vulnerabilities": "vulnerable", "health": "hp"}
_MAX, _NOW, _TOTAL = "max", "now", "total"
_AFFIXES = (
    (re.compile(r"(?:max(?:imum)?|total)(.+)|(.+?)(?:max(?:imum)?|total)"), _MAX),
    (re.compile(r"(?:current|curr|cur)(.+)|(.+?)(?:current|now|left|remaining)"), _NOW),
    (re.compile(r"(.+?)(?:mod|modifier|bonus)"), _TOTAL),
    (re.compile(r"(.+?)(?:score|skill|value)"), ""),
)
_ANNOTATED = re.compile(r"([+\-−–]?\d{1,6})(?: ?(?:ft\.?|feet|%|hp)| ?[(\[]([^()\[\]]{1,80})[)\]])", re.IGNORECASE)
_TRAINING = {"p": 1, "prof": 1, "proficient": 1, "trained": 1, "e": 2, "expert": 2, "expertise": 2}
_MOST_FOR_A_MODIFIER, _LEAST_FOR_A_SCORE, _MAX_TOTAL = 5, 8, 40


def is_exported(draft: Draft) -> bool:
    """Whether it is headed as the bot heads its own files, whose every cell is taken as it stands."""
    headings = [cell.heading for cell in draft.cells]
    return "game" in headings and all(each == each.lower() for each in headings)


def understand(rules: SheetRules, drafts: Sequence[Draft]) -> None:
    """Rewrites the drafts' cells as the game takes them, and notes whatever could have meant something else."""
    drafts = [draft for draft in drafts if not is_exported(draft)]
    for draft in drafts:
        _rename(rules, draft)
        _armour(rules, draft)
        _classes(rules, draft)
    if isinstance(rules, FileRules):
        _totals(rules, drafts)


def _field(rules: SheetRules, heading: str) -> Field | None:
    names = (name for name in (heading, _SAME.get(fold(heading), "")) if name and is_the_games(rules.fields, name))
    return next((field_named(rules.fields, name) for name in names), None)


def meant(rules: SheetRules, heading: str) -> tuple[Field | None, str]:
    """The game's stat or pool that a heading is about, and which of its figures that is."""
    if heading.startswith('"'):
        return _field(rules, heading), ""
    key = re.sub(r"[():]", "", fold(heading)).replace("savingthrow", "save")
    if field := _field(rules, heading) or (key and _field(rules, key)):
        return field, ""
    for pattern, role in _AFFIXES:
        if (found := pattern.fullmatch(key)) and (field := _field(rules, found[found.lastindex or 0])):
            fits = _has_total(rules, field) if role == _TOTAL else (field.kind == "pool") == bool(role)
            if fits:
                return field, role
    return None, ""


def _has_total(rules: SheetRules, field: Field) -> bool:
    """Whether what the stat adds to a roll is not its value, as with a score or a rank."""
    stat = rules.file.stats.get(fold(field.id)) if isinstance(rules, FileRules) else None
    return bool(stat and stat.rating and field.limits[0] >= 0)


def _rename(rules: SheetRules, draft: Draft) -> None:
    cells, parts = list[Cell](), dict[str, dict[str, Cell]]()
    direct = {
        field.id
        for cell in draft.cells
        if cell.text and is_the_games(rules.fields, cell.heading) and (field := _field(rules, cell.heading))
    }
    for cell in draft.cells:
        field, role = meant(rules, cell.heading) if cell.text else (None, "")
        renamed = field is not None and not is_the_games(rules.fields, cell.heading)
        if field is None or (renamed and not role and field.id in direct):
            cells.append(cell)
            continue
        cell = cell._replace(heading=field.id if renamed else cell.heading, text=_bare(field, cell.text, role))
        if role == _TOTAL and (total := whole_number(cell.text)) is not None:
            draft.totals[field.id] = total
        elif field.kind == "pool" and role not in parts.setdefault(field.id, {}):
            parts[field.id][role] = cell
        elif role != _TOTAL:
            cells.append(
                cell._replace(optional=cell.optional or (renamed and field.kind != "pool" and field.id != "ac"))
            )
    draft.cells = cells + [cell for given in parts.values() for cell in _joined(given)]


def _bare(field: Field, text: str, role: str) -> str:
    """Without a unit, or what is in brackets. Of a score and its modifier, the one that the stat holds."""
    found = _ANNOTATED.fullmatch(text) if field.kind in ("number", "pool") else None
    if not found:
        return text
    pair = [each for each in found.groups() if each and whole_number(each) is not None]
    signed = role == _TOTAL or (field.id in ABILITIES.values() and field.written_with_a_sign)
    return next((each for each in pair if each[0].isdecimal() != signed), pair[0])


def _joined(given: dict[str, Cell]) -> list[Cell]:
    """A pool's columns as one."""
    most, now = given.get(_MAX) or given.get(""), given.get(_NOW) or (given.get("") if _MAX in given else None)
    if most and now and None not in (whole_number(most.text), whole_number(now.text)):
        return [now._replace(text=pool_cell(now.text, most.text))]
    return [now] if now and most and "/" in now.text else [*given.values()]


def _armour(rules: SheetRules, draft: Draft) -> None:
    """Where a game has an armour class, a column of armour is seldom what comes off each hit."""
    if not (isinstance(rules, FileRules) and "ac" in rules.named and fold(ARMOUR) not in rules.named):
        return
    has_ac = any(fold(cell.heading) == "ac" and cell.text for cell in draft.cells)
    for at, cell in enumerate(draft.cells):
        if fold(cell.heading) != fold(ARMOUR) or not cell.text:
            continue
        number, written = whole_number(cell.text), quoted(f"{cell.heading} {cell.text}")
        if number is None:
            draft.cells[at] = cell._replace(heading="armour worn")
        elif number >= _LEAST_FOR_A_SCORE:
            draft.cells[at] = cell._replace(heading="ac", text="" if has_ac else cell.text)
            taken = "is passed over, as there is an ac" if has_ac else "is read as ac"
            draft.doubts.append(f"{written} {taken}. For armour that comes off each hit, use {code('/sheet set')}.")
        elif number:
            draft.doubts.append(f"{written} comes off the damage of each hit. If it is part of ac, leave it out.")


def _classes(rules: SheetRules, draft: Draft) -> None:
    """`Wizard` beside a level, or `Fighter 3 / Rogue 2`, in a game whose classes are stats."""
    given = {fold(cell.heading): cell for cell in draft.cells if cell.text}
    if (cell := given.get("class") or given.get("classlevel")) and not is_the_games(rules.fields, cell.heading):
        level = whole_number(given["level"].text) if "level" in given else None
        for name, number in (class_levels(cell.text) or ({cell.text: level} if level else {})).items():
            field = _field(rules, name)
            if field and field.group == "Classes" and fold(name) not in given:
                draft.cells.append(Cell(cell.place, field.id, str(number), optional=True))


def _totals(rules: FileRules, drafts: Sequence[Draft]) -> None:
    """A spreadsheet drops the + of a bonus, so one cell that must be a bonus speaks for the rest of its group."""
    found = [
        (draft, at, field, cell)
        for draft in drafts
        for at, cell in enumerate(draft.cells)
        if cell.text and is_the_games(rules.fields, cell.heading) and (field := _field(rules, cell.heading))
    ]
    bonuses = {
        field.group
        for _, _, field, cell in found
        if _has_total(rules, field) and _must_be_total(rules, field, cell.text)
    }
    for draft, at, field, cell in found:
        number, written = whole_number(cell.text), quoted(f"{cell.heading} {cell.text}")
        if not _has_total(rules, field):
            if field.id in ABILITIES.values() and field.written_with_a_sign and (number or 0) >= 10:
                draft.doubts.append(
                    f"{written} is read as a modifier. If it is a score, write it as {code('18 (+4)')}."
                )
            continue
        ranked = bool(rules.file.stats[fold(field.id)].link)
        if number is None:
            rank = _TRAINING.get(fold(cell.text), truth(cell.text)) if ranked else None
            draft.cells[at] = cell if rank is None else cell._replace(text=str(int(rank)))
        elif _must_be_total(rules, field, cell.text) or (
            field.group in bonuses and number <= (_MAX_TOTAL if ranked else _MOST_FOR_A_MODIFIER)
        ):
            draft.cells[at] = cell._replace(text="")
            draft.totals[field.id] = number
            if not ranked:
                draft.doubts.append(f"{field.group} are given as modifiers, so each has the lowest score that fits.")
        elif number and (ranked or number <= _MOST_FOR_A_MODIFIER):
            kind = "a rank of proficiency" if ranked else "a score"
            draft.doubts.append(
                f"{written} is read as {kind}. For a bonus, write it with its sign: {code(f'+{number}')}."
            )


def _must_be_total(rules: FileRules, field: Field, text: str) -> bool:
    number, (low, high) = whole_number(text), field.limits
    if number is None or abs(number) > _MAX_TOTAL:
        return False
    return not text[0].isdecimal() or number < low or (number > high and bool(rules.file.stats[fold(field.id)].link))
