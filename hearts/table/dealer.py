"""The source of a table's deals and seat assignments."""

from collections.abc import Sequence
from random import Random

from hearts.hand import Deal, generate_deal
from hearts.record import PersonId
from hearts.rules import Seat
from hearts.table.state import Table


class Dealer:
    """Deals and seats at random. A test can override any method to fix the cards or the seats."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def deal_cards(self, table: Table) -> Deal:
        """Return the cards of the next hand at `table`."""
        return generate_deal(table.rules, self._rng)

    def assign_seats(self, table: Table) -> list[PersonId | None]:
        """Return the occupant of each seat at the first deal, with None for a computer. Partners sit opposite."""
        if not table.partners:
            return self._shuffle_occupants(table.people, table.rules.players)
        partner_side = self._shuffle_occupants(table.partners, 2)
        opposing_side = self._shuffle_occupants([person for person in table.people if person not in table.partners], 2)
        return [partner_side[0], opposing_side[0], partner_side[1], opposing_side[1]]

    def choose_latecomer_seat(self, free_seats: Sequence[Seat]) -> Seat:
        return self._rng.choice(free_seats)

    def _shuffle_occupants(self, people: Sequence[PersonId], seat_count: int) -> list[PersonId | None]:
        return self._rng.sample([*people, *[None] * (seat_count - len(people))], seat_count)
