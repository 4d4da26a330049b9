"""One interaction, from its arrival to its reply, within Discord's three seconds."""

import asyncio
import gc
import logging
import time
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack, suppress
from http import HTTPStatus
from typing import Any

import aiohttp
import discord
from discord import Interaction, InteractionType

from bot.cogs import member
from bot.engine.refused_forms import REOPEN
from bot.engine.reply import FightChange, Reply
from bot.engine.request import Caller, Place, Request
from bot.engine.runner import Runner
from bot.gateway import forms, rendering
from bot.gateway.emojis import Emojis
from bot.gateway.live_trackers import LiveTrackers
from bot.store.fair_queue import KeyedLock
from bot.store.faults import StorageFault
from rules.markup import code

log = logging.getLogger(__name__)

DEFER_AFTER_SECONDS, DEFER_FORM_AFTER_SECONDS = 1.5, 2.5
MAX_PROMPT_UPLOAD = 100_000  # more might not reach Discord within its three seconds
ALREADY_ACKNOWLEDGED = 40060
BLOCKED_BY_A_FILTER = (200000, 200001, 240000, 20009)  # AutoMod's words and titles, harmful links, explicit content
_STARTED = time.time()
SEND_FAULTS = (discord.HTTPException, aiohttp.ClientError, OSError)
_SLOW_FORM = f"The bot was too slow to open that form. Please try again, or use {code('/sheet set')}."
_NO_FORM = "Discord would not open that form, which is a bug in the bot. Type the command instead."
_FORCED_PRIVATE = "Only you see this: Discord made it private, as this server does not allow Use External Apps."
_BLOCKED = f"That was done, but Discord blocked the reply, perhaps by an AutoMod rule. It is in {code('/history')}."


def request_of(interaction: Interaction) -> Request:
    channel, channel_id = interaction.channel, interaction.channel_id or interaction.user.id
    in_group = interaction.guild_id is None and interaction.context.private_channel
    direct = interaction.guild_id is None and not in_group
    visiting = in_group or not (direct or interaction.is_guild_integration())
    thread = channel if isinstance(channel, discord.Thread) else None
    place = Place(
        interaction.guild_id or (channel_id if in_group else interaction.user.id),
        channel_id,
        thread.parent_id if thread else None,
    )
    may = discord.Permissions.none() if in_group else interaction.permissions
    manages_server = direct or may.manage_guild or may.administrator
    in_forum = thread is not None and isinstance(thread.parent, discord.ForumChannel)
    caller = Caller(member(interaction.user), place, manages_server, may.manage_channels, in_forum, visiting)
    card = interaction.message
    return Request(interaction.id, caller, time.time(), card_id=card.id if card and not card.flags.ephemeral else None)


def _upload_size(reply: Reply) -> int:
    return sum(len(file.data) for file in reply.files) + len(reply.portrait or b"")


def _mark_forced_private(reply: Reply) -> bool:
    """For a reply that only its caller sees. Says so, unless that was meant, and returns whether it did."""
    if reply.private or reply.form or reply.footer.startswith(_FORCED_PRIVATE):
        return False
    reply.footer = f"{_FORCED_PRIVATE} {reply.footer}".strip()
    return True


def _in_doubt(fault: Exception) -> bool:
    """Whether Discord may have carried the call out, and only its answer have been lost."""
    if isinstance(fault, discord.HTTPException):
        return fault.code == ALREADY_ACKNOWLEDGED
    return not isinstance(fault, aiohttp.ClientConnectorError)


