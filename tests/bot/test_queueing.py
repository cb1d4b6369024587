"""Taps beyond the concurrency limit are queued, and each is still acknowledged promptly."""

import asyncio

import pytest

from bot.interactions.router import ACKNOWLEDGE_DEADLINE_SECONDS
from bot.runtime import load_monitor
from bot.runtime.load_monitor import MAX_CONCURRENT_TAPS, InFlightJobs, LoadMonitor
from data import servers
from hearts.record import MoveSource
from tests.bot.test_load_shedding import FakeMonotonicClock, get_active_player, play_until_first_card


async def start_tap_tasks(monitor, task_count):
    """Start `task_count` tasks, each of which holds a tap slot until its release event is set.

    Return the indexes of the admitted tasks, the release events, and the tasks.
    """
    admitted, release_events = [], [asyncio.Event() for _ in range(task_count)]

    async def hold_slot(index):
        async with monitor.acquire_tap_slot():
            admitted.append(index)
            await release_events[index].wait()

    tasks = [asyncio.create_task(hold_slot(index)) for index in range(task_count)]
    await yield_to_event_loop()
    return admitted, release_events, tasks


async def yield_to_event_loop():
    for _ in range(10):
        await asyncio.sleep(0)


async def test_concurrent_taps_are_limited_and_queued_taps_are_admitted_in_order(monkeypatch):
    monkeypatch.setattr(load_monitor, "TAP_SLOT_SECONDS", 600)
    admitted, release_events, tasks = await start_tap_tasks(
        monitor := LoadMonitor(FakeMonotonicClock()), MAX_CONCURRENT_TAPS + 3
    )
    assert (len(admitted), len(monitor.taps)) == (MAX_CONCURRENT_TAPS, 3)
    release_events[5].set()
    tasks[0].cancel()
    await yield_to_event_loop()
    assert admitted == list(range(MAX_CONCURRENT_TAPS + 2))
    for task in tasks:
        task.cancel()


async def test_slow_taps_release_their_slots_exactly_once(monkeypatch):
    monkeypatch.setattr(load_monitor, "TAP_SLOT_SECONDS", 0)
    admitted, release_events, tasks = await start_tap_tasks(
        monitor := LoadMonitor(FakeMonotonicClock()), 2 * MAX_CONCURRENT_TAPS
    )
    assert len(admitted) == 2 * MAX_CONCURRENT_TAPS
    for event in release_events:
        event.set()
    await asyncio.gather(*tasks)
    monkeypatch.setattr(load_monitor, "TAP_SLOT_SECONDS", 600)
    admitted, _, tasks = await start_tap_tasks(monitor, 2 * MAX_CONCURRENT_TAPS)
    assert len(admitted) == MAX_CONCURRENT_TAPS
    for task in tasks:
        task.cancel()


async def test_a_queued_tap_extends_its_tables_deadlines(harness, monkeypatch):
    players = await play_until_first_card(harness, clock=60)
    await harness.advance_time(50)
    with monkeypatch.context() as patch:
        patch.setattr(InFlightJobs, "median_age", 10)
        await get_active_player(players).tap_button("Menu")
    await harness.advance_time(25)
    assert not harness.get_table(players[0]).board.trick
    await harness.advance_time(10)
    assert harness.get_table(players[0]).record.moves[-1].actor == MoveSource.COVER


@pytest.mark.parametrize(("command", "button"), [("hearts", "Join"), ("hearts-tournament", "Play")])
async def test_a_slow_command_is_acknowledged_privately_and_still_posts(harness, ann, monkeypatch, command, button):
    fetch_settings, released = servers.fetch_server_settings, asyncio.Event()

    async def fetch_settings_with_delay(*arguments):
        await harness.env.external_wait(released.wait(), reason="a busy database")
        return await fetch_settings(*arguments)

    monkeypatch.setattr(servers, "fetch_server_settings", fetch_settings_with_delay)
    interaction = await ann.actor.slash(harness.channel, command)
    assert not interaction.acknowledged
    await harness.advance_time(ACKNOWLEDGE_DEADLINE_SECONDS + 0.1)
    assert interaction.acknowledged
    released.set()
    await harness.advance_time(5)
    assert [snapshot.has_control(button) for snapshot in harness.get_public_messages()] == [True]
    assert len(ann.private_messages) == 1 and ann.private_messages[0].text
