"""The connections that read, each from a snapshot, so that none waits for the writer."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from sqlalchemy import URL, Executable

from bot.store.drafts import Draft
from bot.store.engines import begin_blocking, blocking_engine, database_file, open_engine, watched
from bot.store.transaction import Parameters, Rows, Transaction

T = TypeVar("T")

MAX_READING, MAX_DRAFTING = 4, 2  # at one time


class Reader:
    """Runs reads and drafts. With SQLite each runs on a thread, as a write does."""

    def __init__(self, url: URL) -> None:
        self._postgres = None if database_file(url) else open_engine(url, writer=False)
        self._engine = (
            self._postgres.sync_engine if self._postgres else blocking_engine(url, readers=MAX_READING + MAX_DRAFTING)
        )
        self._threads = ThreadPoolExecutor(MAX_READING, "reader")
        self._draft_threads = ThreadPoolExecutor(MAX_DRAFTING, "draft")
        self._draft_turns = asyncio.Semaphore(MAX_DRAFTING)

    async def run(self, work: Callable[[Transaction], T]) -> T:
        """Runs a function on a snapshot."""
        if not self._postgres:
            return await self._on_a_thread(self._threads, work)
        with watched(self._postgres):
            async with self._postgres.connect() as connection:
                return await connection.run_sync(lambda plain: work(Transaction(plain)))

    async def draft(self, work: Callable[[Transaction], T]) -> Draft[T]:
        """Drafts slow work, on a thread that no quick read needs."""
        if not self._postgres:
            return await self._on_a_thread(self._draft_threads, lambda snapshot: Draft(work, snapshot.rows))

        def ask(query: Executable, parameters: Parameters) -> Rows:
            return asyncio.run_coroutine_threadsafe(connection.execute(query, parameters), loop).result().all()

        loop = asyncio.get_running_loop()
        async with self._draft_turns:
            with watched(self._postgres):
                async with self._postgres.connect() as connection:
                    return await loop.run_in_executor(self._draft_threads, Draft, work, ask)

    async def close(self) -> None:
        """Disconnects."""
        self._threads.shutdown()
        self._draft_threads.shutdown()
        if self._postgres:
            await self._postgres.dispose()
        else:
            self._engine.dispose()

    async def _on_a_thread(self, threads: ThreadPoolExecutor, work: Callable[[Transaction], T]) -> T:
        def connected() -> T:
            with self._engine.connect() as connection:
                begin_blocking(connection, writer=False)
                return work(Transaction(connection))

        return await asyncio.get_running_loop().run_in_executor(threads, connected)
