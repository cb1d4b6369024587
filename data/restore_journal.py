"""The restore journal: data deletions, progress in daily deals and tournaments, and what has closed.

The bot writes it to the backup directory, and applies it at every start. These records therefore also survive a
database that is corrupt, or that was manually overwritten with a backup.

It holds the furthest real progress in any copy of the database. The changes that `apply_restore_journal` makes to a
stale copy never count as progress, so restoring an up-to-date copy changes nothing in it.
"""

import hashlib
import sqlite3
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from math import inf
from pathlib import Path
from typing import NamedTuple, Self

from pydantic import TypeAdapter, ValidationError

from data import attempts, backup_directory, calendar, daily_posts, files, lost_deals, matches, people, privacy
from data.database import Database, SqlRow
from data.lost_deals import FINISHED_MOVE_COUNT, TournamentProgress
from data.matches import CorruptMatchError
from data.seasons import seasons
from data.seasons.seasons import SeasonResult
from data.tournaments import posts, store
from data.tournaments.posts import ABANDONED_MESSAGE_ID, TournamentPostKind, TournamentPostState
from hearts.daily.calendar import DailyDealWindow
from hearts.durations import DAY
from hearts.errors import Refusal
from hearts.record import PersonId
from hearts.table import presence
from hearts.table.state import MatchEndReason
from hearts.table.transition import apply_table_event
from hearts.tournament.creation import DEAL_COUNTS
from hearts.tournament.state import TournamentOutcome

# Counted from an own-time tournament's end.
PROGRESS_RETENTION_SECONDS = (backup_directory.MAX_DAILY_BACKUPS + 2) * DAY
_OPEN_ATTEMPTS_SQL = f"""
    SELECT day, discord_id, match, iif(
        due_at IS NULL OR EXISTS (SELECT 1 FROM hands WHERE match = a.match AND log NOT NULL),
        {FINISHED_MOVE_COUNT},
        (SELECT count(*) FROM actions WHERE match = a.match)
    )
    FROM attempts AS a JOIN people ON people.id = person JOIN matches ON matches.id = match
    WHERE day IN (SELECT day FROM days EXCEPT SELECT day FROM calendar WHERE closed) AND discord_id
"""
_ENDED_WITH_RESULT, _ENDED_WITHOUT_RESULT = 1 << 50, 1 << 51
# Each tournament's progress, as a monotonic counter. Dealing or finishing a hand outweighs all of its moves.
_TOURNAMENT_PROGRESS_SQL = f"""
    SELECT id, CASE
        WHEN ended_at IS NULL THEN 0
        WHEN NOT json_valid(state) OR json_extract(state, '$.outcome') = '{TournamentOutcome.PLAY_LOST}' THEN 0
        WHEN EXISTS (SELECT 1 FROM entrants WHERE tournament = id AND place NOT NULL) THEN {_ENDED_WITH_RESULT}
        ELSE {_ENDED_WITHOUT_RESULT}
    END + (
        SELECT coalesce(sum(
            (SELECT 1000 * (count(*) + count(log)) FROM hands WHERE match = s.match)
            + (SELECT count(*) FROM actions WHERE match = s.match)
        ), 0) FROM sittings AS s WHERE tournament = tournaments.id
    )
    FROM tournaments
"""
# Each server's latest finished season. The journal retains earlier ones from when they were the latest.
_SEASON_RESULTS_SQL = """
    SELECT id, json_extract(state, '$.ended_at'), announced, person, weeks
    FROM seasons LEFT JOIN season_places ON season = id
    WHERE id IN (SELECT max(id) FROM seasons WHERE ends_at IS NULL GROUP BY server)
"""
_DELETED_PEOPLE_SQL = "SELECT id FROM people WHERE discord_id IS NULL"


class JournalDayRecord(NamedTuple):
    opens_at: float
    closes_at: float
    closed: bool


