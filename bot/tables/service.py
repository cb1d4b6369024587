"""Creates, loads, advances, saves and evicts tables, and notifies listeners of changes.

Tables with a task due soon are loaded at startup, and the rest on demand.
"""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from bot.runtime.clock import ResettableTimer
from bot.runtime.scheduler import DeadlineScheduler
from bot.tables.errors import MatchUnavailableError
from bot.tables.listener import TableListener
from bot.tables.runner import TableDependencies, TableRunner
from data import matches
from data.database import StorageError
from data.matches import CorruptMatchError
from hearts.errors import Refusal
from hearts.record import PersonId
from hearts.table.mode import TableMode
from hearts.table.schedule import LOBBY_TTL_SECONDS, get_next_table_task, is_turn_clock_running
from hearts.table.state import MatchEndReason, Table
from hearts.table.transition import TableEvent, compensate_table_downtime, normalize_table_state

log = logging.getLogger(__name__)
LOOKAHEAD_SECONDS = LOBBY_TTL_SECONDS + 60  # A table with a task due within this time stays in memory.
MIN_RETENTION_SECONDS = 60  # Since its last use, even if a table has no scheduled task.
HEARTBEAT_INTERVAL_SECONDS = 5
ACTIVITY_WINDOW_SECONDS = 120  # A table counts towards the limit for this long after its last activity.


