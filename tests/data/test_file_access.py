"""File ownership and permissions: writers keep the owner, and readers need only read access."""

import asyncio
import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from bot.app.status import StatusTimestampStore
from data import backup_directory, days
from data.backup import check_database, create_backup
from data.connection import open_database
from data.database import StorageError
from data.restore import restore_backup
from tests.data.file_faults import copy_as_if_killed, create_people, load_people_names, read_all_files

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has no POSIX ownership")
requires_root = pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root can change a file's owner")
SERVICE_UID = 10001
# Imports come first, because the service user may have no access to the interpreter's directory.
UNPRIVILEGED_SCRIPT = f"""
import asyncio, concurrent.futures.thread, os, sys
from pathlib import Path
from data.backup import create_backup
from data.restore import restore_backup
if os.geteuid() == 0:
    os.setuid({SERVICE_UID})
first, second = map(Path, sys.argv[2:])
asyncio.run(create_backup(first, second) if sys.argv[1] == "backup" else restore_backup(first, second, True))
"""


@pytest.fixture
def directory():
    """A directory that any user can write, unlike `tmp_path`."""
    with TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        yield Path(name)


@pytest.fixture
async def service_database(tmp_path):
    path = tmp_path / "hearts.db"
    async with open_database(path) as db:
        await days.get_or_create_daily_deal_secret(db)
        await db.copy_to(backup_directory.prepare_daily_backup_path(path, backup_directory.get_utc_date()))
    for file in tmp_path, *tmp_path.rglob("*"):
        os.chown(file, SERVICE_UID, SERVICE_UID)
    return path


def get_owners(directory):
    return {file.stat().st_uid for file in directory.rglob("*")}


@requires_root
@pytest.mark.parametrize("removed", ["", "hearts.db", "hearts.db*"])
async def test_root_cannot_restore_another_users_database(service_database, tmp_path, removed):
    for file in tmp_path.glob(removed) if removed else ():
        file.unlink()
    before = read_all_files(tmp_path)
    with pytest.raises(StorageError, match=f"sudo -u .*{SERVICE_UID}"):
        await restore_backup(
            service_database, backup_directory.find_latest_daily_backup(service_database), allow_missing_journal=True
        )
    assert read_all_files(tmp_path) == before
    assert get_owners(tmp_path) == {SERVICE_UID}


@requires_root
async def test_root_cannot_run_the_bot_on_another_users_database(service_database, tmp_path):
    with pytest.raises(StorageError, match="sudo -u"):
        await load_people_names(service_database)
    assert get_owners(tmp_path) == {SERVICE_UID}


@requires_root
async def test_root_can_check_and_back_up_another_users_database(service_database, tmp_path, directory):
    assert await check_database(service_database)
    await create_backup(service_database, directory / "copy.db")
    assert (directory / "copy.db").exists()
    assert get_owners(tmp_path) == {SERVICE_UID}


@pytest.mark.parametrize("command", ["backup", "restore"])
@pytest.mark.parametrize("suffixes", [("", "-wal", "-shm"), ("", "-wal"), ("",)])
async def test_a_source_on_read_only_media_can_be_copied(tmp_path, directory, command, suffixes):
    async with open_database(path := tmp_path / "hearts.db") as db:
        await create_people(db, "Ann")
        await db.checkpoint_wal()
        await create_people(db, "Ben")
        if "-wal" not in suffixes:
            await db.checkpoint_wal()
        source = copy_as_if_killed(path, directory / "media", suffixes)
    for file in source.parent.iterdir():
        file.chmod(0o444)
    source.parent.chmod(0o555)
    target = directory / "target.db"
    paths = (source, target) if command == "backup" else (target, source)
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", UNPRIVILEGED_SCRIPT, command, *paths)
    assert await process.wait() == 0
    assert await load_people_names(Path(shutil.copy(target, tmp_path))) == ["Ann", "Ben"]


@requires_root
def test_root_writes_no_status_beside_another_users_database(service_database, tmp_path):
    assert not StatusTimestampStore(service_database).set_timestamp("stopped", 1)
    assert get_owners(tmp_path) == {SERVICE_UID}
