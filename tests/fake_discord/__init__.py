"""A loopback stand-in for Discord, for driving an unmodified discord.py bot as an OS process.

    async with FakeDiscord(FLOOR_BOT) as fake:
        reply = await fake.slash("roll", {"sides": 20})
        again = await fake.click(reply.message, "again:20")

Two kinds of failure are kept apart. `Refused` means the test asked for something no Discord
client could send. A *violation* means the bot broke a documented rule: it gets the HTTP error,
it is listed in `fake.violations`, and leaving the `async with` block raises.

A test can also inject faults. They are listed in `reply.faults`, and an answer that they make
late, missing or repeated is no violation:

    fake.faults.fail("callback", 429, times=2)  # or "followup", "edit", "delete", "post"; or 500, 403
    fake.faults.lose_answer("callback")
    fake.faults.delay("callback", 3.1)
    await fake.slash("roll", age=2.5)  # delivered late
    await fake.drop_gateway()
    await fake.kill()

Not modelled: rate-limit buckets, more than one shard, channel overwrites, context menus, entity
selects, and modal fields other than text, string selects, checkboxes and radio groups.
"""

import sys
from pathlib import Path

from .limits import check_choices, check_commands, check_components, check_message, check_modal
from .models import (
    ACK_SECONDS,
    ADMINISTRATOR,
    APP_ID,
    COMPONENTS_V2,
    EPHEMERAL,
    FILE_LIMIT,
    LOADING,
    MANAGE_CHANNELS,
    MANAGE_GUILD,
    MEMBER,
    BotExited,
    Call,
    Channel,
    Guild,
    Message,
    Refused,
    Reply,
    Role,
    Upload,
    User,
    snowflake,
)
from .rig import FakeDiscord

FLOOR_BOT = (sys.executable, str(Path(__file__).with_name("floor_bot.py")))

__all__ = [
    "ACK_SECONDS",
    "ADMINISTRATOR",
    "APP_ID",
    "COMPONENTS_V2",
    "EPHEMERAL",
    "FILE_LIMIT",
    "FLOOR_BOT",
    "LOADING",
    "MANAGE_CHANNELS",
    "MANAGE_GUILD",
    "MEMBER",
    "BotExited",
    "Call",
    "Channel",
    "FakeDiscord",
    "Guild",
    "Message",
    "Refused",
    "Reply",
    "Role",
    "Upload",
    "User",
    "check_choices",
    "check_commands",
    "check_components",
    "check_message",
    "check_modal",
    "snowflake",
]
