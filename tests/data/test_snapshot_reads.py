"""A read of several statements never sees a commit that is made between them."""

import asyncio
import sqlite3
from contextlib import closing
from datetime import date

import pytest

from data import leaderboards, matches, moderation, profiles
from data.connection import open_database
from tests.bot.daily.stub_deals import build_stub_deal
from tests.data.match_driver import SERVER, MatchDriver

MONDAY = date(2027, 3, 1)


@pytest.fixture
async def driver(tmp_path):
    async with open_database(tmp_path / "hearts.db") as db:
        yield MatchDriver(db)


async def assert_snapshot_read(db, monkeypatch, read, *statements):
    """Assert that `read` doesn't see `statements`, which are committed as soon as it has fetched its first rows."""
    before, original_fetch, pending = await read(), db.fetch_all, [statements]

    async def commit_statements(statements):
        async with db.transaction() as tx:
            for statement in statements:
                tx.execute(statement)

    async def fetch_then_commit(sql, *values):
        rows = await original_fetch(sql, *values)
        if rows and pending:
            await asyncio.create_task(commit_statements(pending.pop()))
        return rows

    monkeypatch.setattr(db, "fetch_all", fetch_then_commit)
    assert await read() == before
    assert await read() != before


async def test_a_match_is_read_from_one_snapshot(driver):
    await driver.start_match(*await driver.create_people(1))
    db, match = driver.db, driver.table.id
    before = await matches.load_match_table(db, match)

    def delete_after_first_row(statement):
        if "FROM hands" in statement:
            with closing(sqlite3.connect(db.path)) as other:
                other.executescript("DELETE FROM hands; DELETE FROM seats; DELETE FROM matches")

    await db.run_in_snapshot(lambda sqlite: sqlite.set_trace_callback(delete_after_first_row))
    assert await matches.load_match_table(db, match) == before
    assert await matches.load_match_table(db, match) is None


@pytest.mark.parametrize("read", [leaderboards.fetch_leaderboard_page, leaderboards.fetch_leaderboard_without_scores])
async def test_a_leaderboard_is_read_from_one_snapshot(driver, monkeypatch, read):
    await driver.play_daily_deal(*await driver.create_people(1), build_stub_deal(MONDAY))
    (key,) = await driver.db.fetch_one("SELECT board FROM standings")
    await assert_snapshot_read(driver.db, monkeypatch, lambda: read(driver.db, SERVER, key), "DELETE FROM standings")


async def test_a_profile_is_read_from_one_snapshot(driver, monkeypatch):
    [ann] = await driver.create_people(1)
    await driver.start_match(ann, hands=1)
    await driver.finish_match()
    await assert_snapshot_read(
        driver.db,
        monkeypatch,
        lambda: profiles.fetch_player_profile(driver.db, ann.id, ann.id, driver.now),
        *("DELETE FROM hand_outcomes", "DELETE FROM match_outcomes"),
    )


async def test_a_membership_is_read_from_one_snapshot(driver, monkeypatch):
    [ann] = await driver.create_people(1)
    await driver.play_daily_deal(ann, build_stub_deal(MONDAY))
    await assert_snapshot_read(
        driver.db,
        monkeypatch,
        lambda: moderation.find_member_moderation_state(driver.db, SERVER, ann.id),
        *("UPDATE members SET hidden = 1", f"INSERT INTO struck SELECT server, person, '{MONDAY}', NULL FROM members"),
    )


async def test_another_task_still_reads_its_own_save(driver):
    async def create_and_count_people():
        await driver.create_people(1)
        return await driver.db.fetch_one("SELECT count(*) FROM people")

    async with driver.db.open_snapshot():
        await driver.db.fetch_all("SELECT * FROM people")
        other_task = asyncio.create_task(create_and_count_people())
        await asyncio.wait([other_task], timeout=0.1)
        assert await driver.db.fetch_all("SELECT * FROM people") == []
    assert await other_task == (1,)