@dataclass(frozen=True, slots=True)
class RestoreJournal:
    """The journal's JSON format. The previous release reads it after a downgrade, so only add fields, with defaults."""

    database_id: str  # A hash of the daily secret, which a database shares only with its backups.
    deleted: frozenset[PersonId]  # Internal ids, which identify no Discord user.
    moves: dict[str, dict[str, int]]  # Each attempt's move count, by open day and then by keyed hash.
    days: dict[date, JournalDayRecord]
    tournaments: dict[int, int]  # Progress counters, by tournament id.
    last_id: int
    seasons: dict[int, SeasonResult] = field(default_factory=dict)  # By season id.
    own_time: dict[int, TournamentProgress] = field(default_factory=dict)  # By tournament id.

    def merge(self, later: Self) -> Self:
        """Return the furthest progress of `self` and `later`.

        Drop the entries needed only while a day or a tournament is open.
        """
        deleted = self.deleted | later.deleted
        days = self.days | later.days | {day: day_record for day, day_record in self.days.items() if day_record.closed}
        closed_days = {str(day) for day, day_record in days.items() if day_record.closed}
        moves = {
            day: _merge_by_max_value(self.moves.get(day, {}), later.moves.get(day, {}))
            for day in (self.moves | later.moves).keys() - closed_days
        }
        season_results = self.seasons | later.seasons
        # A restored season table omits people who are missing from the backup.
        for season in self.seasons.keys() & later.seasons.keys():
            first, second = self.seasons[season], later.seasons[season]
            season_results[season] = SeasonResult(
                first.ended_at, first.announced or second.announced, second.weeks | first.weeks
            )
        cutoff = _get_retention_cutoff(day_record.opens_at for day_record in days.values())
        own_time = {
            tournament_id: self.own_time.get(tournament_id, progress).merge(progress, deleted)
            for tournament_id, progress in (self.own_time | later.own_time).items()
            if tournament_id in later.own_time or progress.ends_at > cutoff
        }
        return replace(
            later,
            deleted=deleted,
            moves=moves,
            days=days,
            tournaments=_merge_by_max_value(self.tournaments, later.tournaments),
            last_id=max(self.last_id, later.last_id),
            seasons=season_results,
            own_time=own_time,
        )


_JOURNAL_ADAPTER = TypeAdapter(RestoreJournal)


def build_restore_journal(db: sqlite3.Connection) -> RestoreJournal:
    return _build_journal_from_rows(lambda sql: db.execute(sql).fetchall())


def fetch_database_id(db: sqlite3.Connection) -> str:
    """Return the `database_id` of `db`, in any schema version."""
    return _compute_database_id(next((secret for (secret,) in db.execute("SELECT secret FROM secret").fetchall()), b""))


def fetch_deleted_people(db: sqlite3.Connection) -> frozenset[PersonId]:
    return frozenset(person for (person,) in db.execute(_DELETED_PEOPLE_SQL))


def salvage_restore_journal(db: sqlite3.Connection) -> RestoreJournal:
    """Build a journal from whichever rows of a corrupt `db` are still readable."""

    def fetch_readable_rows(sql: str) -> list[SqlRow]:
        rows = []
        with suppress(sqlite3.Error):
            for row in db.execute(sql):
                rows.append(row)
        return rows

    return _build_journal_from_rows(fetch_readable_rows)


def load_restore_journal(database_path: Path, database_id: str) -> RestoreJournal | None:
    return load_restore_journal_file(backup_directory.get_restore_journal_path(database_path, database_id))


def load_restore_journal_file(journal_path: Path) -> RestoreJournal | None:
    with suppress(OSError, ValidationError):
        return _JOURNAL_ADAPTER.validate_json(journal_path.read_bytes())
    return None


def save_restore_journal(database_path: Path, journal: RestoreJournal) -> None:
    previous = load_restore_journal(database_path, journal.database_id)
    journal = previous.merge(journal) if previous else journal
    if journal != previous:
        if journal.deleted - (previous.deleted if previous else frozenset()):
            backup_directory.create_data_deletion_marker(database_path, backup_directory.get_utc_date())
        journal_path = backup_directory.prepare_backup_file_path(
            database_path, backup_directory.get_restore_journal_path(database_path, journal.database_id).name
        )
        with files.create_staging_path(journal_path) as staging_path:
            staging_path.write_bytes(_JOURNAL_ADAPTER.dump_json(journal))
            files.replace_atomically(staging_path, journal_path)


