"""Load shedding: the updates that the bot skips when it is overloaded or nobody is watching."""

import asyncio
import time
from contextlib import ExitStack

import pytest

import render
from bot.displays.panel import MAX_DEFERRAL_SECONDS
from bot.displays.table_display import AUDIENCE_WINDOW_SECONDS
from bot.runtime import load_monitor
from bot.runtime.load_monitor import (
    IMAGE_WAIT_SECONDS,
    LOOP_LAG_SECONDS,
    MAX_TEXT_PANELS,
    MIN_JOB_COUNT,
    REQUEST_WAIT_SECONDS,
    RESTORE_INTERVAL_SECONDS,
    SAMPLE_COUNT,
    TAP_WAIT_SECONDS,
    TEXT_MODE_SECONDS,
    LoadMonitor,
)
from bot.runtime.workers import WorkerManager
from bot.tables import runner
from bot.tables.computers import ComputerMoveService
from bot.ui.custom_ids import CustomId
from hearts.record import MoveSource
from hearts.rules import Direction, Rules
from tests.bot.harness import FakeRenderer

IDLE_LOAD, HIGH_LOAD, EXTREME_LOAD = 0, 1.5, 50  # Multiples of `LOOP_LAG_SECONDS`.


class FakePanel:
    pass


class FakeMonotonicClock:
    seconds = 1000.0

    def monotonic(self):
        return self.seconds


def set_load(monitor, load):
    for _ in range(2 * SAMPLE_COUNT):
        monitor.add_sample(load * LOOP_LAG_SECONDS)


def get_active_player(players):
    [mover] = [player for player in players if player.panel.playable_cards]
    return mover


async def play_until_first_card(harness, player_count=4, **options):
    players = harness.create_players(player_count)
    await harness.start_match(*players, **options)
    await harness.play_until(*players, condition=lambda: not harness.get_table(players[0]).board.passing)
    return players


@pytest.mark.parametrize(
    ("kind", "wait_seconds"),
    [("images", IMAGE_WAIT_SECONDS), ("requests", REQUEST_WAIT_SECONDS), ("taps", TAP_WAIT_SECONDS)],
)
def test_the_bot_is_overloaded_only_while_many_jobs_are_delayed(kind, wait_seconds):
    monitor = LoadMonitor(clock := FakeMonotonicClock())
    jobs = [getattr(monitor, kind).track_job() for _ in range(MIN_JOB_COUNT)]
    for job in jobs:
        job.__enter__()
    clock.seconds += wait_seconds + 0.01
    monitor.add_sample(0)
    assert not monitor.is_overloaded  # A single sample is ignored as a spike.
    set_load(monitor, IDLE_LOAD)
    assert monitor.is_overloaded and not monitor.should_use_text_only(FakePanel())
    clock.seconds += wait_seconds
    assert monitor.should_use_text_only(FakePanel())
    jobs[0].__exit__(None, None, None)
    assert not monitor.is_overloaded and not monitor.should_use_text_only(FakePanel())


def test_images_are_restored_one_panel_at_a_time_and_only_after_the_overload_ends():
    monitor, panels = LoadMonitor(clock := FakeMonotonicClock()), [FakePanel(), FakePanel()]
    set_load(monitor, EXTREME_LOAD)
    assert [*map(monitor.should_use_text_only, panels)] == [True, True]
    clock.seconds += TEXT_MODE_SECONDS
    set_load(monitor, HIGH_LOAD)
    assert [*map(monitor.should_use_text_only, panels)] == [True, True]
    set_load(monitor, IDLE_LOAD)
    assert [*map(monitor.should_use_text_only, panels)] == [False, True]
    clock.seconds += RESTORE_INTERVAL_SECONDS
    assert [*map(monitor.should_use_text_only, panels)] == [False, False]


