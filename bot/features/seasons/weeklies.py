"""The job that creates each weekly tournament when its sign-up post is due."""

import logging

from bot.features.tournaments import TournamentService
from bot.interactions.job_channels import describe_channel_problem
from bot.services import Services
from data.seasons import weeklies
from data.seasons.weeklies import WeeklyTournament
from hearts.errors import Refusal
from hearts.seasons.weekly import WeeklyOccurrence

log = logging.getLogger(__name__)


async def create_due_weekly_tournaments(services: Services, tournament_service: TournamentService) -> None:
    if not services.game_clock.is_running:
        return
    for weekly in await weeklies.fetch_all_weekly_tournaments(services.db):
        now = services.clock.now()
        await weeklies.reassign_early_weekly_occurrences(services.db, weekly, now)
        occurrence = weekly.schedule.get_next_occurrence(weekly.zone, now, weekly.last_day)
        if occurrence.announce_at <= now and not await describe_channel_problem(
            services, weekly.server, weekly.channel
        ):
            try:
                await _create_weekly_tournament(services, tournament_service, weekly, occurrence)
            except Refusal as refusal:  # One failure must not block other servers' tournaments.
                log.warning("Weekly tournament %s could not be created: %s", weekly.id, refusal)


async def _create_weekly_tournament(
    services: Services, tournament_service: TournamentService, weekly: WeeklyTournament, occurrence: WeeklyOccurrence
) -> None:
    """Insert the tournament and record its occurrence in one transaction, so a restart cannot duplicate it."""
    async with services.db.transaction() as tx:
        config = weekly.schedule.build_config(weekly.id, occurrence, services.clock.now())
        if not await weeklies.claim_weekly_occurrence(tx, weekly, occurrence.day):
            return
        tournament = await tournament_service.insert_tournament(tx, config, weekly.server, weekly.channel, None)
    tournament_service.schedule_update(tournament.id)
