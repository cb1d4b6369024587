"""Throughput, overload and noisy-neighbour tests with many active tables."""

import asyncio
import itertools
import sys
from contextlib import suppress
from pathlib import Path
from random import Random

from bot.fake_discord import FakeDiscord, InteractionTimeoutError, Message, SimulatedUser
from bot.ui.custom_ids import ComponentAction, CustomId
from data import people, reviews
from data.connection import open_database
from tools.load.audit import AuditResult
from tools.load.load_generator import (
    LoadGenerator,
    MeasurementWindow,
    create_simulated_users,
    measure_load_window,
    open_load_test_environment,
    run_in_background,
)
from tools.load.process import BotProcess
from tools.load.report import LoadTestReport, compute_percentile_ms
from tools.load.seeding import MOVES_PER_HAND, insert_seed_match
from tools.load.simulated_table import ClientMetrics, ClientProfile

LIGHT_LOAD_TABLES, NORMAL_LOAD_TABLES, HEAVY_LOAD_TABLES = 10, 100, 300  # Table counts at which the targets change.
RAMP_UP_SECONDS, WARM_UP_SECONDS = 20, 5  # Both elapse before measurement starts.
REVIEW_PENDING_TEXT = "Going over"  # Substring of the viewer's text until the review is computed.
PANEL_BUTTON_COUNT = 17


async def run_throughput_test(report: LoadTestReport, tables: int, seconds: int, megabits: int) -> None:
    """Measure in-progress matches with a tap every 3 s per table, then a baseline bot at the same image rate.

    --megabits limits the bot's upload bandwidth, in Mbit/s.
    """
    report.print_heading(f"{tables} busy tables, for {seconds} s")
    async with open_load_test_environment() as (fake_discord, working_directory):
        load_generator, bot_process = (
            LoadGenerator(fake_discord, tables, ClientProfile()),
            BotProcess(fake_discord, working_directory),
        )
        fake_discord.faults.upload_mbps = megabits
        await load_generator.seed_matches(bot_process.database_path)
        async with bot_process, run_in_background(load_generator.play_forever(RAMP_UP_SECONDS)):
            await asyncio.sleep(RAMP_UP_SECONDS + WARM_UP_SECONDS)
            window = await load_generator.collect_metrics(bot_process, seconds)
        audit_result = await load_generator.auditor.audit_database(bot_process.database_path, window.start_time)
        is_normal_load = tables <= NORMAL_LOAD_TABLES and not megabits
        card_target_ms = 500 if is_normal_load else 1000 if tables <= HEAVY_LOAD_TABLES and not megabits else None
        _report_latency(report, window.client_metrics, 250 if is_normal_load else 3000, card_target_ms)
        report.print_metric("Panel frames due", audit_result.expected_frame_count)
        report.print_metric(
            "Panel frames dropped", audit_result.dropped_frame_count, max_value=0 if is_normal_load else None
        )
        _report_correctness(report, bot_process, window, audit_result)
        _report_resource_usage(
            report, window, 110 if tables <= LIGHT_LOAD_TABLES else 160, 300 if tables <= HEAVY_LOAD_TABLES else None
        )
        if is_normal_load:
            await _compare_with_baseline_bot(report, fake_discord, working_directory, window)


async def run_overload_test(report: LoadTestReport, tables: int, seconds: int) -> None:
    """Request more tables with /hearts than the bot can serve. Rejected users retry."""
    report.print_heading(f"{tables} tables requested, for {seconds} s")
    async with open_load_test_environment() as (fake_discord, working_directory):
        load_generator = LoadGenerator(fake_discord, tables, ClientProfile())
        async with (
            BotProcess(fake_discord, working_directory) as bot_process,
            run_in_background(load_generator.play_forever(seconds / 2)),
        ):
            window = await load_generator.collect_metrics(bot_process, seconds)
        report.print_metric("Tables opened", len(load_generator.auditor.match_ids - {0}))
        report.print_metric("Requests rejected", window.client_metrics.rejected_count)
        _report_latency(report, window.client_metrics, None, None)
        _report_correctness(
            report, bot_process, window, await load_generator.auditor.audit_database(bot_process.database_path)
        )
        _report_resource_usage(report, window)