async def test_an_event_loop_stall_is_detected(monkeypatch):
    monkeypatch.setattr(load_monitor, "SAMPLE_INTERVAL_SECONDS", 0.001)
    monkeypatch.setattr(load_monitor, "STALL_SECONDS", 0.02)
    stalls = asyncio.Queue()
    monitor_task = asyncio.create_task(LoadMonitor(FakeMonotonicClock()).run_forever(stalls.put_nowait))
    await asyncio.sleep(0)
    time.sleep(0.05)  # noqa: ASYNC251
    assert await asyncio.wait_for(stalls.get(), 30) > 0.04
    monitor_task.cancel()


@pytest.mark.parametrize(("job_count", "uses_text"), [(MIN_JOB_COUNT - 1, False), (MIN_JOB_COUNT, True)])
async def test_a_slow_machine_with_few_jobs_keeps_its_images(monkeypatch, job_count, uses_text):
    monkeypatch.setattr(load_monitor, "SAMPLE_INTERVAL_SECONDS", -1)  # Makes every sample one second late.
    monitor = LoadMonitor(FakeMonotonicClock())
    with ExitStack() as pending_jobs:
        for _ in range(job_count):
            pending_jobs.enter_context(monitor.requests.track_job())
        monitor_task = asyncio.create_task(monitor.run_forever(lambda seconds: None))
        for _ in range(3 * SAMPLE_COUNT):
            await asyncio.sleep(0)
        monitor_task.cancel()
        assert monitor.is_overloaded == monitor.should_use_text_only(FakePanel()) == uses_text


async def test_an_overloaded_bot_updates_active_players_and_defers_waiting_players(harness):
    players = await play_until_first_card(harness, clock=0)
    set_load(harness.bot.services.load, HIGH_LOAD)
    before, mover = {player: player.panel.alt_text for player in players}, get_active_player(players)
    await mover.make_move()
    assert {player for player in players if player.panel.alt_text != before[player]} == {
        mover,
        get_active_player(players),
    }
    await harness.advance_time(MAX_DEFERRAL_SECONDS + 1)
    assert all(player.panel.alt_text != before[player] for player in players)


async def test_a_severely_overloaded_bot_shows_turns_as_text_until_it_recovers(harness):
    players, monitor = await play_until_first_card(harness, clock=0), harness.bot.services.load
    set_load(monitor, EXTREME_LOAD)
    await (first := get_active_player(players)).make_move()
    second = get_active_player(players)
    assert not second.panel.message.attachments
    assert f"{harness.get_table(first).board.trick[0].card.name}, winning" in second.panel.text
    set_load(monitor, IDLE_LOAD)
    await second.tap_button("Menu")
    await second.tap_button("My hand")
    assert not second.panel.message.attachments  # Switching modes on every frame would flicker.
    await harness.advance_time(TEXT_MODE_SECONDS)
    await second.tap_button("Menu")
    await second.tap_button("My hand")
    assert second.panel.message.attachments


async def test_new_tables_are_refused_while_many_panels_are_text_only_and_existing_tables_continue(harness, ann, ben):
    await harness.start_match(ann)
    monitor, panels = harness.bot.services.load, [FakePanel() for _ in range(MAX_TEXT_PANELS)]
    set_load(monitor, EXTREME_LOAD)
    assert all(map(monitor.should_use_text_only, panels))
    set_load(monitor, IDLE_LOAD)
    assert "Every table is taken" in (await ben.run_command()).text
    assert await ann.make_move()
    await harness.advance_time(TEXT_MODE_SECONDS + 1)
    assert (await ben.run_command()).has_control("Deal")


async def test_a_turn_that_is_shown_late_loses_no_time(harness, monkeypatch):
    players = await play_until_first_card(harness, clock=60)
    draw_released, original_draw = asyncio.Event(), WorkerManager.run_render_job

    async def draw_after_release(*arguments, **options):
        await harness.env.external_wait(draw_released.wait(), reason="a slow picture")
        return await original_draw(*arguments, **options)

    monkeypatch.setattr(WorkerManager, "run_render_job", draw_after_release)
    await get_active_player(players).make_move()
    await harness.advance_time(30)
    draw_released.set()
    await asyncio.gather(
        *(panel.wait_until_idle() for display in harness.bot.displays for panel in display.panels.values())
    )
    await harness.advance_time(59)
    assert harness.get_table(players[0]).record.moves[-1].actor == MoveSource.PERSON
    await harness.advance_time(12)
    assert harness.get_table(players[0]).record.moves[-1].actor == MoveSource.COVER


