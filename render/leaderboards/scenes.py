"""Scenes for the leaderboard, daily result and profile images."""

from dataclasses import dataclass
from typing import NamedTuple

from render.scenes import CaptionedStat, PlayerBadge


class LeaderboardRow(NamedTuple):
    badge: PlayerBadge
    place: int  # 0 while results are hidden, in which case only the player is drawn.
    score_text: str = ""
    note: str = ""
    stars: int = 0  # The stars won on a single day.
    is_viewer: bool = False


@dataclass(frozen=True, slots=True)
class LeaderboardScene:
    title: str
    subtitle: str
    score_heading: str  # The heading of the score column.
    rows: tuple[LeaderboardRow, ...]
    viewer_row: LeaderboardRow | None = None  # Set only if the viewer's row is on another page.
    footer: str = ""


@dataclass(frozen=True, slots=True)
class DailyResultScene:
    """A person's daily result, above a histogram of all players' scores."""

    title: str
    headline: str
    badge: PlayerBadge
    score: int
    par: int
    stars: int
    stats: tuple[CaptionedStat, ...]
    score_counts: tuple[tuple[int, int], ...]  # (score, player count) pairs.


@dataclass(frozen=True, slots=True)
class ProfileScene:
    badge: PlayerBadge
    subtitle: str
    rating: int | None
    stats: tuple[CaptionedStat, ...]  # Exactly six.
    recent_scores: tuple[int, ...]  # The points in each recent hand, oldest first.
    days: tuple[tuple[str, int], ...]  # (day name, star count) for each recent day.
    mistake_costs: tuple[float, ...] = ()  # Per recent hand. Set only on the viewer's own profile.


@dataclass(frozen=True, slots=True)
class DailyShareScene:
    """A daily result without spoilers, which people who have not yet played may see."""

    title: str
    headline: str
    badge: PlayerBadge
    stars: int
    stats: tuple[CaptionedStat, ...]
    week: tuple[tuple[str, int], ...]  # (day name, star count) for each day.
    day_index: int  # The index in `week` of the result's day.
