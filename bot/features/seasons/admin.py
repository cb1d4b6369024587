"""Handlers for `/hearts-admin` → Weeklies and seasons.

A form's state is encoded in its controls, and nothing is stored until the moderator taps Save.
"""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from zoneinfo import ZoneInfo

from bot.delivery.errors import DeliveryError
from bot.delivery.permissions import list_missing_text_permissions
from bot.features.seasons import timezones
from bot.features.seasons.close_job import SeasonCloseJob
from bot.features.seasons.pages import load_season_view
from bot.features.seasons.screens import admin as screens
from bot.features.seasons.screens.season import build_season_start_message
from bot.interactions import limits
from bot.interactions.feature import Job
from bot.interactions.job_channels import describe_channel_problem
from bot.interactions.request import InteractionRequest
from bot.ui.content import MessageContent
from bot.ui.custom_ids import UnknownButtonError, parse_integer_argument
from bot.ui.formatting import join_with_and
from data.seasons import seasons, weeklies
from hearts.errors import Refusal
from hearts.seasons.season import WEEK_COUNTS, Season
from hearts.seasons.weekly import WeeklyTournamentSchedule
from hearts.tournament.state import TournamentFormat


async def handle_season_admin_tap(weekly_job: Job, close_job: SeasonCloseJob, request: InteractionRequest) -> None:
    server_id = limits.require_moderator(request)
    match request.choice.split("/"):
        case [""]:
            page = None
        case ["zone", *arguments]:
            page = await _handle_timezone_action(request, server_id, arguments)
        case ["weekly", *arguments]:
            page = await _handle_weekly_tournament_action(request, server_id, arguments)
        case ["season", *arguments]:
            page = await _handle_season_action(request, server_id, arguments)
        case _:
            raise UnknownButtonError
    if page is None:  # A saved change may be due immediately.
        await weekly_job()
        await close_job.close_due_seasons()
    await request.response.send_reply(page or await _load_season_admin_page(request, server_id))


async def _load_season_admin_page(request: InteractionRequest, server_id: int) -> MessageContent:
    db, find_problem = request.services.db, partial(describe_channel_problem, request.services, server_id)
    server_weeklies = await weeklies.fetch_server_weekly_tournaments(db, server_id)
    problems = {weekly.id: await find_problem(weekly.channel) for weekly in server_weeklies}
    server_seasons = await seasons.fetch_server_seasons(db, server_id)
    current_season = server_seasons[0] if server_seasons and not server_seasons[0].season.over else None
    blocked_seasons = [
        (stored_season, problem)
        # An ended season's post may still be pending after the next season has begun.
        for stored_season in server_seasons[:2]
        if not await seasons.is_season_announced(db, stored_season.id)
        and (problem := await find_problem(stored_season.season.channel))
    ]
    channel_refusal = ""
    try:
        await _require_postable_channel(request)
    except Refusal as refusal:
        channel_refusal = str(refusal)
    return screens.build_season_admin_page(
        await _fetch_timezone(request, server_id),
        server_weeklies,
        problems,
        current_season,
        blocked_seasons,
        request.now,
        has_points=bool(
            current_season and await seasons.has_season_points(db, current_season.season, request.person.id)
        ),
        channel_refusal=channel_refusal,
    )


async def _handle_timezone_action(
    request: InteractionRequest, server_id: int, arguments: list[str]
) -> MessageContent | None:
    match arguments:
        case []:
            return screens.build_timezone_form(await _fetch_timezone(request, server_id), request.now)
        case _ if (name := "/".join(arguments)) in timezones.SELECTABLE_ZONES:
            await weeklies.set_server_timezone(request.services.db, server_id, ZoneInfo(name))
            return None
    raise UnknownButtonError


async def _handle_weekly_tournament_action(
    request: InteractionRequest, server_id: int, arguments: list[str]
) -> MessageContent | None:
    db, zone = request.services.db, await _fetch_timezone(request, server_id)
    match arguments:
        case ["form" | "save" as action, raw_weekly_id, format, *schedule_fields] if (
            format in tuple(TournamentFormat) and len(schedule_fields) == 4
        ):
            schedule = WeeklyTournamentSchedule(TournamentFormat(format), *map(parse_integer_argument, schedule_fields))
            weeklies_by_id = {
                weekly.id: weekly for weekly in await weeklies.fetch_server_weekly_tournaments(db, server_id)
            }
            existing = weeklies_by_id.get(parse_integer_argument(raw_weekly_id))
            keeps_channel = existing and not await describe_channel_problem(
                request.services, server_id, existing.channel
            )
            channel_id = existing.channel if existing and keeps_channel else await _require_postable_channel(request)
            if action == "form":
                last_day = existing.last_day if existing else None
                if existing and last_day and (channel_id, schedule) != (existing.channel, existing.schedule):
                    last_day = (
                        last_day if await weeklies.has_weekly_tournament_on_day(db, existing.id, last_day) else None
                    )
                occurrence = schedule.get_next_occurrence(zone, request.now, last_day)
                return screens.build_weekly_tournament_form(
                    int(raw_weekly_id), schedule, channel_id, zone, occurrence, request.now
                )
            await weeklies.save_weekly_tournament(db, server_id, int(raw_weekly_id), channel_id, schedule, zone)
        case ["remove", raw_weekly_id]:
            await weeklies.delete_weekly_tournament(db, server_id, parse_integer_argument(raw_weekly_id))
        case _:
            raise UnknownButtonError
    return None


