"""One user's work waits behind their own, and never in front of another's. bench/stalls.py has the times."""

import asyncio
import time

from bot.store.database import BATCH_SECONDS
from tests.table import Table


async def test_a_write_goes_ahead_of_another_users_queue(table):
    order = []

    def slow(_):
        order.append("slow")
        time.sleep(BATCH_SECONDS * 1.5)

    queued = [asyncio.create_task(table.database.write(slow, user_id=1)) for _ in range(10)]
    await queued[0]
    await table.database.write(lambda _: order.append("quick"), user_id=2)
    ran_by_then = len(order)
    await asyncio.gather(*queued)
    assert (order.index("quick") <= 2, ran_by_then <= 4, len(order)) == (True, True, 11)


async def test_one_users_slow_commands_leave_room_for_anothers(table):
    other = Table(table.database)
    await other(":as ana", ":server elsewhere")
    flood = [asyncio.create_task(table.attempt("/odds roll 100d6!")) for _ in range(32)]
    await asyncio.sleep(0)
    assert (await other("/odds roll 2d6"))["mean"] == 7
    refusals = [each.result().text for each in flood if each.done() and not each.result().ok]
    assert len(refusals) == 22
    assert "10 slow commands" in refusals[0]
    for each in flood:
        each.cancel()
    await asyncio.gather(*flood, return_exceptions=True)


async def test_a_long_history_is_deleted_in_short_steps(table, monkeypatch):
    monkeypatch.setattr("bot.store.campaigns.ROWS_AT_ONCE", 2)
    await table("/campaign start name=Trek game=icon", *["/roll 1d6"] * 9, "/campaign delete")
    steps, write = [], table.database.write

    async def noted(*arguments, **options):
        steps.append(await write(*arguments, **options))
        return steps[-1]

    monkeypatch.setattr(table.database, "write", noted)
    assert (await table(":press Delete for good"))["deleted"]
    assert steps[:-1] == [2, 2, 2, 2, 2, 0]