async def apply_restore_journal(db: Database, journal: RestoreJournal) -> bool:
    """Apply the records of `journal` that `db` lacks. Return whether anyone's data had to be deleted again."""
    db.skip_used_ids(journal.last_id)
    stored_state = await db.run_in_snapshot(build_restore_journal)
    if changed_days := {
        day: DailyDealWindow(*day_record)
        for day, day_record in journal.days.items()
        if stored_state.days.get(day) != day_record
    }:
        await calendar.save_day_windows(db, changed_days)
        await daily_posts.mark_daily_posts_sent_globally(
            db, [day for day, day_record in changed_days.items() if day_record.closed]
        )
    for person in journal.deleted - stored_state.deleted:
        # A person created after this backup gets a blank row, because a later backup may be restored next.
        await db.execute_write("INSERT OR IGNORE INTO people (id, name, username) VALUES (?, '', '')", person)
    for (tournament,) in await db.fetch_all("SELECT id FROM tournaments WHERE ended_at IS NULL"):
        await _reconcile_tournament(db, tournament, stored_state, journal)
    for person in sorted(journal.deleted - stored_state.deleted):
        await _erase_person(db, person)
    for match, person in await db.fetch_all(f"SELECT match, person FROM seats WHERE person IN ({_DELETED_PEOPLE_SQL})"):
        # A version 1 backup has people erased without being removed from their matches.
        await _leave_or_abandon_match(db, match, person)
    for (season,) in await db.fetch_all("SELECT id FROM seasons WHERE NOT announced"):
        if season in journal.seasons:
            await seasons.apply_journaled_season_result(db, season, journal.seasons[season])
    closed_days = {str(day) for day, day_record in stored_state.days.items() if day_record.closed}
    for day, moves in journal.moves.items():
        for attempt_hash, move_count in moves.items():
            if day not in closed_days and move_count > stored_state.moves.get(day, {}).get(attempt_hash, -1):
                await db.replace_row("spent", day=day, mark=bytes.fromhex(attempt_hash), durable=False)
    await _end_used_daily_attempts(db)
    return bool(journal.deleted - stored_state.deleted)


def _build_journal_from_rows(fetch_rows: Callable[[str], list[SqlRow]]) -> RestoreJournal:
    secret = next((secret for (secret,) in fetch_rows("SELECT secret FROM secret")), b"")
    moves: dict[str, dict[str, int]] = {}
    for day, discord_id, _, move_count in fetch_rows(_OPEN_ATTEMPTS_SQL):
        moves.setdefault(day, {})[attempts.compute_daily_attempt_hash(secret, day, discord_id).hex()] = move_count
    for day, attempt_hash in fetch_rows("SELECT day, mark FROM spent"):
        moves.setdefault(day, {}).setdefault(attempt_hash.hex(), 0)  # It proves an attempt, but no particular move.
    days = fetch_rows("SELECT day, opens_at, closes_at, closed FROM calendar")
    season_results: dict[int, SeasonResult] = {}
    for season, ended_at, announced, person, weeks in fetch_rows(_SEASON_RESULTS_SQL):
        result = season_results.setdefault(season, SeasonResult(ended_at, bool(announced), {}))
        if weeks:
            result.weeks[person] = weeks
    return RestoreJournal(
        _compute_database_id(secret),
        frozenset(person for (person,) in fetch_rows(_DELETED_PEOPLE_SQL)),
        moves,
        {
            date.fromisoformat(day): JournalDayRecord(opens_at, closes_at, bool(closed))
            for day, opens_at, closes_at, closed in days
        },
        dict(fetch_rows(_TOURNAMENT_PROGRESS_SQL)),
        max((last_id for (last_id,) in fetch_rows("SELECT seq FROM sqlite_sequence")), default=0),
        season_results,
        lost_deals.fetch_tournament_progress(
            fetch_rows, secret, _get_retention_cutoff(opens_at for _, opens_at, _, _ in days)
        ),
    )


