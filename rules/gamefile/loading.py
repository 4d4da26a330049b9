"""From a file's text to rules that can be played, and the files that ship in seeds/files/."""

import copyreg
import re
import tomllib
from abc import ABCMeta
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple, cast

from rules.dice import check_amount, parse
from rules.fields import Fields
from rules.gamefile import checking, reading
from rules.gamefile.gear import GEAR, gear_fields, gear_row
from rules.gamefile.model import Added, GameFile, ReadyMade
from rules.gamefile.pack_checks import check_pack, located
from rules.gamefile.packs import shipped_pack
from rules.gamefile.requests import rated
from rules.gamefile.sheets import FileRules
from rules.markup import code
from rules.names import fold
from rules.refusal import Refusal
from rules.rulebook import Rulebook
from rules.tables import Column, Row, Table

OWN = "custom"  # the id of a game that began as a GM's file
_KEPT = 256
_VARIANT = re.compile(r'\n\[variants\.(?:"([^"]+)"|([\w-]+))')


class _Made(ABCMeta):
    """A class that was made from a file pickles as that file, so a worker can make it again."""


def _recipe(kind: Any) -> tuple[Any, ...]:
    if kind.fault:
        return stand_in, (kind.game, kind.fault)
    return (rules_for, (kind.game, kind.file.text, kind.file.added, kind.file.variant))


copyreg.pickle(_Made, _recipe)


@cache
def shipped() -> dict[str, str]:
    """Each file's text, by its game's id."""
    found = sorted(files("seeds").joinpath("files").iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".toml"): file.read_text(encoding="utf-8") for file in found}


class Title(NamedTuple):
    """What lists of games need of one."""

    id: str
    name: str
    suits: tuple[str, ...]
    variants: tuple[str, ...]


def title_of(game_id: str, text: str) -> Title:
    """That of a file that ships, from its first lines and its variants' headings alone."""
    top = tomllib.loads(text.partition("\n[")[0])
    variants = dict.fromkeys(quoted or bare for quoted, bare in _VARIANT.findall(text))
    return Title(game_id, top["name"], tuple(top.get("suits", ())), tuple(variants))


def rules_for(game_id: str, text: str, added: Added = (), variant: str = "") -> type[FileRules]:
    """Refuses a bad file, with the place and the cause."""
    loaded = _loaded(game_id, text, added, variant)
    if isinstance(loaded, str):
        raise Refusal(loaded)
    return loaded


@lru_cache(maxsize=_KEPT)
def _loaded(game_id: str, text: str, added: Added, variant: str) -> type[FileRules] | str:
    try:
        game = reading.read(text, added, variant)
        checking.check(game)
        kind = _made(game_id, game)
        if text != shipped().get(game_id):  # the tests try those, so that starting reads no pack
            try_out(kind.printed)
        for name in game.variants if not variant and text != shipped().get(game_id) else ():
            with located(f"variants.{name}"):
                rules_for(game_id, text, added, name)
    except Refusal as refusal:
        return str(refusal)
    return kind


@lru_cache(maxsize=_KEPT)
def stand_in(game_id: str, fault: str) -> type[FileRules]:
    """Rules that know no stat and take any sheet."""
    return _made(game_id, GameFile("A game from a file" if game_id == OWN else "A missing game"), fault)


def _made(game_id: str, game: GameFile, fault: str = "") -> type[FileRules]:
    members = {"game": game_id, "file": game, "fault": fault, "catalogue": (GEAR,) if game.gear else ()}
    kind = cast(type[FileRules], _Made("FileRules", (FileRules,), members))
    tables = {table.id: table for table in _tables(game)}
    for table in game.tables:
        if any(fold(table.id) == fold(name) for each in tables.values() for name in each.names):
            raise Refusal(f"{code(f'tables.{table.id}')} has the name of a table that the bot makes. Rename it.")
        tables[table.id] = table
    kind.printed = kind(Rulebook(game_id, tables))
    return kind


def _tables(game: GameFile) -> Iterator[Table]:
    if game.difficulties:
        rows = (Row(each.name, each.name.capitalize(), text=each.formula.text) for each in game.difficulties.values())
        yield Table("difficulties", "Difficulties", tuple(rows))
    if game.gear:
        listed = tuple(_gear_row(game, name, stats) for name, stats in game.gear.items())
        labels = {key: key for key, kind in game.gear_stats.items() if kind in ("number", "dice")}
        columns = {key: Column(labels.get(key, "")) for row in listed for key in row.values}
        yield Table(GEAR, "Gear", listed, columns=columns)
    for table_id, models in (("ready-made characters", game.characters), ("ready-made foes", game.foes)):
        if models:
            columns = {"stats": Column(), "gear": Column(label="with")}
            yield Table(table_id, table_id.capitalize(), tuple(map(_model_row, models)), columns=columns)


def _gear_row(game: GameFile, name: str, stats: str) -> Row:
    with located(f"gear.{name}"):
        return gear_row(Fields(gear_fields(game)), name, stats)


def _model_row(model: ReadyMade) -> Row:
    gear = {"gear": model.gear} if model.gear else {}
    return Row(model.name.lower(), model.name, text=model.text, values={"stats": model.stats, **gear})


def check_whole(rules: FileRules) -> None:
    """Refuses a slip anywhere in a game, or in a pack that ships with it."""
    try_out(rules)
    for name in rules.file.packs:
        with located(name):
            check_pack(rules, shipped_pack(name))


def try_out(rules: FileRules) -> None:
    """What is written as a player would type it is read now, so that it cannot fail at the table."""
    game, values, names = rules.file, rules.values(None), rules.rateable()
    if game.entries:
        check_pack(rules, game.entries)
    if game.combat.action and not rules.library.action(game.combat.action):
        raise Refusal(
            f"{code('combat.action')} names nothing. {rules.library.names('actions').unknown(game.combat.action)}"
        )
    with located("combat.skill"):
        rated(rules, values, game.combat.skill)
    with located("combat.unarmed"):
        check_amount(game.combat.unarmed or "0")

    def known(name: str) -> int:
        if not names.exact(fold(name).removesuffix("mod")):
            names.find(name)
        return 1

    with located("combat.initiative"):
        expression = parse(game.combat.initiative or "0", known)
        first, *others = expression.lines
        if others or first.repeats > 1 or first.check or expression.comment:
            raise Refusal(f"It should be one roll, with {code('@')} before each stat, as in {code('1d6+@speed')}.")
