"""Discord resets the token of a bot that connects over 1,000 times a day, so a restart loop must be slowed."""

import time
from contextlib import suppress
from pathlib import Path

DAY = 24 * 60 * 60
FREE_STARTS, WAIT_SECONDS = 200, 180


def seconds_to_wait(record: Path) -> int:
    """Notes this start. With the wait, a loop makes at most 680 a day."""
    now, starts = time.time(), []
    with suppress(OSError, ValueError):
        starts = [start for start in map(float, record.read_text().split()) if now - DAY < start <= now]
    with suppress(OSError):
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text("\n".join(f"{start:.0f}" for start in [*starts, int(now)]))
    return WAIT_SECONDS if len(starts) >= FREE_STARTS else 0
