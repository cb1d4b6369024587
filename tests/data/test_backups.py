"""A running bot's maintenance of its files, and restoring backups."""

import asyncio
import os
import shutil
import sqlite3
import threading
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import pytest

from bot.features.privacy.screens import POLICY
from data import attempts, backup_directory, calendar, database, days, maintenance, matches, people, privacy
from data.backup import create_backup
from data.connection import open_database
from data.database import StorageError
from data.restore import restore_backup
from hearts.daily.calendar import DailyDealWindow
from hearts.errors import Refusal
from hearts.table.mode import TableMode
from tests.bot.daily.stub_deals import build_stub_deal
from tests.data.file_faults import copy_as_if_killed, corrupt_table, create_people, load_people_names, read_all_files
from tests.data.match_driver import MatchDriver
from tools.load.process import wait_until

MONDAY, DAY = date(2027, 3, 1), timedelta(days=1)
VERSION_1_SAMPLE = Path(__file__).parents[1] / "release" / "version-1.sqlite"


@pytest.fixture(autouse=True)
def fast_maintenance(monkeypatch):
    monkeypatch.setattr(maintenance, "HEALTH_CHECK_INTERVAL_SECONDS", 0.01)
    monkeypatch.setattr(backup_directory, "get_utc_date", lambda: MONDAY)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "hearts.db"


@pytest.fixture
def backups_directory(tmp_path):
    return tmp_path / "hearts-backups"


@pytest.fixture
def backup_path(tmp_path):
    return tmp_path / "copy.db"


@asynccontextmanager
async def open_maintained_database(path):
    """Yield the database as the bot opens it, after the day's backup and first checkpoint.

    `db.job` is its maintenance task.
    """
    async with maintenance.open_database_with_restore_journal(path) as db:
        db.job = asyncio.create_task(maintenance.run_database_maintenance(db))
        await wait_until(
            lambda: (
                backup_directory.find_latest_daily_backup(path)
                and any(backup_directory.get_backup_directory(path).glob("*.json"))
            )
        )
        await wait_until(lambda: not db.is_checkpoint_pending)  # The backup may have deferred the checkpoint.
        try:
            yield db
        finally:
            db.job.cancel()
            with suppress(asyncio.CancelledError, StorageError):
                await db.job


def find_files_containing(directory, name):
    return [file.name for file, content in read_all_files(directory).items() if name.encode() in content]


async def test_the_main_file_catches_up_with_the_wal_within_a_minute(path, monkeypatch):
    assert maintenance.CHECKPOINT_INTERVAL_SECONDS < 60
    monkeypatch.setattr(maintenance, "CHECKPOINT_INTERVAL_SECONDS", 0.05)
    async with open_maintained_database(path) as db:
        await create_people(db, "Ann")
        await wait_until(lambda: not Path(f"{path}-wal").stat().st_size)
        main_file_copy = copy_as_if_killed(path, path.parent / "alone", [""])
    assert await load_people_names(main_file_copy) == ["Ann"]


async def test_a_deletion_blocked_by_another_process_is_logged_and_completes_after_its_read(path, caplog, monkeypatch):
    monkeypatch.setattr(maintenance, "BLOCKED_WARNING_SECONDS", 0.02)
    async with open_maintained_database(path) as db:
        [person] = await create_people(db, "Zebedee")
        with sqlite3.connect(path) as other:
            other.executescript("BEGIN; SELECT * FROM people")
            await privacy.erase_personal_data(db, person, MONDAY)
            await wait_until(lambda: "Close any other program" in caplog.text)
        other.close()
        await wait_until(lambda: not Path(f"{path}-wal").stat().st_size)
        assert b"Zebedee" not in path.read_bytes()


async def test_the_last_seven_daily_backups_are_kept_and_a_hosts_own_files_are_ignored(path, backups_directory):
    async with open_database(path) as db:
        for index in range(9):
            await create_people(db, f"P{index}")
            await maintenance.create_daily_backup(db, MONDAY + index * DAY)
            (backups_directory / "2020-01-01-mine.db").touch()
    daily_names = [f"{MONDAY + index * DAY}-daily.db" for index in range(2, 9)]
    assert sorted(file.name for file in backups_directory.iterdir()) == ["2020-01-01-mine.db", *daily_names]
    assert len(await load_people_names(backups_directory / daily_names[0])) == 3


