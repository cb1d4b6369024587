"""Batched self-play that finds the decisions at which the policy network strongly prefers one card."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hearts.cards import Card, Cards, remove_cards
from hearts.computers.expert.bitmasks import Array, cards_to_mask, mask_to_cards
from hearts.computers.expert.network import load_bundled_neural_network
from hearts.computers.expert.objective import MatchObjective
from hearts.computers.expert.policy import run_policy_network
from hearts.computers.expert.simulator import DealBatch
from hearts.hand import Hand
from hearts.rules import PASS_SIZE


class Decision(NamedTuple):
    hand: Hand
    card: Card  # The policy's choice.
    logit_gap: float  # Between `card` and the policy's second choice. 0 if all legal cards are equivalent.
    preselected: Cards = ()  # In a pass, the other two cards.


def play_hands(hands: Sequence[Hand], min_logit_gap: float) -> Iterator[Iterator[Decision]]:
    """Play the newly dealt `hands` with the policy in one batch, and yield the decisions of each.

    A decision needs `min_logit_gap`. If the hands have totals, it must also differ from the choice at totals of 0.
    Only seat 0's pass is included, once for each of its cards.
    """
    rules = hands[0].board.rules
    totals, hands_left = np.array([hand.board.totals for hand in hands]).T, np.full(len(hands), np.inf)
    neutral_objective = MatchObjective.from_totals(rules, 0 * totals, hands_left)
    neutral_stakes = neutral_objective.compute_stakes()
    deals = DealBatch.from_hands(
        MatchObjective.from_totals(rules, totals, hands_left),
        np.array([[*map(cards_to_mask, hand.dealt_cards)] for hand in hands]).T,
        np.array([hand.board.direction.get_seat_offset(rules.players) for hand in hands]),
    )
    deal_indexes = np.arange(len(hands))
    initial_deals, moves, gaps = deals.select_deals(deal_indexes), [], []
    while not deals.is_over:
        move, gap = _choose_cards(deals)
        if totals.any():
            gap *= move != _choose_cards(replace(deals, objective=neutral_objective, stakes=neutral_stakes))[0]
        deals.apply_moves(move)
        moves.append(move)
        gaps.append(gap)
    for pick_index in range(PASS_SIZE):  # Measure each passed card's gap as if it were picked last.
        deals = initial_deals.select_deals(deal_indexes)
        for other_index in {*range(PASS_SIZE)} - {pick_index}:
            deals.apply_moves(moves[other_index])
        move, gap = _choose_cards(deals)
        gaps[pick_index] = gap * (move == moves[pick_index]) * (not totals.any())
    for hand, hand_moves, hand_gaps in zip(hands, np.transpose(moves), np.transpose(gaps), strict=True):
        steps = np.flatnonzero(hand_gaps >= min_logit_gap)
        decisions = _iter_decisions(hand, hand_moves.tolist(), hand_gaps[: steps.max(initial=-1) + 1].tolist())
        yield (decision for decision in decisions if decision.logit_gap >= min_logit_gap)


def _choose_cards(deals: DealBatch) -> tuple[Array, Array]:
    """Return the policy's card mask and its logit gap for each of `deals`."""
    masks, gaps = deals.compute_option_masks(), np.zeros(len(deals))
    if output := run_policy_network(load_bundled_neural_network(), deals, masks):
        best_indexes, other_logits = output.select_best_options(output.logits), output.logits.copy()
        other_logits[best_indexes] = -np.inf
        masks[output.batch.deal_indexes] = output.to_card_masks(best_indexes)
        gaps[output.batch.deal_indexes] = output.logits[best_indexes] - np.maximum.reduceat(
            other_logits, output.start_indexes
        )
    return masks, gaps


def _iter_decisions(hand: Hand, masks: list[int], gaps: list[float]) -> Iterator[Decision]:
    pass_step_count = PASS_SIZE * hand.board.rules.players
    if masks[0]:
        passes = [
            mask_to_cards(sum(masks[start : start + PASS_SIZE])) for start in range(0, pass_step_count, PASS_SIZE)
        ]
        for mask, gap in zip(masks[:PASS_SIZE], gaps, strict=False):
            yield Decision(hand, mask_to_cards(mask)[0], gap, remove_cards(passes[0], mask_to_cards(mask)))
        for seat, cards in enumerate(passes):
            hand = hand.play(seat, cards)
    for mask, gap in zip(masks[pass_step_count:], gaps[pass_step_count:], strict=False):
        if hand.board.over or hand.board.all_scoring_cards_taken:
            return
        yield Decision(hand, mask_to_cards(mask)[0], gap)
        hand = hand.play(min(hand.board.seats_to_act), mask_to_cards(mask))
