"""The full state of one hand, from the deal to the last trick, including every seat's hidden cards."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from hearts.board import Board, Play
from hearts.cards import Card, Cards, remove_cards
from hearts.errors import CardNotHeldError, InvalidPassError, NotYourTurnError
from hearts.rules import PASS_SIZE, Direction, Rules, Scores, Seat
from hearts.validation import make_argument_error, validate_integer, validate_match_totals
from hearts.view import SeatView

type Deal = tuple[Cards, ...]  # Each seat's cards, indexed by seat.


class PassAction(NamedTuple):
    seat: Seat
    cards: Cards


type Action = PassAction | Play


def generate_deal(rules: Rules, rng: Random) -> Deal:
    deck = rng.sample(rules.deck, len(rules.deck) - rules.undealt_count)
    return tuple(tuple(sorted(deck[seat :: rules.players])) for seat in rules.seats)


@dataclass(frozen=True, slots=True, repr=False)  # No repr, so that hidden cards cannot appear in a log.
class Hand:
    board: Board
    dealt_cards: Deal
    held_cards: Deal
    passed_cards: Deal

    @staticmethod
    def from_deal(rules: Rules, deal: Deal, direction: Direction, hand_index: int = 0, totals: Scores = ()) -> Hand:
        dealt_cards = tuple(tuple(sorted(cards)) for cards in deal)
        is_subset_of_deck = Counter(card for cards in dealt_cards for card in cards) <= Counter(rules.deck)
        if not is_subset_of_deck or list(map(len, dealt_cards)) != [rules.hand_size] * rules.players:
            raise ValueError(f"`deal` must divide this game's deck evenly among {rules.players} seats.")
        if rules.deck_count > 1 and direction != Direction.HOLD:
            raise ValueError("`direction` must be HOLD in a two-deck game.")
        board = Board(
            rules, hand_index, direction, totals or (0,) * rules.players, seats_to_pass=frozenset(rules.seats)
        )
        hand = Hand(board, dealt_cards, held_cards=dealt_cards, passed_cards=((),) * rules.players)
        return hand._exchange_passes() if direction == Direction.HOLD else hand

    def view(self, seat: Seat) -> SeatView:
        if type(seat) is not int or not 0 <= seat < len(self.held_cards):
            seat = self._validate_seat(seat)
        received = () if self.board.passing else self.passed_cards[self.board.get_pass_sender(seat)]
        return SeatView(self.board, seat, self.held_cards[seat], self.passed_cards[seat], received)

    def next_view(self) -> SeatView:
        """Return the view of the seat on turn or, during the pass, of the first seat that has not passed."""
        if self.board.over:
            raise NotYourTurnError("The hand is over.")
        return self.view(min(self.board.seats_to_act))

    def play(self, seat: Seat, cards: Iterable[Card]) -> Hand:
        """Return the hand after `seat` passes three `cards` or plays one."""
        seat, chosen_cards = self._validate_seat(seat), tuple(cards) if isinstance(cards, Iterable) else None
        if chosen_cards is None or not all(isinstance(card, Card) for card in chosen_cards):
            raise make_argument_error("cards", "a list of cards, such as [Card.parse('QS')]", cards)
        if self.board.passing:
            return self.apply_action(PassAction(seat, chosen_cards))
        if len(chosen_cards) != 1:
            raise InvalidPassError("You have no cards to pass now. Play one card.")
        return self.apply_action(Play(seat, chosen_cards[0]))

    def played_out(self, chooser: Callable[[SeatView], Cards]) -> Hand:
        """Return the finished hand, calling `chooser` for every remaining move."""
        if not callable(chooser):
            raise make_argument_error("chooser", "a function from a view to the cards to pass or play", chooser)
        hand = self
        while not hand.board.over:
            view = hand.next_view()
            hand = hand.play(view.seat, chooser(view))
        return hand

    def apply_action(self, action: Action) -> Hand:
        """Return the hand after `action`. Raise a `RuleError` subclass if `action` is illegal."""
        if isinstance(action, PassAction):
            return self._apply_pass(action.seat, tuple(sorted(action.cards)))
        self.view(action.seat).require_legal(action.card)
        held_cards = _replace_at_seat(
            self.held_cards, action.seat, remove_cards(self.held_cards[action.seat], [action.card])
        )
        return replace(self, board=self.board.apply_play(action), held_cards=held_cards)

    @property
    def actions(self) -> tuple[Action, ...]:
        """All actions since the deal: the passes in seat order, then the plays in order."""
        return (*(PassAction(seat, cards) for seat, cards in enumerate(self.passed_cards) if cards), *self.board.plays)

    def reset_to_deal(self) -> Hand:
        board = self.board
        return Hand.from_deal(board.rules, self.dealt_cards, board.direction, board.hand_index, board.totals)

    def _validate_seat(self, seat: object) -> Seat:
        return validate_integer("seat", seat, 0, len(self.held_cards) - 1)

    def _apply_pass(self, seat: Seat, cards: Cards) -> Hand:
        if seat not in self.board.seats_to_pass:
            raise InvalidPassError("You have no cards to pass now.")
        if len(cards) != PASS_SIZE or len(set(cards)) != PASS_SIZE:
            raise InvalidPassError("Choose three cards to pass.")
        if not set(cards) <= set(self.held_cards[seat]):
            raise CardNotHeldError("You can pass only cards that are in your hand.")
        hand = replace(
            self,
            board=replace(self.board, seats_to_pass=self.board.seats_to_pass - {seat}),
            held_cards=_replace_at_seat(self.held_cards, seat, remove_cards(self.held_cards[seat], cards)),
            passed_cards=_replace_at_seat(self.passed_cards, seat, cards),
        )
        return hand if hand.board.passing else hand._exchange_passes()

    def _exchange_passes(self) -> Hand:
        board = self.board
        held_cards = tuple(
            tuple(sorted(self.held_cards[seat] + self.passed_cards[board.get_pass_sender(seat)]))
            for seat in board.rules.seats
        )
        leader = board.rules.get_first_leader(held_cards, board.hand_index)
        return replace(self, board=replace(board, seats_to_pass=frozenset(), turn=leader), held_cards=held_cards)


def deal(rules: Rules, rng: Random, number: int = 0, totals: Scores = ()) -> Hand:
    """Shuffle and deal a hand. `number` is its index in the match, and `totals` are the scores before it."""
    if not isinstance(rules, Rules):
        raise make_argument_error("rules", "a Rules", rules)
    if not hasattr(rng, "sample"):
        raise make_argument_error("rng", "a random.Random", rng)
    number, totals = validate_integer("number", number), validate_match_totals(rules.players, totals) if totals else ()
    return Hand.from_deal(rules, generate_deal(rules, rng), rules.get_pass_direction(number), number, totals)


def iter_moves(hand: Hand, actions: Iterable[Action]) -> Iterator[tuple[SeatView, Cards]]:
    """Replay `actions` from `hand`, yielding the acting seat's prior view and the cards passed or played."""
    for action in actions:
        yield hand.view(action.seat), action.cards if isinstance(action, PassAction) else (action.card,)
        hand = hand.apply_action(action)


def _replace_at_seat[T](values: tuple[T, ...], seat: Seat, value: T) -> tuple[T, ...]:
    return (*values[:seat], value, *values[seat + 1 :])
