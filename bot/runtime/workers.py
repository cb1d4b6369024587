"""Background tasks and worker pools. Jobs take and return picklable values, so a thread or a process can run them."""

import asyncio
import logging
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextlib import nullcontext
from enum import Enum
from typing import Any

from bot.runtime.worker_pool import WorkerHook, WorkerPool
from hearts.computers.expert import network

log = logging.getLogger(__name__)

BURST_IMAGE_COUNT, BURST_WINDOW_SECONDS = 60, 4  # This many images within this window are a burst.
SHORT_TIMEOUT_SECONDS, LONG_TIMEOUT_SECONDS = 15, 60  # Per job. A process's first includes its startup.
MAX_RENDER_PROCESSES = 3  # The event loop could not keep more of them busy.


class WorkerJobPriority(Enum):
    URGENT = "urgent"  # Milliseconds of work, which a table is waiting for.
    SLOW = "slow"  # Up to seconds of work, run in a process: a thread would slow every table down.
    RARE = "rare"  # Seconds of work, too infrequent to justify a process's memory.


class WorkerManager:
    def __init__(self, warm_up: WorkerHook, cool_down: WorkerHook) -> None:
        """`warm_up` runs in each new render process, and `cool_down` in the render thread that they replace."""
        self._render_hooks = warm_up, cool_down
        render_process_count = min(max((os.cpu_count() or 1) - 1, 1), MAX_RENDER_PROCESSES)
        self._render_pool = WorkerPool("draw", render_process_count, niceness=0, timeout_seconds=SHORT_TIMEOUT_SECONDS)
        self._low_priority_slots = asyncio.Semaphore(render_process_count + 1)
        self._urgent_pool = WorkerPool("urgent", 1, niceness=2, timeout_seconds=SHORT_TIMEOUT_SECONDS)
        self._slow_pool = WorkerPool("slow", 1, niceness=12, timeout_seconds=LONG_TIMEOUT_SECONDS)
        self._tasks: set[asyncio.Task[object]] = set()
        self._render_times: deque[float] = deque(maxlen=BURST_IMAGE_COUNT)
        self._is_closed = False
        self.can_start_processes = False  # During a burst. A few tables need only threads, which use less memory.

    @property
    def is_busy(self) -> bool:
        return bool(self._tasks)

    @property
    def is_in_render_burst(self) -> bool:
        return (
            len(self._render_times) == BURST_IMAGE_COUNT
            and self._render_times[0] > time.monotonic() - BURST_WINDOW_SECONDS
        )

    def spawn_task(self, job: Coroutine[Any, Any, object]) -> None:
        """Run `job` as a background task. An exception is logged, and affects no other task."""
        if self._is_closed:
            job.close()
            return
        task = asyncio.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(self._on_task_done)

    async def run_render_job[*Arguments, T](
        self, function: Callable[[*Arguments], T], *arguments: *Arguments, can_wait: bool = False
    ) -> T:
        """Return `function(*arguments)`, run in the render pool.

        Jobs with `can_wait` enter the queue a few at a time, so that other jobs overtake them.
        """
        self._render_times.append(time.monotonic())
        if self.can_start_processes and self.is_in_render_burst:
            self._render_pool.start_processes(*self._render_hooks)
            self._urgent_pool.start_processes(network.load_bundled_neural_network)
        async with self._low_priority_slots if can_wait else nullcontext():
            return await self._render_pool.run_job(function, *arguments)

    async def run_job[T](self, job: Callable[[], T], priority: WorkerJobPriority) -> T:
        match priority:
            case WorkerJobPriority.URGENT:
                return await self._urgent_pool.run_job(job)
            case WorkerJobPriority.SLOW:
                await asyncio.wait([self._slow_pool.start_processes()])
                return await self._slow_pool.run_job(job)
            case WorkerJobPriority.RARE:
                return await _run_in_daemon_thread(job)

    async def close(self) -> None:
        self._is_closed = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*(pool.close() for pool in (self._render_pool, self._urgent_pool, self._slow_pool)))
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _on_task_done(self, task: asyncio.Task[object]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A background job failed", exc_info=error)


async def _run_in_daemon_thread[T](job: Callable[[], T]) -> T:
    """Run `job` in a new daemon thread, which, unlike a pool's thread, never delays the process's exit."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run_job() -> None:
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run_job, name="rare", daemon=True).start()
    return await asyncio.wrap_future(future)
