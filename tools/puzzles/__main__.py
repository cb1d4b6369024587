"""Mine puzzles from self-play, or check those in a file.

python -m tools.puzzles hearts/puzzles/puzzles.jsonl --seconds 600
python -m tools.puzzles hearts/puzzles/puzzles.jsonl --check 40

Mining adds to the file, and saves after each new puzzle. Use a different --seed for each run.
The check exits with status 1 if it names a puzzle to remove.
"""

import argparse
import itertools
import sys
import time
from collections import Counter
from pathlib import Path
from random import Random

from hearts.analysis.position import AnalysisPosition
from hearts.puzzles import Puzzle, PuzzleDifficulty, PuzzleTheme
from tools.puzzles.mining import (
    MIN_MARGIN_BOUND_POINTS,
    agrees_with_evaluation,
    compute_margin,
    list_moves,
    mine_puzzles,
)
from tools.reference_evaluation import compute_reference_evaluation

_BATCH_HAND_COUNT = 300


def save_puzzles(path: Path, puzzles: list[Puzzle]) -> None:
    """Atomically write `puzzles` to `path`, ordered by difficulty with the themes interleaved."""
    counts: Counter[tuple[PuzzleTheme, PuzzleDifficulty]] = Counter()

    def compute_sort_key(puzzle: Puzzle) -> tuple[int, int, str]:
        counts[puzzle.theme, puzzle.difficulty] += 1
        return puzzle.difficulty, counts[puzzle.theme, puzzle.difficulty], puzzle.theme

    temporary_path = path.with_suffix(".part")
    temporary_path.write_text("".join(f"{puzzle.to_json_line()}\n" for puzzle in sorted(puzzles, key=compute_sort_key)))
    temporary_path.replace(path)


def recompute_puzzle_margin(puzzle: Puzzle, deal_count: int, seed: int) -> float:
    """Return the margin of `puzzle` in `deal_count` deals that neither mining nor the evaluation has sampled."""
    moves = list_moves(puzzle.view, puzzle.preselected, puzzle.answer)
    return compute_margin(
        compute_reference_evaluation(AnalysisPosition.from_view(puzzle.view), moves, deal_count, 100 + seed)
    )


def check_puzzles(puzzles: list[Puzzle], sample_size: int, deal_count: int, seed: int) -> bool:
    """Check a random sample of `puzzles`, print each failure and a summary, and return whether all passed."""
    failure_count, margins = 0, []
    for index in Random(seed).sample(range(len(puzzles)), min(sample_size, len(puzzles))):
        puzzle, problem = puzzles[index], ""
        if deal_count:
            margins.append(recompute_puzzle_margin(puzzle, deal_count, seed))
            if margins[-1] < MIN_MARGIN_BOUND_POINTS:
                problem = f"a margin of {margins[-1]:.1f}, not {puzzle.margin:.1f}"
        if problem := problem or ("" if agrees_with_evaluation(puzzle) else "the evaluation disagrees"):
            failure_count += 1
            print(f"  Remove line {index + 1}: {problem}")
    if margins:
        best_count = sum(margin > 0 for margin in margins)
        print(f"{best_count} of {len(margins)} answers are best on fresh deals. Smallest margin: {min(margins):.1f}")
    print(f"{failure_count} failed the check")
    return not failure_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--seconds", type=float, default=0, help="CPU seconds to spend mining")
    parser.add_argument("--each", type=int, default=20, help="maximum number of puzzles per theme and difficulty")
    parser.add_argument("--check", type=int, default=0, help="number of puzzles to check")
    parser.add_argument("--deals", type=int, default=1000, help="fresh deals per checked puzzle, or 0 for none")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    puzzles = [*map(Puzzle.from_json_line, args.file.read_text().splitlines())] if args.file.exists() else []
    counts, rng = Counter((puzzle.theme, puzzle.difficulty) for puzzle in puzzles), Random(args.seed)

    def is_needed(theme: PuzzleTheme, difficulty: PuzzleDifficulty) -> bool:
        return bool(counts[theme, difficulty] < args.each and time.process_time() < args.seconds)

    while needed_themes := {cell[0] for cell in itertools.product(PuzzleTheme, PuzzleDifficulty) if is_needed(*cell)}:
        for is_endgame in sorted({theme == PuzzleTheme.MATCH_END for theme in needed_themes}):
            for puzzle in mine_puzzles(rng, _BATCH_HAND_COUNT, is_endgame, is_needed):
                if all(puzzle.dealt != other.dealt for other in puzzles):
                    counts[puzzle.theme, puzzle.difficulty] += 1
                    puzzles.append(puzzle)
                    save_puzzles(args.file, puzzles)

    print(f"{len(puzzles)} puzzles")
    for theme in PuzzleTheme:
        print(f"  {theme}: " + ", ".join(f"{counts[theme, level]} {level.name.lower()}" for level in PuzzleDifficulty))
    if args.check and not check_puzzles(puzzles, args.check, args.deals, args.seed):
        sys.exit(1)


if __name__ == "__main__":
    main()
