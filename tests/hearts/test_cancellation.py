"""Cancellation's own rules, and how the computers and Hint play it."""

import json
from dataclasses import replace
from random import Random

import pytest

from hearts import Board, Direction, Game, Level, Play, Refusal, Rules, choose, deal
from hearts.cards import QUEEN_OF_SPADES, filter_by_suit, format_card_codes, parse_cards
from hearts.computers.protocol import handle_engine_request
from hearts.counting import CardLocation, compute_card_counting_state, takes_queen_needlessly
from hearts.hand import Hand
from hearts.hint import compute_hint
from hearts.options import TableOptions
from hearts.reasons import MoveReasonCode
from hearts.record import ActionKind, HandLogEntry, HandRecord
from hearts.review import review_decisions
from hearts.rules import PENALTY_CARDS
from tests.helpers import build_play_view, choose_card_codes, iter_hand_states

SIX_PLAYER_RULES, TEN_PLAYER_RULES = Rules(Game.CANCELLATION, 6), Rules(Game.CANCELLATION, 10)
NO_WINNER_TRICK = "7S 7S 2H 9D AH AC"
POINTLESS_TRICK = "2C 3C 4C 5C 6C 7C 8C 9C TC JC"  # A first trick for ten players.
for_easy_and_standard = pytest.mark.parametrize("level", [Level.EASY, Level.STANDARD])


def play_tricks(*tricks, rules=SIX_PLAYER_RULES):
    board = Board(rules, 0, Direction.HOLD, (0,) * rules.players, turn=0)
    for card in parse_cards(" ".join(tricks)):
        board = board.apply_play(Play(board.turn, card))
    return board


@pytest.mark.parametrize(
    ("players", "hand_size", "left_over_count"), [(6, 17, 2), (7, 14, 6), (8, 13, 0), (9, 11, 5), (10, 10, 4)]
)
def test_the_table_size_sets_the_hand_size_and_the_left_over_count(players, hand_size, left_over_count):
    rules = Rules("cancellation", players)
    hand = deal(rules, Random(0))
    assert ({len(held) for held in hand.held_cards}, rules.undealt_count, hand.board.passing) == (
        {hand_size},
        left_over_count,
        False,
    )


def test_the_first_lead_moves_one_seat_left_each_hand():
    assert [deal(SIX_PLAYER_RULES, Random(0), number).board.turn for number in range(8)] == [0, 1, 2, 3, 4, 5, 0, 1]


@pytest.mark.parametrize(("trick", "taker", "points"), [("AC AC KC 3C 9C 2C", 2, 0), ("5D KD KD QS QS 4D", 0, 26)])
def test_twins_cancel_and_still_score(trick, taker, points):
    board = play_tricks(trick)
    assert (board.trick_takers, board.turn, board.points[taker]) == ((taker,), taker, points)


def test_a_trick_that_nobody_wins_goes_to_the_next_winner_and_its_leader_leads_again():
    board = play_tricks(NO_WINNER_TRICK)
    assert (board.trick_takers, board.turn, board.carried_points, any(board.points)) == ((), 0, 2, False)
    board = play_tricks(NO_WINNER_TRICK, "8S 8S 3H 2D 3D 4D", "2C 3C KC 4C 5C 6C")
    assert (board.trick_takers, board.points[2], board.carried_tricks, board.last_taken_tricks) == (
        (2, 2, 2),
        3,
        (),
        board.tricks,
    )


def test_a_last_trick_that_nobody_wins_goes_to_its_leader_with_any_held_over():
    board = play_tricks(*["2C 3C KC 4C 5C 6C"] * 15, NO_WINNER_TRICK)
    leader = board.turn
    for card in parse_cards("8S 8S 3H 2D 3D 4D"):
        board = board.apply_play(Play(board.turn, card))
    assert board.over and board.trick_takers[-2:] == (leader, leader)


