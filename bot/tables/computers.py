"""Selects the computer players' moves."""

from collections.abc import Awaitable, Callable
from functools import partial

from bot.runtime.workers import WorkerJobPriority, WorkerManager
from data import replies
from data.database import Database
from data.replies import DealKey
from hearts import computers
from hearts.cards import Cards
from hearts.options import Level
from hearts.table.mode import TableMode
from hearts.table.state import Table
from hearts.view import SeatView

type ChooseMove = Callable[[Table, Level, SeatView], Awaitable[Cards]]


class ComputerMoveService:
    def __init__(self, workers: WorkerManager, db: Database) -> None:
        self._workers, self._db = workers, db
        self.choosers_by_mode: dict[TableMode, ChooseMove] = {}  # For modes that override `compute_move`.

    async def choose_move(self, table: Table, level: Level, view: SeatView) -> Cards:
        if table.mode in self.choosers_by_mode:
            return await self.choosers_by_mode[table.mode](table, level, view)
        return await self.compute_move(level, view)

    async def fetch_or_compute_move(self, deal: DealKey, position: str, level: Level, view: SeatView) -> Cards:
        """Return the reply stored for `position`, computing and storing one if absent. An upgrade never changes it."""
        stored_reply = await replies.find_cached_computer_move(self._db, deal, position)
        return stored_reply or await replies.get_or_insert_computer_move(
            self._db, deal, position, await self.compute_move(level, view)
        )

    async def compute_move(self, level: Level, view: SeatView) -> Cards:
        """Return the move of the computer at `level` for `view`, ignoring `choosers_by_mode`."""
        if level != Level.EXPERT and view.rules.deck_count == 1:  # Faster inline than dispatched to a worker.
            return computers.choose(level, view)
        return await self._workers.run_job(partial(computers.choose, level, view), WorkerJobPriority.URGENT)
