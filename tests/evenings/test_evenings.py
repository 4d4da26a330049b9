"""A first evening in each game, through the loopback Discord."""

import sys

import pytest

from tests.e2e.tapping import labels, title
from tests.evenings.group import ANA, BEN, GM, Group
from tests.examples import IN_PYTHON


async def explore_icon(group):
    await group.type(ANA, "icon move", kind="run…", mods="swam…")
    challenge = await group.type(ANA, "icon oppose", attr="fit…", target="Oko…")
    assert " wins" in title(await group.tap(BEN, challenge, "Answer"))


async def explore_edrpg(group):
    await group.type(ANA, "edrpg search", vs=10)
    assert (await group.type(BEN, "edrpg grenade", distance=20)).files
    await group.type(GM, "edrpg break")


async def explore_modern(group):
    assert (await group.type(ANA, "modern vehicle", cone="3/5", max=100, forward=50, sideways=30)).files
    await group.type(BEN, "modern face", direction="ea…")
    await group.type(ANA, "check", what="ste…", vs="har…", mods="insp…")


async def explore_suns(group):
    await group.type(GM, "suns survive", days=1, hostility="2", who="part…")
    await group.type(GM, "suns rest", days=1, who="part…")
    await group.type(ANA, "suns stance", name="tor…")


async def explore_5e(group):
    await group.type(ANA, "check", what="ste…", vs="har…", mods="adv…")
    assert (await group.type(GM, "homebrew game")).files


SEED = "1"
EXPLORING = {
    "icon": explore_icon,
    "edrpg": explore_edrpg,
    "modern": explore_modern,
    "suns": explore_suns,
    "5e": explore_5e,
}


@pytest.mark.parametrize("game", [*IN_PYTHON, "5e"])
async def test_a_first_evening(rig, game):
    async with rig(autostart=False) as fake:
        fake.command = [sys.executable, "-m", "tests.evenings.seeded_bot", SEED, "run"]
        await fake.launch()
        group = Group(fake)
        cards = await group.set_up(game)

        guide = await group.type(ANA, "help")
        assert (f"/{game} " if game in IN_PYTHON else "Roll a d20") in (await group.tap(ANA, guide, "How to play")).text
        assert "Roll again" in labels(await group.tap(ANA, guide, "First roll"))
        await group.choose(BEN, cards[BEN], "Roll a check", 0)
        assert (await group.type(BEN, "odds check", what="…", vs="…")).files
        await group.tap(GM, await group.type(GM, "table", name="…"), "Share")
        call = await group.type(GM, "call", what="…", vs="…")
        for player in (ANA, BEN):
            await group.tap(player, call, "Roll")
        assert all(name in call.text for name in group.players)
        await EXPLORING[game](group)

        await group.start_fight()
        while group.round < 2:
            await group.play_turn()

        before = (await group.type(ANA, "sheet show")).text
        await group.type(GM, "damage", who=next(iter(group.players)), amount="30", direct=True)
        assert (await group.type(ANA, "sheet show")).text != before
        await group.type(GM, "undo")
        await fake.restart()
        assert (await group.type(ANA, "sheet show")).text == before

        while group.round < 4:
            await group.play_turn()
        assert group.attacks >= 6
        await group.type(GM, "combat end")
        await group.type(BEN, "heal", who="…", amount="1d6")
        assert "Older" in labels(await group.type(ANA, "history"))
        assert (await group.type(GM, "campaign export")).files
        assert "Traceback" not in fake.log
