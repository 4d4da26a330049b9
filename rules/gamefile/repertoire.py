"""The actions and traits that a sheet has: learnt by name, held whole, taught by a formula, or carried as gear."""

from contextlib import suppress
from typing import NamedTuple

from rules.gamefile import bearing, packs
from rules.gamefile.action_model import Action
from rules.gamefile.bearing import LEARNT, OWN, SPENT, TRAIT, noted
from rules.gamefile.formulas import Formula
from rules.gamefile.library import Library
from rules.gamefile.toml_values import TomlValue
from rules.gamefile.values import Values, keyed
from rules.markup import clean, code
from rules.names import Names, fold
from rules.refusal import Refusal
from rules.sheet import Item, Sheet
from rules.tables import Value

MAX_KNOWN, MAX_OWN, MAX_OWN_LENGTH = 300, 60, 4000
UNARMED = "Unarmed"
_UNARMED_IN_FULL = (fold("unarmed strike"), fold("unarmed attack"))


class Usable(NamedTuple):
    """An action as one character has it, with the item that it is done with."""

    name: str
    action: Action
    weapon: dict[str, Value] = {}
    item: str = ""  # its key, where it is carried

    @property
    def counter(self) -> str:
        """The key in a sheet's state of how many uses are gone."""
        return SPENT + (self.action.shares or fold(self.name))


def of_item(library: Library, item: Item) -> Usable | None:
    """What an item is used for: the action that it names or is named after, or else a weapon's."""
    stats, combat = keyed(item.stats.items()), library.game.combat
    action = library.action(fold(str(stats.get("action", ""))))
    worn = "slot" in stats or item.kind == "armour"
    namesake = "" if worn else fold(item.name)  # a shield casts no spell of its name
    action = action or (library.weapon_action if item.kind == "weapon" else library.action(namesake))
    return Usable(item.name, action, {"skill": combat.skill, **stats}, fold(item.name)) if action else None


def unarmed(library: Library) -> Usable | None:
    """The attack of someone with no weapon, if the game has one."""
    combat = library.game.combat
    stats: dict[str, Value] = {"damage": combat.unarmed, "skill": combat.skill, "melee": True, "unarmed": True}
    return Usable(UNARMED, library.weapon_action, stats) if combat.unarmed and library.weapon_action else None


def _held(built: Values) -> dict[str, Usable]:
    """What a character has learnt, holds whole or carries."""
    sheet, library = built.sheet, built.library
    assert sheet
    own, found = noted(sheet, OWN), dict[str, Usable]()
    for key, text in (*own.items(), *((key, "") for key in noted(sheet, LEARNT))):
        with suppress(Refusal):  # one that no longer reads says why when it is named
            if action := library.own_action(text, [*own]) if text else library.action(key):
                found.setdefault(action.key, Usable(action.name, action))
    for item in sheet.carried():
        with suppress(Refusal):
            if usable := of_item(library, item):
                found[usable.item] = found[usable.item] if usable.item in own and usable.item in found else usable
    return found


def _lessons(built: Values, event: str) -> list[tuple[str, Formula]]:
    """Those that a sheet so built may know, whatever is in its pools."""
    library = built.library
    return [(key, known) for key, known in library.lessons(event) if not library.reads_no_pool(known) or known(built)]


def _usable(values: Values, event: str = "") -> dict[str, Usable]:
    """By key, all that a character can use, or their follow-ups to an event."""
    built = values.built
    settled = values.is_as_built and built.remembered(_lessons_read_no_pool, event)
    return (built if settled else values).remembered(_held_and_taught, event)


def _lessons_read_no_pool(built: Values, event: str) -> bool:
    return all(built.library.reads_no_pool(known) for _, known in built.library.lessons(event))


def _held_and_taught(values: Values, event: str) -> dict[str, Usable]:
    held, library = values.built.remembered(_held), values.library
    found = {
        key: each for key, each in held.items() if not event or (each.action.offer and each.action.offer.on == event)
    }
    for key, known in values.built.remembered(_lessons, event) if values.is_as_built else library.lessons(event):
        if key not in held and known(values) and (action := library.readable_action(key)):
            found[key] = Usable(action.name, action)
    if not event and (fists := unarmed(library)):
        found.setdefault(fold(UNARMED), fists)
    return found


def known(values: Values) -> list[Usable]:
    """All that a character can use, their own first."""
    return follow_ups(values, "")


def follow_ups(values: Values, event: str) -> list[Usable]:
    """Those of them that can be offered at an event."""
    return list(_usable(values, event).values())


