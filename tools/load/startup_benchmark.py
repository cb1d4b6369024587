"""Measure the bot's startup time and memory use."""

import asyncio
import statistics
import time

from data.connection import open_database
from tools.load.load_generator import create_simulated_users, open_load_test_environment
from tools.load.process import BotProcess
from tools.load.report import LoadTestReport
from tools.load.seeding import seed_paused_matches

RUN_COUNT = 5


async def run_startup_benchmark(report: LoadTestReport, matches: int) -> None:
    """Time process start to the first /hearts lobby, with an empty database and with many paused matches."""
    for match_count in 0, matches:
        report.print_heading(f"Starting with {match_count:,} paused matches, median of {RUN_COUNT}")
        async with open_load_test_environment() as (fake_discord, working_directory):
            bot_process, durations, memory_samples = BotProcess(fake_discord, working_directory), [], []
            async with open_database(bot_process.database_path) as db:
                await seed_paused_matches(db, match_count)
            for person in create_simulated_users(fake_discord, RUN_COUNT):
                start_time = time.perf_counter()
                async with bot_process:
                    lobby = (await person.run_command(fake_discord.channel, "hearts")).message
                    await fake_discord.wait_until(lambda lobby=lobby: lobby.components)
                    durations.append(time.perf_counter() - start_time)
                    await person.click_button(lobby, "Deal")
                    await person.wait_for_message(fake_discord.channel, lambda message: message.attachments)
                    await asyncio.sleep(3)
                    memory_samples.append(bot_process.memory_mb)
            report.print_metric("First command answered", statistics.median(durations), "s", max_value=3)
            report.print_metric("Memory, with a hand dealt", statistics.median(memory_samples), "MB", max_value=150)
            report.print_metric("Database", bot_process.database_path.stat().st_size / 1e6, "MB")
