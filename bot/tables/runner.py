"""Serializes one table's events: compute the new state, save it, and only then notify the listeners."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from bot.runtime.clock import Clock
from bot.runtime.game_clock import ClockStopReason, GameClock
from bot.runtime.scheduler import DeadlineScheduler, SpawnTask
from bot.tables.computers import ChooseMove
from data import matches
from data.database import Database, StorageError
from hearts.cards import Cards
from hearts.record import ActionKind, MoveSource
from hearts.table.dealer import Dealer
from hearts.table.schedule import ScheduledTableTask, find_computer_level, get_next_table_task, perform_table_task
from hearts.table.state import Table
from hearts.table.transition import TableEvent, apply_table_event, compensate_table_downtime, shift_table_deadlines

REPLY_TIMEOUT_SECONDS = 0.15  # How long a card waits to be committed together with the computers' replies.


@dataclass(frozen=True, slots=True)
class TableDependencies:
    """The services that `TableService` and `TableRunner` depend on."""

    db: Database
    clock: Clock
    game_clock: GameClock
    choose_move: ChooseMove
    dealer: Dealer
    spawn_task: SpawnTask


class TableRunner:
    def __init__(
        self,
        dependencies: TableDependencies,
        scheduler: DeadlineScheduler,
        table: Table,
        on_saved: Callable[[Table, Table], Awaitable[None]],
    ) -> None:
        self._dependencies, self._scheduler, self._on_saved = dependencies, scheduler, on_saved
        self.table = table  # Replaced only after the change has been saved.
        self.last_used_at = dependencies.clock.now()
        self.display_delay_seconds = 0.0  # How late a turn was displayed. The deadlines are extended by it.
        self.lock = scheduler.locks[table.id]

    async def apply_event(self, event: TableEvent) -> Table:
        """Apply `event`, save, and return the new table. After a `Refusal` or `StorageError`, nothing has changed."""
        async with self.lock:
            table = apply_table_event(self._compensate_downtime(), event, self._dependencies.clock.now())
            if _has_new_card_play(self.table, table):
                await self._commit_with_computer_moves(table)
            else:
                await self._commit_table(await self._apply_due_tasks(table))
            return self.table

    async def run_next_task(self) -> None:
        """Run the table's next scheduled task immediately, even if the table is paused."""
        async with self.lock:
            unpaused = replace(self._compensate_downtime(), is_explicitly_paused=False)
            if task := get_next_table_task(unpaused):
                await self._commit_table(
                    replace(
                        await self._apply_task(unpaused, task), is_explicitly_paused=self.table.is_explicitly_paused
                    )
                )

    async def run_due_tasks(self) -> None:
        """Run every due task and save the result. The caller must hold `lock`."""
        compensated = self._compensate_downtime()
        table = await self._apply_due_tasks(compensated)
        if table is compensated and not self._is_clock_running() and (task := get_next_table_task(table)):
            # The downtime is still growing, so the compensation is saved only when the clock restarts.
            self._scheduler.set_deadline(table.id, max(task.due_at, self._dependencies.clock.now() + 1))
        elif _has_new_card_play(compensated, table) and table.record.moves[-1].actor == MoveSource.FORCED:
            await self._commit_with_computer_moves(table)
        else:
            await self._commit_table(table)

    def _is_clock_running(self) -> bool:
        return self._dependencies.game_clock.is_running_in_server(self.table.channel_ref.server)

    def _compensate_downtime(self) -> Table:
        """Return the table with its deadlines extended by any downtime and by `display_delay_seconds`."""
        game_clock, now, server_id = (
            self._dependencies.game_clock,
            self._dependencies.clock.now(),
            self.table.channel_ref.server,
        )
        return shift_table_deadlines(
            compensate_table_downtime(self.table, game_clock.get_downtime(server_id), now),
            self.display_delay_seconds,
            now,
        )

    async def _apply_due_tasks(self, table: Table) -> Table:
        while (task := get_next_table_task(table)) and task.due_at <= self._dependencies.clock.now():
            is_timeout = task.actor == MoveSource.COVER and table.seat_states[task.seat].is_present
            if is_timeout and (check_connection := self._dependencies.game_clock.check_connection):
                await check_connection()
            # The person cannot return during downtime.
            if task.actor == MoveSource.COVER and not self._is_clock_running():
                break
            table = await self._apply_task(table, task)
            if task.actor == MoveSource.FORCED:  # A forced move is displayed as if the person had tapped it.
                break
        return table

    async def _apply_task(self, table: Table, task: ScheduledTableTask) -> Table:
        level = find_computer_level(table, task)
        cards: Cards = ()
        if level and len((view := table.record.hand.view(task.seat)).legal) != 1:
            cards = await self._dependencies.choose_move(table, level, view)
        event = partial(perform_table_task, task=task, cards=cards, dealer=self._dependencies.dealer)
        return apply_table_event(table, event, self._dependencies.clock.now())

    async def _commit_with_computer_moves(self, table: Table) -> None:
        """Commit `table` together with the computers' replies, since nobody would have time to see the card alone.

        If the replies take over `REPLY_TIMEOUT_SECONDS`, commit the card first.
        """
        replies_task = asyncio.create_task(self._apply_due_tasks(table))
        try:
            await asyncio.wait([replies_task], timeout=REPLY_TIMEOUT_SECONDS)
            if replies_task.done() and not replies_task.exception():
                await self._commit_table(replies_task.result())
                return
            await self._commit_table(table)
            with suppress(Exception):  # The card is saved and has woken the table, which retries the replies.
                await self._commit_table(await replies_task)
        finally:
            replies_task.cancel()

    async def _commit_table(self, table: Table) -> None:
        before = self.table
        if has_changed := table != before:
            try:
                await matches.save_match_changes(self._dependencies.db, before, table)
            except StorageError:
                self._dependencies.game_clock.stop_clock(ClockStopReason.CANNOT_SAVE)
                self._scheduler.schedule_retry(table.id)
                raise
            self.table, self.last_used_at = table, self._dependencies.clock.now()
        self.display_delay_seconds = 0
        task = get_next_table_task(table)
        self._scheduler.set_deadline(table.id, task and task.due_at)
        if has_changed:
            await self._on_saved(before, table)


def _has_new_card_play(before: Table, after: Table) -> bool:
    if not before.records or len(after.record.moves) <= len(before.record.moves):
        return False
    return after.record.moves[-1].kind == ActionKind.PLAY
