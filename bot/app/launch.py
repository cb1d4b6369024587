"""Startup and shutdown of the bot, on Discord or in the playground."""

import asyncio
import signal
import ssl
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any

import aiohttp
import discord
from pydantic import HttpUrl, SecretStr

from bot.app import identify_throttle
from bot.app.alerts import OwnerAlerts
from bot.app.client import HeartsBot
from bot.app.gateway_probe import GatewayProbe
from bot.app.health import HealthStatus, read_health_status
from bot.app.monitor import HealthMonitor
from bot.app.problems import HealthProblem
from bot.app.settings import ENV_FILE, TOKEN_HINT, Settings
from bot.app.status import StatusTimestampStore
from bot.delivery import discord_internals
from bot.delivery.permissions import build_invite_url
from bot.runtime.clock import Clock
from bot.runtime.errors import StartupError
from bot.runtime.tuning import reclaim_memory, tune_interpreter
from data import files, maintenance
from data.database import StorageError

LOGIN_TIMEOUT_SECONDS = 30
SHUTDOWN_STEP_TIMEOUT_SECONDS = 1  # Every displayed move is already saved.


class HostedBot(HeartsBot):
    alerts: OwnerAlerts | None = None  # The playground has no owner.

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await super().on_interaction(interaction)
        if self.alerts and interaction.type is discord.InteractionType.component:
            await self.alerts.show_undelivered_alerts(interaction)

    async def on_app_command_completion(self, interaction: discord.Interaction, _command: object) -> None:
        if self.alerts:
            await self.alerts.show_undelivered_alerts(interaction)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        await identify_throttle.wait_for_login_slot(self)
        await super().before_identify_hook(shard_id, initial=initial)

    async def close(self) -> None:
        """Disconnect, then cancel the handlers that miss the shutdown timeout, so that none outlives the database."""
        async with _apply_shutdown_timeout():
            await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()))
        if handler_tasks := discord_internals.get_event_handler_tasks():
            await asyncio.wait(handler_tasks, timeout=SHUTDOWN_STEP_TIMEOUT_SECONDS)
            for task in handler_tasks:
                task.cancel()
        async with _apply_shutdown_timeout():
            await super().close()


async def run_until_signal(coroutine: Coroutine[Any, Any, None]) -> None:
    """Run `coroutine` until it ends. SIGINT or SIGTERM cancels it at any stage, and lets it clean up."""
    loop, task = asyncio.get_running_loop(), asyncio.create_task(coroutine)
    for signal_number in (signal.SIGINT, signal.SIGTERM):  # `add_signal_handler` doesn't exist on Windows.
        signal.signal(signal_number, lambda *_: loop.call_soon_threadsafe(task.cancel))
    with suppress(asyncio.CancelledError):
        await task


async def run_bot(settings: Settings) -> None:
    files.restrict_file_permissions(ENV_FILE)
    try:
        async with _open_authenticated_bot(settings, skip_used_ids=True) as bot:
            assert bot.application_id
            print(f"Signed in as {bot.user}, with matches in {settings.database.absolute()}", flush=True)
            print(f"Invite it to a server: {build_invite_url(bot.application_id)}", flush=True)
            monitor = HealthMonitor(bot)
            bot.alerts = monitor.alerts
            await _run_until_failure(
                bot,
                settings,
                maintenance.run_database_maintenance(bot.services.db, monitor.record_backup_result),
                monitor.run_forever(),
            )
    except StorageError as error:
        with suppress(StartupError):
            await _report_fatal_error(settings, error)
        raise


async def _report_fatal_error(settings: Settings, error: StorageError) -> None:
    """Alert the owner that `error` prevents the bot from running. This uses no gateway login."""
    status_store, clock = StatusTimestampStore(settings.database), Clock()
    # A second instance must not report that the first has stopped. If the status directory is not writable, a crash
    # loop would alert at every start.
    if read_health_status(status_store) is HealthStatus.NOT_RUNNING and status_store.set_timestamp(
        HealthProblem.STOPPED.failure_key, clock.now()
    ):
        async with discord.Client(intents=discord.Intents(guilds=True)) as client:
            await authenticate_client(client, settings)
            alerts = OwnerAlerts(client, status_store, clock)
            alerts.problems[HealthProblem.STOPPED] = f"The bot has stopped. Run `hearts check`.\n```\n{error}\n```"
            await alerts.send_due_alerts()


