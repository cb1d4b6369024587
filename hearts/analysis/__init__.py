"""The move analysis shared by Hint, Review and the puzzles. See `docs/coach.md`."""
