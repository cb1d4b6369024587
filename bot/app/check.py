"""`hearts check`: verifies every startup requirement. It is read-only, and can run while the bot runs."""

from collections.abc import AsyncIterator
from pathlib import Path
from tempfile import TemporaryDirectory

import discord

from bot.app import identify_throttle, problems
from bot.app.client import HeartsBot
from bot.app.launch import authenticate_client, translate_startup_errors
from bot.app.problems import HealthProblem
from bot.app.registration import fetch_slash_commands
from bot.app.settings import Settings
from bot.app.status import StatusTimestampStore
from bot.delivery.permissions import build_invite_url
from bot.runtime.errors import StartupError
from data.backup import check_database
from data.connection import open_database
from data.database import StorageError
from data.match_check import find_corrupt_matches

LABEL_OK, LABEL_NOTE, LABEL_ERROR = "ok", "note", "WRONG"
MISSING_BOT_SCOPE_MESSAGE = (
    "Discord's Add App button installs the commands without the bot, so shared tables won't work in those servers. Add"
    " the scope `bot` in the Developer Portal (Installation > Default Install Settings > Guild Install)."
)
type Findings = AsyncIterator[tuple[str, str]]


async def run_installation_checks(settings: Settings) -> None:
    """Print one line per finding. Raises `StartupError` if any is labelled `LABEL_ERROR`."""
    _print_check_result(
        LABEL_OK,
        f"Settings: the day turns by {settings.timezone}, and {settings.max_tables} tables may be busy at once.",
    )
    error_count = 0
    for findings in _check_database(settings), _check_disk_and_backups(settings), _check_discord_setup(settings):
        try:
            async for label, text in findings:
                _print_check_result(label, text)
                error_count += label == LABEL_ERROR
        except (StartupError, StorageError) as error:
            _print_check_result(LABEL_ERROR, str(error))
            error_count += 1
    if error_count:
        raise StartupError(f"Mend what is marked {LABEL_ERROR}, and check again.")


def _print_check_result(label: str, text: str) -> None:
    print(f"{label:6}{text}", flush=True)


async def _check_database(settings: Settings) -> Findings:
    path = settings.database.absolute()
    if summary := await check_database(path):
        yield (
            LABEL_OK,
            f"Database: {path} is sound. "
            f"Matches: {summary.match_count}, of which unfinished: {summary.unfinished_count}.",
        )
        if description := problems.check_corrupt_matches(path, find_corrupt_matches(path)):
            yield LABEL_ERROR, description
    else:
        yield LABEL_OK, f"Database: {path} will be made at the first start."


async def _check_disk_and_backups(settings: Settings) -> Findings:
    path = settings.database.resolve()
    disk_problem, backup_problem = problems.check_disk_space(path), problems.check_backup_directory(path)
    if not backup_problem and HealthProblem.BACKUP.failure_key in StatusTimestampStore(path).timestamps:
        backup_problem = "The bot's latest backup failed, and its log says why. Fix that, and restart the bot."
    yield (LABEL_ERROR, disk_problem) if disk_problem else (LABEL_OK, "Disk: there is enough free space.")
    yield (LABEL_ERROR, backup_problem) if backup_problem else (LABEL_OK, "Backups: their directory can be written.")


async def _check_discord_setup(settings: Settings) -> Findings:
    async with (
        discord.AutoShardedClient(intents=discord.Intents(guilds=True)) as client,
        translate_startup_errors(settings),
    ):
        await authenticate_client(client, settings)
        assert client.application
        yield LABEL_OK, f"Token: it is {client.user}'s. Invite the bot with {build_invite_url(client.application.id)}"
        if client.application.bot_require_code_grant:
            yield (
                LABEL_NOTE,
                "The invite link won't work until Requires OAuth2 Code Grant is off (Developer Portal, Bot).",
            )
        install_config = client.application.guild_integration_config
        if (
            install_config
            and install_config.oauth2_install_params
            and "bot" not in install_config.oauth2_install_params.scopes
        ):
            yield LABEL_NOTE, MISSING_BOT_SCOPE_MESSAGE
        if not client.application.privacy_policy_url:
            yield (
                LABEL_NOTE,
                "Discord requires a privacy policy. Link yours in the Developer Portal (General Information).",
            )

        registered_names = {
            command.name for command in await fetch_slash_commands(discord.app_commands.CommandTree(client))
        }
        if HealthProblem.COMMANDS.failure_key in StatusTimestampStore(settings.database).timestamps:
            yield (
                LABEL_ERROR,
                "The bot couldn't register its commands, and its log says why. Fix that, and restart the bot.",
            )
        elif missing_commands := [
            f"/{name}" for name in await _list_command_names(settings) if name not in registered_names
        ]:
            yield (
                LABEL_NOTE,
                f"Commands: Discord doesn't have {', '.join(missing_commands)} yet. `hearts run` registers them.",
            )
        else:
            yield LABEL_OK, f"Commands: all {len(registered_names)} are registered."

        limits = await client.fetch_session_start_limits()
        remaining_text = f"Logins: {limits.remaining} of today's {limits.total} are left"
        if delay_seconds := identify_throttle.compute_login_delay(limits):
            yield (
                LABEL_NOTE,
                f"{remaining_text}, so the next waits {delay_seconds:.0f} s. "
                "Look in the log for why the bot keeps restarting.",
            )
        else:
            yield LABEL_OK, f"{remaining_text}."


async def _list_command_names(settings: Settings) -> list[str]:
    """Return the slash commands' names, read from an unconnected bot with a temporary database."""
    with TemporaryDirectory() as temporary_directory:
        async with open_database(Path(temporary_directory, "empty.db")) as db, HeartsBot(db, settings) as bot:
            return [command.name for command in bot.tree.get_commands()]
