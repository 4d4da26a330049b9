"""Formulas. Python's parser reads the text, and only the nodes listed here are turned into something that runs."""

import ast
import keyword
import operator
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from rules.gamefile.dice_groups import DiceView
from rules.markup import code, quoted, shorten
from rules.names import Names, fold
from rules.refusal import Refusal

MAX_LENGTH, MAX_DEPTH, MAX_NUMBER, MAX_PRODUCT = 500, 40, 1_000_000, 10**12

DOT = ":"  # joins the folded parts of a name such as target.ac. No name of a sheet holds it

Run = Callable[["Scope"], int]

_ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.FloorDiv: operator.floordiv}
_SIGNS: dict[type, Callable[[int], int]] = {ast.USub: operator.neg, ast.UAdd: operator.pos, ast.Not: operator.not_}
_COMPARISONS = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_OF_DICE = {
    "sum": "sum(pool)",
    "high": "high(pool)",
    "low": "low(pool)",
    "best": "best(pool, 2)",
    "worst": "worst(pool, 2)",
    "count": "count(pool, 5, 6)",
    "marks": "marks(pool, 'w')",
}
_INSTEAD = {
    ast.Div: f"Divide with {code('//')}, which rounds down.",
    ast.Mod: f"For a remainder, write {code('a - a // b * b')}.",
    ast.Pow: "Multiply instead.",
    ast.BitAnd: f"Write {code('and')}.",
    ast.BitOr: f"Write {code('or')}.",
}
_ALLOWED = (
    f"A formula holds whole numbers, names, {code('+ - * //')}, comparisons, {code('and or not if else')} and calls."
)
# A stat may be called "def" or "class". Folding drops the underscore that hides it from the parser.
_KEYWORDS = "|".join(sorted(set(keyword.kwlist) - {"and", "or", "not", "if", "else", "True", "False"}))
_KEYWORD_OR_TEXT = re.compile(rf"""('[^']*'|"[^"]*")|\b({_KEYWORDS})\b""")


class Scope(dict[str, int]):
    """The value of each name, by its folded key, worked out when it is first asked for."""

    __slots__ = ("dice", "meanings")

    def __init__(self, meanings: Mapping[str, Run], given: Mapping[str, int], dice: Mapping[str, DiceView]) -> None:
        self.update(given)
        self.meanings, self.dice = meanings, dice

    def __missing__(self, key: str) -> int:
        value = self[key] = self.meanings[key](self)
        return value


class Probe(NamedTuple):
    """One question that a formula asks of a group of dice. `high` and `low` are the best and the worst 1."""

    function: str
    group: str
    numbers: tuple[Run, ...]
    letter: str
    uses: frozenset[str]  # the names that its numbers use
    looks_at: frozenset[str]  # and the groups


