"""Tests that check every static reason against the full deal, including the hidden cards."""

import json
import re
from random import Random

import pytest

from hearts.analysis.explanation import iter_heuristic_move_reasons
from hearts.board import Play
from hearts.cards import (
    JACK_OF_DIAMONDS,
    QUEEN_OF_SPADES,
    Suit,
    filter_by_suit,
    format_card_codes,
    parse_cards,
    remove_cards,
)
from hearts.reasons import MoveReason, MoveReasonCode, StrategyAdvice, format_move_reason, strategy_deviations
from hearts.rules import Rules
from tests.helpers import LOW_CLUBS, VARIANTS, build_pass_view, build_play_view, iter_hand_states

QUEEN, JACK = QUEEN_OF_SPADES, JACK_OF_DIAMONDS


class GroundTruth:
    """The facts that hold when `card` is played, computed from every seat's cards."""

    def __init__(self, hand, card):
        self.card, self.board, self.rules, self.seat = card, hand.board, hand.board.rules, hand.board.turn
        self.legal, self.held = hand.view(self.seat).legal, hand.held_cards[self.seat]
        self.held_in_suit = filter_by_suit(self.held, card.suit)
        self.hidden = [other for seat, held in enumerate(hand.held_cards) if seat != self.seat for other in held]
        self.higher_count = sum(other > card for other in filter_by_suit(self.hidden, card.suit))
        self.lower_count = sum(other < card for other in filter_by_suit(self.hidden, card.suit))
        self.trick = [*(play.card for play in self.board.trick), card]
        self.plays_last = len(self.trick) == self.rules.players
        self.penalty = sum(map(self.rules.get_penalty, self.trick))
        self.taker = self.compute_taker(card)
        self.is_winning = self.taker == self.seat
        self.is_certain_win = self.is_winning and (self.plays_last or not self.higher_count)
        self.losers = [other for other in self.legal if self.compute_taker(other) != self.seat]
        self.penalized_seats = {
            seat for seat, pile in enumerate(self.board.piles) if any(map(self.rules.get_penalty, pile))
        }
        self.has_moon_threat = len(self.penalized_seats) == 1 and self.seat not in self.penalized_seats
        self.is_highest = card >= max((other for other in self.held_in_suit if other != QUEEN), default=card)
        self.is_high = card.rank >= 10

    def compute_taker(self, card):
        return self.board.find_winning_play((*self.board.trick, Play(self.seat, card))).seat


