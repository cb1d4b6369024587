"""The workers for one kind of job: a thread at first, then processes once they are started and ready."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from bot.runtime.tuning import trim_heap
from bot.runtime.worker_process import ProcessDiedError, WorkerProcess

log = logging.getLogger(__name__)
type WorkerHook = Callable[[], object]


class WorkerPool:
    def __init__(self, name: str, process_count: int, niceness: int, timeout_seconds: float) -> None:
        self._name, self._process_count, self._niceness, self._timeout_seconds = (
            name,
            process_count,
            niceness,
            timeout_seconds,
        )
        self._thread_executor = ThreadPoolExecutor(1, name)
        self._processes: list[WorkerProcess] = []
        self._startup_task: asyncio.Task[None] | None = None

    def start_processes(self, warm_up: WorkerHook = int, cool_down: WorkerHook = int) -> asyncio.Task[None]:
        """Start the worker processes (idempotent), and return the startup task.

        The task runs `warm_up` in each process, routes later jobs to them, and runs `cool_down` in the fallback thread.
        """
        if not self._startup_task:
            self._processes = [WorkerProcess(self._niceness, self._timeout_seconds) for _ in range(self._process_count)]
            self._startup_task = asyncio.create_task(self._initialize_processes(warm_up, cool_down))
        return self._startup_task

    async def run_job[*Arguments, T](self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        if (startup_task := self._startup_task) and startup_task.done():
            try:
                return await min(self._processes, key=lambda process: len(process.pending_jobs)).run_job(
                    function, *arguments
                )
            except ProcessDiedError:
                if self._startup_task is startup_task:
                    log.warning("A %s process has died, so a thread runs its jobs until it is replaced", self._name)
                    self._kill_processes()
        return await asyncio.get_running_loop().run_in_executor(self._thread_executor, function, *arguments)

    async def close(self) -> None:
        """Kill the processes and wait until they exit. asyncio logs a warning for one that outlives the event loop."""
        processes, startup_task = self._processes, self._startup_task
        self._thread_executor.shutdown(wait=False, cancel_futures=True)
        self._kill_processes()
        if startup_task:
            await asyncio.wait([startup_task])
        for process in processes:
            await process.wait_for_exit()

    async def _initialize_processes(self, warm_up: WorkerHook, cool_down: WorkerHook) -> None:
        with suppress(ProcessDiedError):  # The first job sent to a dead process handles the failure.
            for process in self._processes:
                await process.start_process()
                await process.run_job(warm_up)
            self._thread_executor.submit(cool_down)
            self._thread_executor.submit(trim_heap)

    def _kill_processes(self) -> None:
        if self._startup_task:
            self._startup_task.cancel()
        for process in self._processes:
            process.kill_process()
        self._processes, self._startup_task = [], None
