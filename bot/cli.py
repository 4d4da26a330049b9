"""The `dramadie` command. discord.py is imported late, since the host's tools do without it."""

import argparse
import asyncio
import gc
import sys
from importlib.metadata import version
from pathlib import Path

from bot.config import Config, HostFault, load_config
from bot.host import backup_commands
from bot.host.game_check import check_game
from bot.host.health import check_health
from bot.host.logs import start_logging
from bot.host.pruning import expire_backups, prune
from bot.store.database import open_database
from bot.store.faults import StorageFault
from rules.markup import plain
from rules.refusal import Refusal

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
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('dramadie')}")
    parser.set_defaults(action=_run_either)
    commands = parser.add_subparsers()

    def add(name: str, action: object, description: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=description, description=description)
        command.set_defaults(action=action)
        return command

    add("run", _run_bot, "migrate the database, log the invite link and connect to Discord")
    console = add("console", _run_console, "play the same commands in a terminal, with no token")
    console.add_argument("lines", nargs="*", metavar="LINE", help="by default, standard input or a prompt")
    console.add_argument("--json", action="store_true", dest="as_json", help="print one line of JSON for each reply")
    add("backup", backup_commands.back_up, "save the whole database, even while the bot runs").add_argument(
        "file", type=Path
    )
    add("restore", backup_commands.restore, "put a backup in the database's place").add_argument("file", type=Path)
    export = add(
        "export", backup_commands.export_campaign, "save one campaign, of any size; with no arguments, list them"
    )
    export.add_argument("campaign", nargs="?", help="its name or id")
    export.add_argument("file", nargs="?", type=Path, help="a new file, such as campaign.json.gz")
    bring_in = add("import", backup_commands.import_campaign, "load an exported campaign, of any size, into a channel")
    bring_in.add_argument("file", type=Path)
    bring_in.add_argument("--server", required=True, help="the server's id, or its name in the console")
    bring_in.add_argument("--channel", required=True, help="the channel's id, or its name in the console")
    bring_in.add_argument("--name", help="a new name for the campaign")
    bring_in.add_argument("--gm", help="the id of a user to add as a GM")
    trial = add("check-game", check_game, "check a game file or a pack, and print the odds of its rolls")
    trial.add_argument("file", type=Path)
    trial.add_argument("--what", action="append", help="a roll as /check takes it; by default each of the file's")
    trial.add_argument("--game", help="for a pack: the id of a game that ships, or a game's file")
    trial.add_argument("--play", type=Path, help="console lines to play in it, with checks between them")
    trial.add_argument("--vs", help="the difficulty")
    trial.add_argument("--mods", help="modifiers, with commas between")
    pruning = add("prune", prune, "list the servers that removed the bot and the old backups, or delete them")
    pruning.add_argument("servers", nargs="*", type=int, metavar="SERVER", help="only these, by their ids")
    pruning.add_argument("--delete", action="store_true", help="delete them for good")
    add("health", check_health, "exit with 0 if the bot is connected and its database takes writes")
    return parser


async def _run_bot(config: Config) -> None:
    from bot.gateway.serving import serve

    if not config.token:
        raise HostFault(HOW_TO_GET_A_TOKEN)
    async with open_database(config.database) as database:
        await serve(config, database)


async def _run_console(config: Config, lines: list[str], as_json: bool) -> None:
    from bot.console.session import Session
    from bot.console.terminal import converse

    expire_backups(config)
    async with open_database(config.database) as database:
        await converse(Session(database, config.games, storage_mib=config.storage_mib), lines, as_json)


async def _run_either(config: Config) -> None:
    if config.token:
        await _run_bot(config)
    else:
        print(f"{HOW_TO_GET_A_TOKEN}\nUntil then, here is the console.", file=sys.stderr)
        await _run_console(config, [], as_json=False)


def main() -> None:
    gc.set_threshold(20_000)  # or collections would slow the start, and take a third of a large import
    parser = _parser()
    arguments, later_lines = parser.parse_known_args()
    options = vars(arguments)
    if later_lines:  # argparse takes no more lines after --json
        if "lines" not in options or any(line.startswith("-") for line in later_lines):
            parser.error(f"unrecognized arguments: {' '.join(later_lines)}")
        options["lines"] += later_lines
    try:
        config = load_config()
        start_logging(config.token)
        if outcome := asyncio.run(options.pop("action")(config, **options)):
            print(outcome)
    except (HostFault, StorageFault, Refusal) as fault:
        sys.exit(plain(str(fault)))
    except (KeyboardInterrupt, BrokenPipeError):
        sys.exit(1)
    except OSError as error:
        sys.exit(f"{error.filename or 'dramadie'}: {error.strerror or error}.")
