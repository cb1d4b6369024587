"""The handler and page loader for `/hearts-stats`."""

from functools import partial

from bot.displays.screens import PageContext
from bot.features.coach import ReviewQueue
from bot.features.daily import fetch_playable_daily_dates, fetch_streak_reference_day
from bot.features.profile.screens import build_empty_profile_page, build_profile_page
from bot.features.tournaments import build_challenge_button, can_hold_tournaments, format_tournament_record
from bot.interactions.pages import reload_page, show_page
from bot.interactions.request import InteractionRequest
from bot.ui.content import MessageContent
from bot.ui.custom_ids import parse_integer_argument
from bot.ui.formatting import normalize_display_name
from bot.ui.location import Screen
from bot.ui.names import format_display_name
from data import moderation, profiles, reviews
from data.people import Person
from data.profiles import PlayerProfile
from data.tournaments import history
from hearts.daily.calendar import find_skipped_days
from hearts.daily.scoring import DailyStreak
from hearts.errors import Refusal
from hearts.record import PersonId


async def handle_profile_request(review_queue: ReviewQueue, request: InteractionRequest) -> None:
    user = request.options.get("player", request.interaction.user)
    if request.choice:
        await show_page(request, Screen.PROFILE, request.choice)
    elif user.id == request.person.discord_id:
        await show_page(request, Screen.PROFILE)
        await _enqueue_missing_reviews(review_queue, request)
    elif (person := await request.services.user_cache.find_person(user.id)) and await _has_played_in_server(
        request, person.id
    ):
        await request.services.user_cache.upsert_user(user)
        await show_page(request, Screen.PROFILE, str(person.id))
    else:
        await request.response.send_reply(
            build_empty_profile_page(normalize_display_name(user.display_name) or user.name)
        )


async def load_profile_page(page_context: PageContext, detail: str) -> MessageContent:
    """Load a profile page. `detail` is "<person id>/<section key>". An empty id selects the viewer."""
    person_argument, _, section_key = detail.partition("/")
    services, viewer, server_id = page_context.services, page_context.person, page_context.channel_ref.server
    is_own_profile, person = not person_argument, viewer
    if not is_own_profile:
        if not await _has_played_in_server(page_context, parse_integer_argument(person_argument)):
            raise Refusal("That person has no results in this server any more.")
        person = await services.user_cache.fetch_person(parse_integer_argument(person_argument), server_id)
    profile = await _fetch_profile(page_context, person)
    record = await history.fetch_player_tournament_stats(services.db, person.id)
    can_challenge = person.id != viewer.id and server_id and await can_hold_tournaments(services, server_id, viewer)
    challenge_control = build_challenge_button(person.id) if can_challenge else None
    if profile.is_empty and not format_tournament_record(record):
        return build_empty_profile_page(None if is_own_profile else format_display_name(person))
    if is_own_profile and profile.rivalries and server_id:
        await services.membership.refresh_members(
            server_id, [head_to_head.rival.id for head_to_head in profile.rivalries]
        )
        profile = await _fetch_profile(page_context, person)
    calendar, today = await services.calendar.refresh_calendar()
    streak, unplayed_days = (
        DailyStreak.from_results(profile.results, find_skipped_days(calendar.days)),
        await fetch_playable_daily_dates(services, viewer.id),
    )
    streak = streak._replace(length=streak.get_current_length(await fetch_streak_reference_day(services, person.id)))
    profile = profile._replace(results=tuple(result for result in profile.results if result.day not in unplayed_days))
    badge = services.user_cache.build_badge(person)
    mistakes = await reviews.fetch_mistake_trend(services.db, viewer.id) if is_own_profile else reviews.MistakeTrend()
    return build_profile_page(
        profile,
        badge,
        streak,
        today,
        is_own_profile,
        server_id is not None,
        format_tournament_record(record),
        challenge_control,
        mistakes,
        person_argument,
        section_key,
    )


async def _enqueue_missing_reviews(review_queue: ReviewQueue, request: InteractionRequest) -> None:
    person_id = request.person.id
    if unreviewed_hands := (await reviews.fetch_mistake_trend(request.services.db, person_id)).unreviewed:
        review_queue.enqueue_hands(person_id, unreviewed_hands, partial(reload_page, request, Screen.PROFILE))


async def _fetch_profile(page_context: PageContext, person: Person) -> PlayerProfile:
    services = page_context.services
    return await profiles.fetch_player_profile(
        services.db, person.id, page_context.person.id, services.clock.now(), page_context.channel_ref.server
    )


async def _has_played_in_server(requester: InteractionRequest | PageContext, person_id: PersonId) -> bool:
    """Return whether `person_id` has played in the requester's server, as required to show their statistics."""
    server_id = requester.channel_ref.server
    return bool(
        server_id and await moderation.find_member_moderation_state(requester.services.db, server_id, person_id)
    )
