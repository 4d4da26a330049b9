"""Each command gets one reply, and leaves no "thinking" behind, however its calls to Discord fare."""

import asyncio

from tests.e2e.tapping import make_kira, press
from tests.fake_discord import LOADING, MANAGE_GUILD, MEMBER, Upload, User

GM = {"permissions": MEMBER | MANAGE_GUILD}
SEND_MESSAGES = 1 << 11


def showing(fake, words):
    return sum(words in message.text for message in fake.messages.values() if not message.deleted)


def thinking(reply):
    return bool(reply.message.flags & LOADING) and not reply.message.deleted


async def late(fake, dice, **how):
    await fake.slash("help")  # a prompt one, against which the next is seen to be late
    return await fake.slash("roll", {"dice": dice}, age=1.7, **how)


async def test_a_deferred_reply_fills_its_placeholder_or_clears_it(fake):
    assert [call.kind for call in (await late(fake, "1d6")).calls] == ["callback", "edit"]

    fake.faults.lose_answer()
    reply = await fake.slash("roll", {"dice": "1d6 # lost defer"}, age=1.7)
    await fake.wait_for(lambda: showing(fake, "lost defer"))
    assert not thinking(reply)

    fake.faults.fail("delete", 403)
    reply = await late(fake, "1d", until=lambda reply: reply.followups)
    assert (thinking(reply), reply.followups[0].ephemeral) == (False, True)

    fake.faults.fail("edit", 403)
    reply = await late(fake, "1d6 # posted")
    await fake.wait_for(lambda: not thinking(reply))
    assert (showing(fake, "posted"), len(fake.posts)) == (1, 1)


async def test_a_press_whose_follow_up_arrived_unanswered_is_shown_once(fake):
    roll = await fake.slash("roll", {"dice": "1d6"})
    fake.faults.lose_answer("followup")
    await press(fake, roll.message, "Roll again", age=1.7)
    await fake.wait_for(lambda: "Could not reply" in fake.log)
    await fake.slash("help")
    assert (showing(fake, "repeat 1"), fake.posts) == (1, [])


async def test_a_blocked_reply_is_not_posted_nor_one_where_the_bot_may_not_post(fake):
    fake.faults.fail("callback", 400)
    blocked = await fake.slash("roll", {"dice": "1d6"})
    await fake.wait_for(lambda: blocked.message)
    assert (blocked.message.ephemeral, "AutoMod" in blocked.text) == (True, True)
    fake.faults.fail("callback", 403)
    await fake.slash("roll", {"dice": "1d6"}, app_permissions=MEMBER & ~SEND_MESSAGES)
    await fake.wait_for(lambda: "may not post" in fake.log)
    assert fake.posts == []


async def test_a_fast_clock_opens_forms_and_soon_defers_nothing(fake):
    """To the bot, a clock that is 1.6 s fast makes every interaction that old."""
    await fake.slash("sheet new", {"name": "Kira"}, age=1.6)
    assert (await fake.slash("sheet edit", age=1.6)).modal
    assert (await fake.slash("roll", {"dice": "1d6"}, age=1.6)).callback["type"] == 4
    await fake.slash("help")
    assert (await fake.slash("sheet edit", age=1.7)).modal


async def test_a_large_file_follows_a_defer_and_a_failed_download_is_no_bug(fake):
    rows = "\n".join(f"{number},{'x' * 200} {number}" for number in range(1, 1001))
    options = {"name": "Long", "file": Upload("long.csv", f"roll,result\n{rows}".encode())}
    fake.faults.fail("download", 403)
    assert "Attach it again" in (await fake.slash("homebrew table", options, **GM)).text
    await fake.slash("homebrew table", options, **GM)
    exported = await fake.slash("homebrew export", {"name": "Long"}, **GM)
    assert (exported.callback["type"], list(exported.message.files), exported.message.ephemeral) == (
        5,
        ["long.csv"],
        True,
    )


async def test_the_last_edit_of_a_call_shows_every_result(fake):
    bob = User("bob")
    await make_kira(fake)
    await fake.slash("sheet new", {"name": "Odo"}, user=bob)
    called = (await fake.slash("call", {"what": "fitness"}, **GM)).message
    fake.faults.delay("callback", 0.4)
    first = asyncio.create_task(press(fake, called, "Roll"))
    await asyncio.sleep(0.1)
    await asyncio.gather(first, press(fake, called, "Roll", bob))
    assert ("Kira" in called.text, "Odo" in called.text) == (True, True)
