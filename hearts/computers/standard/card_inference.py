"""Card counting from one seat's view: which cards are unseen, and the probability that each seat holds them."""

from bisect import bisect, bisect_left
from functools import cached_property
from math import prod

from hearts.board import Play
from hearts.cards import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Card, Cards, Suit, filter_by_suit
from hearts.rules import Seat
from hearts.view import SeatView


class CardInference:
    def __init__(self, view: SeatView) -> None:
        self.board = board = view.board
        self.rules = rules = view.rules
        self.seat, self.hand, self.legal, self.trick = view.seat, view.hand, view.legal, board.trick
        self.side = rules.get_side(view.seat)
        self.piles = board.piles
        self.penalties = tuple(sum(map(rules.get_penalty, pile)) for pile in self.piles)
        # A moon is impossible once two seats have taken penalties.
        self.penalized_seats = [seat for seat in rules.seats if self.penalties[seat]]
        self.penalties_left = rules.total_penalty_points - sum(self.penalties)
        self.seats_to_play = tuple(
            (view.seat + offset) % rules.players for offset in range(1, rules.players - len(board.trick))
        )

        plays = board.plays
        seen = {*view.hand, *(play.card for play in plays)}
        unseen = [card for card in rules.deck if card not in seen]
        self.held_by_suit = {suit: filter_by_suit(view.hand, suit) for suit in Suit}
        self.unseen_by_suit = {suit: filter_by_suit(unseen, suit) for suit in Suit}  # Cards in other hands, ascending.
        self.is_queen_unseen = QUEEN_OF_SPADES not in seen
        self.is_bonus_jack_unseen = rules.jack and JACK_OF_DIAMONDS not in seen

        self._passed = set(view.passed) - seen
        self._receiver = board.get_pass_receiver(view.seat)
        self._suit_shares = self._compute_suit_shares(plays)

    @property
    def can_follow(self) -> bool:
        return self.legal[0].suit == self.board.led_suit

    @cached_property
    def winning_play(self) -> Play:
        """The play that is currently winning the trick, which must not be empty."""
        winning_play = self.board.find_winning_play(self.trick)
        assert winning_play, "A non-empty single-deck trick must have a winning play."
        return winning_play

    @cached_property
    def winning_cards(self) -> Cards:
        """The legal cards that beat every card in the trick so far, in ascending order."""
        card_to_beat = self.winning_play.card
        return tuple(card for card in self.legal if card.suit == card_to_beat.suit and card > card_to_beat)

    @property
    def trick_value(self) -> int:
        return sum(self.rules.get_points(play.card) for play in self.trick)

    @property
    def trick_penalty(self) -> int:
        return sum(self.rules.get_penalty(play.card) for play in self.trick)

    @cached_property
    def queen_cost(self) -> int:
        return self.rules.get_penalty(QUEEN_OF_SPADES)

    @cached_property
    def mean_heart_cost(self) -> float:
        """The mean penalty of the unseen hearts, or 0 if there are none."""
        hearts = self.unseen_by_suit[Suit.HEARTS]
        return sum(map(self.rules.get_penalty, hearts)) / len(hearts) if hearts else 0.0

    def get_unseen_above(self, card: Card) -> Cards:
        """Return the unseen cards of the same suit that outrank `card`."""
        return self.unseen_by_suit[card.suit][bisect(self.unseen_by_suit[card.suit], card) :]

    def get_unseen_below(self, card: Card) -> Cards:
        return self.unseen_by_suit[card.suit][: bisect_left(self.unseen_by_suit[card.suit], card)]

    def estimate_holds_card(self, seat: Seat, card: Card) -> float:
        """Return the probability that `seat` holds `card`, which must be unseen."""
        return float(seat == self._receiver) if card in self._passed else self._suit_shares[card.suit][seat]

    def estimate_holds_none(self, seat: Seat, cards: Cards) -> float:
        """Return the probability that `seat` holds none of `cards`."""
        if seat == self._receiver and not self._passed.isdisjoint(cards):
            return 0.0
        return prod(1 - self._suit_shares[card.suit][seat] for card in cards if card not in self._passed)

    def count_possible_holders(self, suit: Suit) -> int:
        """Return the number of other seats that may still hold a card of `suit`."""
        return sum(share > 0 for share in self._suit_shares[suit])

    def _compute_suit_shares(self, plays: tuple[Play, ...]) -> dict[Suit, list[float]]:
        """Return, by suit and seat, the probability that the seat holds a given unlocated card of that suit.

        It is proportional to the seat's number of unknown cards, and 0 once the seat has shown a void in the suit.
        """
        unknown_counts = [self.rules.hand_size] * self.rules.players
        for play in plays:
            unknown_counts[play.seat] -= 1
        unknown_counts[self._receiver] = max(0, unknown_counts[self._receiver] - len(self._passed))
        unknown_counts[self.seat] = 0

        voids = self.board.voids
        weights = {
            suit: [0 if suit in voids[seat] else unknown_count for seat, unknown_count in enumerate(unknown_counts)]
            for suit in Suit
        }
        return {suit: [weight / (sum(row) or 1) for weight in row] for suit, row in weights.items()}
