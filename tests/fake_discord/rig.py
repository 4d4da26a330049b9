"""The loopback server and one bot process, started and stopped together."""

from __future__ import annotations

import asyncio
import os
import signal
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from aiohttp import web

from .faults import Faults
from .models import (
    BotExited,
)
from .process import BotProcess
from .rest import Rest
from .verbs import Verbs


class FakeDiscord(Verbs):
    """Plays Discord on 127.0.0.1 and owns one bot process.

    `keep_replies` forgets all but that many finished replies, with their messages, so that a long run stays small.
    """

    def __init__(
        self,
        command: Sequence[str],
        *,
        env: Mapping[str, str] | None = None,
        cwd: str | Path | None = None,
        token_env: str = "DISCORD_TOKEN",
        allow_ports: Sequence[int] = (),
        settle: float = 0.05,
        timeout: float = 15.0,
        autostart: bool = True,
        strict: bool = True,
        keep_replies: int | None = None,
    ):
        super().__init__(settle, timeout, keep_replies)
        self.command, self.env, self.cwd = list(command), dict(env or {}), cwd
        self.allow_ports, self.autostart, self.strict = list(allow_ports), autostart, strict
        self.faults = Faults()
        self.startup_seconds: float | None = None
        self._token_env = token_env

    async def __aenter__(self) -> Self:
        app = Rest(self, self.faults).application()
        app.router.add_get("/ws", self._gateway.serve, name="gateway")
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        self._bot = BotProcess(self._token_env)
        try:
            if self.autostart:
                await self.launch()
        except BaseException as error:
            await self.__aexit__(type(error))
            raise
        return self

    async def __aexit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        await self.kill()
        await self._runner.cleanup()
        self._bot.clean_up()
        if self.strict and self.violations and error_type is None:
            raise AssertionError("the bot broke Discord's rules:\n" + "\n".join(self.violations))

    @property
    def log(self) -> str:
        """The bot's stdout and stderr, over all its launches."""
        return self._bot.log

    @property
    def process(self) -> asyncio.subprocess.Process | None:
        return self._bot.process

    @property
    def pid(self) -> int:
        return self._bot.process.pid

    @property
    def shim_dir(self) -> Path:
        """The folder that a bot in a container needs mounted and on its PYTHONPATH."""
        return self._bot.shim_dir

    @property
    def intents(self) -> int | None:
        return self._gateway.intents

    @property
    def shard(self) -> list[int] | None:
        """As the bot identified: its shard's number, and how many there are."""
        return self._gateway.shard

    @property
    def rss_mib(self) -> float:
        """Resident memory of the launched process (Linux only)."""
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20

    async def launch(self, *, token: str | None = None, wait_for_sync: bool = True) -> None:
        """Start the bot; return once it has identified and a command tree is on record."""
        began = time.perf_counter()
        ports = [self.port, *self.allow_ports]
        await self._bot.start(self.command, self.env, self.cwd, ports, self.token if token is None else token)
        await self.wait_for(
            lambda: self._gateway.connected and (self.commands or not wait_for_sync), "the bot to connect and sync"
        )
        self.startup_seconds = time.perf_counter() - began

    async def kill(self, sig: int = signal.SIGKILL) -> int | None:
        """Signal the process group this rig started and return the exit status. Verbs still waiting return."""
        status = await self._bot.kill(sig, self.timeout)
        self._gateway.disconnect()
        for reply in self._in_flight.values():
            if not reply.answered:
                reply.faults.append("bot killed")
                reply.cut()
        return status

    async def restart(self, sig: int = signal.SIGKILL) -> None:
        await self.kill(sig)
        await self.launch()

    async def drop_gateway(self, code: int = 4000) -> None:
        """Close the websocket and wait for the bot to return (BotExited if it gives up).

        A verb used in the meantime reaches the bot when it resumes.
        """
        await self._gateway.drop(code)
        await self.wait_for(lambda: self._gateway.connected, "the bot to reconnect")

    async def wait_for(self, ready: Callable[[], Any], what: str = "the condition") -> None:
        """Poll until `ready()`, such as `lambda: fake.posts` or `lambda: "locked" in fake.log`."""
        deadline = time.perf_counter() + self.timeout
        while not ready():
            if self.process.returncode is not None:
                raise BotExited(self.process.returncode, "\n".join([self.log, *self.violations]))
            if time.perf_counter() > deadline:
                raise TimeoutError(f"gave up waiting for {what}:\n{self.log[-3000:]}")
            await asyncio.sleep(0.005)