async def run_noisy_neighbour_test(report: LoadTestReport, tables: int, seconds: int) -> None:
    """Measure the same tables alone, with a user tapping 20 times a second, and under two review floods."""
    async with open_load_test_environment() as (fake_discord, working_directory):
        load_generator, bot_process = (
            LoadGenerator(fake_discord, tables, ClientProfile()),
            BotProcess(fake_discord, working_directory),
        )
        await load_generator.seed_matches(bot_process.database_path)
        [spammer], hands = create_simulated_users(fake_discord, 1), []
        profile_viewers = create_simulated_users(fake_discord, 3)
        async with open_database(bot_process.database_path) as db:
            for profile_viewer, index in itertools.product(profile_viewers, range(1 + seconds // 8)):
                await insert_seed_match(
                    db, fake_discord.add_channel(f"study-{index}"), [profile_viewer], "expert", 6 * MOVES_PER_HAND
                )
            for channel in [
                *(fake_discord.add_channel(f"old-{index}") for index in range(seconds)),
                fake_discord.channel,
            ]:
                table = await insert_seed_match(db, channel, [spammer], "expert", 6 * MOVES_PER_HAND)
                hands += [(table.id, hand_index) for hand_index in range(len(table.records) - 1)]
        async with bot_process, run_in_background(load_generator.play_forever(RAMP_UP_SECONDS)):
            await asyncio.sleep(RAMP_UP_SECONDS + WARM_UP_SECONDS)
            panel = (await spammer.run_command(fake_discord.channel, "hearts")).message
            reviewed_match_ids: list[int] = []
            background_loads = {
                "with no background load": asyncio.sleep(0),
                "beside someone tapping 20 times a second": _tap_buttons_rapidly(spammer, panel),
                "beside someone asking for Review after Review": _request_reviews(
                    fake_discord, spammer, panel, hands, reviewed_match_ids
                ),
                "beside queued reviews": _fill_review_queue(fake_discord, profile_viewers),
            }
            for name, background_load in background_loads.items():
                report.print_heading(f"{tables} busy tables {name}, for {seconds} s")
                async with run_in_background(background_load):
                    window = await load_generator.collect_metrics(bot_process, seconds)
                _report_latency(report, window.client_metrics, 250, 500)
                _report_resource_usage(report, window)
        report.print_metric("Reviews finished", len(reviewed_match_ids))
        async with open_database(bot_process.database_path) as db:
            trends = [
                await reviews.fetch_mistake_trend(db, (await people.find_person_by_discord_id(db, viewer.id)).id)
                for viewer in profile_viewers
            ]
        report.print_metric("Queued reviews finished", sum(len(trend.costs) for trend in trends))
        report.print_metric("Queued reviews pending", sum(len(trend.unreviewed) for trend in trends))
        report.print_logged_errors(bot_process)


async def _tap_buttons_rapidly(spammer: SimulatedUser, panel: Message) -> None:
    """Tap 20 times a second on buttons that render an image: cards, Pass, Hint, Undo and Next hand."""

    async def tap_button(button: dict) -> None:
        with suppress(InteractionTimeoutError):
            await spammer.click_button(panel, button)

    rng, actions = (
        Random(0),
        (
            ComponentAction.PICK,
            ComponentAction.PASS,
            ComponentAction.PLAY,
            ComponentAction.HINT,
            ComponentAction.UNDO,
            ComponentAction.NEXT,
        ),
    )
    async with asyncio.TaskGroup() as group:
        while True:
            if eligible_buttons := [
                component for component in panel.components if CustomId.parse(component["custom_id"]).action in actions
            ]:
                group.create_task(tap_button(rng.choice(eligible_buttons)))
            await asyncio.sleep(1 / 20)


async def _request_reviews(
    fake_discord: FakeDiscord, spammer: SimulatedUser, panel: Message, hands: list, reviewed_match_ids: list[int]
) -> None:
    """Request a review of each of `hands` in turn. None has been reviewed, so no cached result applies."""
    for match_id, hand_index in hands:
        tap = await spammer.click_button(
            panel, {"custom_id": str(CustomId(ComponentAction.REVIEW, match_id, 0, str(hand_index)))}
        )
        page = await fake_discord.wait_until(
            lambda tap=tap: _find_review_status_page(tap), fake_discord.channel, timeout_seconds=30
        )
        await fake_discord.wait_until(
            lambda page=page: REVIEW_PENDING_TEXT not in page.content, fake_discord.channel, timeout_seconds=120
        )
        reviewed_match_ids.append(match_id)


async def _fill_review_queue(fake_discord: FakeDiscord, profile_viewers: list[SimulatedUser]) -> None:
    """Open the profile of each of `profile_viewers`, which queues reviews of their latest hands."""
    for profile_viewer in profile_viewers:
        await profile_viewer.run_command(fake_discord.channel, "hearts-stats")


def _find_review_status_page(interaction) -> Message | None:
    pages = *interaction.followups, interaction.message
    return next((page for page in pages if REVIEW_PENDING_TEXT in page.content), None)


async def _compare_with_baseline_bot(
    report: LoadTestReport, fake_discord: FakeDiscord, working_directory: Path, bot_window: MeasurementWindow
) -> None:
    image_path = working_directory / "picture"
    image_path.write_bytes(Random(0).randbytes(bot_window.bytes_uploaded // bot_window.image_count))
    users = create_simulated_users(fake_discord, 50)

    async def tap_repeatedly(person: SimulatedUser, index: int) -> None:
        interval = bot_window.seconds / bot_window.image_count
        await asyncio.sleep(index * interval)
        message = (await person.run_command(fake_discord.channel, "begin")).message
        while True:
            await asyncio.gather(person.click_button(message, "Again"), asyncio.sleep(len(users) * interval))

    for button_count in 1, PANEL_BUTTON_COUNT:
        command = sys.executable, "-m", "tools.load.baseline_bot", str(image_path), str(button_count)
        async with (
            BotProcess(fake_discord, working_directory, command) as bot_process,
            run_in_background(*map(tap_repeatedly, users, itertools.count())),
        ):
            await asyncio.sleep(2)
            baseline_window = await measure_load_window(fake_discord, bot_process, 8, ClientMetrics())
        cpu_seconds_per_image = baseline_window.cpu_seconds / baseline_window.image_count
        report.print_metric(
            f"Baseline bot's CPU per image, buttons: {button_count}", 1000 * cpu_seconds_per_image, "ms"
        )
        report.print_metric(
            "  our CPU per tap, relative to that",
            bot_window.cpu_seconds / len(bot_window.client_metrics.response_latencies) / cpu_seconds_per_image,
            "times",
        )


def _report_latency(
    report: LoadTestReport, metrics: ClientMetrics, response_target_ms: int | None, card_target_ms: int | None
) -> None:
    report.print_metric("Taps", len(metrics.response_latencies))
    report.print_metric(
        "Text-only turns, per 100", 100 * metrics.text_only_turn_count / max(1, len(metrics.card_latencies))
    )
    report.print_metric("Taps unanswered", metrics.unanswered_count, max_value=0)
    report.print_metric("Tap answered, median", compute_percentile_ms(metrics.response_latencies, 50), "ms")
    report.print_metric(
        "Tap answered, p99", compute_percentile_ms(metrics.response_latencies, 99), "ms", max_value=response_target_ms
    )
    report.print_metric("Own card shown, median", compute_percentile_ms(metrics.card_latencies, 50), "ms")
    report.print_metric(
        "Own card shown, p99", compute_percentile_ms(metrics.card_latencies, 99), "ms", max_value=card_target_ms
    )


def _report_correctness(
    report: LoadTestReport, bot_process: BotProcess, window: MeasurementWindow, audit_result: AuditResult
) -> None:
    report.print_metric(
        "Turns not shown", len(window.client_metrics.stall_messages) + audit_result.timed_out_count, max_value=0
    )
    report.print_most_common(window.client_metrics.stall_messages)
    report.print_metric(f"Moves lost, of {audit_result.shown_count:,} shown", audit_result.lost_count, max_value=0)
    report.print_logged_errors(bot_process)


def _report_resource_usage(
    report: LoadTestReport,
    window: MeasurementWindow,
    max_kb_per_tap: int | None = None,
    max_memory_mb: int | None = None,
) -> None:
    tap_count = len(window.client_metrics.response_latencies)
    report.print_metric(
        f"429s in 1,000 requests, of {window.request_count:,}",
        1000 * window.rate_limited_count / window.request_count,
        max_value=1,
    )
    report.print_metric("Peak memory", window.peak_memory_mb, "MB", max_value=max_memory_mb)
    report.print_metric("Taps made", tap_count / window.seconds, "a second")
    report.print_metric("Images sent", window.image_count / window.seconds, "a second")
    report.print_metric("Upload", 8 * window.bytes_uploaded / window.seconds / 1e6, "Mbit/s")
    report.print_metric("CPU of the bot", window.cpu_seconds / window.seconds, "cores")
    report.print_metric(
        "CPU of the fake server and simulated users", window.generator_cpu_seconds / window.seconds, "cores"
    )
    report.print_metric("Per tap: images", window.image_count / tap_count)
    report.print_metric("  their bytes", window.bytes_uploaded / tap_count / 1000, "kB", max_value=max_kb_per_tap)
    report.print_metric("  total CPU", 1000 * window.cpu_seconds / tap_count, "ms")
