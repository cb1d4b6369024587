"""Soak test: play many consecutive matches to detect resource leaks."""

import asyncio
import re
import signal
import sqlite3
import sys
from contextlib import closing
from typing import NamedTuple

from tools.load.load_generator import LoadGenerator, create_simulated_users, open_load_test_environment
from tools.load.process import BotProcess, wait_until
from tools.load.report import LoadTestReport
from tools.load.simulated_table import ClientProfile, SimulatedTable

NO_DELAY_CLIENT_PROFILE = ClientProfile(tap_interval_seconds=0, speed="off", hand_count=1)
PEOPLE_PER_TABLE = (4, *[1] * 19)  # A four-person match renders ten times as many images.
HEAP_SAMPLE_COUNT = 10
CLEANUP_WAIT_SECONDS = 125  # Time by which the bot has evicted every finished table.


class HeapStats(NamedTuple):
    task_count: int
    table_count: int
    allocated_blocks: int  # From `sys.getallocatedblocks`.
    memory_mb: float


async def run_soak_test(report: LoadTestReport, matches: int, tables: int) -> None:
    """Play single-hand matches as fast as the bot allows, each with new users, and report leaks."""
    report.print_heading(f"{matches:,} matches of one hand, {tables} at a time")
    async with open_load_test_environment() as (fake_discord, working_directory):
        load_generator, match_numbers, heap_samples = (
            LoadGenerator(fake_discord, tables, NO_DELAY_CLIENT_PROFILE, PEOPLE_PER_TABLE),
            iter(range(1, matches + 1)),
            {},
        )

        async def play_remaining_matches(table: SimulatedTable) -> None:
            for match_number in match_numbers:
                if match_number % max(matches // HEAP_SAMPLE_COUNT, 1) == 0:
                    heap_samples[match_number] = stats = await _request_heap_stats(bot_process)
                    print(f"  At match {match_number:,}: {stats}", flush=True)
                table.people = create_simulated_users(fake_discord, len(table.people))
                await table.play_match()

        async with BotProcess(
            fake_discord, working_directory, (sys.executable, "-m", "tools.load.heap_stats", "run")
        ) as bot_process:
            await asyncio.sleep(3)
            print(f"  Idle: {(initial_stats := await _request_heap_stats(bot_process, collect_garbage=True))}")
            await asyncio.gather(*map(play_remaining_matches, load_generator.tables))
            await asyncio.sleep(CLEANUP_WAIT_SECONDS)
            print(f"  Idle: {(final_stats := await _request_heap_stats(bot_process, collect_garbage=True))}")
        audit_result = await load_generator.auditor.audit_database(bot_process.database_path)
        first_half_peak_mb, overall_peak_mb = (
            max(sample.memory_mb for sampled_at, sample in heap_samples.items() if sampled_at <= end)
            for end in (matches / 2, matches)
        )
        report.print_metric(
            "Growth in memory over the second half", 100 * (overall_peak_mb / first_half_peak_mb - 1), "%", max_value=5
        )
        report.print_metric("Tasks left over", final_stats.task_count - initial_stats.task_count, max_value=0)
        report.print_metric("Tables left in memory", final_stats.table_count, max_value=0)
        report.print_metric(
            "Objects left over, for each match",
            (final_stats.allocated_blocks - initial_stats.allocated_blocks) / matches,
        )
        report.print_metric(f"Moves lost, of {audit_result.shown_count:,} shown", audit_result.lost_count, max_value=0)
        report.print_metric("Matches unfinished", audit_result.unfinished_count, max_value=0)
        report.print_logged_errors(bot_process)
        with closing(sqlite3.connect(bot_process.database_path)) as db:
            [(hand_row_bytes,)] = db.execute("SELECT avg(length(deal) + length(people) + length(log)) FROM hands")
        report.print_metric("Disk for a hand's own row", hand_row_bytes, "bytes")
        report.print_metric(
            "Total disk per single-hand match", bot_process.database_path.stat().st_size / matches, "bytes"
        )


async def _request_heap_stats(bot_process: BotProcess, collect_garbage: bool = False) -> HeapStats:
    def read_logged_stats() -> list[tuple[str, ...]]:
        return re.findall(r"^heap_stats (\d+) (\d+) (\d+)\n", bot_process.log, re.MULTILINE)

    previous_count = len(read_logged_stats())
    bot_process.process.send_signal(signal.SIGUSR2 if collect_garbage else signal.SIGUSR1)
    await wait_until(lambda: len(read_logged_stats()) > previous_count)
    return HeapStats(*map(int, read_logged_stats()[-1]), round(bot_process.memory_mb))
