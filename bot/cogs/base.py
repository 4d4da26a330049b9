"""What every cog is built from."""

from collections.abc import Awaitable, Callable
from typing import Any, Protocol, TypeVar, cast

import aiohttp
import discord
from discord import Interaction, app_commands
from discord.ext import commands

from bot.engine.request import Member, Upload
from bot.engine.use_case import Call
from bot.kit.completers import Completer
from rules.markup import clean
from rules.refusal import Refusal

F = TypeVar("F", bound=Callable[..., Any])

Dispatch = Callable[[Interaction, Call], Awaitable[None]]


class Completing(Protocol):
    async def complete(
        self, interaction: Interaction, completer: Completer, typed: str
    ) -> list[app_commands.Choice[str]]: ...


class Cog(commands.Cog):
    """The console calls the same callbacks with no interaction, so a body only passes it on to `run`."""

    def __init__(self, run: Dispatch) -> None:
        self.run = run


def completes(**completers: Completer) -> Callable[[F], F]:
    """Autocomplete for these options, in Discord and in the console. It goes under the command decorator."""

    def through_client(completer: Completer) -> Any:
        async def callback(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
            return await cast(Completing, interaction.client).complete(interaction, completer, typed)

        callback.__qualname__ = callback.__name__  # discord.py takes a dotted name for a method's
        return callback

    def decorate(function: F) -> F:
        function.__dict__["completers"] = completers
        return app_commands.autocomplete(**{name: through_client(each) for name, each in completers.items()})(function)

    return decorate


def member(user: discord.User | discord.Member) -> Member:
    return Member(user.id, clean(user.display_name))


def upload(attachment: discord.Attachment) -> Upload:
    async def read() -> bytes:
        try:
            return await attachment.read()
        except (discord.HTTPException, aiohttp.ClientError, OSError):
            raise Refusal("Discord did not hand over that file. Attach it again.") from None

    return Upload(clean(attachment.filename), attachment.size, read)
