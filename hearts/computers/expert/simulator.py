"""A vectorized simulator that steps many deals of one game a card at a time, for training, search and Review.

The last axis of every array is the deal, and a move is a single-card mask.
"""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache
from itertools import product

import numpy as np

from hearts.cards import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Card, Suit
from hearts.computers.expert.bitmasks import (
    HEARTS_MASK,
    JACK_BIT,
    PENALTY_MASK,
    QUEEN_BIT,
    SUIT_MASK,
    Array,
    cards_to_mask,
    compute_suit_masks,
    count_bits,
)
from hearts.computers.expert.objective import MatchObjective, sum_partner_points
from hearts.legality import get_play_constraints
from hearts.rules import PASS_SIZE, Rules

# Every combination of (is first trick, hearts are broken, led suit).
_SITUATIONS = tuple(product((False, True), (False, True), (*Suit, None)))


class CardSetKind(IntEnum):
    """The card sets tracked for each seat. Only `HELD` and `PASSED` are hidden from the other seats."""

    HELD = 0
    PASSED = 1
    PLAYED = 2
    LED = 3
    DISCARDED = 4  # Played when the seat could not follow suit.
    TAKEN = 5
    IMPOSSIBLE = 6  # The rules imply that the seat holds none of these.
    UNLIKELY = 7  # Most players holding one of these would have played it instead.


@dataclass(frozen=True, slots=True)
class DeckMasks:
    """A game's cards, card values and play constraints, in bitmask form."""

    cards: int
    opener: int
    bonus: int
    ordinary: int  # Cards with the same value as their adjacent ranks.
    queen_points: int
    jack_points: int
    heart_points: Array  # Lookup table: the penalty of each of the 8,192 sets of hearts.
    breakers: int  # The cards that break hearts.
    constraints: Array  # From `hearts.legality`. Shape [priority, allowed or binding, situation].

    def get_constraints(self, is_first_trick: Array | bool, winning_card: Array, played: Array) -> Array:
        """Return the constraint masks in force, with shape [priority, allowed or binding, deal].

        Where `winning_card` is 0 (an empty trick), the led suit is encoded as a fifth suit.
        """
        led = np.where(winning_card, count_bits(winning_card - 1) >> 4, len(Suit))
        situation = led + (len(Suit) + 1) * (2 * is_first_trick + (played & self.breakers != 0))
        return np.asarray(self.constraints.take(situation, axis=2))

    def compute_penalty(self, masks: Array) -> Array:
        return np.asarray(
            self.heart_points.take(masks >> 16 * Suit.HEARTS & SUIT_MASK) + self.queen_points * (masks & QUEEN_BIT != 0)
        )

    def compute_bonus(self, masks: Array) -> Array:
        return np.asarray(self.jack_points * (masks & self.bonus != 0))


@lru_cache(maxsize=1024)
def build_deck_masks(rules: Rules) -> DeckMasks:
    heart_costs = np.array([rules.get_penalty(Card(Suit.HEARTS, rank + 2)) for rank in range(13)])
    heart_points = (np.arange(SUIT_MASK + 1)[:, None] >> np.arange(13) & 1) @ heart_costs
    bonus = JACK_BIT if rules.jack else 0
    special = QUEEN_BIT | bonus | (HEARTS_MASK if len(set(heart_costs)) > 1 else 0)
    cards = cards_to_mask(rules.deck)
    queen_points, jack_points = rules.get_penalty(QUEEN_OF_SPADES), rules.get_bonus(JACK_OF_DIAMONDS)
    opener, breakers = cards_to_mask(filter(None, [rules.opening_card])), cards_to_mask(rules.breaking_cards)
    return DeckMasks(
        cards,
        opener,
        bonus,
        cards & ~special,
        queen_points,
        jack_points,
        heart_points,
        breakers,
        _build_constraint_masks(rules),
    )


