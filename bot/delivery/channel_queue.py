"""Schedules requests that use the bot's token: one queue per channel, and one global rate limit."""

from collections import deque
from collections.abc import Awaitable, Callable
from enum import IntEnum

from bot.runtime.clock import Clock
from bot.runtime.load_monitor import LoadMonitor
from bot.runtime.workers import WorkerManager

type ChannelJob = Callable[[], Awaitable[bool]]  # Updates one message, and returns whether it made a request.

REQUEST_INTERVAL_SECONDS = 1.5


class ChannelJobPriority(IntEnum):
    TEXT = 0
    CLEANUP = 1
    IMAGE = 2


# Of Discord's 50 requests per second, the number that may be used before a job of each priority must wait.
_MAX_REQUESTS_PER_SECOND = {ChannelJobPriority.TEXT: 42, ChannelJobPriority.CLEANUP: 36, ChannelJobPriority.IMAGE: 30}


class ChannelJobScheduler:
    def __init__(self, clock: Clock, workers: WorkerManager, load: LoadMonitor) -> None:
        self._clock, self._workers, self._load = clock, workers, load
        self._queues: dict[int, dict[ChannelJob, ChannelJobPriority]] = {}  # Only channels that are being processed.
        self._request_times: deque[float] = deque()

    def enqueue_job(self, channel_id: int, job: ChannelJob, priority: ChannelJobPriority) -> None:
        """Queue `job` for `channel_id`.

        A job is queued at most once, since it sends the newest content when it runs.
        """
        was_idle = channel_id not in self._queues
        self._queues.setdefault(channel_id, {})[job] = priority
        if was_idle:
            self._workers.spawn_task(self._process_queue(channel_id))

    async def _process_queue(self, channel_id: int) -> None:
        """Run jobs until one makes a request, then resume after `REQUEST_INTERVAL_SECONDS`. Delete an empty queue."""
        queue = self._queues[channel_id]
        try:
            while queue:
                if await self._run_next_job(queue):
                    return
            del self._queues[channel_id]
        finally:
            if self._queues.get(channel_id) is queue:
                self._clock.call_at(
                    self._clock.now() + REQUEST_INTERVAL_SECONDS,
                    lambda: self._workers.spawn_task(self._process_queue(channel_id)),
                )

    async def _run_next_job(self, queue: dict[ChannelJob, ChannelJobPriority]) -> bool:
        """Run the highest-priority job in `queue`, if the rate limit allows.

        Return whether the channel must now wait, because the job made a request or was not allowed to run.
        """
        job = min(queue, key=queue.__getitem__)
        if not self._can_send_request(queue[job]):
            return True
        del queue[job]
        self._request_times.append(now := self._clock.monotonic())
        made_request = await job()
        if not made_request and now in self._request_times:
            self._request_times.remove(now)
        return made_request

    def _can_send_request(self, priority: ChannelJobPriority) -> bool:
        while self._request_times and self._request_times[0] <= self._clock.monotonic() - 1:
            self._request_times.popleft()
        if priority == ChannelJobPriority.IMAGE and not self._load.is_idle:
            return False  # Panels take priority under load.
        return len(self._request_times) < _MAX_REQUESTS_PER_SECOND[priority]
