"""User installs: group DMs, servers without the bot, and the host's list of whom it serves."""

import sqlite3
from contextlib import closing

from tests.e2e.tapping import labels, pick, press, title
from tests.fake_discord import MANAGE_GUILD, MEMBER, Guild, Upload, User
from tests.fake_discord.models import USE_EXTERNAL_APPS

BOB = User("bob")


async def test_a_group_dm_shares_one_campaign_and_fights_in_it(fake):
    here = {"channel": fake.add_channel("group")}
    guest = {"user": BOB, **here}
    assert "/campaign start" in (await fake.slash("combat start", **guest)).text
    await fake.slash("campaign start", {"name": "Trek", "game": "icon"}, **here)
    await fake.slash("sheet new", {"name": "Kira", "stats": "coordination 3"}, **guest)
    await fake.slash("npc add", {"name": "Guard"}, **here)
    lobby = await fake.slash("combat start", **here)
    await press(fake, lobby.message, "Join", BOB)
    await fake.slash("combat join", {"who": "Guard"}, **here)
    old = tracker = await fake.slash("combat next", **here)
    while "Kira" not in title(tracker.message):
        tracker = await press(fake, tracker.message, "Next turn")
    assert not (await pick(fake, tracker.message, "Attack", "Guard", BOB)).message.ephemeral
    await press(fake, tracker.message, "Next turn")
    assert "ended already" in (await press(fake, old.message, "Next turn")).text
    assert not (await fake.slash("combat end", **here)).message.ephemeral

    [copy] = (await fake.slash("campaign export", **here)).files.values()
    attempts = {
        "start": {"name": "Mine", "game": "suns"},
        "link": {"name": "Trek"},
        "unlink": {},
        "import": {"file": Upload("trek.json.gz", copy), "name": "Copy"},
        "gm": {"user": BOB},
        "delete": {},
    }
    for verb, options in attempts.items():
        assert "GM of Trek" in (await fake.slash(f"campaign {verb}", options, **guest)).text, verb
    await fake.slash("campaign unlink", **here)
    assert "GM of Trek" in (await fake.slash("campaign start", attempts["start"], **guest)).text
    assert "now plays Trek" in (await fake.slash("campaign link", {"name": "Trek"}, **here)).text
    for elsewhere in (fake.dm(fake.user), fake.add_channel("another group")):
        assert "Trek" not in (await fake.slash("campaign list", channel=elsewhere)).text

    await press(fake, (await fake.slash("forget", **here)).message, "Delete all")
    assert "bob is now a GM" in (await fake.slash("campaign gm", {"user": BOB}, **guest)).text
    assert not fake.posts


async def test_on_a_server_without_the_bot_a_channel_is_its_starters(fake):
    away = Guild("Away", installed=False)
    first, second = (fake.add_channel(name, away) for name in ("one", "two"))
    await fake.slash("campaign start", {"name": "Trek", "game": "icon"}, channel=first)
    assert "GM of Trek" in (await fake.slash("campaign unlink", channel=first, user=BOB)).text
    assert "now plays" not in (await fake.slash("campaign link", {"name": "Trek"}, channel=second, user=BOB)).text
    assert (
        "begins" in (await fake.slash("campaign start", {"name": "B", "game": "suns"}, channel=second, user=BOB)).text
    )
    owner = {"user": User("owner"), "permissions": MEMBER | MANAGE_GUILD}
    assert "no longer plays" in (await fake.slash("campaign unlink", channel=second, **owner)).text
    assert "Manage Channels" in (await fake.slash("campaign start", {"name": "Home", "game": "icon"})).text

    muted = {
        "channel": first,
        "permissions": MEMBER & ~USE_EXTERNAL_APPS,
        "until": lambda reply: "Only you" in reply.text,
    }
    for age in (0, 2):  # answered at once, and after a defer
        assert "Discord made it private" in (await fake.slash("roll", {"dice": "1d6"}, age=age, **muted)).text
    for options in ({}, {"secret": True}):
        assert "Discord made" not in (await fake.slash("roll", {"dice": "1d6", **options}, channel=first)).text


async def test_a_post_is_edited_in_place_and_a_message_is_rolled_once(fake):
    group = fake.add_channel("group")
    post = await fake.submit_modal(await fake.slash("say", channel=group), {"text": "I *swing* [[1d1+4]] @everyone"})
    assert "I *swing* `⟦5 · 1d1+4⟧` @\u200beveryone" in post.text
    await fake.submit_modal(await press(fake, post.message, "Edit"), {"text": "I **hack** [[1d1+4]]"})
    assert ("I **hack** `⟦5" in post.text, "edited" in post.text, labels(post.message)) == (True, True, ["Edit"])

    message = fake.write("I fire [[1d1+6]]", channel=group)
    assert "Only its writer" in (await fake.message_menu("Roll this post", message, user=BOB)).text
    rolled = await fake.message_menu("Roll this post", message)
    assert ("⟦7" in rolled.text, rolled.message.ephemeral) == (True, False)
    message.content = "I fire [[1d1+9]]"
    await fake.restart()
    assert "rolled already" in (await fake.message_menu("Roll this post", message)).text


async def test_only_listed_servers_and_users_are_served(rig, database_location):
    home = Guild("Home")
    async with rig({"DRAMADIE_SERVERS": str(home.id), "DRAMADIE_USERS": f"7, {BOB.id}"}) as fake:
        group = fake.add_channel("group")
        for place in (fake.channel, group, fake.dm(fake.user)):
            refused = await fake.slash("sheet new", {"name": "Kira"}, channel=place)
            assert ("serves only" in refused.text, refused.message.ephemeral) == (True, True)
        assert (await fake.autocomplete("roll", "dice")).choices == []
        assert "is deleted" in (await press(fake, (await fake.slash("forget")).message, "Delete all")).text
        with closing(sqlite3.connect(database_location)) as stored:
            assert stored.execute("SELECT 1 FROM journal UNION SELECT 1 FROM documents").fetchall() == []
        for who in ({"guild": home}, {"user": BOB, "channel": group}):
            rolled = await fake.slash("roll", {"dice": "1d6"}, **who)
            assert not rolled.message.ephemeral
        assert "serves only" in (await press(fake, rolled.message, "Roll again")).text
