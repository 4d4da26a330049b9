import re
from collections import Counter

import pytest

from rules import seed_files
from rules.names import fold
from rules.seed_files import SeedError, read_tables, seed_tables

GAMES = ["icon", "edrpg", "modern", "suns"]
SHARED_IDS = {"settings", "skills", "ready-made characters", "ready-made foes"}


def cells(game):
    for table in seed_tables(game).values():
        for row in table:
            for key, value in row.values.items():
                yield f"{table.id}, {row.id}, {key}", row, table.columns[key], value


@pytest.mark.parametrize("game", GAMES)
def test_every_game_has_settings_that_can_be_changed_safely(game):
    for row in seed_tables(game)["settings"]:
        assert isinstance(row.values["value"], bool) or row.limits or row.choices


def test_a_name_means_one_table_in_all_the_games():
    uses = Counter(
        key
        for game in GAMES
        for table in seed_tables(game).values()
        for key in {fold(name) for name in table.names if name not in SHARED_IDS}
    )
    assert [key for key, count in uses.items() if count > 1] == []


@pytest.mark.parametrize("game", GAMES)
def test_every_number_has_limits_of_its_own(game):
    unlimited = [
        place
        for place, row, column, value in cells(game)
        if type(value) is int and (row.limits or column.limits) == type(column)().limits
    ]
    assert unlimited == []


@pytest.mark.parametrize("game", GAMES)
def test_dice_are_in_dice_columns_and_nothing_else_is(game):
    for place, _, column, value in cells(game):
        assert column.dice == (isinstance(value, str) and bool(re.fullmatch(r"\d+(d\d+)?", value))), place


@pytest.mark.parametrize("game", GAMES)
def test_rows_fill_all_their_placeholders(game):
    assert [row.id for table in seed_tables(game).values() for row in table if "{" in row.prose] == []


@pytest.mark.parametrize("game", GAMES)
def test_every_column_is_used(game):
    for table in seed_tables(game).values():
        assert set(table.columns) == {key for row in table for key in row.values}, table.id


def test_random_tables_have_a_row_for_every_face():
    random_tables = [table for game in GAMES for table in seed_tables(game).values() if table.dice]
    assert random_tables
    for table in random_tables:
        sides = int(table.dice.removeprefix("1d"))
        assert {table.rolled(face).id for face in range(1, sides + 1)} == set(table.by_id)


@pytest.mark.parametrize(
    ("toml", "fault"),
    [
        ("rows = []", "no rows"),
        ('colour = "red"\nrows = [{ id = "a" }]', "unknown field"),
        ('rows = [{ name = "A" }]', "missing required field `id`"),
        ('columns.n = {}\nrows = [{ id = "a", n = 1.5 }]', "got `float`"),
        ('rows = [{ id = "off-hand" }, { id = "b", aliases = ["Off Hand"] }]', "two rows answer"),
        ('rows = [{ id = "a", n = 1 }]', "no column 'n'"),
        ('rows = [{ id = "a", text = "{n:+} to hit" }]', "no value for {n}"),
        ('columns.n = { limits = [1, 5] }\nrows = [{ id = "a", n = 0 }]', "outside 1 to 5"),
        ('columns.n = { limits = [1, 5] }\nrows = [{ id = "a", n = 4, limits = [1, 3] }]', "outside 1 to 3"),
        ('columns.n = { choices = ["x"] }\nrows = [{ id = "a", n = "y" }]', "not one of"),
        ('rows = [{ id = "a", roll = 1 }]', "exactly when"),
        ('dice = "1d2"\nrows = [{ id = "a", roll = 1 }, { id = "b" }]', "exactly when"),
        ('dice = "1d3"\nrows = [{ id = "a", roll = 1 }, { id = "b", roll = 3 }]', "overlap or leave a gap"),
        ('dice = "1d3"\nrows = [{ id = "a", roll = [1, 2] }, { id = "b", roll = [2, 3] }]', "overlap or leave a gap"),
    ],
)
def test_a_malformed_table_is_refused_with_its_place(toml, fault):
    with pytest.raises(SeedError, match=f"^loot.toml: gems: .*{re.escape(fault)}"):
        list(read_tables(f"[gems]\n{toml}", "loot.toml"))


