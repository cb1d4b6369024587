"""Determinization: converting a `SeatView` to a simulator deal, and sampling full deals consistent with it."""

from functools import lru_cache

import numpy as np

from hearts.computers.expert.belief import build_belief_inputs
from hearts.computers.expert.bitmasks import QUEEN_BIT, SUIT_MASK, Array, cards_to_mask, list_set_bits
from hearts.computers.expert.features import ABOVE_QUEEN_MASK
from hearts.computers.expert.network import NeuralNetwork
from hearts.computers.expert.objective import MatchObjective
from hearts.computers.expert.simulator import CardSetKind, DealBatch, infer_card_sets_from_plays
from hearts.computers.expert.view_batch import SeatViewBatch
from hearts.rules import PASS_SIZE, Rules, Scores
from hearts.view import SeatView

_SINGLE_DEAL_INDEXES = np.arange(1)


def build_observed_deal(view: SeatView) -> DealBatch:
    """Return a batch of one deal with `view.seat` to act and the other seats' hands empty."""
    board, rules = view.board, view.rules
    objective, stakes = _build_objective_and_stakes(
        rules, board.totals, rules.hands - board.hand_index if rules.hands else np.inf
    )
    card_sets = np.zeros((len(CardSetKind), rules.players, 1), np.int64)
    card_sets[CardSetKind.HELD, view.seat] = cards_to_mask(view.hand)
    card_sets[CardSetKind.PASSED, view.seat] = cards_to_mask(view.passed)
    card_sets[CardSetKind.PASSED, board.get_pass_sender(view.seat)] = cards_to_mask(view.received)

    # Processing all plays in one vectorized call is 20 times faster than replaying them in the simulator.
    plays, played, trick, winning_card, winning_seat = [], 0, 0, 0, 0
    for step, (seat, card) in enumerate(board.plays):
        bit = cards_to_mask([card])
        plays.append((seat, bit, winning_card, played))
        if not winning_card or bit & SUIT_MASK << (winning_card.bit_length() & 48) > winning_card:
            winning_card, winning_seat = bit, seat
        played, trick = played | bit, trick | bit
        if (step + 1) % rules.players == 0:
            card_sets[CardSetKind.TAKEN, winning_seat] |= trick
            trick = winning_card = 0
    seats, cards, winning_cards, played_before = np.array(plays, np.int64).reshape(-1, 4).T
    for kind, inferred in infer_card_sets_from_plays(
        rules, np.arange(len(plays)), cards, winning_cards, played_before
    ).items():
        np.bitwise_or.at(card_sets[kind, :, 0], seats, inferred)

    step = -PASS_SIZE * rules.players if view.must_pass else len(plays)
    state = np.array(
        [board.direction.get_seat_offset(rules.players), view.seat, played, trick, winning_card, winning_seat]
    )
    return DealBatch(rules, objective, step, card_sets, stakes, *state[:, None])


@lru_cache(maxsize=1024)
def _build_objective_and_stakes(rules: Rules, totals: Scores, hands_left: float) -> tuple[MatchObjective, Array]:
    objective = MatchObjective.from_totals(rules, np.array(totals)[:, None], np.array([hands_left]))
    return objective, objective.compute_stakes()


