"""Discord going wrong."""

import asyncio

import pytest

from tests.e2e.tapping import courage, make_kira, spend
from tests.fake_discord import User


def confirmations(fake):
    return sum("spends 1 Courage" in message.text for message in fake.messages.values() if not message.deleted)


@pytest.mark.parametrize("status", [429, 500, 403])
async def test_a_failed_reply_is_retried_or_posted_and_seen_once(fake, status):
    await make_kira(fake)
    fake.faults.fail("callback", status)
    await spend(fake)
    await fake.wait_for(lambda: confirmations(fake))
    assert await courage(fake) == 39
    assert (confirmations(fake), len(fake.posts)) == (1, status == 403)


async def test_a_reply_that_arrived_though_its_answer_was_lost_is_not_doubled(fake):
    await make_kira(fake)
    fake.faults.lose_answer()
    await spend(fake)
    await fake.wait_for(lambda: "Could not reply" in fake.log)
    assert await courage(fake) == 39
    assert confirmations(fake) == 1


async def test_a_roll_whose_reply_was_lost_is_in_the_history(fake):
    fake.faults.fail("callback", 403)
    fake.faults.fail("post", 403)
    lost = await fake.slash("roll", {"dice": "1d20 # the lost roll"})
    await fake.wait_for(lambda: "still in /history" in fake.log)
    assert not lost.messages
    assert "the lost roll" in (await fake.slash("history")).text
    assert lost.payload["token"] not in fake.log


async def test_a_secret_roll_is_never_posted_to_the_channel(fake):
    fake.faults.fail("callback", 403)
    await fake.slash("roll", {"dice": "1d20 # hush", "secret": True})
    await fake.wait_for(lambda: "Could not reply" in fake.log)
    assert "hush" in (await fake.slash("history")).text
    assert not fake.posts


async def test_a_late_command_is_deferred_and_one_too_late_is_not_run(fake):
    await make_kira(fake)
    late = await spend(fake, age=1.6)
    assert (late.callback["type"], confirmations(fake)) == (5, 1)
    await spend(fake, age=3.2)
    await fake.wait_for(lambda: "Could not acknowledge" in fake.log)
    assert await courage(fake) == 39


async def test_a_refusal_after_a_public_defer_stays_private(fake):
    refused = await fake.slash("roll", {"dice": "1d"}, age=1.6, until=lambda reply: reply.followups)
    assert refused.message.deleted
    assert refused.followups[0].ephemeral


@pytest.mark.parametrize("code", [4000, 4009])
async def test_the_bot_carries_on_after_a_dropped_gateway(fake, code):
    await make_kira(fake)
    await spend(fake)
    await fake.drop_gateway(code)
    await spend(fake)
    assert await courage(fake) == 38


@pytest.mark.parametrize("call", ["login", "gateway"])
async def test_the_bot_waits_for_a_discord_that_is_down_at_its_start(rig, call):
    async with rig(autostart=False) as fake:
        fake.faults.fail(call, 503)
        await fake.launch()
        assert "Cannot reach Discord" in fake.log
        assert "AttributeError" not in fake.log
        assert (await fake.slash("roll", {"dice": "1d6"})).messages


async def test_the_rate_limit_refuses_one_user_and_no_other(rig):
    async with rig({"DRAMADIE_RATE_LIMIT": ""}) as fake:
        replies = await asyncio.gather(*(fake.slash("roll", {"dice": "1d6"}) for _ in range(65)))
        assert sum("60 commands in 10 seconds" in reply.text for reply in replies) == 5
        assert not (await fake.slash("roll", {"dice": "1d6"}, user=User("bob"))).message.ephemeral
