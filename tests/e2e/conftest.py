import sys
from pathlib import Path

import pytest

from tests.fake_discord import FakeDiscord

ROOT = Path(__file__).parents[2]


@pytest.fixture
def rig(tmp_path, database_location):
    """Makes a loopback Discord with the bot as its process."""

    def make(env=None, **options):
        settings = {"DRAMADIE_DATABASE": database_location, "DRAMADIE_RATE_LIMIT": "0", "PYTHONPATH": str(ROOT)}
        return FakeDiscord(
            [sys.executable, "-m", "bot", "run"], env=settings | (env or {}), cwd=tmp_path, **{"timeout": 60} | options
        )

    return make


@pytest.fixture
async def fake(rig):
    async with rig() as running:
        yield running
        assert "Traceback" not in running.log, running.log
