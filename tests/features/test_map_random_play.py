"""The seeded players again, on a map, with a blast to throw."""

import pytest

from tests.features.files.coming_back import assert_campaigns_come_back
from tests.test_random_play import Monkey, start_a_fight

SQUARES = [f"{column}{row}" for column in "ABCDEF" for row in range(1, 6)]


class MapMonkey(Monkey):
    def __init__(self, table, game):
        super().__init__(table, game, 0)
        self.names = [name for name in dict.fromkeys(self.names) if name.startswith(game)]
        self.names += ["map move", "map draw", "map place", "map measure", "attack", "attack", "combat next"] * 4

    async def _values(self, command, parameter, given):
        usual = await super()._values(command, parameter, given)
        if parameter.name in ("to", "at", "where"):
            return SQUARES
        return [*usual, *SQUARES[:3]] if parameter.name == "target" else usual


@pytest.mark.parametrize("game", ["icon", "edrpg", "modern", "suns", "5e"])
async def test_nothing_crashes_and_no_two_share_a_square(table, game):
    await table(f"/campaign start name=Trek game={game}")
    await start_a_fight(table, game)
    await table("/map new size=6x5", '/map place who="party, foes" at=B2:E4', "/map draw what=fog where=F1:F5")
    await table(":as ana", '/gear add name=Bomb stats="damage 1, radius 5"')
    monkey = MapMonkey(table, game)
    for _ in range(100):
        await monkey.step()
    squares = list((await table(":as gm", "/map show private=true"))["tokens"].values())
    assert len(set(squares)) == len(squares) > 2
    await assert_campaigns_come_back(table.database)
