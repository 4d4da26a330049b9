"""Matching the names that people type."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, count
from typing import Generic, TypeVar

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from rules.markup import quoted
from rules.pacing import keep_time
from rules.refusal import Refusal

T = TypeVar("T")

MAX_NAME_LENGTH = 64
# Unicode's default ignorables, and the blank Braille cell.
INVISIBLE = re.compile(
    r"[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u2800\u3164"
    r"\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
_IGNORED = re.compile(rf"[\u0300-\u036f\s_'’.\-‐‑–—]|{INVISIBLE.pattern}")
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i", "⁄": "/"})
_SPELLINGS = {
    "armou": "armor",
    "armour": "armor",
    "axe": "ax",
    "colour": "color",
    "defenc": "defens",
    "grey": "gray",
    "honour": "honor",
    "manoeuv": "maneuv",
    "manoeuvre": "maneuver",
    "metre": "meter",
    "mobiliz": "mobilis",
    "offenc": "offens",
    "sabre": "saber",
    "specializ": "specialis",
    "vigour": "vigor",
}
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("men", "man"))
_SPELLED = re.compile("|".join(sorted(_SPELLINGS, key=len, reverse=True)))


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """One key for all the ways to type a name. Keys are stored, so a change here needs a migration."""
    letters = _IGNORED.sub("", unicodedata.normalize("NFKD", name).casefold()).translate(_LETTERS)
    return _SPELLED.sub(lambda match: _SPELLINGS[match[0]], letters)


def new_name(text: str, what: str = "name") -> str:
    """A name that a user gives to something, tidied, or a refusal."""
    name = " ".join(text.split())
    if not fold(name):
        raise Refusal(f"The {what} needs at least one letter or digit.")
    if len(name) > MAX_NAME_LENGTH:
        raise Refusal(f"A {what} holds at most {MAX_NAME_LENGTH} characters, and that one has {len(name):,}.")
    return name


def unused_name(name: str, taken: Iterable[str]) -> str:
    """The name, shortened and numbered as far as it takes to differ from those taken."""
    keys = set(map(fold, taken))
    numbered = (f"{name[: MAX_NAME_LENGTH - 6].rstrip()} {number}" for number in count(2))
    return next(each for each in chain([name[:MAX_NAME_LENGTH].rstrip()], numbered) if fold(each) not in keys)


def singulars(name: str) -> list[str]:
    """What this may be the plural of, the likeliest first."""
    return [name[: -len(plural)] + end for plural, end in _PLURALS if name.casefold().endswith(plural)]


def listed(names: Sequence[str], joiner: str = "or", most: int = 8) -> str:
    """Names in a sentence, as in "A, B or C"."""
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most:,} more"
    return f" {joiner} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


class Names(Generic[T]):
    """Things found by name, alias or unambiguous prefix. The first of each thing's names is the one shown."""

    def __init__(self, what: str, entries: Iterable[tuple[Sequence[str], T]]) -> None:
        self.what = what
        self._entries = list(entries)
        self._keys: dict[str, list[int]] = {}
        for index, (names, _) in enumerate(self._entries):
            keep_time()
            for key in dict.fromkeys(map(fold, names)):
                self._keys.setdefault(key, []).append(index)

    @staticmethod
    def of(what: str, names: Iterable[str]) -> "Names[str]":
        """Plain names, each of which finds itself."""
        return Names(what, (([name], name) for name in names))

    def exact(self, text: str) -> T | None:
        """The thing of just that name, or None."""
        return self._only(text, self._keys.get(fold(text), []))

    def get(self, text: str) -> T | None:
        """The match, or None. An ambiguous name is refused."""
        key = fold(text)
        return self._only(text, self._keys.get(key) or self._starting(key)) if key else None

    def find(self, text: str) -> T:
        """The match, or a refusal."""
        found = self.get(text)
        if found is None:
            raise self.unknown(text)
        return found

    def unknown(self, text: str) -> Refusal:
        """The refusal for a name that matches nothing, with suggestions."""
        close = process.extract(fold(text)[:MAX_NAME_LENGTH], list(self._keys), scorer=fuzz.WRatio, score_cutoff=70)
        similar = self.typos(text) or self._shown(index for key, _, _ in close for index in self._keys[key])
        start = f"There is no {self.what} called {quoted(text)}."
        if similar:
            return Refusal(f"{start} Did you mean {listed(similar[:4])}?")
        everything = self._shown(range(len(self._entries)))
        return Refusal(f"{start} Try {listed(everything)}." if everything else start)

    def typos(self, text: str) -> list[str]:
        """The names that this text is probably a slip for."""
        key = fold(text)
        slips = 0 if len(key) < 4 else 1 if len(key) < 9 else 2
        near = (known for known in self._keys if len(known) > 3 and OSA.distance(key, known) <= slips)
        return self._shown(index for known in near for index in self._keys[known])

    def complete(self, typed: str) -> list[str]:
        """Names for autocomplete: those that start so, then those that contain it."""
        key = fold(typed)
        inside = (index for known, indexes in self._keys.items() if key in known for index in indexes)
        return self._shown([*self._starting(key), *inside])

    def _starting(self, key: str) -> list[int]:
        return sorted({index for known, indexes in self._keys.items() if known.startswith(key) for index in indexes})

    def _shown(self, indexes: Iterable[int]) -> list[str]:
        return list(dict.fromkeys(self._entries[index][0][0] for index in indexes))

    def _only(self, text: str, indexes: list[int]) -> T | None:
        if len(indexes) > 1:
            raise Refusal(f"{quoted(text)} could be {listed(self._shown(indexes))}. Say which {self.what}.")
        return self._entries[indexes[0]][1] if indexes else None
