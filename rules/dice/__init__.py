"""Dice notation: text -> tree -> result -> text. Exact odds are in `rules.dice.odds`, which is slower to import."""

from rules.dice.amounts import Amount, amount_bounds, check_amount, is_amount, is_flat, roll_amount
from rules.dice.evaluator import evaluate
from rules.dice.parser import parse
from rules.dice.rendering import Rendered, render, render_roll
from rules.dice.result import Result, Roll
from rules.dice.scanner import Stats
from rules.dice.source import SECURE, Source
from rules.dice.tree import Expression

__all__ = [
    "Amount",
    "Expression",
    "Rendered",
    "Result",
    "Roll",
    "Stats",
    "amount_bounds",
    "check_amount",
    "evaluate",
    "is_amount",
    "is_flat",
    "parse",
    "render",
    "render_roll",
    "roll",
    "roll_amount",
]


def roll(text: str, source: Source = SECURE, *, stats: Stats | None = None, purpose: str = "") -> Result:
    """Rolls any notation, or raises a Refusal. `stats` gives each `@stat` its value."""
    return evaluate(parse(text, stats), source, purpose)
