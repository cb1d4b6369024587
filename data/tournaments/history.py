"""The results of finished tournaments. They are stored at the close, and never change."""

from fractions import Fraction
from typing import NamedTuple

from data.database import Database, Transaction
from data.tournaments.store import METADATA_ADAPTER
from hearts.record import PersonId
from hearts.tournament.state import TournamentMetadata


class TournamentPlacing(NamedTuple):
    person: PersonId
    place: int  # Ties share a place.
    total: Fraction


class FinishedTournament(NamedTuple):
    tournament: TournamentMetadata
    placings: tuple[TournamentPlacing, ...]  # Every ranked entrant, best first.


class ChallengeTally(NamedTuple):
    """One person's wins, losses and draws in challenges."""

    won: int = 0
    lost: int = 0
    drawn: int = 0


class PlayerTournamentStats(NamedTuple):
    played: int = 0
    won: int = 0
    podiums: int = 0
    challenges: ChallengeTally = ChallengeTally()


async def fetch_finished_tournaments(
    db: Database | Transaction, server: int, since: float, until: float
) -> list[FinishedTournament]:
    """Return the tournaments of `server` that ended with a result in [`since`, `until`), oldest first.

    Challenges are excluded.
    """
    rows = await db.fetch_all(
        "SELECT state, person, place, total FROM tournaments JOIN entrants ON tournament = id"
        " WHERE server = ? AND ended_at >= ? AND ended_at < ? AND rival IS NULL AND place NOT NULL"
        " ORDER BY ended_at, id, place, arrival",
        *(server, since, until),
    )
    placings_by_state: dict[str, list[TournamentPlacing]] = {}
    for state, person, place, total in rows:
        placings_by_state.setdefault(state, []).append(TournamentPlacing(person, place, Fraction(total)))
    return [
        FinishedTournament(METADATA_ADAPTER.validate_json(state), tuple(placings))
        for state, placings in placings_by_state.items()
    ]


async def fetch_challenge_tally(
    db: Database, person: PersonId, opponent: PersonId | None = None, until: float | None = None
) -> ChallengeTally:
    """Return `person`'s tally against `opponent`, or everyone if None, in all servers.

    Challenges that ended after `until` are excluded.
    """
    [counts] = await db.fetch_all(
        # A challenge's loser has no place if they finished no deal.
        "SELECT total(own.place IS 1 AND other.place IS NOT 1), total(other.place IS 1 AND own.place IS NOT 1),"
        " total(own.place IS other.place)"
        " FROM entrants AS own JOIN tournaments ON id = own.tournament"
        " JOIN entrants AS other ON other.tournament = id AND other.person != own.person"
        " WHERE own.person = ? AND rival NOT NULL AND counts AND other.person = coalesce(?, other.person)"
        " AND ended_at <= coalesce(?, ended_at)",
        *(person, opponent, until),
    )
    return ChallengeTally(*map(int, counts))


async def fetch_player_tournament_stats(db: Database, person: PersonId) -> PlayerTournamentStats:
    [(played, won, podiums)] = await db.fetch_all(
        "SELECT count(*), total(place = 1), total(place <= 3) FROM entrants JOIN tournaments ON id = tournament"
        " WHERE person = ? AND rival IS NULL AND counts AND place NOT NULL",
        person,
    )
    return PlayerTournamentStats(played, int(won), int(podiums), await fetch_challenge_tally(db, person))
