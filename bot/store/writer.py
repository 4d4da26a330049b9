"""The one connection that writes. It is kept open, which saves a trip on every command."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from sqlalchemy import URL, Connection, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.util import greenlet_spawn

from bot.store.engines import begin_blocking, blocking_engine, database_file, open_engine, watched
from bot.store.transaction import Transaction

_LOCK = text("SELECT pg_advisory_xact_lock(id) FROM unnest(CAST(:ids AS bigint[])) AS id")  # in the list's order


class Writer:
    """Runs write transactions.

    With SQLite a whole transaction runs on one thread, since aiosqlite would take several hops for each statement.
    """

    def __init__(self, url: URL) -> None:
        self._postgres = None if database_file(url) else open_engine(url, writer=True)
        self._engine = self._postgres.sync_engine if self._postgres else blocking_engine(url)
        self._thread = ThreadPoolExecutor(1, "writer")
        self._connection: Connection | None = None

    async def run(self, work: Callable[[Transaction], None], locks: Iterable[int]) -> None:
        """Runs the work and commits, unless it raises. `locks` are the ids that other processes must leave alone."""

        def commit() -> None:
            with self._transaction(locks) as transaction:
                work(transaction)

        await self._call(commit)

    async def close(self) -> None:
        """Disconnects."""
        await self._call(self._disconnect)
        await self._call(self._engine.dispose)
        self._thread.shutdown()

    async def _call(self, function: Callable[[], None]) -> None:
        if self._postgres:
            with watched(self._postgres):
                await greenlet_spawn(function)
        else:
            await asyncio.get_running_loop().run_in_executor(self._thread, function)

    @contextmanager
    def _transaction(self, locks: Iterable[int]) -> Iterator[Transaction]:
        try:
            transaction = Transaction(self._begin(sorted(locks)))  # in order, so never a deadlock
            yield transaction
            transaction.flush_entries()
            transaction.connection.commit()
        except BaseException:
            self._roll_back()
            raise

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.invalidate()
            self._connection.close()
        self._connection = None

    def _begin(self, locks: list[int]) -> Connection:
        kept = self._connection
        connection = self._connection = kept or self._engine.connect()
        try:
            connection.begin()
            if not self._postgres:
                begin_blocking(connection, writer=True)  # which locks the whole database
            else:
                connection.execute(_LOCK, {"ids": locks})
        except DBAPIError as error:
            if not (kept and error.connection_invalidated):
                raise
            self._disconnect()  # the server dropped the link while it was idle
            return self._begin(locks)
        return connection

    def _roll_back(self) -> None:
        with suppress(Exception):
            if self._connection and not self._connection.invalidated and self._connection.in_transaction():
                self._connection.rollback()
                return
        self._disconnect()  # which ends its transaction too
