import gzip
import json
import random
import shlex
from pathlib import Path

import pytest

from bot.console.stand_ins import id_of
from bot.features.files import archive
from bot.features.sheets.making import FOES, HEROES
from bot.host.campaign_transfer import export_campaign, import_campaign, list_campaigns
from bot.store import transfer
from bot.store.database import open_database
from rules.homebrew import cell_names
from rules.homebrew_cells import cells
from rules.refusal import Refusal
from rules.rulebook import rulebook
from tests.examples import IN_PYTHON
from tests.features.files.coming_back import RULES, assert_campaigns_come_back
from tests.table import Table

SAMPLE = Path(__file__).parents[2] / "samples" / "campaign-v1.json.gz"


async def play_an_evening(table, game, chance):
    """Some of these are refused, as at a real table."""
    book, names = rulebook(game), ["Kira", "=Zoë", "Guard", "Ogre"]
    numbers = [cell for cell in cells(game) if type(cell.printed) is int]

    def like(table_id):
        return "".join(
            f" like={shlex.quote(name)}"
            for name in chance.choices([row.id for row in book.tables.get(table_id, ())] or [""])
            if name
        )

    await table(f"/campaign start name=Évening game={game}")
    for player, name in (("ana", "Kira"), ("ben", "=Zoë")):
        await table(f":as {player}", f"/sheet new name={name}{like(HEROES)}")
    await table(":as gm", f"/npc add name=Guard{like(FOES)}", f"/npc add name=Ogre{like(FOES)}", "/combat start")
    await table.attempt(f"/combat join who={','.join(names)}")
    for _ in range(40):
        (who, other), cell, number = chance.sample(names, 2), chance.choice(numbers), chance.randint(1, 6)
        lines = [
            *["/combat next", f"/attack target={other} who={who}"] * 3,
            f"/damage who={who} amount={number}",
            f'/sheet set stats="luck {number}/9, motto: \\"@x, y\\"" who={who}',
            f'/gear add name="Thing {number}" stats="damage 1d{number + 1}" who={who}',
            f"/effect add name=Burning{number} who={chance.choice([who, 'scene'])} duration={number} damage=1",
            f"/pool set pool=doom amount={number} who=campaign",
            f"/homebrew set name={shlex.quote(cell_names(game).label(cell))} value={cell.printed + 1}",
            f'/homebrew table name=T{number} rows="1-{number} 2d4 rats; {number + 1} =x" shared={number % 2}',
        ]
        await table.attempt(chance.choice(lines))
        await assert_campaigns_come_back(table.database)


async def documents(database):
    [campaign] = await list_campaigns(database)
    return sorted(await database.read(lambda transaction: transfer.stored(transaction, campaign.id)))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("game", IN_PYTHON)
async def test_a_campaign_comes_back_identical_on_another_host_and_server(table, tmp_path, game, seed):
    await play_an_evening(table, game, random.Random(seed))
    [file] = (await table("/campaign export")).reply.files
    async with open_database(str(tmp_path / "other.db")) as database:
        here, there = id_of("channel", "console", "general"), id_of("channel", "new", "general")
        campaign = await import_campaign(database, file.data, id_of("server", "new"), there)
        moved = [
            (kind, key.replace(str(here), str(there)), body) for kind, key, body in await documents(table.database)
        ]
        assert await documents(database) == sorted(moved)
        assert await export_campaign(database, campaign.id) == file.data
        other = Table(database)
        assert (await other(":server new", "/combat show")).text == (await table("/combat show")).text


async def test_a_moved_result_comes_back(table):
    await table("/campaign start name=Elite game=edrpg", '/homebrew set name="fumbles 9" value=miss')
    [file] = (await table("/campaign export")).reply.files
    await import_campaign(table.database, file.data, id_of("server", "new"), id_of("channel", "new", "general"))
    assert (await table(":server new", "/table name=fumbles row=9"))["row"] == "Miss"


def sample():
    return json.loads(gzip.decompress(SAMPLE.read_bytes()))


def changed(path, value):
    """The sample with one value replaced. `*` is the first key, and `Guard` that character's."""
    whole = holder = sample()
    *route, last = path.split("/")
    for step in route:
        if step == "Guard":
            step = next(key for key, sheet in holder.items() if sheet["name"] == "Guard")
        holder = holder[next(iter(holder)) if step == "*" else int(step) if step.isdigit() else step]
    holder[last] = value
    return json.dumps(whole).encode()


