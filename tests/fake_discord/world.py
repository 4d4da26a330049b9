"""What the loopback Discord knows: places, commands, messages, files and the bot's violations."""

from __future__ import annotations

import mimetypes
import secrets
from collections import deque

from .models import (
    BOT,
    BOT_DM,
    FORUM,
    GROUP_DM,
    TEXT_CHANNEL,
    THREAD,
    Channel,
    Guild,
    Json,
    Message,
    Refused,
    Reply,
    User,
    snowflake,
)


class World:
    """Guilds made before a launch are also announced over the gateway."""

    port: int

    def __init__(self, keep_replies: int | None):
        self.token = "fake-" + secrets.token_hex(8)
        self.commands: dict[int | None, list[Json]] = {}  # by guild id; None is global
        self.sync_count = 0
        self.user_install = True  # whether it is ticked in the portal
        self.emojis: dict[str, Json] = {}  # the application's, by name
        self.violations: list[str] = []
        self.channels: dict[int, Channel] = {}
        self.messages: dict[int, Message] = {}
        self.replies: dict[str, Reply] = {}  # by interaction token
        self.cdn: dict[str, bytes] = {}
        self._keep_replies = keep_replies
        self._finished = deque[Reply]()
        self._dms: dict[int, Channel] = {}
        self.user, self.guild = User("alice"), Guild("Table")
        self.channel = self.add_channel("general", self.guild)

    @property
    def posts(self) -> list[Message]:
        """What the bot has posted straight to a channel, outside any interaction."""
        return [message for message in self.messages.values() if not message.origin and message.author is BOT]

    def add_channel(self, name: str, guild: Guild | None = None, *, parent: Channel | None = None) -> Channel:
        """A text channel; a thread if `parent` is given; a group DM if neither is."""
        kind = THREAD if parent else TEXT_CHANNEL if guild else GROUP_DM
        channel = Channel(name, parent.guild if parent else guild, kind, parent)
        return self.channels.setdefault(channel.id, channel)

    def write(self, text: str, user: User | None = None, channel: Channel | None = None) -> Message:
        """A user's ordinary message. To edit it, set its `content`."""
        message = Message(channel or self.channel, content=text, author=user or self.user)
        return self.messages.setdefault(message.id, message)

    def add_forum(self, name: str) -> Channel:
        channel = Channel(name, self.guild, FORUM)
        return self.channels.setdefault(channel.id, channel)

    def dm(self, user: User) -> Channel:
        channel = self._dms.setdefault(user.id, Channel(user.name, type=BOT_DM))
        return self.channels.setdefault(channel.id, channel)

    def place(self, channel: Channel | None, guild: Guild | None) -> Channel:
        if channel and guild and channel.guild != guild:
            raise Refused(f"{channel.name} is not in {guild.name}")
        if channel or not guild:
            return channel or self.channel
        found = next((c for c in self.channels.values() if c.guild == guild), None)
        return found or self.add_channel("general", guild)

    def store_file(self, filename: str, data: bytes) -> Json:
        key = str(snowflake())
        self.cdn[key] = data
        url = f"http://127.0.0.1:{self.port}/cdn/{key}/file"
        return {
            "id": key,
            "filename": filename,
            "size": len(data),
            "url": url,
            "proxy_url": url,
            "content_type": mimetypes.guess_type(filename)[0],
        }

    def flag(self, violation: str, reply: Reply | None, *, excusable: bool = False) -> None:
        if excusable and reply and reply.faults:
            return
        if reply:
            reply.violations.append(violation)
            violation = f"{reply.payload['data'].get('name') or reply.payload['data']['custom_id']}: {violation}"
        self.violations.append(violation)

    def finish(self, reply: Reply) -> None:
        """Note that a verb has returned, and forget the oldest replies past `keep_replies`."""
        if self._keep_replies is None:
            return
        self._finished.append(reply)
        while len(self._finished) > self._keep_replies:
            self._forget(self._finished.popleft())

    def _forget(self, reply: Reply) -> None:
        del self.replies[reply.payload["token"]]
        files = list(reply.payload["data"].get("resolved", {}).get("attachments", {}))
        for message in filter(None, (reply.message, *reply.followups)):
            if message is not reply.source:
                self.messages.pop(message.id, None)
                files += [attachment["id"] for attachment in message.attachments]
        for key in files:
            self.cdn.pop(key, None)
