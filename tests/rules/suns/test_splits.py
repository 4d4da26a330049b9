"""The proposed split and shares, against a search of all of them that shares no code with the game."""

import random
from itertools import product

import pytest

from rules.suns.margins import Price, best_shares, best_split, named_split, usual_splits
from rules.suns.protection import Protection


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
        proposed = best_split(margin, weapon, Protection(armour, field, critical), prices(pierce_rate, overload_cost))
        assert (lost(proposed, *case), proposed.damage) == best, (margin, case)
        assert cost(proposed, overload_cost) + proposed.hold == margin


def test_the_proposed_shares_are_the_best_of_all():
    chance = random.Random(0)
    for _ in range(200):
        margin, count = chance.randint(3, 9), chance.randint(2, 3)
        harms = [[chance.randint(0, 9) for _ in range(margin + 1)] for _ in range(count)]
        allowed = [shares for shares in product(range(1, margin), repeat=count) if sum(shares) == margin]
        worth = {shares: sum(harm[share] for harm, share in zip(harms, shares, strict=True)) for shares in allowed}
        assert worth[best_shares(margin, 1, [harm.__getitem__ for harm in harms])] == max(worth.values())


def test_a_huge_margin_is_shared_evenly():
    assert best_shares(100, 1, [lambda share: share * share] * 3) == (34, 33, 33)


@pytest.mark.parametrize("margin", range(1, 9))
def test_each_split_on_the_menu_means_the_same_when_it_is_read_back(margin):
    for split in usual_splits(margin, prices()):
        typed = [(name, int(count)) for name, count in map(str.split, str(split).split(", "))]
        assert named_split(margin, typed, prices()) == split
