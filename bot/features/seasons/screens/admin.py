"""Moderator screens for a server's time zone, weekly tournaments and season."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from bot.features.seasons.screens.season import (
    SeasonView,
    build_season_button,
    describe_season_scoring_scope,
    format_season_dates,
    format_season_leaders,
)
from bot.features.seasons.timezones import ZONES_BY_REGION, format_timezone_name
from bot.ui.content import Button, ButtonStyle, MessageContent, SelectChoice, SelectMenu, build_action_rows, join_lines
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.formatting import format_countdown, format_subtext, pluralize
from data.seasons.seasons import StoredSeason
from data.seasons.weeklies import WeeklyTournament
from hearts.seasons.season import DEFAULT_WEEK_COUNT, WEEK_COUNTS, Season
from hearts.seasons.weekly import MAX_WEEKLIES_PER_SERVER, OPEN_DAY_COUNTS, WeeklyOccurrence, WeeklyTournamentSchedule
from hearts.tournament import creation
from hearts.tournament.state import TournamentFormat

WEEKDAYS = "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"
SCORING_SCOPES = {  # Values: whether members' tournaments count, whether rated matches count, and the label.
    "weekly": (False, False, "Only the weekly tournaments"),
    "tournaments": (True, False, "Weekly and members' own tournaments"),
    "matches": (False, True, "Weekly tournaments and rated matches"),
    "all": (True, True, "All tournaments and rated matches"),
}
_INTRODUCTION = "A season adds up the weekly tournaments, and names a champion."
_FORMAT_LABELS = {
    (TournamentFormat.LIVE, 1): ("Live", "Everyone plays the same deals at once"),
    (TournamentFormat.MATCHES, 1): ("Matches", "Two ordinary matches each, with a final"),
    **{
        (TournamentFormat.ANYTIME, days): (
            f"In your own time, for {pluralize(days, 'day')}",
            "The same deals, whenever people like",
        )
        for days in OPEN_DAY_COUNTS
    },
}


def build_season_admin_page(
    zone: ZoneInfo,
    weeklies: Sequence[WeeklyTournament],
    problems: Mapping[int, str],
    current_season: StoredSeason | None,
    blocked_seasons: Sequence[tuple[StoredSeason, str]],
    now: float,
    has_points: bool,
    channel_refusal: str,
) -> MessageContent:
    """Return the overview page.

    `problems` maps a weekly's id to the reason that it cannot open, if any. `blocked_seasons` pairs each season with
    the reason that its champion cannot be posted. `has_points` is whether the viewer has points in `current_season`.
    `channel_refusal` is the reason that nothing can be scheduled in the viewer's channel, or "".
    """

    def format_weekly_line(number: int, weekly: WeeklyTournament) -> str:
        channel_text = f"⚠️ on hold: {problems[weekly.id]}" if problems[weekly.id] else f"<#{weekly.channel}>"
        return (
            f"{number}\\. {_describe_weekly_start_time(weekly.schedule)} · "
            f"{_describe_weekly_tournament_format(weekly.schedule)} · "
            f"{channel_text}"
        )

    if not current_season:
        season_note = "" if blocked_seasons or channel_refusal else _INTRODUCTION
    elif has_points:
        season_note = "You have points, so only another moderator can change it."
    else:
        scope_text = describe_season_scoring_scope(current_season.season)
        season_note = f"{scope_text} If you change that after anyone has scored, you can't score."
    text = join_lines(
        "**Weeklies and seasons**",
        "" if weeklies else "There is no weekly tournament.",
        *(format_weekly_line(number, weekly) for number, weekly in enumerate(weeklies, 1)),
        format_subtext(
            channel_refusal or ("To move one here, choose it below and save." if any(problems.values()) else "")
        ),
        f"**Season {current_season.season.number}** · {format_season_dates(current_season.season)}"
        if current_season
        else "No season is running.",
        *(
            f"⚠️ Season {stored_season.season.number}'s champion can't be announced: {problem}."
            for stored_season, problem in blocked_seasons
        ),
        format_subtext(season_note),
        format_subtext(f"Time zone: {format_timezone_name(zone)}, where it is {_format_local_time(zone, now)}."),
    )
    choices = tuple(
        SelectChoice(
            _describe_weekly_start_time(weekly.schedule),
            _encode_weekly_tournament_form(weekly.id, weekly.schedule),
            _describe_weekly_tournament_format(weekly.schedule),
        )
        for weekly in weeklies
    )
    # A season scores weekly tournaments, so adding one is the primary action until one exists.
    style = ButtonStyle.SECONDARY if weeklies else ButtonStyle.SUCCESS
    add_button = Button(
        "Add a weekly",
        _build_season_admin_custom_id(_encode_weekly_tournament_form(0, WeeklyTournamentSchedule())),
        style,
        len(weeklies) < MAX_WEEKLIES_PER_SERVER,
    )
    if current_season:
        scope_select = (
            None
            if has_points
            else _build_scoring_scope_select(current_season.season, f"season/count/{current_season.id}")
        )
        season_buttons = [
            build_season_button(current_season.id),
            None
            if has_points
            else Button("End the season", _build_season_admin_custom_id(f"season/ask/{current_season.id}")),
        ]
    else:
        style = ButtonStyle.SUCCESS if weeklies else ButtonStyle.SECONDARY
        start_button = Button(
            "Start a season", _build_season_admin_custom_id(f"season/form/{DEFAULT_WEEK_COUNT}/weekly"), style
        )
        scope_select, season_buttons = None, [None if channel_refusal else start_button]
    move_button = (
        Button("Announce here", _build_season_admin_custom_id(f"season/move/{blocked_seasons[-1][0].id}"))
        if blocked_seasons and not channel_refusal
        else None
    )
    buttons = build_action_rows(
        [
            SelectMenu("Change or remove a weekly", _build_season_admin_custom_id("weekly"), choices)
            if choices
            else None
        ],
        [
            None if channel_refusal else add_button,
            Button("Time zone", _build_season_admin_custom_id("zone")),
            move_button,
        ],
        [scope_select],
        [*season_buttons, Button("Back", CustomId(ComponentAction.ADMIN))],
    )
    return MessageContent(text, buttons)


def build_timezone_form(zone: ZoneInfo, now: float) -> MessageContent:
    def build_region_row(region_index: int, region: str) -> list[SelectMenu]:
        zones = map(ZoneInfo, ZONES_BY_REGION[region])
        choices = tuple(
            SelectChoice(
                format_timezone_name(region_zone),
                f"zone/{region_zone.key}",
                f"Now {_format_local_time(region_zone, now)}",
            )
            for region_zone in zones
        )
        return [SelectMenu(region, _build_season_admin_custom_id(f"region/{region_index}"), choices)]

    text = join_lines(
        f"**The server's time zone** is {format_timezone_name(zone)}. "
        "Choose a place whose clocks are the same as yours.",
        format_subtext("Weeklies keep their hour when the clocks change. One already posted keeps its time."),
    )
    return MessageContent(
        text,
        build_action_rows(
            *(build_region_row(*indexed_region) for indexed_region in enumerate(ZONES_BY_REGION)),
            [_build_season_admin_back_button()],
        ),
    )


def build_weekly_tournament_form(
    weekly_id: int,
    schedule: WeeklyTournamentSchedule,
    channel_id: int,
    zone: ZoneInfo,
    next_occurrence: WeeklyOccurrence,
    now: float,
) -> MessageContent:
    """Return the form that edits a weekly tournament. `weekly_id` is 0 for a new one."""

    def build_choice(label: str, description: str = "", **changes: Any) -> SelectChoice:
        return SelectChoice(label, _encode_weekly_tournament_form(weekly_id, replace(schedule, **changes)), description)

    def build_select_row(name: str, selected_label: str, choices: Sequence[SelectChoice]) -> list[SelectMenu]:
        return [
            SelectMenu(
                f"{name}: {selected_label}", _build_season_admin_custom_id(f"weekly/{name.lower()}"), tuple(choices)
            )
        ]

    verb = "starts" if schedule.format.has_rounds else "closes"
    signup_post_time = (
        "as soon as you save" if next_occurrence.announce_at <= now else format_countdown(next_occurrence.announce_at)
    )
    text = join_lines(
        f"**{'Change this' if weekly_id else 'A new'} weekly tournament**",
        f"{_describe_weekly_tournament_format(schedule)}. "
        f"It {verb} every {WEEKDAYS[schedule.weekday]} at {schedule.hour:02}:00, "
        f"{format_timezone_name(zone)} time.",
        f"The next {verb} <t:{round(next_occurrence.scheduled_at)}:F>, "
        f"and sign-up opens in <#{channel_id}> {signup_post_time}.",
        format_subtext(
            "One already posted stays as it is, unless you cancel it."
            if weekly_id
            else "If nobody enters, its post is deleted."
        ),
    )
    format_choices = [
        build_choice(*labels, format=format, days_ahead=days) for (format, days), labels in _FORMAT_LABELS.items()
    ]
    length_choices = [build_choice(f"{deals} deals", deals=deals) for deals in creation.DEAL_COUNTS]
    buttons = build_action_rows(
        build_select_row("Format", _FORMAT_LABELS[schedule.format, schedule.days_ahead][0], format_choices),
        build_select_row("Length", f"{schedule.deals} deals", length_choices) if schedule.format.is_duplicate else [],
        build_select_row(
            "Day", WEEKDAYS[schedule.weekday], [build_choice(name, weekday=day) for day, name in enumerate(WEEKDAYS)]
        ),
        build_select_row(
            "Hour", f"{schedule.hour:02}:00", [build_choice(f"{hour:02}:00", hour=hour) for hour in range(24)]
        ),
        [
            Button(
                "Save",
                _build_season_admin_custom_id(_encode_weekly_tournament_form(weekly_id, schedule, "save")),
                ButtonStyle.SUCCESS,
            ),
            Button("Remove", _build_season_admin_custom_id(f"weekly/remove/{weekly_id}"), ButtonStyle.DANGER)
            if weekly_id
            else None,
            _build_season_admin_back_button(),
        ],
    )
    return MessageContent(text, buttons)


def build_season_form(season: Season) -> MessageContent:
    scope_key = _get_scoring_scope_key(season)
    text = join_lines(
        f"**A new season** · {format_season_dates(season)}",
        "Each person's best event of each week counts, "
        f"in their best {season.counted_week_count} weeks of {season.weeks}.",
        format_subtext(f"Its start and its champion are announced in <#{season.channel}>. Challenges never count."),
    )
    length_choices = tuple(SelectChoice(f"{weeks} weeks", f"season/form/{weeks}/{scope_key}") for weeks in WEEK_COUNTS)
    buttons = build_action_rows(
        [SelectMenu(f"Length: {season.weeks} weeks", _build_season_admin_custom_id("season/length"), length_choices)],
        [_build_scoring_scope_select(season, f"season/form/{season.weeks}")],
        [
            Button(
                "Start the season",
                _build_season_admin_custom_id(f"season/begin/{season.weeks}/{scope_key}"),
                ButtonStyle.SUCCESS,
            ),
            _build_season_admin_back_button(),
        ],
    )
    return MessageContent(text, buttons)


def build_end_season_prompt(view: SeasonView) -> MessageContent:
    """Return the prompt to end or cancel a season. `view.season` must be shortened to the weeks that have begun."""
    shortened = view.season
    text = join_lines(
        f"**End season {view.season.number} now?** This can't be undone.",
        f"In the lead so far: {format_season_leaders(view)}." if view.rows else "Nobody has scored yet.",
        f"Ending it names a champion from the best {shortened.counted_week_count} of the {shortened.weeks} weeks begun."
        if view.rows and shortened.weeks > 1
        else "",
        format_subtext("Cancelling it leaves no champion and no record. Each tournament keeps its own result."),
    )
    buttons = build_action_rows(
        [
            Button(
                "End it, and name the champion",
                _build_season_admin_custom_id(f"season/end/{view.id}"),
                ButtonStyle.DANGER,
            )
            if view.rows
            else None
        ],
        [
            Button("Cancel the season", _build_season_admin_custom_id(f"season/cancel/{view.id}"), ButtonStyle.DANGER),
            _build_season_admin_back_button(),
        ],
    )
    return MessageContent(text, buttons)


def _build_scoring_scope_select(season: Season, action: str) -> SelectMenu:
    choices = tuple(SelectChoice(label, f"{action}/{scope_key}") for scope_key, (_, _, label) in SCORING_SCOPES.items())
    return SelectMenu(
        f"What counts: {SCORING_SCOPES[_get_scoring_scope_key(season)][2].lower()}",
        _build_season_admin_custom_id("season/counts"),
        choices,
    )


def _get_scoring_scope_key(season: Season) -> str:
    flags = season.counts_members_own, season.counts_rated_matches
    return next(scope_key for scope_key, scope in SCORING_SCOPES.items() if scope[:2] == flags)


def _describe_weekly_start_time(schedule: WeeklyTournamentSchedule) -> str:
    return f"{'' if schedule.format.has_rounds else 'Closes '}{WEEKDAYS[schedule.weekday]}s at {schedule.hour:02}:00"


def _describe_weekly_tournament_format(schedule: WeeklyTournamentSchedule) -> str:
    name = _FORMAT_LABELS[schedule.format, schedule.days_ahead][0]
    return f"{name}, {schedule.deals} deals" if schedule.format.is_duplicate else name


def _encode_weekly_tournament_form(weekly_id: int, schedule: WeeklyTournamentSchedule, action: str = "form") -> str:
    schedule_fields = f"{schedule.deals}/{schedule.days_ahead}/{schedule.weekday}/{schedule.hour}"
    return f"weekly/{action}/{weekly_id}/{schedule.format}/{schedule_fields}"


def _format_local_time(zone: ZoneInfo, now: float) -> str:
    return f"{datetime.fromtimestamp(now, zone):%A %H:%M}"


def _build_season_admin_back_button() -> Button:
    return Button("Back", _build_season_admin_custom_id(""))


def _build_season_admin_custom_id(argument: str) -> CustomId:
    return CustomId(ComponentAction.MANAGE_SEASONS, argument=argument)
