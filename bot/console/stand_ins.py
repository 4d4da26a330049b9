"""What the console has in place of Discord's users, places and attachments."""

import asyncio
import hashlib
import os
from pathlib import Path
from typing import NamedTuple

from rules.markup import clean, quoted
from rules.refusal import Refusal

NAMES: dict[int, str] = {}  # of the ids given out, to show mentions


def id_of(*path: str) -> int:
    """The same on every run, so that a campaign is found again."""
    digest = hashlib.blake2s(clean("/".join(path)).casefold().encode(), digest_size=7).digest()
    identity = int.from_bytes(digest) + 1
    NAMES[identity] = clean(path[-1])
    return identity


class User(NamedTuple):
    id: int
    display_name: str

    @staticmethod
    def named(name: str) -> "User":
        name = clean(name).removeprefix("@")
        return User(id_of("user", name), name)


class Attachment:
    def __init__(self, path: str) -> None:
        self._path = Path(os.path.expanduser(path))  # noqa: PTH111
        if not os.path.isfile(self._path):  # noqa: PTH113 (pathlib raises on a name that no file could have)
            raise Refusal(f"There is no file at {quoted(path)}.")
        self.filename, self.size = self._path.name, self._path.stat().st_size

    async def read(self) -> bytes:
        try:
            return await asyncio.to_thread(self._path.read_bytes)
        except OSError as error:
            raise Refusal(f"Cannot read {quoted(self.filename)}: {error.strerror}.") from None
