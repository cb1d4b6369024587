"""Coach images: the hand viewer, a puzzle's answer, a second try, a match report and puzzle progress."""

from render.coach import puzzle_answer, puzzles, report, second_try  # noqa: F401  (Each registers its renderers.)
from render.coach.scenes import (
    MatchReportScene,
    MistakeSummary,
    MoveOutcome,
    PuzzleAnswerScene,
    PuzzleProgress,
    PuzzleProgressScene,
    SecondTryScene,
)
from render.coach.viewer import GRADE_LABELS, StripCell, ViewerScene

__all__ = [
    "GRADE_LABELS",
    "MatchReportScene",
    "MistakeSummary",
    "MoveOutcome",
    "PuzzleAnswerScene",
    "PuzzleProgress",
    "PuzzleProgressScene",
    "SecondTryScene",
    "StripCell",
    "ViewerScene",
]
