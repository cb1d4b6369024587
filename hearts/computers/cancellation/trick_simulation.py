"""Monte Carlo simulation of the current trick, because cancellation makes exact probabilities hard to compute."""

from collections import Counter
from functools import cached_property
from random import Random
from typing import NamedTuple

from hearts.cards import QUEEN_OF_SPADES, Card, Cards, Suit, filter_by_suit
from hearts.view import SeatView

_SAMPLE_COUNT = 32
type Holding = tuple[list[Card], ...]  # Indexed by suit, in ascending rank.


class TrickRisk(NamedTuple):
    win_probability: float  # Probability of winning the trick.
    expected_points: float  # Expected penalty points from the trick.
    penalty_probability: float  # Probability of winning the trick with points in it.


class TrickSimulation:
    def __init__(self, view: SeatView) -> None:
        self.view, self.board, self.rules = view, view.board, view.rules
        self.trick = [play.card for play in view.board.trick]
        seen_counts = Counter((*view.hand, *(play.card for play in view.board.plays)))
        self.unseen: Cards = tuple((Counter(view.rules.deck) - seen_counts).elements())  # Includes undealt cards.
        self.unseen_by_suit = {suit: filter_by_suit(self.unseen, suit) for suit in Suit}
        self.unseen_penalties = sum(map(view.rules.get_penalty, self.unseen))
        self.seats_to_play = [
            (view.seat + offset) % view.rules.players for offset in range(1, view.rules.players - len(self.trick))
        ]

    def estimate_risk(self, card: Card) -> TrickRisk:
        points_taken = []
        for hands in self._samples:
            trick = [*self.trick, card]
            for hand in hands:
                trick.append(self._predict_play(hand, trick))
            if self.rules.find_winning_card(trick) == card:
                points_taken.append(self.pending_points + sum(map(self.rules.get_penalty, trick)))
        sample_count = len(self._samples)
        return TrickRisk(
            len(points_taken) / sample_count,
            sum(points_taken) / sample_count,
            sum(points > 0 for points in points_taken) / sample_count,
        )

    @cached_property
    def pending_points(self) -> float:
        """The extra points that this trick's winner takes: those held over, plus an estimate for the undealt cards."""
        undealt_count = 0 if self.board.trick_takers else self.rules.undealt_count
        return self.board.carried_points + undealt_count * self.unseen_penalties / max(len(self.unseen), 1)

    @cached_property
    def _samples(self) -> list[list[Holding]]:
        """Sampled holdings of `seats_to_play`. The seed depends only on the view, so the result is deterministic."""
        rng = Random(len(self.unseen))
        return [self._sample_holdings(rng) for _ in range(_SAMPLE_COUNT if self.seats_to_play else 1)]

    def _sample_holdings(self, rng: Random) -> list[Holding]:
        """Deal a random holding to each of `seats_to_play`, most voids first, while cards that it may hold remain."""
        remaining_cards, hand_size, hands = rng.sample(self.unseen, len(self.unseen)), len(self.view.hand), {}
        for seat in sorted(self.seats_to_play, key=lambda seat: -len(self.board.voids[seat])):
            voids = self.board.voids[seat]
            ordered_cards = sorted(remaining_cards, key=lambda card: card.suit in voids) if voids else remaining_cards
            holding: Holding = ([], [], [], [])
            for card in sorted(ordered_cards[:hand_size]):
                holding[card.suit].append(card)
            hands[seat] = holding
            remaining_cards = (
                rng.sample(ordered_cards[hand_size:], len(remaining_cards) - hand_size)
                if voids
                else remaining_cards[hand_size:]
            )
        return [hands[seat] for seat in self.seats_to_play]

    def _predict_play(self, hand: Holding, trick: list[Card]) -> Card:
        """Return the card that a simple heuristic opponent plays from `hand` to `trick`.

        It ducks with the queen of spades or its highest losing card. When void, it discards its highest penalty card if
        points are allowed.
        """
        if led_suit_cards := hand[trick[0].suit]:
            winning_card = self.rules.find_winning_card(trick)
            losers = [card for card in led_suit_cards if (winning_card and card < winning_card) or card in trick]
            if losers:
                return QUEEN_OF_SPADES if QUEEN_OF_SPADES in losers else losers[-1]
            return next((card for card in led_suit_cards if card != QUEEN_OF_SPADES), QUEEN_OF_SPADES)
        held = [card for suit in hand for card in suit]
        return (min if self.board.is_penalty_discard_barred else max)(held, key=self.rules.get_penalty)
