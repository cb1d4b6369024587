"""Loaders for the season pages that every member can see: a season's table and the past champions."""

from collections.abc import Collection

from bot.displays.screens import PageContext
from bot.features.seasons.screens import season as screens
from bot.features.seasons.screens.season import (
    CHAMPIONS_ARGUMENT,
    CHAMPIONS_PER_PAGE,
    DETAILS_ARGUMENT,
    MAX_NAMED_CHAMPIONS,
    ROWS_PER_PAGE,
    PastSeason,
    SeasonView,
    UpcomingWeeklyTournament,
)
from bot.interactions.job_channels import describe_channel_problem
from bot.services import Services
from bot.ui.content import MessageContent
from bot.ui.custom_ids import parse_integer_argument
from bot.ui.error_hints import ServerRequiredError
from bot.ui.names import disambiguate_names
from data import people
from data.pagination import paginate_items
from data.seasons import seasons, weeklies
from data.seasons.seasons import StoredSeason
from data.tournaments import store
from hearts.record import PersonId
from render.scenes import PlayerBadge


async def load_season_page(page_context: PageContext, detail: str) -> MessageContent:
    """Load a season page. `detail` is a season id or `champions`, optionally followed by `/` and a page index.

    A season id followed by `/details` loads that season's rules. An empty `detail` loads the latest season.
    """
    services, server_id = page_context.services, require_server_id(page_context.channel_ref.server)
    selector, _, subpage = detail.partition("/")
    page_index = 0 if subpage in ("", DETAILS_ARGUMENT) else parse_integer_argument(subpage)
    server_seasons = await seasons.fetch_server_seasons(services.db, server_id)
    finished_seasons = [candidate for candidate in server_seasons if candidate.season.over]
    if selector == CHAMPIONS_ARGUMENT:
        return await _load_champions_page(services, server_id, finished_seasons, page_index)
    next_weekly_text = screens.describe_next_weekly_tournament(
        await _list_upcoming_weekly_tournaments(services, server_id)
    )
    if not (selector or server_seasons):
        return screens.build_no_season_page(next_weekly_text)
    stored_season = (
        await seasons.fetch_season(services.db, server_id, parse_integer_argument(selector))
        if selector
        else server_seasons[0]
    )
    view = await load_season_view(services, stored_season, page_index, page_context.person.id)
    if subpage == DETAILS_ARGUMENT:
        return screens.build_season_details_page(view, has_history=bool(finished_seasons))
    return screens.build_season_page(view, next_weekly_text)


def require_server_id(server_id: int | None) -> int:
    if server_id is None:
        raise ServerRequiredError("Each server has its own seasons. Type /hearts-leaderboard in one.")
    return server_id


async def load_season_view(
    services: Services, stored_season: StoredSeason, page: int = 0, viewer_id: PersonId | None = None
) -> SeasonView:
    """Load one page of a season's table. An out-of-range `page` gives the last page."""
    rows, removed_count = await seasons.load_season_standings(services.db, stored_season)
    page_rows, page, _ = paginate_items(rows, ROWS_PER_PAGE, page)
    viewer_row = next((row for row in rows if row.person == viewer_id), None)
    person_ids = [row.person for row in (*page_rows, viewer_row) if row]
    badges = await _fetch_player_badges(services, stored_season.season.server, person_ids)
    return SeasonView(
        *stored_season, rows, page, tuple(page_rows), viewer_row, badges, services.clock.now(), removed_count
    )


async def _list_upcoming_weekly_tournaments(services: Services, server_id: int) -> list[UpcomingWeeklyTournament]:
    """Return the weekly tournaments with a sign-up post, and the next occurrence of each that is not on hold."""
    now = services.clock.now()
    upcoming = [
        UpcomingWeeklyTournament(timestamp, tournament.format, tournament.channel)
        for tournament in await store.fetch_recent_tournaments(services.db, server_id, now)
        if tournament.series
        and not tournament.over
        and (timestamp := tournament.starts_at or tournament.closes_at or 0) > now
    ]
    for weekly in await weeklies.fetch_server_weekly_tournaments(services.db, server_id):
        if not await describe_channel_problem(services, server_id, weekly.channel):
            occurrence = weekly.schedule.get_next_occurrence(weekly.zone, now, weekly.last_day)
            upcoming.append(UpcomingWeeklyTournament(occurrence.scheduled_at, weekly.schedule.format, weekly.channel))
    return upcoming


async def _load_champions_page(
    services: Services, server_id: int, finished_seasons: list[StoredSeason], page: int
) -> MessageContent:
    page_seasons, page, page_count = paginate_items(finished_seasons, CHAMPIONS_PER_PAGE, page)
    past_seasons = [
        PastSeason(*stored_season, await seasons.fetch_season_champions(services.db, stored_season.id))
        for stored_season in page_seasons
    ]
    badges = await _fetch_player_badges(
        services,
        server_id,
        [person for past_season in past_seasons for person in past_season.champions[:MAX_NAMED_CHAMPIONS]],
    )
    return screens.build_champions_page(past_seasons, badges, page, page_count)


async def _fetch_player_badges(
    services: Services, server_id: int, person_ids: Collection[PersonId]
) -> dict[PersonId, PlayerBadge]:
    people_by_id = await people.fetch_people(services.db, person_ids, server_id)
    for person in people_by_id.values():
        services.user_cache.prefetch_avatar(person)
    get_badge = await services.user_cache.create_badge_builder(server_id)
    ordered_ids = dict.fromkeys(person_ids)  # The best-placed nameless person is "Someone", with no suffix.
    return dict(
        zip(
            ordered_ids,
            disambiguate_names(get_badge(people_by_id[person_id]) for person_id in ordered_ids),
            strict=True,
        )
    )
