"""Timers and locks for stored values that have a next deadline: tables and tournaments."""

import logging
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any

from bot.runtime.clock import Clock, ResettableTimer
from bot.runtime.locks import KeyedLock
from data.database import StorageError

log = logging.getLogger(__name__)
RETRY_DELAY_SECONDS = 5

type SpawnTask = Callable[[Coroutine[Any, Any, object]], None]


class DeadlineScheduler:
    """Calls `advance(key)` at the key's deadline, while holding `locks[key]`.

    `advance` derives what is due from the stored value and schedules the next deadline, so an early or repeated call
    is harmless. A key with no timer and no lock holder uses no memory.
    """

    def __init__(
        self, label: str, clock: Clock, spawn_task: SpawnTask, advance: Callable[[int], Awaitable[None]]
    ) -> None:
        self._label, self._clock, self._spawn_task, self._callback = label, clock, spawn_task, advance
        self._timers: dict[int, ResettableTimer] = {}
        self._queued_keys: set[int] = set()
        self.locks = KeyedLock()

    def set_deadline(self, key: int, deadline: float | None) -> None:
        """Replace the key's timer. A `deadline` of None cancels it, and one in the past wakes the key at once."""
        if timer := self._timers.pop(key, None):
            timer.set_deadline(None)
        if deadline is None:
            return
        if deadline <= self._clock.now():
            self.wake_key(key)
        else:
            self._timers[key] = ResettableTimer(self._clock, partial(self.wake_key, key))
            self._timers[key].set_deadline(deadline)

    def schedule_retry(self, key: int) -> None:
        self.set_deadline(key, self._clock.now() + RETRY_DELAY_SECONDS)

    def wake_key(self, key: int) -> None:
        """Queue a call of `advance(key)`, unless one is queued already."""
        if key not in self._queued_keys:
            self._queued_keys.add(key)
            self._spawn_task(self._run_callback(key))

    def wake_all_keys(self) -> None:
        for key in self._timers:
            self.wake_key(key)

    def close(self) -> None:
        for key in list(self._timers):
            self.set_deadline(key, None)

    async def _run_callback(self, key: int) -> None:
        async with self.locks[key]:
            self._queued_keys.discard(key)
            try:
                await self._callback(key)
            except StorageError as error:
                log.warning("%s %s can't be saved (%s), and will be retried", self._label, key, error)
                self.schedule_retry(key)
