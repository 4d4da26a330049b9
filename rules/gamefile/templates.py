"""Text with formulas in braces, such as "{5 + level}d6"."""

import re
from collections.abc import Callable
from functools import lru_cache

from rules.gamefile.formulas import Formula, Scope
from rules.gamefile.toml_values import TomlValue
from rules.markup import code

_BRACES = re.compile(r"\{([^{}]*)\}")
_BARE_NAME = re.compile(r"[\w.]+")


class Template:
    """Text whose braces are filled in when it is used."""

    def __init__(self, part: TomlValue) -> None:
        self.text, self.place = str(part.number()) if type(part.value) is int else part.text(), part.place
        pieces = _BRACES.split(self.text)
        if any("{" in each or "}" in each for each in pieces[::2]):
            raise part.fault(f"has a brace with no partner. A formula goes between two, as in {code('{level}d6')}.")
        self._words, self.formulas = pieces[::2], [part.holding_only(each).formula() for each in pieces[1::2]]

    def fill(self, scope: Scope, text_of: Callable[[str], str | None]) -> str:
        """The text, filled in. A name that stands alone gives its words, where `text_of` has some."""

        def value(formula: Formula) -> str:
            alone = formula.names and _BARE_NAME.fullmatch(formula.text)
            words = text_of(next(iter(formula.names))) if alone else None
            return str(formula(scope)) if words is None else words

        return self._joined([value(each) for each in self.formulas])

    def sample(self) -> str:
        """The text with 2 for each formula, by which its shape can be checked."""
        return self._joined(["2"] * len(self.formulas))

    def _joined(self, values: list[str]) -> str:
        return "".join(words + value for words, value in zip(self._words, [*values, ""], strict=True))


@lru_cache(maxsize=1024)
def tidy_dice(text: str) -> str:
    """Filled-in notation without doubled signs, an added 0 or a term of no dice."""
    text = re.sub(r"(?<![\w)])0d\d+!?", "0", text.replace(" ", "")).replace("+-", "-").replace("--", "+")
    return re.sub(r"[+-]0(?![\w*/(])", "", text).removeprefix("0+").removeprefix("+") or "0"
