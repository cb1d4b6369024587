"""The Expert computer player: neural networks trained by self-play, plus a shallow search. See `docs/expert.md`."""

from hearts.computers.expert.player import choose_move
from hearts.computers.expert.playouts import run_playouts

__all__ = ["choose_move", "run_playouts"]
