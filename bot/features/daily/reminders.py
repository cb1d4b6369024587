"""Sends subscribers one direct message on each day that they have not finished the daily deal."""

from datetime import date
from functools import partial
from math import ceil

import discord

from bot.delivery.errors import (
    DIRECT_MESSAGES_CLOSED,
    NO_MUTUAL_SERVER,
    DeliveryError,
    DeliveryErrorKind,
    translate_discord_errors,
)
from bot.displays.screens import PageContext
from bot.features.daily import reminder_screens as screens
from bot.interactions.pages import show_page
from bot.interactions.request import InteractionRequest
from bot.services import Services
from bot.ui.content import MessageContent
from bot.ui.custom_ids import UnknownButtonError, parse_integer_argument
from bot.ui.location import Screen
from data import attempts, reminders, standings
from data.reminders import DailyReminder
from data.seasons.weeklies import find_server_timezone
from hearts.daily.calendar import ONE_DAY, find_skipped_days
from hearts.daily.scoring import DailyStreak
from hearts.durations import HOUR
from hearts.errors import Refusal
from hearts.record import PersonId

MAX_REMINDERS_PER_RUN = 200  # The job runs once a minute, and later runs send the rest.
_ERROR_TEXTS = {DIRECT_MESSAGES_CLOSED: screens.DMS_CLOSED_TEXT, NO_MUTUAL_SERVER: screens.NO_MUTUAL_SERVER_TEXT}


class DailyReminderJob:
    def __init__(self, services: Services) -> None:
        self._services = services

    async def enqueue_due_reminders(self) -> None:
        services = self._services
        if not services.game_clock.is_running:
            return
        calendar, today = await services.calendar.refresh_calendar()
        hours_left = (calendar.get_end_time(today) - services.clock.now()) / HOUR
        for reminder in await reminders.fetch_due_reminders(services.db, today, hours_left, MAX_REMINDERS_PER_RUN):
            job = partial(self._send_reminder, reminder.person, today)
            services.outbox.enqueue_job(("reminder", reminder.person), reminder.channel, job)

    async def _send_reminder(self, person: PersonId, day: date) -> bool:
        services, db = self._services, self._services.db
        calendar, today = await services.calendar.refresh_calendar()
        if day != today or not (reminder := await reminders.find_due_reminder(db, person, day)):
            return False
        is_last = reminder.unanswered >= screens.MAX_UNANSWERED_REMINDERS
        streak = DailyStreak.from_results(
            await standings.fetch_daily_results(db, person), find_skipped_days(calendar.days)
        ).get_current_length(day)
        has_started = await attempts.find_daily_attempt(db, person, day) is not None
        content = screens.build_reminder_message(day, calendar.get_end_time(day), streak, has_started, is_last)
        try:
            await services.outbox.post_message(reminder.channel, content, nonce=f"r{person:x}-{day:%Y%m%d}")
        except DeliveryError as error:
            if not error.is_recipient_unreachable:
                raise
            await reminders.mark_reminder_rejected(db, person)
        else:
            await (
                reminders.delete_reminder(db, person)
                if is_last
                else reminders.mark_reminder_sent(db, person, day, reminder.unanswered)
            )
        return True


async def handle_reminder_tap(request: InteractionRequest) -> None:
    action, _, hours = request.choice.partition("/")
    db, person_id = request.services.db, request.person.id
    await request.locks.acquire_lock(person_id)
    reminder = await reminders.find_reminder(db, person_id)
    if action == screens.DISABLE_ACTION:
        await reminders.delete_reminder(db, person_id)
    elif action == screens.ENABLE_ACTION and (reminder is None or reminder.refused):
        await _enable_reminder(request)
    elif action == screens.SET_TIME_ACTION and reminder:
        if parse_integer_argument(hours) not in screens.HOURS_BEFORE_RANGE:
            raise UnknownButtonError
        await _save_reminder(request, reminder._replace(hours_before=int(hours)))
    await show_page(request, Screen.REMINDER)


async def load_reminder_page(page_context: PageContext, detail: str) -> MessageContent:
    services, person_id = page_context.services, page_context.person.id
    reminder = await reminders.find_reminder(services.db, person_id)
    if reminder is None or reminder.refused:
        return screens.build_reminder_disabled_page(was_refused=reminder is not None)
    calendar, today = await services.calendar.refresh_calendar()
    attempt = await attempts.find_daily_attempt(services.db, person_id, today)
    next_day = today + ONE_DAY if reminder.last_day == str(today) or (attempt and attempt.is_over) else today
    server_zone = (
        await find_server_timezone(services.db, page_context.channel_ref.server)
        if page_context.channel_ref.server
        else None
    )
    return screens.build_reminder_enabled_page(
        reminder.hours_before, calendar.get_end_time(next_day), server_zone or calendar.zone
    )


async def _enable_reminder(request: InteractionRequest) -> None:
    """Send a confirmation direct message, then save a reminder for the current time of day.

    Sending at once raises `Refusal` immediately if the person's direct messages are closed.
    """
    services = request.services
    try:
        async with translate_discord_errors():
            channel = await services.client.create_dm(discord.Object(request.interaction.user.id))
        await services.sender.post_message(channel.send, screens.build_reminder_confirmation(), silent=True)
    except DeliveryError as error:
        default_text = (
            screens.NO_RESPONSE_TEXT if error.kind == DeliveryErrorKind.TRANSIENT else screens.BOT_RESTRICTED_TEXT
        )
        raise Refusal(_ERROR_TEXTS.get(error.code, default_text)) from None
    calendar, today = await services.calendar.refresh_calendar()
    # Default to now, when they are evidently online.
    hours_left = ceil((calendar.get_end_time(today) - request.now) / HOUR)
    hours_before = min(hours_left, max(screens.HOURS_BEFORE_RANGE))
    await _save_reminder(request, DailyReminder(request.person.id, channel.id, hours_before, "", 0, False))


async def _save_reminder(request: InteractionRequest, reminder: DailyReminder) -> None:
    """Save `reminder`. If its time has already passed today, suppress it until tomorrow."""
    calendar, today = await request.services.calendar.refresh_calendar()
    if calendar.get_end_time(today) - reminder.hours_before * HOUR <= request.now:
        reminder = reminder._replace(last_day=str(today))
    await reminders.save_reminder(request.services.db, reminder)
