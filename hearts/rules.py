"""The rules that vary between games of Hearts: seats, deck, passes, card values and the end of a match."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from hearts.cards import (
    DECK,
    JACK_OF_DIAMONDS,
    QUEEN_OF_SPADES,
    Card,
    Cards,
    Suit,
    filter_by_suit,
    parse_cards,
    remove_cards,
)
from hearts.errors import Refusal
from hearts.validation import validate_boolean, validate_enum, validate_integer, validate_match_totals

Seat = int  # Zero-based and clockwise: the next seat is to the left.
type Scores = tuple[int, ...]  # Indexed by seat.

PASS_SIZE = 3
JACK_BONUS = -10
_HEARTS = frozenset(filter_by_suit(DECK, Suit.HEARTS))
PENALTY_CARDS = _HEARTS | {QUEEN_OF_SPADES}


class Game(StrEnum):
    CLASSIC = "classic"
    SPOT = "spot"
    PARTNERSHIP = "partnership"
    CANCELLATION = "cancellation"

    @property
    def default_target(self) -> int:
        return _GAME_SPECS[self].target

    @property
    def player_counts(self) -> range:
        """The player counts that this game supports."""
        return _GAME_SPECS[self].player_counts


class Moon(StrEnum):
    ADD = "add"
    SUBTRACT = "subtract"
    BEST = "best"  # Add, unless that would end the match without the shooter winning it.


class HeartLeads(StrEnum):
    """When a heart may be led before hearts are broken."""

    BROKEN = "broken"  # Only by a seat that holds only hearts.
    WITH_QUEEN = "with_queen"  # Also by a seat that holds only hearts and the queen of spades.
    ANY = "any"  # At any time after the first trick.


class Passing(StrEnum):
    CYCLE = "cycle"
    NO_HOLD = "no_hold"
    NONE = "none"


class Direction(StrEnum):
    LEFT = "left"
    RIGHT = "right"
    SECOND_LEFT = "second left"
    SECOND_RIGHT = "second right"
    ACROSS = "across"
    HOLD = "hold"

    def get_seat_offset(self, player_count: int) -> int:
        """Return the number of seats clockwise from the passer to the receiver."""
        offsets = {"left": 1, "right": -1, "second left": 2, "second right": -2, "across": player_count // 2, "hold": 0}
        return offsets[self] % player_count


@dataclass(frozen=True, slots=True)
class _GameSpec:
    heart_points: tuple[int, ...]  # The penalty for each heart, from the two to the ace.
    queen_points: int
    target: int
    player_counts: range = range(3, 7)
    side_size: int = 1
    deck_count: int = 1


_REMOVED_CARDS = {3: "2D", 4: "", 5: "2D 2C", 6: "2D 3D 2C 3C"}  # This and `_PASS_CYCLES` are keyed by player count.
_PASS_CYCLES = {
    3: "left, right, hold",
    4: "left, right, across, hold",
    5: "left, right, second left, second right, hold",
    6: "left, right, second left, second right, across, hold",
}
_GAME_SPECS = {
    Game.CLASSIC: _GameSpec(heart_points=(1,) * 13, queen_points=13, target=100),
    Game.SPOT: _GameSpec(heart_points=tuple(range(2, 15)), queen_points=25, target=500),
    Game.PARTNERSHIP: _GameSpec(
        heart_points=(1,) * 13, queen_points=13, target=200, player_counts=range(4, 5), side_size=2
    ),
    Game.CANCELLATION: _GameSpec(
        heart_points=(1,) * 13, queen_points=13, target=100, player_counts=range(6, 11), deck_count=2
    ),
}
MIN_SEATS, MAX_SEATS = 3, 10


@cache
def _build_deck(deck_count: int, player_count: int) -> Cards:
    return (
        tuple(sorted(DECK * deck_count))
        if deck_count > 1
        else remove_cards(DECK, parse_cards(_REMOVED_CARDS[player_count]))
    )


@dataclass(frozen=True, slots=True)
class Rules:
    game: Game = Game.CLASSIC
    players: int = 4
    jack: bool = False
    moon: Moon = Moon.ADD
    target: int = 0  # The total that ends the match. 0 selects the game's default.
    hands: int = 0  # The maximum number of hands. 0 means no limit.
    queen_breaks: bool = False
    heart_leads: HeartLeads = HeartLeads.BROKEN
    first_trick_points: bool = False
    passing: Passing = Passing.CYCLE

    def __post_init__(self) -> None:
        self._validate_fields()
        self._validate_combination()
        if not self.target:
            object.__setattr__(self, "target", self.game.default_target)

    def _validate_combination(self) -> None:
        if self.players not in (player_counts := self.game.player_counts):
            if self.has_partners:
                raise Refusal(f"Partnership is two against two, so it needs 4 players, not {self.players}.")
            name = "Cancellation" if self.deck_count > 1 else "Hearts"
            suggestion = (
                f" Cancellation seats up to {MAX_SEATS}." if player_counts[-1] < self.players <= MAX_SEATS else ""
            )
            raise Refusal(
                f"{name} is for {player_counts[0]} to {player_counts[-1]} players, not {self.players}.{suggestion}"
            )
        if self.deck_count > 1 and self.jack:
            raise Refusal("Cancellation is played without the jack of diamonds' bonus, so Omnibus must be off.")
        if self.deck_count > 1 and self.passing == Passing.NO_HOLD:
            raise Refusal("Cancellation has no pass, so its hold hands can't be left out.")

    def _validate_fields(self) -> None:
        players = self.players
        # `_validate_combination` rejects an out-of-range int, with a message that names the game.
        if type(players) is not int:
            players = validate_integer("players", players, MIN_SEATS, MAX_SEATS)
        validated = {
            "game": validate_enum("game", Game, self.game),
            "players": players,
            "jack": validate_boolean("jack", self.jack),
            "moon": validate_enum("moon", Moon, self.moon),
            "target": validate_integer("target", self.target),
            "hands": validate_integer("hands", self.hands),
            "queen_breaks": validate_boolean("queen_breaks", self.queen_breaks),
            "heart_leads": validate_enum("heart_leads", HeartLeads, self.heart_leads),
            "first_trick_points": validate_boolean("first_trick_points", self.first_trick_points),
            "passing": validate_enum("passing", Passing, self.passing),
        }
        for name, value in validated.items():
            object.__setattr__(self, name, value)

    @property
    def seats(self) -> range:
        return range(self.players)

    @property
    def sides(self) -> tuple[tuple[Seat, ...], ...]:
        """The groups of seats that share a total."""
        return tuple(sorted({self.get_side(seat) for seat in self.seats}))

    @property
    def deck_count(self) -> int:
        """The number of decks. With two, identical cards in one trick cancel each other."""
        return _GAME_SPECS[self.game].deck_count

    @property
    def deck(self) -> Cards:
        """Every card in play, sorted, so that duplicates are adjacent."""
        return _build_deck(self.deck_count, self.players)

    @property
    def hand_size(self) -> int:
        return len(self.deck) // self.players

    @property
    def undealt_count(self) -> int:
        """The number of undealt cards. They go face down to the seat that takes the first trick."""
        return len(self.deck) % self.players

    @property
    def opening_card(self) -> Card | None:
        """The lowest club in the deck, which must be led first. None with two decks."""
        return self.deck[0] if self.deck_count == 1 else None

    @property
    def pass_cycle(self) -> tuple[Direction, ...]:
        if self.passing == Passing.NONE or self.deck_count > 1:
            return (Direction.HOLD,)
        cycle = tuple(map(Direction, _PASS_CYCLES[self.players].split(", ")))
        return cycle[:-1] if self.passing == Passing.NO_HOLD else cycle

    @property
    def has_pass(self) -> bool:
        return self.pass_cycle != (Direction.HOLD,)

    @property
    def has_review(self) -> bool:
        """Whether Review is available. It depends on Expert, which supports only one deck."""
        return self.deck_count == 1

    @property
    def breaking_cards(self) -> frozenset[Card]:
        """The cards that break hearts."""
        return PENALTY_CARDS if self.queen_breaks else _HEARTS

    @property
    def has_partners(self) -> bool:
        return _GAME_SPECS[self.game].side_size > 1

    @property
    def total_penalty_points(self) -> int:
        """The sum of all penalty cards' points, which one seat must take to shoot the moon."""
        spec = _GAME_SPECS[self.game]
        return (sum(spec.heart_points) + spec.queen_points) * spec.deck_count

    @property
    def moon_value(self) -> int:
        return self.total_penalty_points * _GAME_SPECS[self.game].side_size

    @property
    def scoring_cards(self) -> frozenset[Card]:
        return PENALTY_CARDS | {JACK_OF_DIAMONDS} if self.jack else PENALTY_CARDS

    def require_review_support(self) -> None:
        if not self.has_review:
            raise Refusal(f"The coach can't judge {self.game.title()}, since Expert doesn't play it.")

    def get_pass_direction(self, hand_index: int) -> Direction:
        """Return the pass direction for the hand at zero-based `hand_index`."""
        return self.pass_cycle[hand_index % len(self.pass_cycle)]

    def get_first_leader(self, held_cards: Sequence[Cards], hand_index: int) -> Seat:
        """Return the seat that holds `opening_card`, or else the seat to the dealer's left.

        The last seat deals a match's first hand.
        """
        return next((seat for seat in self.seats if self.opening_card in held_cards[seat]), hand_index % self.players)

    def get_side(self, seat: Seat) -> tuple[Seat, ...]:
        """Return the seats that share a total with `seat`, including `seat`."""
        side_count = self.players // _GAME_SPECS[self.game].side_size
        return tuple(range(seat % side_count, self.players, side_count))

    def get_penalty(self, card: Card) -> int:
        if card not in PENALTY_CARDS:
            return 0
        spec = _GAME_SPECS[self.game]
        return spec.queen_points if card == QUEEN_OF_SPADES else spec.heart_points[card.rank - 2]

    def get_bonus(self, card: Card) -> int:
        return JACK_BONUS if self.jack and card == JACK_OF_DIAMONDS else 0

    def get_points(self, card: Card) -> int:
        return self.get_penalty(card) + self.get_bonus(card)

    def find_winning_card(self, trick: Sequence[Card]) -> Card | None:
        """Return the highest uncancelled card of the led suit in `trick`, or None if there is none."""
        following = [card for card in trick if card.suit == trick[0].suit]
        while following and following.count(best := max(following)) > 1:
            following = [card for card in following if card != best]
        return best if following else None

    def get_cancelled_cards(self, trick: Sequence[Card]) -> Cards:
        """Return one card of each identical pair in `trick`, in play order."""
        return tuple(card for card in dict.fromkeys(trick) if trick.count(card) > 1)

    def find_moon_shooter(self, piles: Sequence[Cards]) -> Seat | None:
        return next(
            (seat for seat in self.seats if sum(map(self.get_penalty, piles[seat])) == self.total_penalty_points), None
        )

    def compute_scores(self, piles: Sequence[Cards], totals: Scores = (), hand_index: int = 0) -> Scores:
        """Return each seat's score for a hand, given the cards that it took in `piles`. Partners score alike.

        `totals` (before the hand) and `hand_index` affect the result only under `Moon.BEST`.
        """
        return self._compute_scores(piles, self.should_moon_add_to_others(piles, totals, hand_index))

    def should_moon_add_to_others(self, piles: Sequence[Cards], totals: Scores = (), hand_index: int = 0) -> bool:
        """Return True if a moon in `piles` adds to the others' totals, False if it reduces the shooter's."""
        if self.moon != Moon.BEST or (shooter := self.find_moon_shooter(piles)) is None:
            return self.moon != Moon.SUBTRACT
        total_score_pairs = zip(totals or (0,) * self.players, self._compute_scores(piles, moon_adds=True), strict=True)
        winners = self._compute_winners([total + score for total, score in total_score_pairs], hand_index + 1)
        return not winners or shooter in winners

    def _compute_scores(self, piles: Sequence[Cards], moon_adds: bool) -> Scores:
        shooter = self.find_moon_shooter(piles)

        def compute_side_score(side: tuple[Seat, ...]) -> int:
            taken = [card for seat in side for card in piles[seat]]
            if shooter is None:
                penalties = sum(map(self.get_penalty, taken))
            elif moon_adds:
                penalties = 0 if shooter in side else self.moon_value
            else:
                penalties = -self.moon_value if shooter in side else 0
            return penalties + sum(map(self.get_bonus, taken))

        return tuple(compute_side_score(self.get_side(seat)) for seat in self.seats)

    def winners(self, totals: Sequence[int], hands_played: int) -> tuple[Seat, ...]:
        """Return the winning seats, or () while the match continues.

        Only a match with a fixed number of hands can end in a tie.
        """
        return self._compute_winners(
            validate_match_totals(self.players, totals), validate_integer("hands_played", hands_played)
        )

    def _compute_winners(self, totals: Sequence[int], hands_played: int) -> tuple[Seat, ...]:
        lowest_seats = get_lowest_scoring_seats(totals)
        if self.hands:
            return lowest_seats if hands_played >= self.hands or max(totals) >= self.target else ()
        return lowest_seats if max(totals) >= self.target and lowest_seats == self.get_side(lowest_seats[0]) else ()


def get_lowest_scoring_seats(totals: Sequence[int]) -> tuple[Seat, ...]:
    return tuple(seat for seat, total in enumerate(totals) if total == min(totals))
