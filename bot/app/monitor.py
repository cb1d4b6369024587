"""The running bot's health checks, whose results go to the heartbeat and the owner's alerts."""

import asyncio
import logging
import time
from math import inf

from bot.app import problems
from bot.app.alerts import DOWNTIME_END_KEY, DOWNTIME_START_KEY, OwnerAlerts
from bot.app.client import HeartsBot
from bot.app.health import HealthStatus, write_heartbeat_file
from bot.app.problems import HealthProblem
from bot.app.status import StatusTimestampStore
from data import backup_directory
from hearts.durations import HOUR

log = logging.getLogger(__name__)
POLL_SECONDS, CHECK_INTERVAL_SECONDS = 1, 10
SAVE_FAILURE_GRACE_SECONDS = 60
MAX_UNREPORTED_DOWNTIME_SECONDS = HOUR
_LAST_ONLINE_KEY = "online"


class HealthMonitor:
    def __init__(self, bot: HeartsBot) -> None:
        self._bot, self._db, self._clock = bot, bot.services.db, bot.services.clock
        self._status_store = StatusTimestampStore(self._db.path)
        self._saved_at = self._clock.monotonic()
        self._backup_error: str | None = None
        self._is_backup_result_known = False
        self.alerts = OwnerAlerts(bot, self._status_store, self._clock)

    async def run_forever(self) -> None:
        """Run until cancelled. Checks repeat at a fixed interval, and when the connection opens or closes."""
        checked_at, was_connected = -inf, False
        try:
            while True:
                if self._bot.is_connected != was_connected or time.monotonic() >= checked_at + CHECK_INTERVAL_SECONDS:
                    checked_at, was_connected = time.monotonic(), self._bot.is_connected
                    try:
                        await self._run_checks()
                    except Exception:  # A faulty check must not stop play.
                        log.exception("A health check raised an exception")
                    # In the background, so that a slow request does not delay the heartbeat.
                    self._bot.services.workers.spawn_task(self.alerts.send_due_alerts())
                await asyncio.sleep(POLL_SECONDS)
        finally:
            write_heartbeat_file(self._status_store, HealthStatus.NOT_RUNNING)

    def record_backup_result(self, error: str | None) -> None:
        self._backup_error, self._is_backup_result_known = error, True

    async def _run_checks(self) -> None:
        health = HealthStatus.CANNOT_SAVE
        if await self._check_database_writable():
            health = HealthStatus.HEALTHY if self._bot.is_connected else HealthStatus.DISCONNECTED
        current_problems = self.alerts.problems
        if health is HealthStatus.HEALTHY:
            current_problems[HealthProblem.STOPPED] = None
        current_problems[HealthProblem.DISK] = problems.check_disk_space(self._db.path)
        if (tables := self._bot.services.tables).has_resumed:
            current_problems[HealthProblem.MATCHES] = problems.check_corrupt_matches(
                self._db.path, tables.corrupt_match_ids
            )
        self._check_backups()
        self._check_command_registration()
        self._check_downtime()
        write_heartbeat_file(self._status_store, health)

    async def _check_database_writable(self) -> bool:
        """Save the game clock as a write test, update `Problem.SAVING`, and return whether the write succeeded."""
        if error := await self._bot.services.game_clock.save_state():
            if self._clock.monotonic() - self._saved_at >= SAVE_FAILURE_GRACE_SECONDS:
                self.alerts.problems[HealthProblem.SAVING] = (
                    f"No move can be saved in `{self._db.path}` ({error})."
                    " Free some disk space, and close any other program that has the file open."
                )
            return False
        self._saved_at = self._clock.monotonic()
        self.alerts.problems[HealthProblem.SAVING] = None
        return True

    def _check_backups(self) -> None:
        db, current_problems = self._db, self.alerts.problems
        if description := problems.check_backup_directory(db.path):
            current_problems[HealthProblem.BACKUP] = description
            self._is_backup_result_known = False  # Once the directory is repaired, only a new attempt counts.
            self._status_store.remove_timestamps(HealthProblem.BACKUP.failure_key)
        elif not self._is_backup_result_known:
            current_problems.pop(HealthProblem.BACKUP, None)
        elif self._backup_error:
            current_problems[HealthProblem.BACKUP] = (
                f"Backups fail in `{backup_directory.get_backup_directory(db.path)}` ({self._backup_error})."
                " Check that its disk works and has free space. I try again every 10 minutes."
            )
            self._status_store.set_timestamp(HealthProblem.BACKUP.failure_key, self._clock.now())
        else:
            current_problems[HealthProblem.BACKUP] = None
            self._status_store.remove_timestamps(HealthProblem.BACKUP.failure_key)

    def _check_command_registration(self) -> None:
        registration = self._bot.registration
        if registration.is_complete:
            self.alerts.problems[HealthProblem.COMMANDS] = None
            self._status_store.remove_timestamps(HealthProblem.COMMANDS.failure_key)
        elif registration.error:
            self.alerts.problems[HealthProblem.COMMANDS] = (
                f"Commands can't be registered ({registration.error}), so players may not see them."
                " Check Installation in the Developer Portal, then upgrade and restart the bot."
                " I try again every minute."
            )
            self._status_store.set_timestamp(HealthProblem.COMMANDS.failure_key, self._clock.now())

    def _check_downtime(self) -> None:
        status_store, now = self._status_store, self._clock.now()
        if self._bot.is_connected:
            if (
                now - (online_at := status_store.timestamps.get(_LAST_ONLINE_KEY, now))
                > MAX_UNREPORTED_DOWNTIME_SECONDS
            ):
                status_store.set_timestamp(DOWNTIME_START_KEY, online_at)
                status_store.set_timestamp(DOWNTIME_END_KEY, now)
            status_store.set_timestamp(_LAST_ONLINE_KEY, now)
        start, end = status_store.timestamps.get(DOWNTIME_START_KEY), status_store.timestamps.get(DOWNTIME_END_KEY)
        self.alerts.problems[HealthProblem.DOWNTIME] = None
        if start and end:
            self.alerts.problems[HealthProblem.DOWNTIME] = (
                f"The bot was offline from <t:{start:.0f}:f> to <t:{end:.0f}:f>, and is back."
                " If you didn't stop it, check its computer's power, sleep settings and network, and read its log."
            )
