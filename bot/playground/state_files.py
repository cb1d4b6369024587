"""Reads and writes the JSON files that persist the playground's state between runs."""

import logging
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from bot.runtime.errors import StartupError
from data import files

log = logging.getLogger(__name__)


def load_playground_state[T](path: Path, adapter: TypeAdapter[T]) -> T | None:
    try:
        return adapter.validate_json(path.read_bytes())
    except FileNotFoundError, NotADirectoryError:
        return None
    except OSError, ValidationError:
        raise StartupError(f"{path} can't be read. Delete it, and the playground starts without it.") from None


def save_playground_state[T](path: Path, adapter: TypeAdapter[T], value: T) -> None:
    """Write `value` to `path` atomically, so that a kill cannot leave a partial file. Log any `OSError`."""
    try:
        with files.create_staging_path(path) as temporary_path:
            temporary_path.write_bytes(adapter.dump_json(value))
            files.replace_atomically(temporary_path, path)
    except OSError as error:
        log.warning("The playground can't save %s (%s)", path, error.strerror)
