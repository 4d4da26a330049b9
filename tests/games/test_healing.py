import pytest

from tests.examples import GAMES


@pytest.mark.parametrize("game", GAMES)
async def test_all_heals_what_damage_did(table, game):
    stats = ' stats="hp 20"' if game in ("plain", "modern", "5e", "degrees") else ""
    await table(f"/campaign start name=Night game={game}", f"/sheet new name=Kira{stats}")
    unhurt = (await table("/damage who=Kira amount=0"))["condition"]
    assert (await table("/damage who=Kira amount=2 direct=true"))["taken"]
    healed = await table("/heal who=Kira amount=all")
    assert healed["healed"]
    assert healed["condition"] == unhurt
    assert not (await table("/heal who=Kira amount=all"))["healed"]
