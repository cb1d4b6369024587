"""Export and deletion cover the schema: every table and column must declare how they handle it."""

import json
import shutil
from datetime import date
from pathlib import Path

import pytest

from bot.features.privacy.export import generate_personal_data_files
from data import people, privacy
from data.connection import open_database
from data.tournaments import store
from hearts.tournament.creation import TournamentConfig, create_tournament
from hearts.tournament.state import TournamentOutcome

NOT_PERSONAL = "nobody's"  # The table holds no personal data.
DERIVED = "derived"  # The table is computed from exported data.
TEMPORARY = "temporary"  # Rows are kept only until their match or day ends.

# By table: the export key that covers it, or the reason that none does; then all of its columns.
TABLES = {
    "actions": (TEMPORARY, "match position entry"),
    "attempts": ("daily_results", "person day match score shared_in"),
    "bulletins": (NOT_PERSONAL, "server channel day sending_since refused"),
    "bulletins_done": (NOT_PERSONAL, "server day"),
    "calendar": (NOT_PERSONAL, "day opens_at closes_at closed extension time_lost"),
    "call_list": ("calls_for_players", "server person called_at"),
    "calls": (NOT_PERSONAL, "server at"),
    "computer_replies": (NOT_PERSONAL, "event deal position cards"),
    "days": (NOT_PERSONAL, "day deal direction seat par line"),
    "entrants": ("tournaments", "arrival tournament person withdrawn ready place total"),
    "former_ids": (DERIVED, "former_id mark"),
    "hand_outcomes": (DERIVED, "person ended_at match number sealed_until kind points clean queen shot suffered"),
    "hands": ("matches", "match number direction deal people log"),
    "lost_deals": (TEMPORARY, "tournament mark progress"),
    "match_outcomes": (DERIVED, "person match ended_at level game place won short helped rated"),
    "matches": ("matches", "id server channel opened_by mode live_at due_at damaged state"),
    "members": ("servers", "person server hidden gone hidden_by"),
    "nicknames": ("nicknames", "person server nickname avatar"),
    "panels": (TEMPORARY, "match person channel message token expires_at state"),
    "people": ("name", "id discord_id name username avatar options preferences"),
    "play_time": (NOT_PERSONAL, "id reading"),
    "posts": (NOT_PERSONAL, "match message kind"),
    "puzzle_attempts": (
        "puzzles",
        "person puzzle serial track answer correct answered_at tries solved selection first_correct first_answered_at",
    ),
    "rating_changes": (DERIVED, "match person old new"),
    "ratings": ("rating", "person mu sigma matches"),
    "reminders": ("reminder", "person channel hours_before last_day unanswered refused"),
    "reviews": ("reviews", "match number seat mistakes person reviewed_at cost worst"),
    "season_marks": (TEMPORARY, "server mark is_referee"),
    "season_places": ("seasons", "season person place weeks"),
    "seasons": (NOT_PERSONAL, "id server ends_at announced sending_since state"),
    "seats": (TEMPORARY, "match person"),
    "secret": (NOT_PERSONAL, "id secret"),
    "server_outages": (NOT_PERSONAL, "server seconds started_at"),
    "server_zones": (NOT_PERSONAL, "server zone"),
    "servers": (NOT_PERSONAL, "id settings"),
    "sittings": (DERIVED, "match tournament state"),
    "spent": (TEMPORARY, "day mark"),
    "stamps": (NOT_PERSONAL, "id stamp previous"),
    "standings": (DERIVED, "person server board merit detail"),
    "struck": ("servers", "server person day removed_by"),
    "tournament_deals": (NOT_PERSONAL, "tournament number deal line pars"),
    "tournament_posts": (NOT_PERSONAL, "tournament kind message sending_since shown"),
    "tournament_spent": (TEMPORARY, "tournament mark"),
    "tournaments": ("tournaments", "id server host rival series ended_at counts wound_up state"),
    "weeklies": (NOT_PERSONAL, "id server channel schedule last_day changed"),
}

SCHEMA_CHANGE_HELP = """
The schema differs from TABLES in this file. For each new table or column:
1. If it names a person, use our id for them and declare it `REFERENCES people`. Deletion then removes the row.
   Any other identifying data must be erased in data/privacy.py.
2. If it holds personal data, add it to the export (bot/features/privacy/export.py) and in docs/privacy.md.
3. List it in TABLES.
"""


@pytest.fixture
async def db(tmp_path):
    sample = shutil.copy(Path(__file__).parents[1] / "release" / "version-1.sqlite", tmp_path)
    async with open_database(Path(sample)) as db:
        yield db


async def test_every_table_and_column_is_classified(db):
    stored = await db.fetch_all(
        "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
        " WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'"
    )
    listed = {(table, column) for table, (_, columns) in TABLES.items() for column in columns.split()}
    assert set(stored) == listed, SCHEMA_CHANGE_HELP


async def test_every_person_column_has_a_foreign_key_for_deletion(db):
    references = set(await db.fetch_all(privacy.PEOPLE_REFERENCES_SQL))
    person_columns = {(table, "person") for table, (_, columns) in TABLES.items() if "person" in columns.split()}
    assert person_columns <= references, "Declare the column `REFERENCES people`, so that deletion finds it."
    assert [table for table, _ in references if TABLES[table][0] == NOT_PERSONAL] == []


class InlineWorkerPool:
    async def run_job(self, job, priority):
        return job()


async def test_the_export_has_a_section_for_each_table_that_needs_one(db):
    [document] = [
        attachment
        async for attachment in generate_personal_data_files(
            db, InlineWorkerPool(), await people.fetch_person(db, 1), {date(2027, 3, 1)}, 1.9e9
        )
    ]
    export_keys = {export_key for export_key, _ in TABLES.values()} - {NOT_PERSONAL, DERIVED, TEMPORARY}
    assert export_keys <= set(json.loads(document.data))


async def test_deletion_covers_a_table_that_is_added_later(db):
    await db.execute_write("INSERT INTO seasons (id, server, state) VALUES (1, 1, '')")
    await db.execute_write("INSERT INTO season_places (season, person, place) VALUES (1, 1, 1)")
    await db.execute_write("CREATE TABLE diaries (author INTEGER REFERENCES people, text TEXT)")
    await db.execute_write("INSERT INTO diaries VALUES (1, 'hers'), (2, 'his')")
    async with db.transaction() as tx:
        await store.insert_tournament(
            tx,
            create_tournament(TournamentConfig(), server_id=1, channel_id=1, host=1, now=0).end_tournament(
                TournamentOutcome.CANCELLED, 0
            ),
        )
    await privacy.erase_personal_data(db, await people.fetch_person(db, 1), date(2027, 3, 2))
    assert await db.fetch_all("SELECT text FROM diaries") == [("his",)]
    references = await db.fetch_all(privacy.PEOPLE_REFERENCES_SQL)
    remaining_tables = {
        table for table, column in references if await db.fetch_one(f"SELECT 1 FROM {table} WHERE {column} = 1")
    }
    assert remaining_tables == set(privacy.ANONYMIZED_TABLES)
