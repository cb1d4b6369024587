"""A batch of deals as observed by the acting seat, which is renumbered as seat 0. Network inputs are built from it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from hearts.computers.expert.bitmasks import (
    ALL_SUITS_MULTIPLIER,
    HEARTS_MASK,
    QUEEN_BIT,
    Array,
    FloatArray,
    count_bits,
    split_masks_by_suit,
)
from hearts.computers.expert.objective import compute_point_unit, sum_partner_points
from hearts.computers.expert.simulator import CardSetKind, DealBatch
from hearts.rules import PASS_SIZE, Game

SLOT_COUNT = 4  # The acting seat, the next seat, all middle seats combined, and the previous seat.
HIGH_CARDS_MASK = 0b1111_0000_0000_0 * ALL_SUITS_MULTIPLIER
LOW_CARDS_MASK = 0b11_1111 * ALL_SUITS_MULTIPLIER


def scale_feature_values(values: Array, divisor: float) -> FloatArray:
    return np.multiply(values, 1 / divisor, dtype=np.float32)


def stack_features(features: Sequence[Array], shape: tuple[int, ...]) -> FloatArray:
    """Concatenate `features` into one float32 array [feature, *shape]. Each has `shape`, or extra leading axes."""
    return np.concatenate([feature.reshape(-1, *shape) for feature in features], dtype=np.float32)


def pool_seat_features(features: Sequence[Array]) -> FloatArray:
    """Stack [..., seat, ...] `features` and pool the seats into four slots, so one network fits any player count."""
    blocks = stack_features(features, features[-1].shape)
    if blocks.shape[1] == SLOT_COUNT:
        return blocks
    middle_slot = blocks[:, 2:-1].max(axis=1, keepdims=True) if blocks.shape[1] > SLOT_COUNT else 0 * blocks[:, :1]
    return np.concatenate([blocks[:, :2], middle_slot, blocks[:, -1:]], axis=1)


class SeatViewBatch:
    def __init__(self, deals: DealBatch, deal_indexes: Array) -> None:
        self.deals, self.deal_indexes, self.rules, self.deck = deals, deal_indexes, deals.rules, deals.deck
        players, turn = self.rules.players, deals.turn[deal_indexes]
        self.relative_seats = np.arange(players)[:, None]
        self.seats = (turn + self.relative_seats) % players
        self.flat_indexes = self.seats * len(deals) + deal_indexes  # Into a flattened [seat, deal] array.
        self.card_sets = deals.card_sets.reshape(len(CardSetKind), -1).take(self.flat_indexes, axis=1)
        self.stakes = deals.stakes.reshape(2, -1).take(
            (self.seats * players + turn) * len(deals) + deal_indexes, axis=1
        )
        self.pass_offset, self.played = deals.pass_offset[deal_indexes], deals.played[deal_indexes]
        self.trick, self.winning_card = deals.trick[deal_indexes], deals.winning_card[deal_indexes]
        self.is_winning_trick = (self.seats == deals.winning_seat[deal_indexes]) & (deals.trick_size > 0)

        self.hand = self.card_sets[CardSetKind.HELD, 0]
        self.unseen = self.deck.cards & ~self.hand & ~self.played
        self.passed = self.card_sets[CardSetKind.PASSED, 0] & ~self.played
        from_giver = self.card_sets[CardSetKind.PASSED][-self.pass_offset, np.arange(len(deal_indexes))]
        self.received = from_giver * (not deals.is_passing)
        self.is_receiver = self.relative_seats == self.pass_offset
        self.known_held = self.is_receiver * self.passed
        self.possible = self.unseen & ~self.passed & ~self.card_sets[CardSetKind.IMPOSSIBLE] | self.known_held
        self.likely = self.possible & ~self.card_sets[CardSetKind.UNLIKELY] | self.known_held

        self.point_unit = compute_point_unit(self.rules)
        self.penalties = self.deck.compute_penalty(self.card_sets[CardSetKind.TAKEN])
        self.can_shoot = self.penalties == self.penalties.sum(axis=0)  # No other seat has a penalty.
        self.is_shooting = self.can_shoot & (self.penalties > 0)

    def __len__(self) -> int:
        return len(self.deal_indexes)

    @cached_property
    def table_features(self) -> FloatArray:
        """The public features that both the policy and the critic read, with shape [feature, deal]."""
        return stack_features(
            [self._build_seat_features(), *self._build_trick_features(), self._build_phase_features()], (len(self),)
        )

    @cached_property
    def suit_type_features(self) -> FloatArray:
        """Flags for the scoring suits and the led suit, with shape [feature, deal, suit]."""
        features = np.zeros((4, len(self), 4), np.float32)
        features[0, :, 1], features[1, :, 2], features[2, :, 3] = self.rules.jack, 1, 1
        features[3] = split_masks_by_suit(self.winning_card) != 0
        return features

    def _build_seat_features(self) -> FloatArray:
        card_sets, rules, objective = self.card_sets, self.rules, self.deals.objective
        taken = scale_feature_values(self.penalties, 13 * self.point_unit)
        bonus = self.deck.compute_bonus(card_sets[CardSetKind.TAKEN])
        totals = objective.totals.take(self.flat_indexes) + sum_partner_points(rules, self.penalties + bonus)
        points_to_target, match_weight = (
            scale_feature_values(rules.target - totals, self.point_unit),
            objective.match_weight[self.deal_indexes].astype(np.float32),
        )
        return pool_seat_features(
            [
                scale_feature_values(self.stakes, 15),
                taken,
                self.penalties > 0,
                self.is_shooting,
                self.is_shooting * scale_feature_values(count_bits(card_sets[CardSetKind.TAKEN] & HEARTS_MASK), 4),
                self.can_shoot * scale_feature_values(count_bits(card_sets[CardSetKind.TAKEN]), 4 * rules.players),
                self.can_shoot * scale_feature_values(count_bits(card_sets[CardSetKind.LED] & HIGH_CARDS_MASK), 2),
                self.can_shoot * scale_feature_values(count_bits(card_sets[CardSetKind.DISCARDED] & LOW_CARDS_MASK), 2),
                bonus < 0,
                self.is_receiver,
                self.is_winning_trick,
                match_weight * np.tanh((points_to_target[0] - points_to_target) / 12),
                match_weight * (totals == totals.min(axis=0)),
                np.maximum(1 - np.maximum(points_to_target, 0) / 26, 0),
                points_to_target * self.point_unit <= self.deck.queen_points,
            ]
        )

    def _build_trick_features(self) -> list[Array]:
        return [
            self.trick & QUEEN_BIT != 0,
            self.trick & self.deck.bonus != 0,
            self.trick & HEARTS_MASK != 0,
            scale_feature_values(self.deck.compute_penalty(self.trick & HEARTS_MASK), 2 * self.point_unit),
            self.played & HEARTS_MASK != 0,
            self.played & QUEEN_BIT != 0,
            self.can_shoot.all(axis=0),
            self.can_shoot.any(axis=0),
            (self.is_winning_trick & self.is_shooting).any(axis=0),
            self.deals.objective.match_weight[self.deal_indexes],
        ]

    def _build_phase_features(self) -> FloatArray:
        rules, step, trick_size = self.rules, self.deals.step, self.deals.trick_size
        is_playing, tricks_left = step >= 0, rules.hand_size - max(step, 0) // rules.players
        features = [
            *(not is_playing and step % PASS_SIZE == picked_count for picked_count in range(PASS_SIZE)),
            min(step, 0) / 12,
            is_playing and trick_size == 0,
            trick_size == 1,
            trick_size == rules.players - 2,
            trick_size == rules.players - 1,
            0 <= step < rules.players,
            tricks_left / 6 - 1,
            *(tricks_left <= tricks for tricks in (2, 3, 5, 8)),
            rules.players == 3,
            max(rules.players - 4, 0),
            rules.game == Game.SPOT,
            rules.has_partners,
        ]
        return np.array(features, np.float32)[:, None].repeat(len(self), axis=1)
