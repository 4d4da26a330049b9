"""Reading what a game's file says of damage, states, rests and triggers."""

from collections.abc import Mapping

from rules.gamefile import checking, packs
from rules.gamefile.action_model import Condition, Damage, Rest
from rules.gamefile.action_reading import Reader
from rules.gamefile.model import GameFile
from rules.gamefile.toml_values import TomlValue
from rules.names import fold


def read_procedures(game: GameFile, top: TomlValue) -> None:
    """Fills those parts in. They may name the file's own entries, so that no pack is read to load a game."""
    recovering = [each for pool in game.pools.values() for each in pool.recover.values() if each]
    initiative = top["combat"]["initiative"]
    if not (
        recovering
        or isinstance(initiative.value, dict)
        or any(top[part] for part in ("damage", "states", "rests", "triggers"))
    ):
        return

    def catalogue(part: str) -> Mapping[str, str]:
        return game.entries.names[part] if game.entries else {}

    def reader() -> Reader:
        readers.append(Reader(game, catalogue, sheet))
        return readers[-1]

    sheet, readers = checking.sheet_dependencies(game), list[Reader]()
    sheet.reach(formula for each in recovering for formula in each.formulas)
    game.states = {key: Condition(name, key) for key, name, _ in top["states"].entries(20)}
    if part := top["damage"].holding("types inputs resisted vulnerable armour soak results healing best_healing"):
        damage = game.damage = Damage({fold(each.name()): each.name().lower() for each in part["types"].items(40)})
        read = reader()
        damage.inputs = read.settings(part["inputs"])
        damage.resisted, damage.vulnerable = read.optional(part["resisted"]), read.optional(part["vulnerable"])
        damage.armour, damage.soak = read.optional(part["armour"]), read.rolls(part["soak"])
        damage.results, damage.healing = read.results(part["results"]), read.results(part["healing"])
        damage.best_healing = read.optional(part["best_healing"])
    for key, name, each in top["states"].entries(20):
        if key in catalogue(packs.CONDITIONS):
            raise each.fault("has the name of a condition. Rename one.")
        game.states[key] = reader().condition(name, each, state=True)
    rests = {key: rest.name for key, rest in game.rests.items()}
    for key, _, each in top["rests"].entries(10):
        each.holding("text includes refuse results")
        read, includes = reader(), tuple(other.one_of("rest", rests) for other in each["includes"].several(10))
        refusals, results = read.refusals(each["refuse"]), read.results(each["results"])
        game.rests[key] = Rest(rests[key], each["text"].text(), includes, refusals, results)
    game.triggers = reader().triggers(top["triggers"])
    if isinstance(initiative.value, dict):
        [game.combat.initiative_roll] = reader().rolls(initiative)
    for read in readers:
        read.checked(None)
