"""Each row of the printed tables, with the figures copied from the rules."""

import io

import pytest
from PIL import Image, ImageColor

from bot.engine.pictures import BAD, PLAIN
from rules.rulebook import rulebook

START = "/campaign start name=Elite game=edrpg"
RAILGUN = (
    START,
    '/sheet new name=Krait stats="ship, spaceship weapons 0"',
    '/gear add name=R stats="railgun, damage 9"',
)


def dice(*faces):
    return f":dice {' '.join(map(str, faces))}"


@pytest.mark.parametrize(
    ("drift", "piloting", "ship_dice", "athletics", "own_dice", "ruptures_up_to"),
    [
        ("slight", 9, 0, 6, 1, 0),
        ("average", 12, 1, 9, 1, 5),
        ("significant", 15, 2, 12, 2, 5),
        ("out of control", 18, 3, 15, 2, 10),
    ],
)
async def test_boarding(table, drift, piloting, ship_dice, athletics, own_dice, ruptures_up_to):
    """The scores are those with which a 6 just succeeds, so a 3 fails by 3 and a 2 by 4."""
    board = f'/edrpg board drift="{drift}" pilot={10 * (piloting - 6)} athletics={10 * (athletics - 6)}'
    assert (await table(dice(6, 6), board))["boarded"]
    for faces, approached in ([5], False), ([3], False), ([6, 5], True), ([6, 3], True):
        said = await table(dice(*faces), board)
        assert (said["approached"], said["boarded"]) == (approached, False)
        assert (said["ship_damage"], said["damage"], said["ruptured"]) == (0, 0, False)
    assert (await table(dice(2, 7, 7, 7), board))["ship_damage"] == 7 * ship_dice
    for face in (1, 5, 6, 10):
        said = await table(dice(6, 2, *[7] * own_dice, face), board)
        assert (said["damage"], said["ruptured"]) == (7 * own_dice, face <= ruptures_up_to)


@pytest.mark.parametrize(("ship", "for_ship"), [("small", -2), ("medium", -1), ("large", 0)])
async def test_sniping_by_size(table, ship, for_ship):
    await table(*RAILGUN, f'/npc add name=Prey stats="ship, {ship}, defence 20"')
    for size, for_module in (0, -2), (3, -2), (4, -1), (6, -1), (7, 0), (8, 0):
        said = await table(dice(7), f'/attack target=Prey mods="module sensors, module size {size}"')
        assert said["total"] == 7 + for_ship + for_module


async def test_a_critical_picks_each_component(table):
    components = ["power plant", "thrusters", "frame shift drive", "life support", "distributor", "sensors"]
    components += ["shield generator", "weapon", "utility", "internal"]
    await table(*RAILGUN, f'/npc add name=Prey stats="ship, {", ".join(f"{each} 7" for each in components)}"')
    for face, component in enumerate(components, 1):
        said = await table(dice(8, face), "/attack target=Prey")
        assert (said["component"], said["component_damage"], said["hull_damage"]) == (component, 7, 2)


@pytest.mark.parametrize(
    ("face", "from_target", "ahead", "right"),
    [
        (2, 2, 1, 0),
        (3, 7, 1, 1),
        (4, 13, 0, 1),
        (5, 17, -1, 1),
        (6, 18, -1, 0),
        (7, 17, -1, -1),
        (8, 13, 0, -1),
        (9, 7, 1, -1),
    ],
)
async def test_a_grenade_scatters_clockwise_and_is_drawn_there(table, face, from_target, ahead, right):
    """The rules' own throw, which lands 12 m out of 20, and then goes 10 m."""
    said = await table(dice(4, face, 5), "/edrpg grenade distance=20 skill=20")
    assert (said["lands"], said["scatter"], said["from_target"]) == (12, 10, from_target)

    image = Image.open(io.BytesIO(said.reply.files[0].data))
    field = [(x, y) for x in range(0, image.width, 2) for y in range(66, image.height - 66, 2)]
    blast, throw = ([at for at in field if image.getpixel(at) == ImageColor.getrgb(each)] for each in (BAD, PLAIN))
    centre, comes_down = [sum(axis) / len(blast) for axis in zip(*blast, strict=True)], max(throw)
    if face != 6:  # straight back, the scatter is drawn over the throw
        offsets = [here - there for here, there in zip(centre, comes_down, strict=True)]
        assert [0 if abs(each) < 30 else each / abs(each) for each in offsets] == [ahead, right]


@pytest.mark.parametrize(("score", "difficulty"), [(0, 1), (0, 11), (19, 6), (45, 10), (45, 14), (45, 15), (100, 12)])
async def test_the_odds_are_those_of_rolling_every_face(table, score, difficulty):
    check = f"check what={score} vs={difficulty}"
    await table(START)
    rolled = [(await table(dice(face), f"/{check}"))["success"] for face in range(1, 11)]
    assert rolled == [face == 10 or (face > 1 and face + score // 10 >= difficulty) for face in range(1, 11)]
    odds = await table(f"/odds {check}")
    assert odds["chance"] == pytest.approx(sum(rolled) / 10)
    assert odds["with_karma"] == pytest.approx((10 * sum(rolled[1:]) + sum(rolled)) / 100)


async def test_karma_is_offered_only_on_a_natural_1_that_can_be_paid_for(table):
    await table(START, '/sheet new name=Vex stats="karma 1"')
    assert "Karma reroll" not in (await table(dice(2), "/check what=dodge vs=9")).buttons
    assert "Karma reroll" in (await table(dice(1), "/check what=dodge vs=9")).buttons
    assert "Karma reroll" not in (await table(dice(1), ":press Karma")).buttons


@pytest.mark.parametrize(
    "name", [row.id for each in ("ready-made characters", "ready-made foes") for row in rulebook("edrpg")[each]]
)
async def test_everyone_ready_made_can_fight_at_once(table, name):
    made = await table(START, f'/npc add name=One like="{name}"', f'/npc add name=Two like="{name}"')
    assert "Custom" not in made.text
    said = await table(dice(9), "/attack who=One target=Two")
    assert said["weapon"] in made["gear"]
    assert said["taken"] > 0