class Formula:
    """A compiled formula, with its place in the file."""

    def __init__(self, source: str | int, place: str) -> None:
        self.text, self.place = " ".join(str(source).split()), place
        self.names: dict[str, str] = {}  # by key, as written
        self.groups: dict[str, str] = {}
        self.probes: list[Probe] = []
        self.size = self.depth = 0
        self._met: list[str] = []
        self._run = self._compiled(self._parsed(), 1)
        self.constant = None if self.names or self.groups else self(Scope({}, {}, {}))
        if (constant := self.constant) is not None:
            self._run, self.size = lambda scope: constant, 1

    def __call__(self, scope: Scope) -> int:
        """Works it out."""
        try:
            return +self._run(scope)  # True is 1
        except ZeroDivisionError:
            raise self.fault("divides by 0.") from None
        except OverflowError:
            raise self.fault(f"gives a number beyond {MAX_PRODUCT:,}.") from None

    def fault(self, cause: str) -> Refusal:
        """A refusal that says where it is."""
        return Refusal(f"{code(self.place)}: {code(shorten(self.text, 120))} {cause}")

    def _parsed(self) -> ast.expr:
        if not self.text:
            raise Refusal(f"{code(self.place)} is empty. Give it a number or a formula.")
        if len(self.text) > MAX_LENGTH:
            raise self.fault(f"is over {MAX_LENGTH} characters. Give its parts names in {code('let')}.")
        try:
            return ast.parse(_KEYWORD_OR_TEXT.sub(lambda met: met[1] or f"{met[2]}_", self.text), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise self.fault(f"cannot be read. {_likely_slip(self.text)}") from None

    def _compiled(self, node: ast.expr, depth: int) -> Run:
        self.size, self.depth = self.size + 1, max(self.depth, depth)
        if depth > MAX_DEPTH:
            raise self.fault(f"is over {MAX_DEPTH} operations deep. Give its parts names in {code('let')}.")

        def inner(child: ast.expr) -> Run:
            return self._compiled(child, depth + 1)

        match node:
            case ast.Constant(value=int(number)):
                if number > MAX_NUMBER:
                    raise self.fault(f"holds a number beyond {MAX_NUMBER:,}.")
                return lambda scope: number
            case ast.Name(id=name):
                self.names[fold(name)] = name
                self._met.append(fold(name))
                return operator.itemgetter(fold(name))
            case ast.Attribute() if path := _path(node):
                key = DOT.join(map(fold, path))
                self.names[key] = ".".join(path)
                self._met.append(key)
                return operator.itemgetter(key)
            case ast.UnaryOp(op=op) if type(op) in _SIGNS:
                sign, operand = _SIGNS[type(op)], inner(node.operand)
                return lambda scope: sign(operand(scope))
            case ast.BinOp(op=op) if type(op) in _ARITHMETIC or isinstance(op, ast.Mult):
                apply, left, right = _ARITHMETIC.get(type(op), _times), inner(node.left), inner(node.right)
                return lambda scope: apply(left(scope), right(scope))
            case ast.BinOp(op=op) if type(op) in _INSTEAD:
                raise self.fault(f"uses a sign that formulas lack. {_INSTEAD[type(op)]}")
            case ast.BoolOp():
                return _joined(isinstance(node.op, ast.And), [*map(inner, node.values)])
            case ast.Compare() if all(type(op) in _COMPARISONS for op in node.ops):
                tests = [_COMPARISONS[type(op)] for op in node.ops]
                return _compared(inner(node.left), [*zip(tests, map(inner, node.comparators), strict=True)])
            case ast.IfExp():
                test, then, otherwise = inner(node.test), inner(node.body), inner(node.orelse)
                return lambda scope: then(scope) if test(scope) else otherwise(scope)
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                return (self._of_dice if name in _OF_DICE else self._of_numbers)(name, node.args, inner)
        raise self.fault(f"holds {quoted(ast.get_source_segment(self.text, node) or '')}. {_ALLOWED}")

    def _of_numbers(self, name: str, arguments: list[ast.expr], inner: Callable[[ast.expr], Run]) -> Run:
        if name == "abs" and len(arguments) == 1:
            only = inner(arguments[0])
            return lambda scope: abs(only(scope))
        if name in ("min", "max") and len(arguments) > 1:
            choose, runs = min if name == "min" else max, [*map(inner, arguments)]
            return lambda scope: choose([run(scope) for run in runs])
        if name == "nth" and len(arguments) > 1:
            place, size = inner(arguments[0]), self.size
            runs = [*map(inner, arguments[1:])]
            self.size = max(size, self.size - len(runs))  # only one of them is worked out
            return lambda scope: runs[min(at, len(runs)) - 1](scope) if (at := place(scope)) > 0 else 0
        if name in ("abs", "min", "max", "nth"):
            example = {"abs": "abs(a)", "nth": "nth(level, 2, 3, 4)"}.get(name, f"{name}(a, b)")
            raise self.fault(
                f"should call it as in {code(example)}. For dice there are {code('high')} and {code('low')}."
            )
        raise self.fault(
            f"cannot be worked out. {Names.of('function', [*_OF_DICE, 'min', 'max', 'abs', 'nth']).unknown(name)}"
        )

    def _of_dice(self, name: str, arguments: list[ast.expr], inner: Callable[[ast.expr], Run]) -> Run:
        misuse = self.fault(f"should call it with a group of dice first, as in {code(_OF_DICE[name])}.")
        if len(arguments) != _OF_DICE[name].count(",") + 1 or not isinstance(arguments[0], ast.Name):
            raise misuse
        group, rest, letter = fold(arguments[0].id), arguments[1:], ""
        self.groups[group] = arguments[0].id
        if name == "marks":
            last = rest.pop()
            if not (isinstance(last, ast.Constant) and isinstance(last.value, str) and last.value):
                raise misuse
            letter = last.value
        if name in ("high", "low"):
            name, rest = "best" if name == "high" else "worst", [ast.Constant(1)]
        names_before, probes_before = len(self._met), len(self.probes)
        numbers = tuple(map(inner, rest))
        looks_at = frozenset(probe.group for probe in self.probes[probes_before:])
        self.probes.append(Probe(name, group, numbers, letter, frozenset(self._met[names_before:]), looks_at))
        match name, numbers:
            case "count", (low, high):
                return lambda scope: scope.dice[group].count(low(scope), high(scope))
            case "best", (count,):
                return lambda scope: scope.dice[group].best(count(scope))
            case "worst", (count,):
                return lambda scope: scope.dice[group].worst(count(scope))
            case "marks", _:
                return lambda scope: scope.dice[group].marks(letter)
        return lambda scope: scope.dice[group].sum()


def _path(node: ast.expr) -> list[str]:
    """The parts of a name with dots, or nothing for anything else."""
    parts: list[str] = []
    while isinstance(node, ast.Attribute):
        parts.insert(0, node.attr)
        node = node.value
    return [node.id, *parts] if isinstance(node, ast.Name) and len(parts) < 3 else []


def _times(left: int, right: int) -> int:
    if abs(product := left * right) > MAX_PRODUCT:
        raise OverflowError
    return product


def _joined(needs_all: bool, runs: list[Run]) -> Run:
    def run(scope: Scope) -> int:
        for each in runs:
            value = each(scope)
            if (not value) is needs_all:
                break
        return value

    return run


def _compared(first: Run, chain: list[tuple[Callable[[int, int], bool], Run]]) -> Run:
    if len(chain) == 1:
        [(test, second)] = chain
        return lambda scope: test(first(scope), second(scope))

    def run(scope: Scope) -> int:
        left = first(scope)
        for holds, each in chain:
            if not holds(left, left := each(scope)):
                return 0
        return 1

    return run


def _likely_slip(text: str) -> str:
    if text.count("(") != text.count(")"):
        return "Its brackets do not match."
    if re.search(r"(?<![<>=!])=(?!=)", text):
        return f"Compare with {code('==')}, {code('>=')} or {code('<=')}."
    if re.search(r"@|&&|\|\|", text):
        return f"Names stand without {code('@')}, and conditions are joined by {code('and')} or {code('or')}."
    if re.search(r"\dd\d", text):
        return f"Dice go in a group under {code('dice')}, which a formula reads as in {code('sum(pool)')}."
    if re.search(r"\bif\b", text) and not re.search(r"\belse\b", text):
        return f"Write a choice as {code('a if b else c')}."
    return f"Look for a missing sign or number, and write a space in a name as {code('_')}."
