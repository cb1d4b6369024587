"""Refresh the panels of entrants who have finished, and transfer them to the next round's tables."""

from bot.displays.registry import DisplayRegistry
from bot.displays.standalone_page import StandalonePage
from bot.displays.table_display import TableDisplay
from bot.features.tournaments.screens.context import TournamentAction
from bot.services import Services
from bot.ui.location import Screen, ScreenLocation
from data.messages import EphemeralMessageRef
from hearts.record import PersonId
from hearts.tournament.state import Tournament, TournamentTable


class TournamentPanelTransfer:
    def __init__(self, services: Services, displays: DisplayRegistry) -> None:
        self._services, self._displays = services, displays
        self._last_progress: dict[int, object] = {}  # By tournament id: its progress at the last panel refresh.

    def clear_progress(self, tournament_id: int) -> None:
        self._last_progress.pop(tournament_id, None)

    async def update_panels(self, tournament: Tournament) -> None:
        if not (tournament.format.has_rounds or tournament.is_challenge or tournament.over):
            return
        table_progress = [
            (len(tournament_table.finished_hands), tournament_table.over) for tournament_table in tournament.tables
        ]
        entry_progress = tournament.people, tournament.check_ins
        progress = tournament.over, tournament.starts_at, tournament.next_round_at, entry_progress, table_progress
        if self._last_progress.get(tournament.id) == progress:
            return
        self._last_progress[tournament.id] = progress
        recent_tables = [
            tournament_table
            for tournament_table in tournament.tables
            if tournament_table.round >= tournament.started_round_count - 2
        ]
        if tournament.format.has_rounds and not tournament.over:
            for tournament_table in tournament.get_round_tables(tournament.started_round_count - 1):
                await self._transfer_panels(tournament, tournament_table)
        waiting_match_ids = [
            tournament_table.match
            for tournament_table in recent_tables
            if tournament_table.over or tournament.over or tournament.is_challenge
        ]
        for display in await self._displays.load_displays(waiting_match_ids):
            for panel in list(display.panels.values()):
                if display.table.over or display.table.board.over:
                    await panel.reload_page()
        for page in self._list_entrant_pages(tournament):
            self._services.workers.spawn_task(page.reload_page())

    def _list_entrant_pages(self, tournament: Tournament) -> list[StandalonePage]:
        """Return the active standalone entry pages of `tournament`. After a restart there are none until a tap."""
        location = ScreenLocation(Screen.TOURNAMENT, f"{tournament.id}/{TournamentAction.ENTRY}")
        return [page for page in self._displays.standalone_pages if page.location.is_same_page(location)]

    async def _transfer_panels(self, tournament: Tournament, tournament_table: TournamentTable) -> None:
        """Reuse each entrant's previous message as their panel at `tournament_table`.

        An entrant who is reading another page, or whose panel is covered, is not interrupted.
        """
        for display in await self._displays.load_displays([] if tournament_table.over else [tournament_table.match]):
            for person_id in display.table.people:
                if person_id not in display.panels and (
                    message_ref := await self._release_message(tournament, person_id)
                ):
                    await display.reuse_message_as_panel(person_id, message_ref)

    async def _release_message(self, tournament: Tournament, person_id: PersonId) -> EphemeralMessageRef | None:
        for page in reversed(self._list_entrant_pages(tournament)):
            if page.person.id == person_id:
                self._displays.standalone_pages.remove_page(page)
                await page.wait_until_idle()
                return page.message_ref
        previous_match_ids = [
            tournament_table.match for tournament_table in tournament.get_person_tables(person_id)[-2:-1]
        ]
        display: TableDisplay | None = next(iter(await self._displays.load_displays(previous_match_ids)), None)
        panel = display.panels.get(person_id) if display else None
        if not (display and panel and panel.is_editable and panel.location.screen == Screen.TABLE):
            return None
        await display.remove_panel(person_id)
        return panel.message_ref
