"""Named timestamps in a directory beside the database, which outlive the process and which other commands read.

Each is the modification time of an empty file. That needs no data block, so it can be stored on a full disk.
"""

import os
from contextlib import suppress
from pathlib import Path

from data.errors import StorageError
from data.files import PRIVATE_DIRECTORY_MODE, PRIVATE_FILE_MODE, require_same_file_owner


class StatusTimestampStore:
    """Named timestamps, read from the directory once. A change that cannot be written is still kept in memory."""

    def __init__(self, database_path: Path) -> None:
        self._database_path = database_path = Path(os.path.realpath(database_path))
        self.directory = database_path.with_name(f"{database_path.stem}-status")
        self.timestamps: dict[str, float] = {}
        for path in self.directory.glob("*"):
            with suppress(OSError):  # A running bot may have removed it since the listing.
                self.timestamps[path.name] = path.stat().st_mtime

    def set_timestamp(self, name: str, timestamp: float) -> bool:
        """Store `timestamp` under `name`, and return whether it was written to the disk."""
        self.timestamps[name] = timestamp
        try:
            require_same_file_owner(self._database_path, self.directory)
            self.directory.mkdir(PRIVATE_DIRECTORY_MODE, exist_ok=True)
            (self.directory / name).touch(PRIVATE_FILE_MODE)
            os.utime(self.directory / name, (timestamp, timestamp))
        except OSError, StorageError:
            return False
        return True

    def remove_timestamps(self, *names: str) -> None:
        for name in names:
            if self.timestamps.pop(name, None) is not None:
                with suppress(OSError):
                    (self.directory / name).unlink()
