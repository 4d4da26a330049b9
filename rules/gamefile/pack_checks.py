"""Reading every entry of a pack, so that none can fail at the table."""

from collections.abc import Iterator
from contextlib import contextmanager

from rules.editing import add_item, set_stats
from rules.fields import split_items
from rules.gamefile import packs, reading, repertoire
from rules.gamefile.gear import GEAR
from rules.gamefile.packs import MAX_STATS_LENGTH, Pack
from rules.gamefile.sheets import FileRules
from rules.markup import code
from rules.refusal import Refusal
from rules.sheet import Sheet
from rules.tables import LinkedTable, Table

MAX_ROWS = 1000


@contextmanager
def located(place: str) -> Iterator[None]:
    """Puts the place before a refusal."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{code(place)}: {refusal}") from None


def check_pack(rules: FileRules, pack: Pack) -> None:
    """Refuses a pack with a slip in it. It must be one of the rules' packs."""
    library, stats = rules.library, rules.rateable()
    for key, name in pack.names[packs.CONDITIONS].items():
        library.read_condition(name, library.entry(packs.CONDITIONS, key))
    for key in pack.names[packs.ACTIONS]:
        library.action(key)
    for key in pack.names[packs.TABLES]:
        table_of(rules, key)
    for key, name in pack.names[packs.GEAR].items():
        pack.entry(packs.GEAR, key).text()
        with located(f"gear.{name}"):
            item = rules.base_row(f"{GEAR}|{key}").values
            skill = str(item.get("skill", ""))
            if not stats.get(skill) and stats.typos(skill):  # any other may be a sheet's own stat
                raise stats.unknown(skill)
            if "action" in rules.file.gear_stats and "action" in item:
                library.names(packs.ACTIONS).find(str(item["action"]))
    for part in (packs.CHARACTERS, packs.FOES):
        for key, name in pack.names[part].items():
            entry, sheet = pack.entry(part, key).holding(reading.READY_MADE), Sheet("", name)
            entry["text"].text()
            line, gear = entry["stats"].text(MAX_STATS_LENGTH), entry["gear"].text()
            repertoire.outfit(library, sheet, entry)
            with located(f"{part}.{name}"):
                set_stats(rules, sheet, line, creating=True)
                for each in split_items(gear):
                    add_item(rules, sheet, each, "")
                repertoire.require_sound(library, sheet)


def table_of(rules: FileRules, key: str) -> Table:
    """One of the tables of a game's file and packs."""
    library = rules.library
    name = library.catalogue(packs.TABLES)[key]

    def read() -> Table:
        table = reading.read_table(name, library.entry(packs.TABLES, key), MAX_ROWS)
        own = library.pack_of(packs.TABLES, key) is rules.file.entries
        return table if own else LinkedTable(table.id, table.name, table.rows, dice=table.dice)

    return library.kept((packs.TABLES, key), read)


def checked_pack(kind: type[FileRules], others: tuple[Pack, ...], pack: Pack) -> Pack:
    """The pack, once it is known to be sound beside a campaign's others."""
    check_pack(kind.printed.with_packs([*others, pack]), pack)
    return pack
