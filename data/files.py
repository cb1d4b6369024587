"""A database's files: their paths, lock, permissions and durable replacement."""

import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from data.errors import StorageError

if sys.platform == "darwin":
    import fcntl

PRIVATE_FILE_MODE, PRIVATE_DIRECTORY_MODE = 0o600, 0o700
WAL_SUFFIX, SHM_SUFFIX, JOURNAL_SUFFIX, LOCK_SUFFIX = "-wal", "-shm", "-journal", ".lock"
FILE_SUFFIXES = "", WAL_SUFFIX, SHM_SUFFIX, JOURNAL_SUFFIX, LOCK_SUFFIX


def get_database_sidecar_path(path: Path, suffix: str) -> Path:
    return Path(f"{path}{suffix}")


def get_playground_database_path(path: Path) -> Path:
    """Return the path of the playground's database, in the same directory as the real one at `path`."""
    return path.parent / f"{path.stem}-demo{path.suffix}"  # `with_stem` fails on a path such as "/".


def is_database_file(database_path: Path, candidate_path: Path) -> bool:
    return Path(os.path.realpath(candidate_path)) in {
        get_database_sidecar_path(database_path, suffix) for suffix in FILE_SUFFIXES
    }


def has_nonempty_wal(path: Path) -> bool:
    """Return whether the WAL of `path` holds changes, which may not have been checkpointed."""
    with suppress(FileNotFoundError):
        return get_database_sidecar_path(path, WAL_SUFFIX).stat().st_size > 0
    return False


def resolve_database_path(raw_path: Path) -> Path:
    """Return `raw_path` with its symbolic links resolved. Raise StorageError if it exists and isn't a readable file."""
    with translate_os_errors(raw_path):
        if "\0" in str(raw_path):
            raise OSError(0, "its name holds a null character")
        path = Path(os.path.realpath(raw_path))
        with suppress(FileNotFoundError):
            if not stat.S_ISREG(path.stat().st_mode):
                raise OSError(0, "it is a folder" if path.is_dir() else "it isn't an ordinary file")
            if not os.access(path, os.R_OK):
                raise PermissionError(0, "it is another user's")
    return path


def resolve_writable_path(raw_path: Path) -> Path:
    """Return `resolve_database_path`'s result, or raise StorageError unless this process can write a database there."""
    path = resolve_database_path(raw_path)
    with translate_os_errors(raw_path):
        if not os.access(next((parent for parent in path.parents if parent.exists()), path), os.W_OK | os.X_OK):
            raise PermissionError(0, "its folder can't be written")
        if path.exists():
            if not os.access(path, os.W_OK):
                raise PermissionError(0, "it is read-only, or another user's")
            if path.stat().st_nlink > 1:  # Each hard link would have its own lock and WAL.
                raise StorageError(f"The database {path} has a second name (a hard link). Make that one a copy.")
    return path


def require_same_file_owner(*paths: Path) -> None:
    """Raise StorageError if this process is root and the first of `paths` that exists is another user's.

    That user would have no access to the files that root creates.
    """
    if sys.platform != "win32" and os.geteuid() == 0:
        path = next(filter(Path.exists, paths), None)
        if path and (uid := path.stat().st_uid):
            raise StorageError(
                f"{path} belongs to user {uid}, who couldn't open the files that root would write. Nothing has changed."
                f" Run the command as that user: put `sudo -u '#{uid}'` before it."
            )


@contextmanager
def translate_os_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"The database {path} can't be opened ({error.strerror})."
            " Set HEARTS_DATABASE to a file that the bot may write."
        ) from None


@contextmanager
def lock_database(path: Path, in_use_message: str) -> Iterator[None]:
    require_same_file_owner(path, get_database_sidecar_path(path, LOCK_SUFFIX))
    with ExitStack() as stack:
        with translate_os_errors(path):
            path.parent.mkdir(PRIVATE_DIRECTORY_MODE, parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(get_database_sidecar_path(path, LOCK_SUFFIX), timeout=0))
            except Timeout:
                raise StorageError(in_use_message) from None
        restrict_file_permissions(get_database_sidecar_path(path, LOCK_SUFFIX))
        yield


@contextmanager
def create_staging_path(path: Path) -> Iterator[Path]:
    """Yield a temporary path for building a file that will atomically replace `path`.

    Leftovers of a killed process are removed.
    """
    staging_directory = path.with_name(f".{path.name}-draft")
    shutil.rmtree(staging_directory, ignore_errors=True)
    staging_directory.mkdir(PRIVATE_DIRECTORY_MODE)
    try:
        yield staging_directory / path.name
    finally:
        shutil.rmtree(staging_directory, ignore_errors=True)


def replace_atomically(staging_path: Path, path: Path) -> None:
    restrict_file_permissions(staging_path)
    sync_to_disk(staging_path)
    staging_path.replace(path)
    with suppress(OSError):  # Windows can't open a directory.
        sync_to_disk(path.parent, os.O_RDONLY)


def restrict_file_permissions(*paths: Path) -> None:
    for path in paths:
        with suppress(OSError):  # The file may not exist, or its file system may have no permissions.
            mode = stat.S_IMODE(path.stat().st_mode)
            if mode & ~stat.S_IRWXU:
                path.chmod(mode & stat.S_IRWXU)


def sync_to_disk(path: Path, open_flags: int = os.O_RDWR) -> None:
    """Flush `path` to the disk.

    Never call this on an open database, because closing the descriptor drops SQLite's locks.
    """
    descriptor = os.open(path, open_flags)
    try:
        if sys.platform == "darwin":
            with suppress(OSError):  # Only F_FULLFSYNC flushes the drive's cache, but not every disk supports it.
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
                return
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
