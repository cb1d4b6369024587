"""Tests of Hint's move and reason. The positions are simple enough for any well-trained weights."""

from dataclasses import replace

import pytest

from hearts import deal_code
from hearts.analysis import search
from hearts.analysis.move_comparison import MoveComparison, RolloutMetric, add_rollout_samples
from hearts.analysis.position import AnalysisPosition
from hearts.cards import Card, parse_cards
from hearts.computers import choose
from hearts.counting import are_equivalent_moves
from hearts.hand import Hand
from hearts.hint import compute_hint
from hearts.options import Level
from hearts.reasons import MoveReasonCode, StrategyAdvice, strategy_deviations
from hearts.rules import Rules
from tests.helpers import LOW_CLUBS, VARIANTS, build_pass_view, build_play_view, format_rules_id, iter_hand_states

MOON_STOPPED_TRICKS = (LOW_CLUBS, "6C 2H 7C 8C", "9C TC 3H JC")  # Two seats have points, so no moon is possible.
MOON_HAND = "AS KS QS JS 9S 7S 4S AH KH QH JH AC"


def test_a_hint_is_a_card_with_its_reason():
    result = compute_hint(build_play_view("QD 4D KC 4H 7H TH 2S 5S 8S JS", *MOON_STOPPED_TRICKS, "TD QS 3D"))
    assert (result.cards, result.text) == (parse_cards("4D"), "The 4♦ ducks the queen.")


def test_a_short_queen_is_passed():
    result = compute_hint(build_pass_view("QS 4S 3C 6C 9C KC 4D 7D TD AD 3H 6H 9H"))
    assert Card.parse("QS") in result.cards
    assert result.text == "You have too few low spades to guard the queen."


def test_a_hint_that_keeps_a_short_queen_says_so_and_why():
    result = compute_hint(build_pass_view("AS KS QS JS AH KH QH JH TH 9H 2C 3D 4D"))
    assert result.reason.overridden_advice == StrategyAdvice.PASS_SHORT_QUEEN
    assert result.text.startswith("The usual advice is to pass a short queen, but not here. Plays for the moon")


def test_hint_reports_that_all_legal_cards_are_equivalent():
    assert (
        compute_hint(build_play_view("5D 4D KC 4H 7H TH 2S 5S 8S JS", *MOON_STOPPED_TRICKS, "TD")).reason.code
        == MoveReasonCode.ALL_EQUIVALENT
    )


def test_a_moon_attempt_is_reported_as_one():
    assert compute_hint(build_play_view(MOON_HAND, "2C 3C 4C KC")).reason.code == MoveReasonCode.MOON_ATTEMPT


@pytest.mark.parametrize(
    ("hand", "tricks"),
    [
        ("2H 3H 4H 7H QH AH KS", "2C 5C QC 3C, 2S TS 5S 6S, 3D 4D 2D QD, 3S JS 7S 8S, 9C 4C TC KC, 4S TH JH 9S, 6D"),
        ("KD 2H 3H 4H 5H 9H TH JH KS", "2C 9C 3C 5C, 4S 2S 3S 5S, 2D TD 6D 8D, 6S TS 8S KC, 6C"),
    ],
)
def test_a_questionable_card_is_recommended_only_if_it_gains_enough(hand, tricks, monkeypatch):
    """The search is patched to favour keeping the bare king, so that the result does not depend on the weights."""
    view, original_roll_out = build_play_view(hand, *tricks.split(", ")), search._run_rollouts

    def roll_out_with_bias(position, moves, sample_count):
        metrics, shallow_losses = original_roll_out(position, moves, sample_count)
        metrics[RolloutMetric.LOSS] = [[king_cost * (move == parse_cards("KS"))] for move in moves]
        return metrics, shallow_losses

    monkeypatch.setattr(search, "_run_rollouts", roll_out_with_bias)
    king_cost = 0.4
    assert compute_hint(view).cards == parse_cards("KS")
    king_cost = 3
    assert compute_hint(view).cards != parse_cards("KS")


def test_a_low_club_is_never_called_a_high_card():
    shared_deal = deal_code.decode_deal_code("H1-AEARMU32-MKYFQYWF-HQW2WP7V-ATGVRVNT")
    hand = Hand.from_deal(replace(shared_deal.options, hands=1).build_rules(), shared_deal.deal, shared_deal.direction)
    hand = hand.play(shared_deal.seat, compute_hint(hand.view(shared_deal.seat)).cards)
    while (view := hand.next_view()).seat != shared_deal.seat:
        hand = hand.play(view.seat, choose(Level.STANDARD, view))
    result = compute_hint(view)
    assert result.text and (result.cards[0].rank >= 10 or "high card" not in result.text)


@pytest.mark.parametrize("rules", VARIANTS, ids=format_rules_id)
def test_in_every_game_a_hint_is_legal_and_reports_any_strategy_deviation(rules):
    for hand in list(iter_hand_states(rules, seed=0))[-21:-9:3]:
        view = hand.next_view()
        result = compute_hint(view)
        assert result.cards[0] in view.legal
        deviation = strategy_deviations.find_strategy_deviation(view, result.cards)
        if result.reason:
            assert result.reason.overridden_advice == (deviation and deviation.advice)
            assert result.text.startswith("The usual advice") == bool(deviation)


@pytest.mark.parametrize(("rules", "own_score"), [(Rules(hands=1), False), (Rules(), True)])
def test_with_own_score_a_moon_is_scored_as_in_the_daily_deal(rules, own_score):
    view = build_play_view("AS KS QS JS TS 9S 8S AH KH QH JH TH", "2C 3C 4C AC", rules=rules)
    comparison = MoveComparison.from_moves(AnalysisPosition.from_view(view, own_score), parse_cards("AS"))
    add_rollout_samples([comparison], 20)
    has_shot_moon = comparison.metrics[RolloutMetric.OWN_MOON, 0] > 0
    assert has_shot_moon.any() and set(comparison.metrics[RolloutMetric.LOSS, 0][has_shot_moon]) == {-26}


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [("4D", "5D", True), ("5D", "7D", False), ("JD", "KD", True), ("9D", "JD", False), ("JS", "QS", False)],
)
def test_cards_are_equivalent_if_no_card_that_could_win_ranks_between_them(one, other, expected):
    view = build_play_view("4D 5D 7D 9D JD QD KD JS QS KS", *MOON_STOPPED_TRICKS, "TD")
    assert are_equivalent_moves(view, parse_cards(one), parse_cards(other)) == expected
