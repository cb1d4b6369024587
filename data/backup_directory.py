"""The directory of automatic backups: its file names and retention policy."""

import re
import shutil
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from data import files

MAX_DAILY_BACKUPS = 7
DELETION_RETENTION_DAYS = 7  # Counted from the backup's date, so the privacy policy promises one day more.
_BACKUP_NAME_PATTERN = re.compile(r"(\d{4}-\d\d-\d\d)-(daily|before-upgrade-\d+|set-aside-\d+)\.db(-wal)?")


def get_utc_date() -> date:
    return datetime.now(UTC).date()


def get_backup_directory(database_path: Path) -> Path:
    return database_path.with_name(f"{database_path.stem}-backups")


def prepare_backup_file_path(database_path: Path, name: str) -> Path:
    """Return the path of `name` in the backup directory, creating the directory if it is missing."""
    get_backup_directory(database_path).mkdir(files.PRIVATE_DIRECTORY_MODE, exist_ok=True)
    return get_backup_directory(database_path) / name


def prepare_daily_backup_path(database_path: Path, day: date) -> Path:
    return prepare_backup_file_path(database_path, f"{day}-daily.db")


def prepare_upgrade_backup_path(database_path: Path, version: int) -> Path:
    return prepare_backup_file_path(database_path, f"{get_utc_date()}-before-upgrade-{version}.db")


def list_upgrade_backups(database_path: Path) -> list[Path]:
    return [
        file
        for file in get_backup_directory(database_path).glob("*-before-upgrade-*.db")
        if _BACKUP_NAME_PATTERN.fullmatch(file.name)
    ]


def prepare_replaced_file_path(database_path: Path) -> Path:
    """Return an unused path for a database or WAL that is being replaced."""
    sequence_number = 1
    while any(get_backup_directory(database_path).glob(f"{get_utc_date()}-set-aside-{sequence_number}.db*")):
        sequence_number += 1
    return prepare_backup_file_path(database_path, f"{get_utc_date()}-set-aside-{sequence_number}.db")


def get_restore_journal_path(database_path: Path, database_id: str) -> Path:
    return get_backup_directory(database_path) / f"carry-over-{database_id}.json"


def find_latest_daily_backup(database_path: Path) -> Path | None:
    return max(get_backup_directory(database_path).glob("*-daily.db"), default=None)


def format_restore_advice(database_path: Path) -> str:
    """Return the sentence that tells a host how to restore a backup of an unusable database."""
    if backup := find_latest_daily_backup(database_path):
        return f'To go back to the latest backup, run: hearts restore "{backup}"'
    return "To go back to a backup, run: hearts restore FILE"


def create_data_deletion_marker(database_path: Path, day: date) -> None:
    """Create a marker file for a data deletion on `day`, so that `prune_backups` expires all backups up to then."""
    prepare_backup_file_path(database_path, f"{day}-deletion").touch(files.PRIVATE_FILE_MODE)


def prune_backups(database_path: Path, day: date) -> None:
    """Delete all but the latest daily backups, and any expired backup that predates a data deletion.

    Age alone deletes nothing, so long downtime doesn't empty the directory.
    """
    dates_by_file = {
        file: name_match[1]
        for file in get_backup_directory(database_path).glob("*")
        if (name_match := _BACKUP_NAME_PATTERN.fullmatch(file.name))
    }
    deletion_markers = sorted(get_backup_directory(database_path).glob("????-??-??-deletion"))
    last_deletion = deletion_markers[-1].name.removesuffix("-deletion") if deletion_markers else ""
    expiry_date = str(day - timedelta(DELETION_RETENTION_DAYS))
    # A file dated in the future comes from a wrong clock, and sorts as the oldest.
    daily_backups = sorted(
        (file for file in dates_by_file if "daily" in file.name),
        key=lambda file: (dates_by_file[file] <= str(day), file),
    )
    expired_backups = [file for file in dates_by_file if dates_by_file[file] <= min(last_deletion, expiry_date)]
    for file in {*daily_backups[:-MAX_DAILY_BACKUPS], *expired_backups, *deletion_markers[:-1]}:
        file.unlink()
    # Left by a process killed during a backup.
    for staging_directory in get_backup_directory(database_path).glob(".*.db*-draft"):
        shutil.rmtree(staging_directory, ignore_errors=True)
    files.restrict_file_permissions(get_backup_directory(database_path), *dates_by_file)
