"""Calls to the shared commands, for a game's buttons. They go by name, as posted buttons do."""

from bot.engine.use_case import USE_CASES, Call


def attack(target: str, weapon: str | None = None, mods: str | None = None, who: str | None = None) -> Call:
    """/attack."""
    return USE_CASES["attack"](target, weapon, mods, who)


def check(what: str, who: str | None = None) -> Call:
    """/check."""
    return USE_CASES["check"](what, who=who)


def equip(name: str, who: str | None = None) -> Call:
    """/gear equip."""
    return USE_CASES["gear.equip"](name, who)


def directions(who: str | None, mods: str | None, metres: int | None) -> Call:
    """The Move button's question: which way, and then which square."""
    return USE_CASES["map.directions"](who, mods, metres)


def add_gear(name: str, stats: str, who: str) -> Call:
    """/gear add."""
    return USE_CASES["gear.add"](name, stats=stats, who=who)
