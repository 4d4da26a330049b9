import pytest

from bot.features.combat.attack_form import modifier_inputs
from bot.installed import installed
from rules.rulebook import rulebook
from tests.examples import GAMES


@pytest.mark.parametrize("room", [3, 4])
@pytest.mark.parametrize("game", GAMES)
def test_every_attack_modifier_can_be_given_and_every_choice_is_accepted(game, room):
    accepted = GAMES[game].modifiers(rulebook(game), "attack")
    inputs = modifier_inputs(accepted, "", room)
    offered = {accepted.choose(choice.value).modifier for each in inputs for choice in each.choices}
    assert len(inputs) <= room
    assert {each for each in accepted.by_id.values() if not each.takes and not each.words} <= offered
    assert offered == set(accepted.by_id.values()) or not inputs[-1].choices


@pytest.mark.parametrize("game", GAMES)
async def test_a_form_left_as_it_is_makes_a_plain_character(table, game):
    plain = await table(f"/campaign start name=Trek game={game}", "/sheet new Ash")
    made = await table("/help", ":press Make a character", ":submit name=Kira")
    assert made.facts == plain.facts | {"name": "Kira"}


async def test_every_check_of_a_large_sheet_can_be_picked(table):
    names = [f"lore {first}{second}" for first in "bcdfghjklm" for second in ("ak", "el", "im", "os", "ut", "yx")]
    await table(
        "/campaign start name=Keep game=fate",
        f"""/sheet new Ash stats='{", ".join(f'"{name}" 1' for name in names)}'""",
    )
    picker = await table("/sheet show", ":press All checks")
    assert {name.capitalize() for name in names} <= {label for labels in picker.menus.values() for label in labels}
    assert "Lore myx" in (await table(":pick Lore myx")).text


@pytest.mark.parametrize("game", installed(None).games)
async def test_the_edit_and_check_forms_open_in_every_game_and_an_untouched_edit_changes_nothing(table, game):
    await table(f"/campaign start name=Trek game={game}", "/sheet new Ash")
    before = await table("/sheet show")
    if "Check options" in before.buttons:
        assert (await table(":press Check options")).reply.form
    await table("/sheet edit")
    saved = await table.attempt(":submit")
    assert saved.ok or "Nothing" in saved.text
    assert (await table("/sheet show")).facts == before.facts


@pytest.mark.parametrize(
    ("stats", "levels"),
    [("wizard 5", [1, 2, 3]), ("wizard 3", [1, 2]), ("warlock 5", [3]), ("wizard 17", list(range(1, 10)))],
)
async def test_a_spell_is_offered_only_at_levels_that_its_caster_has_slots_of(table, stats, levels):
    await table("/campaign start name=Keep game=5e", f'/sheet new Ash stats="{stats}"', "/npc add like=ogre")
    await table('/sheet learn what="magic missile"')
    wanted = [f"level {level}" for level in levels]
    chosen = "" if 1 in levels else f' mods="{wanted[0]}"'
    form = (await table(f'/use what="magic missile"{chosen}', ":press Several, or options")).reply.form
    assert [one.value for each in form.inputs for one in each.choices if one.value.startswith("level")] == wanted
    await table.refused('/use what="magic missile" target=Ogre mods="level 10"', "9")