def find(values: Values, what: str) -> tuple[Usable, str]:
    """The action that `what` starts with, and the rest of it, which may name the stat to roll."""
    sheet, library, words = values.sheet, values.library, what.split()
    assert sheet
    if usable := values.built.remembered(_held).get(fold(what)) or _usable(values).get(fold(what)):
        return usable, ""
    if fold(what) in _UNARMED_IN_FULL and (fists := unarmed(library)):
        return fists, ""
    names = Names(f"action of {sheet.name}'s", (([each.name], each) for each in known(values)))
    for count in range(min(len(words), 8), 0, -1):
        usable = names.exact(" ".join(words[:count]))
        takes_stat = usable and (usable.action.attack or usable.action.roll) and not names.complete(what)
        if usable and (count == len(words) or (takes_stat and fold(what) not in library.catalogue(packs.ACTIONS))):
            return usable, " ".join(words[count:])
    own = noted(sheet, OWN)
    if fold(what) in own:
        library.own_action(own[fold(what)], [*own])
    if usable := names.get(what):
        return usable, ""
    if action := library.action(fold(what)):
        raise Refusal(f"{sheet.name} has not learnt {action.name}. Use {code(f'/sheet learn what:{action.name}')}.")
    raise names.unknown(what)


def part_of(values: Values, key: str) -> Usable:
    """An action that another one uses. It need not have been learnt."""
    sheet, library = values.sheet, values.library
    assert sheet
    if key == "weapon":
        held = next(iter(sheet.equipped("weapon")), None)
        usable = of_item(library, held) if held else unarmed(library)
    else:
        usable = _usable(values).get(key)
    if not usable and (action := library.action(key)):
        return Usable(action.name, action)
    if not usable:
        raise Refusal(f"{sheet.name} has no {library.catalogue(packs.GEAR).get(key, key)} to do that with.")
    return usable


def traits(library: Library, sheet: Sheet) -> list[str]:
    """The names of a sheet's traits."""
    return [each.name for each in bearing.traits(library, sheet)]


def learnable(library: Library) -> Names[str]:
    """The name of each action and condition."""
    names = {**library.catalogue(packs.CONDITIONS), **library.catalogue(packs.ACTIONS)}.values
    return library.kept(("learnable",), lambda: Names.of("action or trait", names()))


def learn(library: Library, sheet: Sheet, name: str) -> str:
    """Gives a sheet an action by its name, or a condition as a trait. Returns the full name."""
    name = learnable(library).find(name)
    library.action(fold(name))
    sheet.state[LEARNT + fold(name)] = name
    if len(noted(sheet, LEARNT)) > MAX_KNOWN:
        raise Refusal(f"A character learns at most {MAX_KNOWN} actions and traits.")
    return name


def hold(library: Library, sheet: Sheet, name: str, written: TomlValue, *, trait: bool = False) -> None:
    """Puts a whole action or trait on a sheet. Call `require_sound` once all of them are on."""
    text = packs.encoded(written.holding_only([name, written.value]), MAX_OWN_LENGTH).decode()
    if clean(text) != text:
        raise written.fault("holds a control character.")
    if trait:
        library.read_condition(name, written)
    sheet.state[(TRAIT if trait else OWN) + fold(name)] = text
    if len(noted(sheet, OWN)) + len(noted(sheet, TRAIT)) > MAX_OWN:
        raise Refusal(f"A sheet holds at most {MAX_OWN} actions and traits of its own.")


def require_sound(library: Library, sheet: Sheet) -> None:
    """Refuses a sheet whose own actions cannot all be read."""
    own = noted(sheet, OWN)
    for text in own.values():
        library.own_action(text, [*own])


def forget(sheet: Sheet, name: str) -> str:
    """Takes an action or a trait off a sheet. Returns its name."""
    held = {
        key: text.partition('"')[2].partition('",')[0] or key
        for each in (OWN, TRAIT)
        for key, text in noted(sheet, each).items()
    }
    held |= noted(sheet, LEARNT)
    key = Names(f"action or trait that {sheet.name} has learnt", (([each], key) for key, each in held.items())).find(
        name
    )
    for start in (LEARNT, OWN, TRAIT, SPENT):
        sheet.state.pop(start + key, None)
    return held[key]


def outfit(library: Library, sheet: Sheet, entry: TomlValue) -> None:
    """Gives a sheet what a ready-made one `knows`, and its own `actions` and `traits`."""
    for each in entry["knows"].items(MAX_KNOWN):
        if not learnable(library).exact(each.name()):
            raise each.fault(f"names nothing. {learnable(library).unknown(each.name())}")
        learn(library, sheet, each.name())
    for part in ("actions", "traits"):
        for _, name, each in entry[part].entries(MAX_OWN):
            hold(library, sheet, name, each, trait=part == "traits")
