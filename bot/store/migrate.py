"""Bringing a database up to this release's schema."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, func, select

from bot.store.engines import database_file, open_engine
from bot.store.faults import StorageFault, storage_faults

_MIGRATION_LOCK = 0


async def migrate(url: URL) -> None:
    # With foreign keys on, a batch alter deletes the rows that cascade from the table it rebuilds.
    engine = open_engine(url, writer=True, foreign_keys=False)
    try:
        with storage_faults():
            if file := database_file(url):
                file.parent.mkdir(parents=True, exist_ok=True)
            async with engine.begin() as connection:
                await connection.run_sync(_upgrade)
    finally:
        await engine.dispose()


def _upgrade(connection: Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "migrations:.")
    sqlite = connection.dialect.name == "sqlite"
    if not sqlite:
        connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    current = MigrationContext.configure(connection).get_current_revision()
    if current is not None and current not in known:
        raise StorageFault("it was written by a newer release of Drama Die, and has been left untouched")
    if current != known[0]:
        command.upgrade(config, "head")
        if sqlite and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise StorageFault("migrating it would have broken a reference, so it has been left as it was")
