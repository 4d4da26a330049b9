"""How much each text option takes."""

from collections.abc import Mapping
from typing import Any

from rules.markup import code
from rules.refusal import Refusal

USUAL, DISCORDS_MOST = 1000, 6000
_LONGEST = dict.fromkeys(("who", "target", "targets", "first", "stats"), DISCORDS_MOST) | {"rows": 2**20}


def longest(option: str) -> int:
    return _LONGEST.get(option, USUAL)


def require_short(options: Mapping[str, Any], at_least: int = 0) -> None:
    for name, value in options.items():
        if isinstance(value, str) and len(value) > (most := max(at_least, longest(name))):
            raise Refusal(f"{code(name)} holds at most {most:,} characters, and that has {len(value):,}.")
