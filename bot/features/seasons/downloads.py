"""CSV downloads of a season's table or a tournament's standings."""

from collections.abc import Iterable

from bot.features.seasons.csv_export import Cell, encode_csv
from bot.features.seasons.pages import require_server_id
from bot.features.seasons.screens.season import SEASON_ARGUMENT
from bot.features.tournaments import TournamentService, ensure_pars_for_visible_deals, require_tournament_access
from bot.interactions.request import InteractionRequest
from bot.ui.content import FileAttachment, MessageContent
from bot.ui.custom_ids import UnknownButtonError, parse_integer_argument
from bot.ui.formatting import normalize_display_name
from bot.ui.names import FALLBACK_NAME
from data import people
from data.seasons import seasons
from hearts.errors import Refusal
from hearts.record import PersonId
from hearts.seasons.season import count_season_weeks_shown
from hearts.tournament.duplicate import DuplicateScoringRule
from hearts.tournament.standings import TournamentStanding, compute_tournament_standings
from hearts.tournament.state import MATCHES_PER_ENTRANT

TOURNAMENT_ARGUMENT = "tournament"


async def handle_standings_download(tournament_service: TournamentService, request: InteractionRequest) -> None:
    kind, _, raw_id = request.custom_id.argument.partition("/")
    if kind not in (SEASON_ARGUMENT, TOURNAMENT_ARGUMENT):
        raise UnknownButtonError
    async with request.services.get_long_job_lock(request.person.id):
        if kind == SEASON_ARGUMENT:
            attachment = await _export_season_csv(request, parse_integer_argument(raw_id))
        else:
            attachment = await _export_tournament_csv(tournament_service, request, parse_integer_argument(raw_id))
        await request.response.send_notice(
            MessageContent("Here it is. Any spreadsheet opens it.", attachment=attachment)
        )


async def _export_season_csv(request: InteractionRequest, season_id: int) -> FileAttachment:
    stored_season = await seasons.fetch_season(
        request.services.db, require_server_id(request.channel_ref.server), season_id
    )
    season, rows = stored_season.season, await seasons.fetch_season_standing_rows(request.services.db, stored_season)
    names = await _fetch_name_csv_cells(request, season.server, (row.person for row in rows))
    week_count = count_season_weeks_shown(season, rows, request.now)
    header = ["Place", "Name", "Username", "Points", *(f"Week {week + 1}" for week in range(week_count))]
    body = [
        [row.place, *names[row.person], row.points, *(points or None for points in row.weekly_points[:week_count])]
        for row in rows
    ]
    return FileAttachment(f"hearts-season-{season.number}.csv", encode_csv([header, *body]))


async def _export_tournament_csv(
    tournament_service: TournamentService, request: InteractionRequest, tournament_id: int
) -> FileAttachment:
    """Export the standings as the requester sees them, which excludes any deal that they can still play."""
    person_id, tournament = request.person.id, await tournament_service.fetch_tournament(tournament_id)
    require_tournament_access(tournament, person_id, request.channel_ref.server)
    tournament = await ensure_pars_for_visible_deals(tournament_service, tournament, person_id)
    if not (rows := compute_tournament_standings(tournament, person_id)):
        raise Refusal("There are no standings to download yet.")
    names = await _fetch_name_csv_cells(request, tournament.server, (row.person for row in rows))
    if tournament.format.is_duplicate:
        result_columns = [
            f"Deal {line.deal_index + 1} {part}" for line in rows[0].deal_scores for part in ("score", "result")
        ]
    else:
        result_columns = [
            f"Match {match_index + 1} {part}"
            for match_index in range(MATCHES_PER_ENTRANT)
            for part in ("table", "place", "total")
        ]
    header: list[Cell] = ["Place", "Name", "Username", "Total", *result_columns]
    body = [
        [
            row.place,
            *names[row.person],
            None if row.is_demoted and not row.deal_scores else row.total,
            *_build_result_csv_cells(row),
        ]
        for row in rows
    ]
    return FileAttachment(f"hearts-tournament-{tournament_id % 10_000}.csv", encode_csv([header, *body]))


def _build_result_csv_cells(row: TournamentStanding) -> list[Cell]:
    cells: list[Cell] = []
    for line in row.deal_scores:
        cells += [line.score, None if line.rule == DuplicateScoringRule.WAITING else line.result]
    for match in row.match_scores:
        cells += [match.table_index + 1, "Forfeit" if match.is_forfeit else match.place, match.total]
    return cells


async def _fetch_name_csv_cells(
    request: InteractionRequest, server_id: int, person_ids: Iterable[PersonId]
) -> dict[PersonId, list[Cell]]:
    people_by_id = await people.fetch_people(request.services.db, list(person_ids), server_id)
    return {
        person.id: [normalize_display_name(person.name) or FALLBACK_NAME, person.username]
        for person in people_by_id.values()
    }
