"""Facts derived from a seat's view without search: card counts, equivalent moves and avoidable queens."""

from dataclasses import dataclass
from enum import StrEnum

from hearts.cards import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Card, Cards, Suit, filter_by_suit
from hearts.computers.standard.card_inference import CardInference
from hearts.rules import Seat
from hearts.view import SeatView


class CardLocation(StrEnum):
    HELD = "held"  # In this seat's own hand.
    PASSED = "passed"  # This seat passed it, and it has not been played.
    UNSEEN = "out"  # In another seat's hand, but it is not known which.
    ON_THE_TABLE = "on the table"
    TAKEN = "taken"


@dataclass(frozen=True, slots=True)
class CardCountingState:
    queen_locations: tuple[CardLocation, ...]  # One for each deck.
    jack_location: CardLocation | None  # None unless the jack of diamonds scores.
    unseen_hearts: int  # The number in other seats' hands or undealt.
    voids: tuple[tuple[Suit, ...], ...]  # Indexed by seat: the suits that it has failed to follow.
    is_moon_possible: bool  # At most one seat has taken penalties, and some remain to be taken.
    moon_seat: Seat | None  # The only seat that can still shoot. None if any seat can, or if none can.

    @property
    def queen_location(self) -> CardLocation:
        return self.queen_locations[0]


def compute_card_counting_state(view: SeatView) -> CardCountingState:
    """Return the card count for `view`. Valid at any point in a hand, whether or not the seat is on turn."""
    board, inference = view.board, CardInference(view)
    seen = (*view.hand, *(play.card for play in board.plays))
    is_moon_possible = len(inference.penalized_seats) < 2 and inference.penalties_left > 0
    return CardCountingState(
        queen_locations=_locate_card(view, QUEEN_OF_SPADES),
        jack_location=_locate_card(view, JACK_OF_DIAMONDS)[0] if view.rules.jack else None,
        unseen_hearts=len(filter_by_suit(view.rules.deck, Suit.HEARTS)) - len(filter_by_suit(seen, Suit.HEARTS)),
        voids=tuple(tuple(sorted(suits)) for suits in board.voids),
        is_moon_possible=is_moon_possible,
        moon_seat=inference.penalized_seats[0] if is_moon_possible and inference.penalized_seats else None,
    )


def takes_queen_needlessly(view: SeatView, card: Card) -> bool:
    """Return whether `card` would be winning a trick with the queen of spades, when another legal card would not.

    That covers overtaking the queen, playing it with no higher spade in the trick, and leading it while a lower spade
    is unseen or no higher one is. Return False if the trick completes this seat's moon or is the last chance to stop
    another's. There is no search, so an unfinished moon attempt counts as needless.
    """
    if card not in view.legal or not _risks_taking_queen(view, card) or not get_queen_avoiding_cards(view):
        return False
    inference = CardInference(view)
    takes_last_penalties = inference.trick_penalty + view.rules.get_penalty(card) == inference.penalties_left
    return not (takes_last_penalties and len(inference.penalized_seats) == 1)


def get_queen_avoiding_cards(view: SeatView) -> Cards:
    """Return the legal cards that would not be winning a trick that contains the queen of spades."""
    return tuple(card for card in view.legal if not _risks_taking_queen(view, card))


def are_equivalent_moves(view: SeatView, first: Cards, second: Cards) -> bool:
    """Return whether moves `first` and `second` have the same effect.

    Two cards do if they score the same and no live card ranks between them.
    """
    if view.board.all_scoring_cards_taken:
        return True
    return all(_are_equivalent_cards(view, *pair) for pair in zip(sorted(first), sorted(second), strict=True))


def list_equivalent_card_groups(view: SeatView) -> list[Cards]:
    """Return the cards that the seat may pass or play, partitioned into sorted groups of equivalent cards."""
    classes: dict[Card, Cards] = {}
    for card in view.hand if view.must_pass else view.legal:
        lowest = next((other for other in classes if are_equivalent_moves(view, (other,), (card,))), card)
        classes[lowest] = (*classes.get(lowest, ()), card)
    return [*classes.values()]


def get_canonical_move(view: SeatView, move: Cards) -> Cards:
    """Return the move that represents `move` and its equivalents: the lowest card of a lead, or else the highest."""
    is_lead = not view.must_pass and not view.board.trick
    canonical_cards: Cards = ()
    for cards in list_equivalent_card_groups(view):
        canonical_cards += (cards if is_lead else cards[::-1])[: len(set(cards) & set(move))]
    return tuple(sorted(canonical_cards))


def _are_equivalent_cards(view: SeatView, first: Card, second: Card) -> bool:
    low, high = sorted((first, second))
    rules, board = view.rules, view.board
    if low.suit != high.suit or rules.get_points(low) != rules.get_points(high):
        return False
    if low < QUEEN_OF_SPADES < high and QUEEN_OF_SPADES in view.hand and view.must_pass:
        return False
    winning_card = rules.find_winning_card([play.card for play in board.trick])
    dead_cards = {*view.hand, *(play.card for play in board.plays if play.card != winning_card)}
    return all(card in dead_cards for card in rules.deck if low < card < high)


def _risks_taking_queen(view: SeatView, card: Card) -> bool:
    trick = view.board.trick
    if not trick:
        if card != QUEEN_OF_SPADES:
            return False
        unseen_spades = CardInference(view).unseen_by_suit[Suit.SPADES]
        return not unseen_spades or unseen_spades[0] < card
    is_winning = view.rules.find_winning_card([*(play.card for play in trick), card]) == card
    contains_queen = QUEEN_OF_SPADES in (card, *(play.card for play in trick))
    return contains_queen and is_winning


def _locate_card(view: SeatView, card: Card) -> tuple[CardLocation, ...]:
    """Return the location of each copy of `card`. A copy in a carried-over trick is `ON_THE_TABLE`."""
    board = view.board
    on_table_count = sum(play.card == card for trick in (*board.carried_tricks, board.trick) for play in trick)
    locations = [
        *[CardLocation.HELD] * view.hand.count(card),
        *[CardLocation.TAKEN] * len(board.get_card_captures(card)),
        *[CardLocation.ON_THE_TABLE] * on_table_count,
    ]
    hidden_location = CardLocation.PASSED if card in view.passed else CardLocation.UNSEEN
    return (*locations, *[hidden_location] * (view.rules.deck_count - len(locations)))