PLAY_PREDICATES = {
    MoveReasonCode.ONLY_CARD: lambda truth: truth.legal == (truth.card,),
    MoveReasonCode.NOTHING_TO_SCORE: lambda truth: truth.board.all_scoring_cards_taken,
    MoveReasonCode.LEAD_SURE_JACK: lambda truth: truth.is_certain_win and truth.rules.jack and truth.card == JACK,
    MoveReasonCode.LEAD_FOR_JACK: lambda truth: (
        truth.is_certain_win and truth.rules.jack and JACK in truth.hidden and truth.card.suit == JACK.suit
    ),
    MoveReasonCode.LEAD_STOPS_MOON: lambda truth: truth.is_certain_win and truth.has_moon_threat and truth.penalty,
    MoveReasonCode.LEAD_SAFE_QUEEN: lambda truth: truth.card == QUEEN and truth.higher_count and not truth.lower_count,
    MoveReasonCode.LEAD_FLUSHES_QUEEN: lambda truth: (
        QUEEN in truth.hidden and truth.card.suit == Suit.SPADES and truth.card < QUEEN
    ),
    MoveReasonCode.LEAD_CANNOT_WIN: lambda truth: truth.higher_count and not truth.lower_count,
    MoveReasonCode.LEAD_SHOULD_LOSE: lambda truth: truth.higher_count > truth.lower_count,
    MoveReasonCode.LEAD_TO_SHORTEN: lambda truth: len(truth.held_in_suit) == 2,
    MoveReasonCode.LAST_OF_SUIT: lambda truth: (
        truth.held_in_suit == (truth.card,) and truth.higher_count + truth.lower_count
    ),
    MoveReasonCode.VOID_FOR_QUEEN: lambda truth: QUEEN in truth.held and len(truth.held_in_suit) <= 2,
    MoveReasonCode.HIGH_WHILE_SAFE: lambda truth: (
        truth.is_high
        and not truth.penalty
        and truth.higher_count + truth.lower_count > truth.rules.players - len(truth.trick)
    ),
    MoveReasonCode.STOPS_MOON: lambda truth: truth.is_certain_win and truth.has_moon_threat and truth.penalty,
    MoveReasonCode.COMPLETES_MOON: lambda truth: (
        truth.is_certain_win
        and truth.penalized_seats == {truth.seat}
        and not any(map(truth.rules.get_penalty, truth.hidden))
    ),
    MoveReasonCode.WINS_JACK: lambda truth: truth.is_certain_win and truth.rules.jack and JACK in truth.trick,
    MoveReasonCode.FIRST_TRICK_HIGH: lambda truth: not truth.board.tricks and truth.is_high and truth.is_highest,
    MoveReasonCode.FIRST_TRICK_KEEPS_LOW: lambda truth: (
        not truth.board.tricks and truth.is_highest and truth.card.suit == Suit.CLUBS
    ),
    MoveReasonCode.FREE_HIGH_CARD: lambda truth: truth.plays_last and not truth.penalty and truth.is_high,
    MoveReasonCode.FREE_TRICK: lambda truth: truth.plays_last and truth.is_certain_win and not truth.penalty,
    MoveReasonCode.WINS_ANYWAY: lambda truth: truth.plays_last and not truth.losers and truth.card == max(truth.legal),
    MoveReasonCode.WITHHOLDS_QUEEN: lambda truth: (
        truth.compute_taker(QUEEN) == truth.seat and QUEEN in truth.legal and truth.is_highest
    ),
    MoveReasonCode.MAY_BE_BEATEN: lambda truth: (
        not truth.losers and truth.card == min(truth.legal) and truth.higher_count and not truth.plays_last
    ),
    MoveReasonCode.HIGHEST_BELOW_QUEEN: lambda truth: (
        QUEEN in truth.hidden and truth.card == max(card for card in truth.held_in_suit if card < QUEEN)
    ),
    MoveReasonCode.NO_QUEEN_RISK: lambda truth: QUEEN not in truth.hidden + truth.trick and truth.is_high,
    MoveReasonCode.DROPS_QUEEN: lambda truth: (
        truth.card == QUEEN and truth.board.led_suit == Suit.SPADES and not truth.is_winning
    ),
    MoveReasonCode.DISCARDS_QUEEN: lambda truth: truth.card == QUEEN and truth.board.led_suit != Suit.SPADES,
    MoveReasonCode.SPARES_PARTNER: lambda truth: (
        truth.rules.has_partners and truth.taker == (truth.seat + 2) % 4 and not truth.rules.get_penalty(truth.card)
    ),
    MoveReasonCode.DUCKS_QUEEN: lambda truth: not truth.is_winning and QUEEN in truth.trick[:-1],
    MoveReasonCode.DUCKS_POINTS: lambda truth: (
        not truth.is_winning and sum(map(truth.rules.get_penalty, truth.trick[:-1]))
    ),
    MoveReasonCode.HIGHEST_LOSER: lambda truth: truth.card == max(truth.losers),
    MoveReasonCode.ONLY_DUCK: lambda truth: truth.losers == [truth.card],
    MoveReasonCode.CANNOT_WIN: lambda truth: (
        truth.losers == list(truth.legal) and truth.card == max(truth.held_in_suit)
    ),
    MoveReasonCode.WITHHOLDS_HEARTS: lambda truth: (
        truth.has_moon_threat and truth.taker in truth.penalized_seats and not truth.rules.get_penalty(truth.card)
    ),
    MoveReasonCode.KEEPS_STOPPER: lambda truth: (
        truth.has_moon_threat and max(filter_by_suit(truth.held, Suit.HEARTS)) != truth.card
    ),
    MoveReasonCode.SPLITS_HEARTS: lambda truth: (
        truth.has_moon_threat and truth.card.suit == Suit.HEARTS and truth.taker not in truth.penalized_seats
    ),
    MoveReasonCode.DISCARDS_HIGH_SPADE: lambda truth: (
        truth.card > QUEEN and QUEEN in truth.hidden and not truth.is_winning
    ),
    MoveReasonCode.DISCARDS_HIGH_HEART: lambda truth: (
        truth.card.suit == Suit.HEARTS and truth.lower_count > truth.higher_count and not truth.is_winning
    ),
    MoveReasonCode.DISCARDS_HEART: lambda truth: truth.card.suit == Suit.HEARTS and not truth.is_winning,
    MoveReasonCode.DISCARDS_WINNER: lambda truth: truth.lower_count > truth.higher_count and not truth.is_winning,
    MoveReasonCode.DISCARDS_TO_SHORTEN: lambda truth: len(truth.held_in_suit) == 2 and not truth.is_winning,
}
CODES_RARE_IN_RANDOM_PLAY = {
    MoveReasonCode.LEAD_STOPS_MOON,
    MoveReasonCode.LEAD_SAFE_QUEEN,
    MoveReasonCode.COMPLETES_MOON,
}


