"""What must hold in ICON after any sequence of commands."""

import random
from collections import Counter

import pytest

from rules.icon.modifiers import accepted
from rules.rulebook import rulebook

BOOK = rulebook("icon")
RUSH = "/icon move kind='bull rush' target=Bo who=Ash"
# Each with the actions and the action points that the rules charge for it.
DEEDS = {
    "/attack target=Bo who=Ash": (1, 1),
    "/attack target=Bo who=Ash mods=all-out": (2, 2),
    "/attack target=Bo who=Ash mods='extra damage 2'": (1, 3),
    RUSH: (1, 1),
    f"{RUSH} mods=all-out": (2, 2),
    "/icon move who=Ash kind=walk metres=20": (2, 2),
    "/icon move who=Ash kind=turn": (0, 1),
    "/icon defend who=Ash": (1, 1),
    "/icon defend who=Ash kind=total": (2, 2),
    "/icon defend who=Ash kind=passive": (0, 1),
    "/icon aim who=Ash": (1, 1),
    "/icon act who=Ash": (1, 1),
    "/check what=athletics who=Ash mods=action": (1, 1),
    "/icon oppose who=Ash attr=athletics vs_attr=2 mods=action": (1, 1),
    "/gear equip who=Ash name=Gun": (1, 1),
    "/gear equip who=Ash name=Knife": (1, 1),
}
FIGHT = """
    /sheet new name=Ash stats='fitness 9, vitality 2'
    /gear add name=Gun stats='damage 0'
    /gear add name=Knife stats='damage 0, melee'
    /npc add name=Bo stats='fitness 9, armour 50'
    /combat start
    /combat join who='Ash, Bo'
    /combat next
"""


@pytest.mark.parametrize("seed", range(4))
async def test_no_one_gets_more_actions_or_points_than_they_have(table, seed):
    chance, actions, points, now = random.Random(seed), Counter(), 0, 1
    await table(FIGHT)
    for _ in range(60):
        draw = chance.random()
        if draw < 0.2:
            now = (await table("/combat next"))["round"]
        elif draw < 0.4:
            await table("/combat remove who=Ash", "/combat join who=Ash")
        elif (await table.attempt(deed := chance.choice(list(DEEDS)))).ok:
            actions[now] += DEEDS[deed][0]
            points += DEEDS[deed][1]
    assert len(actions) > 1
    assert max(actions.values()) <= 2
    assert (await table("/pool show pool=ap who=Ash"))["value"] == 11 - points


async def test_what_changes_a_blow_changes_a_bull_rush_as_much(table):
    await table("/sheet new name=Ash stats='courage 99'", "/npc add name=Bo")
    await table("/gear add name=Club stats='damage 1, melee, difficulty 7, skill athletics'")
    for each in accepted(BOOK, "attack").by_id.values():
        if each.group != "range":
            mods, results = f"mods='{each.id} 2'" if each.takes else f"mods='{each.id}'", []
            for attack in ("/attack target=Bo", RUSH):
                table.source.random.seed(1)
                said = await table(f"{attack} {mods}")
                results.append([said[fact] for fact in ("dice", "total", "difficulty", "courage")])
            await table.attempt("/effect remove name=prone who=Bo")
            assert results[0] == results[1], mods


@pytest.mark.parametrize("wounds", [44, 200], ids=["incapacitated", "killed"])
async def test_the_fallen_do_nothing(table, wounds):
    await table(FIGHT, "/gear equip name=Knife off=true", f"/damage who=Ash amount={wounds + 1} direct=true")
    free = ["/check what=athletics", "/test attr=3", "/icon oppose attr=2 vs_attr=2", "/icon initiative mods=extra"]
    for deed in [*DEEDS, *free]:
        await table.refused(deed, "until healed")
