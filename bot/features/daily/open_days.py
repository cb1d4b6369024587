"""Finds the daily deals that a person can still play. Others' results on those must stay hidden."""

from datetime import date

from bot.services import Services
from data import attempts, days
from hearts.daily.calendar import ONE_DAY
from hearts.daily.deal import DailyDeal
from hearts.errors import Refusal
from hearts.record import PersonId
from hearts.table.view import DealHiddenError


async def fetch_playable_daily_dates(services: Services, person: PersonId) -> list[date]:
    """Return the days whose deal `person` can still finish for a ranked result, oldest first.

    Yesterday is included if its hand is in progress and the day has not closed. Today is included unless its hand is
    finished.
    """
    calendar, today = await services.calendar.refresh_calendar()
    playable_days = []
    for day in today - ONE_DAY, today:
        if not calendar.has_closed(day, services.clock.now()):
            attempt = await attempts.find_daily_attempt(services.db, person, day)
            if not attempt.is_over if attempt else day == today:
                playable_days.append(day)
    return playable_days


async def require_closed_daily_deal(services: Services, day: date) -> DailyDeal:
    """Return the deal for `day`, and mark the day as permanently closed.

    Raises `DealHiddenError` if `day` is still open or in the future, and `Refusal` if a past day had no deal.
    """
    deal = await days.find_daily_deal(services.db, day)
    if deal is None:
        _, today = await services.calendar.refresh_calendar()
        raise DealHiddenError if day >= today else Refusal("There was no daily deal that day.")
    if not await services.calendar.finalize_closed_days([day]):
        raise DealHiddenError
    return deal


async def fetch_streak_reference_day(services: Services, person: PersonId) -> date:
    """Return the day on which to evaluate the streak of `person`.

    This is yesterday while yesterday's hand is in progress and can still be ranked, and otherwise today.
    """
    _, today = await services.calendar.refresh_calendar()
    return min(await fetch_playable_daily_dates(services, person), default=today)
