"""What each kind of roll accepts in `mods`, and what it picks up from effects."""

from functools import lru_cache

from rules.modifiers import Modifier, ModSet
from rules.names import Names
from rules.rulebook import Rulebook

COVER, AIMING, SNEAK, POINT_BLANK = "cover", "aiming", "sneak attack", "point blank"
TWO_WEAPONS, TWO_ATTACKS = "two weapons", "two attacks"
MODULE, MODULE_SIZE, CHAFF = "module", "module size", "chaff"
FINE_WORK, ZONE = "fine work", "zone"
RANGE, SEVERAL_ATTACKS = "range", "several attacks"  # groups


def _ids(book: Rulebook, table_id: str, what: str) -> Names[str]:
    return Names(what, (((row.id, *row.aliases), row.id) for row in book[table_id]))


@lru_cache(maxsize=512)
def accepted(book: Rulebook, roll: str) -> ModSet:
    module = Modifier(MODULE, ("snipe", "component"), words=_ids(book, "ship components", "module"))
    shots = Modifier.of([*book["divide fire"], *book["edrpg attack modifiers"]])
    match roll:
        case "check":
            return ModSet([Modifier(FINE_WORK, ("fine task",))])
        case "attack":
            chaff = Modifier.of([book["module sniping"][CHAFF]])
            return ModSet([*shots, module, Modifier(MODULE_SIZE, takes=(0, 20)), *chaff])
        case "divide":
            return ModSet(shots)
        case "damage":
            return ModSet([Modifier(ZONE, words=_ids(book, "critical hits", "zone")), module])
    return ModSet([])


@lru_cache(maxsize=128)
def of_attacker(book: Rulebook) -> ModSet:
    """The effects, on the attacker or the scene, that reach an attack."""
    return ModSet(each for each in accepted(book, "attack").by_id.values() if each.group == RANGE or each.id == AIMING)


@lru_cache(maxsize=128)
def of_target(book: Rulebook) -> ModSet:
    """The effects that change attacks on their bearer."""
    return ModSet(accepted(book, "attack").by_id[each] for each in (COVER, SNEAK, CHAFF))
