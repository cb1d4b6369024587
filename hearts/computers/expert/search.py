"""Evaluating moves by rollouts in sampled deals, where each seat follows the policy from its own view."""

from collections.abc import Sequence

import numpy as np

from hearts.cards import Cards
from hearts.computers.expert import features
from hearts.computers.expert.bitmasks import Array, cards_to_mask
from hearts.computers.expert.network import NeuralNetwork
from hearts.computers.expert.policy import advance_deals_with_policy
from hearts.computers.expert.simulator import DealBatch
from hearts.computers.expert.view_batch import SLOT_COUNT, SeatViewBatch


def branch_samples_by_move(samples: DealBatch, moves: Sequence[Cards]) -> DealBatch:
    """Return one copy of `samples` per move, with that move applied, concatenated in the order of `moves`."""
    deals = samples.select_deals(np.tile(np.arange(len(samples)), len(moves)))
    for cards in zip(*moves, strict=True):
        deals.apply_moves(np.repeat([cards_to_mask([card]) for card in cards], len(samples)))
    return deals


def estimate_move_utilities(
    network: NeuralNetwork, samples: DealBatch, moves: Sequence[Cards], depth_tricks: int
) -> Array:
    """Return the acting seat's utility as [move, sample], playing `depth_tricks` tricks and then using the critic."""
    seat, players, end_step = int(samples.turn[0]), samples.rules.players, len(samples.rules.deck)
    horizon = (max(samples.step, 0) // players + depth_tricks) * players
    deals = branch_samples_by_move(samples, moves)
    # Play to the end if the middle seats share one critic slot, or if the remaining tricks are cheap to play.
    advance_deals_with_policy(
        network, deals, end_step if players > SLOT_COUNT or horizon >= end_step - 2 * players else horizon
    )
    return estimate_final_utility(network, deals, seat).reshape(len(moves), -1)


def estimate_final_utility(network: NeuralNetwork, deals: DealBatch, seat: int) -> Array:
    """Return the utility of each of `deals` to `seat`: exact if they are over, and otherwise by the critic."""
    if deals.is_over:
        return np.asarray(deals.objective.compute_utility(deals.compute_scores())[seat])
    players = deals.rules.players
    deal_indexes, seat_offset = np.arange(len(deals)), (seat - deals.turn) % players
    slot = np.where(seat_offset == players - 1, SLOT_COUNT - 1, seat_offset)
    future_utilities = network.evaluate_critic(features.build_critic_inputs(SeatViewBatch(deals, deal_indexes)))
    return np.asarray(
        deals.objective.compute_utility(deals.compute_points())[seat] + future_utilities[slot, deal_indexes]
    )
