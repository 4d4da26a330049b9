from tests.fake_discord import MANAGE_GUILD, Upload


async def test_a_party_and_its_campaign_travel_as_attachments(fake):
    party = Upload("party.csv", "Name;Fitness;Luck\r\nZoë;3,0;12/30\r\nRook;+4;\r\n".encode("cp1252"))
    imported = await fake.slash("sheet import", {"file": party})
    assert "Imported 2 characters" in imported.text
    assert not imported.message.ephemeral

    sheet = await fake.slash("sheet export", {"who": "zoe", "format": "csv"})
    assert b"luck,12 of 30" in sheet.message.files["zoe.csv"]

    exported = await fake.slash("campaign export", permissions=MANAGE_GUILD)
    assert exported.message.ephemeral
    [(name, data)] = exported.message.files.items()
    direct = fake.dm(fake.user)
    await fake.slash("campaign import", {"file": Upload(name, data), "name": "Copy"}, channel=direct)
    assert "Luck 12/30" in (await fake.slash("sheet show", {"who": "zoe"}, channel=direct)).text
