"""Problems that the host must fix, and the checks that the running bot and `hearts check` share."""

import os
import shutil
import stat
from collections.abc import Iterable
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from bot.app.status import StatusTimestampStore
from data import backup_directory

MIN_FREE_BYTES = 200_000_000  # In addition to the size of one backup.
MAX_LISTED_MATCHES = 20


class HealthProblem(StrEnum):
    BACKUP = "backup"
    DISK = "disk"
    SAVING = "saving"
    COMMANDS = "commands"
    MATCHES = "matches"
    DOWNTIME = "downtime"
    STOPPED = "stopped"

    @property
    def failure_key(self) -> str:
        """The `StatusTimestampStore` key whose presence tells `hearts check` that the bot's latest attempt failed."""
        return f"failed-{self}"


def check_backup_directory(database_path: Path) -> str | None:
    """Return the problem and its remedy, or None if the directory is usable or can be created."""
    directory = backup_directory.get_backup_directory(database_path)
    if not os.path.lexists(directory):
        return None
    if not directory.exists():
        cause = "is a link that leads nowhere. Mount or create its target, or delete the link"
    elif not directory.is_dir():
        cause = "isn't a directory. Move it away"
    elif not os.access(directory, os.R_OK | os.W_OK | os.X_OK) or _is_unwritable_by_database_owner(
        directory, database_path
    ):
        cause = "is read-only, or another user's. Make the bot's user its owner, with write access"
    else:
        return None
    return f"Backups fail, because `{directory}` {cause}."


def _is_unwritable_by_database_owner(directory: Path, database_path: Path) -> bool:
    """Return whether the owner of `database_path` cannot write to `directory`.

    `os.access` tests only the calling user, who may be root and not the bot's user.
    """
    bot_uid, directory_stat = database_path.stat().st_uid if database_path.exists() else 0, directory.stat()
    return bot_uid not in (0, directory_stat.st_uid) and not directory_stat.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def check_disk_space(database_path: Path) -> str | None:
    """Return the problem and its remedy, or None if the disks of the database and its backups have enough space."""
    required_bytes = MIN_FREE_BYTES
    with suppress(OSError):
        required_bytes += database_path.stat().st_size
    for directory in database_path.parent, backup_directory.get_backup_directory(database_path):
        with suppress(OSError):  # It may not exist yet.
            if (free_bytes := shutil.disk_usage(directory).free) < required_bytes:
                return (
                    f"The disk that holds `{directory}` is nearly full: {free_bytes / 1e6:.0f} MB is free."
                    f" Delete files or enlarge it until over {required_bytes / 1e6:.0f} MB is."
                    " On a full disk, no move can be saved."
                )
    return None


def check_corrupt_matches(database_path: Path, damaged_ids: Iterable[int]) -> str | None:
    """Return the problem and its remedy, or None if the host has ignored every match in `damaged_ids`."""
    timestamps = StatusTimestampStore(database_path).timestamps
    reported_ids = sorted(match_id for match_id in damaged_ids if build_ignored_match_key(match_id) not in timestamps)
    if not reported_ids:
        return None
    return (
        f"Matches that can't be loaded: {len(reported_ids)}. All other play goes on. Upgrade and restart the bot, or"
        " go back to a backup with `hearts restore`. To do without them, run"
        f" `hearts ignore-match {' '.join(map(str, reported_ids[:MAX_LISTED_MATCHES]))}`."
    )


def build_ignored_match_key(match_id: int) -> str:
    return f"ignored-match-{match_id}"
