"""What must hold in modern d20 after any sequence of commands."""

import random

import pytest

# Each with the least that the rules charge for it, in actions and bonus actions.
DEEDS = {
    "/attack target=Bo weapon=Gun": (1, 0),
    "/attack target=Bo weapon=Gun mods='shots 3'": (1, 0),
    "/attack target=Bo weapon='Gun, Pistol'": (1, 0),
    "/modern area target='Bo, Ash' weapon=Bomb": (1, 0),
    "/modern reload weapon=Gun": (1, 0),
    "/modern act": (1, 0),
    "/modern act cost='bonus action'": (0, 1),
    "/gear equip name=Pistol": (0, 1),
    "/gear equip name=Gun": (0, 1),
}
FIGHT = """
    /campaign start name=Ops game=modern
    /sheet new name=Ash stats='hp 50, initiative 20, inspiration 20'
    /gear add name=Bomb stats='damage 0, attack +1, area'
    /gear add name=Spray stats='damage 0, attack +1, cone, squares 2'
    /gear add name=Pistol stats='damage 0, attack +1'
    /gear add name=Gun stats='damage 0, attack +1, auto 3, recoil 2, magazine 4, rounds 5'
    /npc add name=Bo stats='hp 50, initiative 10'
"""
START = ("/combat start", "/combat join who='Ash, Bo'", "/combat next")


@pytest.mark.parametrize("seed", range(4))
async def test_no_one_gets_more_actions_turns_or_rounds_than_they_have(table, seed):
    chance, turns, spent, fired = random.Random(seed), [1], [0, 0], 0
    await table(FIGHT, *START)
    for _ in range(80):
        draw = chance.random()
        if draw < 0.3:
            said = await table("/combat next")
            if said["up"] == ["Ash"]:
                turns, spent = [*turns, said["round"]], [0, 0]
        elif draw < 0.45:
            await table("/combat remove who=Ash", f"/combat join who=Ash mods={chance.choice([-15, 1])}")
        elif (said := await table.attempt(deed := chance.choice(list(DEEDS)))).ok:
            spent = [so_far + cost for so_far, cost in zip(spent, DEEDS[deed], strict=True)]
            fired += (3 if "shots" in deed else 1) if deed.startswith("/attack") else 0
            assert max(spent) <= 1, deed
    assert 0 < fired <= 4 + 5
    assert len(turns) == len(set(turns)) > 3


@pytest.mark.parametrize("mods", ["+3", "advantage", "disadvantage", "inspiration 2", "mhr 30", "flank", "from east"])
async def test_what_changes_a_shot_changes_every_kind_of_attack(table, mods):
    await table(FIGHT, "/gear add who=Bo name=Riot stats='shield, class 30'")
    await table("/gear add name=Vest stats='heavy armour, ac 12'", "/effect add name=Shaken modifier=-2")
    results = []
    for attack, eased in (
        ("/attack weapon=Pistol", 0),
        ("/attack weapon=Gun", 0),
        ("/attack weapon='Pistol, Gun'", 6),
        ("/modern area weapon=Bomb", 0),
        ("/modern cone squares=2 weapon=Spray", 0),
    ):
        table.source.random.seed(5)
        said = await table(f"{attack} target=Bo mods='{mods}, {eased:+}'")
        results.append((said["rolls"][0], said["outcomes"][0]))
    assert len(set(results)) == 1, results


async def test_the_fallen_do_nothing(table):
    await table(FIGHT, *START, "/attack target=Bo", "/gear equip name=Gun off=true", "/damage who=Ash amount=50")
    free = ["/check what=stealth", "/modern face direction=east", "/modern ready", "/attack target=Bo mods=reaction"]
    for deed in [*DEEDS, *free]:
        await table.refused(deed, "is down")
