"""Freezes a database with every game in mid-fight, for a release: python -m tests.release.sample COMMIT"""

import asyncio
import gzip
import json
import sys
import tempfile
from pathlib import Path

from bot.store.database import open_database
from tests.table import Table

SAMPLES = Path(__file__).parents[1] / "samples"
CASTS = {
    "icon": ("tamsin", "corsair", "athletics"),
    "edrpg": ("marit", "cargo thief", "dodge"),
    "modern": ("marlowe", "enforcer", "stealth"),
    "suns": ("isaura", "cutpurse", "melee"),
}
SCRIPT = """
:channel {game}
:as gm
/campaign start name={game} game={game}
/npc add name=Foe like="{foe}" count=2
/npc add name=Bystander like="{foe}"
/homebrew table name=Sky rows="1-3 Clear; 4-6 Rain"
/pool set pool=doom amount=2 who=campaign
:as ana
/sheet new name=Zoë like={hero}
/macro save name={game} dice=2d6+1
/roll dice=1d20 secret=true
:as gm
/combat start
/combat join who="Zoë, Foe 1, Foe 2"
/effect add name=Poison who="Foe 2" duration=3 damage=1
/combat next
/call what={skill}
:as ana
/check what={skill}
/attack target="Foe 1"
/pool set pool=rations amount=7
/sheet show
/history
"""


async def freeze(commit):
    with tempfile.TemporaryDirectory() as folder:
        path, controls = Path(folder, "sample.db"), []
        async with open_database(str(path)) as database:
            table = Table(database)
            for game, (hero, foe, skill) in CASTS.items():
                for line in SCRIPT.format(game=game, hero=hero, foe=foe, skill=skill).splitlines():
                    said = await table(line)
                    for control in said.reply.controls() if said else ():
                        picked = control.choices[0].value if hasattr(control, "choices") else ""
                        user = table.session.user.name
                        controls.append([game, user, line, control.label, control.custom_id, picked])
        (SAMPLES / f"database-{commit}.db.gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))
    rows = ",\n".join(json.dumps(each, ensure_ascii=False) for each in controls)
    (SAMPLES / f"buttons-{commit}.json").write_text(f"[\n{rows}\n]\n", encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(freeze(sys.argv[1]))
