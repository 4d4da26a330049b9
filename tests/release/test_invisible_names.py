"""The first release told names apart by invisible characters. What it stored so opens whole."""

import gzip
import json
import sqlite3
from contextlib import closing

from bot.console.stand_ins import id_of
from bot.store.backups import file_connection
from bot.store.database import open_database
from bot.store.revisions import upgrade
from tests.table import Table

MARK = "\u200e"
ROPES = {name.lower(): {"name": name} for name in ("Rope", f"Rope{MARK}")}
SHEETS = {
    "a": {"id": "a", "name": f"Ki{MARK}ra", "owner": 1},
    "b": {"id": "b", "name": "Kira", "owner": 1, "items": ROPES},
    "c": {"id": "c", "name": MARK, "owner": 1},
}
TABLES = {f"sky{MARK}": {"table": {"id": f"sky{MARK}", "name": f"Sky{MARK}", "rows": [{"id": "Rain", "name": "Rain"}]}}}


async def assert_whole(table):
    assert (await table("/sheet list"))["names"] == ["Kira", "Kira 2", "unnamed 2"]
    assert (await table("/sheet show who=Kira"))["gear"] == ["Rope", "Rope 2"]
    assert "Rain" in (await table("/table sky")).text


async def test_in_a_database(tmp_path):
    with file_connection(path := tmp_path / "old.db") as connection:
        upgrade(connection, "0001")
    with closing(sqlite3.connect(path)) as old, old:
        for kind, documents in (("character", SHEETS), ("table", TABLES)):
            for key, document in documents.items():
                name, body = document.get("table", document)["name"], json.dumps(document, ensure_ascii=False)
                row = (id_of("server", "console"), kind, key, name, name.lower(), document.get("owner"), body)
                old.execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?)", row)
    async with open_database(str(path)) as database:
        await assert_whole(Table(database))


async def test_in_an_export(table, tmp_path):
    label = {"format": "dramadie campaign", "version": 1, "name": "Old", "game": "icon"}
    text = json.dumps(label | {"documents": {"character": SHEETS, "table": TABLES}}, ensure_ascii=False)
    (path := tmp_path / "old.json.gz").write_bytes(gzip.compress(text.encode()))
    await table(f"/campaign import file='{path}'")
    await assert_whole(table)
