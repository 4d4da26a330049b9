"""Every spell, feature and item of fifth edition, played by the rules alone."""

import re
from collections import Counter
from copy import deepcopy
from pathlib import Path

import pytest

from rules.dice import roll_amount
from rules.editing import add_item, equip, set_stats
from rules.gamefile import action_model as am
from rules.gamefile import bearing, packs, repertoire
from rules.gamefile.loading import rules_for, shipped
from rules.gamefile.playing_actions import Play
from rules.gamefile.rolling import Attempt, figures
from rules.gamefile.stage import Blow, Stage
from rules.gamefile.values import Reading
from rules.names import fold
from rules.sheet import Effect, Sheet

RULES = rules_for("5e", shipped()["5e"]).printed
LIBRARY = RULES.library
SPELLS, FEATURES, INVOCATIONS, ITEMS = (
    packs.shipped_pack(f"5e-{each}") for each in ("spells", "classes", "invocations", "gear")
)
MANUAL = Path(__file__).parents[3] / "docs" / "games" / "5e.md"


class Duel(Stage):
    """Two in a combat. Attacks roll 19 and other d20s 2, so that everything lands, and other dice roll 1."""

    def __init__(self, *sheets):
        self.sheets, self.face = {each.id: each for each in sheets}, 1

    def draw(self, count, sides, purpose=""):
        return [self.face if sides == 20 else 1] * count

    def throw(self, asked, key, part, lead):
        self.face = 19 if part == "own" else 2
        attempt = Attempt(asked, self)
        return lambda vs: Reading(asked.roll, figures(asked, attempt.verdict))

    def amount(self, dice, key, times, roller, recipient, label):
        return roll_amount(dice, self, key, dice_times=times).total

    def circumstances(self, own, other):
        return {"incombat": 1, "round": 1, "ownturn": 1}

    def ground(self, sheet):
        return []

    def sheet(self, sheet_id):
        return self.sheets.get(sheet_id)


def made(name, stats, *gear):
    sheet = Sheet(name, name, 1)
    set_stats(RULES, sheet, stats, creating=True)
    for each in gear:
        equip(RULES, sheet, add_item(RULES, sheet, each, "")[0])
    return sheet


CASTER, VICTIM, FALLEN = made("mira", "wizard 20, int 20", "club"), made("foe", "hp 900"), made("foe", "hp 0/900")


def written(pack):
    return {key: pack.entry(packs.ACTIONS, key).value for key in pack.names[packs.ACTIONS]}


def spells():
    return {
        key: each
        for key, each in written(SPELLS).items()
        if re.match(r"Level \d \w+ ·|\w+ cantrip ·", each.get("text", ""))
    }


def prepared(action):
    """A user who has what the action asks for: its class, its item, its spell, or something to get back."""
    actor, known = deepcopy(CASTER), action.known.text if action.known else ""
    for name in re.findall("barbarian|bard\\b|cleric|druid|fighter|monk|paladin|ranger|rogue|sorcerer|warlock", known):
        actor.stats[name] = 20
    actor.effects = {fold(name): Effect(name, data={am.VALUE: 9}) for name in re.findall(r"has\.(\w+)", known)[:1]}
    if action.key == "brutalstrike":
        actor.effects["reckless"] = Effect("reckless")
    if action.consumes:
        add_item(RULES, actor, action.consumes.text, "")
    if action.key in ("arcanerecovery", "createspellslot", "wildresurgence", "naturemagician"):
        set_stats(RULES, actor, "slots 1 1/4, slots 2 1/3")
    if action.key in ("fontofinspiration", "slotforwildshape"):
        set_stats(RULES, actor, "bardic dice 0/1, wild shape 0/4")
    if action.key == "eldritchsmite":
        actor.stats["warlock"] = 5
    return actor


def used(action, actor, mods=None):
    for victim in (VICTIM, FALLEN):
        victim = deepcopy(victim)
        play = Play(RULES, Duel(actor, victim))
        order = play.order(actor, repertoire.Usable(action.name, action), mods)
        target = victim if play.most_targets(order) else actor
        if not play.refusal(order, target):
            break
    play.use(order, [target])
    return play, target