@pytest.mark.parametrize("wrong_day", [date(1970, 1, 1), MONDAY + 400 * DAY])
async def test_long_downtime_or_a_wrong_clock_removes_no_backup(path, backups_directory, wrong_day):
    backup_directory.create_data_deletion_marker(path, MONDAY - 30 * DAY)
    async with open_database(path) as db:
        for day in MONDAY, MONDAY + DAY, wrong_day:
            await maintenance.create_daily_backup(db, day)
    assert {f"{MONDAY}-daily.db", f"{MONDAY + DAY}-daily.db"} <= {file.name for file in backups_directory.iterdir()}


async def test_someone_who_is_deleted_leaves_every_automatic_backup_in_seven_days(path, backups_directory):
    async with open_database(path) as db:
        [person] = await create_people(db, "Zebedee")
        await db.copy_to(backup_directory.prepare_upgrade_backup_path(path, 2))
        await db.copy_to(backup_directory.prepare_replaced_file_path(path))
    async with open_maintained_database(path) as db:
        await privacy.erase_personal_data(db, person, MONDAY)
    async with open_database(path) as db:
        await maintenance.create_daily_backup(db, MONDAY + 6 * DAY)
        assert len(find_files_containing(backups_directory, "Zebedee")) == 3
        await maintenance.create_daily_backup(db, MONDAY + 7 * DAY)
    assert find_files_containing(path.parent, "Zebedee") == []
    assert "automatic backups within 8 days" in POLICY


async def test_a_failed_backup_is_logged_and_writes_continue(path, backups_directory, caplog):
    backups_directory.write_text("A file is in the folder's way.")
    async with maintenance.open_database_with_restore_journal(path) as db:
        await maintenance.create_daily_backup(db, MONDAY)
        await maintenance.checkpoint_and_save_journal(db)
        await create_people(db, "Ann")
    assert "backup couldn't be made" in caplog.text
    assert await load_people_names(path) == ["Ann"]


async def test_a_backup_copied_over_a_running_bot_stops_it_and_stays_intact(path, backup_path):
    async with open_maintained_database(path) as db:
        await create_people(db, "Ann")
        await create_backup(path, backup_path)
        await create_people(db, "Ben")
        shutil.copy(backup_path, path)
        with pytest.raises(StorageError, match="was replaced"):
            await create_people(db, "Cleo")
        with pytest.raises(StorageError, match=r"has stopped.* was replaced"):
            await db.job
    assert await load_people_names(path) == ["Ann"]


async def test_a_backup_copied_over_the_file_while_a_checkpoint_waits_for_a_read_stays_intact(path, backup_path):
    may_copy = threading.Event()
    async with maintenance.open_database_with_restore_journal(path) as db:
        await create_backup(path, backup_path)
        await create_people(db, "Ann")
        read_task = asyncio.create_task(
            db.run_in_snapshot(lambda _: may_copy.wait() and shutil.copy(backup_path, path))
        )
        checkpoint_task = asyncio.create_task(db.checkpoint_wal())
        await asyncio.sleep(0)
        may_copy.set()
        await read_task
        with pytest.raises(StorageError, match="was replaced"):
            await checkpoint_task
    assert path.read_bytes() == backup_path.read_bytes()


async def test_a_backup_copied_over_the_file_as_a_checkpoint_ends_is_detected(path, backup_path, monkeypatch):
    original_checkpoint = database.Database._run_checkpoint

    def checkpoint_then_copy(db, connection):
        original_checkpoint(db, connection)
        shutil.copy(backup_path, path)

    async with maintenance.open_database_with_restore_journal(path) as db:
        await create_backup(path, backup_path)
        await create_people(db, "Ann")
        monkeypatch.setattr(database.Database, "_run_checkpoint", checkpoint_then_copy)
        await db.checkpoint_wal()
        with pytest.raises(StorageError, match="was replaced"):
            await create_people(db, "Ben")


