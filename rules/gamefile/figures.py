"""What a sheet's card shows beyond what was typed, in a game that came from a file."""

from contextlib import suppress

from rules.gamefile.action_model import Condition
from rules.gamefile.values import Values, automatic
from rules.refusal import Refusal
from rules.sheet_rules import UNHURT
from rules.tables import Value


def derived(values: Values) -> dict[str, Value]:
    """The figures that are worked out, and the stats that a condition has changed."""
    game, typed, found = values.library.game, values.sheet.stats if values.sheet else {}, dict[str, Value]()
    named = game.named
    shown = [key for key, stat in game.stats.items() if stat.default.constant is None and stat.name not in typed]
    shown += [key for key in game.derived if key not in game.unshown]
    for key in (*shown, *(key for key in game.stats if key not in shown)):
        try:
            if (key in shown and _is_shown(key, values)) or values.change(key):
                found[named[key]] = values[key]
        except Refusal:
            found[named[key]] = "?"
    return found


def _is_shown(key: str, values: Values) -> bool:
    stat = values.library.game.stats.get(key)
    return not stat or bool((not stat.optional or values[key]) and (not stat.shown or stat.shown(values)))


def defaults(values: Values) -> dict[str, Value]:
    """What each stat is worth whose default is a formula."""
    found: dict[str, Value] = {}
    for key, stat in values.library.game.stats.items():
        with suppress(Refusal):
            found |= {stat.name: values[key]} if stat.default.constant is None else {}
    return found


def bonuses(values: Values) -> dict[str, str]:
    """What each stat that has a `rating` adds to a roll."""
    found = {}
    for key, stat in values.library.game.stats.items():
        with suppress(Refusal):
            worth = values.rating(key) if stat.rating else 0
            plain = values.rating(stat.link) if stat.link else worth
            if stat.rating and (not stat.optional or values[key] or worth != plain):
                found[stat.name] = f"{worth:+,}" if stat.link else f"{values[key]:,} ({worth:+,})"
    return found


def states(values: Values) -> list[Condition]:
    """The states that a character is in, in the file's order."""
    known = values.library.game.states
    return [each for each, _ in values.remembered(automatic) if known.get(each.key) is each] if known else []


def condition(values: Values) -> str:
    """How a character is doing, in a game with states, where only they put anyone out."""
    game = values.library.game
    if found := states(values):
        return found[0].name[:1].upper() + found[0].name[1:]
    with suppress(Refusal):
        if health := game.pools.get(game.combat.health):
            level = values[game.combat.health]
            return "Hurt" if (level if health.harm else level < (values.limits(health)[1] or 0)) else UNHURT
    return UNHURT
