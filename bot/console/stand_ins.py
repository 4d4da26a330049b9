"""What the console has in place of Discord's users, places and attachments."""

import asyncio
import hashlib
import os
from pathlib import Path

from bot.engine.request import Member, Upload
from rules.markup import clean, quoted
from rules.refusal import Refusal

NAMES: dict[int, str] = {}  # of the ids given out, to show mentions


def id_of(*path: str) -> int:
    """The same on every run, so that a campaign is found again."""
    digest = hashlib.blake2s(clean("/".join(path)).casefold().encode(), digest_size=7).digest()
    identity = int.from_bytes(digest) + 1
    NAMES[identity] = clean(path[-1])
    return identity


def user_named(name: str) -> Member:
    name = clean(name).removeprefix("@")
    return Member(id_of("user", name), name)


def upload(text: str) -> Upload:
    path = Path(os.path.expanduser(text))  # noqa: PTH111
    if not os.path.isfile(path):  # noqa: PTH113 (pathlib raises on a name that no file could have)
        raise Refusal(f"There is no file at {quoted(text)}.")

    async def read() -> bytes:
        try:
            return await asyncio.to_thread(path.read_bytes)
        except OSError as error:
            raise Refusal(f"Cannot read {quoted(path.name)}: {error.strerror}.") from None

    return Upload(clean(path.name), path.stat().st_size, read)
