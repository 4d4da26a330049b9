"""Draws replies at a phone's width, with simcord and Chromium: python -m docs.pictures.render SCRIPT

The script has console lines. `:shoot NAME` saves the last reply as NAME.png, beside the script.
"""

import asyncio
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import discord
import simcord
from discord.ext import commands
from playwright.async_api import BrowserType
from simcord.backend.cdn import CDN_BASE

from bot.console.session import Session
from bot.engine.reply import Reply
from bot.gateway import rendering
from bot.gateway.dice_art import png
from bot.gateway.emojis import Emojis
from bot.store.database import open_database

PHONE = {"width": 400, "height": 1400}
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def use_installed_chromium() -> None:
    launch = BrowserType.launch
    BrowserType.launch = lambda self: launch(self, executable_path=shutil.which("chromium"), args=OFFLINE)


async def replies_to_shoot(lines: list[str]) -> dict[str, Reply]:
    shots, last = {}, None
    with TemporaryDirectory() as folder:
        async with open_database(f"{folder}/pictures.db") as database:
            session = Session(database)
            for line in lines:
                if line.startswith(":shoot "):
                    shots[line.split()[1]] = last
                else:
                    last = await session.play(line) or last
                    assert last is None or last.ok, f"{line} was refused: {last.lines}"
    return shots


async def shoot(lines: list[str], folder: Path) -> None:
    shots = await replies_to_shoot(lines)
    bot = commands.Bot(commands.when_mentioned, intents=discord.Intents(guilds=True))
    async with simcord.run(bot) as env:
        guild = env.create_guild()
        channels = {name: guild.create_text_channel(name) for name in shots}  # a busy one is slow to draw
        viewer = guild.add_member(env.create_user("player"))
        await env.settle()
        await bot.user.edit(username="Drama Die")
        emojis = Emojis(pause=0)
        await emojis.provide(bot, upload=True)
        assets = {f"{CDN_BASE}/emojis/{key}.png": (f"{key}.png", png(face)) for face, key in emojis.ids.items()}
        for name, reply in shots.items():
            channel, reply.pings = channels[name], []
            sent = await bot.get_channel(channel.id).send(**rendering.message(reply, emojis))
            async with env.preview(channel, viewers=[viewer], display="fixed", assets=assets, **PHONE) as preview:
                await preview.screenshot(folder / f"{name}.png", target=sent.id, allow_incomplete=True)


if __name__ == "__main__":
    script = Path(sys.argv[1])
    use_installed_chromium()
    asyncio.run(shoot(script.read_text(encoding="utf-8").splitlines(), script.parent))
