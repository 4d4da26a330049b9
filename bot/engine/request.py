"""Who asked, and where, whether from Discord or the console."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Struct

from rules.dice.source import SECURE, Source


class Member(Struct, frozen=True):
    id: int
    name: str


class Place(NamedTuple):
    server_id: int  # in a DM, the user's id
    channel_id: int
    parent_id: int | None = None  # a thread's channel


class Upload:
    """An attached file. Only a job may take one."""

    def __init__(self, filename: str, size: int, read: Callable[[], Awaitable[bytes]]) -> None:
        self.filename, self.size, self.read = filename, size, read


@dataclass
class Request:
    id: int  # the interaction's
    user: Member
    place: Place
    at: float
    manages_server: bool = False
    manages_channels: bool = False
    in_forum: bool = False  # the channel is a post, and its parent a forum
    source: Source = SECURE
    origin_id: int | None = None  # the interaction that made the button, menu or form
    deferral: asyncio.Future[bool] | None = None  # set once it is late: whether Discord still waits for it
