"""Tests that the simulator matches the rules engine move by move, in every game."""

from itertools import pairwise
from random import Random

import numpy as np
import pytest

from hearts.board import Play
from hearts.cards import format_card_codes, remove_cards
from hearts.computers.expert.bitmasks import cards_to_mask, compress_rank_masks, mask_to_cards
from hearts.computers.expert.determinization import build_observed_deal
from hearts.computers.expert.objective import MatchObjective
from hearts.computers.expert.simulator import CardSetKind, DealBatch
from hearts.hand import Hand, PassAction, generate_deal
from hearts.rules import PASS_SIZE, Direction, Game, Rules
from tests.helpers import ALL_RULE_SETS, LOW_CLUBS, build_play_view, format_rules_id


def build_deal_batch(hands):
    rules = hands[0].board.rules
    objective = MatchObjective.from_totals(
        rules, np.zeros((rules.players, len(hands)), int), np.full(len(hands), np.inf)
    )
    held = np.array([[cards_to_mask(cards) for cards in hand.dealt_cards] for hand in hands]).T
    return DealBatch.from_hands(
        objective, held, np.array([hand.board.direction.get_seat_offset(rules.players) for hand in hands])
    )


def build_moon_deal(rules):
    """Return a deal where seat 0 has the highest cards, to shoot the moon, and the last seats have mostly hearts."""
    by_rank = sorted(rules.deck, key=lambda card: -card.rank)
    other_cards = sorted(by_rank[rules.hand_size :], key=rules.get_penalty)
    hand_size = rules.hand_size
    return (
        by_rank[:hand_size],
        *(other_cards[start : start + hand_size] for start in range(0, len(other_cards), hand_size)),
    )


def list_distinct_cards(view):
    """Return the legal cards reduced to one per group of adjacent live cards that have the same suit and value."""
    board, rules, legal = view.board, view.rules, view.legal
    if board.all_scoring_cards_taken:
        return legal[:1]
    dead_cards = {play.card for play in board.plays} - {rules.find_winning_card([play.card for play in board.trick])}
    live = [card for card in rules.deck if card not in dead_cards]
    equivalent_pairs = [
        (low, high)
        for low, high in pairwise(live)
        if low in legal and high in legal and low.suit == high.suit and rules.get_points(low) == rules.get_points(high)
    ]
    return remove_cards(legal, [low if board.trick else high for low, high in equivalent_pairs])


@pytest.mark.parametrize("rules", ALL_RULE_SETS, ids=format_rules_id)
def test_it_agrees_with_the_engine_on_turns_legal_cards_and_scores(rules):
    rng = Random(0)
    hands = [Hand.from_deal(rules, generate_deal(rules, rng), direction) for direction in rules.pass_cycle]
    hands.append(Hand.from_deal(rules, build_moon_deal(rules), Direction.HOLD))
    deals = build_deal_batch(hands)

    for seat in rules.seats:
        passes = [rng.sample(hand.held_cards[seat], PASS_SIZE) if hand.board.passing else () for hand in hands]
        for pick_index in range(PASS_SIZE):
            assert [legal != 0 for legal in deals.compute_legal_masks()] == [bool(cards) for cards in passes]
            deals.apply_moves(np.array([cards_to_mask(cards[pick_index : pick_index + 1]) for cards in passes]))
        hands = [
            hand.apply_action(PassAction(seat, cards)) if cards else hand
            for hand, cards in zip(hands, passes, strict=True)
        ]

    while not deals.is_over:
        views = [hand.view(hand.board.turn) for hand in hands]
        assert list(deals.turn) == [view.seat for view in views]
        assert [mask_to_cards(int(legal)) for legal in deals.compute_legal_masks()] == [view.legal for view in views]
        assert [mask_to_cards(int(option_mask)) for option_mask in deals.compute_option_masks()] == list(
            map(list_distinct_cards, views)
        )
        assert not (deals.card_sets[CardSetKind.IMPOSSIBLE] & deals.card_sets[CardSetKind.HELD]).any()
        public_card_sets = build_observed_deal(views[0]).card_sets[CardSetKind.PLAYED :, :, 0]
        assert (public_card_sets == deals.card_sets[CardSetKind.PLAYED :, :, 0]).all()
        chosen = [*(rng.choice(view.legal) for view in views[:-1]), max(views[-1].legal, key=lambda card: card.rank)]
        deals.apply_moves(np.array([cards_to_mask([card]) for card in chosen]))
        hands = [hand.apply_action(Play(hand.board.turn, card)) for hand, card in zip(hands, chosen, strict=True)]

    assert hands[-1].board.shooter == 0
    assert [tuple(scores) for scores in deals.compute_scores().T] == [hand.board.scores for hand in hands]


def format_option_codes(hand, *tricks, **options):
    return format_card_codes(
        mask_to_cards(
            int(build_observed_deal(build_play_view(hand, LOW_CLUBS, *tricks, **options)).compute_option_masks()[0])
        )
    )


def test_of_touching_cards_a_lead_keeps_the_lowest_and_a_follower_the_highest():
    hand = "3D 4D 5D 9D TD JD 2H 3H 4H JS QS KS"
    assert format_option_codes(hand) == "3D 9D JS QS KS"
    assert format_option_codes(hand, "AD") == "5D JD"


def test_cards_touch_across_those_played_but_not_across_the_one_to_beat():
    hand = "5D 7D 9D 2H 3H 4H 5H 6H 7H 8H 9H TH"
    assert format_option_codes(hand, "8D 6D") == "7D 9D"


def test_cards_of_different_value_never_touch():
    assert format_option_codes("9D TD JD QD 2H 3H 4H 5H 6H 7H 8H 9H", "AD", rules=Rules(jack=True)) == "TD JD QD"
    assert format_option_codes("2S 3S 4S 5S 6S 7S 8S 9S TS 2H 3H 4H", "AD", rules=Rules(Game.SPOT)) == "2H 3H 4H TS"


def test_ranks_are_compressed_relative_to_the_live_cards():
    held, live = np.array([[0b1_0000_0100_0100], [0b1_0010_1100_0101]], np.uint16)
    assert compress_rank_masks(held, live) == 0b100110
