"""The result of a match, which is the single source for screens, warnings, profiles and ratings.

It is stored as JSON with its table, so its field names must not change.
"""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from hearts.record import PersonId
from hearts.rules import Rules, Scores, Seat


class ForfeitKind(StrEnum):
    LEFT = "left"
    AWAY = "away"  # A computer covered too many of the person's turns.


@dataclass(frozen=True, slots=True)
class MatchPlacing:
    person: PersonId
    place: int  # The finishing position among people. Tied people share one.
    won: bool = False
    forfeit: ForfeitKind | None = None
    counted: bool = True  # Whether the match counts on the person's profile.
    rated: bool = False
    worth: float = 0  # The rating weight of beating this person, as a fraction of a full match's gain.
    ranked: bool = True  # Whether the place may earn season points.


@dataclass(frozen=True, slots=True)
class MatchResult:
    placings: tuple[MatchPlacing, ...] = ()  # One for each person who was dealt a hand, best first.
    winners: tuple[Seat, ...] = ()  # Includes computers' seats.
    stake: float = 0  # The rating weight of a loss on points, as a fraction of a full match's loss.
    # People who were away and had not voted when the others ended the match early.
    not_asked: tuple[PersonId, ...] = ()
    reordered: bool = False  # Whether a forfeit changed the order that the totals gave.

    def find_placing(self, person: PersonId | None) -> MatchPlacing | None:
        return next((placing for placing in self.placings if placing.person == person), None)

    @property
    def counted_placings(self) -> tuple[MatchPlacing, ...]:
        return tuple(placing for placing in self.placings if placing.counted)

    @property
    def forfeits(self) -> tuple[MatchPlacing, ...]:
        return tuple(placing for placing in self.placings if placing.forfeit)

    @property
    def is_rated(self) -> bool:
        return any(placing.rated for placing in self.placings)

    def is_rated_only_by_forfeit(self, person: PersonId) -> bool:
        """Return whether `person` was rated against those who forfeited, and not on points."""
        placing = self.find_placing(person)
        return bool(placing and placing.rated and not placing.forfeit and not self.stake)


def rank_seats(rules: Rules, totals: Scores, forfeited: Collection[Seat] = ()) -> dict[Seat, int | None]:
    """Return each seat's place, best first, computers included. A `forfeited` seat comes last and has None.

    Partners and tied seats share a place.
    """
    sides = {rules.get_side(seat) for seat in rules.seats if seat not in forfeited}
    order = sorted(rules.seats, key=lambda seat: (seat in forfeited, totals[seat], rules.get_side(seat)))
    return {
        seat: None if seat in forfeited else 1 + sum(totals[side[0]] < totals[seat] for side in sides) for seat in order
    }
