"""A fake clock that advances only when a test advances it."""

import contextvars
import heapq
import itertools
from dataclasses import dataclass, field

from bot.runtime.clock import Clock


@dataclass(order=True)
class ScheduledTimer:
    due_at: float
    sequence_number: int
    callback: object = field(compare=False)
    context: contextvars.Context = field(compare=False)
    cancelled: bool = field(default=False, compare=False)

    def cancel(self):
        self.cancelled = True


class FakeClock(Clock):
    def __init__(self, monotonic):
        self.monotonic = monotonic
        self.offset_seconds = 0  # Wall-clock offset. A test sets it to simulate a system clock change.
        self._timers, self._sequence = [], itertools.count()

    def now(self):
        return self.monotonic() + self.offset_seconds

    def call_at(self, timestamp, callback):
        timer = ScheduledTimer(
            timestamp - self.offset_seconds, next(self._sequence), callback, contextvars.copy_context()
        )
        heapq.heappush(self._timers, timer)
        return timer

    async def advance_time(self, seconds, advance, wait_until_idle):
        """Advance the clock by `seconds`, firing each due timer in order.

        `advance(seconds)` advances the time source that `monotonic` reads. `wait_until_idle()` is awaited after each
        timer, and returns when the bot has no pending work.
        """
        end_time = self.monotonic() + seconds
        while self._timers and self._timers[0].due_at <= end_time:
            timer = heapq.heappop(self._timers)
            if not timer.cancelled:
                await advance(max(0, timer.due_at - self.monotonic()))
                timer.context.run(timer.callback)
                await wait_until_idle()
        await advance(max(0, end_time - self.monotonic()))
