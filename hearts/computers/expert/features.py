"""Inputs of the policy and critic networks. A card is encoded by its rank relative to the live (unplayed) cards."""

from typing import NamedTuple

import numpy as np

from hearts.cards import parse_cards
from hearts.computers.expert.bitmasks import (
    QUEEN_BIT,
    Array,
    FloatArray,
    cards_to_mask,
    compress_rank_masks,
    count_bits,
    list_set_bits,
    split_masks_by_suit,
)
from hearts.computers.expert.simulator import CardSetKind
from hearts.computers.expert.view_batch import (
    LOW_CARDS_MASK,
    SeatViewBatch,
    pool_seat_features,
    scale_feature_values,
    stack_features,
)

ABOVE_QUEEN_MASK = cards_to_mask(parse_cards("KS AS"))


class NetworkStateInputs(NamedTuple):
    suits: FloatArray  # Shape [deal, suit, feature].
    table: FloatArray  # Shape [deal, feature].


class CandidateCardInputs(NamedTuple):
    """The candidate cards (options) of all deals, concatenated by deal."""

    features: FloatArray  # Shape [option, feature].
    deal_indexes: Array
    bit_indexes: Array  # Index of each option's bit in a card mask.


def build_policy_inputs(batch: SeatViewBatch) -> NetworkStateInputs:
    """Return the policy network's inputs, which encode only what the acting seat can observe."""
    deal_count, card_sets = len(batch), batch.card_sets
    own, unseen = split_masks_by_suit(batch.hand), split_masks_by_suit(batch.unseen)
    unseen_counts, likely_counts = count_bits(unseen), count_bits(split_masks_by_suit(batch.likely))
    other_seat_features = pool_seat_features(
        [
            split_masks_by_suit(batch.possible) == 0,
            likely_counts == 0,
            scale_feature_values(likely_counts, 6),
            scale_feature_values(count_bits(split_masks_by_suit(card_sets[CardSetKind.DISCARDED])), 2),
            scale_feature_values(count_bits(split_masks_by_suit(card_sets[CardSetKind.LED])), 2),
        ]
    )[:, 1:]
    suit_features = [
        *_build_held_suit_features(own, own | unseen, end_count=7, length_threshold_count=5),
        scale_feature_values(unseen_counts, 6),
        unseen_counts == 0,
        unseen_counts <= 2,
        unseen_counts <= 5,
        scale_feature_values(count_bits(split_masks_by_suit(batch.passed)), 2),
        scale_feature_values(count_bits(split_masks_by_suit(card_sets[CardSetKind.PASSED, 0])), 2),
        scale_feature_values(count_bits(split_masks_by_suit(batch.received)), 2),
        scale_feature_values(count_bits(split_masks_by_suit(batch.received & LOW_CARDS_MASK)), 2),
        other_seat_features,
        batch.suit_type_features,
    ]
    locations = np.stack([batch.hand, batch.unseen, batch.passed, batch.received])
    table_features = [
        batch.table_features,
        *_build_key_card_features(batch, locations),
        pool_seat_features([batch.known_held & QUEEN_BIT != 0, batch.likely & QUEEN_BIT != 0])[:, 1:],
        scale_feature_values(count_bits(unseen & ~(split_masks_by_suit(batch.winning_card) - 1)).sum(axis=1), 4),
    ]
    return _stack_network_inputs(suit_features, table_features, deal_count)


def build_critic_inputs(batch: SeatViewBatch) -> NetworkStateInputs:
    """Return the critic network's inputs, which encode every hand. Used in training, and in search on sampled deals."""
    deal_count, held = len(batch), batch.card_sets[CardSetKind.HELD]
    if batch.deals.is_passing:
        held = held | np.take_along_axis(
            batch.card_sets[CardSetKind.PASSED], (batch.relative_seats - batch.pass_offset) % len(held), axis=0
        )
    hands, winning_card = split_masks_by_suit(held), split_masks_by_suit(batch.winning_card)
    suit_features = [
        pool_seat_features(
            _build_held_suit_features(
                hands, split_masks_by_suit(batch.hand | batch.unseen), end_count=6, length_threshold_count=3
            )
        ),
        batch.suit_type_features,
    ]
    led_suit_cards = (hands * (winning_card != 0)).view(np.int64)[..., 0]
    is_yet_to_play = batch.relative_seats < len(held) - batch.deals.trick_size
    seat_features = [
        *_build_key_card_features(batch, held),
        (held & QUEEN_BIT != 0) * scale_feature_values(count_bits(hands[..., 3]), 4),
        is_yet_to_play & (led_suit_cards > batch.winning_card),
        is_yet_to_play & (led_suit_cards & batch.winning_card - 1 != 0),
        is_yet_to_play & (led_suit_cards == 0) & (batch.winning_card != 0),
    ]
    return _stack_network_inputs(suit_features, [batch.table_features, pool_seat_features(seat_features)], deal_count)


