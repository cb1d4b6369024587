"""Opponent policies for the seats of a training deal that the learner does not control."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from hearts.computers.expert.bitmasks import HEARTS_MASK, PENALTY_MASK, Array, compute_suit_masks, count_bits
from hearts.computers.expert.features import CandidateCardInputs, NetworkStateInputs
from hearts.computers.expert.network import NeuralNetwork
from hearts.computers.expert.policy import PolicyOutput
from hearts.computers.expert.simulator import CardSetKind, DealBatch
from hearts.computers.expert.view_batch import HIGH_CARDS_MASK

BIASED_SEAT_RATE = 0.025
SNAPSHOT_SEAT_RATE = 0.04
MOON_ATTEMPT_RATE = 0.04
GREEDY_LOGIT_SCALE = 1000  # Scaling logits by this makes sampling effectively an argmax.
_SHOOTER_LOGITS_PER_RANK = 1.5


class TrainingOpponents(Protocol):
    seats: Array  # Boolean mask of opponent seats, indexed by [seat, deal].

    def compute_logits(self, decision: PolicyOutput) -> Array:
        """Return the logits of `decision`, replaced by the opponent's wherever one of `seats` is on turn."""


def _compute_turn_mask(seats: Array, decision: PolicyOutput) -> Array:
    """Return, for each position in `decision`, whether the seat on turn is in the mask `seats`."""
    return seats.take(decision.batch.flat_indexes[0])


class BiasedOpponents:
    """A few seats with noisy play or a bias towards high or low cards, to resemble human opponents."""

    def __init__(self, deals: DealBatch, rng: np.random.Generator) -> None:
        shape = deals.rules.players, len(deals)
        self.seats = rng.random(shape) < BIASED_SEAT_RATE
        self._logit_scale = np.where(self.seats, rng.uniform(0.1, 0.8, shape), 1)
        self._rank_bias = self.seats * rng.normal(0, 0.3, shape)

    def compute_logits(self, decision: PolicyOutput) -> Array:
        flat_indexes = decision.batch.flat_indexes[0][decision.options.deal_indexes]
        return self._logit_scale.take(flat_indexes) * decision.logits + self._rank_bias.take(flat_indexes) * (
            decision.options.bit_indexes & 15
        )


class MoonShootingOpponents:
    """In a few deals, the strongest hand tries to shoot the moon until another seat takes a penalty."""

    def __init__(self, deals: DealBatch, rng: np.random.Generator) -> None:
        high_cards = deals.card_sets[CardSetKind.HELD] & HIGH_CARDS_MASK
        strongest_seat = (count_bits(high_cards) + count_bits(high_cards & HEARTS_MASK)).argmax(axis=0)
        is_attempting = rng.random(len(deals)) < MOON_ATTEMPT_RATE
        self.seats = is_attempting & (np.arange(deals.rules.players)[:, None] == strongest_seat)

    def compute_logits(self, decision: PolicyOutput) -> Array:
        """Return logits biased to lead and win with high cards, and to pass and discard low non-penalty cards."""
        batch, (_, deal, bit_index) = decision.batch, decision.options
        card, top, rank = np.int64(1) << bit_index, batch.winning_card[deal], bit_index & 15
        wins = ((top == 0) | (card & compute_suit_masks(top) > top)) & (not batch.deals.is_passing)
        preference = np.where(wins, rank, -rank - 13 * ((card & PENALTY_MASK != 0) & (not batch.deals.is_passing)))
        return (
            decision.logits
            + _SHOOTER_LOGITS_PER_RANK
            * preference
            * (_compute_turn_mask(self.seats, decision) & batch.can_shoot[0])[deal]
        )


class NetworkOpponents:
    """Seats that greedily play the best move of another network."""

    def __init__(self, network: NeuralNetwork, seats: Array) -> None:
        self._network, self.seats = network, seats

    def compute_logits(self, decision: PolicyOutput) -> Array:
        rows, logits = _compute_turn_mask(self.seats, decision), decision.logits.copy()
        if rows.any():
            features, deal, bit_index = decision.options
            option_mask = rows[deal]
            inputs = NetworkStateInputs(*(part[rows] for part in decision.inputs))
            options = CandidateCardInputs(
                features[option_mask], (rows.cumsum() - 1)[deal[option_mask]], bit_index[option_mask]
            )
            logits[option_mask] = GREEDY_LOGIT_SCALE * self._network.evaluate_policy(inputs, options)
        return logits


def build_champion_opponents(network: NeuralNetwork, deals: DealBatch, rng: np.random.Generator) -> NetworkOpponents:
    """Assign a random half of the seats to `network`, so that a rival can learn to exploit it."""
    half = np.arange(deals.rules.players) % 2 == 0
    return NetworkOpponents(network, rng.permuted(np.tile(half, (len(deals), 1)), axis=1).T.copy())


class MixedOpponents:
    """Combines several opponent policies. A seat assigned to more than one uses the last."""

    def __init__(self, policies: Sequence[TrainingOpponents]) -> None:
        self._policies, self.seats = policies, np.any([policy.seats for policy in policies], axis=0)

    @staticmethod
    def build_default(snapshot_network: NeuralNetwork, deals: DealBatch, rng: np.random.Generator) -> MixedOpponents:
        snapshot_opponents = NetworkOpponents(
            snapshot_network, rng.random((deals.rules.players, len(deals))) < SNAPSHOT_SEAT_RATE
        )
        return MixedOpponents([snapshot_opponents, BiasedOpponents(deals, rng), MoonShootingOpponents(deals, rng)])

    def compute_logits(self, decision: PolicyOutput) -> Array:
        logits = decision.logits
        for policy in self._policies:
            logits = np.where(
                _compute_turn_mask(policy.seats, decision)[decision.options.deal_indexes],
                policy.compute_logits(decision),
                logits,
            )
        return logits
