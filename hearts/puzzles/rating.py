"""A person's puzzle rating: an Elo rating over their first answer to each bundled puzzle."""

from collections.abc import Iterable
from typing import NamedTuple

from hearts.puzzles import load_bundled_puzzles

INITIAL_RATING = 800  # The rating of a typical easy puzzle.
# The K-factor starts high, so that a strong player reaches the hard puzzles within about 20 answers.
_INITIAL_K_FACTOR, _MIN_K_FACTOR, _K_FACTOR_HALVING_ANSWERS = 160, 32, 15


class FirstAnswer(NamedTuple):
    answered_at: float
    puzzle_id: str
    is_correct: bool


class PuzzleRating(NamedTuple):
    value: int
    changes: dict[str, int]  # The change that each rated answer made, by puzzle id.


def compute_puzzle_rating(answers: Iterable[FirstAnswer]) -> PuzzleRating:
    """Return the rating after `answers`, applied in time order. An id that is not a bundled puzzle's is ignored."""
    rating = INITIAL_RATING
    changes: dict[str, int] = {}
    for _, puzzle_id, is_correct in sorted(answers):
        if puzzle := load_bundled_puzzles().get(puzzle_id):
            k_factor = max(_INITIAL_K_FACTOR / (1 + len(changes) / _K_FACTOR_HALVING_ANSWERS), _MIN_K_FACTOR)
            expected_score = 1 / (1 + 10 ** ((puzzle.rating - rating) / 400))
            changes[puzzle_id] = round(k_factor * (is_correct - expected_score))
            rating += changes[puzzle_id]
    return PuzzleRating(rating, changes)
