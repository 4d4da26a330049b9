"""Connections, set up so that concurrent writes are never lost."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, cast
from weakref import WeakKeyDictionary

from platformdirs import user_data_path
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine
from sqlalchemy.util import await_

from bot.store.faults import StorageFault

LOCK_WAIT_SECONDS = 5
SILENCE_SECONDS = 10  # a PostgreSQL server that takes longer over one command is taken to be gone
_LINKS: WeakKeyDictionary[Engine, list[Any]] = WeakKeyDictionary()
# Options of PostgreSQL's own client library, which asyncpg would send to the server as unknown settings.
_LIBPQ_ONLY = (
    *("channel_binding", "connect_timeout", "fallback_application_name", "gssencmode", "load_balance_hosts"),
    *("keepalives", "keepalives_count", "keepalives_idle", "keepalives_interval", "tcp_user_timeout"),
    *("require_auth", "sslcertmode", "sslcompression", "sslsni"),
)
_BEGIN = {True: "BEGIN IMMEDIATE", False: "BEGIN"}  # for the writer, and for a reader
_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgres": "postgresql+asyncpg", "postgresql": "postgresql+asyncpg"}


def database_url(location: str) -> URL:
    """The database's URL. From a file's path or a URL."""
    if "://" not in location:
        return URL.create(_DRIVERS["sqlite"], database=str(Path(location).expanduser()))
    try:
        url = make_url(location)
        url = url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (ArgumentError, KeyError, ValueError):
        raise StorageFault("DRAMADIE_DATABASE must be a file's path, or a sqlite:// or postgresql:// URL") from None
    if database_file(url) is None and not find_spec("asyncpg"):
        raise StorageFault("PostgreSQL needs Drama Die's postgres extra: pip install '.[postgres]'")
    if url.get_backend_name() == "sqlite" and url.database in (None, "", ":memory:"):
        raise StorageFault("DRAMADIE_DATABASE must name a file, or nothing would be kept")
    return url


def database_file(url: URL) -> Path | None:
    """The path of an SQLite database, or None for PostgreSQL."""
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def data_folder(url: URL) -> Path:
    """Where automatic backups and the bot's other files go."""
    file = database_file(url)
    return file.parent if file else user_data_path("dramadie")


def described(url: URL) -> str:
    """Where the database is. For messages: without the password."""
    return str(database_file(url) or url.set(query={}).render_as_string(hide_password=True))


@asynccontextmanager
async def opened(url: URL, *, writer: bool, foreign_keys: bool = True) -> AsyncIterator[AsyncConnection]:
    """One transaction, on a connection of its own."""
    engine = open_engine(url, writer=writer, foreign_keys=foreign_keys)
    try:
        async with engine.begin() as connection:
            yield connection
    finally:
        await engine.dispose()


def open_engine(url: URL, *, writer: bool, foreign_keys: bool = True) -> AsyncEngine:
    """An engine for that database. The writer's is a single connection that takes SQLite's lock as it begins."""
    usual = {"pool_size": 1 if writer else 4, "max_overflow": 0, "hide_parameters": True}
    if database_file(url) is None:
        isolation = "READ COMMITTED" if writer else "REPEATABLE READ"
        return _postgres_engine(url, isolation, usual)
    engine = create_async_engine(url, connect_args={"timeout": LOCK_WAIT_SECONDS}, **usual)
    _set_up_sqlite(engine.sync_engine, writer=writer, foreign_keys=foreign_keys)
    event.listen(engine.sync_engine, "begin", lambda connection: connection.exec_driver_sql(_BEGIN[writer]))
    return engine


def blocking_engine(url: URL, *, readers: int = 0) -> Engine:
    """For SQLite, the engine of so many readers, or else the writer's. Its calls block, and so belong on a thread."""
    waiting = {"timeout": LOCK_WAIT_SECONDS}
    engine = create_engine(
        url.set(drivername="sqlite"), connect_args=waiting, hide_parameters=True, pool_size=readers or 1
    )
    _set_up_sqlite(engine, writer=not readers, foreign_keys=True)
    return engine


def begin_blocking(connection: Connection, *, writer: bool) -> None:
    """Begins a transaction on such an engine. A listener would be called for every statement after it too."""
    cast(sqlite3.Connection, connection.connection.driver_connection).execute(_BEGIN[writer])


def _set_up_sqlite(engine: Engine, *, writer: bool, foreign_keys: bool) -> None:
    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # or the driver begins late, after the reads
        cursor = connection.cursor()
        cursor.execute("PRAGMA synchronous=FULL")
        cursor.execute(f"PRAGMA foreign_keys={int(foreign_keys)}")
        if writer and foreign_keys:
            cursor.execute("PRAGMA secure_delete=ON")  # what /forget deletes must not linger in free pages
            cursor.execute("PRAGMA journal_mode=WAL")
        cursor.close()


def _postgres_engine(url: URL, isolation: str, usual: Mapping[str, Any]) -> AsyncEngine:
    # asyncpg reads the address itself, and so understands sslmode and its kin.
    address = url.set(drivername="postgresql").difference_update_query(_LIBPQ_ONLY)
    given = str(url.query.get("connect_timeout", ""))
    seconds = int(given) if given.isdecimal() and int(given) else LOCK_WAIT_SECONDS
    connecting = {"dsn": address.render_as_string(hide_password=False), "timeout": seconds}
    engine = create_async_engine(
        URL.create(url.drivername), connect_args=connecting, pool_pre_ping=True, isolation_level=isolation, **usual
    )
    links = _LINKS[engine.sync_engine] = []

    @event.listens_for(engine.sync_engine, "connect", insert=True)
    def configure(connection: Any, _: object) -> None:
        links[:] = [*(link for link in links if not link.is_closed()), connection.driver_connection]
        # Not as a start-up parameter, which PgBouncer refuses.
        await_(connection.driver_connection.execute(f"SET lock_timeout = '{LOCK_WAIT_SECONDS}s'"))

    return engine


@contextmanager
def watched(engine: AsyncEngine) -> Iterator[None]:
    """Cuts PostgreSQL's links if this takes too long. Cancelling would only wait on the same silent server."""
    links = _LINKS.get(engine.sync_engine)
    if links is None:
        yield
        return
    alarms: list[asyncio.TimerHandle] = []

    def wait() -> None:
        alarms.append(asyncio.get_running_loop().call_later(SILENCE_SECONDS, cut_links))

    def cut_links() -> None:
        wait()  # the pool may connect again, to the same silence
        for link in links:
            link.terminate()

    wait()
    try:
        yield
    except Exception as error:
        if len(alarms) > 1:
            raise TimeoutError from error
        raise
    finally:
        alarms[-1].cancel()
