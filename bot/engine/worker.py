"""Slow work in a process of its own, so that it can be held to limits and never holds up a roll."""

import asyncio
import io
import os
import pickle
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from bot.engine import worker_process
from rules.dice.odds_work import TooMuchWork
from rules.refusal import Refusal

T = TypeVar("T")

MAX_RUNNING, MAX_WAITING = 2, 30
_PIECE = 2**18


class _Queue:
    def __init__(self) -> None:
        self.running = asyncio.Semaphore(MAX_RUNNING)
        self.jobs = 0


class _Pieces(io.RawIOBase):
    """A worker's answer. Unpickling a large one in one call would keep every other thread waiting."""

    def __init__(self, pieces: deque[bytes]) -> None:
        self._pieces = pieces

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self._pieces.popleft() if self._pieces else b""
        if len(piece) > len(buffer):
            self._pieces.appendleft(piece[len(buffer) :])
        size = min(len(piece), len(buffer))
        buffer[:size] = piece[:size]
        return size


_QUEUES: WeakKeyDictionary[asyncio.AbstractEventLoop, _Queue] = WeakKeyDictionary()


async def in_worker(function: Callable[..., T], *args: Any, seconds: float = 5, mebibytes: int = 256) -> T:
    """`function(*args)`, all of which must pickle. Waiting for a turn does not count towards `seconds`.

    The worker imports the function's module, so keep that clear of discord and of the store.
    """
    queue = _QUEUES.setdefault(asyncio.get_running_loop(), _Queue())
    if queue.jobs >= MAX_RUNNING + MAX_WAITING:
        raise Refusal(f"{MAX_WAITING} slow commands are waiting already, which is the limit. Try again in a minute.")
    queue.jobs += 1
    try:
        async with queue.running:
            outcome, value = await _run(pickle.dumps((function, args)), seconds, mebibytes)
    except TimeoutError:
        raise Refusal(f"That would pass the limit of {seconds:g} s. Try something smaller.") from None
    finally:
        queue.jobs -= 1
    if outcome == "out of memory":
        raise Refusal(f"That would pass the limit of {mebibytes:,} MiB of memory. Try something smaller.")
    if outcome == "refused":
        raise Refusal(value)
    if outcome == "failed":
        raise RuntimeError(f"The worker failed:\n{value}")
    return cast(T, value)


async def odds_off_the_loop(work: Callable[[bool], T], seconds: float = 5) -> T:
    """`work(True)` on a thread, which gives up if it is not quick, and then `work(False)` in a worker."""
    try:
        return await asyncio.to_thread(work, True)
    except TooMuchWork:
        return await in_worker(work, False, seconds=seconds)


async def _run(task: bytes, seconds: float, mebibytes: int) -> worker_process.Answer:
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", worker_process.__name__, str(len(task)), str(seconds), str(mebibytes)),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        # With one arena, glibc does not reserve 64 MiB of the limit for each thread.
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "MALLOC_ARENA_MAX": "1"},
    )
    assert process.stdin
    assert process.stdout
    answer: deque[bytes] = deque()
    try:
        async with asyncio.timeout(seconds):
            process.stdin.write(task)  # and left open: its closing tells the worker that the bot has gone
            while piece := await process.stdout.read(_PIECE):
                answer.append(piece)
            status = await process.wait()
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.stdout.read()
            await process.wait()
        process.stdin.close()
    if status == 0:
        return cast(worker_process.Answer, await asyncio.to_thread(pickle.load, io.BufferedReader(_Pieces(answer))))
    return worker_process.death(status)
