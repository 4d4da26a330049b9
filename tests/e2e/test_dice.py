from tests.e2e.tapping import labels, press
from tests.fake_discord import User


async def test_charts_and_files_reach_discord(fake):
    await fake.slash("macro save", {"name": "Überfall", "dice": "2000d6"})
    offered = await fake.autocomplete("roll", "dice", "ube")
    assert [choice["value"] for choice in offered.choices] == ["Überfall"]
    rolled = await fake.slash("roll", {"dice": "Überfall"}, until=answered)
    assert rolled.message.files["roll.txt"].count(b",") == 1999
    assert labels(rolled.message) == ["Roll again"]
    secret = await fake.slash("roll", {"dice": "1d20 # pickpocket", "secret": True}, until=answered)
    assert secret.message.ephemeral

    for command, options in (("odds roll", {"dice": "2d6", "vs": 8}), ("odds test", {"attr": "3"}), ("luck", {})):
        message = (await fake.slash(command, options, until=answered)).message
        [(name, data)] = message.files.items()
        assert data.startswith(b"\x89PNG")
        assert f"attachment://{name}" in str(message.components)
        assert not message.ephemeral

    bob = User("bob")
    page = await fake.slash("history", {}, user=bob, until=answered)
    file = (await press(fake, page.message, "CSV", bob, until=answered)).message
    assert page.message.ephemeral
    assert file.ephemeral
    assert "Überfall" in file.files["history.csv"].decode()
    assert "pickpocket" not in page.text + file.files["history.csv"].decode()


def answered(reply):
    return reply.text
