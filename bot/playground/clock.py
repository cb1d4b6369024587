"""A clock that can be advanced. The bot and the fake Discord share it, and treat a skip as elapsed time."""

import asyncio
import contextvars
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter

from bot.playground import state_files
from bot.runtime.clock import Clock, Timer
from hearts.durations import DAY

MAX_STEPS_PER_SKIP = 60  # A week holds 10,000 periodic job runs, which would take too long.
STEP_TIMEOUT_SECONDS = 1  # Real time allowed per step, since some work waits on this clock.
MAX_OFFSET_SECONDS = 10 * 365 * DAY  # Ahead of the system clock.
_OFFSET_ADAPTER: TypeAdapter[float] = TypeAdapter(Annotated[float, Field(ge=0, le=MAX_OFFSET_SECONDS)])


class _Timer:
    def __init__(self, clock: OffsetClock, timestamp: float, callback: Callable[[], object]) -> None:
        self._clock, self._callback, self._context = clock, callback, contextvars.copy_context()
        self.deadline = clock.monotonic() + timestamp - clock.now()  # In monotonic time.
        self._handle = self._schedule()
        clock.timers.add(self)

    def cancel(self) -> None:
        self._handle.cancel()
        self._clock.timers.discard(self)

    def reschedule(self) -> None:
        """Recompute the real delay after the clock has been advanced."""
        self._handle.cancel()
        self._handle = self._schedule()

    def _schedule(self) -> asyncio.TimerHandle:
        return asyncio.get_running_loop().call_later(
            self.deadline - self._clock.monotonic(), self._fire, context=self._context
        )

    def _fire(self) -> None:
        self._clock.timers.discard(self)
        self._callback()


class OffsetClock(Clock):
    """A clock that runs `offset_seconds` ahead of the system clock.

    The offset is saved at `path`, so that time does not go backwards on the next run.
    """

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self.offset_seconds = (state_files.load_playground_state(path, _OFFSET_ADAPTER) if path else None) or 0.0
        self.timers: set[_Timer] = set()
        self.is_busy: Callable[[], bool] = lambda: False  # Whether work started by a timer is still running.

    def now(self) -> float:
        return super().now() + self.offset_seconds

    def monotonic(self) -> float:
        return super().monotonic() + self.offset_seconds

    def call_at(self, timestamp: float, callback: Callable[[], object]) -> Timer:
        return _Timer(self, timestamp, callback)

    async def advance_time(self, seconds: float) -> None:
        """Advance by `seconds`, from timer to timer, waiting for each step's work to finish before the next."""
        target_offset = self.offset_seconds + seconds
        if self._path:  # Save first, so that after a kill the clock is ahead of every stored timestamp.
            state_files.save_playground_state(self._path, _OFFSET_ADAPTER, target_offset)
        while self.offset_seconds < target_offset:
            next_timer_delay = (
                min((timer.deadline for timer in self.timers), default=self.monotonic() + seconds) - self.monotonic()
            )
            self.offset_seconds = min(
                self.offset_seconds + max(next_timer_delay, seconds / MAX_STEPS_PER_SKIP), target_offset
            )
            for timer in self.timers:
                timer.reschedule()
            await self._wait_until_idle()

    async def _wait_until_idle(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(STEP_TIMEOUT_SECONDS):
                while True:
                    await asyncio.sleep(0.002)
                    if not self.is_busy():
                        return
