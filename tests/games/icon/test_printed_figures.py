"""Every figure in the rules' tables, under the rules' own wording, reaches a roll."""

from itertools import product

import pytest

DIFFICULTY_CHANGES = {
    "Lack of proper equipment 1": 1,
    "Lack of proper equipment 4": 4,
    "High quality equipment": -1,
    "Using off-hand": 1,
    "Firing off-hand": 1,
    "Light smoke / dim light": 1,
    "Heavy smoke / moonlight": 2,
    "Thick smoke / darkness": 4,
    "Zero Gravity": 1,
    "Aiming 3": -3,
    "¼ covered": 1,
    "½ covered": 2,
    "¾ covered": 4,
    "Target prone": -1,
    "Target immobilised": 4,
    "Less than 100mm": 4,
    "Less than 500mm": 2,
    "Less than 1 meter": 1,
    "Humanoid sized": 0,
    "2x humanoid size": 1,
    "4x humanoid size": 2,
    "Targeting System 2": -2,
}
RANGES = {"Point Blank": 1, "Short Range": 2, "Medium Range": 5, "Long Range": 8}
COVER = {
    "Thin wooden door": 6,
    "Solid wooden door": 8,
    "Thin metal door": 10,
    "Reinforced metal door": 14,
    "Large Rocks": 14,
    "Armored bulkhead": 20,
    "Armored security door": 24,
}
TERRAIN = {
    "Swampy": 3,
    "Mountainous/Steep": 2,
    "Wet/Slick/Icey": 2,
    "Water (.6m or deeper)": 2,
    "Obstacles (many/large)": 2,
    "Obstacles (few/small)": 1,
    "Sandy": 1,
    "Rocky": 1,
    "Extremely flat and even": -1,
    "Paved": -2,
}
MOVES = {
    "Crawl": (5, 0),
    "Walk": (10, 0),
    "Run": (15, 5),
    "Sprint": (20, 7),
    "Swim": (3, 4),
    "Jump": (2, 6),
    "Climb": (2, 6),
    "Drop prone": (0, 1),
    "Stand up": (0, 2),
    "Dive for cover": (5, 5),
    "Drop and Roll": (1, 3),
    "Bull Rush": (5, 7),
}
BANDS = {
    "Routine": (1, 3),
    "Moderate": (4, 6),
    "Challenging": (7, 9),
    "Difficult": (10, 12),
    "Nearly Impossible": (13, 30),
}
ARMED = ("/sheet new name=Kira", "/gear add name=Phaser stats='damage 0'", "/npc add name=Guard")


async def test_modifiers_change_the_difficulty_of_tests_and_attacks(table):
    await table(*ARMED)
    for name, change in DIFFICULTY_CHANGES.items():
        assert (await table(f'/test attr=2 diff=8 mods="{name}"'))["difficulty"] == 8 + change, name
        assert (await table(f'/attack target=Guard mods="long range, {name}"'))["difficulty"] == 8 + change, name
    assert (await table('/test attr=2 diff=8 mods="target prone, hand-to-hand attack"'))["difficulty"] == 9


async def test_ranges(table):
    await table(*ARMED)
    for name, difficulty in RANGES.items():
        assert (await table(f'/attack target=Guard mods="{name}"'))["difficulty"] == difficulty


async def test_cover_ratings(table):
    await table("/npc add name=Guard stats='fitness 2'")
    for name, rating in COVER.items():
        assert (await table(f'/damage who=Guard amount=30 mods="through {name}"'))["taken"] == 30 - rating - 2


async def test_terrain(table):
    for name, change in TERRAIN.items():
        assert (await table(f'/icon move kind=run attr=2 mods="{name}"'))["difficulty"] == 5 + change, name


async def test_moves(table):
    for name, figures in MOVES.items():
        said = await table(f'/icon move kind="{name}" attr=2 skill=10')
        assert (said["metres"], said["difficulty"]) == figures, name


async def test_advantages(table):
    sizes = enumerate(("Small", "Moderate", "Significant", "Dominating"), 1)
    for (size, name), (sign, kind) in product(sizes, ((1, "Advantage"), (-1, "Disadvantage"))):
        said = await table(":dice 6 6", f'/icon oppose attr=1 vs_attr=1 mods="{name} {kind}" vs_mods="{name} {kind}"')
        assert said["total"] == said["vs_total"] == 6 + sign * size


async def test_bands(table):
    for name, edges in BANDS.items():
        for result in edges:
            assert f"reaching {name}" in (await table(":dice 1", f"/test attr=1 skill={result - 1}")).text


@pytest.mark.parametrize(
    ("what", "vs", "mods", "dice", "added", "needed"),
    [
        ("athletics", "challenging", "dim light", 3, 2, 9),
        ("vitality", "7", "fatigue, +1", 6, 1, 7),
        ("2+1", "moderate", "courage 2, half cover", 2, 3, 7),
    ],
)
async def test_the_odds_of_a_check_count_every_way_the_dice_can_fall(table, what, vs, mods, dice, added, needed):
    await table("/sheet new name=Kira stats='fitness 3, vitality 1, athletics 2, rocky syndrome'")
    values = [
        5 + max(others) if drama == 5 else max(drama, *others) for drama, *others in product(range(1, 7), repeat=dice)
    ]
    said = await table(f'/odds check what={what} vs={vs} mods="{mods}"')
    assert said["chance"] == pytest.approx(sum(value + added >= needed for value in values) / len(values))