@pytest.mark.parametrize("pack", [SPELLS, FEATURES, INVOCATIONS, ITEMS], ids=lambda each: each.name)
def test_every_action_can_be_used(pack):
    for key in pack.names[packs.ACTIONS]:
        action = LIBRARY.action(key)
        actor = prepared(action)
        _, target = used(action, actor)
        if key in SPELL_LEVELS:
            level = SPELL_LEVELS[key]
            spent = {
                name: RULES.pool(actor, name).max - pool.value for name, pool in actor.pools.items() if "slot" in name
            }
            assert +Counter(spent) == ({f"slots {level}": 1} if level else {}), action.name

            assert ("concentration" in actor.effects) == ("· concentration" in action.text), action.name
        if any(step.damage and not (step.when or step.on) for step in action.results):
            assert target.pools["hp"].value < (CASTER if target is actor else VICTIM).pools["hp"].value, action.name


SPELL_LEVELS = {key: int(each["text"][6]) if each["text"][6].isdecimal() else 0 for key, each in spells().items()}


def test_every_condition_lives_through_a_round():
    sword = repertoire.part_of(RULES.values(CASTER), "weapon")
    for pack in (SPELLS, FEATURES, INVOCATIONS, RULES.file.entries):
        for key, name in pack.names[packs.CONDITIONS].items():
            bearer, other = deepcopy(VICTIM), made("mira", "hp 900")
            play = Play(RULES, Duel(bearer, other))
            bearer.effects[key] = Effect(name, data={bearing.SOURCE: other.id, am.VALUE: 1})
            play.turn_edge(bearer, am.TURN_START, [bearer])
            if not play.why_not(order := play.order(bearer, sword)):
                play.use(order, [other])
            play.turn_edge(bearer, am.TURN_END, [bearer])
            play.use(play.order(other, sword), [bearer])
            play.harm(bearer, [Blow(1, "fire", False, {})])
            play.end(bearer, key)
            assert key not in bearer.effects


def test_every_weapon_does_its_dice():
    for name, stats in RULES.file.gear.items():
        if dice := re.match(r"damage (\d+)", stats):
            actor, victim = made("hero", "str 14, dex 14", name), deepcopy(VICTIM)
            play = Play(RULES, Duel(actor, victim))
            play.use(play.order(actor, repertoire.part_of(RULES.values(actor), "weapon")), [victim])
            assert victim.pools["hp"].value == 900 - int(dice[1]) - 2, name


@pytest.mark.parametrize(
    ("stats", "slots", "pact", "saves", "hp"),
    [
        ("wizard 5, con 14", [4, 3, 2], 0, "intelligence wisdom", 32),
        ("bard 20", [4, 3, 3, 3, 3, 2, 2, 1, 1], 0, "dexterity charisma", 103),
        ("paladin 1", [2], 0, "wisdom charisma", 10),
        ("ranger 9", [4, 3, 2], 0, "strength dexterity", 58),
        ("ranger 4, sorcerer 3", [4, 3, 2], 0, "strength dexterity", 40),
        ("warlock 11, cleric 1", [2], 3, "wisdom charisma", 63),
        ("fighter 3, rogue 2", [], 0, "strength constitution", 32),
        ("fighter 3, rogue 2, first class: rogue", [], 0, "dexterity intelligence", 31),
        ("barbarian 2, str save 0, wis save 1, hp 7", [], 0, "constitution wisdom", 7),
        ("level 5", [], 0, "", 10),
        ("level 5, slots 1 3", [3], 0, "", 10),
    ],
)
def test_classes_give_slots_saves_and_hit_points(stats, slots, pact, saves, hp):
    values = RULES.values(made("hero", stats))
    assert [values[f"slots{level}"] for level in range(1, 10)] == slots + [0] * (9 - len(slots))
    assert [
        key.removesuffix("save") for key in RULES.file.stats if key.endswith("save") and values[key]
    ] == saves.split()
    assert (values["pactslots"], values["hp"]) == (pact, hp)


def extent(key, entry):
    """How much of an action is played. Spending a slot, or leaving a label, does not count."""
    later = LIBRARY.action(f"{key}again")
    results = [
        each for each in (LIBRARY.action(key).results) if not each.condition or LIBRARY.condition(fold(each.condition))
    ]
    played = later or results or entry.keys() & {"attack", "resist", "roll", "use"}
    return "full" if "judge" not in str(entry) else "part" if played else "none"


def test_the_manual_counts_what_is_played():
    assert len(spells()) == 339
    for title, entries in (
        ("Spells", spells()),
        ("Features, common actions and items", written(FEATURES) | written(INVOCATIONS) | written(ITEMS)),
    ):
        counts = Counter(extent(*each) for each in entries.items())
        row = f"| {title} | {len(entries)} | {counts['full']} | {counts['part']} | {counts['none']} |"
        assert row in MANUAL.read_text(encoding="utf-8")
