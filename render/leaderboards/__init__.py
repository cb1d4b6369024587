"""Images of leaderboards, daily results and profiles."""

from render.leaderboards import daily_result, leaderboard, profile, share  # noqa: F401  (Each registers its renderer.)
from render.leaderboards.scenes import DailyResultScene, DailyShareScene, LeaderboardRow, LeaderboardScene, ProfileScene
from render.scenes import CaptionedStat

__all__ = ["CaptionedStat", "DailyResultScene", "DailyShareScene", "LeaderboardRow", "LeaderboardScene", "ProfileScene"]
