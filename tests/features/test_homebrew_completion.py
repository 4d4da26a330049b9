from bot.features.files.completers import exportable
from bot.features.homebrew import completers


async def offered(table, completer, typed="", **options):
    return await table.session.runner.complete(table.session.request(), completer, typed, options)


async def test_a_value_is_found_by_any_of_its_words(table):
    assert (await offered(table, completers.cell, "dra"))[0] == "drama face"
    assert "swampy" in await offered(table, completers.cell, "terrain swa")
    await table('/homebrew set name="drama face" value=6')
    assert await offered(table, completers.value, name="drama face") == ["6", "5"]
    assert await offered(table, completers.changed_cell) == ["drama face"]


async def test_players_are_offered_no_unshared_table_and_no_npc(table):
    await table("/homebrew table name=Twists rows=a", "/homebrew table name=Twine rows=a shared=true", "/npc add Guard")
    assert await offered(table, completers.own_table, "twi") == ["Twine", "Twists"]
    await table(":as ana")
    for completer in (completers.own_table, completers.own_or_new_table, completers.any_table):
        names = await offered(table, completer, "twi")
        assert "Twine" in names
        assert "Twists" not in names
    assert await offered(table, exportable) == ["party"]
