"""Load tournaments, and store their changes."""

from dataclasses import fields, replace

from pydantic import TypeAdapter

from data import replies
from data.database import Database, Transaction
from data.tournaments import deals
from hearts.record import PersonId
from hearts.tournament.standings import compute_tournament_standings, is_tournament_result_counted
from hearts.tournament.state import Entrant, Tournament, TournamentMetadata, TournamentTable

METADATA_ADAPTER, TABLE_ADAPTER = TypeAdapter(TournamentMetadata), TypeAdapter(TournamentTable)


async def insert_tournament(tx: Transaction, tournament: Tournament) -> Tournament:
    """Insert a new `tournament`, and return it with its id set."""
    [(tournament_id,)] = await tx.fetch_all(
        "INSERT INTO tournaments (server, host, rival, series, state) VALUES (?, ?, ?, ?, '') RETURNING id",
        *(tournament.server, tournament.host, tournament.opponent, tournament.series),
    )
    tournament = replace(tournament, id=tournament_id)
    write_tournament(tx, replace(tournament, entrants=()), tournament)
    return tournament


async def load_tournament(db: Database | Transaction, tournament: int) -> Tournament | None:
    """Return the tournament, or None.

    One statement reads all the state that changes together, so the result is consistent.
    """
    rows = await db.fetch_all(
        "SELECT 0, 0, state, 0, 0 FROM tournaments WHERE id = ?1"
        " UNION ALL SELECT 1, arrival, person, withdrawn, ready FROM entrants WHERE tournament = ?1"
        " UNION ALL SELECT 2, match, state, 0, 0 FROM sittings WHERE tournament = ?1 ORDER BY 1, 2",
        tournament,
    )
    if not rows:
        return None
    metadata = METADATA_ADAPTER.validate_json(rows[0][2])
    return Tournament(
        **{field.name: getattr(metadata, field.name) for field in fields(metadata)},
        entrants=tuple(Entrant(row[2], bool(row[3]), bool(row[4])) for row in rows if row[0] == 1),
        tables=tuple(TABLE_ADAPTER.validate_json(row[2]) for row in rows if row[0] == 2),
        pars=await deals.fetch_par_scores(db, tournament),
    )


def write_tournament(tx: Transaction, before: Tournament, after: Tournament) -> None:
    """Write the changes from `before` to `after`, except its table records, which are written with their matches."""
    tx.execute(
        "UPDATE tournaments SET ended_at = ?, counts = ?, state = ? WHERE id = ?",
        *(after.ended_at, is_tournament_result_counted(after), METADATA_ADAPTER.dump_json(after).decode(), after.id),
    )
    for person in set(before.people) - set(after.people):
        tx.execute("DELETE FROM entrants WHERE tournament = ? AND person = ?", after.id, person)
    for entrant in after.entrants:
        if entrant not in before.entrants:
            tx.execute(
                "INSERT INTO entrants (tournament, person, withdrawn, ready) VALUES (?, ?, ?, ?)"
                " ON CONFLICT DO UPDATE SET withdrawn = excluded.withdrawn, ready = excluded.ready",
                *(after.id, *entrant),
            )
    if after.over and not before.over:
        for row in (row for row in compute_tournament_standings(after) if row.place):
            tx.execute(
                "UPDATE entrants SET place = ?, total = ? WHERE tournament = ? AND person = ?",
                *(row.place, str(row.total), after.id, row.person),
            )


async def fetch_active_tournament_ids(db: Database) -> list[int]:
    """Return the ids of the tournaments that are open, or have tables to unseal or a post to send."""
    return [tournament_id for (tournament_id,) in await db.fetch_all("SELECT id FROM tournaments WHERE NOT wound_up")]


async def mark_tournament_finalized(db: Database, tournament: int) -> None:
    """Mark `tournament` as finalized, and delete the data that only kept it fair.

    That is its lost deals, spent entries and replies.
    """
    async with db.transaction() as tx:
        tx.execute("UPDATE tournaments SET wound_up = 1 WHERE id = ?", tournament)
        tx.execute("DELETE FROM lost_deals WHERE tournament = ?", tournament)
        tx.execute("DELETE FROM tournament_spent WHERE tournament = ?", tournament)
        replies.delete_tournament_computer_moves(tx, tournament)


async def fetch_recent_tournaments(db: Database | Transaction, server: int, since: float) -> list[TournamentMetadata]:
    """Return the tournaments of `server` that are open or ended after `since`, oldest first."""
    rows = await db.fetch_all(
        "SELECT state FROM tournaments WHERE server = ? AND (ended_at IS NULL OR ended_at > ?) ORDER BY id",
        *(server, since),
    )
    return [METADATA_ADAPTER.validate_json(state) for (state,) in rows]


async def fetch_barred_tournament_ids(tx: Transaction, person: PersonId) -> list[int]:
    """Return the ids of the open tournaments that `person` was removed from or has refereed."""
    rows = await tx.fetch_all(
        "SELECT id FROM tournaments WHERE NOT wound_up AND ended_at IS NULL AND ? IN"
        " (SELECT json_extract(value, '$[0]') FROM json_each(state, '$.removals')"
        " UNION SELECT value FROM json_each(state, '$.referees'))",
        person,
    )
    return [tournament_id for (tournament_id,) in rows]


async def fetch_person_tournament_ids(db: Database | Transaction, person: PersonId) -> list[int]:
    """Return the ids of the tournaments that `person` has entered or hosted, oldest first."""
    rows = await db.fetch_all(
        "SELECT tournament FROM entrants WHERE person = ?1 UNION SELECT id FROM tournaments WHERE host = ?1 ORDER BY 1",
        person,
    )
    return [tournament_id for (tournament_id,) in rows]
