"""Pauses tables whose thread is archived or locked, since their players cannot move."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from bot.delivery.threads import unarchive_thread
from bot.displays.table_display import TableDisplay
from bot.services import Services
from data.database import StorageError
from hearts.table.state import Table


async def handle_thread_update(
    services: Services, thread_id: int, is_archived: bool, displays: Sequence[TableDisplay]
) -> None:
    if not is_archived:
        for display in displays:  # Their messages may be out of date.
            display.refresh()
    elif any(_is_turn_clock_running(display.table) for display in displays) and not await unarchive_thread(
        services.client, thread_id
    ):
        await pause_tables(services, displays)


async def pause_tables(services: Services, displays: Iterable[TableDisplay]) -> None:
    """Pause each table in `displays` whose clock is running. Any player can resume it once the thread reopens."""
    for display in displays:
        if _is_turn_clock_running(display.table):
            with suppress(StorageError):  # The clocks are stopped while storage is unavailable.
                await services.tables.apply_event(display.table.id, _pause_table)


def _is_turn_clock_running(table: Table) -> bool:
    return table.is_in_progress and table.is_timed and not table.is_paused


def _pause_table(table: Table, timestamp: float) -> Table:
    return replace(table, is_explicitly_paused=True, moved_at=timestamp) if _is_turn_clock_running(table) else table
