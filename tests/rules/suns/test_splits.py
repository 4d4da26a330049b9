"""The proposed split and shares, against a search of all of them that shares no code with the game."""

import random
from itertools import product

import pytest

from rules.suns.margins import Price, best_splits, named_split, usual_splits
from rules.suns.protection import Protection
from rules.suns.shares import best_shares


def prices(pierce=1, overload=2):
    return {
        "damage": Price(1, 1),
        "pierce": Price(1, pierce),
        "activation": Price(2, 1),
        "overload": Price(overload, 1),
    }


def cost(split, overload_cost):
    damage, pierce, activation, overload = split[:4]
    return damage + pierce + 2 * abs(activation) + overload_cost * abs(overload)


def lost(split, weapon, armour, field, critical, pierce_rate):
    damage, pierce, activation, overload = split[:4]
    damage += weapon
    if field and damage >= field[0] + activation:
        damage = max(0, damage - max(0, field[1] + overload))
    through = max(0, damage - max(0, armour - pierce * pierce_rate))
    return 1 if critical and damage and not through else through


def every_split(margin, overload_cost):
    steps, overloads = margin // 2, margin // overload_cost
    for activation, overload in product(range(-steps, steps + 1), range(-overloads, overloads + 1)):
        left = margin - cost((0, 0, activation, overload), overload_cost)
        yield from (
            (more, pierce, activation, overload) for more in range(left + 1) for pierce in range(left - more + 1)
        )


@pytest.mark.parametrize(("pierce_rate", "overload_cost"), [(1, 2), (2, 2), (1, 1), (2, 1)])
def test_the_proposed_split_is_the_best_of_all(pierce_rate, overload_cost):
    chance = random.Random(pierce_rate * 10 + overload_cost)
    for _ in range(500):
        margin, weapon, armour, critical = (chance.randint(0, most) for most in (12, 10, 12, 1))
        field = chance.choice([None, (5, 10), (5, 10), (4, 9), (1, 13), (8, 8), (2, 3), (5, 20)])
        case = (weapon, armour, field, critical, pierce_rate)
        best = max((lost(split, *case), split[0]) for split in every_split(margin, overload_cost))
        proposed, *_ = best_splits(
            margin, weapon, Protection(armour, field, critical), prices(pierce_rate, overload_cost)
        )
        assert (lost(proposed, *case), proposed.damage) == best, (margin, case)
        assert cost(proposed, overload_cost) + proposed.hold == margin


@pytest.mark.parametrize("pierce_rate", [1, 2])
def test_overloading_is_proposed_where_a_campaign_makes_it_worth_more_than_damage(pierce_rate):
    chance, changed = random.Random(pierce_rate), prices(pierce_rate, 1) | {"overload": Price(1, 2)}
    for _ in range(200):
        margin, weapon, armour = (chance.randint(0, most) for most in (9, 10, 8))
        case = (weapon, armour, chance.choice([(5, 10), (4, 9), (2, 3)]), 0, pierce_rate)
        best = max(lost((*split[:3], 2 * split[3]), *case) for split in every_split(margin, 1))
        proposed, *_ = best_splits(margin, weapon, Protection(armour, case[2]), changed)
        assert lost((*proposed[:3], 2 * proposed.overload), *case) == best, (margin, case)


def most_lost(shares, weapon, armour, field):
    """To hits in a row, of which one that overloads the field leaves none for the rest."""
    if not shares:
        return 0
    outcomes = {
        (lost(split, weapon, armour, field, 0, 1), overloads(split, weapon, field))
        for split in every_split(shares[0], 2)
    }
    return max(harm + most_lost(shares[1:], weapon, armour, None if down else field) for harm, down in outcomes)


def overloads(split, weapon, field):
    return bool(field) and lost(split, weapon, 0, field, 0, 1) > 0 and weapon + split[0] >= field[0] + split[2]


def harms_of(weapon, armour, field):
    def harms(share, down):
        met = Protection(armour, None if down else field)
        passages = (split.meeting(weapon, met, prices()) for split in best_splits(share, weapon, met, prices()))
        return [(passage.taken, passage.surplus > 0) for passage in passages]

    return harms


def test_the_proposed_shares_are_the_best_of_all():
    chance = random.Random(0)
    for _ in range(150):
        margin, count = chance.randint(3, 9), chance.randint(2, 3)
        case = (chance.randint(2, 8), chance.randint(0, 4), chance.choice([None, (5, 10), (5, 10), (1, 8)]))
        allowed = [shares for shares in product(range(1, margin), repeat=count) if sum(shares) == margin]
        worth = {shares: most_lost(shares, *case) for shares in allowed}
        proposed = best_shares(margin, 1, ["guard"] * count, {"guard": harms_of(*case)})
        assert worth[proposed] == max(worth.values()), (margin, case)


def test_the_highest_margin_is_searched_too():
    harms = {"knight": harms_of(3, 200, None), "squire": harms_of(3, 0, None)}
    assert best_shares(100, 1, ["knight", "knight", "squire"], harms) == (1, 1, 98)


@pytest.mark.parametrize("margin", range(1, 9))
def test_each_split_on_the_menu_means_the_same_when_it_is_read_back(margin):
    for split in usual_splits(margin, prices()):
        typed = [(name, int(count)) for name, count in map(str.split, str(split).split(", "))]
        assert named_split(margin, typed, prices()) == split
