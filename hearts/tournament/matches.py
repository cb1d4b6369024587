"""The matches format: the first match seeds the second, and the second determines the final order."""

from typing import NamedTuple

from hearts.record import PersonId
from hearts.tournament.state import Tournament


class MatchScore(NamedTuple):
    """One person's result in one match."""

    round_index: int
    table_index: int  # In the second round, table 0 is the final.
    place: int  # The finishing position among the people at that table.
    total: int
    is_forfeit: bool


def get_match_scores(tournament: Tournament, person: PersonId) -> tuple[MatchScore, ...]:
    """Return a `MatchScore` for each finished match in which `person` was seated."""
    match_scores = []
    for table in tournament.get_person_tables(person):
        if own_result := next((result for result in table.results if result.person == person), None):
            ahead_count = sum(
                (other.forfeit, other.total) < (own_result.forfeit, own_result.total) for other in table.results
            )
            table_index = tournament.get_round_tables(table.round).index(table)
            match_scores.append(
                MatchScore(table.round, table_index, 1 + ahead_count, own_result.total, own_result.forfeit)
            )
    return tuple(match_scores)


def get_entrant_seeding_key(tournament: Tournament, person: PersonId) -> tuple[int, ...]:
    """Return the sort key of `person` after the first match: place, then total, with a forfeit last."""
    return get_entrant_ranking_key(get_match_scores(tournament, person), round_count=1)


def get_entrant_ranking_key(match_scores: tuple[MatchScore, ...], round_count: int) -> tuple[int, ...]:
    """Return a person's sort key after `round_count` rounds. A missed match counts as a forfeit."""
    played = match_scores[:round_count]
    if len(played) < round_count or any(match_score.is_forfeit for match_score in played):
        return (1,)
    last = played[-1]
    return (0, last.table_index, last.place) if last.round_index else (0, last.place, last.total)
