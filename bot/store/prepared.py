"""The few statements that every command runs, sent straight to aiosqlite.

Through SQLAlchemy a statement is four hops to the driver's thread, and those hops would be most of a roll's latency.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Insert, Select, Update
from sqlalchemy.dialects import sqlite
from sqlalchemy.util import await_

_DIALECT = sqlite.dialect(paramstyle="named")


def in_one_hop(connection: Connection, sql: str, parameters: Mapping[str, Any] | None = None) -> Sequence[Any]:
    driver: Any = connection.connection.driver_connection
    rows: Sequence[Any] = await_(driver.execute_fetchall(sql, parameters))
    return rows


class Prepared:
    """Its values must be ones that SQLite takes as they are, and its rows are plain tuples."""

    def __init__(
        self, statement: Select[*tuple[Any, ...]] | Insert | Update, columns: Sequence[str] | None = None
    ) -> None:
        self.statement = statement
        compiled = statement.compile(dialect=_DIALECT, column_keys=columns)
        self._sql, self._constants = str(compiled), dict(compiled.params)

    def run(self, connection: Connection, parameters: Mapping[str, Any]) -> Sequence[Any]:
        if connection.dialect.name == _DIALECT.name:
            return in_one_hop(connection, self._sql, {**self._constants, **parameters})
        result = connection.execute(self.statement, parameters)
        return result.all() if result.returns_rows else []
