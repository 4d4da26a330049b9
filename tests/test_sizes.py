"""The most that the limits allow, in characters that Discord counts twice or that need escaping.

The table fixture holds every reply to Discord's sizes.
"""

import pytest

from rules.rulebook import rulebook
from tests.examples import GAMES


def long_name(number):
    return f"{number:03}x" + "𝕏*_" * 20


@pytest.mark.parametrize("game", GAMES)
async def test_the_largest_sheet(table, game):
    await table(f"/campaign start name={long_name(0)} game={game}", f"/sheet new name={long_name(0)}")
    for number in range(100):
        await table(f"/gear add name={long_name(number)}")
    await table.refused("/gear add name=Straw", "100")
    for number in range(40):
        await table(f"/effect add name={long_name(number)} modifier=1")
    stats = 0
    while (said := await table.attempt(f'/sheet set stats="{long_name(stats)} 1000000"')).ok:
        stats += 1
    assert "300" in said.text
    assert stats > 280
    shown = await table("/sheet show")
    assert long_name(stats - 1).lower() in shown.text.lower()
    await table("/pool show", "/sheet list", "/sheet edit", ":submit", "/sheet export")


@pytest.mark.parametrize("game", GAMES)
async def test_the_largest_combat(table, game):
    await table(f"/campaign start name=War game={game}", f"/npc add name={long_name(0)[:60]} count=100")
    foes = (await table("/npc list")).facts["names"]
    await table("/sheet new name=Kira", "/combat start", ":press Add NPCs", ":pick All 100")
    await table.refused("/combat join", "100")
    for number in range(5):
        await table(f'/effect add name={long_name(number)} who="{",".join(foes[:80])}" duration=2 damage=1d2')
    for _ in range(3):
        tracker = await table("/combat next")
    assert len(tracker["order"]) == 100
    targets = await table(":press Attack")
    assert sum(map(len, targets.menus.values())) >= 99
    await table("/undo", "/combat end")


async def test_the_largest_table(table):
    rows = "\n".join(f"{number},{long_name(number) * 3}" for number in range(1, 1001))
    await table.session.play(f"/homebrew table name={long_name(0)} rows='roll,result\n{rows}'")
    pages = [await table(f"/table name={long_name(0)}")]
    while "Next page" in pages[-1].buttons:
        pages.append(await table(":press Next page"))
    assert all(any(long_name(number) in page.text for page in pages) for number in (1, 500, 1000))
    await table(":press Roll")


@pytest.mark.parametrize("game", GAMES)
async def test_every_table_of_the_games(table, game):
    await table(f"/campaign start name=Trek game={game}")
    for each in rulebook(game).tables.values():
        shown = await table(f'/table name="{each.name}"')
        assert each.name in shown.text
        while "Next page" in shown.buttons:
            shown = await table(":press Next page")
