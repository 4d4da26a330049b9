import time

import pytest

from bot.engine.request import Caller, Place, Request
from bot.features.campaigns.starting import link, start
from bot.features.posts.posting import say
from bot.features.posts.prose import with_results
from bot.gateway.emojis import Emojis
from bot.gateway.layout import drawn
from tests.examples import GAMES
from tests.table import discord_faults, posted

DAY = 24 * 60 * 60


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("**a** *b* _c_ ***d*** ~~e~~", "**a** *b* *c* ***d*** ~~e~~"),
        ("**a *b* c** *d **e** f* **g *h***", "**a *b* c** *d **e** f* **g *h***"),
        ("2 * 3 * 4, snake_case_name, \\*stars\\*", "2 \\* 3 \\* 4, snake\\_case\\_name, \\*stars\\*"),
        ("> said\n\nplain\n>>> all\nof it", "> said\n\nplain\n> all\n> of it"),
        ("`⟦20 · 1d20⟧`", "\\`[20 · 1d20]\\`"),
        ("# big\n> -# Written by gm", "\\# big\n> \\-# Written by gm"),
        ("<@1> <:d20_20:1> \\[[1d20]]", "<\u200b@\u200b1> <\u200b:d20\\_20:1> [[1d20]]"),
    ],
)
def test_emphasis_and_quotes_are_kept_and_all_else_is_text(typed, shown):
    assert drawn([with_results(typed, [])], Emojis()) == [shown]


@pytest.mark.parametrize("game", GAMES)
async def test_a_check_in_a_post_comes_to_what_it_would_alone(table, game):
    sample = GAMES[game].sample_check
    vs = sample.vs or "2"
    await table(f"/campaign start name=Trek game={game}")
    table.source.random.seed(3)
    alone = await table(f"/check what='{sample.what}' vs='{vs}'")
    table.source.random.seed(3)
    post = await table(f"/say text='I try [[{sample.what} vs {vs}]]'")
    assert alone.reply.headline in post.text
    assert post["successes"] == [alone["success"]]
    assert isinstance(post["totals"][0], int)


async def test_a_long_post_fits_its_card_and_a_refused_one_comes_back_whole(table):
    words = "So it goes. " * 300
    said = await table(f"/say text='{words}[[1d6]] [[1d8]] The end'")
    assert ("The end" in posted(said.reply).text, said.buttons) == (True, ["Edit", "Details"])
    text = ("*" + words * 2)[:3990] + "[[3d]] end"
    refused = await table.session.runner.run(table.session.request(), say(text))
    assert not discord_faults(refused)
    assert text.encode() in posted(refused).files["reply.txt"]


@pytest.mark.parametrize("slow", [True, False])
async def test_only_slow_play_keeps_courage_open_for_days(table, slow):
    await table(f"/campaign pace slow={slow}", "/sheet new name=Kira stats='courage 3'", "/check what=2 vs=30")
    table.session.clock = lambda: time.time() + 3 * DAY
    assert (await table.attempt(":press Courage")).ok == slow


async def test_in_slow_play_a_roll_for_the_character_by_name_closes_it(table):
    await table("/campaign pace slow=true", "/npc add name=Guard", ":as ana", "/sheet new name=Kira stats='courage 3'")
    await table("/check what=2 vs=30", ":as gm", "/check what=2 who=Guard secret=true", ":as ana", ":press Courage")
    await table(":as gm", "/check what=2 who=kir secret=true", ":as ana")
    await table.refused(":press Courage", "Kira has rolled since")


async def test_what_a_user_once_started_in_a_group_dm_is_reached_from_their_own(table):
    user, runner = table.session.user, table.session.runner
    in_group, in_dm = (Caller(user, Place(user.id, channel), manages_server=True) for channel in (11, 12))
    await runner.run(Request(1, in_group, 0), start("Trek", "icon"))
    assert (await runner.run(Request(2, in_dm, 0), link("Trek"))).facts["linked"]


async def test_the_dice_under_a_post_are_in_small_print_which_cannot_be_typed(table):
    said = await table(":dice 3", "/say text='1d20 (**20**) = **20** [[1d20]]'")
    assert posted(said.reply, Emojis()).text.splitlines()[1:3] == [
        "1d20 (**20**) = **20** `⟦3 · 1d20⟧`",
        "-# 1d20 (**3**) = **3**",
    ]
