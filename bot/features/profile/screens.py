"""A person's profile page: an image, a few lines that it does not show, and a select menu of detail sections."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from bot.features.daily import build_play_daily_button
from bot.features.puzzles import build_category_button
from bot.ui.content import (
    Button,
    ImageAttachment,
    MessageContent,
    SelectChoice,
    SelectMenu,
    build_action_rows,
    join_lines,
)
from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.formatting import escape_name, format_subtext, join_with_and, pluralize, sanitize_display_name
from bot.ui.names import disambiguate_names
from data.profiles import HandStats, MatchStats, PlayerProfile
from data.reviews import MistakeTrend
from hearts.daily.calendar import ONE_DAY
from hearts.daily.scoring import DailyStreak
from hearts.options import Level
from hearts.outcomes import NO_COMPUTERS_LEVEL, OutcomeCategory
from render.leaderboards import CaptionedStat, ProfileScene
from render.scenes import PlayerBadge

DAYS_SHOWN = 7
RECENT_HAND_COUNT = 10
_LEVELS: tuple[str, ...] = (*Level, NO_COMPUTERS_LEVEL)
_ASSISTED_LABEL = "with hints, undo or missed turns"
_EXCLUDED_HAND_LABELS = {OutcomeCategory.AIDED: _ASSISTED_LABEL, OutcomeCategory.REPLAY: "replayed"}


class _ProfileSection(NamedTuple):
    title: str
    text: str


def build_empty_profile_page(name: str | None) -> MessageContent:
    """Return the page for a person with no visible results. If `name` is None, that person is the viewer."""
    if name:
        return MessageContent(
            f"{escape_name(name)} has no results to show here yet. Daily and tournament deals appear after they close."
        )
    return MessageContent(
        "You haven't finished a hand yet. Type /hearts, or try today's deal.",
        build_action_rows([build_play_daily_button()]),
    )


def build_profile_page(
    profile: PlayerProfile,
    badge: PlayerBadge,
    streak: DailyStreak,
    today: date,
    is_own_profile: bool,
    in_server: bool,
    tournament_record: str,
    challenge_control: Button | None,
    mistakes: MistakeTrend,
    person_argument: str,
    section_key: str,
) -> MessageContent:
    """Return the profile page, with the text of the section `section_key`, or else of the overview.

    `streak` must be current: its length is 0 if it has been broken. `person_argument` identifies the person in a
    custom id.
    """
    hand_stats = profile.hands.get(OutcomeCategory.UNAIDED, HandStats())
    rating = profile.rating
    badge, *opponents = disambiguate_names(
        [
            badge,
            *(PlayerBadge(head_to_head.rival.name, head_to_head.rival.username) for head_to_head in profile.rivalries),
        ]
    )
    matches_text = pluralize(rating.matches, "match", "matches")
    heading = f"**{escape_name(badge.name)}**" + (
        f" · rated {rating.display_value} after {matches_text}" if rating.matches else ""
    )
    overview = join_lines(
        _format_accuracy_line(mistakes),
        _format_most_played_level(profile.matches),
        tournament_record,
        _format_head_to_head_line(profile, opponents, is_own_profile),
        format_subtext(f"🔍 Reviewing {pluralize(len(mistakes.unreviewed), 'hand')}…" if mistakes.unreviewed else ""),
    )
    sections = _build_profile_sections(profile, hand_stats, streak, mistakes)
    section = sections.get(section_key)
    played_count, won_count = (
        sum(stats.played for stats in profile.matches),
        sum(stats.won for stats in profile.matches),
    )
    facts = (
        CaptionedStat(f"{won_count} of {played_count}" if played_count else "–", "Matches won"),
        CaptionedStat(
            "–" if hand_stats.mean_points is None else f"{hand_stats.mean_points:.1f}",
            "Points a hand" if hand_stats.scored_count == hand_stats.played else "Classic average",
        ),
        CaptionedStat(f"{hand_stats.clean_count / hand_stats.played:.0%}" if hand_stats.played else "–", "Clean hands"),
        CaptionedStat(f"{hand_stats.queen_count:,}", "Queens taken"),
        CaptionedStat(f"{hand_stats.moons_shot:,}", "Moons shot"),
        CaptionedStat(f"{hand_stats.moons_suffered:,}", "Moons suffered"),
    )
    stars_by_day = {result.day: result.stars for result in profile.results[-DAYS_SHOWN:]}
    week = [today - days_ago * ONE_DAY for days_ago in reversed(range(DAYS_SHOWN))]
    days = tuple(("Today" if day == today else f"{day:%a}", stars_by_day.get(day, 0)) for day in week)
    subtitle = pluralize(hand_stats.played, "hand") + (f"  ·  {streak.length}-day streak" if streak.length else "")
    scene = ProfileScene(
        badge, subtitle, rating.display_value if rating.matches else None, facts, profile.trend, days, mistakes.costs
    )
    alt_text = (
        f"{sanitize_display_name(badge.name)}: {subtitle}. "
        f"{' '.join(f'{caption}: {value}.' for value, caption in facts)} "
        f"Stars: {', '.join(f'{day_name} {star_count}' for day_name, star_count in days)}. "
        f"Points in the latest hands: {' '.join(map(str, profile.trend)) or 'none'}."
    )
    if mistakes.costs:
        alt_text += f" Lost to mistakes: {' '.join(f'{cost:.0f}' for cost in mistakes.costs)}."
    stars_text = ", ".join(f"{day_name} {star_count}" for day_name, star_count in days if star_count)
    fallback_text = join_lines(
        "" if section else _format_stat_line("In all", *(f"{caption} {value}" for value, caption in facts), subtitle),
        f"**Points in the latest hands:** {', '.join(map(str, profile.trend))}" if profile.trend else "",
        f"**Stars lately:** {stars_text}" if stars_text else "",
    )
    leaderboard_button = Button("Leaderboard", CustomId(ComponentAction.LEADERBOARD)) if in_server else None
    daily_button = None if is_own_profile and today in stars_by_day else build_play_daily_button()
    puzzles_button = build_category_button(mistakes.losses[0][0]) if mistakes.losses else None
    choices = (
        *([SelectChoice("Overview", f"{person_argument}/")] if section else []),
        *(SelectChoice(other.title, f"{person_argument}/{key}") for key, other in sections.items() if other != section),
    )
    select = SelectMenu("More statistics", CustomId(ComponentAction.STATS, argument="/"), choices) if choices else None
    return MessageContent(
        join_lines(heading, section.text if section else overview),
        build_action_rows([select], [daily_button, leaderboard_button, challenge_control or puzzles_button]),
        ImageAttachment(scene, alt_text, "profile", fallback_text=fallback_text),
    )


def _build_profile_sections(
    profile: PlayerProfile, hand_stats: HandStats, streak: DailyStreak, mistakes: MistakeTrend
) -> dict[str, _ProfileSection]:
    """Return the non-empty detail sections, by their key in a custom id."""
    sections = {
        **{
            str(game): _ProfileSection(
                f"{game.title()} matches",
                _format_match_stats_line([stats for stats in profile.matches if stats.game == game]),
            )
            for game in sorted({stats.game for stats in profile.matches})
        },
        "hands": _ProfileSection(
            "Hands", join_lines(_format_hand_stats_line(hand_stats), format_subtext(_format_excluded_hands(profile)))
        ),
        "mistakes": _ProfileSection(
            "Mistakes", join_lines(_format_mistake_stats_line(mistakes.costs), _format_losses_line(mistakes))
        ),
        "daily": _ProfileSection("Daily deals", _format_daily_stats_line(profile, streak)),
    }
    return {key: section for key, section in sections.items() if section.text}


def _format_most_played_level(matches: Sequence[MatchStats]) -> str:
    """Return the record at the game and level that have the most matches, or "" if `matches` is empty."""
    groups = [
        [other for other in matches if (other.game, other.level) == (stats.game, stats.level)] for stats in matches
    ]
    return (
        _format_match_stats_line(max(groups, key=lambda group: sum(stats.played for stats in group))) if groups else ""
    )


def _format_match_stats_line(matches: Sequence[MatchStats]) -> str:
    """Return the record at each level. All of `matches` must be of one game."""
    ordered = sorted(matches, key=lambda stats: _LEVELS.index(stats.level))
    records = (_format_win_record(level, list(group)) for level, group in groupby(ordered, lambda stats: stats.level))
    return f"**{matches[0].game.title()}:** won {', '.join(records)}"


def _format_win_record(level: str, matches: Sequence[MatchStats]) -> str:
    played_count, won_count = sum(stats.played for stats in matches), sum(stats.won for stats in matches)
    qualified_win_counts = {
        _ASSISTED_LABEL: sum(stats.won for stats in matches if stats.is_assisted),
        "short": sum(stats.won for stats in matches if stats.is_short),
    }
    note = ", ".join(f"{win_count} {qualifier}" for qualifier, win_count in qualified_win_counts.items() if win_count)
    opponents_text = "among people" if level == NO_COMPUTERS_LEVEL else f"at {level.title()}"
    return f"{won_count} of {played_count} {opponents_text}" + (f" ({note})" if note else "")


def _describe_mean(hand_stats: HandStats) -> str:
    if hand_stats.mean_points is None:
        return ""
    sample = (
        f" in {hand_stats.scored_count:,} of Classic for four" if hand_stats.scored_count < hand_stats.played else ""
    )
    return f"{hand_stats.mean_points:.1f} points a hand{sample}"


def _format_hand_stats_line(hand_stats: HandStats) -> str:
    if not hand_stats.played:
        return ""
    return _format_stat_line(
        "Hands",
        f"{hand_stats.played:,} played",
        _describe_mean(hand_stats),
        f"{hand_stats.clean_count:,} clean",
        f"{pluralize(hand_stats.queen_count, 'queen')} taken",
        f"{pluralize(hand_stats.moons_shot, 'moon')} shot",
        f"{hand_stats.moons_suffered:,} suffered",
    )


def _format_mistake_stats_line(costs: Sequence[float]) -> str:
    if not costs:
        return ""
    latest, earlier = costs[-RECENT_HAND_COUNT:], costs[:-RECENT_HAND_COUNT]
    return _format_stat_line(
        "Lost to mistakes",
        f"{fmean(latest):.1f} points a hand in the last {len(latest)} reviewed"
        if len(latest) > 1
        else f"{latest[0]:.1f} points in the last reviewed hand",
        f"{fmean(earlier):.1f} in the {len(earlier)} before" if earlier else "",
    )


def _format_accuracy_line(mistakes: MistakeTrend) -> str:
    if mistakes.accuracy is None:
        return ""
    weak_spot = f"Weak spot: {mistakes.losses[0][0]}" if mistakes.losses else ""
    return _format_stat_line("Accuracy", f"{mistakes.accuracy} of 100", weak_spot)


def _format_losses_line(mistakes: MistakeTrend) -> str:
    losses = [f"{category} {points:.1f}" for category, points in mistakes.losses]
    return _format_stat_line("Points lost a hand", *losses) if losses else ""


def _format_daily_stats_line(profile: PlayerProfile, streak: DailyStreak) -> str:
    stars = [result.stars for result in profile.results]
    if not stars:
        return ""
    return _format_stat_line(
        "Daily deals",
        f"{len(stars):,} played",
        f"{stars.count(3):,} under par",
        f"{stars.count(2):,} at par",
        f"{sum(stars):,} ⭐",
        f"streak {streak.length} (best {streak.best})",
    )


def _format_stat_line(title: str, *stats: str) -> str:
    """Join `stats` after `title`, with no-break spaces so that a line wraps only between statistics."""
    return f"**{title}:** " + " · ".join(stat.replace(" ", "\N{NO-BREAK SPACE}") for stat in stats if stat)


def _format_head_to_head_line(profile: PlayerProfile, opponents: Sequence[PlayerBadge], is_own_profile: bool) -> str:
    records = [
        f"{head_to_head.ahead}–{head_to_head.behind} against {escape_name(opponent.name) if is_own_profile else 'you'}"
        + (f" ({head_to_head.tied} tied)" if head_to_head.tied else "")
        for head_to_head, opponent in zip(profile.rivalries, opponents, strict=True)
    ]
    return f"**Head-to-head:** {', '.join(records)}" if records else ""


def _format_excluded_hands(profile: PlayerProfile) -> str:
    parts = [
        f"{pluralize(hand_stats.played, 'hand')} {label}"
        + ("" if hand_stats.mean_points is None else f" ({_describe_mean(hand_stats)})")
        for kind, label in _EXCLUDED_HAND_LABELS.items()
        if (hand_stats := profile.hands.get(kind))
    ]
    return f"Not counted above: {join_with_and(parts)}." if parts else ""
