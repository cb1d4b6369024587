"""Matches that version 1 stored get a result, and ratings are recomputed from them."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from data import matches, privacy, ratings
from data.connection import open_database
from data.migrations import MIGRATIONS
from data.recompute_ratings import recompute_all_ratings
from hearts.result import ForfeitKind
from hearts.table import presence
from hearts.table.state import MatchEndReason
from tests.data.match_driver import MatchDriver
from tests.data.test_outcomes import MONDAY
from tests.release.stored import query_unmigrated

RATING_TABLES = "ratings", "rating_changes", "standings"


@pytest.fixture
async def driver(tmp_path):
    async with open_database(tmp_path / "hearts.db") as db:
        yield MatchDriver(db)


async def fetch_rating_tables(db):
    return {table: sorted(await db.fetch_all(f"SELECT * FROM {table}")) for table in RATING_TABLES}


async def simulate_upgrade(db):
    """Remove the stored results, overwrite the ratings as if another model had computed them, and run the migration."""
    async with db.transaction() as tx:
        tx.execute("UPDATE matches SET state = json_remove(state, '$.result') WHERE json_valid(state)")
        tx.execute("UPDATE rating_changes SET old = 0, new = 0")
        tx.execute("UPDATE ratings SET mu = 50, matches = 20")
        tx.execute("REPLACE INTO standings SELECT person, 1, 'ratings', 1423, 20 FROM ratings")
        await recompute_all_ratings(tx)


async def test_the_upgrade_gives_the_ratings_that_the_same_matches_would_give_today(driver):
    ann, ben, cleo, dev = await driver.create_people(4)
    for people in (ann, ben), (ann, ben, cleo), (ben, ann), (ann, dev), (cleo, ben, ann, dev):
        await driver.start_match(*people)
        await driver.finish_match()
        driver.now += 12 * 86400
    for hands in 0, 1:
        await driver.start_match(ann, ben)
        for _ in range(hands):
            await driver.play_hand()
        await driver.apply_transition(presence.leave_table, ben.id)
        await driver.finish_match()
    await driver.start_match(ann, ben, target=100)
    await driver.finish_match(covered=[ann])
    await privacy.erase_personal_data(driver.db, dev, MONDAY)
    expected = await fetch_rating_tables(driver.db)
    assert [len(expected[table]) for table in RATING_TABLES] == [3, 17, 2]
    await simulate_upgrade(driver.db)
    assert await fetch_rating_tables(driver.db) == expected


async def test_a_corrupt_match_is_rated_by_its_recorded_places(driver):
    await driver.start_match(*await driver.create_people(3))
    await driver.finish_match()
    expected = await fetch_rating_tables(driver.db)
    await driver.db.execute_write("UPDATE matches SET state = 'damaged'")
    await simulate_upgrade(driver.db)
    assert await fetch_rating_tables(driver.db) == expected


async def test_a_match_of_version_1_shows_the_result_that_it_recorded(tmp_path):
    sample = shutil.copy(Path(__file__).parents[1] / "release" / "version-1.sqlite", tmp_path)
    async with open_database(Path(sample)) as db:
        result = (await matches.load_match_table(db, 1)).result
        assert [(placing.person, placing.place, placing.won, placing.forfeit) for placing in result.placings] == [
            (1, 1, False, None),  # A computer won.
            (2, 2, False, None),
            (3, 3, False, ForfeitKind.LEFT),
        ]
        assert {person: change.after for person, change in (await ratings.fetch_rating_changes(db, 1)).items()} == {
            1: 1069,
            2: 963,
            3: 947,
        }


async def test_a_vote_to_end_that_passed_under_version_1_still_applies(driver):
    await driver.start_match(*await driver.create_people(2))
    await matches.save_match_changes(driver.db, driver.table, replace(driver.table, last_hand=True))
    await simulate_upgrade(driver.db)
    driver.table = await matches.load_match_table(driver.db, driver.table.id)
    await driver.play_hand()
    assert (driver.table.end_reason, driver.table.result.not_asked) == (MatchEndReason.AGREED, ())


async def test_a_format_1_match_in_a_format_2_file_has_its_result_stored_by_the_upgrade(tmp_path):
    async def fetch_stored_results(db):
        rows = await db.fetch_all("SELECT json_extract(state, '$.result') AS result FROM matches WHERE result NOT NULL")
        return [[placing["person"] for placing in json.loads(result)["placings"]] for (result,) in rows]

    sample = Path(shutil.copy(Path(__file__).parents[1] / "release" / "version-2.sqlite", tmp_path))
    async with open_database(sample, MIGRATIONS[: query_unmigrated(sample, "PRAGMA user_version")[0][0]]) as db:
        expected = await fetch_stored_results(db)
        await db.execute_write("UPDATE matches SET state = json_remove(state, '$.result')")
    async with open_database(sample) as db:
        assert await fetch_stored_results(db) == expected != []