def count_guards(held):
    return sum(card < QUEEN for card in filter_by_suit(held, Suit.SPADES))


PASS_PREDICATES = {
    MoveReasonCode.PASS_SHORT_QUEEN: lambda subject, kept, hand: subject == (QUEEN,) and count_guards(hand) < 4,
    MoveReasonCode.PASS_HIGH_SPADES: lambda subject, kept, hand: (
        min(subject) > QUEEN not in kept and count_guards(hand) < 4
    ),
    MoveReasonCode.PASS_TO_VOID: lambda subject, kept, hand: not filter_by_suit(kept, subject[0].suit),
    MoveReasonCode.PASS_TO_VOID_FOR_QUEEN: lambda subject, kept, hand: (
        not filter_by_suit(kept, subject[0].suit) and QUEEN in kept
    ),
    MoveReasonCode.PASS_BARE_HEARTS: lambda subject, kept, hand: (
        min(subject).rank >= 10 and min(filter_by_suit(hand, Suit.HEARTS)).rank > 5
    ),
    MoveReasonCode.PASS_HIGH_CARDS: lambda subject, kept, hand: all(card.rank > 10 for card in subject),
    MoveReasonCode.PASS_TO_SHORTEN: lambda subject, kept, hand: len(filter_by_suit(kept, subject[0].suit)) == 1,
    MoveReasonCode.PASS_UNGUARDED: lambda subject, kept, hand: min(filter_by_suit(hand, subject[0].suit)).rank > 6,
}


def test_every_reason_for_a_card_is_true():
    seen_codes = set()
    for seed, rules in enumerate((*VARIANTS, Rules(jack=True), Rules(jack=True)) * 4):
        for hand in list(iter_hand_states(rules, seed))[rules.players : -1]:
            view = hand.next_view()
            for card in view.legal:
                truth = GroundTruth(hand, card)
                for reason in iter_heuristic_move_reasons(view, (card,)):
                    assert reason.cards == (card,) and PLAY_PREDICATES[reason.code](truth), format_move_reason(reason)
                    seen_codes.add(reason.code)
    assert seen_codes | CODES_RARE_IN_RANDOM_PLAY == set(PLAY_PREDICATES)


def test_every_reason_for_a_pass_is_true():
    rng, seen_codes = Random(0), set()
    for seed in range(600):
        view = next(
            iter_hand_states(Rules(players=3), 3 * seed) if seed % 2 else iter_hand_states(Rules(), 4 * seed)
        ).view(0)
        passed = tuple(sorted(rng.sample(view.hand, 3)))
        for reason in iter_heuristic_move_reasons(view, passed):
            assert set(reason.cards) <= set(passed)
            assert PASS_PREDICATES[reason.code](reason.cards, remove_cards(view.hand, passed), view.hand), (
                format_move_reason(reason)
            )
            seen_codes.add(reason.code)
    assert seen_codes == set(PASS_PREDICATES)