def test_left_over_cards_are_hidden_and_worth_nothing_until_the_hand_ends():
    history = next(
        candidate
        for seed in range(20)
        if PENALTY_CARDS & set((candidate := list(iter_hand_states(TEN_PLAYER_RULES, seed)))[-1].board.undealt_cards)
    )
    for hand in history[:-1]:
        board = hand.board
        assert not board.undealt_cards and not board.all_scoring_cards_taken
        assert sum(board.points) == sum(
            TEN_PLAYER_RULES.get_penalty(card) for trick in board.tricks[: len(board.trick_takers)] for _, card in trick
        )
    board = history[-1].board
    assert board.piles[board.trick_takers[0]][-4:] == board.undealt_cards and sum(board.scores) == 52


def test_a_moon_is_all_52():
    penalty_cards = tuple(filter(SIX_PLAYER_RULES.get_penalty, SIX_PLAYER_RULES.deck))
    assert SIX_PLAYER_RULES.compute_scores([penalty_cards, *[()] * 5]) == (0, 52, 52, 52, 52, 52)
    assert SIX_PLAYER_RULES.compute_scores([tuple(PENALTY_CARDS), tuple(PENALTY_CARDS), *[()] * 4]) == (
        26,
        26,
        0,
        0,
        0,
        0,
    )


@pytest.mark.parametrize(
    ("hand", "trick", "legal"),
    [
        ("2D 2D 3S QS 2H 3H 4H 5H 6H 7H", "", "2D 2D 3S"),
        ("QS 2H 2H 3H 3H 4H 4H 5H 6H 7H", "", "QS"),
        ("2D 3D 4D QS 2H 3H 4H 5H 6H 7H", "2S", "QS"),
        ("2D 3D 4D QS 2H 3H 4H 5H 6H 7H", "2C", "2D 3D 4D"),
    ],
)
def test_the_legal_cards_on_the_first_trick(hand, trick, legal):
    assert format_card_codes(build_play_view(hand, trick, rules=TEN_PLAYER_RULES).legal) == legal


def test_undo_takes_back_the_second_of_two_twins():
    record, rng, repeated_card = HandRecord(deal(SIX_PLAYER_RULES, Random(1)), (1, *[None] * 5)), Random(0), None
    while repeated_card is None:
        view, before = record.hand.next_view(), record.hand
        card = view.legal[0] if view.seat == 0 else rng.choice(view.legal)
        repeated_card = card if view.seat == 0 and Play(0, card) in view.board.plays else None
        record = record.apply_entry(HandLogEntry(0, view.seat, ActionKind.PLAY, cards=(card,)))
    assert record.apply_entry(HandLogEntry(0, 0, ActionKind.UNDO, cards=(repeated_card,))).hand == before


def test_a_later_choice_of_game_overrides_incompatible_earlier_options():
    earlier = TableOptions(players=4, jack=True, passing="no_hold", queen_breaks=True)
    assert earlier.apply_overrides({"game": Game.CANCELLATION}) == TableOptions(
        game=Game.CANCELLATION, queen_breaks=True
    )
    with pytest.raises(Refusal, match="Cancellation is for 6 to 10 players, not 4"):
        earlier.apply_overrides({"game": Game.CANCELLATION, "players": 4})


@for_easy_and_standard
def test_a_computer_sheds_a_high_card_on_its_twin(level):
    assert (
        choose_card_codes(
            level, build_play_view("3D AD 2H 3H 4H 5H 2S 3S 4S", POINTLESS_TRICK, "2D AD", rules=TEN_PLAYER_RULES)
        )
        == "AD"
    )


@for_easy_and_standard
def test_a_computer_drops_its_queen_on_the_other(level):
    assert (
        choose_card_codes(
            level, build_play_view("3D 4D 2H 3H 4H 5H 2S QS KS", POINTLESS_TRICK, "3S QS", rules=TEN_PLAYER_RULES)
        )
        == "QS"
    )


@for_easy_and_standard
def test_a_computer_does_not_drop_the_queen_under_an_ace_that_is_cancelled(level):
    view = build_play_view(
        "3D 4D 2H 3H 4H 5H 2S QS 6H", POINTLESS_TRICK, "3S AS 4S AS 5S 6S 7S 8S 9S", rules=TEN_PLAYER_RULES
    )
    assert choose_card_codes(level, view) == "2S"


