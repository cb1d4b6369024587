"""A subprocess that runs jobs sequentially, over pipes that the event loop reads directly.

The standard library's `ProcessPoolExecutor` and loky are unsuitable: both block indefinitely, at exit too, on a process
that was killed partway through a reply.
"""

import asyncio
import logging
import os
import pickle
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from bot.runtime import worker_loop
from bot.runtime.worker_loop import HEADER_BYTES

log = logging.getLogger(__name__)
PIPE_BUFFER_BYTES = 1 << 19  # Holds a few images, so that the process continues while the event loop is busy.


class ProcessDiedError(Exception):
    pass


class WorkerProcess(asyncio.SubprocessProtocol):
    def __init__(self, niceness: int, timeout_seconds: float) -> None:
        """A process that spends over `timeout_seconds` on one job is considered hung, and is killed."""
        self._niceness, self._timeout_seconds = niceness, timeout_seconds
        self._watchdog: asyncio.TimerHandle | None = None
        self._transport: asyncio.SubprocessTransport | None = None
        self._read_buffer = bytearray()
        self._exited = asyncio.Event()
        self.pending_jobs: deque[asyncio.Future[bytearray]] = deque()

    async def start_process(self) -> None:
        command = sys.executable, "-P", "-m", worker_loop.__name__, str(self._niceness)
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        try:
            self._transport, _ = await asyncio.get_running_loop().subprocess_exec(
                lambda: self, *command, stderr=None, env=environment, pipesize=PIPE_BUFFER_BYTES
            )
        except OSError:
            raise ProcessDiedError from None

    async def run_job[*Arguments, T](self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        if not self._transport or self._transport.is_closing():
            raise ProcessDiedError
        cast(asyncio.WriteTransport, self._transport.get_pipe_transport(0)).write(pickle.dumps((function, arguments)))
        self.pending_jobs.append(reply := asyncio.get_running_loop().create_future())
        if len(self.pending_jobs) == 1:
            self._reset_watchdog()
        result, error = pickle.loads(await reply)
        if error:
            raise error
        return cast(T, result)

    def kill_process(self) -> None:
        if self._transport:
            with suppress(ProcessLookupError):
                self._transport.close()
        while self.pending_jobs:
            if not (job := self.pending_jobs.popleft()).cancelled():
                job.set_exception(ProcessDiedError())
        self._reset_watchdog()

    async def wait_for_exit(self) -> None:
        if self._transport:
            await self._exited.wait()

    def process_exited(self) -> None:
        self._exited.set()

    def pipe_data_received(self, pipe: int, data: bytes) -> None:
        self._read_buffer += data
        while self.pending_jobs and len(self._read_buffer) >= (
            end := HEADER_BYTES + int.from_bytes(self._read_buffer[:HEADER_BYTES])
        ):
            if not (job := self.pending_jobs.popleft()).cancelled():
                job.set_result(self._read_buffer[HEADER_BYTES:end])
            del self._read_buffer[:end]
            self._reset_watchdog()

    def pipe_connection_lost(self, pipe: int, error: Exception | None) -> None:
        self.kill_process()

    def _reset_watchdog(self) -> None:
        if self._watchdog:
            self._watchdog.cancel()
        self._watchdog = (
            asyncio.get_running_loop().call_later(self._timeout_seconds, self._on_job_timeout)
            if self.pending_jobs
            else None
        )

    def _on_job_timeout(self) -> None:
        log.warning("A worker process has spent over %s s on one job, so it is killed", self._timeout_seconds)
        self.kill_process()