def test_the_queen_is_called_a_safe_lead_only_when_no_lower_spade_is_unseen():
    tricks = "2C 3C 4C 5C", "2S 3S 4S 5S", "6S 7S 8S 9S"
    safe, unsafe = (build_play_view(f"QS JS {card} 2D 3D 4D 5D 2H 3H 4H", *tricks) for card in ("TS", "6D"))
    assert [
        MoveReasonCode.LEAD_SAFE_QUEEN in [reason.code for reason in iter_heuristic_move_reasons(view, (QUEEN,))]
        for view in (safe, unsafe)
    ] == [1, 0]


def test_a_low_club_on_the_first_trick_is_not_called_high():
    view = build_play_view("4C 5C 3D 6D 9D QD 5H 8H JH 2S 5S 8S JS", "2C 3C")
    assert "high card" not in " ".join(map(format_move_reason, iter_heuristic_move_reasons(view, parse_cards("5C"))))


@pytest.mark.parametrize("advice", [None, *StrategyAdvice])
def test_every_reason_formats_as_a_sentence_and_round_trips_through_json(advice):
    for code in MoveReasonCode:
        reason = MoveReason(code, parse_cards("3S"), parse_cards("KC"), (12, 38), advice)
        assert re.fullmatch(r"[A-Z][^{}]*\.", format_move_reason(reason))
        assert MoveReason.from_json_list(json.loads(json.dumps(reason.to_json_list()))) == reason


def test_probabilities_are_quoted_without_rounding_that_would_hide_their_difference():
    reason = MoveReason(MoveReasonCode.LOWER_QUEEN_RISK, parse_cards("3S"), parse_cards("KC"), (45, 64))
    assert format_move_reason(reason) == "Your chance of taking the queen is 45% with the 3♠, and 64% with the K♣."


SHORT_QUEEN_VIEW = build_pass_view("QS 4S 3C 6C 9C KC 4D 7D TD AD 3H 6H KH")
AVERAGE_HAND = "QD 8D 4D 3D KC 3H 7H TH 2S 5S 8S JS"


@pytest.mark.parametrize(
    ("view", "move", "advice", "expected_move"),
    [
        (SHORT_QUEEN_VIEW, "KC AD KH", StrategyAdvice.PASS_SHORT_QUEEN, "AD KH QS"),
        (SHORT_QUEEN_VIEW, "AD 4S QS", StrategyAdvice.KEEP_LOW_SPADES, "KC AD QS"),
        (SHORT_QUEEN_VIEW, "AD 3H QS", StrategyAdvice.KEEP_LOWEST_HEART, "KC AD QS"),
        (SHORT_QUEEN_VIEW, "AD KH QS", None, ""),
        (build_play_view(AVERAGE_HAND, LOW_CLUBS, "TD"), "QD", StrategyAdvice.DUCK, "8D"),
        (build_play_view(AVERAGE_HAND, LOW_CLUBS, "TD"), "4D", StrategyAdvice.DUCK_HIGH, "8D"),
        (build_play_view(AVERAGE_HAND, LOW_CLUBS, "5D"), "3D", None, ""),
        (build_play_view(AVERAGE_HAND, LOW_CLUBS), "KC", StrategyAdvice.LEAD_LOW_SPADES, "JS"),
        (build_play_view(AVERAGE_HAND.replace("JS", "QS"), LOW_CLUBS, "AS"), "8S", StrategyAdvice.DROP_QUEEN, "QS"),
    ],
)
def test_a_strategy_deviation_is_detected_with_its_conventional_move(view, move, advice, expected_move):
    deviation = strategy_deviations.find_strategy_deviation(view, parse_cards(move))
    assert ((deviation.advice, format_card_codes(deviation.conventional_move)) if deviation else (None, "")) == (
        advice,
        expected_move,
    )
