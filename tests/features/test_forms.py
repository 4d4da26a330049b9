import pytest

from bot.features.combat.attack_form import modifier_inputs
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
