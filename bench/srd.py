"""What the SRD costs, through the loopback Discord: python -m bench.srd COMMIT [PART ...]

The parts are commands, host, which compares with that release, and first. A start is timed by the bot's processor time,
and a command from the gateway's event to its answer.
"""

import compileall
import shutil
from functools import partial
from pathlib import Path

from bench.load import CHECKOUT, COMMANDS, GM, drama_die, milliseconds, per_second, report
from bench.release import run
from bench.stalls import GOAL_MS, Bystander

STARTS = 5
PACKAGES = ("bot", "migrations", "rules", "seeds")
FOES = ("Ogre", "Troll", "Wolf", "Zombie", "Imp", "Goblin Warrior", "Fire Elemental", "Young Red Dragon")
FIREBALL = ("use", {"what": "fireball", "target": ", ".join(FOES)})
SET_UP = [
    ("campaign start", {"name": "Keep", "game": "5e"}),
    ("sheet new", {"name": "Mira", "stats": "wizard 5, int 18, slots 3 9999"}),
    ("sheet learn", {"what": "fireball"}),
    *(("npc add", {"like": name, "stats": "hp 99999"}) for name in FOES),
]
TYPED = [("npc add", "like", "drag"), ("sheet learn", "what", "fi"), ("table", "name", "fire")]


def processor_ms(fake):
    threads = Path(f"/proc/{fake.pid}/task").iterdir()
    return sum(int((each / "schedstat").read_text().split()[0]) for each in threads) / 1e6


def elsewhere(fake):
    return GM | {"channel": fake.add_channel("keep", fake.guild)}


async def commands(release):
    async with drama_die() as fake:
        here = elsewhere(fake)
        for command in [*SET_UP, FIREBALL]:
            reply = await fake.slash(*command, **here)
        assert "resist" in reply.text, reply.text
        cases = {"Fireball at eight monsters": (partial(fake.slash, *FIREBALL, **here), 4)}
        cases |= {f"Autocomplete of /{each[0]}": (partial(fake.autocomplete, *each, **here), 1) for each in TYPED}
        senders = [partial(fake.slash, *COMMANDS["/test"]), *(send for send, _ in cases.values())]
        test, *others = await milliseconds(*senders)
        for (name, (_, most)), found in zip(cases.items(), others, strict=True):
            yield report(name, f"{found:.2f} ms, /test {test:.2f}", found / test, most=most)


def copied(folder):
    for package in PACKAGES:
        shutil.copytree(CHECKOUT / package, Path(folder, "now", package))
    return Path(folder, "now")


def compiled(source):
    """As an installed bot is."""
    for package in PACKAGES:
        compileall.compile_dir(Path(source, package), quiet=1)
    return source


async def host(release):
    async def started(fake):
        await fake.restart()
        await fake.slash(*COMMANDS["/test"])
        return processor_ms(fake)

    async with drama_die(source=compiled(release)) as old, drama_die(source=compiled(copied(release))) as new:
        starts = [[await started(fake) for fake in (old, new)] for _ in range(STARTS)]
        before, now = map(min, zip(*starts, strict=True))
        yield report("From a start to the first reply", f"{now:.0f} ms, release {before:.0f}", now / before, most=1)
        for fake in (old, new):
            await fake.slash("help")
            await fake.autocomplete("table", "name", "fire")
            for command in COMMANDS.values():
                await per_second(fake, command, 500)
        before, now = old.rss_mib, new.rss_mib
        yield report("Memory with no 5e played", f"{now:.1f} MiB, release {before:.1f}", now / before, most=1.1)


async def first(release):
    async with drama_die() as fake:
        here, bystander = elsewhere(fake), Bystander(fake)
        await bystander.settle()
        for command in [*SET_UP, FIREBALL]:
            await bystander.beside(f"/{command[0]}", fake.slash(*command, **here))
        for each in TYPED:
            await fake.restart()
            await bystander.settle()
            await bystander.beside(f"typing /{each[0]}", fake.autocomplete(*each, **here))
        await fake.restart()
        await bystander.settle()
        await bystander.beside("/use after a restart", fake.slash(*FIREBALL, **here))
        name, delay = max(bystander.delays.items(), key=lambda each: each[1])
        yield report("First use: a bystander's delay", f"{delay:.0f} ms, by {name}", delay / GOAL_MS, most=1)


PARTS = {part.__name__: part for part in (commands, host, first)}


if __name__ == "__main__":
    run(PARTS)
