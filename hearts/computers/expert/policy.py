"""Evaluating the policy network on a batch of deals, and playing the deals forward with it."""

from typing import NamedTuple

import numpy as np

from hearts.computers.expert import features
from hearts.computers.expert.bitmasks import Array, FloatArray, count_bits
from hearts.computers.expert.features import CandidateCardInputs, NetworkStateInputs
from hearts.computers.expert.network import NeuralNetwork
from hearts.computers.expert.simulator import DealBatch
from hearts.computers.expert.view_batch import SeatViewBatch


class PolicyOutput(NamedTuple):
    """The policy's inputs and logits for every option, in the deals that have more than one option."""

    batch: SeatViewBatch
    inputs: NetworkStateInputs
    options: CandidateCardInputs
    logits: FloatArray
    start_indexes: Array  # Index of each deal's first option.

    def select_best_options(self, scores: Array) -> Array:
        """Return the index of each deal's option with the highest of `scores`. A tie goes to the last option."""
        max_scores = np.maximum.reduceat(scores, self.start_indexes)[self.options.deal_indexes]
        best_indexes: Array = np.maximum.reduceat(np.arange(len(scores)) * (scores == max_scores), self.start_indexes)
        return best_indexes

    def to_card_masks(self, option_indexes: Array) -> Array:
        return np.asarray(np.int64(1) << self.options.bit_indexes[option_indexes])

    def compute_log_probabilities(self) -> FloatArray:
        deal_indexes = self.options.deal_indexes
        logits = self.logits - np.maximum.reduceat(self.logits, self.start_indexes)[deal_indexes]
        return np.asarray(logits - np.log(np.add.reduceat(np.exp(logits), self.start_indexes))[deal_indexes])


def run_policy_network(network: NeuralNetwork, deals: DealBatch, option_masks: Array) -> PolicyOutput | None:
    option_counts = count_bits(option_masks).astype(np.int64)
    deal_indexes = np.flatnonzero(option_counts > 1)
    if not len(deal_indexes):
        return None
    batch = SeatViewBatch(deals, deal_indexes)
    inputs, options = (
        features.build_policy_inputs(batch),
        features.build_candidate_card_inputs(batch, option_masks[deal_indexes]),
    )
    return PolicyOutput(
        batch,
        inputs,
        options,
        network.evaluate_policy(inputs, options),
        option_counts[deal_indexes].cumsum() - option_counts[deal_indexes],
    )


def advance_deals_with_policy(network: NeuralNetwork, deals: DealBatch, end_step: int) -> None:
    """Play the policy's top move for every seat, in place, until `deals.step` reaches `end_step`."""
    while deals.step < end_step:
        cards = deals.compute_option_masks()
        if decision := run_policy_network(network, deals, cards):
            cards[decision.batch.deal_indexes] = decision.to_card_masks(decision.select_best_options(decision.logits))
        deals.apply_moves(cards)


def finish_deals_with_policy(network: NeuralNetwork, deals: DealBatch) -> None:
    advance_deals_with_policy(network, deals, len(deals.rules.deck))
