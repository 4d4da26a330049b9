"""Trouble with the database itself, in words for a host."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import DBAPIError


class StorageFault(Exception):
    """The database cannot be used now. Its text is one line, with no SQL or password in it."""


@contextmanager
def storage_faults() -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        raise StorageFault(str(error.orig).partition("\n")[0]) from error
    except OSError as error:
        raise StorageFault(error.strerror or str(error)) from error
