"""Decides whether the text after an expression is a comment or a mistake."""

import re

from rules.dice.limits import Unreadable
from rules.dice.modifiers import modifier_at
from rules.dice.scanner import DIE, FUNCTION, Scanner
from rules.markup import quoted

_NOTATION = re.compile(
    rf"""[-+*/^%<>=≥≤)\]}}\[@;,&|] | {DIE} | {FUNCTION.replace(" ", "[ ]")}
      | [({{][ ({{]*(?:[-+@0-9]|{DIE}|$)
      | \.?\d++(?!(?:st|nd|rd|th)\b)
      | [a-z]{{1,3}}[<>=]*[0-9]+(?![a-z]{{3}})
      | (?:r[ro]?|t|f|x|mi|ma|min|max|vs|dc)[ ]+[0-9]
      | (?:r[ro]?|t|f|x|mi|ma|vs|dc)$""",
    re.VERBOSE,
)
_MORE_DICE = re.compile(rf"[-+*/;] *{DIE}")
_HINTS = (
    (re.compile(r"[.,][0-9]"), "Only whole numbers work here. For 1.5 times, write `*3/2`."),
    (re.compile(r"[)\]}]"), "This bracket closes nothing."),
    (re.compile(r"\["), "A tag follows a term and ends with `]`, as in `2d6[fire]`."),
    (re.compile(r"x *[0-9]"), "To multiply, write `1d6*2`. To repeat, write `2x1d6`."),
    (re.compile(r"vs|dc"), "A check takes one target, as in `1d20+5 vs 15`."),
    (re.compile(rf"[0-9@({{,]|{DIE}"), "Join this with `+`, put `;` before another roll, or `#` before a comment."),
)


def read_comment(scanner: Scanner) -> str:
    at = scanner.next_place()
    rest = scanner.folded[at:]
    if not rest:
        return ""
    spaced = at > scanner.at
    if rest[0] == "#" or (rest[0] == "!" and spaced and not _only_modifiers(rest)):
        return scanner.text[at + 1 :].strip()
    if modifier_at(scanner.folded, scanner.at) and (spaced or not rest[:3].isalpha()):
        raise Unreadable("A modifier goes straight after its dice, as in `4d6kh3+2`.", at)
    if not spaced or scanner.bangs or _NOTATION.match(rest):
        general = f"{quoted(scanner.text[at:])} is not dice notation. For a comment, write `1d20 # like this`."
        raise Unreadable(next((hint for pattern, hint in _HINTS if pattern.match(rest)), general), at)
    if _MORE_DICE.search(rest):
        scanner.notes.append("the dice in the comment were not rolled; label a term as in 2d6[fire]")
    return scanner.text[at:].strip()


def _only_modifiers(folded: str) -> bool:
    at = 0
    while found := modifier_at(folded, at):
        at = found.end()
    return at == len(folded)
