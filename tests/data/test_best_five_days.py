"""A week counts each person's best five days, in new standings and in those that version 1 stored."""

import sqlite3
from contextlib import closing
from datetime import date
from itertools import combinations
from random import Random

import pytest

from data import leaderboards, moderation, people, standings
from data.connection import open_database
from data.migrations import MIGRATIONS
from hearts.daily.calendar import ONE_DAY
from hearts.daily.scoring import compute_daily_stars
from hearts.leaderboards import Leaderboard

MONDAY, PAR, SERVER, OTHER_SERVER = date(2027, 3, 1), 6, 1, 2
WEEK = [MONDAY + offset * ONE_DAY for offset in range(7)]
WEEK_KEY = Leaderboard.WEEK.get_key(MONDAY)


def generate_scores(person):
    """Return `person`'s scores by day. Person 1 plays every day, and the others miss some.

    Everyone plays on the Sunday before the week and the Monday after it.
    """
    rng = Random(person)
    days = [MONDAY - ONE_DAY, *(day for day in WEEK if person == 1 or rng.random() < 0.85), MONDAY + 7 * ONE_DAY]
    return {day: rng.choice([PAR - 1, PAR, PAR + 1]) for day in days}


def compute_expected_stars(excluded_days=(), removed_results=()):
    def sum_best_five(person):
        days = [
            day
            for day in WEEK
            if day in generate_scores(person) and day not in excluded_days and (person, day) not in removed_results
        ]
        return sum(sorted((compute_daily_stars(generate_scores(person)[day], PAR) for day in days), reverse=True)[:5])

    return {person: sum_best_five(person) for person in range(1, 9)}


async def populate_database(db):
    for person in range(1, 9):
        await people.upsert_person(db, 100 + person, f"P{person}", f"p{person}", None)
    async with db.transaction() as tx:
        tx.execute("INSERT INTO matches (id, channel, opened_by, mode, state) VALUES (1, 1, 1, 'daily', '')")
        for day in MONDAY - ONE_DAY, *WEEK, MONDAY + 7 * ONE_DAY:
            tx.insert_row("days", day=str(day), deal="", direction="left", seat=0, par=PAR, line="")
        for person in range(1, 9):
            for day, score in generate_scores(person).items():
                tx.insert_row("attempts", person=person, day=str(day), match=1, score=score)
            for server in SERVER, OTHER_SERVER:
                tx.insert_row("members", person=person, server=server)


def get_merits(page):
    return {record.person.id: record.merit for record in page.records}


BEST_DAY = min(WEEK, key=generate_scores(1).get)


@pytest.mark.parametrize("removed_results", [(), ((1, BEST_DAY),)], ids=["all counted", "one taken off"])
async def test_excluding_an_open_deal_lets_a_dropped_day_count(tmp_path, removed_results):
    async with open_database(tmp_path / "hearts.db") as db:
        await populate_database(db)
        await db.execute_write("DELETE FROM attempts WHERE day > ?", str(WEEK[-1]))
        async with db.transaction() as tx:
            for person in range(1, 9):
                await standings.rebuild_leaderboard_standings(tx, person)
        for person, day in removed_results:
            await moderation.set_daily_result_removed(db, SERVER, person, day, True)
        assert get_merits(await leaderboards.fetch_leaderboard_page(db, SERVER, WEEK_KEY)) == compute_expected_stars(
            removed_results=removed_results
        )
        for days in *combinations(WEEK[-2:], 1), WEEK[-2:]:
            page = await leaderboards.fetch_stars_page_excluding_days(db, SERVER, Leaderboard.WEEK, days, 0, 1)
            assert get_merits(page) == compute_expected_stars(days, removed_results)


async def test_the_upgrade_recounts_the_weeks_that_version_1_stored_and_no_other_board(tmp_path):
    path = tmp_path / "hearts.db"
    async with open_database(path, MIGRATIONS[:1]) as db:
        await populate_database(db)
    with closing(sqlite3.connect(path)) as sqlite, sqlite:
        sqlite.execute("INSERT INTO struck VALUES (?, 1, ?)", (SERVER, str(BEST_DAY)))
        for server in SERVER, OTHER_SERVER:
            for person in range(1, 9):
                days = [
                    day for day in WEEK if day in generate_scores(person) and (server, person, day) != (1, 1, BEST_DAY)
                ]
                total = sum(compute_daily_stars(generate_scores(person)[day], PAR) for day in days)
                for board in WEEK_KEY, "all":
                    row = person, server, board, total, len(days)
                    sqlite.execute("INSERT INTO standings VALUES (?, ?, ?, ?, ?)", row)
        before = sqlite.execute("SELECT * FROM standings WHERE board = 'all'").fetchall()
    async with open_database(path) as db:
        assert get_merits(await leaderboards.fetch_leaderboard_page(db, SERVER, WEEK_KEY)) == compute_expected_stars(
            removed_results=[(1, BEST_DAY)]
        )
        assert (
            get_merits(await leaderboards.fetch_leaderboard_page(db, OTHER_SERVER, WEEK_KEY))
            == compute_expected_stars()
        )
        assert await db.fetch_all("SELECT * FROM standings WHERE board = 'all'") == before
        assert {row[0]: row[3] for row in before if row[1] == OTHER_SERVER} != compute_expected_stars()
