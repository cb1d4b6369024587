import pytest

from hearts import errors
from hearts.board import Play
from hearts.cards import Card, format_card_codes, parse_cards
from hearts.hand import Hand, PassAction
from hearts.options import Level
from hearts.rules import Direction, Rules
from tests.helpers import CLASSIC, LOW_CLUBS, build_deal, build_play_view, choose_card_codes, iter_hand_states

MIXED_HAND = "3C 4C KC 2D 9D JD 2H 9H AH 2S 9S QS AS"


def capture_error_type(view, code):
    with pytest.raises(errors.RuleError) as raised:
        view.require_legal(Card.parse(code))
    return raised.type


def pass_for_all_seats(hand):
    for seat in hand.board.rules.seats:
        hand = hand.apply_action(PassAction(seat, hand.held_cards[seat][:3]))
    return hand


@pytest.mark.parametrize(
    ("players", "direction", "receiver"),
    [
        (3, Direction.RIGHT, 2),
        (4, Direction.LEFT, 1),
        (4, Direction.RIGHT, 3),
        (4, Direction.ACROSS, 2),
        (5, Direction.SECOND_LEFT, 2),
        (5, Direction.SECOND_RIGHT, 3),
        (6, Direction.SECOND_RIGHT, 4),
        (6, Direction.ACROSS, 3),
    ],
)
def test_a_pass_goes_in_its_named_direction(players, direction, receiver):
    rules = Rules(players=players)
    hand = pass_for_all_seats(Hand.from_deal(rules, build_deal(rules=rules), direction))
    assert hand.view(receiver).received == hand.view(0).passed == hand.dealt_cards[0][:3]
    assert set(hand.dealt_cards[0][:3]) <= set(hand.held_cards[receiver])


def test_nobody_sees_received_cards_until_all_have_passed():
    hand = Hand.from_deal(CLASSIC, build_deal(), Direction.LEFT)
    for seat in (0, 1, 2):
        hand = hand.apply_action(PassAction(seat, hand.held_cards[seat][:3]))
    assert all(hand.view(seat).received == hand.view(seat).legal == () for seat in CLASSIC.seats)
    assert hand.view(3).hand == hand.dealt_cards[3]


@pytest.mark.parametrize(
    ("passed_codes", "error"),
    [
        ("3C 4C", errors.InvalidPassError),
        ("3C 4C KC 2D", errors.InvalidPassError),
        ("3C 3C 4C", errors.InvalidPassError),
        ("3C 4C 5C", errors.CardNotHeldError),
    ],
)
def test_a_pass_is_three_different_cards_from_the_hand(passed_codes, error):
    with pytest.raises(error):
        Hand.from_deal(CLASSIC, build_deal(MIXED_HAND), Direction.LEFT).apply_action(
            PassAction(0, parse_cards(passed_codes))
        )


def test_nobody_passes_twice():
    hand = Hand.from_deal(CLASSIC, build_deal(MIXED_HAND), Direction.LEFT).apply_action(
        PassAction(0, parse_cards("3C 4C KC"))
    )
    with pytest.raises(errors.InvalidPassError):
        hand.apply_action(PassAction(0, parse_cards("2D 9D JD")))


def test_nobody_passes_on_a_hold_hand():
    with pytest.raises(errors.InvalidPassError):
        Hand.from_deal(CLASSIC, build_deal(MIXED_HAND), Direction.HOLD).apply_action(
            PassAction(0, parse_cards("3C 4C KC"))
        )


def test_a_deal_that_is_not_the_deck_shared_evenly_is_refused():
    first, second, *rest = build_deal()
    for invalid_deal in ((first, first, *rest), (first[1:], (*second, first[0]), *rest)):
        with pytest.raises(ValueError, match="evenly"):
            Hand.from_deal(CLASSIC, invalid_deal, Direction.HOLD)


def test_whoever_holds_the_two_of_clubs_after_the_pass_must_open_with_it():
    hand = pass_for_all_seats(Hand.from_deal(CLASSIC, build_deal(), Direction.LEFT))
    assert Card.parse("2C") in hand.dealt_cards[0]
    assert hand.board.turn == 1
    assert format_card_codes(hand.view(1).legal) == "2C"
    assert capture_error_type(hand.view(1), "6C") is errors.MustOpen


@pytest.mark.parametrize("holder", CLASSIC.seats)
def test_the_holder_of_the_two_of_clubs_opens_a_hold_hand(holder):
    dealt = build_deal()
    hand = Hand.from_deal(CLASSIC, dealt[-holder:] + dealt[:-holder], Direction.HOLD, hand_index=3)
    assert hand.board.turn == holder
    assert format_card_codes(hand.view(holder).legal) == "2C"


