"""What each kind of roll accepts in `mods`, and what it picks up from effects."""

from functools import lru_cache

from rules.modifiers import Modifier, ModSet
from rules.names import Names
from rules.rulebook import Rulebook

COVER, AIMING, SNEAK, POINT_BLANK = "cover", "aiming", "sneak attack", "point blank"
TWO_WEAPONS, TWO_ATTACKS = "two weapons", "two attacks"
MODULE, MODULE_SIZE, CHAFF = "module", "module size", "chaff"
FINE_WORK, ZONE = "fine work", "zone"
RANGE, SEVERAL_ATTACKS, SHIP_SIZE = "range", "several attacks", "ship size"  # groups


def _ids(book: Rulebook, table_id: str, what: str) -> Names[str]:
    return Names(what, (((row.id, *row.aliases), row.id) for row in book[table_id]))


@lru_cache(maxsize=128)
def without_sniping(book: Rulebook) -> ModSet:
    """Range, cover and the ways to attack: all that a person's attack form lists, and that divided fire takes."""
    return ModSet(Modifier.of([*book["divide fire"], *book["edrpg attack modifiers"]]))


@lru_cache(maxsize=512)
def accepted(book: Rulebook, roll: str) -> ModSet:
    """What belongs to one roll is marked `spends`, so that no effect stands for it."""
    module = Modifier(MODULE, ("snipe", "component"), words=_ids(book, "ship components", "module"), spends=True)
    match roll:
        case "check":
            return ModSet([Modifier(FINE_WORK, ("fine task",), spends=True)])
        case "attack":
            sniping, size = book["module sniping"], Modifier(MODULE_SIZE, ("size",), takes=(0, 20), spends=True)
            ships = (
                Modifier(f"{row.id} ship", group=SHIP_SIZE, spends=True) for row in sniping if row.group == SHIP_SIZE
            )
            return ModSet([*without_sniping(book).by_id.values(), module, size, *ships, *Modifier.of([sniping[CHAFF]])])
        case "divide":
            return without_sniping(book)
        case "damage":
            return ModSet([Modifier(ZONE, words=_ids(book, "critical hits", "zone")), module])
    return ModSet([])


@lru_cache(maxsize=128)
def of_attacker(book: Rulebook) -> ModSet:
    """The effects, on the attacker or the scene, that reach an attack."""
    known = accepted(book, "attack").by_id.values()
    return ModSet(each for each in known if each.group == RANGE or each.id in (AIMING, TWO_WEAPONS))


@lru_cache(maxsize=128)
def of_target(book: Rulebook) -> ModSet:
    """The effects that change attacks on their bearer."""
    return ModSet(accepted(book, "attack").by_id[each] for each in (COVER, SNEAK, CHAFF))


@lru_cache(maxsize=128)
def in_the_way(book: Rulebook) -> ModSet:
    """Cover, which counts on any square of the line of fire."""
    return ModSet([accepted(book, "attack").by_id[COVER]])
