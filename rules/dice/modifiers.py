"""Reads what follows a dice term: keeps, rerolls, explosions, clamps and counts."""

import re
from itertools import dropwhile, takewhile
from typing import NamedTuple

from rules.dice.limits import MAX_MODIFIERS, Fault, Unreadable
from rules.dice.other_bots import NO_NOT_EQUAL
from rules.dice.scanner import STAT, WORD_END, Scanner, whole
from rules.dice.tree import (
    ENDLESS,
    Clamp,
    Explode,
    Filter,
    Keep,
    Modifier,
    Reroll,
    Span,
    Spans,
    Style,
    Tally,
    ranks_kept,
)

COMPARISONS = {">=": ">=", "=>": ">=", ">>": ">=", "≥": ">=", "<=": "<=", "=<": "<=", "<<": "<=", "≤": "<="}
COMPARISONS |= {"==": "=", ">": ">", "<": "<", "=": "="}
COMPARISON = "|".join(COMPARISONS)
_VALUE = rf"(?:-?[0-9]++|{STAT})"
_RANGE = rf"(?:{COMPARISON})[ ]*{_VALUE}"

_MODIFIER = re.compile(
    rf"""(?P<space>[ ]*+)(?:
        (?P<peer>irg|ir|i|rg|tl|cs|cf|df|ds)(?:{_RANGE}|{_VALUE}|(?<=[0-9]ds)(?![a-z]))
      | (?P<middle>km)[0-9]+
      | (?P<filter>[kdp])(?:{_RANGE}|(?<=p)[0-9]+)
      | (?P<keep>[kdp][hl]|k|d(?![a-z%]))[0-9]*
      | (?P<explode>!!|!p(?![hl])|!o|!|ie|e(?!ven))(?:{_RANGE}|[0-9]+)?
      | (?P<foundry>xo|x)(?:{_RANGE}|(?<=xo)[0-9]+|(?<![ ]x)(?<![ ]xo)(?:(?=k[hl0-9]|cs)|(?![a-z]|[ ]*+[0-9(@d])))
      | (?P<valued>rr|ro|r|t|f)(?:[ ]*{_RANGE}|{_VALUE})
      | (?:(?<![ ])|(?=r[ro]?$))(?P<bare>rr|ro|r)(?:(?![a-z]|[ ]++[0-9])|(?=k[hl0-9]))
      | (?<![ ])(?P<order>sa|sd|s)(?:(?![a-z0-9])|(?=k[hl0-9]))
      | (?P<clamp>min|max|mi|ma){_VALUE}
      | (?P<compare>){_RANGE}(?!d[0-9%f])
    )""",
    re.VERBOSE,
)
_ARGUMENT = re.compile(rf" *({COMPARISON})? *(.+)")
# After a space, or a modifier that has yet to get its number, `!=` is meant as a comparison and not as an explosion.
_NOT_EQUAL = re.compile(r"(?<=[a-z ])(?<![0-9]df)!=")
_WORD_END = re.compile(WORD_END)
_STYLES: dict[str, Style] = {"!": "!", "e": "!", "ie": "!", "!!": "!!", "!p": "!p", "!o": "!o"}
_STYLES |= {"x": "!", "xo": "!o"}
# What a number with no comparison means after each of Dice Maiden's and Foundry's words.
_BARE = {"ir": "<=", "irg": ">=", "rg": ">=", "tl": "<=", "cs": "=", "cf": "=", "df": "=", "t": ">=", "": ">="}


class Suffix(NamedTuple):
    """All that follows a dice term."""

    modifiers: tuple[Modifier, ...]
    tally: Tally | None
    order: int


def modifier_at(folded: str, at: int) -> re.Match[str] | None:
    """The modifier here, unless it is only the start of a word after a space: "edge", "plead", "kick"."""
    found = _MODIFIER.match(folded, at)
    if found and found["space"] and found[0].strip().isalpha() and not _WORD_END.match(folded, found.end()):
        return None
    return found