@pytest.mark.skipif(os.name == "nt", reason="Windows won't remove an open file")
@pytest.mark.parametrize("fault", ["moved over", "removed", "log removed"])
async def test_data_is_saved_when_a_running_bots_file_is_replaced_or_removed(
    path, backup_path, backups_directory, fault
):
    async with open_maintained_database(path) as db:
        await create_backup(path, backup_path)
        await create_people(db, "Ann")
        {"moved over": lambda: backup_path.replace(path), "removed": path.unlink}.get(
            fault, Path(f"{path}-wal").unlink
        )()
        with pytest.raises(StorageError, match="has stopped") as exception_info:
            await db.job
    if fault != "log removed":
        saved_path = backups_directory / f"{MONDAY}-set-aside-1.db"
        assert str(saved_path) in str(exception_info.value)
        await restore_backup(path, saved_path)
    assert await load_people_names(path) == ["Ann"]


async def test_touching_the_file_does_not_stop_the_bot(path):
    async with open_maintained_database(path) as db:
        await create_people(db, "Ann")
        os.utime(path, (0, 0))
        await create_people(db, "Ben")
    assert await load_people_names(path) == ["Ann", "Ben"]


async def test_corruption_found_at_runtime_stops_the_bot_and_names_the_backup(path, backups_directory):
    async with open_maintained_database(path) as db:
        with sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True) as other:
            [(page,)] = other.execute("SELECT rootpage FROM sqlite_master WHERE name = 'hands'")
        with path.open("r+b") as file:
            file.seek((page - 1) * 4096)
            file.write(b"\xff" * 4096)
        with pytest.raises(StorageError, match="is damaged"):
            await db.fetch_all("SELECT * FROM hands")
        with pytest.raises(StorageError, match=f"is damaged.*hearts restore.*{MONDAY}-daily.db"):
            await db.job


async def test_a_new_database_next_to_old_backups_logs_how_to_restore(path, caplog):
    async with open_maintained_database(path):
        pass
    path.unlink()
    assert await load_people_names(path) == []
    assert "hearts restore" in caplog.text


async def test_restore_sets_aside_the_existing_files_and_leaves_the_backup_unchanged(path, backup_path):
    async with open_database(path) as db:
        await days.get_or_create_daily_deal_secret(db)
        await create_people(db, "Ann")
        await create_backup(path, backup_path)
        await create_people(db, "Ben")
        killed = copy_as_if_killed(path, path.parent / "killed")
    before = backup_path.read_bytes()
    restored = await restore_backup(killed, backup_path)
    assert await load_people_names(killed) == ["Ann"]
    assert backup_path.read_bytes() == before
    await restore_backup(killed, restored.set_aside_path)
    assert await load_people_names(killed) == ["Ann", "Ben"]


@pytest.mark.parametrize(
    ("name", "reason"),
    [("hearts.db", "live database"), ("nothing.db", "doesn't exist"), (".", "isn't a file"), ("copy.db", "is damaged")],
)
async def test_restore_refuses_a_bad_backup_and_changes_nothing(path, backup_path, name, reason):
    await load_people_names(path)
    await create_backup(path, backup_path)
    corrupt_table(backup_path, "hands")
    before = read_all_files(path.parent)
    with pytest.raises(StorageError, match=reason):
        await restore_backup(path, path.parent / name)
    assert read_all_files(path.parent) == before


async def test_version_1s_backup_restores_on_a_new_machine(path):
    restored = await restore_backup(path, VERSION_1_SAMPLE, allow_missing_journal=True)
    assert restored == (None, False)
    assert await load_people_names(path)


async def test_another_databases_deletions_are_not_applied(path, backup_path):
    async with open_maintained_database(backup_path) as db:
        await create_people(db, "Ann")
    async with open_maintained_database(path) as db:
        await privacy.erase_personal_data(db, *await create_people(db, "Ben"), MONDAY)
    assert not (await restore_backup(path, backup_path, allow_missing_journal=True)).is_journal_applied
    async with open_maintained_database(path):
        pass
    assert await load_people_names(path) == ["Ann"]


