"""Tests of Review's results. The positions are simple enough for any well-trained weights."""

from dataclasses import replace
from itertools import pairwise

import pytest

from hearts import deal_code
from hearts.analysis.position import AnalysisPosition
from hearts.analysis.values import MoveGrade, SkillCategory
from hearts.cards import QUEEN_OF_SPADES, parse_cards
from hearts.computers import choose
from hearts.hand import Hand
from hearts.hint import compute_hint
from hearts.options import Level
from hearts.reasons import MoveReasonCode, format_move_reason
from hearts.record import ActionKind, HandLogEntry, HandRecord, MoveSource
from hearts.review import HandReview, compute_hand_accuracy, rebuild_hand_before_decision, review_decisions
from hearts.rules import Game, Rules
from tests.helpers import LOW_CLUBS, VARIANTS, build_pass_view, build_play_view, format_rules_id, iter_hand_states
from tools.reference_evaluation import compute_reference_evaluation

HAND = "QD 4D 6C 9C KC 3H 7H TH 2S 5S 8S JS"
QUEEN_IN_TRICK_VIEW = build_play_view(HAND, LOW_CLUBS, "TD QS 3D")
MOON_STOPPED_TRICKS = (LOW_CLUBS, "6C 2H 7C 8C", "9C TC 3H JC")  # Two seats have points, so no moon is possible.


def estimate_move_cost(view, played_move, better_move):
    return compute_reference_evaluation(
        AnalysisPosition.from_view(view), [parse_cards(better_move), parse_cards(played_move)], 100, seed=1
    ).estimate_cost()


def test_it_finds_a_queen_that_could_have_been_ducked():
    result = review_decisions([(QUEEN_IN_TRICK_VIEW, parse_cards("4D")), (QUEEN_IN_TRICK_VIEW, parse_cards("QD"))])
    [mistake] = result.mistakes
    assert (mistake.index, mistake.best.cards) == (1, parse_cards("4D"))
    assert (mistake.played.grade, format_move_reason(mistake.played.reason)) == (
        MoveGrade.BLUNDER,
        "The 4♦ ducks the queen.",
    )
    assert 8 < mistake.played.cost == result.cost < 15


def test_in_a_one_hand_match_an_avoidable_queen_is_the_first_mistake():
    shared_deal = deal_code.decode_deal_code("H1-AAAAFVGA-KE53574G-RCL5MRE2-GQPVHLW3")
    hand, decisions = Hand.from_deal(Rules(hands=1), shared_deal.deal, shared_deal.direction), []
    for card in parse_cards(
        "2C TC AC QC JS KS QS AS 8C KC 7C 8S QD JD 3D KD 3C JC 5C QH 4D AD 2D 9D 4C TH KH 9C 5D TD 8H 7D "
        "6H 5H 9S AH 3S JH 7H 2S 4S 9H 4H 7S 5S TS 8D 3H 6C 6D 2H 6S"
    ):
        view = hand.next_view()
        decisions += [(view, (card,))] * (view.seat == shared_deal.seat)
        hand = hand.play(view.seat, [card])
    worst_mistake = review_decisions(decisions).mistakes[0]
    assert (worst_mistake.move, worst_mistake.played.reason.code) == (parse_cards("AS"), MoveReasonCode.DUCKS_QUEEN)


def test_it_finds_a_pass_that_leaves_the_queen_bare():
    [mistake] = review_decisions(
        [(build_pass_view("QS 4S 3S 2S 3C 6C 9C 4D 7D TD 3H 6H 9H"), parse_cards("4S 3S 2S"))]
    ).mistakes
    assert len(mistake.best.cards) == 3
    assert mistake.played.cost > 3
    assert (mistake.played.reason.code, mistake.played.category) == (
        MoveReasonCode.PASS_KEEPS_GUARDS,
        SkillCategory.PASSING,
    )


def test_a_card_equivalent_to_the_best_one_is_no_mistake():
    view = build_play_view("3D 4D QD 9C KC 3H 7H TH 2S 5S 8S JS", LOW_CLUBS, "TD QS 8D")
    result = review_decisions([(view, parse_cards("3D"))])
    assert (result.cost, result.accuracy, result.decisions[0].played.grade) == (0, 100, MoveGrade.BEST)


def test_accuracy_falls_with_the_number_and_the_size_of_the_mistakes():
    accuracies = [compute_hand_accuracy([*costs, *[0] * (10 - len(costs))]) for costs in ([], [1], [4], [13], [13, 4])]
    assert accuracies == sorted(set(accuracies), reverse=True) and accuracies[0] == 100


