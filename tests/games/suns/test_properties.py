"""What holds whatever is played. The sequences are seeded."""

import random

import pytest

FENCER = (
    "dexterity 9, wits 30, melee 6, strength 6, vitality 900, torero, serpentis, florentine, psi 3, anima 9, soma 4"
)
START = [
    "/campaign start name=Suns game=suns",
    '/npc add name=G stats="vitality 9000"',
    f'/sheet new name=V stats="{FENCER}"',
    "/gear add name=axe",
    "/gear add name=rapier",
]
FIGHT = ["/combat start", '/combat join who="V, G"', "/combat next"]
STOP_BLOW = '/attack target=G mods="stop blow"'
ACTIONS = {
    "/attack target=G": 1,
    "/attack target=G weapon=axe": 1,
    '/attack target=G mods="second action"': 1,
    "/attack target=G mods=cape": 1,
    "/attack target=G mods=mess": 1,
    '/attack target=G mods="double attack"': 2,
    STOP_BLOW: 1,
    "/suns power name=shell": 1,
}
DODGES = ["/combat remove who=V\n/combat join", "/gear equip name=rapier", "/suns stance name=none"]


async def test_no_sequence_gives_more_actions_or_stop_blows_or_anima(table):
    await table(*START, *FIGHT)
    chance, paid, busiest = random.Random(15), 0, 0
    for _ in range(8):
        done = []
        for lines in chance.choices([*ACTIONS, *DODGES], k=10):
            for line in lines.splitlines():
                said = await table.attempt(line)
                done += [line] if said.ok and line in ACTIONS else []
                paid += said.facts.get("paid", 0)
        busiest = max(busiest, sum(map(ACTIONS.get, done)))
        assert done.count(STOP_BLOW) <= 1, done
        await table("/combat next", "/combat next")
    assert busiest == 3
    assert (await table("/pool show pool=anima"))["value"] == 9 - paid


async def test_what_changes_a_blow_changes_a_disarm_and_a_stop_blow(table):
    await table(*START)
    chance = random.Random(15)
    kinds = [["moving", "running"], ["aggressive", "aggressive damage", "defensive"], ["second action"], ["+2", "+5"]]
    for gear in ("goal 1", "vibrating blade", "damage 7"):
        await table(f'/gear set name=rapier stats="{gear}"')
        for _ in range(4):
            mods = ", ".join(chance.choice(kind) for kind in chance.sample(kinds, 2))
            plain = await table(":dice 1", f'/attack target=G mods="{mods}"')
            disarm = await table(":dice 1 19", f'/attack target=G mods="cape, {mods}"')
            stop = await table(":dice 1 19", f'/attack target=G mods="stop blow, {mods}"')
            assert plain["goal"] == disarm["goal"] == stop["goal"], mods
            assert plain["damage"] == stop["damage"], mods


@pytest.mark.parametrize(
    "fall", ["/damage who=V amount=999", "/damage who=V amount=999 mods=stun", "/effect add name=Stunned"]
)
async def test_the_fallen_do_nothing(table, fall):
    await table(*START, "/gear set name=rapier stats=electro", "/damage who=G amount=1", *FIGHT, fall)
    others = [
        "/check what=melee",
        "/suns move",
        "/suns stance name=torero",
        '/suns fence move="wall of steel"',
        "/suns accessory",
        "/suns treat kind=elixir target=G",
        "/suns find item_tech=1 planet_tech=5",
    ]
    for line in [*ACTIONS, *others]:
        await table.refused(line, "cannot act")
