"""The JSON that Discord sends for each model, and the bodies of requests and responses."""

from __future__ import annotations

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from aiohttp import web

from .models import (
    APP_ID,
    BOT,
    MEMBER,
    Channel,
    Json,
    Message,
    Role,
    User,
)

_LONG_AGO = "2020-01-01T00:00:00+00:00"


def user_json(user: User) -> Json:
    return {
        "id": str(user.id),
        "username": user.name,
        "discriminator": "0",
        "avatar": None,
        "global_name": None,
        "bot": user is BOT,
    }


def member_json(user: User, roles: Sequence[Role] = (), permissions: int = MEMBER) -> Json:
    return {
        "user": user_json(user),
        "roles": [str(r.id) for r in roles],
        "joined_at": _LONG_AGO,
        "permissions": str(permissions),
        "deaf": False,
        "mute": False,
        "flags": 0,
    }


def role_json(role: Role) -> Json:
    return {
        "id": str(role.id),
        "name": role.name,
        "permissions": str(role.permissions),
        "position": 1,
        "colors": {"primary_color": 0},
        "flags": 0,
    }


def channel_json(channel: Channel) -> Json:
    data: Json = {"id": str(channel.id), "type": channel.type, "name": channel.name}
    if not channel.guild:
        return data | {"recipients": []}
    data |= {"guild_id": str(channel.guild.id), "position": 0, "permissions": str(MEMBER)}
    if channel.parent:
        state = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": _LONG_AGO}
        data |= {
            "parent_id": str(channel.parent.id),
            "owner_id": str(APP_ID),
            "message_count": 0,
            "member_count": 1,
            "thread_metadata": state,
        }
    return data


def message_json(m: Message) -> Json:
    data = {
        "id": str(m.id),
        "channel_id": str(m.channel.id),
        "author": user_json(m.author),
        "type": 0,
        "content": m.content,
        "embeds": m.embeds,
        "components": m.components,
        "flags": m.flags,
        "attachments": m.attachments,
        "timestamp": datetime.now(UTC).isoformat(),
        "edited_timestamp": None,
        "tts": False,
        "pinned": False,
        "mention_everyone": False,
        "mentions": [],
        "mention_roles": [],
    }
    return data | {"interaction_metadata": m.origin} if m.origin else data


def respond(data: Any, status: int = 200) -> web.Response:
    # discord.py wants this exact content type, with no charset after it.
    return web.Response(body=json.dumps(data).encode(), status=status, content_type="application/json")


async def read_body(request: web.Request) -> tuple[Json, dict[str, bytes]]:
    if request.content_type == "application/json":
        return await request.json(), {}
    body, files = {}, {}
    for name, part in (await request.post()).items():
        if name == "payload_json":
            body = json.loads(part)
        else:
            with part.file:
                files[part.filename] = part.file.read()
    return body, files
