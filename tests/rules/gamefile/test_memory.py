"""What is kept about one sheet never shows through on another, or on the same one after a change."""

import random

from rules.gamefile.loading import rules_for
from rules.sheet import Effect, Pool, Sheet

RULES = rules_for(
    "test",
    """
format = 1
name = "Kept"
stats.body = { names = ["might"], default = 2 }
derived = { lift = "10 * might", reserve = "might + vigour" }
pools = { vigour = { max = 6 } }
rolls.check = { dice.d6 = { sides = 6 }, outcomes = [{ name = "done" }] }
states.spent = { when = "vigour == 0", stats = { might = -1 } }
conditions.strong = { stats = { might = 3 } }
conditions.desperate = { stats = { might = "6 - vigour" } }
conditions.giant = { when = "might >= 5", stats = { lift = 100 } }
""",
).printed


def test_values_follow_every_change():
    chance, sheets = random.Random(1), [Sheet(name, name) for name in "abc"]
    for _ in range(400):
        sheet = chance.choice(sheets)
        own, vigour = chance.choice([2, 5]), chance.choice([0, 1, 6])
        effects = chance.sample(["strong", "desperate"], chance.randrange(3))
        sheet.stats["might"], sheet.pools["vigour"] = own, Pool(vigour)
        sheet.effects = {each: Effect(each) for each in effects}

        might = own - (vigour == 0) + 3 * ("strong" in effects) + (6 - vigour) * ("desperate" in effects)
        values = RULES.values(sheet)
        assert (values["might"], values["reserve"]) == (might, might + vigour)
        assert values["lift"] == 10 * might + 100 * (own >= 5)
        assert values["has:spent"] == (vigour == 0)


def test_values_are_of_the_sheet_as_it_was_when_they_were_asked_for():
    sheet = Sheet("a", "a", stats={"might": 3})
    before = RULES.values(sheet)
    sheet.stats["might"] = 4
    assert (before["lift"], RULES.values(sheet)["lift"]) == (30, 40)
