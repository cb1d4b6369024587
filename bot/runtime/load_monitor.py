"""Load shedding. Each rule is one member of `LoadMonitor`, and all depend on how long work has been waiting."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from itertools import islice
from statistics import median
from weakref import WeakKeyDictionary

from bot.runtime.clock import Clock

# The wait times at which the load is 1. A request's includes its round trip to Discord.
IMAGE_WAIT_SECONDS, REQUEST_WAIT_SECONDS, TAP_WAIT_SECONDS, LOOP_LAG_SECONDS = 0.15, 0.55, 0.04, 0.02
MIN_JOB_COUNT = 8  # Fewer jobs are one table's burst or one message's failure, which shedding would not help.
MAX_IDLE_IMAGES = 4  # A table of four requests this many at once.
SAMPLE_INTERVAL_SECONDS, SAMPLE_COUNT = 0.15, 5
STALL_SECONDS = 1  # A stall, a frame or a queued tap that takes longer is refunded to the turn clock.
TEXT_MODE_SECONDS = 20
RESTORE_INTERVAL_SECONDS = 0.2
MAX_TEXT_PANELS = 20
MAX_CONCURRENT_TAPS = 12
TAP_SLOT_SECONDS = 0.25  # A handler that takes longer is waiting for something else, and releases its slot.


class InFlightJobs:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._start_times: dict[object, float] = {}  # Oldest first.

    def __len__(self) -> int:
        return len(self._start_times)

    @contextmanager
    def track_job(self) -> Iterator[None]:
        self._start_times[key := object()] = self._clock.monotonic()
        try:
            yield
        finally:
            del self._start_times[key]

    @property
    def median_age(self) -> float:
        """The age in seconds of the median in-flight job, or 0 with fewer than `MIN_JOB_COUNT` jobs."""
        if len(self) < MIN_JOB_COUNT:
            return 0
        return self._clock.monotonic() - next(islice(self._start_times.values(), len(self) // 2, None))


class LoadMonitor:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.images, self.requests, self.taps = InFlightJobs(clock), InFlightJobs(clock), InFlightJobs(clock)
        self._tap_slots = asyncio.Semaphore(MAX_CONCURRENT_TAPS)
        self._loop_lags = deque([0.0] * SAMPLE_COUNT, SAMPLE_COUNT)
        self._load_samples = deque([0.0] * SAMPLE_COUNT, SAMPLE_COUNT)
        self._text_until: WeakKeyDictionary[object, float] = WeakKeyDictionary()  # By panel, in monotonic time.
        self._next_restore_at = 0.0

    @asynccontextmanager
    async def acquire_tap_slot(self) -> AsyncIterator[None]:
        """Limit concurrent handlers, so that the event loop can still acknowledge new taps in time."""
        with self.taps.track_job():
            await self._tap_slots.acquire()
        with ExitStack() as slot:
            slot.callback(self._tap_slots.release)
            slot.callback(asyncio.get_running_loop().call_later(TAP_SLOT_SECONDS, slot.close).cancel)
            yield

    @property
    def is_idle(self) -> bool:
        """Whether optional work may run: public images, WebP encoding and animation."""
        return len(self.images) <= MAX_IDLE_IMAGES and max(self._load_samples) <= 1

    @property
    def is_overloaded(self) -> bool:
        """Whether to defer frames that request no move. It ignores a spike, and ends as soon as no work waits."""
        return median(self._load_samples) > 1 and self._compute_load() > 1

    def should_use_text_only(self, panel: object) -> bool:
        """Return whether the next frame of `panel` is text-only, as it is once the load exceeds 2.

        Panels return to images one at a time, since all at once would overload the bot again.
        """
        now, text_until = self._clock.monotonic(), self._text_until.get(panel)
        if text_until is None:
            if self.is_overloaded and self._compute_load() > 2:
                self._text_until[panel] = now + TEXT_MODE_SECONDS
        elif now >= max(text_until, self._next_restore_at) and max(self._load_samples) <= 1:
            self._next_restore_at = now + RESTORE_INTERVAL_SECONDS
            del self._text_until[panel]
        return panel in self._text_until

    @property
    def is_at_capacity(self) -> bool:
        """Whether to refuse new tables, because at least `MAX_TEXT_PANELS` panels have just become text-only."""
        now = self._clock.monotonic()
        return sum(text_until > now for text_until in self._text_until.values()) >= MAX_TEXT_PANELS

    def add_sample(self, loop_lag: float) -> None:
        self._loop_lags.append(loop_lag)
        self._load_samples.append(self._compute_load())

    async def run_forever(self, on_stall: Callable[[float], None]) -> None:
        """Sample the load until cancelled. Call `on_stall(lag)` when the event loop's lag exceeds `STALL_SECONDS`."""
        loop = asyncio.get_running_loop()
        while True:
            expected_at = loop.time() + SAMPLE_INTERVAL_SECONDS
            await asyncio.sleep(SAMPLE_INTERVAL_SECONDS)
            lag, job_count = loop.time() - expected_at, len(self.images) + len(self.requests) + len(self.taps)
            self.add_sample(lag if job_count >= MIN_JOB_COUNT else 0)
            if lag > STALL_SECONDS:
                on_stall(lag)

    def _compute_load(self) -> float:
        return max(
            self.images.median_age / IMAGE_WAIT_SECONDS,
            self.requests.median_age / REQUEST_WAIT_SECONDS,
            self.taps.median_age / TAP_WAIT_SECONDS,
            min(self._loop_lags[-1], median(self._loop_lags)) / LOOP_LAG_SECONDS,
        )
