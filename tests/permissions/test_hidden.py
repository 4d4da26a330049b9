"""A hidden fighter is called Canary. Nothing that a player reads may name it, or differ for its being there."""

import pytest

from tests.examples import GAMES
from tests.permissions.test_leaks import commands_for, lines

SET_UP = """
/campaign start name=Trek game={game}
/npc add name=Guard
/npc add name=Canary
:as ana
/sheet new name=Kira
:as gm
/combat start
/combat join who="Kira, Guard"
/combat join who=Canary hidden=true side=canaries
/effect add name=Poison who=Canary duration=2 damage=1
"""


def everything(said):
    return repr([said.text, said.facts, said.buttons, said.menus, said.reply.files, said.reply.form]).casefold()


async def assert_not_offered(table, game):
    session = table.session
    for command in commands_for(table, game).values():
        for option in (each.name for each in command.parameters if each.option.complete):
            for typed in ("", "can"):
                offered = await session.runner.complete(session.request(), command, option, typed, {})
                assert "canar" not in repr(offered).casefold(), (command.name, option)


@pytest.mark.parametrize("game", GAMES)
async def test_a_player_learns_nothing_by_asking(table, game):
    await table(SET_UP.format(game=game), "/combat next", ":as ana")
    await assert_not_offered(table, game)
    for name, command in commands_for(table, game).items():
        if name.split()[0] in (game, "attack", "heal", "damage", "history", "recap", "effect", "odds", "gm"):
            for line in dict.fromkeys(lines(name, command)):
                assert "canar" not in everything(await table.attempt(line.replace("=party", "=foes"))), line
    named, invented = [(await table.refused(f"/attack target={name}")).text for name in ("Canary", "Osprey")]
    assert named.replace("Canary", "Osprey") == invented


@pytest.mark.parametrize("game", GAMES)
async def test_a_whole_fight_keeps_it_from_the_table(table, game):
    await table(SET_UP.format(game=game))
    for _ in range(10):
        tracker = await table(":as gm", "/combat next")
        assert "canar" not in everything(tracker)
        assert tracker["up"] or tracker["turn"], "a turn with no one up gives it away"
        for label in {"More", "Attack options"}.intersection(tracker.buttons):
            await table(":as ana", "/combat show")
            assert "canar" not in everything(await table.attempt(f":press {label}"))
    await table(":as gm")
    assert not (await table("/sheet show who=Canary"))["effects"], "its effects tick and end all the same"
    for line in ("/damage who=foes amount=1", "/heal who=Canary amount=1", "/effect add name=Wet who=Canary", "/undo"):
        assert (await table(line)).private, line
    assert "canar" not in everything(await table("/combat end"))
    assert "canar" not in everything(await table(":as ana", "/history"))
    await assert_not_offered(table, game)


FOG = """
/campaign start name=Trek game={game}
/npc add name=Guard
:as ana
/sheet new name=Kira
/gear add name=Bomb stats="damage 1, radius 30"
:as gm
/map new size=10x6
/map draw what=fog where=E1:J6
/map place who="Kira, Guard" at="C2, D3"
/combat start
/combat join who="Kira, Guard"
"""
IN_THE_FOG = """
/npc add name=Canary
/map place who=Canary at=E2
/map draw what=wall where=E3:E6
/combat join who=Canary
"""
PROBES = [
    *(f"/map measure to={square}" for square in ("E2", "J6", "Canary")),
    *(f"/map move to={square}" for square in ("E1", "E2", "E3")),
    *(f"/attack target={square}" for square in ("E1", "E2", "J6", "Canary")),
    "/map measure to=A1 who=Canary",
    "/map show",
    "/map show private=true",
    ":press Move",
    ":press NE",
]


@pytest.mark.parametrize("game", GAMES)
async def test_fog_looks_the_same_whatever_is_in_it(table, game):
    async def probed():
        await table(":as ana")
        return [everything(await table.attempt(line)) for line in PROBES]

    await table(FOG.format(game=game))
    empty = await probed()
    await table(":as gm", IN_THE_FOG)
    assert await probed() == empty
    await assert_not_offered(table, game)
    assert "canar" not in everything(await table(":as gm", "/combat next"))
    assert "canar" in everything(await table("/map show private=true"))
    assert "canar" in everything(await table("/map draw what=reveal where=E2", ":as ana", "/map show"))


async def test_a_blast_reaches_into_the_fog_and_tells_nothing(table):
    await table(FOG.format(game="modern"), IN_THE_FOG, "/sheet set who=Canary stats='hp 9'", ":as ana", ":dice 15")
    said = await table("/attack target=D2")
    assert not said.private
    assert "canar" not in everything(said)
    assert "canar" not in everything(await table("/history"))
    assert "HP 8/9" in (await table(":as gm", "/sheet show who=Canary")).text