class TableService:
    def __init__(
        self, dependencies: TableDependencies, max_active_tables: int, is_overloaded: Callable[[], bool]
    ) -> None:
        self._dependencies, self._max_active_tables, self._is_overloaded = (
            dependencies,
            max_active_tables,
            is_overloaded,
        )
        self._runners: dict[int, TableRunner] = {}
        self.scheduler = DeadlineScheduler("Match", dependencies.clock, dependencies.spawn_task, self._advance_table)
        dependencies.game_clock.resume_listeners.append(self.scheduler.wake_all_keys)
        self._reserved_slot_count = 0
        self._heartbeat_timer = ResettableTimer(dependencies.clock, self._on_heartbeat)
        self.listeners: list[TableListener] = []
        self.corrupt_match_ids: set[int] = set()  # Complete once `has_resumed` is true.
        self.has_resumed = False

    def __iter__(self) -> Iterator[Table]:
        """Iterate over a snapshot of the tables that are in memory."""
        return iter([runner.table for runner in self._runners.values()])

    @contextmanager
    def reserve_table_slot(self) -> Iterator[None]:
        """Reserve capacity for a new table until it is saved. Raises `Refusal` if the bot is at capacity."""
        now = self._dependencies.clock.now()
        active_count = sum(not table.over and table.last_activity_at > now - ACTIVITY_WINDOW_SECONDS for table in self)
        if active_count + self._reserved_slot_count >= self._max_active_tables or self._is_overloaded():
            raise Refusal("Every table is taken just now. Games in progress go on: please try again in a few minutes.")
        self._reserved_slot_count += 1
        try:
            yield
        finally:
            self._reserved_slot_count -= 1

    async def open_table(self, table: Table) -> Table:
        """Insert the new `table`, which assigns its id, then load it and start its timers."""
        return await self.load_table(
            (await matches.create_match(self._dependencies.db, self.prepare_new_table(table))).id
        )

    def prepare_new_table(self, table: Table) -> Table:
        """Return the new `table` with its deadlines set.

        The caller may insert it in a larger transaction, and must then call `load_season_standings`.
        """
        total_downtime = self._dependencies.game_clock.get_downtime(table.channel_ref.server)
        return normalize_table_state(replace(table, downtime_seconds=total_downtime), self._dependencies.clock.now())

    async def load_table(self, match_id: int) -> Table:
        return (await self._get_or_load_runner(match_id)).table

    async def load_tables(self, match_ids: Iterable[int]) -> list[Table]:
        """Return the tables for `match_ids`, omitting any that cannot be loaded."""
        tables = []
        for match_id in match_ids:
            try:
                tables.append(await self.load_table(match_id))
            except Refusal:
                continue
            except Exception:  # One match's exception must not prevent the others from loading.
                log.exception("Match %s couldn't be loaded", match_id)
        return tables

    async def load_unfinished_tables(self, person_id: PersonId) -> list[Table]:
        """Return the unfinished tables of `person_id`, newest first."""
        return await self.load_tables(
            match.id for match in await matches.fetch_unfinished_matches(self._dependencies.db, person_id)
        )

    async def load_unfinished_by_mode(self, person_id: PersonId, mode: TableMode) -> list[Table]:
        """Return the unfinished tables of `person_id` in `mode`, newest first."""
        unfinished_matches = await matches.fetch_unfinished_matches(self._dependencies.db, person_id)
        return await self.load_tables(match.id for match in unfinished_matches if match.mode == mode)

    async def apply_event(self, match_id: int, event: TableEvent) -> Table:
        """Apply `event`, save, and notify the listeners. After a `Refusal` or `StorageError`, nothing has changed."""
        return await (await self._get_or_load_runner(match_id)).apply_event(event)

    async def end_match(self, match_id: int, end_reason: MatchEndReason) -> None:
        await self.apply_event(match_id, lambda table, now: table.end_match(end_reason))

    async def run_next_task(self, match_id: int) -> None:
        await (await self._get_or_load_runner(match_id)).run_next_task()

    def compensate_display_delay(self, match_id: int, seconds: float) -> None:
        """Exclude `seconds` of the bot's own latency from the timers of `match_id`."""
        if runner := self._runners.get(match_id):
            runner.display_delay_seconds = max(runner.display_delay_seconds, seconds)

    async def resume_tables(self) -> list[Table]:
        """Load and return the tables with a task due soon. Retry corrupt ones, which an upgrade may have fixed."""
        db = self._dependencies.db
        for match_id in await matches.fetch_corrupt_match_ids(db):
            try:
                await matches.load_match_table(db, match_id)
            except CorruptMatchError:
                self.corrupt_match_ids.add(match_id)
            else:
                with suppress(StorageError):  # A full disk must not prevent valid matches from resuming.
                    await matches.clear_match_corrupt_flag(db, match_id)
        tables = await self.load_tables(
            await matches.fetch_due_match_ids(db, self._dependencies.game_clock.now() + LOOKAHEAD_SECONDS)
        )
        self.has_resumed = True
        return tables

    async def sweep_tables(self) -> None:
        """Evict idle tables, wake those with a due task, and save the game clock."""
        for runner in list(self._runners.values()):
            if self._can_evict(runner):
                self._evict_runner(runner)
        for table in await self.load_tables(
            await matches.fetch_due_match_ids(self._dependencies.db, self._dependencies.game_clock.now())
        ):
            self.scheduler.wake_key(table.id)
        await self._dependencies.game_clock.save_state()

    def close(self) -> None:
        self._heartbeat_timer.set_deadline(None)
        for runner in list(self._runners.values()):
            self._evict_runner(runner)

    async def _get_or_load_runner(self, match_id: int) -> TableRunner:
        if match_id not in self._runners:
            async with self.scheduler.locks[match_id]:
                if match_id not in self._runners:
                    await self._load_runner(match_id)
        runner = self._runners[match_id]
        runner.last_used_at = self._dependencies.clock.now()
        return runner

    async def _load_runner(self, match_id: int) -> None:
        dependencies = self._dependencies
        try:
            table = await matches.load_match_table(dependencies.db, match_id)
        except CorruptMatchError as error:
            log.error("Match %s is damaged (%s), and has been set aside", match_id, error)
            self.corrupt_match_ids.add(match_id)
            await matches.mark_match_corrupt(dependencies.db, match_id)
            raise MatchUnavailableError("This match's saved record is damaged, so it can't go on.") from None
        if table is None:
            raise MatchUnavailableError("I have no record of that match.")
        table = compensate_table_downtime(
            table, dependencies.game_clock.get_downtime(table.channel_ref.server), dependencies.clock.now()
        )
        for listener in self.listeners:
            await listener.on_table_loaded(table)
        self._runners[match_id] = TableRunner(dependencies, self.scheduler, table, self._on_table_saved)
        self._start_heartbeat_if_timed(table)
        self.scheduler.wake_key(match_id)

    async def _advance_table(self, match_id: int) -> None:
        if runner := self._runners.get(match_id):  # It may have been evicted since it was woken.
            await runner.run_due_tasks()

    async def _on_table_saved(self, before: Table, after: Table) -> None:
        self._start_heartbeat_if_timed(after)
        for listener in self.listeners:
            try:
                await listener.on_table_changed(before, after)
            except Exception:  # The change is saved, so the other listeners must still be notified.
                log.exception("%s failed to handle a change to match %s", type(listener).__name__, after.id)

    def _start_heartbeat_if_timed(self, table: Table) -> None:
        if not self._heartbeat_timer.is_set and is_turn_clock_running(table):
            self._heartbeat_timer.set_deadline(self._dependencies.clock.now() + HEARTBEAT_INTERVAL_SECONDS)

    def _on_heartbeat(self) -> None:
        """Save the game clock and probe the gateway, repeating while any turn is timed.

        The start of any failure is then known to within `HEARTBEAT_INTERVAL_SECONDS`.
        """
        self._dependencies.spawn_task(self._dependencies.game_clock.save_state())
        if check_connection := self._dependencies.game_clock.check_connection:
            self._dependencies.spawn_task(check_connection())
        if any(map(is_turn_clock_running, self)):
            self._heartbeat_timer.set_deadline(self._dependencies.clock.now() + HEARTBEAT_INTERVAL_SECONDS)

    def _can_evict(self, runner: TableRunner) -> bool:
        now, task = self._dependencies.clock.now(), get_next_table_task(runner.table)
        if (
            runner.lock.locked()
            or now < runner.last_used_at + MIN_RETENTION_SECONDS
            or (task and task.due_at <= now + LOOKAHEAD_SECONDS)
        ):
            return False
        return not any(listener.should_retain_table(runner.table) for listener in self.listeners)

    def _evict_runner(self, runner: TableRunner) -> None:
        self.scheduler.set_deadline(runner.table.id, None)
        del self._runners[runner.table.id]
        for listener in self.listeners:
            listener.on_table_evicted(runner.table)
