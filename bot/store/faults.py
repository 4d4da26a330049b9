"""Trouble with the database itself, in words for a host."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout


class StorageFault(Exception):
    """The database cannot be used now. Its text is one line, with no SQL or password in it."""


class Damaged(StorageFault):
    """The file is not a whole Drama Die database, and waiting will not mend it."""


@contextmanager
def storage_faults() -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        raise StorageFault(str(error.orig).partition("\n")[0]) from error
    except sqlite3.Error as error:
        damaged = getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
        raise (Damaged if damaged else StorageFault)(str(error)) from error
    except (PoolTimeout, TimeoutError) as error:
        raise StorageFault("it did not answer in time") from error
    except OSError as error:
        raise StorageFault(error.strerror or str(error)) from error
    except Exception as error:
        if type(error).__module__.startswith("asyncpg."):  # a failure to connect comes unwrapped
            raise StorageFault(str(error).partition("\n")[0]) from error
        raise