async def test_a_backup_without_a_journal_is_refused_since_it_could_undo_deletions(
    path, backup_path, backups_directory
):
    async with open_maintained_database(path) as db:
        [person] = await create_people(db, "Zebedee")
        await create_backup(path, backup_path)
        await privacy.erase_personal_data(db, person, MONDAY)
    path.unlink()
    shutil.rmtree(backups_directory)
    before = read_all_files(path.parent)
    with pytest.raises(StorageError, match=r"could bring them back.*hearts-backups.*--without-notes"):
        await restore_backup(path, backup_path)
    assert read_all_files(path.parent) == before


async def test_a_later_backup_in_the_same_directory_keeps_people_deleted(path, tmp_path):
    (directory := tmp_path / "kept").mkdir()
    (directory / "shopping.db").write_text("This is no database.")
    async with open_maintained_database(directory / "another.db") as db:
        await privacy.erase_personal_data(db, *await create_people(db, "Ben"), MONDAY)
    async with open_maintained_database(path) as db:
        _, zebedee = await create_people(db, "Ann", "Zebedee")
        await create_backup(path, directory / "monday.db")
        await privacy.erase_personal_data(db, zebedee, MONDAY)
        await create_backup(path, directory / "tuesday.db")
    await restore_backup(moved := tmp_path / "new" / "hearts.db", directory / "monday.db", allow_missing_journal=True)
    assert await load_people_names(moved) == ["Ann"]


async def test_a_downgrade_to_version_1_undoes_no_deletion(path, backups_directory):
    shutil.copy(VERSION_1_SAMPLE, path)
    async with open_database(path) as db:
        [(person, _), *others] = await db.fetch_all("SELECT id, discord_id FROM people WHERE discord_id ORDER BY id")
        await privacy.erase_personal_data(db, await people.fetch_person(db, person), MONDAY)
        await maintenance.checkpoint_and_save_journal(db)
    [backup] = backups_directory.glob("*-before-upgrade-1.db")
    assert b"P0p0" in VERSION_1_SAMPLE.read_bytes() and b"P0p0" not in backup.read_bytes()  # The name and the username.
    with closing(sqlite3.connect(backup)) as old:
        assert old.execute("SELECT id, discord_id FROM people WHERE discord_id ORDER BY id").fetchall() == others
        assert old.execute("SELECT * FROM hand_outcomes WHERE person = ?", (person,)).fetchall() == []
        assert old.execute("SELECT * FROM pragma_user_version, pragma_integrity_check").fetchall() == [(1, "ok")]
        assert old.execute("SELECT * FROM seats WHERE person = ?", (person,)).fetchall()
    await restore_backup(path, backup)
    async with open_database(path) as db:
        assert await matches.fetch_unfinished_matches(db, person) == []


async def test_another_databases_backup_from_version_1_is_unchanged(path):
    shutil.copy(VERSION_1_SAMPLE, backup := backup_directory.prepare_upgrade_backup_path(path, 1))
    async with open_maintained_database(path) as db:
        await privacy.erase_personal_data(db, *await create_people(db, "Ann"), MONDAY)
    assert backup.read_bytes() == VERSION_1_SAMPLE.read_bytes()


@pytest.fixture(params=["restore", "restore without notes", "restore over damage", "copy by hand", "on a new machine"])
def roll_back(request, path, backup_path, backups_directory):
    async def restore_database():
        if request.param == "on a new machine":
            path.unlink()
            moved_directory = backups_directory.rename(backups_directory.with_name("brought"))
            assert (
                await restore_backup(path, backup_path.rename(moved_directory / backup_path.name))
            ).is_journal_applied
            return
        if request.param == "copy by hand":
            shutil.copy(backup_path, path)
            return
        if request.param == "restore without notes":
            shutil.rmtree(backups_directory)
        if request.param == "restore over damage":
            os.truncate(path, 100)
        assert (await restore_backup(path, backup_path)).is_journal_applied

    return restore_database


