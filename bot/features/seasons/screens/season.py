"""A season's table, its start and champion announcements, and the list of past champions."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from bot.ui.content import (
    Button,
    ImageAttachment,
    MessageContent,
    SelectChoice,
    SelectMenu,
    build_action_rows,
    join_lines,
)
from bot.ui.controls import build_pagination_buttons
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.formatting import (
    escape_name,
    format_countdown,
    format_subtext,
    join_sentences,
    join_with_and,
    pluralize,
    sanitize_display_name,
)
from bot.ui.score_formatting import describe_removed_results, format_ordinal, format_short_date
from data.pagination import count_pages
from hearts.record import PersonId
from hearts.seasons.season import MAX_POINTS, MIN_RANKED_PEOPLE, Season, SeasonStanding, count_season_weeks_shown
from hearts.tournament.standings import format_one_decimal
from hearts.tournament.state import TournamentFormat
from render.player_labels import PlayerLabels
from render.scenes import PlayerBadge
from render.seasons import ChampionRow, ChampionsScene, SeasonScene, SeasonStandingsRow
from render.tournaments import PodiumScene, StandingRow
from render.tournaments.scenes import select_podium_rows

SEASON_ARGUMENT, CHAMPIONS_ARGUMENT, DETAILS_ARGUMENT = "season", "champions", "details"
ROWS_PER_PAGE, CHAMPIONS_PER_PAGE = 7, 6
MAX_NAMED_CHAMPIONS = 3  # Applies when several people share a title.
_POINTS_RULE = f"An event of {MIN_RANKED_PEOPLE} or more gives {MAX_POINTS} points for a win, down to 1 for last."


class SeasonView(NamedTuple):
    id: int
    season: Season
    rows: tuple[SeasonStanding, ...]  # The rows of all pages.
    page: int
    page_rows: tuple[SeasonStanding, ...]
    viewer_row: SeasonStanding | None  # Set even if the row is on another page.
    badges: Mapping[PersonId, PlayerBadge]  # For the people in `page_rows` and `viewer_row`.
    now: float
    removed_count: int


class PastSeason(NamedTuple):
    id: int
    season: Season
    champions: Sequence[PersonId]


class UpcomingWeeklyTournament(NamedTuple):
    timestamp: float  # The start time or, for an anytime tournament, the close time.
    format: TournamentFormat
    channel_id: int


def build_season_button(season_id: int) -> Button:
    return Button("Season table", CustomId(ComponentAction.SEASON, argument=str(season_id)))


def format_season_dates(season: Season) -> str:
    last_day = min(season.last_day, season.get_day_at(season.ended_at or season.ends_at))
    start = "" if last_day == season.first_day else f"{format_short_date(season.first_day)} to "
    return f"{start}{format_short_date(last_day)} {last_day.year}"


def describe_season_scoring_scope(season: Season) -> str:
    kinds = ["weekly tournaments"]
    kinds += ["members' own tournaments"] if season.counts_members_own else []
    kinds += ["rated matches"] if season.counts_rated_matches else []
    return f"It counts {join_with_and(kinds)}."


def format_season_leaders(view: SeasonView) -> str:
    """Return the names of the people in first place. `view` must be the first page, which has their badges."""
    return _format_champion_names([row.person for row in view.rows if row.place == 1], view.badges)


def describe_next_weekly_tournament(upcoming: Sequence[UpcomingWeeklyTournament]) -> str:
    """Return a sentence about the earliest of `upcoming`, or an empty string if there is none."""
    if not upcoming:
        return ""
    timestamp, format, channel_id = min(upcoming)
    return (
        f"The next weekly tournament {'starts' if format.has_rounds else 'closes'} {format_countdown(timestamp)}, "
        f"in <#{channel_id}>."
    )


def build_no_season_page(next_weekly_text: str) -> MessageContent:
    text = join_lines(
        "**This server has had no season yet**",
        next_weekly_text,
        format_subtext(
            "A season adds up its tournaments and names a champion. A moderator starts one in /hearts-admin."
        ),
    )
    return MessageContent(text, build_action_rows([_build_leaderboards_button()]))


def build_season_page(view: SeasonView, next_weekly_text: str) -> MessageContent:
    season, total_pages = view.season, count_pages(len(view.rows), ROWS_PER_PAGE)
    off_page_rows = [view.viewer_row] if view.viewer_row and view.viewer_row not in view.page_rows else []
    is_overdue = not season.over and view.now >= season.ends_at
    text = join_lines(
        f"**Season {season.number}** · {_format_season_progress(view)}",
        *(_format_season_standings_row(view, row) for row in (*view.page_rows, *off_page_rows)),
        "" if view.rows else "Nobody scored." if season.over else "Nobody has scored yet.",
        _format_viewer_weekly_points(view, view.viewer_row) if view.viewer_row else "",
        describe_removed_results(view.removed_count),
        join_sentences("It ends when its last tournament does." if is_overdue else "", next_weekly_text),
    )
    buttons = build_action_rows(
        build_pagination_buttons(
            view.page,
            total_pages,
            lambda target_page: CustomId(ComponentAction.SEASON, argument=f"{view.id}/{target_page}"),
        ),
        [
            Button("Rules and more", CustomId(ComponentAction.SEASON, argument=f"{view.id}/{DETAILS_ARGUMENT}")),
            _build_leaderboards_button(),
        ],
    )
    return MessageContent(text, buttons, _build_season_standings_image(view) if view.rows else None)


def build_season_details_page(view: SeasonView, has_history: bool) -> MessageContent:
    season = view.season
    text = join_lines(
        f"**Season {season.number}** · {format_season_dates(season)}",
        *(
            f"- {rule}"
            for rule in (describe_season_scoring_scope(season), _POINTS_RULE, _describe_counted_weeks_rule(season))
        ),
    )
    download_button = Button("Download CSV", CustomId(ComponentAction.CSV, argument=f"{SEASON_ARGUMENT}/{view.id}"))
    buttons = build_action_rows(
        [download_button if view.rows else None, _build_champions_button() if has_history else None],
        [build_season_button(view.id)],
    )
    return MessageContent(text, buttons)


def build_season_start_message(season_id: int, season: Season) -> MessageContent:
    text = join_lines(
        f"🏁 **Season {season.number} has begun**",
        f"{format_season_dates(season)}.",
        f"{describe_season_scoring_scope(season)} {_POINTS_RULE}",
        format_subtext(_describe_counted_weeks_rule(season)),
    )
    return MessageContent(text, build_action_rows([build_season_button(season_id)]))


def build_season_champion_message(view: SeasonView) -> MessageContent:
    season, (podium_rows, omitted_count) = view.season, select_podium_rows(view.rows)
    winner_count = sum(row.place == 1 for row in view.rows)
    omitted_note = f"And {omitted_count} more." if omitted_count else ""
    predicate = "is the champion" if winner_count == 1 else "are the champions"
    text = join_lines(
        f"🏆 **{format_season_leaders(view)} {predicate} of season {season.number}!**",
        *(_format_season_standings_row(view, row) for row in podium_rows),
        omitted_note,
        describe_removed_results(view.removed_count),
        "A moderator ended the season early." if (season.ended_at or 0) < season.ends_at else "",
        format_subtext(f"{format_season_dates(season)} · {pluralize(len(view.rows), 'player')}"),
    )
    scene_rows = tuple(
        StandingRow(view.badges[row.person], row.place, format_one_decimal(row.points), score_unit="points")
        for row in podium_rows
    )
    sole_winner_headline = PlayerLabels([scene_rows[0].badge]).format_with_names(
        "{} is champion!", 0, font_size=64, max_width=820
    )
    headline = sole_winner_headline if winner_count == 1 else f"{winner_count} share the title!"
    scene = PodiumScene(f"Season {season.number}", headline, scene_rows, omitted_count)
    image = ImageAttachment(
        scene,
        join_sentences("The podium.", _format_season_alt_text(view, podium_rows), omitted_note),
        "podium",
        fallback_text="",
    )
    return MessageContent(text, build_action_rows([build_season_button(view.id), _build_champions_button()]), image)


def build_champions_page(
    past_seasons: Sequence[PastSeason], badges: Mapping[PersonId, PlayerBadge], page: int, total_pages: int
) -> MessageContent:
    def format_season_line(past_season: PastSeason) -> str:
        champion_text = (
            f"🏆 **{_format_champion_names(past_season.champions, badges)}**"
            if past_season.champions
            else "no champion"
        )
        return f"Season {past_season.season.number} · {champion_text} · {format_season_dates(past_season.season)}"

    def build_page_button(label: str, target_page: int) -> Button | None:
        return (
            Button(label, CustomId(ComponentAction.SEASON, argument=f"{CHAMPIONS_ARGUMENT}/{target_page}"))
            if 0 <= target_page < total_pages
            else None
        )

    choices = tuple(
        SelectChoice(
            f"Season {past_season.season.number}", str(past_season.id), format_season_dates(past_season.season)
        )
        for past_season in past_seasons
    )
    buttons = build_action_rows(
        [
            SelectMenu(
                "See a season's final table", CustomId(ComponentAction.SEASON, argument=CHAMPIONS_ARGUMENT), choices
            )
            if choices
            else None
        ],
        [
            build_page_button("◀ Newer", page - 1),
            build_page_button("Older ▶", page + 1),
            Button("Latest season", CustomId(ComponentAction.SEASON)),
        ],
    )
    champion_rows = tuple(
        ChampionRow(
            f"Season {past_season.season.number}",
            f"{past_season.season.get_day_at(past_season.season.ended_at or 0):%b %Y}",
            tuple(badges[person] for person in past_season.champions[:MAX_NAMED_CHAMPIONS]),
            len(past_season.champions),
        )
        for past_season in past_seasons
        if past_season.champions
    )
    alt_text = " ".join(
        f"Season {past_season.season.number}: "
        f"{_format_champion_names(past_season.champions, badges, sanitize_display_name)}."
        for past_season in past_seasons
        if past_season.champions
    )
    text = join_lines(
        "**Past champions**", *map(format_season_line, past_seasons), "" if past_seasons else "No season has ended yet."
    )
    return MessageContent(
        text,
        buttons,
        ImageAttachment(ChampionsScene(champion_rows), alt_text, "champions", fallback_text="")
        if champion_rows
        else None,
    )


def _format_season_progress(view: SeasonView) -> str:
    return (
        "final table" if view.season.over else f"week {view.season.count_weeks_begun(view.now)} of {view.season.weeks}"
    )


def _describe_counted_weeks_rule(season: Season) -> str:
    best_weeks_clause = (
        f", in your best {season.counted_week_count} weeks" if season.counted_week_count < season.weeks else ""
    )
    return f"Your best event of each week counts{best_weeks_clause}. Weeks begin on {season.first_day:%A}."


def _format_season_standings_row(view: SeasonView, row: SeasonStanding) -> str:
    name = escape_name(view.badges[row.person].name)
    # The period is escaped, because Discord renumbers a Markdown list and so would hide a tie.
    text = f"{row.place}\\. {name}: {format_one_decimal(row.points)} points"
    return f"**{text}** (you)" if row == view.viewer_row else text


def _format_viewer_weekly_points(view: SeasonView, row: SeasonStanding) -> str:
    def format_week(week_index: int) -> str:
        points = format_one_decimal(row.weekly_points[week_index])
        return (
            "–"
            if not row.weekly_points[week_index]
            else points
            if week_index in row.counted_weeks
            else f"({points} dropped)"
        )

    return f"Your weeks: {' · '.join(map(format_week, range(_count_visible_weeks(view))))}"


def _count_visible_weeks(view: SeasonView) -> int:
    return count_season_weeks_shown(view.season, view.rows, view.now)


def _format_champion_names(
    person_ids: Sequence[PersonId],
    badges: Mapping[PersonId, PlayerBadge],
    format_name: Callable[[str], str] = escape_name,
) -> str:
    omitted_count = len(person_ids) - MAX_NAMED_CHAMPIONS
    return join_with_and(
        [
            *(format_name(badges[person_id].name) for person_id in person_ids[:MAX_NAMED_CHAMPIONS]),
            *([f"{omitted_count} more"] if omitted_count > 0 else []),
        ]
    )


def _build_season_standings_image(view: SeasonView) -> ImageAttachment:
    scene_rows = tuple(
        SeasonStandingsRow(
            view.badges[row.person],
            row.place,
            format_one_decimal(row.points),
            tuple(float(points / MAX_POINTS) for points in row.weekly_points),
            row.counted_weeks,
            row == view.viewer_row,
        )
        for row in view.page_rows
    )
    scene = SeasonScene(
        f"Season {view.season.number}",
        _format_season_progress(view).capitalize(),
        scene_rows,
        _count_visible_weeks(view),
    )
    weekly_points_lines = (
        f"{sanitize_display_name(view.badges[row.person].name)}: "
        f"{' '.join(map(format_one_decimal, row.weekly_points[: scene.started_week_count]))}."
        for row in view.page_rows
    )
    return ImageAttachment(
        scene, f"The season's table. Points by week. {' '.join(weekly_points_lines)}", "season", fallback_text=""
    )


def _format_season_alt_text(view: SeasonView, visible_rows: Sequence[SeasonStanding]) -> str:
    return " ".join(
        f"{format_ordinal(row.place)}: {sanitize_display_name(view.badges[row.person].name)}, "
        f"{format_one_decimal(row.points)}."
        for row in visible_rows
    )


def _build_champions_button() -> Button:
    return Button("Past champions", CustomId(ComponentAction.SEASON, argument=CHAMPIONS_ARGUMENT))


def _build_leaderboards_button() -> Button:
    return Button("Other boards", CustomId(ComponentAction.LEADERBOARD))
