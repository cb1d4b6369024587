"""Load test of a live tournament round, with every table in one channel."""

import asyncio
import time
from contextlib import suppress
from random import Random

from bot.fake_discord import FakeDiscord, InteractionTimeoutError, Message, SimulatedUser
from bot.ui.custom_ids import ComponentAction
from data.connection import open_database
from tools.load.load_generator import create_simulated_users, open_load_test_environment
from tools.load.process import BotProcess
from tools.load.report import LoadTestReport, compute_percentile_ms
from tools.load.seeding import seed_daily_deals
from tools.load.simulated_table import (
    MOVE_ACTIONS,
    SELECTED_BUTTON_STYLE,
    group_buttons_by_action,
    has_unchanged_button,
)

SIGN_UP_SECONDS = 20  # Entries are spread over this period.
THINK_TIME_RANGE_SECONDS = 0.5, 1.5  # Minimum and maximum delay before a tap.
TIMEOUT_SECONDS = 120


async def run_tournament_load_test(report: LoadTestReport, people: int, deals: int, within: int) -> None:
    """Have all entrants tap Play within --within seconds of the start notification, then play to the end."""
    report.print_heading(f"A live tournament of {deals} deals for {people}, who all tap Play within {within} s")
    async with open_load_test_environment() as (fake_discord, working_directory):
        bot_process, rng, channel = BotProcess(fake_discord, working_directory), Random(0), fake_discord.channel
        async with open_database(bot_process.database_path) as db:
            await seed_daily_deals(db)
        host, *guests = entrants = create_simulated_users(fake_discord, people)
        async with bot_process:
            await host.run_command(channel, "hearts-tournament", format="live", deals=deals)
            sign_up_message = await host.wait_for_message(
                channel, lambda message: message.enabled_components, TIMEOUT_SECONDS
            )
            for person in guests:
                await asyncio.gather(
                    person.click_button(sign_up_message, "Enter"), asyncio.sleep(SIGN_UP_SECONDS / people)
                )
            host_join_task = asyncio.create_task(_join_table(fake_discord, host, sign_up_message, "Start", 0))
            start_notification = await host.wait_for_message(
                channel, lambda message: "has begun" in message.content, TIMEOUT_SECONDS
            )
            guest_joins = (
                _join_table(fake_discord, person, start_notification, "Play", rng.uniform(0, within))
                for person in guests
            )
            panels, join_latencies = zip(*await asyncio.gather(host_join_task, *guest_joins), strict=True)
            report.print_metric("First hand shown, median", compute_percentile_ms(join_latencies, 50), "ms")
            report.print_metric(
                "First hand shown, slowest", compute_percentile_ms(join_latencies, 100), "ms", max_value=2000
            )
            card_latencies: list[float] = []
            await asyncio.gather(
                *(
                    _play_tournament(fake_discord, *person_and_panel, rng, card_latencies)
                    for person_and_panel in zip(entrants, panels, strict=True)
                )
            )
            await asyncio.sleep(5)
            public_messages = [message for message in channel.messages.values() if not message.is_ephemeral]
            rate_limited_count = sum(
                count for name, count in fake_discord.metrics.error_counts.items() if name.startswith("429")
            )
            report.print_metric("Own card shown, median", compute_percentile_ms(card_latencies, 50), "ms")
            report.print_metric("Own card shown, p99", compute_percentile_ms(card_latencies, 99), "ms")
            report.print_metric("Taps unanswered", fake_discord.metrics.interaction_timeout_count, max_value=0)
            report.print_metric(
                f"429s, in {fake_discord.metrics.request_count:,} requests", rate_limited_count, max_value=0
            )
            report.print_metric("Messages left in the channel", len(public_messages), max_value=2)
            report.print_logged_errors(bot_process)


async def _join_table(
    fake_discord: FakeDiscord, person: SimulatedUser, source_message: Message, button_label: str, delay_seconds: float
) -> tuple[Message, float]:
    """Tap `button_label` after `delay_seconds`, and wait for the panel of `person`.

    Return the panel, and the seconds from the tap until it had both its image and its card buttons.
    """
    await asyncio.sleep(delay_seconds)
    start_time = time.perf_counter()
    await person.click_button(source_message, button_label)

    def is_panel(message: Message) -> bool:
        """Return whether `message` is the new panel, not the waiting page that shows the hand before the tap."""
        return (
            message.id > source_message.id
            and bool(message.attachments)
            and ComponentAction.PICK in group_buttons_by_action(message)
        )

    panel = await person.wait_for_message(fake_discord.channel, is_panel, TIMEOUT_SECONDS)
    return panel, time.perf_counter() - start_time


async def _play_tournament(
    fake_discord: FakeDiscord, person: SimulatedUser, panel: Message, rng: Random, card_latencies: list[float]
) -> None:
    def list_move_buttons() -> list:
        buttons_by_action = group_buttons_by_action(panel)
        unselected_groups = (
            [
                component
                for component in buttons_by_action.get(action, ())
                if component["style"] != SELECTED_BUTTON_STYLE
            ]
            for action in MOVE_ACTIONS
        )
        return next(filter(None, unselected_groups), [])

    def is_over() -> bool:
        return "It is over" in panel.content

    while not is_over():
        await fake_discord.wait_until(
            lambda: list_move_buttons() or is_over(), fake_discord.channel, timeout_seconds=None
        )
        await asyncio.sleep(rng.uniform(*THINK_TIME_RANGE_SECONDS))
        if not list_move_buttons():
            continue
        button, start_time = rng.choice(list_move_buttons()), time.perf_counter()
        with suppress(InteractionTimeoutError, TimeoutError):
            await person.click_button(panel, button)
            await fake_discord.wait_until(
                lambda button=button: not has_unchanged_button(panel, button), fake_discord.channel, timeout_seconds=20
            )
        if f":{ComponentAction.PLAY}:" in button["custom_id"]:
            card_latencies.append(time.perf_counter() - start_time)
