"""How each of a sheet's names is worked out."""

from functools import partial
from typing import cast

from rules.gamefile import model
from rules.gamefile.formulas import DOT, Run, Scope
from rules.gamefile.model import GameFile
from rules.gamefile.values import NOTHING_AROUND, Values
from rules.names import fold


def meanings_of(game: GameFile) -> dict[str, Run]:
    """How each of a sheet's names is worked out. The file's own come before those that every game has."""
    meanings: dict[str, Run] = {model.NPC: _npc, model.ARMOUR: _armour}
    meanings |= {key: partial(_circumstance, key) for key in map(fold, model.CIRCUMSTANCES)}
    meanings |= {model.modifier_key(key): partial(_rating, key) for key in game.stats}
    meanings |= {model.maximum_key(key): partial(_maximum, pool) for key, pool in game.pools.items()}
    meanings |= {key: partial(_stat, stat) for key, stat in game.stats.items()}
    meanings |= {key: each.formula for key, each in game.derived.items()}
    return meanings | {key: partial(_level, pool) for key, pool in game.pools.items()}


def _npc(scope: Scope) -> int:
    sheet = cast(Values, scope).sheet
    return int(bool(sheet and sheet.npc))


def _armour(scope: Scope) -> int:
    sheet = cast(Values, scope).sheet
    own = sheet.stats.get("armour") if sheet else 0
    return (own if type(own) is int else 0) + scope[f"worn{DOT}{model.ARMOUR}"]


def _circumstance(key: str, scope: Scope) -> int:
    return cast(Values, scope).around.circumstances.get(key, 0)


def _rating(key: str, scope: Scope) -> int:
    return cast(Values, scope).rating(key)


def _stat(stat: model.Stat, scope: Scope) -> int:
    sheet = cast(Values, scope).sheet
    value = sheet.stats.get(stat.name) if sheet else None
    if stat.choices is not None and isinstance(value, str):
        return stat.choices.index(value) + 1 if value in stat.choices else int(not stat.choices)
    return value if type(value) is int else stat.default(scope)


def _level(pool: model.Pool, scope: Scope) -> int:
    values = cast(Values, scope)
    # A stat that `mods` changes for one roll does not move the limits of what is stored.
    return (values.of(values.sheet) if values.around is not NOTHING_AROUND and values.stored(pool) else values).level(
        pool
    )


def _maximum(pool: model.Pool, scope: Scope) -> int:
    stored = cast(Values, scope).stored(pool)
    return stored.max if stored and stored.max is not None else pool.max(scope) if pool.max else 0