def build_candidate_card_inputs(batch: SeatViewBatch, option_masks: Array) -> CandidateCardInputs:
    deal_indexes, bit_indexes = list_set_bits(option_masks)
    deck, deals = batch.deck, batch.deals
    flat_indexes = 4 * deal_indexes + (bit_indexes >> 4)  # Into a flattened [deal, suit] array.
    card, bit = np.int64(1) << bit_indexes, np.uint16(1) << (bit_indexes & 15).astype(np.uint16)
    below, above = bit - 1, ~(2 * bit - 1)
    masks = split_masks_by_suit(np.stack([batch.hand, batch.unseen, batch.passed, batch.received, batch.winning_card]))
    own, unseen, passed, received, winning_card = masks.reshape(len(masks), -1).take(flat_indexes, axis=1)
    higher_count, lower_count, suit_length = count_bits(unseen & above), count_bits(unseen & below), count_bits(own)
    other_own = own ^ bit
    is_lead = deals.trick_size == 0 and not deals.is_passing
    is_winning = np.full(len(deal_indexes), True) if is_lead else (winning_card != 0) & (bit > winning_card)
    is_discard = (winning_card == 0) & (deals.trick_size > 0)
    unseen_above = unseen & above
    touching = own & above & ((unseen_above & -unseen_above) - 1)

    later_seats = slice(1, 1 if deals.is_passing else batch.rules.players - deals.trick_size)
    possible, likely = (
        split_masks_by_suit(held[later_seats]).reshape(-1, 4 * len(batch)).take(flat_indexes, axis=1)
        for held in (batch.possible, batch.likely)
    )
    other_seat_count = batch.rules.players - 1
    # Approximation: each later seat holds each of its likely cards with equal probability, and ducks if it can.
    no_lower = np.float32(1 - 1 / other_seat_count) ** count_bits(likely & below)
    no_higher = np.float32(1 - 1 / other_seat_count) ** count_bits(likely & above)
    win_probability = is_winning * (1 - no_lower * (1 - no_higher)).prod(axis=0)
    void_probability = no_lower * no_higher
    may_hold_queen = (batch.likely[later_seats] & QUEEN_BIT != 0).take(deal_indexes, axis=1)
    queen_probability = (may_hold_queen * np.where(card & ABOVE_QUEEN_MASK, 1, void_probability)).sum(
        axis=0, dtype=np.float32
    )

    cost = scale_feature_values(deck.compute_penalty(card), 6 * batch.point_unit)
    trick_cost = cost + scale_feature_values(deck.compute_penalty(batch.trick), 6 * batch.point_unit)[deal_indexes]
    taker_stake = scale_feature_values((batch.is_winning_trick * batch.stakes[0]).sum(axis=0), 15)[deal_indexes]
    is_taker_shooting = (batch.is_winning_trick & batch.is_shooting)[1:].any(axis=0)[deal_indexes]
    jack = np.uint16(deck.bonus >> 16) * (bit_indexes >> 4 == 1)
    features = [
        bit_indexes >> 4 == np.arange(2, 4)[:, None],
        scale_feature_values(bit_indexes & 15, 6) - 1,
        card == QUEEN_BIT,
        card & ABOVE_QUEEN_MASK != 0,
        card == deck.opener,
        bit == jack,
        (bit > jack) & ((unseen | winning_card) & jack != 0),
        is_winning & (batch.trick[deal_indexes] & deck.bonus != 0),
        scale_feature_values(
            np.stack(
                [
                    higher_count,
                    lower_count,
                    count_bits(other_own & above),
                    count_bits(other_own & below),
                    count_bits(touching),
                ]
            ),
            4,
        ),
        higher_count <= np.arange(2, dtype=np.uint8)[:, None],
        lower_count <= np.arange(3, dtype=np.uint8)[:, None],
        lower_count / np.maximum(higher_count + lower_count, 1, dtype=np.float32),
        other_own & above == 0,
        other_own & below == 0,
        suit_length == 1,
        suit_length == 2,
        scale_feature_values(count_bits(unseen & ((other_own & -other_own) - 1)), 4) * (other_own != 0),
        scale_feature_values(np.stack([count_bits(passed & above), count_bits(passed & below)]), 2),
        received & bit != 0,
        is_discard,
        is_winning,
        (bit < winning_card) & (other_own & above & (winning_card - 1) == 0),
        is_winning & (possible & above == 0).all(axis=0),
        win_probability,
        win_probability * trick_cost,
        win_probability * queen_probability,
        win_probability * void_probability.sum(axis=0),
        (possible == 0).any(axis=0),
        is_winning & (trick_cost > 0),
        ~is_winning * cost * taker_stake,
        is_taker_shooting & (trick_cost > 0) & is_winning,
        is_taker_shooting & (cost > 0) & ~is_winning,
        cost,
    ]
    return CandidateCardInputs(stack_features(features, (len(deal_indexes),)).T, deal_indexes, bit_indexes)


def _build_held_suit_features(held: Array, live: Array, end_count: int, length_threshold_count: int) -> list[Array]:
    """Return features for which of a suit's `end_count` lowest and highest `live` cards are `held`, and its length."""
    from_bottom, length = compress_rank_masks(held, live), count_bits(held)
    from_top = from_bottom << 13 - count_bits(live)
    offsets = np.arange(end_count, dtype=np.uint16).reshape(-1, *[1] * held.ndim)
    return [
        from_bottom >> offsets & 1,
        from_top >> 12 - offsets & 1,
        length > offsets[:length_threshold_count],
        scale_feature_values(length, 4),
    ]


def _build_key_card_features(batch: SeatViewBatch, masks: Array) -> list[Array]:
    return [masks & QUEEN_BIT != 0, count_bits(masks & ABOVE_QUEEN_MASK), masks & batch.deck.bonus != 0]


def _stack_network_inputs(
    suit_features: list[Array], table_features: list[Array], deal_count: int
) -> NetworkStateInputs:
    return NetworkStateInputs(
        stack_features(suit_features, (deal_count, 4)).transpose(1, 2, 0),
        stack_features(table_features, (deal_count,)).T,
    )
