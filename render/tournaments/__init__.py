"""Tournament images: standings, the podium, all scores on a deal, and two plays of a deal compared."""

from render.tournaments import deal, podium, side_by_side, standings  # noqa: F401  (Each registers its renderer.)
from render.tournaments.scenes import (
    DealScoreRow,
    DealScoresScene,
    PlayedHand,
    PodiumScene,
    SideBySideScene,
    StandingRow,
    StandingsScene,
)

__all__ = [
    "DealScoreRow",
    "DealScoresScene",
    "PlayedHand",
    "PodiumScene",
    "SideBySideScene",
    "StandingRow",
    "StandingsScene",
]
