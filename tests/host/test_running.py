import asyncio
import logging
import os
import signal
import time
from importlib.metadata import version

from bot.host import pacing
from bot.host.logs import Redacting


def test_the_version_is_the_installed_packages(program):
    done = program("--version")
    assert (done.returncode, done.stdout) == (0, f"dramadie {version('dramadie')}\n")


async def test_health_follows_the_bot(rig, dramadie, tmp_path):
    async def health():
        done = await asyncio.to_thread(dramadie, "health")
        return done.returncode, (done.stdout + done.stderr).count("\n")

    assert await health() == (1, 1)
    assert not list(tmp_path.iterdir())
    async with rig() as fake:
        await fake.slash("help")
        assert await health() == (0, 1)
        os.kill(fake.pid, signal.SIGSTOP)
        (pulse,) = tmp_path.glob("*.pulse")
        os.utime(pulse, (time.time() - 61,) * 2)
        assert await health() == (1, 1)
        await fake.restart()
        await fake.slash("help")
        assert await health() == (0, 1)
        await fake.kill()
        assert await health() == (1, 1)


def test_the_log_hides_tokens_and_passwords_even_in_a_traceback():
    error = ValueError("Bot s3cret at /api/v10/interactions/12/aW50.ZXJh/callback, postgresql://me:pa@ss@db/x")
    record = logging.LogRecord("any", logging.ERROR, "", 0, "token %s", ("s3cret",), (ValueError, error, None))
    text = Redacting(["s3cret", ""]).format(record)
    assert text.endswith(
        "token ***\nValueError: Bot *** at /api/v10/interactions/12/***/callback, postgresql://me:***@db/x"
    )


def test_only_a_restart_loop_is_slowed(tmp_path):
    record = tmp_path / "starts"
    record.write_text(f"{time.time() - pacing.DAY - 1}\n" * 500)
    waits = [pacing.seconds_to_wait(record) for _ in range(201)]
    assert waits == [0] * 200 + [180]
    assert 200 + pacing.DAY / 180 < 1000
