"""kill -9 at random moments under load: python -m tests.faults.kills [KILLS]

Each command gives one more point to every character of a party, so a half-made one would leave them unequal.
"""

import asyncio
import json
import random
import sqlite3
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from tests.fake_discord import MANAGE_GUILD, FakeDiscord, Refused

GM = {"permissions": MANAGE_GUILD}
PARTY, IN_FLIGHT = ("Kira", "Odo", "Dax"), 20


async def keep_gaining(fake, confirmed):
    with suppress(Refused):  # the bot has gone
        while True:
            reply = await fake.slash("pool gain", {"pool": "marks", "who": "party"}, **GM)
            if "Points changed" in reply.text:
                confirmed.add(int(reply.payload["id"]))


def check(location, confirmed):
    """Returns how many commands were committed."""
    with closing(sqlite3.connect(location)) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        committed = {row[0] for row in database.execute("SELECT id FROM journal WHERE command = 'pool.gain'")}
        sheets = [json.loads(row[0]) for row in database.execute("SELECT body FROM documents WHERE kind = 'character'")]
    assert confirmed <= committed, "a confirmed change was lost"
    assert [sheet["pools"]["marks"]["value"] for sheet in sheets] == [len(committed)] * len(PARTY), "one is half made"
    return len(committed)


async def kill_under_load(fake, location, kills):
    """Returns how many commands were confirmed, and how many committed."""
    moments, confirmed = random.Random(kills), set()
    for name in PARTY:
        await fake.slash("sheet new", {"name": name})
    await fake.slash("pool set", {"pool": "marks", "amount": 0, "who": "party"}, **GM)
    for _ in range(kills):
        enough = len(confirmed) + 1
        load = asyncio.gather(*(keep_gaining(fake, confirmed) for _ in range(IN_FLIGHT)))
        await fake.wait_for(lambda enough=enough: len(confirmed) >= enough)
        await asyncio.sleep(moments.uniform(0, 0.4))
        await fake.kill()
        await load
        await fake.launch()  # first, so that it is the bot that recovers the file
        committed = check(location, confirmed)
    return len(confirmed), committed


async def main(kills):
    with tempfile.TemporaryDirectory() as folder:
        location = f"{folder}/kills.db"
        env = {"DRAMADIE_DATABASE": location, "DRAMADIE_RATE_LIMIT": "0", "PYTHONPATH": str(Path(__file__).parents[2])}
        async with FakeDiscord([sys.executable, "-m", "bot", "run"], env=env, cwd=folder, settle=0, timeout=60) as fake:
            confirmed, committed = await kill_under_load(fake, location, kills)
    print(f"{kills} kills: all {confirmed} confirmed changes were kept, and all {committed} committed ones are whole")


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 50))
