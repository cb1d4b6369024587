"""The bot's only source of time, which tests can replace."""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol

MAX_CLOCK_SKEW_SECONDS = 5  # The tolerated difference from Discord's clock, which reports whole seconds.


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    is_synchronized = False  # Whether a response from Discord has confirmed the time.

    def now(self) -> float:
        """Return the system's Unix time, which can jump backwards or forwards."""
        return time.time()

    def monotonic(self) -> float:
        """Return the seconds since an arbitrary origin. A change of the system clock does not affect it."""
        return time.monotonic()

    def call_at(self, timestamp: float, callback: Callable[[], object]) -> Timer:
        """Schedule `callback` for `timestamp`. The delay is computed now, so later clock changes do not affect it."""
        return asyncio.get_running_loop().call_later(max(0, timestamp - self.now()), callback)


class DiscordClock(Clock):
    """A clock that follows the `Date` headers of Discord's responses, and monotonic time between them.

    After the first response it ignores the system clock, which could close a day or start a tournament early.
    """

    _monotonic_offset = 0.0

    def now(self) -> float:
        return self.monotonic() + self._monotonic_offset if self.is_synchronized else super().now()

    def synchronize_time(self, timestamp: float, latency_seconds: float) -> None:
        """Correct the clock, given that Discord's read `timestamp` within the last `latency_seconds`."""
        monotonic_now, now = self.monotonic(), self.now()
        if not now - latency_seconds - MAX_CLOCK_SKEW_SECONDS <= timestamp <= now + MAX_CLOCK_SKEW_SECONDS:
            self._monotonic_offset = timestamp - monotonic_now
        elif not self.is_synchronized:
            self._monotonic_offset = now - monotonic_now
        self.is_synchronized = True


class ResettableTimer:
    """A one-shot timer that calls `callback`, and can be rescheduled or cancelled."""

    def __init__(self, clock: Clock, callback: Callable[[], object]) -> None:
        self._clock, self._callback = clock, callback
        self._timer: Timer | None = None

    @property
    def is_set(self) -> bool:
        return self._timer is not None

    def set_deadline(self, timestamp: float | None) -> None:
        if self._timer:
            self._timer.cancel()
        # Add 1 ms, because the event loop may fire slightly early and the callback would then find nothing due.
        self._timer = None if timestamp is None else self._clock.call_at(timestamp + 0.001, self._on_timeout)

    def _on_timeout(self) -> None:
        self._timer = None
        self._callback()