async def _handle_season_action(
    request: InteractionRequest, server_id: int, arguments: list[str]
) -> MessageContent | None:
    db, now, person_id = request.services.db, request.now, request.person.id
    match arguments:
        case ["form" | "begin" as action, weeks, scope_key] if parse_integer_argument(weeks) in WEEK_COUNTS:
            channel_id, zone = await _require_postable_channel(request), await _fetch_timezone(request, server_id)
            season = Season(server=server_id, number=0, channel=channel_id, zone=zone, began_at=now, weeks=int(weeks))
            if action == "form":
                return screens.build_season_form(_apply_season_scoring_scope(season, scope_key))
            await _start_season(request, _apply_season_scoring_scope(season, scope_key))
        case ["count", raw_season_id, scope_key]:
            await seasons.update_season(
                db,
                server_id,
                parse_integer_argument(raw_season_id),
                lambda season: _apply_season_scoring_scope(season, scope_key),
                person_id,
            )
        case ["move", raw_season_id]:
            await seasons.set_season_channel(
                db, server_id, parse_integer_argument(raw_season_id), await _require_postable_channel(request)
            )
            request.services.outbox.cancel_rejection_backoff(("season", int(raw_season_id)))
        case ["ask", raw_season_id]:
            stored_season = await seasons.fetch_season(db, server_id, parse_integer_argument(raw_season_id))
            if not stored_season.season.over:
                await seasons.require_no_season_points(db, stored_season.season, person_id)
                shortened = replace(stored_season.season, weeks=stored_season.season.count_weeks_begun(now))
                return screens.build_end_season_prompt(
                    await load_season_view(request.services, stored_season._replace(season=shortened))
                )
        case ["end", raw_season_id]:
            await seasons.update_season(
                db, server_id, parse_integer_argument(raw_season_id), lambda season: season.end_season(now), person_id
            )
        case ["cancel", raw_season_id]:
            await seasons.cancel_season(db, server_id, parse_integer_argument(raw_season_id), person_id)
        case _:
            raise UnknownButtonError
    return None


async def _start_season(request: InteractionRequest, season: Season) -> None:
    stored_season = await seasons.start_season(
        request.services.db, replace(season, time_lost=request.services.game_clock.get_downtime())
    )
    with suppress(DeliveryError):  # The season has started regardless, and the overview shows it.
        await request.services.sender.send_follow_up(
            request.interaction, build_season_start_message(*stored_season), public=True
        )


def _apply_season_scoring_scope(season: Season, scope_key: str) -> Season:
    if scope_key not in screens.SCORING_SCOPES:
        raise UnknownButtonError
    counts_member_tournaments, counts_rated_matches, _ = screens.SCORING_SCOPES[scope_key]
    return replace(season, counts_members_own=counts_member_tournaments, counts_rated_matches=counts_rated_matches)


async def _fetch_timezone(request: InteractionRequest, server_id: int) -> ZoneInfo:
    """Return the server's time zone, or the bot's configured time zone if the server has not set one."""
    return await weeklies.find_server_timezone(request.services.db, server_id) or request.services.timezone


async def _require_postable_channel(request: InteractionRequest) -> int:
    """Return the request's channel id, or raise `Refusal` if the bot could not post there weeks from now."""
    await limits.require_allowed_channel(request)
    guild = request.services.client.get_guild(request.channel_ref.server or 0)
    if guild is None or guild.get_channel(request.channel_ref.channel) is None:
        raise Refusal("A thread can be archived, so weeklies and seasons need a channel. Type /hearts-admin in one.")
    if missing_permissions := list_missing_text_permissions(request.interaction):
        raise Refusal(
            f"I need {join_with_and(missing_permissions)} in this channel, to post tournaments and their results."
        )
    return request.channel_ref.channel