def _get_retention_cutoff(opening_times: Iterable[float]) -> float:
    """Return the retention cutoff.

    It counts back from the latest of `opening_times`, because the system clock may be wrong.
    """
    return max(opening_times, default=0) - PROGRESS_RETENTION_SECONDS


def _merge_by_max_value[K](first: dict[K, int], second: dict[K, int]) -> dict[K, int]:
    return {key: max(value, first.get(key, value)) for key, value in (first | second).items()}


def _compute_database_id(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()[:12] if secret else ""


async def _reconcile_tournament(
    db: Database, tournament: int, stored_state: RestoreJournal, journal: RestoreJournal
) -> None:
    """Reconcile an open tournament with `journal`.

    Recover an own-time tournament's lost deals, cancel any other that lacks play, and replay a recorded ending.
    """
    progress = journal.tournaments.get(tournament, 0) % _ENDED_WITH_RESULT
    ending = journal.tournaments.get(tournament, 0) - progress
    is_complete, ended_at = progress <= stored_state.tournaments[tournament], time.time()
    if (stored := stored_state.own_time.get(tournament)) and (latest := journal.own_time.get(tournament)):
        is_complete = await lost_deals.recover_lost_tournament_deals(db, tournament, stored, latest) or not ending
        ended_at = latest.ends_at
    if is_complete and not ending:
        return
    if has_result := bool(stored) and is_complete and ending == _ENDED_WITH_RESULT:
        await lost_deals.compute_missing_pars(db, tournament, max(DEAL_COUNTS))
    async with db.transaction() as tx:
        before = await store.load_tournament(tx, tournament)
        assert before
        ended_at = min(ended_at, before.closes_at or inf)  # A season counts it in the week of its end.
        store.write_tournament(
            tx,
            before,
            before.end_tournament(TournamentOutcome.FINISHED if has_result else TournamentOutcome.PLAY_LOST, ended_at),
        )
    if has_result:  # The result has already been posted.
        await posts.save_tournament_post_state(
            db, tournament, TournamentPostKind.RESULT, TournamentPostState(ABANDONED_MESSAGE_ID)
        )


async def _erase_person(db: Database, person: PersonId) -> None:
    for match in await matches.fetch_unfinished_matches(db, person):
        await _leave_or_abandon_match(db, match.id, person)
    await privacy.erase_personal_data(db, await people.fetch_person(db, person), date.max)


async def _end_used_daily_attempts(db: Database) -> None:
    """End each unfinished attempt that is recorded as spent. Its player has seen more cards than the backup holds."""
    for day, discord_id, match, move_count in await db.fetch_all(_OPEN_ATTEMPTS_SQL):
        if move_count < FINISHED_MOVE_COUNT:
            [(secret,)] = await db.fetch_all("SELECT secret FROM secret")
            attempt_hash = attempts.compute_daily_attempt_hash(secret, day, discord_id)
            if await db.fetch_one("SELECT 1 FROM spent WHERE day = ? AND mark = ?", day, attempt_hash):
                await _leave_or_abandon_match(db, match, None)
                await db.execute_write("DELETE FROM attempts WHERE day = ? AND match = ? AND score IS NULL", day, match)


async def _leave_or_abandon_match(db: Database, match: int, person: PersonId | None) -> None:
    with suppress(CorruptMatchError, Refusal):
        if table := await matches.load_match_table(db, match):
            if person is not None and table.capabilities.allows_leaving:
                after = apply_table_event(
                    table, lambda table, now: presence.leave_table(table, now, person), table.last_activity_at
                )
            else:
                after = table.end_match(MatchEndReason.ABANDONED)
            await matches.save_match_changes(db, table, after)
