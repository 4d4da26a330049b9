"""These tests need a PostgreSQL server, which .ci/with-postgres starts. Each gets a database of its own."""

import os
import secrets

import asyncpg
import pytest

SERVER = os.environ.get("TEST_POSTGRES_URL")


@pytest.fixture(autouse=True)
def _needs_a_server():
    if not SERVER:
        pytest.skip("it needs PostgreSQL: run it under .ci/with-postgres")


@pytest.fixture
async def database_location():
    name, server = f"test_{secrets.token_hex(6)}", await asyncpg.connect(f"{SERVER}/postgres")
    await server.execute(f"CREATE DATABASE {name}")
    yield f"{SERVER}/{name}?sslmode=disable"
    await server.execute(f"DROP DATABASE {name} WITH (FORCE)")
    await server.close()
