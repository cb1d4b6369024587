"""Every released sample opens without data loss. Never regenerate a released sample, or edit its expected values."""

import json
import zlib

import pytest

from data import matches
from data.connection import open_database
from data.migrations import MIGRATIONS
from data.serialization import serialize_deal, serialize_hand_log_entry
from data.tournaments import store
from tests.release.fingerprints import compute_fingerprints, describe_source
from tests.release.stored import SAMPLES, SAMPLES_DIRECTORY, find_lost_paths, open_sample_copy, query_unmigrated

DERIVED_TABLES = "ratings", "standings"  # An upgrade may recompute these. The leaderboard tests check their contents.
# Their `state` is compared field by field.
JSON_STATE_TABLES = "matches", "panels", "tournaments", "sittings", "seasons"
MOVED_TABLES = {  # By dropped table: the query that returns its rows from its successor.
    "replies": "SELECT event, position, cards FROM computer_replies",
    "tournament_replies": "SELECT cast(substr(event, 12) AS INTEGER), deal, position, cards FROM computer_replies",
}
SCHEMA_SQL = "SELECT name, sql FROM sqlite_master WHERE name != 'stamps' ORDER BY name"


@pytest.fixture(params=SAMPLES, ids=lambda sample: sample.stem)
def sample(request):
    return request.param


@pytest.fixture
async def db(sample, tmp_path):
    async with open_sample_copy(sample, tmp_path) as db:
        yield db


def test_the_comparison_allows_new_fields_and_checks_the_order_of_seats():
    seats = [{"person": 1}, {"person": 2}]
    stored = {"chairs": seats, "invited": [3, 4]}
    assert not [
        *find_lost_paths({"seat_states": [{"person": 1, "new": 0}, {"person": 2}], "invited": [4, 3], "new": 0}, stored)
    ]
    assert [*find_lost_paths({"seat_states": seats[::-1], "invited": [3, 4]}, stored)] == [
        "/chairs/0/person",
        "/chairs/1/person",
    ]
    assert [*find_lost_paths({"seat_states": seats[:1]}, stored)] == ["/chairs", "/invited"]


@pytest.mark.parametrize(
    "metadata_path", sorted(SAMPLES_DIRECTORY.glob("version-*.json")), ids=lambda metadata_path: metadata_path.stem
)
def test_no_released_migration_is_edited(metadata_path):
    released = json.loads(metadata_path.read_text("utf-8"))["migrations"]
    assert [(len(released),)] == query_unmigrated(metadata_path.with_suffix(".sqlite"), "PRAGMA user_version")
    assert compute_fingerprints()[: len(released)] == released


def test_a_migrations_fingerprint_ignores_names_and_docstrings_but_not_behaviour():
    source = "def upgrade(state):\n    return state.pop('page') or 1"
    assert describe_source(
        "def migrate(panel):\n    'Docstring.'\n    return panel.pop('page') or 1"
    ) == describe_source(source)
    for old, new in ("pop", "get"), ("page", "screen"), (" or ", " and "), ("1", "2"):
        assert describe_source(source.replace(old, new)) != describe_source(source)


async def test_its_migrations_still_create_its_tables(sample, tmp_path):
    [(version,)] = query_unmigrated(sample, "PRAGMA user_version")
    async with open_database(tmp_path / "new.db", MIGRATIONS[:version]) as db:
        assert await db.fetch_all(SCHEMA_SQL) == query_unmigrated(sample, SCHEMA_SQL)


async def test_every_table_has_rows_and_all_are_kept(sample, db):
    """New tables and columns are allowed."""
    for (table,) in query_unmigrated(
        sample, "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'stamps'"
    ):
        columns = [name for (name,) in query_unmigrated(sample, f"SELECT name FROM pragma_table_info('{table}')")]
        if table in DERIVED_TABLES:
            columns = ["person"]
        elif table in JSON_STATE_TABLES:
            columns.remove("state")
        elif table == "sqlite_sequence":  # Ids may skip ahead.
            columns.remove("seq")
        query = f"SELECT {', '.join(columns)} FROM {table}"
        assert (
            set() < set(query_unmigrated(sample, query)) <= set(await db.fetch_all(MOVED_TABLES.get(table, query)))
        ), table


async def test_every_deal_seating_and_log_is_read_in_its_order(sample, db):
    hands = query_unmigrated(sample, "SELECT match, number, deal, people, log FROM hands")
    for match, hand_index, deal, seated, compressed_log in hands:
        record = (await matches.load_match_table(db, match)).records[hand_index]
        action_rows = query_unmigrated(sample, f"SELECT entry FROM actions WHERE match = {match} ORDER BY position")
        log = (
            zlib.decompress(compressed_log).decode().splitlines()
            if compressed_log
            else [entry for (entry,) in action_rows]
        )
        assert (serialize_deal(record.hand.dealt_cards), list(record.people)) == (deal, json.loads(seated))
        assert list(map(serialize_hand_log_entry, record.log)) == log


async def test_every_field_of_every_match_is_read_and_written_back(sample, db):
    for match, stored in query_unmigrated(sample, "SELECT id, state FROM matches"):
        table = await matches.load_match_table(db, match)
        await matches.save_match_changes(db, table, table)
        [(written,)] = await db.fetch_all("SELECT state FROM matches WHERE id = ?", match)
        assert not [*find_lost_paths(json.loads(written), json.loads(stored))]


@pytest.mark.parametrize("sample", SAMPLES[1:], ids=lambda sample: sample.stem)  # Version 1 had none.
async def test_every_field_of_every_tournament_and_its_tables_is_read(sample, db):
    for tournament_id, stored in query_unmigrated(sample, "SELECT id, state FROM tournaments"):
        tournament = await store.load_tournament(db, tournament_id)
        tables = query_unmigrated(
            sample, f"SELECT state FROM sittings WHERE tournament = {tournament_id} ORDER BY match"
        )
        actual = [store.METADATA_ADAPTER.dump_json(tournament), *map(store.TABLE_ADAPTER.dump_json, tournament.tables)]
        expected = [stored, *(state for (state,) in tables)]
        assert not [*find_lost_paths([*map(json.loads, actual)], [*map(json.loads, expected)])]
