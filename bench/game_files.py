"""A check from a game file beside /test, and the odds of large rolls: python -m bench.game_files"""

import asyncio
import statistics
import sys
import tempfile
import time

from bot.console.session import Session
from bot.installed import all_games
from bot.store.database import open_database

CHECK_RATIO, ODDS_SECONDS, ROUNDS = 1.5, 0.5, 300
TEST = "/test attr=3 edge=1 skill=4 diff=moderate"
CHECKS = {
    "5e": "/check what=stealth vs=15 mods=advantage",
    "hunger": "/check what=wits+notice vs=3",
    "duality": "/check what=lore vs=13",
}
ODDS = {
    "hunger": '/odds check what=15 vs=6 mods="hunger 5"',
    "hits": "/odds check what=20 vs=5",
    "wild": "/odds check what=12",
    "yearzero": '/odds check what=6 mods="skill 5, gear 3"',
    "percentile": '/odds check what=50 mods="bonus die 2"',
}


async def seconds(session, game, line, clock=time.perf_counter):
    await session.play(f":channel {game}")
    start = clock()
    reply = await session.play(line)
    assert reply.ok, reply.lines
    return clock() - start


async def measure(session):
    for game in {"icon", *CHECKS, *ODDS}:
        await seconds(session, game, f"/campaign start name={game} game={game}")
        await seconds(session, game, "/sheet new name=Ash")
    lines = {"icon": TEST, **CHECKS}
    rounds = [[await seconds(session, *each, time.process_time) for each in lines.items()] for _ in range(ROUNDS)]
    test, *checks = map(statistics.median, zip(*rounds, strict=True))
    print(f"Processor time, medians of {ROUNDS} in turns. /test: {test * 1e3:.2f} ms. Target: {CHECK_RATIO}x")
    for game, median in zip(CHECKS, checks, strict=True):
        print(f"{game:11}{CHECKS[game]:46}{median * 1e3:6.2f} ms {median / test:5.2f}x")
    print(f"\nOdds with their chart, the median of 5. Target: under {ODDS_SECONDS} s")
    slowest = 0
    for game, line in ODDS.items():
        median = statistics.median([await seconds(session, game, line) for _ in range(5)])
        slowest = max(slowest, median)
        print(f"{game:11}{line:46}{median * 1e3:6.0f} ms")
    return max(checks) <= CHECK_RATIO * test and slowest < ODDS_SECONDS


async def main():
    with tempfile.TemporaryDirectory() as folder:
        async with open_database(f"{folder}/bench.db") as database:
            return 0 if await measure(Session(database, all_games())) else 1


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
