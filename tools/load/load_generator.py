"""Simulate many concurrent tables, and collect metrics over a measurement window."""

import asyncio
import itertools
import time
from collections.abc import AsyncIterator, Coroutine, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from bot.fake_discord import FakeDiscord, SimulatedUser
from data.connection import open_database
from hearts.options import Level
from tools.faults import FaultInjectingDiscord
from tools.load.audit import DisplayAuditor
from tools.load.process import BotProcess
from tools.load.seeding import MOVES_PER_HAND, insert_seed_match, seed_daily_deals
from tools.load.simulated_table import ClientMetrics, ClientProfile, SimulatedTable

LATENCY_SECONDS = 0.08
TABLES_PER_SERVER = 5
PEOPLE_PER_TABLE = (1, 1, 4, 1, 1, 4, 1, 1, 1, 4)  # Seven tables in ten have a single person.
AVATARS = ("fox", "bear", "cat", "frog", "owl", "panda")


@dataclass
class MeasurementWindow:
    start_time: float  # Unix time
    seconds: float
    client_metrics: ClientMetrics
    request_count: int
    rate_limited_count: int
    image_count: int
    bytes_uploaded: int
    cpu_seconds: float
    generator_cpu_seconds: float  # CPU time of the fake server and the simulated users.
    peak_memory_mb: float


@asynccontextmanager
async def open_load_test_environment(shard_count: int = 1) -> AsyncIterator[tuple[FaultInjectingDiscord, Path]]:
    with TemporaryDirectory() as working_directory:
        async with FaultInjectingDiscord(latency=LATENCY_SECONDS, rate_limits=True, shards=shard_count) as fake_discord:
            yield fake_discord, Path(working_directory)


@asynccontextmanager
async def run_in_background(*coroutines: Coroutine) -> AsyncIterator[None]:
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(coroutine) for coroutine in coroutines]
        yield
        for task in tasks:
            task.cancel()


def create_simulated_users(fake_discord: FakeDiscord, count: int) -> list[SimulatedUser]:
    indexes = range(len(fake_discord.people), len(fake_discord.people) + count)
    return [fake_discord.add_person(f"Player {index}", avatar=AVATARS[index % len(AVATARS)]) for index in indexes]


class LoadGenerator:
    """Drives many simulated tables, each in its own channel, cycling evenly through the computer levels."""

    def __init__(
        self,
        fake_discord: FakeDiscord,
        table_count: int,
        profile: ClientProfile,
        people_per_table: Sequence[int] = PEOPLE_PER_TABLE,
    ) -> None:
        self._fake_discord = fake_discord
        self.auditor = DisplayAuditor()
        self.tables: list[SimulatedTable] = []
        for index, person_count, level in zip(
            range(table_count), itertools.cycle(people_per_table), itertools.cycle(Level)
        ):
            if index % TABLES_PER_SERVER == 0:
                server = fake_discord.add_server(f"Server {index}")
            channel = fake_discord.add_channel(f"table-{index}", server)
            self.tables.append(
                SimulatedTable(
                    fake_discord,
                    channel,
                    create_simulated_users(fake_discord, person_count),
                    level.value,
                    profile,
                    self.auditor,
                )
            )
        self._set_metrics(ClientMetrics())

    async def seed_matches(self, database_path: Path) -> None:
        """Insert a match for each table, advanced to a random point in its first four hands."""
        rng = Random(0)
        async with open_database(database_path) as db:
            await seed_daily_deals(db)
            for table in self.tables:
                await insert_seed_match(db, table.channel, table.people, table.level, rng.randrange(4 * MOVES_PER_HAND))

    async def play_forever(self, ramp_up_seconds: float) -> None:
        """Play matches at every table until cancelled, staggering their starts over `ramp_up_seconds`."""

        async def play_after_delay(table: SimulatedTable, delay_seconds: float) -> None:
            await asyncio.sleep(delay_seconds)
            while True:
                await table.play_match()

        async with asyncio.TaskGroup() as group:
            for index, table in enumerate(self.tables):
                group.create_task(play_after_delay(table, ramp_up_seconds * index / len(self.tables)))

    async def collect_metrics(self, bot_process: BotProcess, seconds: int) -> MeasurementWindow:
        self._set_metrics(metrics := ClientMetrics())
        window = await measure_load_window(self._fake_discord, bot_process, seconds, metrics)
        self._set_metrics(ClientMetrics())
        return window

    def _set_metrics(self, metrics: ClientMetrics) -> None:
        self.metrics = metrics
        for table in self.tables:
            table.metrics = metrics


async def measure_load_window(
    fake_discord: FakeDiscord, bot_process: BotProcess, seconds: int, metrics: ClientMetrics
) -> MeasurementWindow:
    def read_counters() -> list:
        request_metrics = fake_discord.metrics
        rate_limited_count = sum(
            count for name, count in request_metrics.error_counts.items() if name.startswith("429")
        )
        uploads = request_metrics.files_uploaded, request_metrics.bytes_uploaded
        return [
            request_metrics.request_count,
            rate_limited_count,
            *uploads,
            bot_process.cpu_seconds,
            time.process_time(),
        ]

    start_time, initial_counters, memory_samples = time.time(), read_counters(), []
    while time.time() < start_time + seconds:
        await asyncio.sleep(1)
        memory_samples.append(bot_process.memory_mb)
    deltas = (final - initial for final, initial in zip(read_counters(), initial_counters, strict=True))
    return MeasurementWindow(start_time, time.time() - start_time, metrics, *deltas, max(memory_samples))
