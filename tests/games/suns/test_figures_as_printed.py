"""Each row of the house rules' tables, played."""

import pytest

from rules.seed_files import seed_tables

START = "/campaign start name=Suns game=suns"


@pytest.mark.parametrize(
    ("weapon", "strength", "goal", "damage", "initiative"),
    [
        ("rapier", 5, 12, 8, 11),
        ("rapier", 6, 12, 9, 11),
        ("rapier", 9, 12, 10, 11),
        ("large sword", 3, 12, 9, 10),
        ("saber", 6, 13, 9, 10),
        ("saber", 9, 13, 11, 10),
        ("ax", 3, 10, 10, 10),
        ("2 hands ax", 3, 10, 11, 8),
        ("claymore", 3, 12, 10, 8),  # its target's Defence takes 1 of the margin
        ("guild laser", 9, 10, 9, 10),
    ],
)
async def test_weapons(table, weapon, strength, goal, damage, initiative):
    stats = f"strength {strength}, dexterity 6, melee 6, energy guns 4"
    await table(START, f'/sheet new name=Erian stats="{stats}"', f'/gear add name="{weapon}"', "/npc add name=Guard")
    said = await table(":dice 9", "/attack target=Guard")
    assert (said["goal"], said["damage"]) == (goal, damage)
    assert (await table("/combat start", ":dice 1", "/combat join"))["initiative"] == initiative


@pytest.mark.parametrize(
    ("properties", "ignored"), [("hard", 2), ("laser", 2), ("fire", 4), ("impact", 4), ("plasma", 6), ("hard, fire", 4)]
)
async def test_properties_ignore_armour(table, properties, ignored):
    await table(START, "/sheet new name=Erian", f'/gear add name=Gun stats="damage 9, {properties}"')
    said = await table('/npc add name=Guard stats="armour 10"', ":dice 1", "/attack target=Guard")
    assert said["taken"] == ignored


async def test_book_armour(table):
    converted = [(await table(f"/suns armour book={book}"))["armour"] for book in range(12)]
    assert converted == [0, 1, 1, 2, 3, 3, 4, 5, 6, 6, 7, 8]


async def test_each_serious_box_counts_from_its_first_point(table):
    await table(START, '/sheet new name=Erian stats="vitality 0/5"')
    penalties = [(await table("/damage who=Erian amount=1"))["wound_penalty"] for _ in range(15)]
    assert penalties == [-1] + [-2] * 2 + [-3] * 3 + [-4] * 4 + [-5] * 5


@pytest.mark.parametrize(
    ("reach", "cost", "psi"),
    [
        ("1km", 1, 3),
        ("5km", 2, 4),
        ("10km", 3, 5),
        ("25km", 5, 6),
        ("100km", 6, 7),
        ("1000km", 7, 8),
        ("same planet", 8, 9),
        ("solar system", 9, 10),
    ],
)
async def test_reach(table, reach, cost, psi):
    power = f'/suns power name=porter reach="{reach}"'
    await table(START, f'/sheet new name=Seer stats="psi {psi - 1}, anima 10, invisible hand 1"')
    await table.refused(power, f"needs Psi {psi}")
    assert (await table(f'/sheet set stats="psi {psi}"', ":dice 1", power))["anima"] == 10 - 1 - cost


@pytest.mark.parametrize(
    ("thrust", "scores"),
    [
        ("al malik", ["wits", "melee", "observe"]),
        ("decados", ["knavery", "melee", "presence"]),
        ("hawkwood", ["endurance", "vigor", "melee"]),
        ("hazat", ["strength", "melee", "athletics"]),
    ],
)
async def test_a_thrust_needs_each_of_its_scores(table, thrust, scores):
    stats, attack = ", ".join(f"{score} 6" for score in scores), f'/attack target=Guard mods="{thrust}, aggressive"'
    await table(START, f'/sheet new name=Erian stats="{stats}, {thrust}"', "/npc add name=Guard")
    await table(f"/gear add name={'axe' if thrust == 'hazat' else 'rapier'}")
    for score in scores:
        await table(f'/sheet set stats="{score} 5"')
        await table.refused(attack, f"has {score} 5")
        await table("/undo")
    assert (await table(attack)).ok


@pytest.mark.parametrize(
    "row",
    [*seed_tables("suns")["ready-made characters"], *seed_tables("suns")["ready-made foes"]],
    ids=lambda row: row.id,
)
async def test_the_ready_made_can_fight_at_once(table, row):
    made = await table(START, "/npc add name=Dummy", f'/npc add name=Fighter like="{row.id}"')
    assert "custom" not in made.text.casefold()
    said = await table(":dice 6", "/attack target=Dummy who=Fighter")
    assert said["hit"]
    assert said["weapon"] != "Unarmed"