def test_a_hand_without_a_choice_has_no_accuracy():
    view = build_play_view("3D 4D 6C 9C KC 3H 7H TH 2S 5S 8S JS", LOW_CLUBS, "TD QS 8D")
    assert review_decisions([(view, parse_cards("3D"))]).accuracy is None
    assert review_decisions([]) == HandReview()


@pytest.mark.parametrize("rules", [Rules(), Rules(hands=1), Rules(players=5)], ids=["match", "one hand", "five"])
def test_it_never_reports_a_hinted_move(rules):
    views = [hand.next_view() for hand in list(iter_hand_states(rules, seed=3))[-30:-10:3]]
    result = review_decisions([(view, compute_hint(view).cards) for view in views])
    assert (result.mistakes, result.cost, result.accuracy) == ([], 0, 100)


def test_the_total_and_the_losses_count_every_mistake():
    result = review_decisions([(QUEEN_IN_TRICK_VIEW, parse_cards("QD"))] * 4)
    assert len(result.mistakes) == 4 and result.accuracy < 10
    assert result.cost == result.losses[SkillCategory.FOLLOWING] == pytest.approx(4 * result.mistakes[0].played.cost)


def test_ducking_the_queen_at_the_cost_of_a_moon_is_a_loss_in_moons():
    view = build_play_view("AS KS JS TS 9S 2S AH KH QH JH TH 9H", LOW_CLUBS, "3S QS 4S", rules=Rules(hands=1))
    [mistake] = review_decisions([(view, parse_cards("AS")), (view, parse_cards("2S"))]).mistakes
    assert (mistake.index, mistake.played.category) == (1, SkillCategory.MOONS)
    assert mistake.played.reason.code == MoveReasonCode.HIGHER_MOON_PROBABILITY


def test_costs_are_in_the_points_of_the_game():
    view = build_play_view("QD 4D 2D KC 4H 7H TH 2S 5S 8S", *MOON_STOPPED_TRICKS, "TD QS 3D", rules=Rules(Game.SPOT))
    assert 15 < estimate_move_cost(view, "QD", "4D").points < 35


def test_points_taken_to_prolong_the_match_are_no_mistake():
    view = build_play_view("QS 2S 4H 5H 6H 7H 8H 9H QC KC", *MOON_STOPPED_TRICKS, "AD 3D 4D")
    taker = view.board.trick[0].seat
    totals = tuple(20 if seat == 0 else 87 if seat == taker else 0 for seat in range(4))
    assert estimate_move_cost(view, "KC", QUEEN_OF_SPADES.code).points > 1
    match_end_cost = estimate_move_cost(
        replace(view, board=replace(view.board, totals=totals)), "KC", QUEEN_OF_SPADES.code
    )
    assert match_end_cost.points < match_end_cost.error_margin


def test_review_is_deterministic():
    decisions = [(build_play_view("QS 2S 3D 6D 9D QD 5H 8H JH KC", *MOON_STOPPED_TRICKS, "5S AS"), parse_cards("2S"))]
    assert review_decisions(decisions) == review_decisions(decisions) != HandReview()


@pytest.mark.parametrize("rules", VARIANTS, ids=format_rules_id)
def test_in_every_game_mistakes_are_sorted_by_cost_and_recommend_the_hinted_move(rules):
    for seed in range(1, 6):  # Random play may finish a hand with only negligible mistakes.
        hands = list(iter_hand_states(rules, seed))[-24:-12]
        decisions = [
            (hand.view(hand.board.turn), (next_hand.board.plays[-1].card,)) for hand, next_hand in pairwise(hands)
        ]
        if mistakes := review_decisions(decisions).mistakes:
            break
    costs = [mistake.played.cost for mistake in mistakes]
    assert costs == sorted(costs, reverse=True) and costs[-1] >= 1
    for mistake in mistakes:
        assert mistake.move != mistake.best.cards == compute_hint(decisions[mistake.index][0]).cards


def test_the_hand_can_be_rebuilt_at_any_decision():
    record = HandRecord(next(iter_hand_states(Rules(), seed=0)), (None, 7, None, None))
    while not record.board.over:
        view = record.hand.next_view()
        actor = MoveSource.PERSON if view.seat == 1 and len(view.legal) != 1 else MoveSource.AUTOMATIC
        kind = ActionKind.PASS if view.must_pass else ActionKind.PLAY
        record = record.apply_entry(HandLogEntry(0, view.seat, kind, actor, choose(Level.EASY, view)))
    views = [view for view, _ in record.get_decisions(1)]
    assert [rebuild_hand_before_decision(record, 1, index).view(1) for index in range(len(views))] == views
