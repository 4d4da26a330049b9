"""Connections, set up so that concurrent writes are never lost."""

from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, event, make_url
from sqlalchemy.exc import ArgumentError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from bot.store.faults import StorageFault

LOCK_WAIT_SECONDS = 5
_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgres": "postgresql+asyncpg", "postgresql": "postgresql+asyncpg"}


def database_url(location: str) -> URL:
    """From a file's path or a URL."""
    if "://" not in location:
        return URL.create(_DRIVERS["sqlite"], database=str(Path(location).expanduser()))
    try:
        url = make_url(location)
        return url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (ArgumentError, KeyError, ValueError):
        raise StorageFault("DRAMADIE_DATABASE must be a file's path, or a sqlite:// or postgresql:// URL") from None


def database_file(url: URL) -> Path | None:
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def open_engine(url: URL, *, writer: bool, foreign_keys: bool = True) -> AsyncEngine:
    """The writer is a single connection that takes SQLite's lock as it begins."""
    pool = {"pool_size": 1 if writer else 4, "max_overflow": 0}
    if database_file(url) is None:
        isolation = "READ COMMITTED" if writer else "REPEATABLE READ"
        return create_async_engine(url, pool_pre_ping=True, isolation_level=isolation, **pool)
    engine = create_async_engine(url, connect_args={"timeout": LOCK_WAIT_SECONDS}, **pool)

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # or the driver begins late, after the reads
        cursor = connection.cursor()
        cursor.execute("PRAGMA synchronous=FULL")
        cursor.execute(f"PRAGMA foreign_keys={int(foreign_keys)}")
        if writer and foreign_keys:
            cursor.execute("PRAGMA journal_mode=WAL")
        cursor.close()

    @event.listens_for(engine.sync_engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writer else "BEGIN")

    return engine
