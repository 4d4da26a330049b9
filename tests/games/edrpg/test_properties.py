"""What holds whatever is played. The sequences are seeded."""

import random

import pytest

START = "/campaign start name=Elite game=edrpg"
FOES = [f'/npc add name={name} stats="dodge 50, endurance 9000"' for name in "AB"]
GUN = 'stats="damage 1, short 5, medium 7, long gun, ammo 2, spare 3"'
SHOTS = ["/attack target=A", "/attack target=A weapon=P", "/attack target=A weapon=Q", '/edrpg divide targets="A, B"']
RELOADS = ["/edrpg reload", "/edrpg reload item=P"]
ACTIONS = [
    *SHOTS,
    *RELOADS,
    "/edrpg aim",
    "/edrpg act",
    "/edrpg grenade distance=10",
    "/edrpg board drift=slight pilot=90 athletics=90",
]
DODGES = ["/combat remove who=J\n/combat join", "/gear equip name=P", "/gear equip name=Q"]


async def fight(table, stats):
    await table(
        START, *FOES, f'/sheet new name=J stats="{stats}"', f"/gear add name=P {GUN}", f"/gear add name=Q {GUN}"
    )
    await table("/combat start", "/combat join", "/combat next")


async def allowed(table, lines):
    return all([(await table.attempt(line)).ok for line in lines.splitlines()])


@pytest.mark.parametrize(("stats", "most"), [("endurance 9000", 1), ("ship", 2)])
async def test_no_sequence_gives_more_actions_or_rounds_of_ammunition(table, stats, most):
    """A character has one action a round, and a ship one shot for each of its two weapons."""
    await fight(table, stats)
    chance, fired = random.Random(15), 0
    deeds = [*SHOTS, *RELOADS, "/edrpg aim"] if stats == "ship" else ACTIONS
    reloads = 0
    for _ in range(10):
        done = []
        for line in chance.choices([*deeds, *DODGES], k=9):
            await table(":dice 5")
            done += [line] if await allowed(table, line) and line in deeds else []
        assert len(done) <= most, done
        fired, reloads = fired + sum(map(done.count, SHOTS)), reloads + sum(map(done.count, RELOADS))
        assert fired <= 2 * (2 + reloads)
        assert reloads <= 6
        await table("/combat next")
    assert fired


async def test_what_changes_a_shot_changes_divided_fire(table):
    await table(
        START, *FOES, '/sheet new name=J stats="kinetic weapons 60"', "/homebrew set name='short dodge' value=0"
    )
    await table('/gear add name=P stats="damage 8, short 5, long gun, silent, accuracy 1"')
    chance = random.Random(15)
    for wound in ("Arm wound", "Lost eye", "View blocked", "Blind"):
        await table(f'/effect add name="{wound}"')
        for _ in range(4):
            mods = ", ".join(chance.sample(["cover", "aiming", "sneak attack", "point blank", "two weapons", "+3"], 3))
            dice = ":dice 10 9" if chance.random() < 0.4 else f":dice {chance.randint(2, 9)}"
            plain = await table(dice, f'/attack target=A mods="{mods}"')
            divided = await table(dice, f'/edrpg divide targets=A mods="{mods}"')
            assert [divided["total"], *divided["difficulties"]] == [plain["total"], plain["difficulty"]], mods
            assert (divided["critical"], 2 * divided["damage"]) == (plain["critical"], plain["damage"]), mods


@pytest.mark.parametrize(
    "fall", ["/damage who=J amount=20", "/damage who=J amount=40", '/effect add name="Passed out"']
)
async def test_the_fallen_do_nothing(table, fall):
    await fight(table, "endurance 20")
    await table('/gear set name=P stats="ammo 1"', '/effect add name="Leg wound"', fall)
    anywhere = [*(each for each in ACTIONS if each != "/edrpg act"), "/edrpg move", "/edrpg treat", "/check what=dodge"]
    for line in [*anywhere, "/edrpg act"]:
        await table.refused(line)
    await table("/combat end")
    for line in [*anywhere, "/edrpg search vs=5", "/edrpg ammo kind=rifle weapon=P"]:
        await table.refused(line)
