"""Fuzzes the dice engine. Needs the `fuzz` extra: python -m tests.fuzz.fuzz_dice -max_total_time=120"""

import sys

import atheris

with atheris.instrument_imports(include=["rules"]):
    from tests.fuzz.dice_text import exercise
    from tests.rules.dice.strategies import PIECES


def try_bytes(data):
    # Coverage cannot see into regular expressions, so most inputs are spelled from pieces of notation.
    if data[:1] < b"\x20":
        exercise(data[1:].decode(errors="replace"))
    else:
        exercise("".join(PIECES[byte % len(PIECES)] for byte in data[1:]))


if __name__ == "__main__":
    atheris.Setup(sys.argv, try_bytes)
    atheris.Fuzz()
