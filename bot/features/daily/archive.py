"""The archive of past deals, in which any closed day can be played unranked."""

from datetime import date

from bot.displays.screens import PageContext
from bot.features.daily.open_days import require_closed_daily_deal
from bot.features.daily.screens import build_play_daily_button
from bot.features.daily.tables import create_daily_table
from bot.interactions.pages import show_page
from bot.interactions.request import InteractionRequest
from bot.interactions.single_hands import open_single_hand_table
from bot.ui.content import Button, ButtonStyle, MessageContent, SelectChoice, SelectMenu, build_action_rows, join_lines
from bot.ui.custom_ids import ComponentAction, CustomId, parse_date_argument, parse_integer_argument
from bot.ui.formatting import format_subtext, pluralize
from bot.ui.location import Screen
from bot.ui.score_formatting import format_long_date, format_stars
from data import archive
from data.archive import DailyArchiveEntry
from data.pagination import PaginatedResult
from hearts.daily.calendar import ONE_DAY
from hearts.daily.scoring import compute_daily_stars
from hearts.table.mode import TableMode
from render.text import format_number

PLAY_ACTION = "play"


async def handle_daily_archive_tap(request: InteractionRequest) -> None:
    """Start a past deal if `request.choice` is "play/<day>". Otherwise treat it as a page index."""
    action, _, day_text = request.choice.partition("/")
    if action == PLAY_ACTION:
        await _start_past_daily_deal(request, parse_date_argument(day_text))
    else:
        await show_page(request, Screen.ARCHIVE, request.choice)


async def load_daily_archive_page(page_context: PageContext, detail: str) -> MessageContent:
    services = page_context.services
    calendar, today = await services.calendar.refresh_calendar()
    latest_closed_day = (
        today - ONE_DAY if calendar.has_closed(today - ONE_DAY, services.clock.now()) else today - 2 * ONE_DAY
    )
    return build_daily_archive_page(
        await archive.fetch_daily_archive_page(
            services.db, page_context.person.id, latest_closed_day, parse_integer_argument(detail or "0")
        ),
        today,
    )


async def _start_past_daily_deal(request: InteractionRequest, day: date) -> None:
    deal = await require_closed_daily_deal(request.services, day)
    await open_single_hand_table(
        request, create_daily_table(request.person, request.channel_ref, deal, request.now, TableMode.ARCHIVE)
    )


def build_daily_archive_page(page: PaginatedResult[DailyArchiveEntry], today: date) -> MessageContent:
    if not page.total_count:
        text = join_lines("**Past deals**", "No day has closed yet. Each deal comes here two hours after its day ends.")
        return MessageContent(text, build_action_rows([build_play_daily_button()]))

    def format_day(day: date) -> str:
        return format_long_date(day) + ("" if day.year == today.year else f" {day.year}")

    def build_page_button(label: str, page_index: int) -> Button | None:
        return (
            Button(label, CustomId(ComponentAction.ARCHIVE, argument=str(page_index)))
            if 0 <= page_index < page.page_count
            else None
        )

    unplayed_days = [past_day.day for past_day in page.items if not past_day.is_played]
    newest, oldest = format_day(page.items[0].day), format_day(page.items[-1].day)
    text = join_lines(
        f"**Past deals** · {oldest if oldest == newest else f'{oldest} to {newest}'}",
        f"You have {pluralize(len(unplayed_days), 'deal')} here still to play."
        if unplayed_days
        else "You have played every one here.",
        format_subtext(
            "The same cards and the same Experts, with Hint and Undo. They win no stars and add to no streak."
        ),
    )
    choices = tuple(
        SelectChoice(format_day(past_day.day), f"{PLAY_ACTION}/{past_day.day}", _format_past_day_result(past_day))
        for past_day in page.items
    )
    play_buttons = [
        Button(
            f"Play {format_day(day)}",
            CustomId(ComponentAction.ARCHIVE, argument=f"{PLAY_ACTION}/{day}"),
            ButtonStyle.SUCCESS,
        )
        for day in unplayed_days[:1]
    ]
    buttons = build_action_rows(
        [SelectMenu("Choose a day", CustomId(ComponentAction.ARCHIVE, argument=PLAY_ACTION), choices)],
        [*play_buttons, build_play_daily_button()._replace(style=ButtonStyle.SECONDARY)],
        [build_page_button("◀ Newer", page.page_index - 1), build_page_button("Older ▶", page.page_index + 1)],
    )
    return MessageContent(text, buttons)


def _format_past_day_result(past_day: DailyArchiveEntry) -> str:
    if past_day.ranked_score is not None:
        return (
            f"{format_stars(compute_daily_stars(past_day.ranked_score, past_day.par))} You scored "
            f"{format_number(past_day.ranked_score)}, par {past_day.par}"
        )
    if past_day.archive_score is not None:
        return f"You scored {format_number(past_day.archive_score)} unranked, par {past_day.par}"
    return "Not played"
