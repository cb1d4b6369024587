"""Each house rule, compared with the Classic rule in the same position."""

from itertools import pairwise
from random import Random

import pytest

from hearts import Level, Refusal, Rules, choose, deal
from hearts.cards import format_card_codes, parse_cards
from hearts.hint import compute_hint
from hearts.reasons import MoveReasonCode
from hearts.review import review_decisions
from hearts.rules import PENALTY_CARDS
from tests.helpers import COMBINED_HOUSE_RULES, HOUSE_RULES, LOW_CLUBS, build_play_view, iter_hand_states

MIXED_HAND = "2D 3D 4D 2H 3H 4H 5H 6H 7H 8H 9H"
TRICKS_WITH_QUEEN = LOW_CLUBS, "2S QS AS 3S"
NO_CLUBS_HAND = "2D 3D 4D 5D 6D 7D 8D 9D AD 2H AH 2S QS"


def test_the_queen_breaks_hearts_only_by_the_house_rule():
    assert format_card_codes(build_play_view(MIXED_HAND, *TRICKS_WITH_QUEEN).legal) == "2D 3D 4D"
    assert (
        format_card_codes(build_play_view(MIXED_HAND, *TRICKS_WITH_QUEEN, rules=Rules(queen_breaks=True)).legal)
        == MIXED_HAND
    )


def test_the_reason_for_a_barred_heart_follows_the_rule_in_force():
    hand = f"{MIXED_HAND} QS"
    assert "until one has" in str(build_play_view(hand, LOW_CLUBS).restriction)
    assert "or the queen of spades" in str(build_play_view(hand, LOW_CLUBS, rules=Rules(queen_breaks=True)).restriction)


@pytest.mark.parametrize(
    ("heart_leads", "last_card", "hearts_allowed"),
    [("broken", "TH", False), ("with_queen", "TH", True), ("with_queen", "2D", False), ("any", "2D", True)],
)
def test_when_a_heart_may_be_led_unbroken(heart_leads, last_card, hearts_allowed):
    view = build_play_view(
        f"QS 2H 3H 4H 5H 6H 7H 8H 9H JH QH {last_card}", LOW_CLUBS, rules=Rules(heart_leads=heart_leads)
    )
    assert ("2H" in format_card_codes(view.legal)) == hearts_allowed


def test_points_may_be_thrown_on_the_first_trick_only_by_the_house_rule():
    assert PENALTY_CARDS.isdisjoint(build_play_view(NO_CLUBS_HAND, "2C").legal)
    assert (
        format_card_codes(build_play_view(NO_CLUBS_HAND, "2C", rules=Rules(first_trick_points=True)).legal)
        == NO_CLUBS_HAND
    )


@pytest.mark.parametrize(
    ("players", "passing", "passes"),
    [(4, "no_hold", "left right across left"), (3, "no_hold", "left right left right"), (6, "none", "hold " * 4)],
)
def test_the_pass_cycle(players, passing, passes):
    rules = Rules(players=players, passing=passing)
    assert [rules.get_pass_direction(hand_index) for hand_index in range(4)] == passes.split()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ((71, 88, 64, 79), (97, 114, 64, 105)),
        ((20, 88, 64, 79), (20, 88, 38, 79)),
        ((20, 60, 64, 70), (46, 86, 64, 96)),  # The match continues with either scoring.
        ((38, 88, 64, 79), (64, 114, 64, 105)),  # A tie for lowest does not end the match.
    ],
)
def test_the_best_moon_rule_picks_the_scoring_that_favours_the_shooter(before, after):
    scores = Rules(moon="best").compute_scores([(), (), tuple(PENALTY_CARDS), ()], before)
    assert tuple(map(sum, zip(before, scores, strict=True))) == after


def test_the_jack_counts_toward_whether_adding_would_lose_the_shooter_the_match():
    rules, moon, jack = Rules(jack=True, moon="best"), tuple(PENALTY_CARDS), parse_cards("JD")
    assert rules.compute_scores([(), (), moon + jack, ()], (30, 88, 64, 79)) == (26, 26, -10, 26)
    assert rules.compute_scores([(), jack, moon, ()], (30, 88, 64, 79)) == (0, -10, -26, 0)


@pytest.mark.parametrize("invalid_rule", [{"heart_leads": "never"}, {"passing": False}, {"queen_breaks": "yes"}])
def test_an_invalid_house_rule_is_refused_by_name(invalid_rule):
    with pytest.raises(Refusal, match=next(iter(invalid_rule))):
        Rules(**invalid_rule)


def test_a_hint_calls_the_first_trick_safe_only_where_it_is():
    hand = "3C AC 2D 3D 4D 5D 2H 3H 4H 2S 3S 4S 5S"
    assert compute_hint(build_play_view(hand, "2C")).reason.code == MoveReasonCode.FIRST_TRICK_HIGH
    assert "hardly" not in compute_hint(build_play_view(hand, "2C", rules=Rules(first_trick_points=True))).text


def test_a_hint_throws_the_queen_on_the_first_trick_where_it_may():
    assert (
        format_card_codes(
            compute_hint(build_play_view(NO_CLUBS_HAND, "2C", rules=Rules(first_trick_points=True))).cards
        )
        == "QS"
    )


def test_a_review_suggests_only_cards_that_the_house_rules_allow():
    history = list(iter_hand_states(Rules(**COMBINED_HOUSE_RULES | {"heart_leads": "any", "passing": "none"}), seed=3))
    turns = [(hand, after) for hand, after in pairwise(history) if hand.board.turn == 0]
    decisions = [(hand.view(0), (after.board.plays[-1].card,)) for hand, after in turns]
    mistakes = review_decisions(decisions).mistakes
    assert mistakes
    assert all(mistake.best.cards[0] in decisions[mistake.index][0].legal for mistake in mistakes)


@pytest.mark.parametrize("rule", HOUSE_RULES, ids=str)
def test_each_computer_and_hint_give_a_legal_move_in_a_hand_that_may_end_the_match(rule):
    hand = deal(Rules(**rule), Random(1), 0, (20, 88, 64, 79))
    while len(hand.board.tricks) < 2:
        view = hand.next_view()
        moves = [choose(level, view) for level in Level] + [compute_hint(view).cards] * (
            view.seat == 0 and not view.must_pass
        )
        *_, hand = (hand.play(view.seat, move) for move in moves)  # An illegal move would raise.
    assert hand.board.rules == Rules(**rule)
