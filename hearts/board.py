"""The public state of a hand. A `Board` has no hidden information, so it is also the spectator's view."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from hearts.cards import Card, Cards, Suit, remove_cards
from hearts.legality import PlayConstraint, get_play_constraints
from hearts.rules import Direction, Rules, Scores, Seat


class Play(NamedTuple):
    seat: Seat
    card: Card


type Trick = tuple[Play, ...]


@dataclass(frozen=True)
class Board:
    rules: Rules
    hand_index: int  # The hand's zero-based index in its match.
    direction: Direction
    totals: Scores  # The totals before this hand.
    seats_to_pass: frozenset[Seat] = frozenset()
    turn: Seat | None = None  # None during the pass, and once the hand is over.
    tricks: tuple[Trick, ...] = ()
    trick: Trick = ()

    @property
    def passing(self) -> bool:
        return bool(self.seats_to_pass)

    @property
    def over(self) -> bool:
        return len(self.tricks) == self.rules.hand_size

    @property
    def seats_to_act(self) -> frozenset[Seat]:
        return self.seats_to_pass if self.turn is None else frozenset({self.turn})

    @property
    def led_suit(self) -> Suit | None:
        return self.trick[0].card.suit if self.trick else None

    @property
    def displayed_trick(self) -> Trick:
        """The current trick, or the last finished trick until the next card is led."""
        return self.trick or (self.tricks[-1] if self.tricks else ())

    @property
    def plays(self) -> tuple[Play, ...]:
        return tuple(play for trick in (*self.tricks, self.trick) for play in trick)

    @cached_property
    def hearts_broken(self) -> bool:
        return not self.rules.breaking_cards.isdisjoint(play.card for play in self.plays)

    @property
    def is_penalty_discard_barred(self) -> bool:
        """Whether a seat that cannot follow suit is forbidden to discard a penalty card on this trick."""
        return not self.tricks and not self.rules.first_trick_points

    @property
    def constraints(self) -> tuple[PlayConstraint, ...]:
        """The constraints on the next card played."""
        return get_play_constraints(self.rules, not self.tricks, self.led_suit, not self.trick and self.hearts_broken)

    @cached_property
    def voids(self) -> tuple[frozenset[Suit], ...]:
        """The suits that each seat has failed to follow."""
        voids: list[set[Suit]] = [set() for _ in self.rules.seats]
        for trick in (*self.tricks, self.trick):
            for seat, card in trick[1:]:
                if card.suit != trick[0].card.suit:
                    voids[seat].add(trick[0].card.suit)
        return tuple(map(frozenset, voids))

    def find_winning_play(self, trick: Trick) -> Play | None:
        """Return the play that currently wins `trick`, or None if there is none."""
        cards = [play.card for play in trick]
        winning_card = self.rules.find_winning_card(cards)
        return None if winning_card is None else trick[cards.index(winning_card)]

    def sum_trick_points(self, *tricks: Trick) -> int:
        return sum(self.rules.get_points(card) for trick in tricks for _, card in trick)

    def get_cancelled_cards(self, trick: Trick) -> Cards:
        return self.rules.get_cancelled_cards([play.card for play in trick])

    @cached_property
    def trick_takers(self) -> tuple[Seat, ...]:
        """The seat that took each trick, excluding the trailing tricks that are carried over.

        A trick that no card wins goes to the next trick's winner or, if it is the last, to its leader.
        """
        takers: list[Seat] = []
        for trick_count, trick in enumerate(self.tricks, 1):
            if winning_play := self.find_winning_play(trick) or (
                trick[0] if trick_count == self.rules.hand_size else None
            ):
                takers += [winning_play.seat] * (trick_count - len(takers))
        return tuple(takers)

    @property
    def carried_tricks(self) -> tuple[Trick, ...]:
        """The finished tricks that had no winner, and carry over to the next trick's winner."""
        return self.tricks[len(self.trick_takers) :]

    @property
    def carried_points(self) -> int:
        return self.sum_trick_points(*self.carried_tricks)

    @property
    def last_taken_tricks(self) -> tuple[Trick, ...]:
        """The last trick that was taken, preceded by any tricks that were carried over to it."""
        carried = takewhile(
            lambda trick: not self.find_winning_play(trick), self.tricks[: len(self.trick_takers)][-2::-1]
        )
        return (
            self.tricks[len(self.trick_takers) - 1 - len(list(carried)) : len(self.trick_takers)]
            if self.trick_takers
            else ()
        )

    @cached_property
    def undealt_cards(self) -> Cards:
        """The cards that were not dealt. Empty until the hand is over, because they are hidden until then."""
        if not (self.rules.undealt_count and self.over):
            return ()
        return remove_cards(self.rules.deck, (play.card for play in self.plays))

    def get_trick_taker(self, trick: Trick) -> Seat:
        """Return the seat that took `trick`, which must have been taken."""
        return self.trick_takers[self.tricks.index(trick)]

    @cached_property
    def piles(self) -> tuple[Cards, ...]:
        """The cards that each seat has taken."""
        piles: list[list[Card]] = [[] for _ in self.rules.seats]
        for trick, taker in zip(self.tricks, self.trick_takers, strict=False):
            piles[taker] += (play.card for play in trick)
        if self.undealt_cards:
            piles[self.trick_takers[0]] += self.undealt_cards
        return tuple(map(tuple, piles))

    @cached_property
    def points(self) -> Scores:
        """The points in each seat's pile, before moon and partnership adjustments."""
        return tuple(sum(map(self.rules.get_points, pile)) for pile in self.piles)

    @cached_property
    def all_scoring_cards_taken(self) -> bool:
        scoring_cards = self.rules.scoring_cards
        return (
            sum(card in scoring_cards for pile in self.piles for card in pile)
            == len(scoring_cards) * self.rules.deck_count
        )

    @property
    def shooter(self) -> Seat | None:
        return self.rules.find_moon_shooter(self.piles)

    @cached_property
    def scores(self) -> Scores:
        """The amount that the hand adds to each seat's total. Valid once the hand is over."""
        return self.rules.compute_scores(self.piles, self.totals, self.hand_index)

    @property
    def moon_adds(self) -> bool:
        """True if this hand's moon adds to the others' totals, False if it reduces the shooter's."""
        return self.rules.should_moon_add_to_others(self.piles, self.totals, self.hand_index)

    @property
    def totals_after(self) -> Scores:
        return tuple(total + score for total, score in zip(self.totals, self.scores, strict=True))

    def get_pass_receiver(self, seat: Seat) -> Seat:
        """Return the seat that `seat` passes to."""
        return (seat + self.direction.get_seat_offset(self.rules.players)) % self.rules.players

    def get_pass_sender(self, seat: Seat) -> Seat:
        """Return the seat that passes to `seat`."""
        return (seat - self.direction.get_seat_offset(self.rules.players)) % self.rules.players

    def find_trick_with_card(self, card: Card) -> Trick | None:
        """Return the first finished trick that contains `card`, or None."""
        return next((trick for trick in self.tricks if any(play.card == card for play in trick)), None)

    def get_card_captures(self, card: Card) -> list[tuple[Seat | None, Seat]]:
        """Return (played by, taken by) seats for each taken copy of `card`. The first is None if it was undealt."""
        taken = zip(self.tricks, self.trick_takers, strict=False)
        played = [(seat, taker) for trick, taker in taken for seat, other in trick if other == card]
        return [*played, *((None, self.trick_takers[0]) for other in self.undealt_cards if other == card)]

    def apply_play(self, play: Play) -> Board:
        """Return the board after `play`. This does not check legality: `SeatView.require_legal` does."""
        trick = (*self.trick, play)
        if len(trick) < self.rules.players:
            return replace(self, trick=trick, turn=(play.seat + 1) % self.rules.players)
        tricks = (*self.tricks, trick)
        turn = (self.find_winning_play(trick) or trick[0]).seat if len(tricks) < self.rules.hand_size else None
        return replace(self, tricks=tricks, trick=(), turn=turn)
