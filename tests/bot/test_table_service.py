"""`TableService` in isolation, with a database, a clock, computer players and a dealer, but no Discord."""

import asyncio
from dataclasses import replace
from random import Random

from bot.runtime.game_clock import GameClock
from bot.tables import runner
from bot.tables.listener import TableListener
from bot.tables.runner import TableDependencies
from bot.tables.service import MIN_RETENTION_SECONDS, TableService
from data import matches
from data.connection import open_database
from hearts import computers
from hearts.options import Level, PlaySpeed, TableOptions
from hearts.table import lobby, play
from hearts.table.dealer import Dealer
from hearts.table.schedule import MATCH_TTL_SECONDS
from hearts.table.state import ChannelRef, MatchEndReason, TablePhase
from tests.bot.clock import FakeClock
from tests.data.match_driver import MatchDriver
from tools.load.process import wait_until


class RecordingListener(TableListener):
    def __init__(self, db):
        self.db, self.events, self.latest_table = db, [], None

    async def on_table_loaded(self, table):
        self.events.append("loaded")
        self.latest_table = table

    async def on_table_changed(self, before, after):
        assert before == self.latest_table
        if after.phase != before.phase:
            # Saved before listeners are notified.
            assert (await matches.load_match_table(self.db, after.id)).phase == after.phase
            self.events.append(after.phase)
        self.latest_table = after

    def on_table_evicted(self, table):
        self.events.append("forgotten")


class ServiceHarness:
    """A `TableService` with one person, whose clock and background jobs advance only under test control."""

    def __init__(self, db, ann):
        self.ann, self.dealer, self._time, self._jobs = ann, Dealer(Random(1)), 1_800_000_000.0, []
        self.clock = clock = FakeClock(lambda: self._time)
        dependencies = TableDependencies(
            db, clock, GameClock(clock, db), self._choose_move, self.dealer, self._spawn_job
        )
        self.tables = TableService(dependencies, max_active_tables=1, is_overloaded=lambda: False)

    async def create_table(self):
        options = TableOptions(Level.EASY, target=50, speed=PlaySpeed.OFF)
        return (
            await self.tables.open_table(
                lobby.create_lobby_table(ChannelRef(None, 1), options, self.ann.id, self.clock.now())
            )
        ).id

    def apply_next_action(self, table, now):
        ann_id = self.ann.id
        if table.phase == TablePhase.LOBBY:
            return lobby.start_match(table, now, ann_id, self.dealer)
        seat = table.find_seat(ann_id)
        decision = table.seat_states[seat].decision
        if table.phase == TablePhase.SUMMARY:
            return play.mark_ready_for_next_hand(table, now, ann_id, decision)
        if seat not in table.board.seats_to_act:
            return table
        return play.submit_move(
            table, now, ann_id, decision, computers.choose(Level.EASY, table.record.hand.view(seat))
        )

    async def drain_jobs(self):
        while self._jobs:
            await self._jobs.pop()

    async def advance_time(self, seconds):
        await self.drain_jobs()
        await self.clock.advance_time(seconds, self._advance_clock, self.drain_jobs)

    def _spawn_job(self, job):
        self._jobs.append(asyncio.create_task(job))

    async def _choose_move(self, table, level, view):
        return computers.choose(level, view)

    async def _advance_clock(self, seconds):
        self._time += seconds


async def test_a_whole_match_is_created_played_saved_and_evicted(tmp_path):
    async with open_database(tmp_path / "hearts.db") as db:
        harness = ServiceHarness(db, *await MatchDriver(db).create_people(1))
        tables = harness.tables
        tables.listeners.append(listener := RecordingListener(db))
        match_id = await harness.create_table()
        while not (await tables.apply_event(match_id, harness.apply_next_action)).over:
            await harness.drain_jobs()
        await harness.advance_time(MIN_RETENTION_SECONDS + 1)
        await tables.sweep_tables()
        stored_table = await matches.load_match_table(db, match_id)

    assert stored_table.end_reason == MatchEndReason.PLAYED_OUT and max(stored_table.board.totals_after) >= 50
    assert (listener.events[:2], listener.events[-2:]) == (
        ["loaded", TablePhase.PLAYING],
        [TablePhase.OVER, "forgotten"],
    )
    assert list(tables) == []


async def test_a_table_that_is_evicted_just_as_it_is_woken_does_not_expire_the_match_later(tmp_path):
    async with open_database(tmp_path / "hearts.db") as db:
        harness = ServiceHarness(db, *await MatchDriver(db).create_people(1))
        tables, match_id = harness.tables, await harness.create_table()
        await tables.apply_event(match_id, harness.apply_next_action)
        await harness.advance_time(MIN_RETENTION_SECONDS + 1)
        tables.scheduler.wake_all_keys()
        await tables.sweep_tables()
        assert list(tables) == []
        await harness.advance_time(MATCH_TTL_SECONDS / 2)
        await tables.apply_event(match_id, lambda table, now: replace(table, last_activity_at=now))
        await harness.advance_time(MATCH_TTL_SECONDS * 3 / 4)
        assert (await matches.load_match_table(db, match_id)).is_in_progress


async def test_a_card_is_published_separately_if_the_computers_are_slow_to_reply(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "REPLY_TIMEOUT_SECONDS", 0.001)
    async with open_database(tmp_path / "hearts.db") as db:
        harness = ServiceHarness(db, *await MatchDriver(db).create_people(1))
        harness.tables.listeners.append(listener := RecordingListener(db))
        match_id = await harness.create_table()
        while not (
            listener.latest_table.records
            and listener.latest_table.board.tricks
            and len(listener.latest_table.board.trick) < 3
        ):
            await harness.tables.apply_event(match_id, harness.apply_next_action)
            await harness.advance_time(0.01)
        play_count, table_runner = len(listener.latest_table.board.plays), harness.tables._runners[match_id]

        async def choose_move_after_publication(table, level, view):
            await wait_until(lambda: len(listener.latest_table.board.plays) == play_count + 1)
            return computers.choose(level, view)

        table_runner._dependencies = replace(table_runner._dependencies, choose_move=choose_move_after_publication)
        assert len((await harness.tables.apply_event(match_id, harness.apply_next_action)).board.plays) > play_count + 1
        await harness.drain_jobs()