def test_two_files_cannot_share_a_table_id(tmp_path, monkeypatch):
    (tmp_path / "twice").mkdir()
    for name in ["a.toml", "b.toml"]:
        (tmp_path / "twice" / name).write_text('[gems]\nrows = [{ id = "ruby" }]')
    monkeypatch.setattr(seed_files, "files", lambda package: tmp_path)
    with pytest.raises(SeedError, match="two tables have the id 'gems'"):
        seed_tables("twice")


@pytest.mark.parametrize(
    ("game", "table", "column", "printed"),
    [
        ("icon", "cover armour", "armour", [6, 8, 10, 14, 14, 20, 24]),
        ("icon", "movement", "metres", [5, 10, 15, 20, 3, 2, 2]),
        ("icon", "movement", "difficulty", [0, 0, 5, 7, 4, 6, 6]),
        ("icon", "manoeuvres", "difficulty", [1, 2, 5, 3, 7]),
        ("icon", "terrain", "difficulty", [3, 2, 2, 2, 2, 1, 1, 1, -1, -2]),
        ("icon", "range", "difficulty", [1, 2, 5, 8]),
        ("edrpg", "boarding", "piloting", [9, 12, 15, 18]),
        ("edrpg", "boarding", "athletics", [6, 9, 12, 15]),
        ("edrpg", "boarding", "damage", ["1d10", "1d10", "2d10", "2d10"]),
        ("edrpg", "boarding", "rupture", [0, 50, 50, 100]),
        ("edrpg", "divide fire", "dodge", [-3, -2, -1]),
        ("edrpg", "module sniping", "result", [-2, -1, 0, -2, -1, 0, -6]),
        ("edrpg", "buying ammo", "amount", ["1d4", "1d6", "1d10"]),
        ("modern", "inspiration", "value", [20, 5, 1]),
        ("modern", "armour classes", "class", [-2, -2, -2, -2]),
        ("suns", "success margins", "from", [1, 6, 9, 12, 15, 18]),
        ("suns", "psi reach", "cost", [1, 2, 3, 5, 6, 7, 8, 9]),
        ("suns", "psi reach", "psi", [3, 4, 5, 6, 7, 8, 9, 10]),
        ("suns", "suns weapons", "damage", [5, 6, 6, 7, 8, 8]),
        ("suns", "invisible hand", "level", [1, 2, 3, 4, 6, 7, 8, 9]),
        ("suns", "soma", "level", [1, 2, 3, 4, 5, 6, 7, 8, 9]),
    ],
)
def test_columns_are_as_printed(game, table, column, printed):
    assert [row.values[column] for row in seed_tables(game)[table]] == printed


@pytest.mark.parametrize(
    ("game", "table", "typed", "column", "printed"),
    [
        ("icon", "cover armour", "through solid wooden door", "armour", 8),
        ("icon", "action options", "All out Attack", "damage", "2d6"),
        ("icon", "action options", "roll with punch", "resistance", 4),
        ("icon", "initiative options", "push your limits", "difficulty", 3),
        ("edrpg", "ship weapons", "railgun", "critical", 8),
        ("edrpg", "critical hits", "lower body", "difficulty", 8),
        ("modern", "modern attack modifiers", "akimbo", "attack", -6),
        ("modern", "weapon traits", "afterburn", "damage", "1d4"),
        ("modern", "abilities", "dex", "default", 10),
        ("suns", "psi reach", "1000km", "cost", 7),
        ("suns", "skills", "toughness", "attribute", "endurance"),
        ("suns", "suns weapons", "saber", "goal", 1),
        ("suns", "fencing moves", "compound attack", "damage", 3),
    ],
)
def test_rows_answer_to_what_players_type(game, table, typed, column, printed):
    assert seed_tables(game)[table].by_name.find(typed).values[column] == printed


@pytest.mark.parametrize(("game", "count"), [("edrpg", 37), ("modern", 15)])
def test_the_fixed_skill_lists_are_whole(game, count):
    assert len(seed_tables(game)["skills"].rows) == count
