"""The job that ends each season when it is due, and posts its champion exactly once."""

from contextlib import suppress
from functools import partial

from bot.delivery.errors import DeliveryError
from bot.delivery.retry import should_abandon_post
from bot.features.seasons.pages import load_season_view
from bot.features.seasons.screens.season import build_season_champion_message
from bot.interactions.job_channels import describe_channel_problem
from bot.services import Services
from data.seasons import seasons
from data.seasons.seasons import StoredSeason
from hearts.durations import DAY
from hearts.errors import Refusal

POST_TIMEOUT_SECONDS = 3 * DAY  # Measured from the season's end.


class SeasonCloseJob:
    def __init__(self, services: Services) -> None:
        self._services = services

    async def close_due_seasons(self) -> None:
        services = self._services
        if not services.game_clock.is_running:
            return
        now, game_time = services.clock.now(), services.game_clock.now()
        await seasons.update_season_overdue_times(services.db, now, game_time)
        due_seasons = await seasons.fetch_seasons_due_to_close(
            services.db, now, game_time, services.clock.is_synchronized, services.game_clock.get_downtime
        )
        for season_id, season in due_seasons:
            with suppress(Refusal):  # A moderator ended it concurrently.
                await seasons.update_season(
                    services.db, season.server, season_id, lambda season: season.end_season(now)
                )
        for stored_season in await seasons.fetch_unannounced_seasons(services.db):
            services.outbox.enqueue_job(
                ("season", stored_season.id), stored_season.season.channel, partial(self._post_champion, stored_season)
            )

    async def _post_champion(self, stored_season: StoredSeason) -> bool:
        """Post the season's champion, unless nobody scored.

        Return False if the season was already announced or its channel is unusable.
        """
        services, (season_id, season) = self._services, stored_season
        if await seasons.is_season_announced(services.db, season_id):
            return False
        if (view := await load_season_view(services, stored_season)).rows:
            is_overdue = services.clock.now() > (season.ended_at or 0) + POST_TIMEOUT_SECONDS
            if await describe_channel_problem(services, season.server, season.channel):
                if is_overdue and services.game_clock.is_running_in_server(season.server):
                    await seasons.mark_season_announced(services.db, season_id)
                return False
            try:
                await services.outbox.post_message(
                    season.channel, build_season_champion_message(view), f"season-{season_id:x}", silent=True
                )
            except DeliveryError as error:
                if not should_abandon_post(error.kind, is_overdue):
                    raise
        await seasons.mark_season_announced(services.db, season_id)
        return True
