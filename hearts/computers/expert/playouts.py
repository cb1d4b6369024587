"""Repeated playouts of one deal, used to measure how much its score depends on skill."""

from collections.abc import Sequence

import numpy as np

from hearts.cards import Cards
from hearts.computers.expert.bitmasks import cards_to_mask
from hearts.computers.expert.network import load_bundled_neural_network
from hearts.computers.expert.objective import MatchObjective
from hearts.computers.expert.policy import run_policy_network
from hearts.computers.expert.simulator import DealBatch
from hearts.rules import Direction, Rules, Seat


def run_playouts(
    rules: Rules,
    deal: Sequence[Cards],
    direction: Direction,
    seat: Seat,
    playout_count: int,
    temperature: float,
    seed: int,
) -> list[int]:
    """Return the scores of `seat` in `playout_count` playouts of `deal` as a match's first hand, without search.

    The other seats play the policy's top move. `seat` samples its moves at `temperature`: 0 gives the top move, 1 a
    good player, and 10 nearly random play.
    """
    network, rng = load_bundled_neural_network(), np.random.default_rng(seed)
    objective = MatchObjective.from_totals(
        rules, np.zeros((rules.players, playout_count), np.int64), np.full(playout_count, rules.hands or np.inf)
    )
    held = np.array([[cards_to_mask(cards)] for cards in deal])
    deals = DealBatch.from_hands(objective, held, np.full(playout_count, direction.get_seat_offset(rules.players)))
    while not deals.is_over:
        cards = deals.compute_option_masks()
        if decision := run_policy_network(network, deals, cards):
            deal_indexes = decision.batch.deal_indexes
            option_temperatures = temperature * (deals.turn[deal_indexes] == seat)[decision.options.deal_indexes]
            cards[deal_indexes] = decision.to_card_masks(
                decision.select_best_options(
                    decision.logits + option_temperatures * rng.gumbel(size=len(option_temperatures))
                )
            )
        deals.apply_moves(cards)
    return [int(score) for score in deals.compute_scores()[seat]]
