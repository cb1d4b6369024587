"""The heartbeat that a running bot writes and `hearts health` reads."""

import os
import sys
import time
from enum import Enum

from bot.app.status import StatusTimestampStore

MAX_HEARTBEAT_AGE_SECONDS = 45
_HEARTBEAT_PREFIX = "heartbeat-"


class HealthStatus(Enum):
    HEALTHY = "The bot on {database} is connected and can save."
    DISCONNECTED = "The bot on {database} isn't connected to Discord."
    CANNOT_SAVE = "The bot on {database} can't save."
    NOT_RUNNING = "No bot is running on {database}."


def write_heartbeat_file(status_store: StatusTimestampStore, health: HealthStatus) -> None:
    """Replace any earlier heartbeat with `health`, dated by the system clock, which the reader shares."""
    name = f"{_HEARTBEAT_PREFIX}{os.getpid()}-{health.name}"
    status_store.set_timestamp(name, time.time())
    status_store.remove_timestamps(
        *(other_name for other_name in _list_heartbeat_files(status_store) if other_name != name)
    )


def read_health_status(status_store: StatusTimestampStore) -> HealthStatus:
    """Return the latest heartbeat's health, or `NOT_RUNNING` if it is stale or its process has exited."""
    for name in _list_heartbeat_files(status_store):
        _, pid, health_name = name.split("-")
        if abs(time.time() - status_store.timestamps[name]) <= MAX_HEARTBEAT_AGE_SECONDS and _is_process_alive(
            int(pid)
        ):
            return HealthStatus[health_name]
    return HealthStatus.NOT_RUNNING


def _list_heartbeat_files(status_store: StatusTimestampStore) -> list[str]:
    return [name for name in status_store.timestamps if name.startswith(_HEARTBEAT_PREFIX)]


def _is_process_alive(pid: int) -> bool:
    if sys.platform != "win32":  # On Windows, signal 0 is Ctrl+C, so only the heartbeat's age counts.
        try:
            os.kill(pid, 0)
        except OSError as error:
            return isinstance(error, PermissionError)
    return True
