"""Run the real bot as a subprocess."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE, STDOUT, Process
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil

from bot.fake_discord import FakeDiscord

REPOSITORY_ROOT = Path(__file__).parents[2]
HEARTS_COMMAND = (sys.executable, "-m", "bot")


def build_process_environment(**settings: str) -> dict[str, str]:
    """Return the current environment plus `settings`.

    Inherited HEARTS_* and DISCORD_* variables are dropped, so that a real token or database is never used.
    """
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("HEARTS_", "DISCORD_"))}
    return inherited | settings


async def wait_until(condition: Callable[[], object]) -> None:
    """Poll `condition` until it is true, or raise `TimeoutError` after 60 seconds.

    Use this for state that has no change notification, such as a file or a process.
    """
    async with asyncio.timeout(60):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


class BotProcess:
    """A `hearts run` subprocess connected to `fake_discord`, with its database and log in `working_directory`."""

    def __init__(
        self,
        fake_discord: FakeDiscord,
        working_directory: Path,
        command: Sequence[str] = (*HEARTS_COMMAND, "run"),
        **settings: str,
    ):
        self._fake_discord, self._working_directory, self._command = fake_discord, working_directory, command
        self.database_path, self._log_path = working_directory / "hearts.db", working_directory / "log"
        self.settings = {"DISCORD_TOKEN": fake_discord.token, "HEARTS_API_URL": fake_discord.api_url, **settings}
        if command[0] == sys.executable:
            self.settings["PYTHONPATH"] = str(REPOSITORY_ROOT)
        self.process: Process

    async def __aenter__(self) -> Self:
        try:
            await self.start()
        except BaseException:
            await self.kill()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.kill()

    async def spawn_process(self) -> None:
        with self._log_path.open("ab") as log_file:
            self.process = await asyncio.create_subprocess_exec(
                *self._command,
                cwd=self._working_directory,
                env=build_process_environment(**self.settings),
                stdin=PIPE,
                stdout=log_file,
                stderr=STDOUT,
            )

    async def start(self) -> None:
        """Spawn the process and wait until it accepts commands.

        Raises `RuntimeError` if it exits first or takes more than 60 seconds.
        """
        fake_discord, initial_login_count = self._fake_discord, self._fake_discord.metrics.login_count
        await self.spawn_process()
        ready = fake_discord.wait_until(
            lambda: (
                fake_discord.metrics.login_count > initial_login_count
                and fake_discord.is_connected
                and fake_discord.commands
            ),
            timeout_seconds=None,
        )
        tasks = asyncio.create_task(ready), asyncio.create_task(self.process.wait())
        done, pending = await asyncio.wait(tasks, timeout=60, return_when=asyncio.FIRST_COMPLETED)
        for task in pending:
            task.cancel()
        if tasks[0] not in done:
            raise RuntimeError(f"The bot process exited or was not ready within 60 s:\n{self.log}")

    async def kill(self) -> None:
        with suppress(ProcessLookupError):
            self.process.kill()
        await self.process.wait()

    async def terminate(self) -> int:
        self.process.terminate()
        return await asyncio.wait_for(self.process.wait(), 30)

    @property
    def log(self) -> str:
        return self._log_path.read_text("utf-8")

    @property
    def error_count(self) -> int:
        return self.log.count(" ERROR ")

    @property
    def process_tree(self) -> list[psutil.Process]:
        parent = psutil.Process(self.process.pid)
        return [parent, *parent.children(recursive=True)]

    @property
    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.process_tree)

    @property
    def memory_mb(self) -> float:
        """Resident memory summed over the process tree. Shared pages are counted once per process."""
        return sum(process.memory_info().rss for process in self.process_tree) / 1e6
