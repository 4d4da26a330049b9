"""The `dramadie` command."""

import argparse
import asyncio
import logging
import sys

from bot.config import Config, StartupFault, load_config
from bot.store.database import open_database
from bot.store.faults import StorageFault

HOW_TO_GET_A_TOKEN = (
    "DISCORD_TOKEN is not set. Make an application at https://discord.com/developers/applications, "
    "press Reset Token on its Bot page, and put DISCORD_TOKEN=... in .env."
)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dramadie",
        description="A dice bot and referee's assistant for Discord.",
        epilog="With no command it runs the bot if a token is set, and otherwise opens the console.",
    )
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("run", help="migrate the database, log the invite link and connect to Discord")
    console = commands.add_parser("console", help="play the same commands in a terminal, with no token")
    console.add_argument("lines", nargs="*", metavar="LINE", help="by default, standard input or a prompt")
    console.add_argument("--json", action="store_true", help="print one line of JSON for each reply")
    return parser


async def _run_bot(config: Config) -> None:
    from bot.gateway.client import serve

    if not config.token:
        raise StartupFault(HOW_TO_GET_A_TOKEN)
    async with open_database(config.database) as database:
        await serve(config, database)


async def _run_console(config: Config, lines: list[str], as_json: bool) -> None:
    from bot.console.terminal import converse

    async with open_database(config.database) as database:
        await converse(database, config.games, lines, as_json)


def main() -> None:
    parser = _parser()
    arguments, later_lines = parser.parse_known_args()
    if later_lines and (arguments.command != "console" or any(line.startswith("-") for line in later_lines)):
        parser.error(f"unrecognized arguments: {' '.join(later_lines)}")
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    try:
        config = load_config()
        if arguments.command == "console":
            asyncio.run(_run_console(config, arguments.lines + later_lines, arguments.json))
        elif arguments.command == "run" or config.token:
            asyncio.run(_run_bot(config))
        else:
            print(f"{HOW_TO_GET_A_TOKEN}\nUntil then, here is the console.", file=sys.stderr)
            asyncio.run(_run_console(config, [], as_json=False))
    except (StartupFault, StorageFault) as fault:
        sys.exit(str(fault))
    except (KeyboardInterrupt, BrokenPipeError):
        sys.exit(1)