async def test_a_restore_undoes_no_deletion(path, backup_path, roll_back):
    async with open_maintained_database(path) as db:
        ann, zebedee = await create_people(db, "Ann", "Zebedee")
        await (driver := MatchDriver(db)).start_match(ann, zebedee)
        await create_backup(path, backup_path)
        await privacy.erase_personal_data(db, zebedee, MONDAY)
    await roll_back()
    async with open_maintained_database(path) as db:
        assert (await matches.load_match_table(db, driver.table.id)).people == (ann.id,)
        assert b"Zebedee" not in path.read_bytes()
    assert await load_people_names(path) == ["Ann"]


async def test_a_deletion_is_recorded_immediately_so_that_a_kill_cant_lose_it(path, backups_directory):
    async with open_maintained_database(path) as db:
        await privacy.erase_personal_data(db, *await create_people(db, "Ann"), MONDAY)
        await asyncio.wait_for(
            wait_until((backups_directory / f"{MONDAY}-deletion").exists), maintenance.CHECKPOINT_INTERVAL_SECONDS / 2
        )


async def start_daily_attempt(db, person):
    table = MatchDriver(db).build_fixed_deal_table(person, TableMode.DAILY, build_stub_deal(MONDAY))
    return await attempts.start_daily_attempt(db, person, replace(table, day=str(MONDAY), sealed_until=2e9))


async def test_a_restore_gives_no_second_daily_attempt(path, backup_path, roll_back):
    async with open_maintained_database(path) as db:
        await days.save_daily_deal(db, build_stub_deal(MONDAY))
        finished, half_way, waiting, later, idle = await create_people(db, "Ann", "Ben", "Cleo", "Dev", "Elif")
        await (driver := MatchDriver(db)).play_daily_deal(finished, build_stub_deal(MONDAY))
        match_ids = [await start_daily_attempt(db, person) for person in (half_way, waiting)]
        await create_backup(path, backup_path)
        driver.table = await matches.load_match_table(db, match_ids[0])
        await driver.play_hand()
        await start_daily_attempt(db, later)
    await roll_back()
    async with open_maintained_database(path) as db:
        for person in half_way, later:
            with pytest.raises(Refusal, match="had your attempt"):
                await start_daily_attempt(db, person)
        assert [(await matches.load_match_table(db, match)).over for match in match_ids] == [True, False]
        assert (await attempts.find_daily_attempt(db, finished.id, MONDAY)).score is not None
        assert await start_daily_attempt(db, idle)


async def test_a_restore_reopens_no_day(path, backup_path, roll_back):
    async with open_maintained_database(path) as db:
        await calendar.save_day_windows(db, {MONDAY: DailyDealWindow(1, 2)})
        await create_backup(path, backup_path)
        await calendar.save_day_windows(
            db, closed := {MONDAY: DailyDealWindow(1, 2, True), MONDAY + DAY: DailyDealWindow(2, 3, True)}
        )
    await roll_back()
    async with open_maintained_database(path) as db:
        assert await calendar.load_daily_calendar(db) == closed


async def test_a_restore_reuses_no_id_even_if_the_clock_has_gone_back(path, backup_path, roll_back, monkeypatch):
    monkeypatch.setattr("data.ids.get_time_based_min_id", lambda: 0)

    async def allocate_ids(db):
        [person] = await create_people(db, "Ann")
        await (driver := MatchDriver(db)).start_match(person)
        return person.id, driver.table.id

    async with open_maintained_database(path) as db:
        await create_backup(path, backup_path)
        used_ids = await allocate_ids(db)
    await roll_back()
    async with open_maintained_database(path) as db:
        assert min(await allocate_ids(db)) > max(used_ids)


async def test_a_bad_backup_directory_is_named_in_the_log_and_not_blamed_on_a_full_disk(tmp_path, caplog):
    (tmp_path / "hearts-backups").touch()
    async with maintenance.open_database_with_restore_journal(tmp_path / "hearts.db") as db:
        await maintenance.checkpoint_and_save_journal(db)
    assert f"backup directory {tmp_path / 'hearts-backups'}" in caplog.text and "disk full" not in caplog.text
