"""Miner for the puzzles in `hearts/puzzles`."""
