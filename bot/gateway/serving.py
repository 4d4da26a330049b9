"""The life of the bot's process: connecting, waiting out Discord's absences, and stopping."""

import asyncio
import gc
import logging
import math
import signal
import sys
from contextlib import suppress

import aiohttp
import discord

from bot.config import Config, HostFault
from bot.gateway.client import DramaDie
from bot.host import pacing
from bot.host.health import Heartbeat
from bot.host.pruning import keep_expiring_backups
from bot.installed import installed
from bot.store.database import Database
from bot.store.engines import data_folder

log = logging.getLogger(__name__)

FIRST_RETRY_SECONDS, MAX_RETRY_SECONDS = 2, 300
TOO_MANY_REQUESTS = 429
# A roll waits this long for the GIL at each of its hops while a job runs in a thread. Python's own is 5 ms.
SWITCH_SECONDS = 0.0005


async def serve(config: Config, database: Database) -> None:
    """Runs until SIGTERM or Ctrl-C."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    logging.getLogger("bot").setLevel(logging.INFO)
    logging.getLogger("discord.gateway").setLevel(logging.INFO)
    sys.setswitchinterval(SWITCH_SECONDS)
    installed(config.games)  # which imports every feature
    gc.freeze()  # or each full collection would go through every module again, and stall a roll
    stop = asyncio.Event()
    for each in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # Windows has none
            asyncio.get_running_loop().add_signal_handler(each, stop.set)
    if wait := pacing.seconds_to_wait(data_folder(database.url) / f".starts-{config.shard_id}"):
        log.warning("The bot keeps restarting, so it waits %d s, or Discord would reset its token", wait)
    while not await _stopped_within(stop, wait):
        try:
            await _run_once(config, database, stop)
            return
        except discord.LoginFailure:
            raise HostFault(
                "Discord rejected the token. Press Reset Token on the application's Bot page, "
                "and set DISCORD_TOKEN to the new one."
            ) from None
        except (discord.DiscordServerError, aiohttp.ClientError, OSError) as error:
            wait = min(max(FIRST_RETRY_SECONDS, 2 * wait), MAX_RETRY_SECONDS)
            log.warning("Cannot reach Discord (%s). Trying again in %d s", error, wait)
        except discord.DiscordException as error:
            if isinstance(error, discord.HTTPException) and error.status == TOO_MANY_REQUESTS:
                wait = _retry_after(error)  # exiting would have the container restart into the same ban
                log.warning("Discord has turned the bot away for making too many requests. Trying again in %d s", wait)
                continue
            raise HostFault(f"Cannot keep a connection to Discord: {error}") from None


def _retry_after(error: discord.HTTPException) -> int:
    try:
        return max(1, math.ceil(float(error.response.headers["Retry-After"])))
    except (KeyError, ValueError):
        return MAX_RETRY_SECONDS


async def _stopped_within(stop: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        await asyncio.wait_for(stop.wait(), seconds)
    return stop.is_set()


async def _run_once(config: Config, database: Database, stop: asyncio.Event) -> None:
    pulse = Heartbeat(config)
    database.on_failed_write = pulse.note_failed_write
    async with DramaDie(config, database, pulse.beat) as bot:
        running = asyncio.create_task(bot.start(config.token))
        stopping = asyncio.create_task(stop.wait())
        beating = asyncio.create_task(pulse.keep_beating(lambda: bot.connected))
        expiring = asyncio.create_task(keep_expiring_backups(config))
        await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
        await bot.finish()
        for task in (running, stopping, beating, expiring):
            task.cancel()
        await asyncio.gather(running, stopping, beating, expiring, return_exceptions=True)
        if not stop.is_set():
            running.result()
