"""Puzzle tracks (named sets of puzzles), and selection of the next puzzle in one."""

from collections.abc import Mapping

from bot.ui.custom_ids import UnknownButtonError
from data.puzzles import PuzzleAttempt, derive_rating
from hearts.analysis.values import SkillCategory
from hearts.durations import DAY
from hearts.puzzles import PuzzleDifficulty, PuzzleTheme, load_bundled_puzzles

ALL_PUZZLES, OWN_MISTAKES = "all", "own"  # Each theme, difficulty and category is also a track.
REPEAT_DELAY_SECONDS = 3 * DAY  # Before a reviewed mistake or a failed puzzle is offered.
_TARGET_RATING_OFFSET = -100  # Elo predicts that 64% of the puzzles at this offset are solved.
_CATEGORY_BY_THEME = {
    PuzzleTheme.PASS: SkillCategory.PASSING,
    PuzzleTheme.DUCK: SkillCategory.FOLLOWING,
    PuzzleTheme.DISCARD: SkillCategory.DISCARDING,
    PuzzleTheme.SMOKE_OUT: SkillCategory.LEADING,
    PuzzleTheme.OFF_LEAD: SkillCategory.LEADING,
    PuzzleTheme.STOP_MOON: SkillCategory.MOONS,
    PuzzleTheme.SHOOT_MOON: SkillCategory.MOONS,
}


def get_puzzle_track_name(group: PuzzleTheme | PuzzleDifficulty | SkillCategory) -> str:
    return group.name.lower()


def list_bundled_puzzle_ids(track: str) -> list[str]:
    """Return the ids of the bundled puzzles in `track`. Raise `UnknownButtonError` if `track` is unknown."""
    groups = {
        group for group in (*PuzzleTheme, *PuzzleDifficulty) if track in (ALL_PUZZLES, get_puzzle_track_name(group))
    }
    groups |= {theme for theme, category in _CATEGORY_BY_THEME.items() if track == get_puzzle_track_name(category)}
    if not groups:
        raise UnknownButtonError
    return [key for key, puzzle in load_bundled_puzzles().items() if groups & {puzzle.theme, puzzle.difficulty}]


def is_puzzle_due(attempt: PuzzleAttempt | None, now: float) -> bool:
    """Return whether the puzzle is unanswered, or was failed at least `REPEAT_DELAY_SECONDS` ago."""
    if attempt is None or attempt.answered_at is None:
        return True
    return not attempt.solved and now >= attempt.answered_at + REPEAT_DELAY_SECONDS


def choose_next_puzzle(track: str, attempts: Mapping[str, PuzzleAttempt], now: float) -> str:
    """Return the id of the next bundled puzzle in `track`.

    In order of priority: a failed puzzle that is due, the unanswered puzzle closest to the person's rating, and the
    least recently answered puzzle, unsolved first.
    """
    target_rating = derive_rating(attempts.values()).value + _TARGET_RATING_OFFSET

    def compute_priority(puzzle_id: str) -> tuple[int, float]:
        attempt = attempts.get(puzzle_id)
        if attempt is None or attempt.answered_at is None:
            return 1, abs(load_bundled_puzzles()[puzzle_id].rating - target_rating)
        return (0 if is_puzzle_due(attempt, now) else 2 + attempt.solved), attempt.answered_at

    return min(list_bundled_puzzle_ids(track), key=compute_priority)
