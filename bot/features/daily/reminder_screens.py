"""The daily reminder message and its settings page."""

from datetime import date, datetime, tzinfo

from bot.ui.content import Button, ButtonStyle, MessageContent, SelectChoice, SelectMenu, build_action_rows, join_lines
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.formatting import format_countdown, format_subtext, join_sentences
from bot.ui.score_formatting import format_long_date
from hearts.durations import HOUR

ENABLE_ACTION, DISABLE_ACTION, SET_TIME_ACTION = "on", "off", "at"
HOURS_BEFORE_RANGE = range(1, 25)  # Hours before the end of the day.
MAX_UNANSWERED_REMINDERS = 14
DMS_CLOSED_TEXT = (
    "I can't send you a direct message. Allow them in this server's Privacy Settings, and tap Remind me again."
)
NO_MUTUAL_SERVER_TEXT = "I can't send you a direct message, because we have no server in common that allows them."
BOT_RESTRICTED_TEXT = "Discord isn't letting me send direct messages right now, so no reminder is set. Try again later."
NO_RESPONSE_TEXT = "Discord didn't answer, so no reminder is set. Tap Remind me again in a moment."
_STOP_BUTTON = Button("Stop reminders", CustomId(ComponentAction.REMIND, argument=DISABLE_ACTION))


def build_reminder_button(is_enabled: bool) -> Button:
    return (
        Button("My reminder", CustomId(ComponentAction.REMIND))
        if is_enabled
        else Button("Remind me", CustomId(ComponentAction.REMIND, argument=ENABLE_ACTION))
    )


def build_reminder_disabled_page(was_refused: bool) -> MessageContent:
    text = join_lines(
        "**Reminders are off**",
        "⚠️ Discord refused the last one. Allow direct messages from this server, and tap Remind me."
        if was_refused
        else "",
        format_subtext("Remind me sends one direct message a day, and only if you haven't played."),
    )
    return MessageContent(text, build_action_rows([build_reminder_button(is_enabled=False)]))


def build_reminder_enabled_page(hours_before: int, day_ends_at: float, zone: tzinfo) -> MessageContent:
    """Return the page that shows the next reminder's time, and a select menu of clock times in `zone`.

    Discord localizes a timestamp in the text but not in a select menu, and does not report the viewer's time zone. So
    the text gives the current choice in both.
    """

    def format_clock_time(hours: int) -> str:
        return f"{datetime.fromtimestamp(day_ends_at - hours * HOUR, zone):%H:%M}"

    next_reminder_at, zone_name = day_ends_at - hours_before * HOUR, str(zone).rpartition("/")[2].replace("_", " ")
    text = join_lines(
        f"**Your reminder comes at <t:{round(next_reminder_at)}:t>** your time",
        "One direct message a day, and only if you haven't played. "
        f"The next is due {format_countdown(next_reminder_at)}.",
        format_subtext(f"The list below uses {zone_name} time. You chose {format_clock_time(hours_before)}."),
    )
    choices = tuple(
        SelectChoice(format_clock_time(hours) + (" ✓" if hours == hours_before else ""), f"{SET_TIME_ACTION}/{hours}")
        for hours in sorted(HOURS_BEFORE_RANGE, key=format_clock_time)
    )
    return MessageContent(
        text,
        build_action_rows(
            [SelectMenu("Change the time", CustomId(ComponentAction.REMIND, argument=SET_TIME_ACTION), choices)],
            [_STOP_BUTTON],
        ),
    )


def build_reminder_confirmation() -> MessageContent:
    return MessageContent(
        "I'll remind you here, once, on days that you haven't played the daily deal.", build_action_rows([_STOP_BUTTON])
    )


def build_reminder_message(day: date, ends_at: float, streak: int, has_started: bool, is_last: bool) -> MessageContent:
    text = join_lines(
        f"**{'Your hand is waiting' if has_started else 'The daily deal is waiting'}** · {format_long_date(day)}",
        join_sentences(
            f"The day ends {format_countdown(ends_at)}.", f"🔥 Keep your {streak}-day streak." if streak > 1 else ""
        ),
        format_subtext(
            f"You haven't played for {MAX_UNANSWERED_REMINDERS} days, so this is the last reminder." if is_last else ""
        ),
    )
    play_button = Button("Play today's deal", CustomId(ComponentAction.DAILY), ButtonStyle.SUCCESS)
    return MessageContent(
        text, build_action_rows([play_button, build_reminder_button(is_enabled=False) if is_last else _STOP_BUTTON])
    )
