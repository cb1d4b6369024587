"""Find and erase the data stored about a person."""

from datetime import date
from sqlite3 import Connection

from data import attempts, former_ids
from data.database import Database
from data.modes import build_match_mode_sql_condition
from data.people import Person
from data.seasons import seasons
from data.tournaments import participation
from hearts.record import PersonId

# Every row that refers to a person is deleted with them, except in these tables. Other people's places, head-to-head
# records and unfinished matches depend on those rows, so they are kept, anonymized.
ANONYMIZED_TABLES = "attempts", "entrants", "match_outcomes", "season_places", "seats"
PEOPLE_REFERENCES_SQL = """
    SELECT name, "from" FROM sqlite_master, pragma_foreign_key_list(name) WHERE type = 'table' AND "table" = 'people'
"""
_ERASING_UPDATES = {
    "attempts": "shared_in = NULL WHERE person = ?",
    # A direct message's channel id identifies its recipient. Format 1 stores it under `place`.
    "matches": "channel = 0, state = iif(json_valid(state),"
    " json_replace(state, '$.venue.channel', 0, '$.place.channel', 0), '') WHERE opened_by = ? AND server IS NULL",
    "tournaments": "state = json_replace(state, '$.name', '') WHERE host = ?",
    "people": "discord_id = NULL, name = '', username = '', avatar = NULL, options = '{}', preferences = '{}'"
    " WHERE id = ?",
}


async def fetch_played_match_ids(db: Database, person: PersonId) -> list[int]:
    """Return the ids of the matches in which `person` was dealt a hand that was played to its end, oldest first."""
    # These modes store no outcome.
    uncounted_sql = build_match_mode_sql_condition(lambda allows: not (allows.records_statistics or allows.is_face_up))
    rows = await db.fetch_all(
        "SELECT match FROM hand_outcomes WHERE person = ?1 UNION SELECT id FROM matches WHERE opened_by = ?1"
        f" AND {uncounted_sql} AND EXISTS (SELECT 1 FROM hands WHERE match = id AND log NOT NULL) ORDER BY 1",
        person,
    )
    return [match for (match,) in rows]


async def fetch_member_servers(db: Database, person: PersonId) -> list[int]:
    return [server for (server,) in await db.fetch_all("SELECT server FROM members WHERE person = ?", person)]


async def erase_personal_data(db: Database, person: Person, today: date) -> None:
    """Delete `person`'s data.

    Hands refer to people by internal id, so they are anonymous once the `people` row is blank.
    """
    async with db.transaction() as tx:
        await attempts.record_used_daily_attempts(tx, person, since=today)
        await participation.erase_tournament_participation(tx, person)
        await former_ids.erase_former_person_ids(tx, person.id, person.discord_id)
        await seasons.preserve_restrictions(tx, person.id)
        for statement in await tx.run_in_snapshot(list_erase_person_statements):
            tx.execute(statement, person.id)
    await db.purge_deleted_rows()


def list_erase_person_statements(db: Connection) -> list[str]:
    """Return the SQL statements that erase one person from `db`, in any schema version. Each takes the person's id."""
    tables = {table for (table,) in db.execute("SELECT name FROM sqlite_master")}
    references = db.execute(PEOPLE_REFERENCES_SQL).fetchall()
    return [
        *(f"DELETE FROM {table} WHERE {column} = ?" for table, column in references if table not in ANONYMIZED_TABLES),
        *(f"UPDATE {table} SET {update}" for table, update in _ERASING_UPDATES.items() if table in tables),
    ]
