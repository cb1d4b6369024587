"""The monotonic game clock for turn deadlines. It runs only while a tap could be received and saved."""

from collections.abc import Callable, Coroutine, Set
from enum import Enum, auto
from typing import Any

from bot.runtime.clock import Clock
from data import game_clock
from data.database import Database, StorageError
from data.game_clock import ServerOutages

JITTER_SECONDS = 0.5  # The system and monotonic clocks are read at slightly different times.


class ClockStopReason(Enum):
    DISCONNECTED = auto()
    CANNOT_SAVE = auto()


class GameClock:
    """A clock that started equal to the system clock, and lags it by `get_downtime()` seconds.

    A table stores the total downtime at which its deadlines were last set, and any later downtime extends them. With a
    `server_id` argument, a method also excludes the time during which that server was unavailable.
    """

    def __init__(self, clock: Clock, db: Database) -> None:
        self._clock, self._db = clock, db
        self._base_time = clock.now()
        self._running_since: float | None = clock.monotonic()
        self._stop_reasons: set[ClockStopReason] = set()
        self._downtime = 0.0
        self._outages: dict[int, ServerOutages] = {}
        self._saved_outages: dict[int, ServerOutages] = {}
        self.resume_listeners: list[Callable[[], None]] = []  # Called when the global clock or a server's restarts.
        # Calls `stop_clock` if the gateway does not respond.
        self.check_connection: Callable[[], Coroutine[Any, Any, None]] | None = None

    @property
    def is_running(self) -> bool:
        return self._running_since is not None

    def is_server_available(self, server_id: int | None) -> bool:
        return self._get_outages(server_id).started_at is None

    def is_running_in_server(self, server_id: int | None) -> bool:
        return self.is_running and self.is_server_available(server_id)

    def now(self, server_id: int | None = None) -> float:
        now = self._base_time + (0 if self._running_since is None else self._clock.monotonic() - self._running_since)
        return now - self._get_outages(server_id).get_total_seconds(now)

    def get_downtime(self, server_id: int | None = None) -> float:
        """Return the total downtime in seconds, plus any amount by which the system clock has been set ahead."""
        downtime = self._clock.now() - self.now()
        if abs(downtime - self._downtime) > JITTER_SECONDS:
            self._downtime = downtime
        return self._downtime + self._get_outages(server_id).get_total_seconds(self.now())

    def add_downtime(self, seconds: float) -> None:
        """Count the last `seconds` as downtime, but none from before the clock last started."""
        if self._running_since is not None:
            self._running_since = min(self._running_since + seconds, self._clock.monotonic())

    def stop_clock(self, reason: ClockStopReason = ClockStopReason.DISCONNECTED) -> None:
        self._stop_reasons.add(reason)
        self._base_time, self._running_since = self.now(), None

    def start_clock(self, reason: ClockStopReason = ClockStopReason.DISCONNECTED) -> None:
        """Clear `reason`, and restart the clock unless another reason remains."""
        self._stop_reasons.discard(reason)
        if not (self._stop_reasons or self.is_running):
            self._running_since = self._clock.monotonic()
            self._notify_resumed()

    async def set_unavailable_servers(self, server_ids: Set[int]) -> None:
        """Stop the clock of each of `server_ids`, and restart every other server's."""
        now, stopped_ids = (
            self.now(),
            {server_id for server_id in self._outages if not self.is_server_available(server_id)},
        )
        for server_id in server_ids ^ stopped_ids:
            seconds = self._get_outages(server_id).get_total_seconds(now)
            self._outages[server_id] = ServerOutages(seconds, now if server_id in server_ids else None)
        if stopped_ids - server_ids:
            self._notify_resumed()
        if server_ids != stopped_ids:
            await self.save_state()

    async def load_state(self) -> None:
        """Resume from the clock value and server outages that were last saved."""
        if (stored_time := await game_clock.fetch_game_clock_time(self._db)) is not None:
            self._base_time += stored_time - self.now()
        self._saved_outages = await game_clock.load_server_outages(self._db)
        self._outages = dict(self._saved_outages)

    async def save_state(self) -> StorageError | None:
        """Save the clock value, or else return the error and stop the clock until a later call succeeds.

        After a crash, the time since the last save counts as downtime.
        """
        changed_outages = dict(self._outages.items() - self._saved_outages.items())
        try:
            await game_clock.save_game_clock(self._db, self.now(), changed_outages)
        except StorageError as error:
            self.stop_clock(ClockStopReason.CANNOT_SAVE)
            return error
        self._saved_outages |= changed_outages
        self.start_clock(ClockStopReason.CANNOT_SAVE)
        return None

    def _get_outages(self, server_id: int | None) -> ServerOutages:
        return self._outages.get(server_id or 0) or ServerOutages()

    def _notify_resumed(self) -> None:
        for listener in self.resume_listeners:
            listener()