GUARD, ROAD, SETTINGS = "documents/character/Guard", "documents/table/road/table", "documents/settings/*"


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        ("version", 99, "newer Drama Die: it is version 99"),
        ("game", "chess", "does not know"),
        ("name", "x" * 65, "at most 64"),
        ("documents/macro", {}, "nothing called “macro”"),
        (f"{GUARD}/name", "Zoe ONeil", "another character has that name"),
        (f"{GUARD}/name", "party", "meaning of its own"),
        (f"{GUARD}/name", "\x06123\x06", "control character"),
        (f"{GUARD}/owner", 2**63, "not a Discord id"),
        (f"{GUARD}/id", "other", "another id"),
        (f"{GUARD}/stats/fitness", [3], "got `array`"),
        (f"{GUARD}/stats", {f"x{n}": 1 for n in range(1501)}, "at most 300 stats"),
        (f"{SETTINGS}/gms", list(range(1, 27)), "at most 25 GMs"),
        (f"{ROAD}/rows/0/roll", [1, 2], "No row takes 3"),
        (f"{ROAD}/rows/0/roll", None, "needs a roll"),
        (f"{ROAD}/dice", "1d6/0", "cannot roll"),
        (f"{ROAD}/rows", [], "no rows"),
        ("documents/combat/here/round", -1, "negative"),
        ("documents/combat/here/id", "x" * 200, "not an id"),
    ],
)
def test_a_file_that_typed_commands_could_not_have_made_is_refused(path, value, words):
    with pytest.raises(Refusal, match=words):
        archive.unpack(changed(path, value), RULES, 1)


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        (f"{GUARD}/stats/fitness", 10**6, "fitness"),
        (f"{GUARD}/stats/fitness", "3", "fitness"),
        (f"{GUARD}/pools/courage/value", -1, "courage"),
        (f"{GUARD}/items", {"x": {"name": "x", "base": "nowhere|x"}}, "“x”"),
        (f"{GUARD}/items", {"x": {"name": "x", "kind": "weapon"}}, "“x”"),
        (f"{GUARD}/items", {"x": {"name": "x", "kind": "weapon", "stats": {"damage": "1d"}}}, "“x”"),
        (f"{GUARD}/effects", {"x": {"name": "x", "damage": "9999d6"}}, "“x”"),
        (f"{SETTINGS}/homebrew", {"settings|drama face|value": 7}, "0 to 6"),
        (f"{SETTINGS}/homebrew", {"difficulty|moderate|from": 9}, "out of order"),
    ],
)
def test_what_is_whole_but_cannot_be_played_is_kept_and_remarked_on(path, value, words):
    [remark] = archive.unpack(changed(path, value), RULES, 1).remarks
    assert words in remark


def test_text_is_refused_in_a_note_that_the_game_reads_as_a_number(monkeypatch):
    monkeypatch.setattr(RULES["icon"], "text_notes", {"dice": "[1-6]*"})
    assert archive.unpack(changed(f"{GUARD}/state", {"dice": "63", "aim": 2}), RULES, 1).name == "Trek"
    for notes in ({"aim": "high"}, {"dice": "six"}):
        with pytest.raises(Refusal, match="the game's note"):
            archive.unpack(changed(f"{GUARD}/state", notes), RULES, 1)


@pytest.mark.parametrize("data", [SAMPLE.read_bytes()[:-20], b"\x1f\x8bnot gzip", b'{"format": ', b"[1]", b""])
def test_a_damaged_file_is_refused(data):
    with pytest.raises(Refusal, match=r"damaged|empty"):
        archive.unpack(data, RULES, 1)


def test_a_file_that_was_unpacked_and_saved_again_opens():
    resaved = json.dumps(sample(), indent=2, ensure_ascii=False).encode("utf-16")
    assert archive.unpack(resaved, RULES, 1).documents == archive.unpack(SAMPLE.read_bytes(), RULES, 1).documents


async def test_a_file_past_a_size_limit_is_refused_and_changes_nothing(table, tmp_path):
    (tmp_path / "large.gz").write_bytes(bytes(10 * 2**20 + 1))
    await table.refused(f"/campaign import file={tmp_path}/large.gz", "10 MiB")
    (tmp_path / "swelling.gz").write_bytes(gzip.compress(b" " * 2**20) * 201)
    await table.refused(f"/campaign import file={tmp_path}/swelling.gz", "200 MiB unpacked")
    assert await list_campaigns(table.database) == []


async def test_the_host_never_takes_a_channel_that_has_a_campaign(table):
    await table("/campaign start name=Old game=icon")
    server, channel = id_of("server", "console"), id_of("channel", "console", "general")
    with pytest.raises(Refusal, match="has a campaign already"):
        await import_campaign(table.database, SAMPLE.read_bytes(), server, channel)
    with pytest.raises(Refusal, match="no campaign"):
        await export_campaign(table.database, 1)


async def test_whoever_imports_a_campaign_joins_its_gms(table):
    server, channel = id_of("server", "console"), id_of("channel", "console", "general")
    await import_campaign(table.database, SAMPLE.read_bytes(), server, channel, gm_id=id_of("user", "cal"))
    shown = await table(":as cal", "/campaign show")
    assert (shown["gms"], shown["is_gm"]) == (2, True)


async def test_nothing_of_the_gms_reaches_a_player_through_a_file(table):
    await table(
        '/npc add name=Lurker stats="weakness: garlic"',
        '/homebrew table name=Twists rows="1 Betrayal; 2 Ambush"',
        '/homebrew table name=Weather rows="1 Rain; 2 Sun" shared=true',
    )
    npc_id = next(
        each.key
        for each in await table.database.read(lambda t: transfer.stored(t, id_of("server", "console")))
        if "Lurker" in each.body
    )
    await table(":as ana", "/sheet new name=Kira")
    lines = [
        f"/sheet export {whose} format={form}"
        for whose in ("", "who=party", "who=Lurker", f"who=#{npc_id}", "npcs=true")
        for form in ("json", "csv")
    ]
    lines += [f"/homebrew export name={name}" for name in ("Twists", "Twi", "Twsts", "Weather")] + ["/campaign export"]
    replies = [await table.attempt(line) for line in lines]
    files = [file.data for said in replies for file in said.reply.files]
    assert len(files) == 5  # Kira's and the party's in both formats, and the weather
    for secret in ("garlic", "Betrayal", "Lurker"):
        assert not any(secret.encode() in data for data in files)
    assert not any("garlic" in said.text or "Betrayal" in said.text for said in replies)


async def test_a_file_with_both_tells_only_gms_of_its_npcs(table, tmp_path):
    (tmp_path / "mixed.csv").write_text("name,player,fitness,weakness\nKira,,3,\nLurker,NPC,4,garlic\n")
    said = await table(f"/sheet import file={tmp_path}/mixed.csv")
    assert not said.private
    assert "Lurker" not in said.text
    assert "weakness" not in said.text
    assert "Lurker" in (await table(":press GM details")).text
    assert (await table(":server other", f"/sheet import file={tmp_path}/mixed.csv npc=true")).private
