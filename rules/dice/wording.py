"""A tree's modifiers, as notation and in words."""

from collections.abc import Iterator

from rules.dice.faces import uncovered, value_range
from rules.dice.tree import (
    ENDLESS,
    Clamp,
    Dice,
    Explode,
    Expression,
    Filter,
    Group,
    Keep,
    Modifier,
    Number,
    Reroll,
    Span,
    Tally,
    walk,
)

_EXPLOSIONS = {
    "!": "exploded on {}, in a chain",
    "!!": "exploded on {}, compounding into one die",
    "!p": "exploded on {}, each extra die counting 1 less",
    "!o": "exploded on {}, once",
}


def spelled(modifier: Modifier | Tally) -> str:
    """The spelling that no other bot reads differently, where there is one."""
    match modifier:
        case Keep():
            return f"{'d' if modifier.drop else 'k'}{'h' if modifier.highest else 'l'}{modifier.count}"
        case Clamp():
            return f"{'min' if modifier.least else 'max'}{modifier.bound}"
        case Filter():
            return ("d" if modifier.drop else "k") + _symbols(modifier.on[0], "=")
        case Reroll():
            return "".join(("ro" if modifier.once else "rr") + _symbols(span) for span in modifier.on)
        case Explode():
            spans = sorted(dict.fromkeys(modifier.on), key=lambda span: span is None)
            return "".join(modifier.style + (_symbols(span) if span else "") for span in spans)
        case Tally():
            return _symbols(modifier.success[0], "=") + "".join("f" + _symbols(span) for span in modifier.failure)


def _symbols(span: Span, equal: str = "") -> str:
    low, high = span
    if low == high:
        return f"{'=' if low < 0 else equal}{low}"
    return f">={low}" if high == ENDLESS else f"<={high}"


def readings(expression: Expression) -> list[str]:
    roots = [root for line in expression.lines for root in (line.root, line.check and line.check.target) if root]
    terms = [node for root in roots for node in walk(root) if isinstance(node, Dice | Group)]
    return list(dict.fromkeys([*(words for term in terms for words in _term_readings(term)), *expression.notes]))


def _term_readings(term: Dice | Group) -> Iterator[str]:
    for modifier in term.modifiers if isinstance(term, Dice) else term.keeps:
        match modifier:
            case Keep(implied=True):
                yield f"{'dropped the lowest' if modifier.drop else 'kept the highest'} {modifier.count}"
            case Filter():
                yield f"{'dropped' if modifier.drop else 'kept only'} {_words(modifier.on, 's')}"
            case Reroll():
                yield f"rerolled {_words(modifier.on, 's')} {'once' if modifier.once else 'until none were left'}"
            case Explode():
                yield _EXPLOSIONS[modifier.style].format(_words(modifier.on))
    if isinstance(term, Dice) and term.tally:
        success, failure = term.tally.success, term.tally.failure
        less = f", less one for each {_words(failure)}" if failure else ""
        yield f"counted each {_words(success)} as a success{less}"
        if isinstance(term.sides, Number) and not uncovered(value_range(term, term.sides.value), success):
            yield "every face is a success; to check a total, bracket the dice, as in (3d6)<=10"


def _words(spans: tuple[Span | None, ...], plural: str = "") -> str:
    def one(span: Span | None) -> str:
        if span is None:
            return "the top face"
        low, high = span
        return f"{low}{plural}" if low == high else f"{low} or more" if high == ENDLESS else f"{high} or less"

    return (" and " if plural else " or ").join(dict.fromkeys(map(one, spans)))
