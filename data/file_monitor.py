"""Detect that a running bot's files were replaced or removed.

SQLite wouldn't notice, and later writes would be lost.
"""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from data import files, wal_markers


class _FileState(NamedTuple):
    inode: int
    size: int
    mtime_ns: int


class DatabaseFileMonitor:
    def __init__(self, path: Path, latest_marker: bytes) -> None:
        self.latest_marker = latest_marker  # The WAL marker of the latest commit.
        self._path, self._wal_path = path, files.get_database_sidecar_path(path, files.WAL_SUFFIX)
        self._last_file_state, self._last_wal_state = _read_file_state(path), _read_file_state(self._wal_path)

    def is_file_moved(self) -> bool:
        """Return whether the path was unlinked or now has another inode.

        The open connections can still read the file.
        """
        return _read_file_state(self._path).inode != self._last_file_state.inode

    def is_file_replaced(self) -> bool:
        """Return whether the file was moved or overwritten.

        Call this in the writer's thread, so that no checkpoint is in progress.
        """
        current, previous = _read_file_state(self._path), self._last_file_state
        if current == previous:
            return False
        if current.inode != previous.inode or current.size < previous.size or not self._has_own_wal_marker():
            return True
        self._last_file_state = current  # The file was checkpointed, or only its mtime changed.
        return False

    def is_wal_replaced(self) -> bool:
        return _read_file_state(self._wal_path).inode != self._last_wal_state.inode

    def _has_own_wal_marker(self) -> bool:
        marker = wal_markers.read_main_file_wal_marker(self._path)
        with suppress(OSError):
            return marker is not None and (marker == self.latest_marker or marker in self._wal_path.read_bytes())
        return False


def _read_file_state(path: Path) -> _FileState:
    try:
        stat_result = path.stat()
    except OSError:
        return _FileState(-1, 0, 0)
    return _FileState(stat_result.st_ino, stat_result.st_size, stat_result.st_mtime_ns)