class Exchange:
    def __init__(
        self,
        runner: Runner,
        interaction: Interaction,
        edits: KeyedLock,
        emojis: Emojis,
        trackers: LiveTrackers,
        *,
        private: bool = False,
    ) -> None:
        self._emojis, self._trackers = emojis, trackers
        self._runner, self._interaction, self._edits = runner, interaction, edits
        self._request = request_of(interaction)
        self._private = private  # what a defer would have to promise
        self._pressed = interaction.message if interaction.type is not InteractionType.application_command else None
        # A client goes on showing the option picked, and sends nothing for it again, until the message is updated.
        self._must_clear_menu = bool(self._pressed and interaction.data and interaction.data.get("values"))
        self._placeholder = False  # whether a "thinking" message waits to be filled
        self._deferring: asyncio.Task[bool] | None = None
        self._hidden_id: int | None = None  # of the message sent, if only the caller sees it

    async def answer(
        self, run: Callable[[Request], Coroutine[Any, Any, Reply | None]], waited: float, *, form: bool = False
    ) -> None:
        """`waited` is an estimate, so a command that looks old is deferred early, and never dropped for it."""
        late = waited >= DEFER_AFTER_SECONDS
        if (late or self._interaction.created_at.timestamp() < _STARTED) and await self._ran_before_restart():
            return
        if late and not form and not await self._defer():
            return
        patience = DEFER_FORM_AFTER_SECONDS if form else DEFER_AFTER_SECONDS - waited
        alarm = asyncio.get_running_loop().call_later(patience, self._begin_deferring)
        async with AsyncExitStack() as turn:
            try:
                reply = await run(self._request)
                # Edits of one message go out in the order of their commits, or a slow one would hide a later one.
                if reply and self._edits_pressed(reply) and self._pressed:
                    await turn.enter_async_context(self._edits.of(self._pressed.id))
            finally:
                alarm.cancel()
            if self._deferring:
                await self._deferring
            if reply:
                await self.send(reply)

    def _edits_pressed(self, reply: Reply) -> bool:
        """A private reply never replaces a message that others can read, nor a public one a form's refusal."""
        if reply.edit and self._pressed and not reply.private and rendering.has_control(self._pressed, f"{REOPEN}|"):
            return False
        return reply.edit and self._pressed is not None and (self._pressed.flags.ephemeral or not reply.private)

    def _begin_deferring(self) -> None:
        if not self._request.deferral:
            self._deferring = asyncio.create_task(self._defer())

    async def _ran_before_restart(self) -> bool:
        with suppress(StorageFault):
            return await self._runner.has_run(self._interaction.id)
        return False

    async def _defer(self, *, thinking: bool = False, clearing: bool = False) -> bool:
        deferral = self._request.deferral = asyncio.get_running_loop().create_future()
        thinking, deferred = thinking or not self._pressed, False
        try:
            if clearing and self._pressed:
                self._must_clear_menu = False
                await self._interaction.response.edit_message(view=rendering.unchanged(self._pressed))
            else:
                await self._interaction.response.defer(ephemeral=self._private, thinking=thinking)
            deferred = True
        except SEND_FAULTS as fault:
            log.warning("Could not acknowledge interaction %s in time: %s", self._interaction.id, fault)
            original = await self._original() if _in_doubt(fault) else None
            deferred = original is not None and (original.flags.loading or not thinking)
        finally:
            deferral.set_result(deferred)
        self._placeholder = deferred and thinking
        return deferred

    async def _original(self) -> discord.InteractionMessage | None:
        with suppress(*SEND_FAULTS):
            return await self._interaction.original_response()
        return None

    async def send(self, reply: Reply) -> None:
        reply.edit = self._edits_pressed(reply)
        self._must_clear_menu &= not reply.edit
        if self._must_clear_menu and not (reply.form or self._request.deferral):
            await self._defer(clearing=True)
        elif not self._request.deferral and _upload_size(reply) > MAX_PROMPT_UPLOAD:
            self._private = reply.private
            await self._defer(thinking=not reply.edit)
        if reply.edit and self._pressed and self._pressed.flags.ephemeral and self._request.caller.visiting:
            _mark_forced_private(reply)
        try:
            message_id = await self._deliver(reply)
        except SEND_FAULTS as fault:
            log.warning("Could not reply to interaction %s: %s", self._interaction.id, fault)
            message_id = await self._recover(reply, fault)
        if self._must_clear_menu and self._pressed:  # a form or a defer had to be the first answer
            with suppress(*SEND_FAULTS):
                await self._interaction.followup.edit_message(self._pressed.id, view=rendering.unchanged(self._pressed))
        if reply.for_table:
            await self._send_public_reply(reply.for_table)
        if self._hidden_id and _mark_forced_private(reply):
            with suppress(*SEND_FAULTS):
                await self._interaction.followup.edit_message(self._hidden_id, **rendering.edit(reply, self._emojis))
        if reply.supersedes and not self._hidden_id and self._reaches_channel():
            await self._shrink(*reply.supersedes)
        if reply.fight_change:
            await self._update_trackers(reply, reply.fight_change, message_id)
        if reply.files:  # the HTTP client leaves their bytes in reference cycles, and the bot seldom collects
            gc.collect(1)

    async def _shrink(self, message_id: int, left: Reply) -> None:
        async with self._edits.of(message_id):
            with suppress(*SEND_FAULTS):
                await self._channel().get_partial_message(message_id).edit(**rendering.edit(left, self._emojis))

    async def _send_public_reply(self, news: Reply) -> None:
        try:
            await self._interaction.followup.send(**rendering.message(news, self._emojis))
        except SEND_FAULTS as fault:
            log.warning("Could not follow up interaction %s: %s", self._interaction.id, fault)
            if not _in_doubt(fault):
                await self._post_instead(news)

    def _sent(self, message_id: int | None, hidden: bool) -> int | None:
        self._hidden_id = message_id if hidden and self._request.caller.visiting else None
        return message_id

    async def _deliver(self, reply: Reply) -> int | None:
        return await (self._follow_up(reply) if self._request.deferral else self._respond(reply))

    async def _respond(self, reply: Reply) -> int | None:
        response = self._interaction.response
        if reply.form:
            await response.send_modal(forms.modal(reply.form))
        elif reply.edit and self._pressed:
            await response.edit_message(**rendering.edit(reply, self._emojis))
        else:
            sent = await response.send_message(**rendering.message(reply, self._emojis), ephemeral=reply.private)
            return self._sent(sent.message_id, sent.is_ephemeral())
        return None

    async def _follow_up(self, reply: Reply) -> int | None:
        interaction = self._interaction
        if reply.form:  # a modal cannot follow a defer
            reply = Reply(said=[_SLOW_FORM], tone="refused", private=True)
        if self._placeholder and (self._private or not reply.private) and not reply.pings:  # an edit pings no one
            filled = await interaction.edit_original_response(**rendering.edit(reply, self._emojis))
            return self._sent(filled.id, filled.flags.ephemeral)
        if self._placeholder:
            await self._clear_placeholder()  # or the follow-up would fill it, whoever it is for
        elif reply.edit and self._pressed:
            await interaction.edit_original_response(**rendering.edit(reply, self._emojis))
            return None
        sent = await interaction.followup.send(
            **rendering.message(reply, self._emojis), ephemeral=reply.private, wait=True
        )
        return self._sent(sent.id, sent.flags.ephemeral)

    async def _clear_placeholder(self) -> None:
        try:
            await self._interaction.delete_original_response()
        except SEND_FAULTS as fault:
            if not isinstance(fault, discord.NotFound):
                with suppress(discord.NotFound):  # the delete may have worked after all
                    await self._interaction.edit_original_response(**rendering.edit(Reply(said=["Answered."])))
        self._placeholder = False

    async def _recover(self, reply: Reply, fault: Exception) -> int | None:
        """What has been committed should be seen, once."""
        if _in_doubt(fault):
            if self._request.deferral and not self._placeholder:
                return None  # a follow-up cannot be looked for
            if (original := await self._original()) and not original.flags.loading:
                return original.id
        if isinstance(fault, discord.HTTPException) and fault.status == HTTPStatus.BAD_REQUEST and not _in_doubt(fault):
            with suppress(*SEND_FAULTS):
                if fault.code in BLOCKED_BY_A_FILTER:
                    await self._deliver(Reply(said=[_BLOCKED], tone="refused", private=True) if reply.ok else reply)
                else:
                    log.error(
                        "Discord refused the card for interaction %s, which is a bug: %s", self._interaction.id, fault
                    )
                    await self._send_plain(reply)
            return None
        message_id = await self._post_instead(reply)
        if self._placeholder:
            with suppress(*SEND_FAULTS):
                await self._clear_placeholder()
        return message_id

    async def _send_plain(self, reply: Reply) -> None:
        text = rendering.plain_text(Reply(said=[_NO_FORM]) if reply.form else reply)
        private = reply.private or reply.form is not None
        if not self._request.deferral:
            await self._interaction.response.send_message(text, ephemeral=private)
            return
        if self._placeholder:
            await self._clear_placeholder()
        await self._interaction.followup.send(text, ephemeral=private)

    async def _post_instead(self, reply: Reply) -> int | None:
        if reply.private or reply.form:
            return None
        cause: object = "it may not post there"
        try:
            if self._may_post(files=bool(reply.files or reply.portrait)):
                return (await self._channel().send(**rendering.message(reply, self._emojis))).id
        except SEND_FAULTS as fault:
            cause = fault
        log.error(
            "Could not post the reply to interaction %s either (%s); a roll is still in /history",
            self._interaction.id,
            cause,
        )
        return None

    def _reaches_channel(self) -> bool:
        interaction = self._interaction
        if interaction.guild_id is None:
            return interaction.context.dm_channel
        return interaction.is_guild_integration() and interaction.app_permissions.view_channel

    def _may_post(self, *, files: bool) -> bool:
        may = self._interaction.app_permissions
        sends = may.send_messages_in_threads if self._request.place.parent_id else may.send_messages
        allowed = sends and may.embed_links and (may.attach_files or not files)
        return self._reaches_channel() and (allowed or self._interaction.guild_id is None)

    async def _update_trackers(self, reply: Reply, change: FightChange, message_id: int | None) -> None:
        if change.new_tracker and message_id and not self._hidden_id:
            channel_id, entry_id = self._request.place.channel_id, self._request.id
            await self._trackers.replace(channel_id, message_id, entry_id, reply, editable=self._reaches_channel())
        if not self._request.caller.visiting:
            self._trackers.note(change)

    def _channel(self) -> discord.PartialMessageable:
        return self._interaction.client.get_partial_messageable(
            self._request.place.channel_id, guild_id=self._interaction.guild_id
        )
