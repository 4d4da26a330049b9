"""Dice faces as emojis, and messages that are older than cards."""

import sqlite3
from contextlib import closing

from tests.e2e.tapping import controls, labels, pick, press
from tests.fake_discord import MANAGE_CHANNELS, MEMBER
from tests.fake_discord.models import COMPONENTS_V2

READ_HISTORY = 1 << 16


def as_an_embed(message):
    message.flags &= ~COMPONENTS_V2
    message.content, message.embeds = "<@1>", [{"type": "rich", "title": "As it was"}]
    message.components = [{"type": 1, "components": [each]} for each in controls(message)[-5:]]


async def test_faces_are_uploaded_once_and_a_failure_leaves_numbers(rig):
    async with rig(autostart=False) as fake:
        fake.faults.fail("emoji", 403)
        await fake.launch()
        await fake.wait_for(lambda: "Could not get the dice faces" in fake.log)
        assert "1d6 (" in (await fake.slash("roll", {"dice": "1d6"})).text
        await fake.restart()
        await fake.wait_for(lambda: "d6_1_special" in fake.emojis)
        uploaded = len(fake.emojis)
        await fake.restart()
        await fake.wait_for(lambda: len(fake.emojis) > uploaded + 1)
        rolled = (await fake.slash("roll", {"dice": "1d6"})).text
        assert any(f"<:{name}:{emoji['id']}>" in rolled for name, emoji in fake.emojis.items())


async def test_an_embed_is_amended_into_a_card_and_an_old_tracker_is_retired(fake, database_location):
    await fake.slash("campaign start", {"name": "Trek", "game": "icon"}, permissions=MEMBER | MANAGE_CHANNELS)
    await fake.slash("sheet new", {"name": "Kira"})
    check = (await fake.slash("check", {"what": "fitness", "vs": "30"})).message
    as_an_embed(check)
    await press(fake, check, "Courage")
    assert (check.embeds, check.content, "Kira" in check.text) == ([], "", True)

    old = (await fake.slash("combat start")).message
    as_an_embed(old)
    with closing(sqlite3.connect(database_location)) as database:
        await fake.wait_for(lambda: database.execute("SELECT * FROM trackers").fetchall())
        await fake.kill()
        with database:
            database.execute("UPDATE trackers SET entry_id = NULL, buttons = NULL")  # as release 0.2 left it
    await fake.launch()
    new = (await fake.slash("combat show")).message
    await fake.wait_for(lambda: not labels(old))
    assert "As it was" in old.text
    await fake.slash("combat show", app_permissions=MEMBER & ~READ_HISTORY)
    await fake.wait_for(lambda: not labels(new))
    assert "Combat" in new.text


async def test_buttons_that_have_no_room_are_picked_from_a_menu(fake):
    card = (await fake.slash("roll", {"dice": "1d6"})).message
    option = {"label": "Roll again", "value": card.custom_ids[0]}
    card.components = [
        {"type": 1, "components": [{"type": 3, "custom_id": "spilled0", "placeholder": "More…", "options": [option]}]}
    ]
    assert "repeat 1" in (await pick(fake, card, "More", "Roll again")).text


async def test_a_choice_that_is_taken_back_moves_the_card_down(fake):
    await fake.slash("sheet new", {"name": "Kira"})
    check = (await fake.slash("check", {"what": "fitness", "vs": "30"})).message
    offered = labels(check)
    await press(fake, check, "Courage")
    undone = (await fake.slash("undo")).message
    await fake.wait_for(lambda: "Taken back: Courage +1" in check.text)
    assert (labels(check), "Spent" in check.text + undone.text, labels(undone)) == ([], False, offered)
    await press(fake, undone, "Courage")
    assert "Spent 1 Courage, 2 left" in undone.text
