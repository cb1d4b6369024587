"""Start the next round of a live tournament."""

from dataclasses import replace
from random import Random

from hearts.tournament import matches, seating
from hearts.tournament.state import Tournament, TournamentFormat, TournamentOutcome, TournamentTable

MIN_ENTRANTS = 2


def start_next_round(tournament: Tournament, now: float, rng: Random) -> Tournament:
    """Seat every active entrant. If there is none, end the tournament on the rounds already played."""
    people = tournament.active_people
    if not tournament.has_started and len(people) < MIN_ENTRANTS:
        return tournament.end_tournament(TournamentOutcome.TOO_FEW, now)
    if not people:
        return tournament.end_tournament(TournamentOutcome.FINISHED, now)
    if tournament.format == TournamentFormat.MATCHES and tournament.has_started:
        shuffled_people = rng.sample(people, len(people))
        seatings = seating.build_seatings_in_order(
            sorted(shuffled_people, key=lambda person: matches.get_entrant_seeding_key(tournament, person)), rng
        )
    else:
        seatings = seating.build_seatings_avoiding_repeats(people, (table.people for table in tournament.tables), rng)
    return replace(
        tournament,
        tables=(
            *tournament.tables,
            *(TournamentTable(tournament.started_round_count, occupants) for occupants in seatings),
        ),
        entrants=tuple(entrant._replace(ready=False) for entrant in tournament.entrants),
        next_round_at=None,
        check_ins=(),
    )
