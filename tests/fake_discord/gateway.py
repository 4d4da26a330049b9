"""The websocket side: identify, resume and the dispatch of events."""

from __future__ import annotations

import contextlib
import json
import secrets
from collections import deque

from aiohttp import WSMsgType, web

from . import wire
from .models import (
    APP_ID,
    BOT,
    MEMBER,
    PRIVILEGED_INTENTS,
    Json,
    Refused,
    Role,
)
from .world import World


class Gateway:
    def __init__(self, world: World):
        self.world = world
        self.intents: int | None = None
        self.shard: list[int] | None = None
        self._ws: web.WebSocketResponse | None = None
        self._dropped = False
        self._session, self._seq, self._sent = "", 0, deque[tuple[int, str]](maxlen=1000)

    @property
    def connected(self) -> bool:
        return self._ws is not None

    def disconnect(self) -> None:
        self._ws, self._dropped = None, False

    async def drop(self, code: int) -> None:
        """Close the websocket. Events until the bot resumes are kept, and sent to it then."""
        if self._ws is None:
            raise Refused("the bot is not connected")
        ws, self._ws, self._dropped = self._ws, None, True
        await ws.close(code=code)

    async def dispatch(self, event: str, data: Json, ws: web.WebSocketResponse | None = None) -> None:
        ws = self._ws if ws is None else ws
        if ws is None and not self._dropped:
            raise Refused("the bot is not connected")
        self._seq += 1
        frame = json.dumps({"op": 0, "t": event, "s": self._seq, "d": data})
        self._sent.append((self._seq, frame))
        if ws is not None:
            with contextlib.suppress(ConnectionError):  # a bot that has just died never answers
                await ws.send_str(frame)

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        ws = web.WebSocketResponse(compress=False)
        await ws.prepare(request)
        await ws.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in ws:
            if frame.type is not WSMsgType.TEXT:
                break
            packet = frame.json()
            op, data = packet["op"], packet["d"]
            if op == 1:
                await ws.send_json({"op": 11})
            elif op in (2, 6) and data["token"] != self.world.token:
                await ws.close(code=4004)
            elif op == 2 and data.get("intents", 0) & PRIVILEGED_INTENTS:
                await ws.close(code=4014)
            elif op == 2:
                await self._identify(ws, data)
            elif op == 6 and data["session_id"] != self._session:
                await ws.send_json({"op": 9, "d": False})
            elif op == 6:
                for missed in [text for seq, text in self._sent if seq > data["seq"]]:
                    await ws.send_str(missed)
                await self.dispatch("RESUMED", {}, ws)
                self._ws, self._dropped = ws, False
        if self._ws is ws:
            self._ws = None
        return ws

    async def _identify(self, ws: web.WebSocketResponse, data: Json) -> None:
        self.intents, self._session, self._seq = data.get("intents", 0), secrets.token_hex(8), 0
        self.shard = data.get("shard")
        self._sent.clear()
        guilds = {c.guild for c in self.world.channels.values() if c.guild and c.guild.installed}
        await self.dispatch(
            "READY",
            {
                "v": 10,
                "user": wire.user_json(BOT),
                "session_id": self._session,
                "shard": data.get("shard", [0, 1]),
                "resume_gateway_url": f"ws://127.0.0.1:{self.world.port}/ws",
                "application": {"id": str(APP_ID), "flags": 0},
                "guilds": [{"id": str(g.id), "unavailable": True} for g in guilds],
            },
            ws,
        )
        for guild in guilds if self.intents & 1 else ():
            channels = [c for c in self.world.channels.values() if c.guild == guild]
            await self.dispatch(
                "GUILD_CREATE",
                {
                    "id": str(guild.id),
                    "name": guild.name,
                    "unavailable": False,
                    "owner_id": "1",
                    "member_count": 1,
                    "members": [wire.member_json(BOT)],
                    "roles": [wire.role_json(r) for r in (Role("@everyone", MEMBER, guild.id), *guild.roles)],
                    "channels": [wire.channel_json(c) for c in channels if not c.parent],
                    "threads": [wire.channel_json(c) for c in channels if c.parent],
                },
                ws,
            )
        self._ws, self._dropped = ws, False
