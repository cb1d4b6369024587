"""A server's weekly tournaments and seasons, and CSV downloads of their standings."""

from functools import partial

from bot.features.seasons import admin, downloads, pages
from bot.features.seasons.close_job import SeasonCloseJob
from bot.features.seasons.weeklies import create_due_weekly_tournaments
from bot.features.tournaments import TournamentService
from bot.interactions.feature import BotFeature
from bot.interactions.pages import make_page_handler
from bot.services import Services
from bot.ui.custom_ids import ComponentAction
from bot.ui.location import Screen


def create_seasons_feature(services: Services, tournament_service: TournamentService) -> BotFeature:
    close_job, weekly_job = (
        SeasonCloseJob(services),
        partial(create_due_weekly_tournaments, services, tournament_service),
    )
    return BotFeature(
        tap_handlers={
            ComponentAction.MANAGE_SEASONS: partial(admin.handle_season_admin_tap, weekly_job, close_job),
            ComponentAction.SEASON: make_page_handler(Screen.SEASON),
            ComponentAction.CSV: partial(downloads.handle_standings_download, tournament_service),
        },
        pages={Screen.SEASON: pages.load_season_page},
        jobs=[weekly_job, close_job.close_due_seasons],
    )
