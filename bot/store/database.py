"""Reads that never wait, and one writer that commits queued commands together."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError, ProgrammingError

from bot.store.drafts import Draft, OutOfDate
from bot.store.engines import LOCK_WAIT_SECONDS, database_file, database_url, described, open_engine, watched
from bot.store.fair_queue import FairQueue
from bot.store.faults import StorageFault, storage_faults
from bot.store.journal import look_for_rows
from bot.store.migrate import migrate
from bot.store.reader import Reader
from bot.store.revisions import revision_of
from bot.store.transaction import Transaction
from bot.store.writer import Writer
from rules.pacing import TooSlow, limited_to

log = logging.getLogger(__name__)
T = TypeVar("T")

MAX_BATCH_SIZE = 64
BATCH_SECONDS = 0.015  # past this a batch commits, and lets the next user in
SLOW_SECONDS = 0.02  # of processor time, past which a command leaves the writer or the quick reads
MAX_DRAFTS = 3  # of one command
_CHECKPOINT_TRIES, _CHECKPOINT_SECONDS = 100, 0.03


@dataclass(eq=False)
class _Write:
    work: Callable[[Transaction], Any]
    interaction_id: int
    locks: Sequence[int]
    user_id: int
    done: asyncio.Future[Any]
    before_draft: Callable[[], None] | None
    drafts_left: int
    draft: Draft[Any] | None = None
    result: Any = None
    error: Exception | None = None
    seconds: float | None = None  # None until it has run


class _HalfMade(Exception):
    """A command failed after it had written, so its whole batch must roll back."""


class Database:
    """The open database, through which every read and write goes."""

    def __init__(self, url: URL) -> None:
        self.url = url
        self.on_failed_write: Callable[[], None] = lambda: None
        self._reader = Reader(url)
        self._writer = Writer(url)
        self._queue = FairQueue[_Write]()
        self._draining: asyncio.Task[None] | None = None
        self._drafting: set[asyncio.Task[None]] = set()

    async def read(self, work: Callable[[Transaction], T]) -> T:
        """Runs a function on a snapshot, without waiting for the writer."""
        with storage_faults():
            return await self._reader.run(work)

    async def read_paced(self, work: Callable[[Transaction], T]) -> T:
        """As `read`, but work that proves slow is run again as a draft, out of the way of quick reads."""

        def limited(transaction: Transaction) -> T:
            with limited_to(SLOW_SECONDS):
                return work(transaction)

        with suppress(TooSlow):
            return await self.read(limited)
        with storage_faults():
            return (await self._reader.draft(work)).outcome()

    async def write(
        self,
        work: Callable[[Transaction], T],
        interaction_id: int = 0,
        locks: Sequence[int] = (),
        user_id: int = 0,
        before_draft: Callable[[], None] | None = None,
    ) -> T:
        """Runs a function in a write transaction.

        Returns once the work is durable. It may be run several times, and only the last run then counts.

        `locks` are the ids whose data it may change, which other processes then leave alone. Users take turns.

        With `before_draft`, slow work is drafted. That is called as a draft is about to be applied, and may raise.
        """
        done, drafts = asyncio.get_running_loop().create_future(), MAX_DRAFTS if before_draft else 0
        write = _Write(work, interaction_id, locks, user_id, done, before_draft, drafts)
        self._queue.add(user_id, write)
        self._wake()
        result: T = await write.done
        return result

    async def in_steps(self, step: Callable[[Transaction], int], user_id: int, locks: Sequence[int] = ()) -> int:
        """Repeats a short write until it finds nothing left to do, and returns the sum of what it did."""
        done = 0
        while count := await self.write(step, locks=locks, user_id=user_id):
            done += count
        return done

    async def scrub(self) -> None:
        """Empties SQLite's log, which still holds what was deleted. Each try is brief, as it holds up the writer."""
        if file := database_file(self.url):
            for _ in range(_CHECKPOINT_TRIES):
                if await asyncio.to_thread(_truncate_log, file):
                    return
                await asyncio.sleep(_CHECKPOINT_SECONDS)
            log.warning("A long read kept deleted data in the database's -wal file, until later writes replace it")

    async def close(self) -> None:
        """Finishes the queued writes, and disconnects."""
        while busy := [task for task in (self._draining, *self._drafting) if task and not task.done()]:
            await asyncio.gather(*busy)
        await self._reader.close()
        await self._writer.close()

    def _wake(self) -> None:
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())

    async def _drain(self) -> None:
        while self._queue:
            batch, began = self._queue.take(MAX_BATCH_SIZE), time.monotonic()
            try:
                with storage_faults():
                    await self._writer.run(
                        partial(_run_batch, batch=batch), {lock for each in batch for lock in each.locks}
                    )
                self._finish(batch, [write for write in batch if write.seconds is not None])
            except _HalfMade as failure:
                self._finish(batch, [failure.args[0]])
            except Exception as error:
                for write in batch:
                    write.error = error
                self._finish(batch, batch)
                self.on_failed_write()
                # Those behind would only wait as long again for the same lock or link.
                for write in self._queue.empty() if time.monotonic() - began >= LOCK_WAIT_SECONDS * 0.9 else ():
                    write.error = error
                    _answer(write)

    def _finish(self, batch: Sequence[_Write], finished: Sequence[_Write]) -> None:
        slow = [write for write in finished if isinstance(write.error, TooSlow | OutOfDate)]
        for write in finished:
            if write not in slow:
                _answer(write)
        self._queue.settle(
            [(write.user_id, write) for write in batch if write in slow or not write.done.done()],
            [write.user_id for write in finished],
            [write.user_id for write in finished if (write.seconds or 0) > BATCH_SECONDS],
        )
        for write in slow:
            self._queue.hold(write.user_id)
            self._drafting.add(task := asyncio.create_task(self._redraft(write)))
            task.add_done_callback(self._drafting.discard)

    async def _redraft(self, write: _Write) -> None:
        """Where no draft can be made, or each goes out of date, the writer does the work however long it takes."""
        write.draft, write.error = None, None
        try:
            if write.drafts_left:
                write.drafts_left -= 1
                write.draft = await self._reader.draft(write.work)
        except Exception:  # it will come again at the writer, if it is the work's own
            log.debug("A draft failed", exc_info=True)
        finally:
            write.drafts_left = write.drafts_left if write.draft else 0
            self._queue.release(write.user_id)
            self._wake()