def _build_constraint_masks(rules: Rules) -> Array:
    """Return the constraint masks of all situations. Shorter lists are padded with zero masks, which bind no hand."""
    constraints_by_situation = [
        get_play_constraints(rules, is_first_trick, led, hearts_broken)
        for is_first_trick, hearts_broken, led in _SITUATIONS
    ]
    masks = np.zeros((max(map(len, constraints_by_situation)), 2, len(constraints_by_situation)), np.int64)
    for situation, constraints in enumerate(constraints_by_situation):
        for priority, constraint in enumerate(constraints):
            masks[priority, :, situation] = cards_to_mask(constraint.allowed), cards_to_mask(constraint.trigger_cards)
    return masks


def infer_card_sets_from_plays(
    rules: Rules, step: Array | int, cards: Array, winning_card: Array, played: Array
) -> dict[CardSetKind, Array]:
    """Return the masks that playing `cards` adds to its player's card sets, by kind.

    `winning_card` is the card to beat, and `played` holds all the earlier cards.
    """
    suit, is_lead, is_first_trick = compute_suit_masks(cards), winning_card == 0, step < rules.players
    led = np.where(is_lead, suit, compute_suit_masks(winning_card))
    is_discard, higher = suit != led, suit & -(cards << 1)
    impossible = np.zeros_like(cards)
    for allowed, binding in build_deck_masks(rules).get_constraints(is_first_trick, winning_card, played):
        impossible |= binding * (cards & allowed == 0)
    wins_last = (cards > winning_card) & ((step + 1) % rules.players == 0)
    ducked = (higher | QUEEN_BIT & led) & (winning_card - 1) * (cards < winning_card)
    unlikely = np.where(is_discard, higher | QUEEN_BIT, np.where(wins_last, higher & ~QUEEN_BIT, ducked))
    return {
        CardSetKind.PLAYED: cards,
        CardSetKind.LED: is_lead * cards,
        CardSetKind.DISCARDED: is_discard * cards,
        CardSetKind.IMPOSSIBLE: impossible,
        CardSetKind.UNLIKELY: np.where(is_first_trick, (higher & ~QUEEN_BIT) * ~is_lead, unlikely),
    }


