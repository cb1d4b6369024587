"""The bundled puzzles, each a position with one clearly best card. `tools/puzzles` generates them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from hearts.puzzles.puzzle import Puzzle, PuzzleDifficulty, PuzzleTheme

__all__ = ["Puzzle", "PuzzleDifficulty", "PuzzleTheme", "load_bundled_puzzles"]

PUZZLES_PATH = Path(__file__).with_name("puzzles.jsonl")


@cache
def load_bundled_puzzles() -> Mapping[str, Puzzle]:
    """Return the puzzles by id, ordered from easy to hard with the themes interleaved.

    An id identifies one position.
    """
    return {
        puzzle.id: puzzle
        for puzzle in map(Puzzle.from_json_line, PUZZLES_PATH.read_text(encoding="ascii").splitlines())
    }