def test_only_the_seat_on_turn_may_play_and_only_its_own_cards():
    hand = Hand.from_deal(CLASSIC, build_deal(), Direction.HOLD)
    with pytest.raises(errors.NotYourTurnError):
        hand.apply_action(Play(1, Card.parse("3C")))
    with pytest.raises(errors.CardNotHeldError):
        hand.apply_action(Play(0, Card.parse("3C")))


def test_a_player_holding_the_suit_led_must_follow_it():
    view = build_play_view(MIXED_HAND, "2C")
    assert format_card_codes(view.legal) == "3C 4C KC"
    assert capture_error_type(view, "9D") is errors.MustFollowSuitError


def test_no_heart_or_queen_may_be_thrown_on_the_first_trick():
    view = build_play_view("QS 9H 4D 2H 3H 4H 5H 6H 7H 8H TH JH QH", "2C")
    assert format_card_codes(view.legal) == "4D"
    assert capture_error_type(view, "QS") is capture_error_type(view, "9H") is errors.FirstTrickPointsError
    assert {choose_card_codes(level, view) for level in Level} == {"4D"}


def test_a_hand_of_nothing_but_penalties_may_throw_any_on_the_first_trick():
    view = build_play_view("QS 2H 3H 4H 5H 6H 7H 8H 9H TH JH QH KH", "2C")
    assert view.legal == view.hand


def test_the_jack_may_be_thrown_on_the_first_trick():
    view = build_play_view("QS JD 2H 3H 4H 5H 6H 7H 8H 9H TH JH QH", "2C", rules=Rules(jack=True))
    assert format_card_codes(view.legal) == "JD"


def test_after_the_first_trick_a_player_who_cannot_follow_may_throw_anything():
    view = build_play_view("2D 3D 9D JD 2H 9H AH 2S 8S 9S QS AS", LOW_CLUBS, "6C")
    assert view.legal == view.hand


def test_the_highest_card_of_the_suit_led_wins_and_leads_next():
    board = build_play_view("3D 4D 5D 9D JD 2H 9H AH 2S 8S 9S QS", "2C AC KC AS").board
    assert board.tricks[0][1] == Play(board.turn, Card.parse("AC"))
    assert format_card_codes(board.piles[board.turn]) == "2C AC KC AS"


def test_before_hearts_break_anything_else_may_be_led_even_the_queen():
    view = build_play_view("KC 2D 9D JD 2H 9H AH 2S 8S 9S QS AS", LOW_CLUBS)
    assert format_card_codes(view.legal) == "KC 2D 9D JD 2S 8S 9S QS AS"
    assert capture_error_type(view, "2H") is errors.HeartsNotBrokenError


def test_a_heart_breaks_hearts_even_on_the_first_trick():
    view = build_play_view("KC 2D 3D 4D 5D 9D JD 2S 8S 9S AS AH", "2C 3C 2H 5C")
    assert view.legal == view.hand


def test_the_queen_does_not_break_hearts():
    view = build_play_view("KC 2D 9D JD 2H 9H AH 2S 8S 9S AS", LOW_CLUBS, "AC QS 6C 7C")
    assert capture_error_type(view, "2H") is errors.HeartsNotBrokenError


def test_a_hand_of_nothing_but_hearts_may_lead_one_unbroken():
    view = build_play_view("2H 3H 4H 5H 6H 7H 8H 9H TH JH QH KH", LOW_CLUBS)
    assert view.legal == view.hand


def test_with_only_hearts_and_the_queen_the_queen_is_the_only_legal_lead():
    assert format_card_codes(build_play_view("2H 3H 4H 5H 6H 7H 8H 9H TH JH QH QS", LOW_CLUBS).legal) == "QS"


def test_a_restarted_hand_has_hearts_unbroken():
    first, *_, last = iter_hand_states(CLASSIC, seed=0)
    assert last.board.hearts_broken
    assert last.reset_to_deal() == first
    assert not first.board.hearts_broken


@pytest.mark.parametrize(("jack", "expected"), [(False, True), (True, False)])
def test_nothing_is_left_to_score_once_the_penalties_have_fallen_and_the_jack_if_it_is_on(jack, expected):
    tricks = (LOW_CLUBS, "AC 2H QS 6C", "AH 3H 4H 5H", "KH 6H 7H 8H", "QH 9H TH JH")
    board = build_play_view("2D 3D 4D 5D 2S 3S 4S 5S", *tricks, rules=Rules(jack=jack)).board
    assert board.all_scoring_cards_taken == expected
