"""Evaluate every move of a position over many sampled deals.

This takes seconds per position, so it is used only to validate move analysis and to mine puzzles.
"""

from collections.abc import Sequence

from hearts.analysis.move_comparison import MoveComparison, add_rollout_samples
from hearts.analysis.position import AnalysisPosition
from hearts.cards import Cards
from hearts.computers import choose
from hearts.computers.expert.bitmasks import mask_to_cards
from hearts.computers.expert.network import load_bundled_neural_network
from hearts.computers.expert.player import rank_candidate_moves
from hearts.counting import are_equivalent_moves
from hearts.options import Level

_PASS_CANDIDATE_COUNT = 6
_MAX_BATCH_DEALS = 2_000  # Larger batches use more memory and are no faster.


def list_distinct_moves(position: AnalysisPosition) -> list[Cards]:
    """Return one move per set of equivalent cards; for a pass, only the network's top six and Standard's."""
    view = position.view
    if not view.must_pass:
        return [(card,) for card in mask_to_cards(int(position.deal.compute_option_masks()[0]))]
    passes = [
        move.cards
        for move in rank_candidate_moves(load_bundled_neural_network(), view, position.deal, _PASS_CANDIDATE_COUNT)
    ]
    standard_pass = tuple(sorted(choose(Level.STANDARD, view)))
    return (
        passes if any(are_equivalent_moves(view, standard_pass, move) for move in passes) else [*passes, standard_pass]
    )


def compute_reference_evaluation(
    position: AnalysisPosition, moves: Sequence[Cards], deal_count: int, seed: int
) -> MoveComparison:
    """Compare `moves` over `deal_count` sampled deals.

    Hint and Review use seed 0, so any other `seed` gives a sample independent of theirs.
    """
    comparison = MoveComparison.from_moves(position, *moves)
    while comparison.sample_count < deal_count:
        add_rollout_samples(
            [comparison], min(deal_count - comparison.sample_count, _MAX_BATCH_DEALS // len(moves)), seed
        )
    return comparison
