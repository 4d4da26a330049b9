import pytest

from bot.store.database import open_database
from tests.table import Table


@pytest.fixture
def database_location(tmp_path):
    return str(tmp_path / "test.db")


@pytest.fixture
async def table(database_location):
    async with open_database(database_location) as database:
        yield Table(database)