def sample_hidden_card_deals(
    network: NeuralNetwork, deal: DealBatch, sample_count: int, rng: np.random.Generator
) -> DealBatch:
    """Return `sample_count` copies of an observed `deal`, with hidden cards sampled from the belief network.

    During the pass, the hidden cards are dealt uniformly.
    """
    batch, samples = SeatViewBatch(deal, _SINGLE_DEAL_INDEXES), deal.select_deals(np.zeros(sample_count, np.int64))
    other_seats = batch.seats[1:, 0]
    if deal.is_passing:
        hidden = np.int64(1) << list_set_bits(batch.unseen & ~batch.passed)[1]
        shuffled = rng.permuted(np.tile(hidden, (sample_count, 1)), axis=1)
        samples.card_sets[CardSetKind.HELD, other_seats] = (
            shuffled.reshape(sample_count, len(other_seats), -1).sum(axis=2).T
        )
        return samples
    samples.card_sets[CardSetKind.HELD, other_seats] = batch.known_held[1:]
    if len((belief_inputs := build_belief_inputs(batch)).card_masks):
        odds = (
            np.exp(network.evaluate_belief(belief_inputs.features).clip(-20, 20), dtype=np.float64)
            * belief_inputs.possible
        )
        samples.card_sets[CardSetKind.HELD, other_seats] |= _sample_hand_masks(
            belief_inputs.card_masks, odds, belief_inputs.hidden_counts[0], sample_count, rng
        )
    if pass_offset := int(deal.pass_offset[0]):
        for seat in other_seats[other_seats != (deal.turn[0] - pass_offset) % deal.rules.players]:
            receiver_hands = samples.card_sets[
                [CardSetKind.HELD, CardSetKind.PLAYED], (seat + pass_offset) % deal.rules.players
            ].sum(axis=0)
            samples.card_sets[CardSetKind.PASSED, seat] = _sample_received_cards(receiver_hands, rng)
    return samples


def _sample_hand_masks(
    cards: Array, odds: Array, hand_sizes: Array, sample_count: int, rng: np.random.Generator
) -> Array:
    """Return hand masks [seat, sample] of `hand_sizes`, assigning `cards` by their `odds` and never where that is 0.

    No backtracking is needed. By Hall's theorem, the remaining cards can be dealt as long as every group of seats has
    capacity for the cards that only it can hold, so a group with no spare capacity receives no other card.
    """
    seats = np.arange(len(hand_sizes))
    groups = np.arange(1, 2 ** len(hand_sizes) - 1)[:, None] >> seats & 1
    confined = (odds > 0) @ (1 - groups.T) == 0  # Shape [card, group].
    spare_capacity = np.repeat((groups @ hand_sizes - confined.sum(axis=0))[:, None], sample_count, axis=1)
    probabilities = odds / odds.sum(axis=1, keepdims=True)
    expected_counts = probabilities[::-1].cumsum(axis=0)[::-1]  # Each seat's expected share of the undealt cards.
    weights = (probabilities / np.maximum(expected_counts, 1e-30))[:, :, None]
    remaining_capacity, hands = (
        np.repeat(hand_sizes[:, None], sample_count, axis=1),
        np.zeros((len(hand_sizes), sample_count), np.int64),
    )
    for card, weight, is_confined, random_values in zip(
        cards, weights, confined, rng.random((len(cards), sample_count)), strict=True
    ):
        capacity_cost = groups * ~is_confined[:, None]
        cumulative_weights = (weight * remaining_capacity * (capacity_cost.T @ (spare_capacity == 0) == 0)).cumsum(
            axis=0
        )
        chosen = (cumulative_weights <= random_values * cumulative_weights[-1]).sum(axis=0) == seats[:, None]
        spare_capacity -= capacity_cost @ chosen
        remaining_capacity -= chosen
        hands |= card * chosen
    return hands


def _sample_received_cards(hands: Array, rng: np.random.Generator) -> Array:
    """Sample the three cards of each of `hands` that it received in the pass, favouring high cards over low spades."""
    bit_indexes = list_set_bits(hands)[1].reshape(len(hands), -1)
    cards = np.int64(1) << bit_indexes
    logits = np.where(
        cards & (QUEEN_BIT | ABOVE_QUEEN_MASK), 3.5, np.where(bit_indexes >> 4 == 3, -1, 0.2 * (bit_indexes & 15))
    )
    order = np.argsort(logits + rng.gumbel(size=cards.shape), axis=1)
    return np.asarray(np.take_along_axis(cards, order[:, -PASS_SIZE:], axis=1).sum(axis=1))
