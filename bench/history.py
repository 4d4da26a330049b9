"""/history and /luck on a journal of 1,000 rows and on one of 1,000,000, side by side: python -m bench.history."""

import asyncio
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from bot.console.session import Session
from bot.console.stand_ins import user_named
from bot.features.history import export, luck, pages
from bot.store.database import open_database
from bot.store.schema import journal

SIZES = (1000, 1_000_000)
RARE = user_named("rare").id  # made the first roll and no other, in a channel of their own
CASES = {
    "a GM's first page": ("gm", "general", pages.show(), 21),
    "a GM's oldest page": ("gm", "general", pages.show(before=20), 21),
    "a player's first page": ("ann", "general", pages.show(), 21),
    "a quiet channel": ("ann", "quiet", pages.show(), 21),
    "a quiet player, for a GM": ("gm", "general", pages.show(RARE), 21),
    "a quiet player, for a player": ("ann", "general", pages.show(RARE), 21),
    "a busy player in a quiet channel": ("ann", "quiet", pages.show(user_named("ann").id), 5),
    "a CSV file": ("gm", "general", export.export("csv"), 1),
    "/luck": ("ann", "general", luck.luck(), 3),
}


def fill(path: Path, rows: int) -> None:
    """Copies the newest /roll. A million take about 1 GB of disk, and twice that while they are written."""
    copied = ", ".join(column.name for column in journal.c if column.name not in ("seq", "id"))
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(
            "WITH RECURSIVE n(i) AS (SELECT 3 UNION ALL SELECT i + 1 FROM n WHERE i < ?) "
            f"INSERT INTO journal (id, {copied}) SELECT i, {copied} FROM n, journal "
            "WHERE seq = (SELECT max(seq) FROM journal WHERE command = 'roll')",
            [rows],
        )


async def timings(path: Path, rows: int) -> dict[str, float]:
    found = {}
    async with open_database(str(path)) as database:
        session = Session(database)
        for line in (":as rare", ":channel quiet", "/roll 1d6", ":as ann", ":channel general", "/roll 1d20+5"):
            await session.play(line)
        fill(path, rows)
        for name, (user, channel, call, runs) in CASES.items():
            session.user, session.channel, times = user_named(user), channel, []
            for _ in range(runs):
                start = time.perf_counter()
                reply = await session.runner.run(session.request(), call)
                times.append(time.perf_counter() - start)
                assert reply and reply.ok
            found[name] = statistics.median(times) * 1000
    return found


async def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, large = [await timings(Path(folder, f"{rows}.db"), rows) for rows in SIZES]
    print(f"{'ms':34}{SIZES[0]:>10,}{SIZES[1]:>11,}  ratio")
    for name in CASES:
        print(f"{name:34}{small[name]:10.1f}{large[name]:11.1f}{large[name] / small[name]:7.1f}")


if __name__ == "__main__":
    asyncio.run(main())
