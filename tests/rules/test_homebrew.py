import pytest

from rules.homebrew import cell_names
from rules.homebrew_cells import cells
from rules.rulebook import rulebook
from tests.examples import GAMES


@pytest.mark.parametrize("game", GAMES)
def test_every_value_has_a_name_that_finds_it_and_fits_autocomplete(game):
    names = cell_names(game)
    for cell in (cell for cell in cells(game) if cell.changeable):
        [found] = names.matching(names.label(cell))
        assert (found.table, found.row, found.column_id) == (cell.table, cell.row, cell.column_id)
        assert len(names.label(cell)) <= 100


@pytest.mark.parametrize("changes", [{"gone|row|value": 1}, {"settings|drama face|value": 99}, {"settings": "x"}])
def test_a_change_that_this_release_cannot_play_is_passed_over(changes):
    assert rulebook("icon", changes).setting("drama face") == 5
