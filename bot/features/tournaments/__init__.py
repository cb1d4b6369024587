"""Tournaments and challenges: channel messages, rounds, standings and per-deal comparisons."""

from functools import partial

from bot.features.tournaments import creation, handlers, pages
from bot.features.tournaments.contexts import can_hold_tournaments
from bot.features.tournaments.handlers import show_current_round
from bot.features.tournaments.pages import ensure_pars_for_visible_deals, require_tournament_access
from bot.features.tournaments.screens.formatting import format_tournament_title
from bot.features.tournaments.screens.profile import build_challenge_button, format_tournament_record
from bot.features.tournaments.screens.table import format_tournament_panel_heading
from bot.features.tournaments.service import TournamentService
from bot.interactions.feature import BotFeature
from bot.ui.custom_ids import ComponentAction
from bot.ui.location import Screen
from hearts.tournament.tables import MODES_BY_FORMAT

__all__ = [
    "TournamentService",
    "build_challenge_button",
    "can_hold_tournaments",
    "create_tournaments_feature",
    "ensure_pars_for_visible_deals",
    "format_tournament_record",
    "format_tournament_title",
    "require_tournament_access",
    "show_current_round",
]


def create_tournaments_feature(tournament_service: TournamentService) -> BotFeature:
    return BotFeature(
        commands=[creation.build_tournament_command(tournament_service)],
        tap_handlers={ComponentAction.TOURNAMENT: partial(handlers.handle_tournament_tap, tournament_service)},
        pages={Screen.TOURNAMENT: partial(pages.load_tournament_page, tournament_service)},
        jobs=[tournament_service.sweep_tournaments],
        table_listeners=[tournament_service],
        on_close=[tournament_service.close],
        choose_move={
            mode: tournament_service.reference_play.choose_move
            for format, mode in MODES_BY_FORMAT.items()
            if format.is_duplicate
        },
        headings=dict.fromkeys(MODES_BY_FORMAT.values(), format_tournament_panel_heading),
        final_pages=dict.fromkeys(
            MODES_BY_FORMAT.values(), partial(pages.load_tournament_result_page, tournament_service)
        ),
    )
