import pytest

from hearts.cards import Card, Suit
from hearts.counting import CardCountingState, CardLocation, compute_card_counting_state, takes_queen_needlessly
from hearts.rules import Direction, Rules
from tests.helpers import LOW_CLUBS, VARIANTS, build_pass_view, build_play_view, format_rules_id, iter_hand_states

OTHER_CARDS = "3D 6D 9D QD 5H 8H JH KC QC"


def test_the_count_tracks_the_queen_the_hearts_the_voids_and_the_moon():
    view = build_play_view("2S 5S 3D 6D 9D QD 5H 8H JH KC QC", LOW_CLUBS, "6C 2H 7C 8C")
    voids = ((), (), (Suit.CLUBS,), ())
    assert compute_card_counting_state(view) == CardCountingState(
        (CardLocation.UNSEEN,), None, 9, voids, is_moon_possible=True, moon_seat=0
    )


def test_two_seats_with_points_leave_no_moon():
    card_count = compute_card_counting_state(
        build_play_view("QS 2S 3D 6D 9D QD 5H 8H JH KC", LOW_CLUBS, "6C 2H 7C 8C", "9C TC 3H JC")
    )
    assert (card_count.queen_location, card_count.is_moon_possible, card_count.moon_seat) == (
        CardLocation.HELD,
        False,
        None,
    )


def test_the_count_locates_the_queen_and_the_jack():
    hand = f"2S 5S 7S {OTHER_CARDS}"
    assert (
        compute_card_counting_state(
            build_play_view(hand, LOW_CLUBS, passed="QS AS KS", direction=Direction.LEFT)
        ).queen_location
        == CardLocation.PASSED
    )
    card_count = compute_card_counting_state(build_play_view(hand, LOW_CLUBS, "TD QS", rules=Rules(jack=True)))
    assert (card_count.queen_location, card_count.jack_location) == (CardLocation.ON_THE_TABLE, CardLocation.UNSEEN)
    assert compute_card_counting_state(build_pass_view(f"2S 5S 7S 8S {OTHER_CARDS}")).is_moon_possible


@pytest.mark.parametrize("rules", VARIANTS, ids=format_rules_id)
def test_the_count_is_consistent_with_the_hidden_hands(rules):
    for hand in iter_hand_states(rules, seed=2):
        card_count = compute_card_counting_state(hand.view(0))
        if not hand.board.passing:
            assert card_count.unseen_hearts == sum(
                card.suit == Suit.HEARTS for held in hand.held_cards[1:] for card in held
            )
        assert not any(
            card.suit in voids for voids, held in zip(card_count.voids, hand.held_cards, strict=True) for card in held
        )
    assert (card_count.queen_location, card_count.is_moon_possible) == (CardLocation.TAKEN, False)


@pytest.mark.parametrize(
    ("spades", "trick", "card", "expected"),
    [
        ("AS 7S 2S", "JS KS QS", "AS", True),
        ("AS 7S 2S", "JS KS QS", "7S", False),
        ("AS KS 2D", "JS 3S QS", "AS", False),  # No card can duck.
        ("AS 7S 2S", "TD QS", "QD", True),
        ("AS 7S 2S", "TD QS", "9D", False),
        ("QS 7S 2S", "3S 4S", "QS", True),
        ("QS 7S 2S", "3S KS", "QS", False),
        ("QS AS 2D", "3S 4S 5S", "QS", True),  # The ace also wins, but without the queen.
        ("QS 2D 4D", "3S 4S 5S", "QS", False),
        ("QS 7S 2S", "", "QS", True),
        ("AS 7S 2S", "3S", "AS", False),  # The queen may be played later, but that is unknown.
        ("AS 7S 2S", "TD QS", "AS", False),  # The card is illegal.
    ],
)
def test_taking_the_queen_is_needless_only_if_another_card_avoids_it(spades, trick, card, expected):
    view = build_play_view(f"{spades} {OTHER_CARDS}", LOW_CLUBS, trick)
    assert takes_queen_needlessly(view, Card.parse(card)) == expected


def test_the_queen_is_a_safe_lead_once_only_higher_spades_are_out():
    view = build_play_view("QS JS TS 2D 3D 4D 5D 2H 3H 4H", LOW_CLUBS, "2S 3S 4S 5S", "6S 7S 8S 9S")
    assert not takes_queen_needlessly(view, Card.parse("QS"))


def test_the_queen_that_completes_a_moon_is_not_needless():
    tricks = LOW_CLUBS, "AC 2H 3H 4H", "KC 5H 6H 7H", "QC 8H 9H TH", "JC JH QH KH", "TC AH 2D 3D", "4D 5D AD 6D"
    view = build_play_view("AS 2S 3S 4S 5S 6S", *tricks, "QS 7S")
    assert not takes_queen_needlessly(view, Card.parse("AS"))