async def run_demo(settings: Settings, port: int, open_browser: bool) -> None:
    from bot.playground import serve_playground  # Lazy import: production needs no web server in memory.

    database_path = files.get_playground_database_path(settings.database)
    async with AsyncExitStack() as stack:
        try:
            playground_server = await stack.enter_async_context(serve_playground(port, database_path=database_path))
        except OSError as error:
            raise StartupError(f"Port {port} can't be used ({error.strerror}). Choose another with --port.") from None
        overrides = {
            "token": SecretStr(playground_server.fake_discord.token),
            "api_url": HttpUrl(playground_server.fake_discord.api_url),
            "database": database_path,
        }
        settings = settings.model_copy(update=overrides)
        bot = await stack.enter_async_context(_open_authenticated_bot(settings, clock=playground_server.clock))
        playground_server.clock.is_busy = lambda: bot.services.workers.is_busy
        print(f"The playground is at {playground_server.url} (Ctrl+C stops it)", flush=True)
        if open_browser:
            # With some browsers, `webbrowser.open` blocks until the browser is closed.
            threading.Thread(target=webbrowser.open, args=[playground_server.url], daemon=True).start()
        await _run_until_failure(bot, settings, maintenance.run_database_maintenance(bot.services.db))


async def authenticate_client(client: discord.Client, settings: Settings) -> None:
    """Log `client` in to the REST API. Raises `StartupError` on failure.

    This does not count towards Discord's daily login limit, which applies to gateway connections.
    """
    if settings.api_url:  # Send every request to the fake Discord, and none to the real hosts.
        discord_internals.set_api_url(str(settings.api_url))
    async with translate_startup_errors(settings), asyncio.timeout(LOGIN_TIMEOUT_SECONDS):
        await client.login(settings.require_token())
    if client.application and client.application.interactions_endpoint_url:
        raise StartupError(
            "Discord sends this application's commands to a web address, so the bot would never hear them."
            " Clear Interactions Endpoint URL in the Developer Portal, under General Information."
        )


@asynccontextmanager
async def translate_startup_errors(settings: Settings) -> AsyncIterator[None]:
    try:
        yield
    except discord.LoginFailure:
        raise StartupError(f"Discord refused the token in DISCORD_TOKEN. {TOKEN_HINT}.") from None
    except discord.ConnectionClosed as close_error:
        raise StartupError(
            f"Discord closed the connection for good (code {close_error.code}). Has DISCORD_TOKEN been reset?"
            " `hearts check` will tell."
        ) from None
    except ssl.SSLCertVerificationError:
        raise StartupError(f"Discord's certificate can't be checked. {_format_certificate_hint()}") from None
    except (OSError, aiohttp.ClientError, discord.HTTPException, discord.GatewayNotFound) as error:
        cause = f"status {error.status}" if isinstance(error, discord.HTTPException) else type(error).__name__
        remedy = "HEARTS_API_URL" if settings.api_url else "the network"
        raise StartupError(f"Discord can't be reached to try DISCORD_TOKEN ({cause}). Check {remedy}.") from None


def _format_certificate_hint() -> str:
    if sys.platform == "darwin":
        directory = f"Applications > Python {sys.version_info.major}.{sys.version_info.minor}"
        return f"Python from python.org comes without certificates: open Install Certificates.command in {directory}."
    return "Check the computer's date, and that its certificates are installed (the package ca-certificates on Linux)."


@asynccontextmanager
async def _open_authenticated_bot(
    settings: Settings, skip_used_ids: bool = False, clock: Clock | None = None
) -> AsyncIterator[HostedBot]:
    """Open the database and yield a bot that is authenticated but not yet connected to the gateway.

    With `skip_used_ids`, even a new database skips ids, since an earlier database's buttons may still be in Discord.
    """
    settings.require_token()
    async with (
        maintenance.open_database_with_restore_journal(settings.database) as db,
        HostedBot(db, settings, clock) as bot,
    ):
        if skip_used_ids:
            db.skip_used_ids()
        bot.services.game_clock.stop_clock()  # No turn timer runs before the gateway is connected.
        bot.services.game_clock.check_connection = GatewayProbe(bot).check_connection
        bot.services.workers.can_start_processes = True
        tune_interpreter()
        await authenticate_client(bot, settings)
        yield bot


async def _run_until_failure(bot: HeartsBot, settings: Settings, *extra_jobs: Coroutine[Any, Any, None]) -> None:
    """Run the gateway connection, the load monitor and `extra_jobs` until one ends, and raise its error."""

    async def connect_gateway() -> None:
        async with translate_startup_errors(settings):
            await bot.connect()

    load = bot.services.load
    background_jobs = (
        load.run_forever(bot.services.game_clock.add_downtime),
        reclaim_memory(lambda: load.is_idle and not load.is_at_capacity),
    )
    tasks = [asyncio.create_task(job) for job in (connect_gateway(), *background_jobs, *extra_jobs)]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


@asynccontextmanager
async def _apply_shutdown_timeout() -> AsyncIterator[None]:
    with suppress(TimeoutError):
        async with asyncio.timeout(SHUTDOWN_STEP_TIMEOUT_SECONDS):
            yield
