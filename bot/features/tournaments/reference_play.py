"""Expert's play in duplicate tournaments: par for each deal, and identical replies to identical positions."""

from functools import partial

from bot.runtime.locks import KeyedLock
from bot.services import Services
from data.replies import DealKey
from data.tournaments import deals as stored_deals
from hearts.cards import Cards
from hearts.options import Level
from hearts.table.state import Table
from hearts.tournament import deals
from hearts.view import SeatView


class ReferencePlayService:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._locks = KeyedLock()  # Keyed by tournament id.

    async def compute_pars(self, tournament_id: int, deal_count: int) -> None:
        """Return once Expert has played the first `deal_count` deals.

        Moves are computed one at a time, interleaved with the turns of live tables.
        """
        db, choose_move = self._services.db, partial(self._services.computers.compute_move, Level.EXPERT)
        while len(await stored_deals.fetch_par_scores(db, tournament_id)) < deal_count:
            async with self._locks[tournament_id]:
                if not await stored_deals.compute_next_expert_play(db, tournament_id, deal_count, choose_move):
                    return

    async def choose_move(self, table: Table, level: Level, view: SeatView) -> Cards:
        assert table.tournament
        deal = DealKey.from_tournament(table.tournament.id, table.tournament.first_deal + view.board.hand_index)
        position_key = deals.format_computer_move_key(level, view)
        return await self._services.computers.fetch_or_compute_move(
            deal, position_key, level, deals.strip_match_context(view)
        )
