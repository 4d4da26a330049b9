async def test_a_value_is_found_by_any_of_its_words(table):
    assert (await table.offered("homebrew set", "name", "dra"))[0] == "drama face"
    assert "swampy" in await table.offered("homebrew set", "name", "terrain swa")
    await table('/homebrew set name="drama face" value=6')
    assert await table.offered("homebrew set", "value", name="drama face") == ["6", "5"]
    assert await table.offered("homebrew reset", "name") == ["drama face"]


async def test_players_are_offered_no_unshared_table_and_no_npc(table):
    await table("/homebrew table name=Twists rows=a", "/homebrew table name=Twine rows=a shared=true", "/npc add Guard")
    assert await table.offered("homebrew remove", "name", "twi") == ["Twine", "Twists"]
    await table(":as ana")
    for command in ("homebrew remove", "homebrew table", "homebrew export"):
        names = await table.offered(command, "name", "twi")
        assert "Twine" in names
        assert "Twists" not in names
    assert await table.offered("sheet export", "who") == ["party"]
