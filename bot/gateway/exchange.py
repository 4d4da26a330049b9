"""One interaction, from its arrival to its reply, within Discord's three seconds."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

import aiohttp
import discord
from discord import Interaction, InteractionType

from bot.cogs.base import member
from bot.gateway import rendering
from bot.play.core.reply import Reply
from bot.play.core.request import Place, Request
from bot.play.runner import Runner
from bot.store.faults import StorageFault
from rules.markup import code

log = logging.getLogger(__name__)

DEFER_AFTER_SECONDS = 1.5
ALREADY_ACKNOWLEDGED = 40060
_STARTED = time.time()
SEND_FAULTS = (discord.HTTPException, aiohttp.ClientError, OSError)
_SLOW_FORM = f"The bot was too slow to open that form. Please try again, or use {code('/sheet set')}."


def request_of(interaction: Interaction) -> Request:
    channel, direct = interaction.channel, interaction.guild_id is None
    parent_id = channel.parent_id if isinstance(channel, discord.Thread) else None
    place = Place(interaction.guild_id or interaction.user.id, interaction.channel_id or interaction.user.id, parent_id)
    may = interaction.permissions
    manages_server = direct or may.manage_guild or may.administrator
    return Request(interaction.id, member(interaction.user), place, time.time(), manages_server, may.manage_channels)


class Exchange:
    def __init__(self, runner: Runner, interaction: Interaction, *, private: bool = False) -> None:
        self._runner, self._interaction = runner, interaction
        self._request = request_of(interaction)
        self._private = private  # what a defer would have to promise
        self._on_message = (
            interaction.type is not InteractionType.application_command and interaction.message is not None
        )

    async def answer(self, run: Callable[[Request], Coroutine[Any, Any, Reply | None]]) -> None:
        # The host's clock may be wrong: a command that looks old is deferred early, and never dropped for it.
        created = self._interaction.created_at.timestamp()
        waited = max(0.0, time.time() - created)
        late = waited >= DEFER_AFTER_SECONDS
        if (late or created < _STARTED) and await self._ran_before_restart():
            return
        if late and not await self._defer():
            return
        running = asyncio.create_task(run(self._request))
        if not self._request.deferral:
            await asyncio.wait([running], timeout=DEFER_AFTER_SECONDS - waited)
            if not running.done():
                await self._defer()
        if reply := await running:
            await self.send(reply)

    async def _ran_before_restart(self) -> bool:
        with suppress(StorageFault):
            return await self._runner.has_run(self._interaction.id)
        return False

    async def _defer(self) -> bool:
        deferral = self._request.deferral = asyncio.get_running_loop().create_future()
        try:
            await self._interaction.response.defer(ephemeral=self._private, thinking=not self._on_message)
        except SEND_FAULTS as fault:
            log.warning("Could not acknowledge interaction %s in time: %s", self._interaction.id, fault)
        finally:
            deferral.set_result(self._interaction.response.is_done())
        return self._interaction.response.is_done()

    async def send(self, reply: Reply) -> None:
        try:
            message_id = await (self._follow_up(reply) if self._request.deferral else self._respond(reply))
        except SEND_FAULTS as fault:
            log.warning("Could not reply to interaction %s: %s", self._interaction.id, fault)
            message_id = await self._arrived_anyway(fault) or await self._post_instead(reply)
        if reply.tracker and message_id:
            await self._retire_tracker(message_id)

    async def _respond(self, reply: Reply) -> int | None:
        response = self._interaction.response
        if reply.form:
            await response.send_modal(rendering.modal(reply.form))
        elif reply.edit and self._on_message:
            await response.edit_message(**rendering.edit(reply))
        else:
            return (await response.send_message(**rendering.message(reply), ephemeral=reply.private)).message_id
        return None

    async def _follow_up(self, reply: Reply) -> int | None:
        interaction = self._interaction
        if reply.form:  # a modal cannot follow a defer
            reply = Reply(lines=[_SLOW_FORM], tone="refused", private=True)
        if reply.edit and self._on_message:
            await interaction.edit_original_response(**rendering.edit(reply))
            return None
        if reply.private and not self._private and not self._on_message:
            await interaction.delete_original_response()  # or the follow-up would fill the public placeholder
        return (await interaction.followup.send(**rendering.message(reply), ephemeral=reply.private, wait=True)).id

    async def _arrived_anyway(self, fault: Exception) -> int | None:
        """Discord may have posted the reply, and only its answer have been lost."""
        in_doubt = not isinstance(fault, discord.HTTPException) or fault.code == ALREADY_ACKNOWLEDGED
        if in_doubt and not (self._request.deferral and self._on_message):
            with suppress(*SEND_FAULTS):
                message = await self._interaction.original_response()
                return None if message.flags.loading else message.id
        return None

    async def _post_instead(self, reply: Reply) -> int | None:
        """What has been committed should be seen."""
        if reply.private or reply.form:
            return None
        try:
            return (await self._channel().send(**rendering.message(reply))).id
        except SEND_FAULTS as fault:
            log.error(
                "Could not post the reply to interaction %s either (%s); a roll is still in /history",
                self._interaction.id,
                fault,
            )
            return None

    async def _retire_tracker(self, message_id: int) -> None:
        try:
            if old_id := await self._runner.swap_tracker(self._request.place.channel_id, message_id):
                await self._channel().get_partial_message(old_id).edit(view=None)
        except (*SEND_FAULTS, StorageFault) as fault:
            log.info("Left an old tracker as it was, with buttons that refuse: %s", fault)

    def _channel(self) -> discord.PartialMessageable:
        return self._interaction.client.get_partial_messageable(
            self._request.place.channel_id, guild_id=self._interaction.guild_id
        )
