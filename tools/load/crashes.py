"""Crash-recovery test: repeated SIGKILLs under load, followed by repeated SIGTERMs."""

import asyncio
import time
from contextlib import suppress
from random import Random

from bot.fake_discord import FakeDiscord
from tools.load.load_generator import LoadGenerator, open_load_test_environment, run_in_background
from tools.load.process import BotProcess
from tools.load.report import LoadTestReport
from tools.load.simulated_table import ClientProfile, SimulatedTable

FAST_CLIENT_PROFILE = ClientProfile(tap_interval_seconds=0.5, timeout_seconds=4, hand_count=1)
MAX_UPTIME_SECONDS = 2.5  # Measured from login.
SIGTERM_COUNT = 10
STARTUP_KILL_RATE = 0.1  # Fraction of kills that are sent before login.


async def run_crash_test(report: LoadTestReport, kills: int, tables: int) -> None:
    """Kill the bot at random times, and check after each kill that all displayed state is in the database."""
    report.print_heading(f"{kills} SIGKILLs, with {tables} tables tapping twice a second")
    rng, max_lost_count, stop_event = Random(0), 0, asyncio.Event()

    async def play_until_stopped(table: SimulatedTable) -> None:
        while not stop_event.is_set():
            await table.play_match()

    async with open_load_test_environment() as (fake_discord, working_directory):
        load_generator = LoadGenerator(fake_discord, tables, FAST_CLIENT_PROFILE)
        async with BotProcess(fake_discord, working_directory) as bot_process:
            play_future = asyncio.gather(*map(play_until_stopped, load_generator.tables))
            for _ in range(kills):
                await asyncio.sleep(rng.uniform(0, MAX_UPTIME_SECONDS))
                await bot_process.kill()
                max_lost_count = max(
                    max_lost_count, (await load_generator.auditor.audit_database(bot_process.database_path)).lost_count
                )
                fake_discord.metrics.login_count = 0  # Otherwise a long run would trigger the login throttle.
                await (bot_process.spawn_process() if rng.random() < STARTUP_KILL_RATE else bot_process.start())
            await bot_process.kill()
            await bot_process.start()
            stop_event.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(play_future, 180)
            await bot_process.kill()
            audit_result, match_count = (
                await load_generator.auditor.audit_database(bot_process.database_path),
                len(load_generator.auditor.frames),
            )
            report.print_metric(
                f"Moves and scores lost or changed, of {audit_result.shown_count:,} shown",
                max(max_lost_count, audit_result.lost_count),
                max_value=0,
            )
            report.print_metric(
                "Matches with a result missing or counted twice", audit_result.miscounted_count, max_value=0
            )
            report.print_metric(f"Matches unfinished, of {match_count}", audit_result.unfinished_count, max_value=0)
            await _measure_graceful_shutdown(report, fake_discord, bot_process, load_generator)
        report.print_logged_errors(bot_process)


async def _measure_graceful_shutdown(
    report: LoadTestReport, fake_discord: FakeDiscord, bot_process: BotProcess, load_generator: LoadGenerator
) -> None:
    report.print_heading(f"{SIGTERM_COUNT} SIGTERMs under the same load")
    exit_seconds, exit_codes = [], []
    async with run_in_background(load_generator.play_forever(1)):
        for _ in range(SIGTERM_COUNT):
            fake_discord.metrics.login_count = 0
            await bot_process.start()
            await asyncio.sleep(8)  # Long enough under load for the bot to start its worker processes.
            start_time = time.perf_counter()
            exit_codes.append(await bot_process.terminate())
            exit_seconds.append(time.perf_counter() - start_time)
    report.print_metric("Longest time to exit", max(exit_seconds), "s", max_value=5)
    report.print_metric("Exits with a status other than 0", sum(map(bool, exit_codes)), max_value=0)
    report.print_metric(
        "Moves and scores lost or changed",
        (await load_generator.auditor.audit_database(bot_process.database_path)).lost_count,
        max_value=0,
    )
