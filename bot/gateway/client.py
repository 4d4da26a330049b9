"""The bot itself."""

import asyncio
import logging
import signal
from collections.abc import Callable, Coroutine, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, cast

import aiohttp
import discord
from discord import Interaction, InteractionType, app_commands
from discord.ext import commands

from bot.cogs.loading import catalogue, load_cogs
from bot.config import Config, StartupFault
from bot.gateway.admission import WINDOW_SECONDS, RateLimit, Recent
from bot.gateway.exchange import Exchange, request_of
from bot.gateway.markdown import units
from bot.gateway.syncing import sync_if_changed
from bot.play.completers import Completer
from bot.play.core.reply import MOST_CHOICES, Reply
from bot.play.core.request import Request
from bot.play.core.use_case import Call
from bot.play.runner import Runner, refused
from bot.store.database import Database
from rules.refusal import Refusal

log = logging.getLogger(__name__)

INVITE_PERMISSIONS = discord.Permissions(274877959168)
FINISHING_SECONDS = 8  # a container is given 10 to stop


class DramaDie(commands.Bot):
    def __init__(self, config: Config, database: Database) -> None:
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self._cogs = load_cogs(self._run_command, config.games)
        self._runner = Runner(database, catalogue(self._cogs))
        self._recent, self._rate_limit = Recent(), RateLimit(config.rate_limit)
        self._in_hand: set[asyncio.Task[None]] = set()
        self._stopping = False

    async def setup_hook(self) -> None:
        for cog in self._cogs:
            await self.add_cog(cog)
        await sync_if_changed(self, self.tree)
        assert self.application_id is not None
        log.info("Invite the bot with %s", discord.utils.oauth_url(self.application_id, permissions=INVITE_PERMISSIONS))

    async def on_interaction(self, interaction: Interaction) -> None:
        """Buttons, menus and forms are routed by custom_id alone, so they outlive the process that posted them."""
        if interaction.type in (InteractionType.component, InteractionType.modal_submit):
            data = cast(Mapping[str, Any], interaction.data)
            picked, typed = next(iter(data.get("values", ())), ""), dict(_typed(data.get("components", ())))
            await self._handle(
                interaction, lambda request: self._runner.press(request, data["custom_id"], picked, typed)
            )

    async def complete(
        self, interaction: Interaction, completer: Completer, typed: str
    ) -> list[app_commands.Choice[str]]:
        values = await self._runner.complete(
            request_of(interaction), completer, typed, dict(iter(interaction.namespace))
        )
        return [
            app_commands.Choice(name=value, value=value) for value in values if value.strip() and units(value) <= 100
        ][:MOST_CHOICES]

    async def finish(self) -> None:
        """Takes no more commands, and answers those in hand."""
        self._stopping = True
        if self._in_hand:
            await asyncio.wait(self._in_hand, timeout=FINISHING_SECONDS)
        await self.close()

    async def _run_command(self, interaction: Interaction, call: Call) -> None:
        await self._handle(interaction, lambda request: self._runner.run(request, call), private=call.private)

    async def _handle(
        self,
        interaction: Interaction,
        run: Callable[[Request], Coroutine[Any, Any, Reply | None]],
        *,
        private: bool = False,
    ) -> None:
        if not self._recent.is_new(interaction.id):
            return
        exchange = Exchange(self._runner, interaction, private=private)
        if self._stopping:
            await exchange.send(refused(Refusal("The bot is restarting, so that was not run. Try again in a moment.")))
        elif not self._rate_limit.allows(interaction.user.id):
            limit = f"{self._rate_limit.most} commands in {WINDOW_SECONDS} seconds"
            await exchange.send(refused(Refusal(f"The limit is {limit}. Wait a moment, then try again.")))
        else:
            task = asyncio.current_task()
            assert task is not None
            self._in_hand.add(task)
            task.add_done_callback(self._in_hand.discard)
            await exchange.answer(run)


def _typed(components: Sequence[Mapping[str, Any]]) -> Iterator[tuple[str, str]]:
    for component in components:
        if "custom_id" in component:
            yield component["custom_id"], component.get("value") or ""
        yield from _typed([*component.get("components", ()), *filter(None, [component.get("component")])])


async def serve(config: Config, database: Database) -> None:
    """Runs until SIGTERM or Ctrl-C."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    bot, stop = DramaDie(config, database), asyncio.Event()
    for each in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # Windows has none
            asyncio.get_running_loop().add_signal_handler(each, stop.set)
    logging.getLogger("bot").setLevel(logging.INFO)
    logging.getLogger("discord.gateway").setLevel(logging.INFO)
    async with bot:
        running, stopping = asyncio.create_task(bot.start(config.token)), asyncio.create_task(stop.wait())
        await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
        await bot.finish()
        stopping.cancel()
        if stop.is_set():
            running.cancel()
            await asyncio.gather(running, return_exceptions=True)
            return
        try:
            await running
        except discord.LoginFailure:
            raise StartupFault(
                "Discord rejected the token. Press Reset Token on the application's Bot page, "
                "and set DISCORD_TOKEN to the new one."
            ) from None
        except (discord.DiscordException, aiohttp.ClientError, OSError) as error:
            raise StartupFault(f"Cannot keep a connection to Discord: {error}") from None
