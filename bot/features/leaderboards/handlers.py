"""Handlers for `/hearts-leaderboard`."""

from datetime import date

from bot.displays.screens import PageContext
from bot.features.daily import fetch_playable_daily_dates
from bot.features.leaderboards.screens import SEASON_BOARD, TITLES, LeaderboardView, build_leaderboard_page
from bot.interactions.pages import show_page
from bot.interactions.request import InteractionRequest
from bot.people.membership import BATCH_SIZE
from bot.ui.content import MessageContent
from bot.ui.custom_ids import parse_date_argument, parse_integer_argument
from bot.ui.error_hints import ServerRequiredError
from bot.ui.location import Screen
from data import attempts, days, leaderboards, moderation
from hearts.daily.calendar import ONE_DAY
from hearts.leaderboards import Leaderboard

_STAR_LEADERBOARDS = Leaderboard.WEEK, Leaderboard.MONTH, Leaderboard.ALL


async def show_leaderboard(request: InteractionRequest) -> None:
    if (board := request.options.get("board") or request.choice) == SEASON_BOARD:
        await show_page(request, Screen.SEASON)
    else:
        await show_page(request, Screen.LEADERBOARD, board)


async def load_leaderboard_page(page_context: PageContext, detail: str) -> MessageContent:
    """Return a leaderboard page. `detail` is "<leaderboard name or day>/<page index>", both optional."""
    name, _, page_text = (detail or Leaderboard.TODAY).partition("/")
    server, services, person_id = page_context.channel_ref.server, page_context.services, page_context.person.id
    calendar, today = await services.calendar.refresh_calendar()
    leaderboard, page_index = _parse_leaderboard_name(name, today), parse_integer_argument(page_text or "0")
    if server is None:
        raise ServerRequiredError("Each server has its own boards. Type /hearts-leaderboard in one.")
    db, key, day = services.db, leaderboard.get_key(today), leaderboard.find_day(today)
    open_until = calendar.get_close_time(day) if day and not calendar.has_closed(day, services.clock.now()) else None
    playable_days = await fetch_playable_daily_dates(services, person_id)
    hidden_days = [
        playable_day
        for playable_day in playable_days
        if leaderboard in _STAR_LEADERBOARDS and leaderboard.get_key(playable_day) == key
    ]
    await services.membership.refresh_members(
        server, await leaderboards.fetch_leaderboard_person_ids(db, server, key, page_index, BATCH_SIZE)
    )
    if day in playable_days:
        page = await leaderboards.fetch_leaderboard_without_scores(db, server, key, page_index)
    elif hidden_days:
        page = await leaderboards.fetch_stars_page_excluding_days(
            db, server, leaderboard, hidden_days, page_index, person_id
        )
    elif leaderboard == Leaderboard.STREAKS and not calendar.has_closed(today - ONE_DAY, services.clock.now()):
        page = await leaderboards.fetch_grace_period_streaks_page(db, server, today, page_index, person_id)
    else:
        page = await leaderboards.fetch_leaderboard_page(db, server, key, page_index, person_id)
    for record in page.records:
        services.user_cache.prefetch_avatar(record.person)
    deal = await days.find_daily_deal(db, day) if day else None
    own_attempt = await attempts.find_daily_attempt(db, person_id, day) if day else None
    view = LeaderboardView(
        *(leaderboard, today, page, await services.user_cache.create_badge_builder(server)),
        par=deal.par if deal and page.total_count else None,
        hides_scores=day in playable_days,
        open_until=open_until,
        hides_stars=bool(hidden_days),
        has_own_result=bool(own_attempt and own_attempt.is_over),
        removed_count=await moderation.count_members_with_removed_results(db, server, leaderboard, today),
    )
    return build_leaderboard_page(view)


def _parse_leaderboard_name(name: str, today: date) -> Leaderboard:
    """Return the leaderboard for `name`, which is a leaderboard name or a date.

    Buttons identify a day's leaderboard by date, so that they stay correct past midnight. Any date other than yesterday
    gives today's, because no daily leaderboard is older.
    """
    if name in TITLES:
        return Leaderboard(name)
    return Leaderboard.YESTERDAY if parse_date_argument(name) == today - ONE_DAY else Leaderboard.TODAY
