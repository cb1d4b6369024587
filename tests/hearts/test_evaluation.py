"""Tests of the evaluation's invariants, on seeded positions."""

from dataclasses import astuple, replace
from functools import cache
from itertools import combinations

import pytest

from hearts import deal_code
from hearts.analysis.evaluation import evaluate_position
from hearts.analysis.explanation import explain_best_move
from hearts.analysis.move_comparison import MoveComparison, RolloutMetric, add_rollout_samples
from hearts.analysis.position import AnalysisPosition
from hearts.analysis.values import MoveGrade, SkillCategory
from hearts.cards import parse_cards
from hearts.counting import are_equivalent_moves
from hearts.hand import Hand
from hearts.reasons import MoveReasonCode
from hearts.rules import Game, Rules
from tests.helpers import LOW_CLUBS, build_pass_view, build_play_view, iter_hand_states


@cache
def list_evaluated_views():
    views = [
        hand.next_view()
        for seed, rules in enumerate([Rules(), Rules(hands=1, jack=True), Rules(Game.SPOT), Rules(players=5)])
        for hand in list(iter_hand_states(rules, seed))[-38:-8:5]
    ]
    return [(view, evaluate_position(view)) for view in views]


def get_figures(value):
    return astuple(replace(value, cards=(), reason=None))


def test_every_legal_card_has_a_value_and_the_best_is_first_at_no_cost():
    for view, evaluation in list_evaluated_views():
        assert sorted(value.cards[0] for value in evaluation.values) == list(view.legal)
        costs = [value.cost for value in evaluation.values]
        assert costs == sorted(costs) and (costs[0], evaluation.best.grade) == (0, MoveGrade.BEST)


def test_equivalent_cards_have_the_same_value():
    pairs = [
        (first, second)
        for view, evaluation in list_evaluated_views()
        for first, second in combinations(evaluation.values, 2)
        if are_equivalent_moves(view, first.cards, second.cards)
    ]
    assert len(pairs) > 10
    assert all(get_figures(first) == get_figures(second) for first, second in pairs)


def test_a_pass_changes_no_other_value_and_equivalent_passes_have_the_same_value():
    shared_deal = deal_code.decode_deal_code("H1-EAAS5WJR-4PL3M6EC-AFVPJSE4-KSBLLF5Y")
    view = Hand.from_deal(Rules(hands=1), shared_deal.deal, shared_deal.direction).view(shared_deal.seat)
    passes = parse_cards("3S 4D 3H"), parse_cards("5D 3H 3S")
    evaluations = [evaluate_position(view, move=move) for move in passes]
    first, second = (evaluation.get_value(move) for evaluation, move in zip(evaluations, passes, strict=True))
    assert get_figures(first) == get_figures(second) and first.is_mistake
    assert (
        {*evaluations[0].values} - {first} == {*evaluations[1].values} - {second} == {*evaluate_position(view).values}
    )


def test_a_reason_quotes_the_values_own_probabilities_which_account_for_most_of_the_cost():
    reason_count = 0
    for view, evaluation in list_evaluated_views():
        for value in evaluation.values:
            assert not value.reason or value.reason.code != MoveReasonCode.FEWER_POINTS
            if value.cost and value.reason and value.reason.code == MoveReasonCode.LOWER_QUEEN_RISK:
                assert value.reason.statistics == (evaluation.best.queen_percent, value.queen_percent)
                queen_points = view.rules.get_penalty(*parse_cards("QS"))
                assert queen_points * (value.queen_percent - evaluation.best.queen_percent) / 100 > value.cost / 2
                reason_count += 1
    assert reason_count


@pytest.mark.parametrize(("queen_difference", "has_reason"), [(0.1, False), (0.15, True)])
def test_a_reason_is_left_out_unless_it_accounts_for_most_of_the_cost(queen_difference, has_reason):
    view = build_play_view("AD 7D 6C 9C KC 3H 7H TH 2S 5S 8S JS", LOW_CLUBS, "3D")
    comparison = MoveComparison.from_moves(AnalysisPosition.from_view(view), parse_cards("7D"), parse_cards("AD"))
    add_rollout_samples([comparison], 2)
    comparison.metrics[:] = 0
    comparison.metrics[RolloutMetric.LOSS, 1], comparison.metrics[RolloutMetric.QUEEN, 1] = 2.5, queen_difference
    assert (explain_best_move(comparison) is not None) == has_reason


@pytest.mark.parametrize(
    ("view", "expected"),
    [
        (build_pass_view("QS 4S 3C 6C 9C KC 4D 7D TD AD 3H 6H 9H"), SkillCategory.PASSING),
        (build_play_view("4D 7D TD 6C 9C KC 3H 7H TH 2S 5S 8S", LOW_CLUBS), SkillCategory.LEADING),
        (build_play_view("4D 7D TD 6C 9C KC 3H 7H TH 2S 5S 8S", LOW_CLUBS, "8D"), SkillCategory.FOLLOWING),
        (build_play_view("6C 9C KC 3H 7H TH QH 2S 5S 8S JS AS", LOW_CLUBS, "8D"), SkillCategory.DISCARDING),
    ],
)
def test_the_category_is_the_kind_of_decision(view, expected):
    assert evaluate_position(view).best.category == expected


@pytest.mark.parametrize(
    ("cost", "expected"),
    [
        (0, MoveGrade.BEST),
        (0.9, MoveGrade.FINE),
        (1, MoveGrade.INACCURATE),
        (2.9, MoveGrade.INACCURATE),
        (3, MoveGrade.BLUNDER),
    ],
)
def test_the_grade_follows_from_the_cost(cost, expected):
    assert MoveGrade.from_cost(cost) == expected
