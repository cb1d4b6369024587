"""The `hearts` command-line program."""

import argparse
import asyncio
import io
import logging
import os
import sys
import time
from pathlib import Path

from bot.runtime.version import get_version

# Must run before NumPy is imported. Its threads would compete with the tables for CPU cores, and change the order of
# its floating-point sums.
for _library in ("OMP", "OPENBLAS", "MKL"):
    os.environ.setdefault(f"{_library}_NUM_THREADS", "1")
os.environ.setdefault("PILLOW_BLOCKS_MAX", "3")  # Pillow then reuses one frame's memory for the next.

DEFAULT_PORT = 8642


def main() -> None:
    arguments = _build_parser().parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):  # On Windows, a redirected stdout's encoding lacks many characters.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if arguments.command == "engine":
            _run_engine_protocol(arguments.level)
        else:
            _run_operator_command(arguments)
    except KeyboardInterrupt:
        sys.exit(130)


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "hearts", description="Hearts for Discord. With no command: run, or in a terminal with no token, demo."
    )
    parser.add_argument("--version", action="version", version=f"hearts {get_version()}")
    parser.set_defaults(port=DEFAULT_PORT, no_browser=False)
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("run", help="play on Discord")
    demo_parser = commands.add_parser("demo", help="play in a browser, with no token")
    demo_parser.add_argument("--port", type=_parse_port, default=DEFAULT_PORT, help="0 picks a free one")
    demo_parser.add_argument("--no-browser", action="store_true", help="only print the address")
    commands.add_parser("check", help="try the settings, files, token and commands, and change nothing")
    commands.add_parser("health", help="exit with 0 only if a running bot is connected and can save")
    ignore_parser = commands.add_parser("ignore-match", help="stop reporting matches that can't be loaded")
    ignore_parser.add_argument("match_ids", type=int, nargs="+", metavar="ID")
    backup_parser = commands.add_parser("backup", help="copy the database, even while people play")
    backup_parser.add_argument("file", type=Path, metavar="FILE", help="a file that doesn't exist yet")
    restore_parser = commands.add_parser(
        "restore", help="put a backup in the database's place, once the bot is stopped"
    )
    restore_parser.add_argument("file", type=Path, metavar="FILE", help="the backup, which is left as it is")
    restore_parser.add_argument(
        "--without-notes", action="store_true", help="go on though nothing says who has deleted their data since"
    )
    engine_parser = commands.add_parser("engine", help="be a computer player: a JSON request a line in, a reply out")
    engine_parser.add_argument(
        "--level", type=_normalize_cli_choice, choices=["easy", "standard", "expert"], default="standard"
    )
    return parser


def _normalize_cli_choice(text: str) -> str:
    return text.strip().lower()


def _parse_port(text: str) -> int:
    if not text.strip().isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)


# Each command imports its own dependencies, so that none pays the import time of another's.


def _run_engine_protocol(level: str) -> None:
    from hearts.computers.protocol import iter_engine_responses
    from hearts.options import Level

    for reply in iter_engine_responses(Level(level), sys.stdin.buffer):
        print(reply, flush=True)


def _run_operator_command(arguments: argparse.Namespace) -> None:
    from bot.app.logs import set_up_logging
    from bot.runtime.errors import StartupError
    from data.database import StorageError

    os.umask(0o077)  # Every file that the bot creates is private to its user.
    set_up_logging()
    try:
        asyncio.run(_dispatch_cli_command(arguments))
    except (StartupError, StorageError) as error:
        sys.exit(str(error))
    except BrokenPipeError:  # The reader has closed the pipe, as `hearts check | head` does.
        sys.exit(1)
    except Exception:
        logging.exception("The bot has failed")  # The default traceback would not redact tokens and cards.
        sys.exit(1)


async def _dispatch_cli_command(arguments: argparse.Namespace) -> None:
    from bot.app.logs import set_log_level
    from bot.app.settings import load_settings
    from data.backup import create_backup

    settings = load_settings()
    set_log_level(settings.log_level)
    if arguments.command == "health":
        _report_health(settings.database)
        return
    if arguments.command == "ignore-match":
        _ignore_corrupt_matches(settings.database, arguments.match_ids)
        return
    if arguments.command == "backup":
        await create_backup(settings.database, arguments.file)
        print(f"Copied {settings.database.absolute()} to {arguments.file.absolute()}")
        return
    if arguments.command == "restore":
        await _restore_backup(settings.database, arguments.file, arguments.without_notes)
        return

    from bot.app import check, launch

    match arguments.command:
        case "check":
            await check.run_installation_checks(settings)
        case "run" | None if arguments.command or settings.token or not (os.isatty(0) and os.isatty(1)):
            await launch.run_until_signal(launch.run_bot(settings))
        case command:
            if command is None:
                print("DISCORD_TOKEN isn't set, so this is the playground and not Discord.", flush=True)
            await launch.run_until_signal(launch.run_demo(settings, arguments.port, not arguments.no_browser))


def _report_health(database_path: Path) -> None:
    from bot.app.health import HealthStatus, read_health_status
    from bot.app.status import StatusTimestampStore
    from bot.runtime.errors import StartupError

    health = read_health_status(StatusTimestampStore(database_path))
    message = health.value.format(database=database_path.absolute())
    if health is not HealthStatus.HEALTHY:
        raise StartupError(message)
    print(message)


def _ignore_corrupt_matches(database_path: Path, match_ids: list[int]) -> None:
    from bot.app.problems import build_ignored_match_key
    from bot.app.status import StatusTimestampStore
    from bot.runtime.errors import StartupError
    from data.match_check import find_corrupt_matches

    if unknown_ids := set(match_ids).difference(find_corrupt_matches(database_path)):
        raise StartupError(f"No damaged match has the id {min(unknown_ids)}. `hearts check` lists those that are.")
    status = StatusTimestampStore(database_path)
    if not status.directory.is_dir():  # If root created it, the bot's user could not write to it.
        raise StartupError(f"{status.directory} doesn't exist yet. Start the bot, and run this again.")
    if not all(status.set_timestamp(build_ignored_match_key(match_id), time.time()) for match_id in match_ids):
        raise StartupError(f"{status.directory} can't be written. Run this as the bot's user.")
    print("They won't be reported again. Nothing has been deleted.")


async def _restore_backup(database_path: Path, backup_path: Path, without_journal: bool) -> None:
    from data.restore import get_restore_target, restore_backup

    database_path = get_restore_target(database_path, backup_path)
    previous_copy_path, is_journal_applied = await restore_backup(database_path, backup_path, without_journal)
    print(f"Restored {database_path.absolute()} from {backup_path.absolute()}")
    if previous_copy_path:
        print(f"What was there is set aside as {previous_copy_path}")
    if is_journal_applied:
        print("People who have since deleted their data stay deleted, and nobody gets a second daily attempt.")
    else:
        print("Anyone who deleted their data after the latest backup in that folder is back, and must do so again.")
    print("You can start the bot.")