def read_suffix(scanner: Scanner, count: int | None = None, lowest: int = 1) -> Suffix:
    """`count` is the number of dice, where it is known, and `lowest` their lowest face."""
    modifiers: list[Modifier] = []
    double: Spans = ()
    order = 0
    success: Spans = ()
    failure: Spans = ()
    tally_at = 0
    while found := modifier_at(scanner.folded, scanner.at):
        kind = found.lastgroup or ""
        name = found[kind]
        start, argument = found.span(kind)
        scanner.at = end = found.end()
        if kind == "keep":
            modifiers.append(read_keep(scanner, found))
        elif kind == "middle":
            modifiers += _middle(whole(scanner.folded[argument:end], argument), count, modifiers, start)
        elif kind == "order":
            order = -1 if name == "sd" else 1
        elif kind == "bare":
            _add(modifiers, Reroll(((lowest, lowest),), name == "ro"))
        elif name in ("ir", "irg", "rg"):
            _add(modifiers, Reroll((_span(scanner, argument, _BARE[name]),), name == "rg"))
        elif name == "i":
            # Before the explosions, so that a die which one of them adds does not implode.
            later = [*takewhile(lambda rule: isinstance(rule, Explode) and rule.style != "i", reversed(modifiers))]
            del modifiers[len(modifiers) - len(later) :]
            _add(modifiers, Explode((_span(scanner, argument, "<="),), "i"))
            modifiers += reversed(later)
        elif name == "ds":
            if not success or double:
                raise Unreadable("`ds` follows a count, once, and doubles some successes, as in `5d10t7ds10`.", start)
            side = "<=" if success[0][0] == -ENDLESS else ">="
            double = (_span(scanner, argument, side),) if argument < end else success
        elif kind in ("explode", "foundry"):
            if _NOT_EQUAL.match(scanner.folded, start):
                raise Fault(NO_NOT_EQUAL, start)
            if found["space"] and name[0] == "!":
                scanner.bangs.append(start)
            _add(modifiers, Explode((_span(scanner, argument) if argument < end else None,), _STYLES[name]))
        elif kind == "filter":
            modifiers.append(Filter((_span(scanner, argument),), name != "k"))
        elif kind == "clamp":
            modifiers.append(Clamp(_span(scanner, argument)[0], name[1] == "i"))
        elif name[:1] == "r":
            _add(modifiers, Reroll((_span(scanner, argument),), name == "ro"))
        elif name in ("f", "df"):
            failure += (_span(scanner, argument),)
            tally_at = tally_at or start
        elif success and name in ("cs", "cf"):
            raise Unreadable("`cs` and `cf` count dice here, and mark no criticals. Write `5d10>=8f1`.", start)
        elif success:
            raise Unreadable("These dice already count successes. To check the count, write `5d10>=8 vs 3`.", start)
        else:
            success = (_span(scanner, argument, _BARE[name]),)
            if name in ("cs", "cf"):
                scanner.notes.append(f"{name} counts the dice that match, as in Foundry, and marks no criticals")
            tally_at = start
        if len(modifiers) > MAX_MODIFIERS:
            raise Fault(f"A dice term takes at most {MAX_MODIFIERS} modifiers.", start)
        imploded = [*dropwhile(lambda rule: not (isinstance(rule, Explode) and rule.style == "i"), modifiers)]
        if imploded and (success or not all(isinstance(rule, Explode) for rule in imploded)):
            raise Unreadable("`i` takes a die off a total, so only explosions follow it, as in `4d6k3i1`.", start)
    if failure and not success:
        raise Unreadable("`f` takes failures off a count of successes, as in `5d10>=8f1`.", tally_at)
    return Suffix(tuple(modifiers), Tally(success, failure, tally_at, double) if success else None, order)


def _middle(kept: int, count: int | None, before: list[Modifier], at: int) -> list[Modifier]:
    """An odd die out is dropped from the top."""
    if count is None or any(isinstance(rule, Explode | Filter) for rule in before):
        raise Unreadable("`km` needs a fixed number of dice. Drop from both ends instead, as in `4d6!dl1dh1`.", at)
    spare = max(len(ranks_kept(count, tuple(rule for rule in before if isinstance(rule, Keep)))) - kept, 0)
    return [Keep(spare // 2, highest=False, drop=True), Keep(spare - spare // 2, highest=True, drop=True)]


def read_keep(scanner: Scanner, found: re.Match[str]) -> Keep:
    """Reads a keep or a drop."""
    name, argument = found["keep"], found.end("keep")
    scanner.at = end = found.end()
    count = whole(scanner.folded[argument:end], argument) if argument < end else 1
    return Keep(count, name == "k" or name[-1] == "h", name[0] != "k", len(name) == 1)


def _add(modifiers: list[Modifier], new: Reroll | Explode) -> None:
    """Neighbours of one kind are one rule: `ro1ro2` rerolls a die once, and `!5!6` chains on both."""
    last = modifiers[-1] if modifiers else None
    if isinstance(last, Reroll) and isinstance(new, Reroll) and last.once == new.once:
        modifiers[-1] = Reroll(last.on + new.on, new.once)
    elif isinstance(last, Explode) and isinstance(new, Explode) and last.style == new.style:
        modifiers[-1] = Explode(last.on + new.on, new.style)
    else:
        modifiers.append(new)


def _span(scanner: Scanner, start: int, bare: str = "=") -> Span:
    """The values meant by the text from `start` to the scanner's place."""
    found = _ARGUMENT.match(scanner.folded, start, scanner.at)
    assert found
    value = scanner.stat(*found.span(2)).value if found[2][0] == "@" else whole(found[2], found.start(2))
    match COMPARISONS.get(found[1], bare):
        case ">=":
            return value, ENDLESS
        case ">":
            return value + 1, ENDLESS
        case "<=":
            return -ENDLESS, value
        case "<":
            return -ENDLESS, value - 1
    return value, value
