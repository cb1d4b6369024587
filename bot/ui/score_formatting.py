"""Text formatting of dates, finishing places and stars."""

from datetime import date

from bot.ui.formatting import format_subtext, pluralize


def format_short_date(day: date) -> str:
    return f"{day.day} {day:%b}"


def format_long_date(day: date) -> str:
    return f"{day:%a} {format_short_date(day)}"


def format_ordinal(place: int) -> str:
    suffix = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place:,}{suffix}"


def format_stars(star_count: int) -> str:
    return "⭐" * star_count


def describe_removed_results(removed_count: int) -> str:
    """Return the leaderboard footnote about results that moderators removed, or "" if there are none."""
    return format_subtext(
        f"Moderators have removed results of {pluralize(removed_count, 'player')}." if removed_count else ""
    )
