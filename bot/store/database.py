"""Reads that never wait, and one writer that commits queued commands together."""

import asyncio
import sqlite3
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, func, select
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError, ProgrammingError
from sqlalchemy.util import greenlet_spawn

from bot.store.engines import database_file, database_url, described, open_engine, opened
from bot.store.faults import StorageFault, storage_faults
from bot.store.journal import journalled
from bot.store.migrate import migrate
from bot.store.revisions import revision_of
from bot.store.transaction import Transaction

T = TypeVar("T")

LARGEST_BATCH = 64


@dataclass
class _Write:
    work: Callable[[Transaction], Any]
    interaction_id: int
    locks: Sequence[int]
    done: asyncio.Future[Any]
    result: Any = None
    error: Exception | None = None


class _HalfMade(Exception):
    """A command failed after it had written, so its whole batch must roll back."""


class Database:
    def __init__(self, url: URL) -> None:
        self.url = url
        self._reader = open_engine(url, writer=False)
        self._writer = open_engine(url, writer=True)
        self._queue: deque[_Write] = deque()
        self._draining: asyncio.Task[None] | None = None

    async def read(self, work: Callable[[Transaction], T]) -> T:
        with storage_faults():
            async with self._reader.connect() as connection:
                return await connection.run_sync(lambda plain: work(Transaction(plain)))

    async def write(self, work: Callable[[Transaction], T], interaction_id: int = 0, locks: Sequence[int] = ()) -> T:
        """Returns once the work is durable. It may be run twice, and only the second run then counts.

        `locks` are the ids whose data it may change, which other processes then leave alone.
        """
        write = _Write(work, interaction_id, locks, asyncio.get_running_loop().create_future())
        self._queue.append(write)
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        result: T = await write.done
        return result

    async def close(self) -> None:
        if self._draining:
            await self._draining
        await self._reader.dispose()
        await self._writer.dispose()

    def _commit(self, batch: Sequence[_Write]) -> None:
        with self._writer.sync_engine.begin() as connection:
            _run_batch(connection, batch)

    async def _drain(self) -> None:
        while self._queue:
            batch = [self._queue.popleft() for _ in range(min(len(self._queue), LARGEST_BATCH))]
            try:
                with storage_faults():
                    await greenlet_spawn(self._commit, batch)
            except _HalfMade as failure:
                failed: _Write = failure.args[0]
                self._queue.extendleft(write for write in reversed(batch) if write is not failed)
                batch = [failed]
            except Exception as error:
                for write in batch:
                    write.error = error
            for write in batch:
                if write.done.cancelled():
                    continue
                if write.error:
                    write.done.set_exception(write.error)
                else:
                    write.done.set_result(write.result)


def _run_batch(connection: Connection, batch: Sequence[_Write]) -> None:
    if connection.dialect.name == "postgresql":
        for lock in sorted({lock for write in batch for lock in write.locks}):  # in order, so never a deadlock
            connection.execute(select(func.pg_advisory_xact_lock(lock)))
    transaction = Transaction(connection)
    transaction.journalled = journalled(transaction, [write.interaction_id for write in batch])
    for write in batch:
        writes_before, write.error = transaction.writes, None
        try:
            write.result = write.work(transaction)
        except (DataError, IntegrityError, ProgrammingError) as error:  # this command's fault, not the database's
            write.error = error
            raise _HalfMade(write) from error
        except (DBAPIError, sqlite3.Error):
            raise
        except Exception as error:
            write.error = error
            if transaction.writes != writes_before:
                raise _HalfMade(write) from error
    transaction.flush_entries()


@contextmanager
def _naming(url: URL) -> Iterator[None]:
    try:
        with storage_faults():
            yield
    except StorageFault as fault:
        raise StorageFault(
            f"Cannot use the database {described(url)}: {fault}. DRAMADIE_DATABASE sets where it is."
        ) from fault


async def require_usable(url: URL) -> None:
    """Takes the writer's lock and lets it go. It creates and changes nothing."""
    with _naming(url):
        if (file := database_file(url)) and not file.exists():
            raise StorageFault("it does not exist")
        async with opened(url, writer=True, foreign_keys=False) as connection:
            if not await connection.run_sync(revision_of):
                raise StorageFault("the bot has never run on it")


@asynccontextmanager
async def open_database(location: str) -> AsyncIterator[Database]:
    """Migrates first. Raises StorageFault, naming the place, where the database cannot be written."""
    url = database_url(location)
    with _naming(url):
        await migrate(url)
    database = Database(url)
    try:
        yield database
    finally:
        await database.close()
