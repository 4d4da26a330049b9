"""The bot as an operating-system process, started with the shim that ties it to loopback."""

from __future__ import annotations

import asyncio
import contextlib
import json
import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from .models import (
    Refused,
)


class BotProcess:
    def __init__(self, token_env: str):
        self.token_env = token_env
        self.process: asyncio.subprocess.Process | None = None
        self._folder = tempfile.TemporaryDirectory(prefix="fake-discord-")
        self.shim_dir = Path(self._folder.name)
        self.shim_dir.chmod(0o755)  # a bot in a container runs as another user
        shutil.copyfile(Path(__file__).with_name("shim.py"), self.shim_dir / "sitecustomize.py")
        self._log = self.shim_dir / "bot.log"
        self._log.touch()

    @property
    def running(self) -> bool:
        return self.process is not None and self.process.returncode is None

    @property
    def log(self) -> str:
        return self._log.read_text(errors="replace")

    async def start(
        self,
        command: Sequence[str],
        settings: Mapping[str, str],
        cwd: str | Path | None,
        ports: Sequence[int],
        token: str,
    ) -> None:
        """`ports` are all that the bot may connect to; Discord is on the first."""
        if self.running:
            raise Refused("the bot is already running")
        env = {k: v for k, v in (os.environ | settings).items() if k != self.token_env}
        config = {"ports": ports, "token_env": self.token_env, "token": token}
        env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(self.shim_dir), env.get("PYTHONPATH")]))
        env |= {"FAKE_DISCORD": json.dumps(config), "PYTHONUNBUFFERED": "1"}
        with self._log.open("ab") as log:
            self.process = await asyncio.create_subprocess_exec(
                *command,
                env=env,
                cwd=cwd,
                start_new_session=True,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    async def kill(self, sig: int, seconds: float) -> int | None:
        if self.running:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, sig)
            await asyncio.wait_for(self.process.wait(), seconds)
        return self.process.returncode if self.process else None

    def clean_up(self) -> None:
        self._folder.cleanup()
