"""Expert's move selection: the policy's top move, or the result of a shallow search if several are close."""

from typing import NamedTuple

import numpy as np

from hearts.cards import Cards
from hearts.computers.expert import move_filters
from hearts.computers.expert.bitmasks import cards_to_mask, mask_to_cards
from hearts.computers.expert.determinization import build_observed_deal, sample_hidden_card_deals
from hearts.computers.expert.network import NeuralNetwork, load_bundled_neural_network
from hearts.computers.expert.policy import run_policy_network
from hearts.computers.expert.search import estimate_move_utilities
from hearts.computers.expert.simulator import DealBatch
from hearts.computers.expert.view_batch import SLOT_COUNT
from hearts.rules import PASS_SIZE
from hearts.view import SeatView

_MAX_CANDIDATES = 4
_LOG_PROBABILITY_MARGIN = 7.0  # A move is searched if its log probability is within this of the top move's.
_MATCH_END_EXTRA_MARGIN = 3.0  # The network is less accurate near the end of a match.
_SEARCH_SAMPLE_COUNT = 16  # In equal time, searching more moves gains more than sampling more deals.
_SEARCH_DEPTH_TRICKS = 2
_PRIOR_WEIGHT = 0.1  # Points that search must gain per unit of log probability by which a move trails.
_MIN_QUESTIONABLE_GAIN_POINTS = 1.0  # Required gain over the best conventional card, in full rollouts.
_VERIFICATION_SAMPLE_COUNT = 128


class CandidateMove(NamedTuple):
    log_probability: float
    cards: Cards


def choose_move(view: SeatView, network: NeuralNetwork | None = None) -> Cards:
    """Return the three cards to pass or the one card to play. The result is deterministic for a given `view`."""
    network, deal = network or load_bundled_neural_network(), build_observed_deal(view)
    best_move, questionable_cards = _search_best_move(network, view, deal), move_filters.list_questionable_cards(view)
    if best_move[0] not in questionable_cards or set(view.legal) <= {
        *move_filters.list_excluded_cards(view),
        *questionable_cards,
    }:
        return best_move
    conventional_move = _search_best_move(network, view, deal, excluded_cards=questionable_cards)
    samples = sample_hidden_card_deals(network, deal, _VERIFICATION_SAMPLE_COUNT, np.random.default_rng([1, deal.step]))
    best_utility, conventional_utility = estimate_move_utilities(
        network, samples, [best_move, conventional_move], depth_tricks=len(view.hand)
    ).mean(axis=1)
    return best_move if best_utility > conventional_utility + _MIN_QUESTIONABLE_GAIN_POINTS else conventional_move


def _search_best_move(network: NeuralNetwork, view: SeatView, deal: DealBatch, excluded_cards: Cards = ()) -> Cards:
    ranked_moves = rank_candidate_moves(network, view, deal, _MAX_CANDIDATES, excluded_cards)
    margin = _LOG_PROBABILITY_MARGIN + _MATCH_END_EXTRA_MARGIN * deal.objective.match_weight[0]
    close_moves = [move for move in ranked_moves if move.log_probability > ranked_moves[0].log_probability - margin]
    # With more players than `SLOT_COUNT`, search must roll out the whole hand, which is too slow until few tricks
    # remain.
    is_search_too_slow = view.rules.players > SLOT_COUNT and len(view.hand) > _SEARCH_DEPTH_TRICKS + 2
    if len(close_moves) == 1 or view.must_pass or is_search_too_slow:
        return close_moves[0].cards
    samples = sample_hidden_card_deals(network, deal, _SEARCH_SAMPLE_COUNT, np.random.default_rng(deal.step))
    utilities = estimate_move_utilities(
        network, samples, [move.cards for move in close_moves], _SEARCH_DEPTH_TRICKS
    ).mean(axis=1)
    return close_moves[
        np.argmax(utilities + _PRIOR_WEIGHT * np.array([move.log_probability for move in close_moves]))
    ].cards


def rank_candidate_moves(
    network: NeuralNetwork, view: SeatView, deal: DealBatch, max_count: int, excluded_cards: Cards = ()
) -> list[CandidateMove]:
    """Return up to `max_count` moves, most probable under the policy first. `deal` comes from `build_observed_deal`.

    A pass is built by beam search, one card at a time.
    """
    excluded_mask = cards_to_mask(move_filters.list_excluded_cards(view)) | cards_to_mask(excluded_cards)
    beam, deals = [CandidateMove(0, ())], deal
    for _ in range(PASS_SIZE if view.must_pass else 1):
        if beam[0].cards:
            deals = deal.select_deals(np.zeros(len(beam), np.int64))
            for cards in zip(*(move.cards for move in beam), strict=True):
                deals.apply_moves(np.array([cards_to_mask([card]) for card in cards]))
        option_masks = deals.compute_option_masks(excluded_mask)
        extensions = [[(0.0, mask_to_cards(int(option_mask)))] for option_mask in option_masks]
        if decision := run_policy_network(network, deals, option_masks):
            options, log_probabilities = decision.options, decision.compute_log_probabilities()
            for batch_index, deal_index in enumerate(decision.batch.deal_indexes):
                extensions[deal_index] = list(
                    zip(
                        log_probabilities[options.deal_indexes == batch_index],
                        zip(mask_to_cards(int(option_masks[deal_index]))),
                        strict=True,
                    )
                )
        # Different pick orders give the same three cards, so sum their probabilities.
        extended_moves: dict[Cards, float] = {}
        for move, next_cards in zip(beam, extensions, strict=True):
            for log_probability, card in next_cards:
                cards = tuple(sorted(move.cards + card))
                extended_moves[cards] = np.logaddexp(
                    extended_moves.get(cards, -np.inf), move.log_probability + log_probability
                )
        beam = sorted(
            (CandidateMove(log_probability, cards) for cards, log_probability in extended_moves.items()), reverse=True
        )[: 2 * max_count]
    return beam[:max_count]