def _answer(write: _Write) -> None:
    if write.done.cancelled():
        return
    if write.error:
        write.done.set_exception(write.error)
    else:
        write.done.set_result(write.result)


def _run_batch(transaction: Transaction, batch: Sequence[_Write]) -> None:
    if len(ids := [write.interaction_id for write in batch if write.interaction_id]) > 1:
        look_for_rows(transaction, ids)
    until = time.monotonic() + BATCH_SECONDS
    for write in batch:
        write.error = write.seconds = None
    for write in batch:
        _run_write(transaction, write)
        if time.monotonic() > until or isinstance(write.error, TooSlow | OutOfDate):  # its user's next must wait
            break


def _run_write(transaction: Transaction, write: _Write) -> None:
    writes_before, began = transaction.writes, time.monotonic()
    try:
        if write.draft and write.before_draft:
            write.before_draft()
            write.result = write.draft.apply(transaction)
        else:
            with limited_to(SLOW_SECONDS if write.drafts_left else None):
                write.result = write.work(transaction)
    except (DataError, IntegrityError, ProgrammingError) as error:  # this command's fault, not the database's
        write.error = error
        raise _HalfMade(write) from error
    except DBAPIError:
        raise
    except Exception as error:
        write.error = error
        if transaction.writes != writes_before:
            raise _HalfMade(write) from error
    write.seconds = time.monotonic() - began


def _truncate_log(file: Path) -> bool:
    with storage_faults(), closing(sqlite3.connect(file, timeout=_CHECKPOINT_SECONDS)) as connection:
        return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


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
        engine = open_engine(url, writer=True, foreign_keys=False)
        try:
            with watched(engine):
                async with engine.begin() as connection:
                    if not await connection.run_sync(revision_of):
                        raise StorageFault("the bot has never run on it")
        finally:
            await engine.dispose()


@asynccontextmanager
async def open_database(location: str) -> AsyncIterator[Database]:
    """Opens the database.

    Migrates first. Raises StorageFault, naming the place, where the database cannot be written.
    """
    url = database_url(location)
    with _naming(url):
        await migrate(url)
    database = Database(url)
    try:
        yield database
    finally:
        await database.close()
