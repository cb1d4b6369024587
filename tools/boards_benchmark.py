"""Time the leaderboard and profile queries against a million stored hands and 50,000 players.

python -m tools.boards_benchmark

The data is a worst case: every player is in one server and has played on all seven days of the week, and the profile
belongs to a player with 20,000 hands and three years of daily deals. Rows are bulk-inserted.
"""

import asyncio
import sqlite3
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from datetime import date
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from data import attempts, leaderboards, profiles, standings
from data.connection import open_database
from data.database import Database
from hearts.daily.calendar import ONE_DAY
from hearts.leaderboards import Leaderboard, get_week_start

HAND_COUNT, PLAYER_COUNT, HEAVY_USER_HAND_COUNT, HEAVY_USER_DAY_COUNT = 1_000_000, 50_000, 20_000, 1095
SERVER_ID, HEAVY_USER_ID, TODAY = 1, 1, date(2027, 6, 20)  # `TODAY` is a Sunday.
TARGET_MS, RUN_COUNT = 50, 7
# These leaderboards are recomputed for each viewer.
RECOMPUTED_LABEL, RECOMPUTED_TARGET_MS = "before playing today", 500

POPULATE_SQL = f"""
    CREATE TEMP TABLE n AS
        WITH RECURSIVE up(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM up LIMIT {HAND_COUNT}) SELECT i FROM up;
    INSERT INTO people (discord_id, name, username) SELECT i + 1, 'P' || i, 'p' || i FROM n WHERE i < {PLAYER_COUNT};
    INSERT INTO members (person, server) SELECT id, {SERVER_ID} FROM people;
    INSERT INTO ratings SELECT id, 20 + id % 13, 5, 9 FROM people;

    -- Each match has ten hands and two people. The heavy user is in the lowest-numbered matches.
    CREATE TEMP TABLE sat AS SELECT i AS match, side,
        iif(side = 0 AND i < {HEAVY_USER_HAND_COUNT // 10}, {HEAVY_USER_ID},
            2 + (i * 7919 + side * 31) % {PLAYER_COUNT - 1}) AS person
        FROM n, (SELECT 0 AS side UNION SELECT 1) WHERE i < {HAND_COUNT // 10};
    INSERT INTO matches (id, server, channel, opened_by, mode, state)
        SELECT match, {SERVER_ID}, 1, person, 'rated', hex(zeroblob(400)) FROM sat WHERE side = 0;
    INSERT INTO hands SELECT i / 10, i % 10, 'left', hex(zeroblob(78)), '[1,2,null,null]', zeroblob(350) FROM n;
    INSERT INTO match_outcomes
        SELECT person, match, match, 'standard', 'classic', 1 + (match + side) % 2, match % 4 = side, 0, 0, 1 FROM sat;
    INSERT INTO hand_outcomes
        SELECT person, match * 10 + i, match, i, 0, iif(i = 9, 'helped', 'own'), abs(random()) % 14, i = 1, i = 2, 0, 0
        FROM sat, (SELECT i FROM n WHERE i < 10) ORDER BY person;

    INSERT INTO days SELECT date('{TODAY}', -i || ' days'), '', 'left', 0, 6, ''
        FROM n WHERE i < {HEAVY_USER_DAY_COUNT};
    INSERT INTO attempts
        SELECT id, day, 0, abs(random()) % 27, NULL FROM people, days
        WHERE day >= '{get_week_start(TODAY)}' AND id != {HEAVY_USER_ID};
    INSERT INTO attempts SELECT {HEAVY_USER_ID}, day, 0, 26, NULL FROM days;
"""


def populate_database(path: Path) -> None:
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(f"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; {POPULATE_SQL}")
        for key in {*(board.get_key(TODAY) for board in Leaderboard), Leaderboard.STREAKS.get_key(TODAY - ONE_DAY)}:
            detail = "1 + id % 3" if key.startswith("day") else 7
            select_sql = (
                f"SELECT id, {SERVER_ID}, ?, iif(id = {HEAVY_USER_ID}, -26, abs(random()) % 27), {detail} FROM people"
            )
            db.execute(f"INSERT INTO standings {select_sql}", (key,))


async def refresh_heavy_user_standings(db: Database) -> None:
    async with db.transaction() as tx:
        await standings.rebuild_leaderboard_standings(tx, HEAVY_USER_ID)


def build_benchmark_cases(db: Database) -> dict[str, Callable[[], Awaitable[object]]]:
    """Return the queries to time, by label. The viewer is in last place, whose row is the slowest to rank."""
    today_key = Leaderboard.TODAY.get_key(TODAY)
    return {
        **{
            f"{board}, first page": partial(
                leaderboards.fetch_leaderboard_page, db, SERVER_ID, board.get_key(TODAY), 0, HEAVY_USER_ID
            )
            for board in Leaderboard
        },
        **{
            f"{board}, {RECOMPUTED_LABEL}": partial(
                leaderboards.fetch_stars_page_excluding_days, db, SERVER_ID, board, [TODAY], 0, HEAVY_USER_ID
            )
            for board in (Leaderboard.WEEK, Leaderboard.MONTH, Leaderboard.ALL)
        },
        "streaks, while yesterday is open": partial(
            leaderboards.fetch_grace_period_streaks_page, db, SERVER_ID, TODAY, 0, HEAVY_USER_ID
        ),
        "today, last page": partial(
            leaderboards.fetch_leaderboard_page, db, SERVER_ID, today_key, PLAYER_COUNT, HEAVY_USER_ID
        ),
        "today, who has played": partial(leaderboards.fetch_leaderboard_without_scores, db, SERVER_ID, today_key, 0),
        "today, who has played, last page": partial(
            leaderboards.fetch_leaderboard_without_scores, db, SERVER_ID, today_key, PLAYER_COUNT
        ),
        "the field's chart": partial(attempts.fetch_daily_score_histogram, db, TODAY),
        "the day's winner": partial(leaderboards.fetch_daily_deal_winners, db, SERVER_ID, TODAY),
        "the day's winner, in a server with none": partial(
            leaderboards.fetch_daily_deal_winners, db, SERVER_ID + 1, TODAY
        ),
        "an ordinary profile": partial(profiles.fetch_player_profile, db, 2, 2, time.time()),
        "the heavy user's profile": partial(
            profiles.fetch_player_profile, db, HEAVY_USER_ID, HEAVY_USER_ID, time.time()
        ),
        "writing the heavy user's rows": partial(refresh_heavy_user_standings, db),
    }


async def main() -> int:
    with TemporaryDirectory() as directory:
        path, is_too_slow = Path(directory, "hearts.db"), False
        async with open_database(path):
            pass
        populate_database(path)
        async with open_database(path) as db:
            [(hand_count, player_count)] = await db.fetch_all(
                "SELECT (SELECT count(*) FROM hands), count(*) FROM people"
            )
            print(
                f"{hand_count:,} hands, {player_count:,} players, {path.stat().st_size >> 20} MB. "
                f"CPU ms, of {RUN_COUNT} runs:"
            )
            for name, query in build_benchmark_cases(db).items():
                durations_ms = []
                for _ in range(RUN_COUNT):
                    start_time = time.process_time()
                    await query()
                    durations_ms.append(1000 * (time.process_time() - start_time))
                print(f"{name:42} median {median(durations_ms):5.1f}   max {max(durations_ms):5.1f}")
                is_too_slow |= median(durations_ms) >= (RECOMPUTED_TARGET_MS if RECOMPUTED_LABEL in name else TARGET_MS)
    return is_too_slow


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
