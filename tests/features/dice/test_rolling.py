import io
from dataclasses import replace

import pytest
from PIL import Image
from sqlalchemy import Engine, event

from bot.store.kinds import KINDS, MACRO


async def offered(table, typed):
    return await table.offered("roll", "dice", typed)


async def test_a_long_roll_attaches_every_die(table):
    said = await table("/roll dice=2000d1")
    assert said["total"] == 2000
    assert said.reply.files[0].data.decode().count("1,") == 1999


@pytest.mark.parametrize("dice", ["100x1d20+999999999999 vs 5", "1d6 # " + "*" * 990, "+".join(["1d6[_*_]"] * 110)])
async def test_the_longest_rolls_fit_a_message(table, dice):
    assert (
        str((await table(f"/roll dice='{dice}'"))["totals"][0])
        in (await table("/history file=json")).reply.files[0].data.decode()
    )


async def test_an_npcs_long_roll_attaches_no_figures(table):
    said = await table("/npc add name=Guard stats='fitness 4'", "/sheet use name=Guard", "/roll dice=999d6+@fitness")
    assert not said.files
    assert "@fitness (4)" not in said.text


async def test_a_plain_roll_reads_once_and_writes_once(table):
    statements = []

    def note(connection, cursor, statement, *rest):
        statements.append(statement)

    await table("/sheet new name=Kira", "/macro save name=sword dice=1d8")
    event.listen(Engine, "before_cursor_execute", note)
    try:
        await table("/test attr=3", "/roll dice=1d20+5")
        assert [each.split()[0] for each in statements] == ["WITH", "INSERT"] * 2
    finally:
        event.remove(Engine, "before_cursor_execute", note)


async def test_autocomplete_offers_the_callers_own_rolls_and_macros(table):
    assert "1d20" in await offered(table, "")
    await table("/macro save name=Überfall dice=1d8", "/roll dice=2d6", "/roll dice=1d20 secret=true")
    assert await offered(table, "") == ["1d20", "2d6", "Überfall"]
    assert await offered(table, "ube") == ["Überfall"]
    assert await offered(table, "1d2") == ["1d2", "1d20"]
    await table(":as ann")
    assert await offered(table, "1d2") == ["1d2"]
    assert await table.offered("macro delete", "name") == []


async def test_autocomplete_finishes_a_stat_so_that_it_rolls(table):
    await table("/sheet new name=Kira stats='zero g ballet 2'")
    [text] = await offered(table, "1d1+@zerogb")
    assert (await table(f"/roll dice={text}"))["total"] == 3


async def test_macros_are_paged_and_limited(table, monkeypatch):
    monkeypatch.setitem(KINDS, MACRO.id, replace(MACRO, limit=22))
    await table(*(f"/macro save name=m{number:02} dice=1d6" for number in range(22)))
    await table.refused("/macro save name=more dice=1d6", "/macro delete")
    assert (await table("/macro save name=m00 dice=1d8"))["replaced"]
    assert (await table("/macro list", ":press Next page"))["macros"] == ["m20", "m21"]


@pytest.mark.parametrize(
    "line",
    [
        "/odds roll dice=7",
        "/odds roll dice=1d2*500000000000000 vs=1",
        "/odds roll dice=-1d20000",
        "/odds roll dice='1d6[火]; 2d6; 3d6; 4d6'",
        "/odds roll dice=100d2kh1",
        "/odds test attr=30 diff=0",
        "/luck",
    ],
)
async def test_odd_shapes_still_get_a_chart(table, line):
    said = await table("/roll dice=1d1000000", line)
    assert Image.open(io.BytesIO(said.reply.files[0].data)).width == 700


async def test_odds_are_public_unless_they_rest_on_an_npc(table):
    await table("/npc add name=Guard stats='fitness 4'")
    assert not (await table("/odds check what=3 vs=5")).private
    assert (await table("/odds check what=3 vs=5 secret=true")).private
    assert (await table("/odds check what=fitness who=Guard")).private
    assert (await table("/sheet use name=Guard", "/odds test attr=fitness")).private
    assert (await table("/odds roll dice=1d6+@fitness")).private
    assert not (await table("/odds roll dice=1d6")).private