@for_easy_and_standard
def test_a_computer_does_not_trust_an_ace_that_may_yet_be_cancelled(level):
    tricks = POINTLESS_TRICK, "KS KS QS 7S 7S 8S 8S 9S 9S TS", "6S AS"
    assert choose_card_codes(level, build_play_view("3D 4D 2H 3H 3S 4S 5S QS", *tricks, rules=TEN_PLAYER_RULES)) != "QS"


def test_standard_ducks_a_clean_trick_that_brings_points_held_over():
    tricks = POINTLESS_TRICK, "2D 2D 3D 3D 4D 4D QS QS 5D 5D", "6D 6D 7D 7D 8D 8D 9D 9D TD"
    hand = "2H 3H 2S 3S 4S 5S TD AD"
    assert build_play_view(hand, *tricks, rules=TEN_PLAYER_RULES).board.carried_points == 26
    assert choose_card_codes(Level.STANDARD, build_play_view(hand, *tricks, rules=TEN_PLAYER_RULES)) == "TD"


def test_expert_and_review_are_refused_and_a_table_falls_back_to_standard():
    view = deal(SIX_PLAYER_RULES, Random(0)).next_view()
    with pytest.raises(Refusal, match="Expert doesn't play Cancellation"):
        choose(Level.EXPERT, view)
    with pytest.raises(Refusal, match="can't judge Cancellation"):
        review_decisions([(view, view.legal[:1])])
    assert TableOptions(Level.EXPERT, Game.CANCELLATION).effective_level == Level.STANDARD


def test_hint_and_the_engine_give_standards_move_and_a_hints_reason_is_true():
    rules, reason_codes = Rules(Game.CANCELLATION, 7), set()
    for hand in list(iter_hand_states(rules, seed=2))[:-1]:
        view = hand.next_view()
        board, advice = view.board, compute_hint(view)
        request = {
            "type": "play",
            "seat": view.seat,
            "direction": "hold",
            "hand": format_card_codes(view.hand).split(),
            "plays": [[seat, card.code] for seat, card in board.plays],
            "rules": {"game": "cancellation", "players": 7},
        }
        assert json.loads(handle_engine_request(Level.STANDARD, json.dumps(request))) == {
            "card": format_card_codes(advice.cards)
        }
        reason_code, after = advice.reason and advice.reason.code, board.apply_play(Play(view.seat, advice.cards[0]))
        reason_codes.add(reason_code)
        if reason_code in (MoveReasonCode.CANCELS_DUPLICATE, MoveReasonCode.LAST_AND_LOSES):
            best = after.find_winning_play(after.trick or after.tricks[-1])
            assert best is None or best.seat != view.seat
        if reason_code in (MoveReasonCode.FREE_TRICK, MoveReasonCode.FREE_HIGH_CARD):
            assert after.points == board.points and board.trick_takers
    assert {MoveReasonCode.CANCELS_DUPLICATE, MoveReasonCode.LAST_AND_LOSES, MoveReasonCode.ONLY_CARD} <= reason_codes
    assert "Expert doesn't" in json.loads(handle_engine_request(Level.EXPERT, json.dumps(request)))["error"]


def test_a_view_is_the_same_whichever_cards_are_left_over():
    hand = deal(TEN_PLAYER_RULES, Random(3))
    left_over = hand.played_out(lambda view: view.legal[:1]).board.undealt_cards
    swapped = Hand.from_deal(
        TEN_PLAYER_RULES, (*hand.dealt_cards[:-1], (*hand.dealt_cards[-1][4:], *left_over)), Direction.HOLD
    )
    assert swapped.dealt_cards != hand.dealt_cards and swapped.view(0) == hand.view(0)


def test_the_count_follows_both_queens():
    view = build_play_view("3D 4D 2H 2H 4H 5H 2S QS 6H", POINTLESS_TRICK, "3S QS", rules=TEN_PLAYER_RULES)
    assert compute_card_counting_state(view).queen_locations == (CardLocation.HELD, CardLocation.ON_THE_TABLE)
    assert compute_card_counting_state(view).unseen_hearts == 26 - len(filter_by_suit(view.hand, 2))
    assert not takes_queen_needlessly(view, QUEEN_OF_SPADES)
    assert takes_queen_needlessly(replace(view, hand=parse_cards("2S AS")), parse_cards("AS")[0])
