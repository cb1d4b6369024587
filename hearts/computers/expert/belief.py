"""Inputs of the belief network, which predicts the holder of each card hidden from the acting seat."""

from typing import NamedTuple

import numpy as np

from hearts.computers.expert.bitmasks import (
    HEARTS_MASK,
    QUEEN_BIT,
    Array,
    FloatArray,
    compute_suit_masks,
    count_bits,
    list_set_bits,
)
from hearts.computers.expert.features import ABOVE_QUEEN_MASK
from hearts.computers.expert.simulator import CardSetKind
from hearts.computers.expert.view_batch import SeatViewBatch, scale_feature_values


class BeliefInputs(NamedTuple):
    """Inputs for the hidden cards of all deals, concatenated by deal. Seat 0 is the seat after the acting one."""

    features: FloatArray  # Shape [card, seat, feature].
    possible: Array  # Shape [card, seat]: whether the seat may hold the card.
    hidden_counts: Array  # Shape [card, seat]: the number of hidden cards that the seat holds.
    deal_indexes: Array
    card_masks: Array


def build_belief_inputs(batch: SeatViewBatch) -> BeliefInputs:
    """Return the belief inputs for `batch`, which must be past the pass: until then no card has any evidence."""
    hidden = batch.unseen & ~batch.passed
    deal_indexes, bit_indexes = list_set_bits(hidden)
    card_masks = np.int64(1) << bit_indexes
    suit_masks = compute_suit_masks(card_masks)
    above, below = suit_masks & -(card_masks << 1), suit_masks & card_masks - 1

    def gather_other_seats(values: Array) -> Array:
        return values[1:].take(deal_indexes, axis=1)

    played, led, discarded = (
        gather_other_seats(batch.card_sets[kind])
        for kind in (CardSetKind.PLAYED, CardSetKind.LED, CardSetKind.DISCARDED)
    )
    possible, likely = gather_other_seats(batch.possible & hidden), gather_other_seats(batch.likely & hidden)
    hidden_counts = batch.rules.hand_size - count_bits(played | gather_other_seats(batch.known_held)).astype(np.int64)
    is_giver = gather_other_seats(batch.relative_seats == -batch.pass_offset % batch.rules.players)
    card_sets = (
        played,
        led,
        discarded,
        is_giver * batch.received[deal_indexes],
        gather_other_seats(batch.known_held),
        likely,
        hidden[deal_indexes],
    )
    features = [
        *(
            scale_feature_values(count_bits(cards & rank_mask), 3)
            for cards in card_sets
            for rank_mask in (above, below)
        ),
        likely & card_masks != 0,
        likely & suit_masks == 0,
        np.log((hidden_counts + 0.1) / (count_bits(possible) + 0.1)),
        np.log((hidden_counts + 0.1) / (count_bits(likely) + 0.5)),
        scale_feature_values(hidden_counts, 8),
        scale_feature_values(count_bits(possible & suit_masks), 6),
        scale_feature_values(count_bits(discarded & ~suit_masks), 3),
        scale_feature_values(count_bits(led & ~suit_masks), 3),
        is_giver,
        gather_other_seats(batch.is_receiver),
        gather_other_seats(batch.is_shooting),
        gather_other_seats(batch.penalties) > 0,
        batch.pass_offset[deal_indexes] == 0,
        batch.played[deal_indexes] & QUEEN_BIT != 0,
        scale_feature_values(bit_indexes & 15, 6) - 1,
        suit_masks == HEARTS_MASK,
        suit_masks & QUEEN_BIT != 0,
        card_masks == QUEEN_BIT,
        card_masks & ABOVE_QUEEN_MASK != 0,
        (suit_masks & batch.deck.bonus != 0) & (card_masks >= batch.deck.bonus),
    ]
    feature_block = np.empty((len(features), *hidden_counts.shape), np.float32)
    for row, feature in zip(feature_block, features, strict=True):
        row[:] = feature
    return BeliefInputs(
        feature_block.T,
        ((possible & card_masks != 0) & (hidden_counts > 0)).T,
        hidden_counts.T,
        deal_indexes,
        card_masks,
    )