async def test_turn_deadlines_are_extended_by_the_duration_of_a_stall(harness):
    players = await play_until_first_card(harness, clock=60)
    await harness.advance_time(35)
    harness.bot.services.game_clock.add_downtime(30)
    await harness.advance_time(50)
    assert not harness.get_table(players[0]).board.trick
    await harness.advance_time(6)
    assert harness.get_table(players[0]).record.moves[-1].actor == MoveSource.COVER


@pytest.mark.parametrize("is_busy", [False, True])
async def test_an_idle_bot_encodes_images_for_size_and_a_busy_one_for_speed(harness, ann, monkeypatch, is_busy):
    compact_flags = set()
    monkeypatch.setattr(WorkerManager, "is_in_render_burst", is_busy)
    monkeypatch.setattr(
        render, "render_scene", lambda scene, compact: compact_flags.add(compact) or FakeRenderer()(scene)
    )
    await harness.start_match(ann)
    assert compact_flags == {not is_busy}


async def start_match_on_lead(harness, ann, set_hands, monkeypatch):
    monkeypatch.setattr(Rules, "pass_cycle", (Direction.HOLD,))
    set_hands("2C 3C 4C 5C 6C 7D 8D 9D TH JH 2S 3S 4S")
    await harness.start_match(ann, speed="brisk")
    harness.fake_renderer.scenes.clear()


def count_plays_per_scene(harness):
    return [len(getattr(scene, "table", scene).board.plays) for scene in harness.fake_renderer.scenes.values()]


async def test_a_card_and_the_computers_replies_are_rendered_in_one_image(harness, ann, set_hands, monkeypatch):
    monkeypatch.setattr(runner, "REPLY_TIMEOUT_SECONDS", 60)
    await start_match_on_lead(harness, ann, set_hands, monkeypatch)
    await ann.tap_button("2C")
    assert count_plays_per_scene(harness) == [4]


async def test_a_card_is_saved_even_if_a_computer_fails_to_answer_it(harness, ann, set_hands, monkeypatch):
    await start_match_on_lead(harness, ann, set_hands, monkeypatch)
    failures, original_ask = [1], ComputerMoveService.compute_move

    async def fail_first_call(*arguments):
        if failures:
            failures.clear()
            raise ZeroDivisionError
        return await original_ask(*arguments)

    monkeypatch.setattr(ComputerMoveService, "compute_move", fail_first_call)
    await ann.tap_button("2C")
    await harness.advance_time(0.1)
    stored_table = await harness.load_table(CustomId.parse(ann.panel.controls[0].custom_id).match_id)
    assert (str(stored_table.board.plays[0].card), len(stored_table.board.plays)) == ("2♣", 4)


async def move_and_count_public_plays(harness, players):
    await get_active_player(players).make_move()
    await harness.advance_time(2)
    [table_message] = harness.get_public_messages()
    return len((await table_message.read_table_scene()).board.plays)


async def test_with_no_spectators_the_public_table_shows_only_finished_tricks(harness):
    players = await play_until_first_card(harness, clock=0)
    await players[0].send_chat()
    assert [await move_and_count_public_plays(harness, players) for _ in range(6)] == [0, 0, 0, 4, 4, 4]
    assert "to play" not in harness.get_public_messages()[0].text


async def test_the_public_table_shows_every_card_for_a_while_after_a_spectator_chats(harness):
    players = await play_until_first_card(harness, clock=0)
    await get_active_player(players).make_move()
    await harness.create_player("Olga").send_chat()
    await harness.advance_time(2)
    assert len((await harness.get_public_messages()[0].read_table_scene()).board.plays) == 1
    assert await move_and_count_public_plays(harness, players) == 2
    await harness.advance_time(AUDIENCE_WINDOW_SECONDS)
    assert await move_and_count_public_plays(harness, players) == 0
