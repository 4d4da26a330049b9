"""Who asked, and where, whether from Discord or the console."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple, NewType

from msgspec import Struct

from rules.dice.source import SECURE, Source

MemberId = NewType("MemberId", int)  # an option that is a user, of whom only the id is wanted


class Member(Struct, frozen=True):
    """A Discord user."""

    id: int
    name: str


class Place(NamedTuple):
    """A server and a channel."""

    server_id: int  # in a DM with the bot, the user's id, and in any other DM the channel's
    channel_id: int
    parent_id: int | None = None  # a thread's channel


class Message(Struct, frozen=True):
    """The ordinary message on which a message menu was used."""

    id: int
    author_id: int
    text: str


class Upload:
    """An attached file. Only a job may take one."""

    def __init__(self, filename: str, size: int, read: Callable[[], Awaitable[bytes]]) -> None:
        self.filename, self.size, self.read = filename, size, read


@dataclass(frozen=True)
class Caller:
    """Who sent a command, from where, and with what rights."""

    user: Member
    place: Place
    manages_server: bool = False
    manages_channels: bool = False
    in_forum: bool = False  # the channel is a post, and its parent a forum
    visiting: bool = False  # the bot is not a member here, and came with a user who installed it

    @property
    def in_group(self) -> bool:
        """In a group DM, or a DM between two users."""
        return self.visiting and self.place.server_id == self.place.channel_id

    @property
    def in_dm(self) -> bool:
        """In any DM, with the bot or among users."""
        return self.in_group or self.place.server_id == self.user.id


@dataclass
class Request:
    """One interaction."""

    id: int  # the interaction's
    caller: Caller
    at: float
    source: Source = SECURE
    origin_id: int | None = None  # the interaction that made the button, menu or form
    card_id: int | None = None  # the message that it is on, unless only the caller sees that
    in_console: bool = False  # which has no live tracker, so each reply draws its own map
    deferral: asyncio.Future[bool] | None = None  # set once it is late: whether Discord still waits for it

    @property
    def user(self) -> Member:
        """Who sent it."""
        return self.caller.user

    @property
    def place(self) -> Place:
        """Where it came from."""
        return self.caller.place