@dataclass(slots=True)
class DealBatch:
    rules: Rules
    objective: MatchObjective
    step: int  # Number of cards played. During the pass it is negative, and increases by 1 per card passed.
    card_sets: Array  # Shape [`CardSetKind`, seat, deal].
    stakes: Array
    pass_offset: Array  # Number of seats clockwise that passed cards move.
    turn: Array
    played: Array  # All cards played, including the current trick.
    trick: Array
    winning_card: Array  # The card that is winning the trick, or 0.
    winning_seat: Array  # The seat that played `winning_card`.

    @staticmethod
    def from_hands(objective: MatchObjective, held: Array, pass_offset: Array, first_seat: int = 0) -> DealBatch:
        """Return deals at the start of the pass, with `first_seat` to act.

        Where `pass_offset` is 0, each pass move is 0.
        """
        rules, deal_count = objective.rules, len(pass_offset)
        card_sets = np.zeros((len(CardSetKind), rules.players, deal_count), np.int64)
        card_sets[CardSetKind.HELD] = held
        turn, *empty = np.full(deal_count, first_seat), *np.zeros((4, deal_count), np.int64)
        return DealBatch(
            rules,
            objective,
            -PASS_SIZE * rules.players,
            card_sets,
            objective.compute_stakes(),
            pass_offset,
            turn,
            *empty,
        )

    def __len__(self) -> int:
        return len(self.turn)

    def select_deals(self, deal_indexes: Array) -> DealBatch:
        """Return a copy of the deals at `deal_indexes`, which may contain repeats."""
        field_names = "card_sets", "stakes", "pass_offset", "turn", "played", "trick", "winning_card", "winning_seat"
        arrays = {name: getattr(self, name).take(deal_indexes, axis=-1) for name in field_names}
        return replace(self, objective=self.objective.select_deals(deal_indexes), **arrays)

    @property
    def deck(self) -> DeckMasks:
        return build_deck_masks(self.rules)

    @property
    def is_passing(self) -> bool:
        return self.step < 0

    @property
    def is_over(self) -> bool:
        return self.step == len(self.rules.deck)

    @property
    def trick_size(self) -> int:
        """The number of cards in the current trick."""
        return max(self.step, 0) % self.rules.players

    def compute_legal_masks(self) -> Array:
        hand: Array = self.card_sets[CardSetKind.HELD].take(self._compute_actor_indexes())
        if self.is_passing:
            return np.where(self.pass_offset > 0, hand, 0)
        legal = hand
        for allowed, binding in self.deck.get_constraints(
            self.step < self.rules.players, self.winning_card, self.played
        )[::-1]:
            legal = np.where(hand & binding, hand & allowed, legal)
        return legal

    def compute_option_masks(self, excluded_mask: int = 0) -> Array:
        """Return each deal's legal cards without `excluded_mask`, reduced to one card per equivalent (touching) group.

        A lead keeps the lowest card of a group, and any other move keeps the highest.
        """
        legal, deck = self.compute_legal_masks() & ~excluded_mask, self.deck
        ordinary = legal & (deck.ordinary & ~deck.opener)
        shift_bits = np.left_shift if self.trick_size == 0 and not self.is_passing else np.right_shift
        spread, gap = ordinary, self.played & ~self.winning_card
        for stride in (1, 2, 4, 8):  # Extend each card across adjacent played cards, doubling the stride.
            spread = spread | shift_bits(spread, stride) & gap
            gap &= shift_bits(gap, stride)
        is_scoring_over = (deck.bonus | PENALTY_MASK) & ~(self.played & ~self.trick) == 0
        return np.where(is_scoring_over, legal & -legal, legal & ~(shift_bits(spread, 1) & ordinary))

    def apply_moves(self, cards: Array) -> None:
        """Pass or play one card in every deal, in place. `cards` holds one single-card mask per deal."""
        actor_indexes = self._compute_actor_indexes()
        card_sets = self.card_sets.reshape(len(CardSetKind), -1)
        card_sets[CardSetKind.HELD][actor_indexes] &= ~cards
        if self.is_passing:
            card_sets[CardSetKind.PASSED][actor_indexes] |= cards
            self._advance_pass()
            return
        for kind, inferred in infer_card_sets_from_plays(
            self.rules, self.step, cards, self.winning_card, self.played
        ).items():
            card_sets[kind][actor_indexes] |= inferred
        wins = (self.winning_card == 0) | (cards & compute_suit_masks(self.winning_card) > self.winning_card)
        self.winning_card, self.winning_seat = (
            np.where(wins, cards, self.winning_card),
            np.where(wins, self.turn, self.winning_seat),
        )
        self.played, self.trick = self.played | cards, self.trick | cards
        self.step += 1
        if self.trick_size:
            self.turn = (self.turn + 1) % self.rules.players
        else:
            self.turn = self.winning_seat
            card_sets[CardSetKind.TAKEN][self._compute_actor_indexes()] |= self.trick
            self.trick, self.winning_card = np.zeros((2, len(self)), np.int64)

    def compute_points(self) -> Array:
        """Return the points that each seat's side has taken so far, ignoring moons."""
        taken = self.card_sets[CardSetKind.TAKEN]
        return sum_partner_points(self.rules, self.deck.compute_penalty(taken) + self.deck.compute_bonus(taken))

    def compute_scores(self) -> Array:
        """Return each seat's score for the finished hand, including moon scoring."""
        taken = self.card_sets[CardSetKind.TAKEN]
        is_shooter = taken & PENALTY_MASK == PENALTY_MASK
        moon_scores = self.objective.compute_moon_scores(
            is_shooter, sum_partner_points(self.rules, self.deck.compute_bonus(taken))
        )
        return np.where(is_shooter.any(axis=0), moon_scores, self.compute_points())

    def _compute_actor_indexes(self) -> Array:
        """Return the index of each deal's acting seat in a flattened [seat, deal] array."""
        return np.asarray(self.turn * len(self) + np.arange(len(self)))

    def _advance_pass(self) -> None:
        self.step += 1
        players = self.rules.players
        if self.step == 0:
            givers = (np.arange(players)[:, None] - self.pass_offset) % players
            self.card_sets[CardSetKind.HELD] |= np.take_along_axis(self.card_sets[CardSetKind.PASSED], givers, axis=0)
            self.turn = (self.card_sets[CardSetKind.HELD] & self.deck.opener).argmax(axis=0)
        elif self.step % PASS_SIZE == 0:
            self.turn = (self.turn + 1) % players
