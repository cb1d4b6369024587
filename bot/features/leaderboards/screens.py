"""Builds leaderboard pages and the daily post, as images and as text."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from bot.features.daily import (
    build_daily_archive_button,
    build_own_daily_result_button,
    build_play_daily_button,
    build_play_history_buttons,
)
from bot.ui.content import ImageAttachment, MessageContent, SelectChoice, SelectMenu, build_action_rows, join_lines
from bot.ui.controls import build_pagination_buttons
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.formatting import (
    escape_name,
    format_countdown,
    format_subtext,
    join_with_and,
    pluralize,
    sanitize_display_name,
)
from bot.ui.names import disambiguate_names
from bot.ui.overflow import build_overflow_select
from bot.ui.score_formatting import (
    describe_removed_results,
    format_long_date,
    format_ordinal,
    format_short_date,
    format_stars,
)
from data.leaderboards import LeaderboardPage, LeaderboardRecord
from data.people import Person
from hearts.daily.calendar import ONE_DAY
from hearts.leaderboards import BEST_DAYS_PER_WEEK, Leaderboard, get_week_start
from hearts.ratings import MIN_LISTED_MATCHES
from render.leaderboards import LeaderboardRow, LeaderboardScene
from render.scenes import PlayerBadge
from render.text import format_number

MAX_BUTTONS = 3  # A panel adds up to three more.
MIN_LISTED_STREAK_DAYS = 5
MAX_LISTED_STREAKS = 5  # In the daily post.
TITLES = {
    Leaderboard.TODAY: "Today",
    Leaderboard.YESTERDAY: "Yesterday",
    Leaderboard.WEEK: "This week",
    Leaderboard.MONTH: "This month",
    Leaderboard.ALL: "All time",
    Leaderboard.STREAKS: "Streaks",
    Leaderboard.RATINGS: "Ratings",
}
SEASON_BOARD = "season"
# SEASON_BOARD is a separate feature.
BOARD_CHOICES = {**{str(leaderboard): title for leaderboard, title in TITLES.items()}, SEASON_BOARD: "Season"}
_COLUMN_HEADINGS = {Leaderboard.STREAKS: "Days in a row", Leaderboard.RATINGS: "Rating"}
_STARS_NOTE = "Stars: 3 for beating par, 2 for par, 1 for finishing."
_NOTES = {
    Leaderboard.TODAY: "Lowest score wins.",
    Leaderboard.YESTERDAY: "Lowest score wins.",
    Leaderboard.WEEK: f"Your best {BEST_DAYS_PER_WEEK} days count. {_STARS_NOTE}",
    Leaderboard.STREAKS: "Daily deals finished on days in a row.",
    Leaderboard.RATINGS: f"From full Classic matches between people, without aids. Listed after {MIN_LISTED_MATCHES}.",
}
_EMPTY_TEXTS = {
    Leaderboard.TODAY: "Nobody here has finished today's deal yet. Be the first!",
    Leaderboard.YESTERDAY: "Nobody here finished yesterday's deal. Today's is waiting.",
    Leaderboard.STREAKS: "Nobody here has a streak going. Today's deal starts one.",
    Leaderboard.RATINGS: (
        f"Nobody here has played {MIN_LISTED_MATCHES} rated matches yet. Type /hearts, and invite a friend."
    ),
}


@dataclass(frozen=True, slots=True)
class LeaderboardView:
    leaderboard: Leaderboard
    today: date
    page: LeaderboardPage
    get_badge: Callable[[Person], PlayerBadge]
    par: int | None = None  # Set only for a single day's leaderboard.
    hides_scores: bool = False  # True while the viewer can still play that day's deal.
    open_until: float | None = None
    hides_stars: bool = False  # True if stars from a deal that the viewer can still play are excluded.
    has_own_result: bool = False  # Whether the viewer has finished that day's deal.
    removed_count: int = 0  # Members with a result that moderators have removed from this board.


def build_leaderboard_page(view: LeaderboardView) -> MessageContent:
    leaderboard, page, day = view.leaderboard, view.page, view.leaderboard.find_day(view.today)
    if not page.total_count:
        no_stars_text = "No stars to show yet." if view.hides_stars else "No stars have been won here yet."
        body = [_EMPTY_TEXTS.get(leaderboard, f"{no_stars_text} Today's deal is worth up to three.")]
    elif view.hides_scores:
        body = [*_format_leaderboard_rows(view), format_subtext("Scores show once you have finished the deal.")]
    else:
        final_text = f" Final {format_countdown(view.open_until)}." if view.open_until else ""
        body = [*_format_leaderboard_rows(view), format_subtext(_NOTES.get(leaderboard, _STARS_NOTE) + final_text)]
    if view.hides_stars:
        body.append(format_subtext("A deal's stars show here once you have finished it."))
    body.append(describe_removed_results(view.removed_count))
    page_buttons = build_pagination_buttons(
        page.page_index,
        page.page_count,
        lambda page_index: CustomId(ComponentAction.LEADERBOARD, argument=f"{day or leaderboard}/{page_index}"),
    )
    choices = tuple(SelectChoice(title, board_name) for board_name, title in BOARD_CHOICES.items())
    history_buttons = (
        build_play_history_buttons(day, in_server=True) if day and page.total_count and not view.open_until else []
    )
    own_button = build_own_daily_result_button("My result", day) if day and view.has_own_result else None
    played_today = view.has_own_result and day == view.today
    primary_button = own_button if played_today else build_play_daily_button()
    other_buttons = [
        *filter(None, [None if played_today else own_button, *history_buttons]),
        build_daily_archive_button(),
    ]
    has_room = len(page_buttons) + len(other_buttons) < MAX_BUTTONS
    buttons = build_action_rows(
        [SelectMenu("Another board", CustomId(ComponentAction.LEADERBOARD), choices)],
        [None if has_room else build_overflow_select("Plays and past deals", other_buttons)],
        [*page_buttons, primary_button, *(other_buttons if has_room else [])],
    )
    return MessageContent(
        join_lines(f"**{TITLES[leaderboard]}** · {_format_leaderboard_subtitle(view)}", *body),
        buttons,
        _build_leaderboard_image(view),
    )


def build_daily_leaderboard_post(
    view: LeaderboardView, streak_page: LeaderboardPage, week_page: LeaderboardPage | None
) -> MessageContent:
    """Return the public post of yesterday's leaderboard.

    `week_page` is the previous week's leaderboard in a week's first post, and otherwise None.
    """
    page, day, sunday = view.page, view.today - ONE_DAY, get_week_start(view.today) - ONE_DAY
    unlisted_count = page.total_count - len(page.records)
    text = join_lines(
        _format_week_champions(view, week_page, sunday) if week_page and week_page.total_count else "",
        f"**Yesterday's daily deal** · {_format_leaderboard_subtitle(view)}" if page.total_count else "",
        *_format_leaderboard_rows(view),
        format_subtext(f"And {unlisted_count:,} more: see /hearts-leaderboard." if unlisted_count else ""),
        _format_long_streaks(view, streak_page),
        describe_removed_results(view.removed_count),
    )
    image = _build_leaderboard_image(view)
    if week_page and week_page.total_count:
        image = _build_leaderboard_image(
            LeaderboardView(Leaderboard.WEEK, sunday, week_page, view.get_badge), "Last week"
        )
    history_buttons = build_play_history_buttons(day, in_server=True) if page.total_count else []
    return MessageContent(
        text, build_action_rows([build_play_daily_button("Play today's deal")], history_buttons), image
    )


def _format_week_champions(view: LeaderboardView, week_page: LeaderboardPage, sunday: date) -> str:
    winners = [record for record in week_page.records if record.place == 1]
    if not winners:  # The leader is a moderator who removed a better result.
        return ""
    names = [f"**{name}**" for name in _format_leader_names(view, winners)]
    if len(winners) == len(week_page.records) < week_page.total_count:  # The tie may continue on the next page.
        names[-1] = "others"
    predicate = "is the champion" if len(winners) == 1 else "are the champions"
    date_range = f"{format_short_date(get_week_start(sunday))} to {format_short_date(sunday)}"
    return (
        f"🏆 {join_with_and(names)} {predicate} of the week, {date_range}, with {pluralize(winners[0].merit, 'star')}."
    )


def _format_long_streaks(view: LeaderboardView, streak_page: LeaderboardPage) -> str:
    long_streaks = [record for record in streak_page.records if record.merit >= MIN_LISTED_STREAK_DAYS][
        :MAX_LISTED_STREAKS
    ]
    entries = (
        f"{name} {record.merit:,}"
        for name, record in zip(_format_leader_names(view, long_streaks), long_streaks, strict=True)
    )
    return f"🔥 Days in a row: {', '.join(entries)}." if long_streaks else ""


def _format_leader_names(view: LeaderboardView, records: list[LeaderboardRecord]) -> list[str]:
    return [
        escape_name(badge.name) for badge in disambiguate_names(view.get_badge(record.person) for record in records)
    ]


def _format_leaderboard_subtitle(view: LeaderboardView) -> str:
    leaderboard, today = view.leaderboard, view.today
    if day := leaderboard.find_day(today):
        return format_long_date(day) + ("" if view.hides_scores or view.par is None else f" · par {view.par}")
    period_labels = {
        Leaderboard.WEEK: f"From {format_short_date(get_week_start(today))}",
        Leaderboard.MONTH: f"{today:%B %Y}",
    }
    return period_labels.get(leaderboard, "This server")


def _build_leaderboard_row(view: LeaderboardView, record: LeaderboardRecord, badge: PlayerBadge) -> LeaderboardRow:
    row = LeaderboardRow(badge, record.place, is_viewer=record == view.page.viewer_record)
    if view.hides_scores:
        return row
    if view.leaderboard.find_day(view.today):
        return row._replace(score_text=format_number(-record.merit), stars=record.detail)
    notes = {
        Leaderboard.STREAKS: f"best {record.detail}",
        Leaderboard.RATINGS: pluralize(record.detail, "match", "matches"),
    }
    if record.detail > BEST_DAYS_PER_WEEK:
        notes[Leaderboard.WEEK] = f"best {BEST_DAYS_PER_WEEK} of {record.detail}"
    return row._replace(
        score_text=format_number(record.merit), note=notes.get(view.leaderboard, pluralize(record.detail, "day"))
    )


def _build_leaderboard_rows(view: LeaderboardView) -> tuple[tuple[LeaderboardRow, ...], LeaderboardRow | None]:
    page = view.page
    off_page_records = [page.viewer_record] if page.viewer_record and page.viewer_record not in page.records else []
    records = [*page.records, *off_page_records]
    badges = disambiguate_names(view.get_badge(record.person) for record in records)
    board_rows = tuple(
        _build_leaderboard_row(view, record, badge) for record, badge in zip(records, badges, strict=True)
    )
    return board_rows[: len(page.records)], board_rows[-1] if off_page_records else None


def _format_leaderboard_rows(view: LeaderboardView) -> list[str]:
    board_rows, own_row = _build_leaderboard_rows(view)
    unit = {Leaderboard.STREAKS: " 🔥", Leaderboard.RATINGS: ""}.get(view.leaderboard, " ⭐")

    def format_row(row: LeaderboardRow) -> str:
        name = escape_name(row.badge.name)
        if view.hides_scores:
            return f"✓ {name}"
        value_text = (
            f"scored {row.score_text} {format_stars(row.stars)}"
            if row.stars
            else f"{row.score_text}{unit} · {row.note}"
        )
        text = f"{format_ordinal(row.place)} {name} · {value_text}"
        return f"**{text}** (you)" if row.is_viewer else text

    return [*map(format_row, board_rows), *(["⋯", format_row(own_row)] if own_row else [])]


def _build_leaderboard_image(view: LeaderboardView, title: str = "") -> ImageAttachment | None:
    leaderboard, page, title = view.leaderboard, view.page, title or TITLES[view.leaderboard]
    if not page.total_count:
        return None
    heading = "Score" if leaderboard.find_day(view.today) else _COLUMN_HEADINGS.get(leaderboard, "Stars")
    footer = f"{page.total_count:,} {'player' if page.total_count == 1 else 'players'}"
    footer += f"  ·  Page {page.page_index + 1} of {page.page_count}" if page.page_count > 1 else ""
    scene = LeaderboardScene(title, _format_leaderboard_subtitle(view), heading, *_build_leaderboard_rows(view), footer)
    names = ", ".join(sanitize_display_name(row.badge.name) for row in scene.rows)
    return ImageAttachment(
        scene, f"{title}: {names}. {footer}.", "board", fallback_text=format_subtext(" ".join(footer.split()))
    )
