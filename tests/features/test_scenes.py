"""What a transcript cannot show of scenes and handouts: pictures, files, limits and every game."""

import gzip
import json
from pathlib import Path

import pytest
from sqlalchemy import select

from bot.store.schema import journal, pictures
from tests.examples import GAMES
from tests.features.files.coming_back import assert_campaigns_come_back
from tests.stored import stored
from tests.table import posted

PICTURE = Path(__file__).parents[1] / "samples" / "kira.png"
PREPARED = f"""
/campaign start name=Keep game=5e
:as ana
/sheet new name=Hero
:as gm
/npc add name=Rat
/map new size=6x6 picture={PICTURE}
/map place who=Rat at=B2
/effect add name=Smoke who=scene
/scene save name=Cellar text=Drip notes=Trap
/note add text=Letter to=Hero picture={PICTURE}
/gear add name=Rope who=campaign
"""


async def rows(table, column):
    return [each for (each,) in await table.database.read(lambda transaction: transaction.rows(select(column)))]


async def test_a_scene_and_a_handout_come_back_from_an_export_with_their_picture(table, tmp_path):
    await table(PREPARED)
    assert len(await rows(table, pictures.c.hash)) == 1
    await assert_campaigns_come_back(table.database)
    before = (await table("/scene start name=Cellar")).reply.files
    (tmp_path / "keep").write_bytes((await table("/undo", "/campaign export")).reply.files[0].data)
    await table(":server other", f"/campaign import {tmp_path / 'keep'}", ":as ana")
    await table.refused("/attack Rat", "no character")
    handout = (await table("/note list", ":pick Letter")).reply
    assert [file.data for file in handout.files] == list(set(await rows(table, pictures.c.data)))
    assert '"media"' in json.dumps(posted(handout).components)
    after = (await table(":as gm", "/scene start name=Cellar")).reply.files
    assert [file.data for file in after] == [file.data for file in before] != []


@pytest.mark.parametrize(
    ("kind", "damage", "words"),
    [
        ("saved scene", {"name": "Other"}, "another name"),
        ("saved scene", {"text": "x" * 1501}, "over the limit"),
        ("saved scene", {"npcs": ["not an id"]}, "not an id"),
        ("saved scene", {"board": {"width": 99, "height": 1, "scale": 1, "unit": "m"}}, "size"),
        ("waiting", {"ids": ["a"] * 201}, "over 200"),
        ("note", {"to": ["?"]}, "not an id"),
        ("note picture", {"hash": "../x"}, "hash"),
    ],
)
async def test_a_damaged_scene_or_handout_is_not_imported(table, tmp_path, kind, damage, words):
    archive = json.loads(gzip.decompress((await table(PREPARED, "/campaign export")).reply.files[0].data))
    next(iter(archive["documents"][kind].values())).update(damage)
    (tmp_path / "keep").write_text(json.dumps(archive))
    await table(":server other")
    await table.refused(f"/campaign import {tmp_path / 'keep'}", words)


async def test_undo_does_not_part_a_note_from_its_picture(table):
    await table("/note add text=Letter", f"/note edit note=Letter picture={PICTURE}")
    await table.refused("/undo what='note add'", "changed since")
    assert not (await table("/undo", "/note list", ":pick Letter")).reply.files


async def test_forgetting_takes_a_handout_its_picture_and_what_a_gm_did_to_it(table):
    await table(":as ana", f"/note add text=Diary secret=true picture={PICTURE}")
    await table(":as gm", "/note edit note=Diary text='Diary, page 2'", ":press Reveal")
    await table(":as ana", "/forget", ":press Delete all")
    assert not [key for key in await table.database.read(stored) if key[1].startswith("note")]
    assert not await rows(table, pictures.c.hash)
    assert "Diary" not in "".join(await rows(table, journal.c.detail))


async def test_a_campaign_keeps_a_hundred_scenes(table):
    await table("/campaign start name=Keep game=5e", *(f"/scene save name='Room {n}' foes=raider" for n in range(100)))
    assert len((await table("/scene list"))["names"]) == 100
    assert (await table("/scene start name='Room 99'"))["order"] == ["Raider 100"]


async def test_the_game_rates_the_foes_that_stand_against_the_party(table, monkeypatch):
    def rating(self, ctx, party, foes):
        return f"{len(foes)} to {len(party)}"

    monkeypatch.setattr(type(GAMES["icon"]), "rate_scene", rating)
    await table("/sheet new Kira")
    assert (await table("/scene save name=Dock foes='corsair 3'"))["difficulty"] == "3 to 1"
    started = await table("/damage who='Corsair 1' amount=999", "/scene start name=Dock")
    assert started["difficulty"] == "2 to 1"
    assert "2 to 1" not in started.text


@pytest.mark.parametrize("game", GAMES)
async def test_like_foes_keep_one_turn_in_every_round(table, game):
    await table(f"/campaign start name=Keep game={game}", "/npc add name=Rat", "/scene save name=Den foes='rat 3'")
    await table("/scene start name=Den together=true")
    turns = [await table("/combat next") for _ in range(8)]
    assert turns[-1]["round"] > 1
    assert {tuple(sorted(turn["up"])) for turn in turns} - {()} == {("Rat 1", "Rat 2", "Rat 3")}
