"""The observer interface for table lifecycle events."""

from hearts.table.state import Table


class TableListener:
    """A base class with no-op hooks. A listener only displays state: anything persistent is saved with the table."""

    async def on_table_loaded(self, table: Table) -> None:
        """Called when `table` has been loaded into memory."""

    async def on_table_changed(self, before: Table, after: Table) -> None:
        """Called after a change is saved. It runs under the table's lock, so it must not change the table."""

    def should_retain_table(self, table: Table) -> bool:
        """Return whether `table` must stay in memory although no task is due soon."""
        return False

    def on_table_evicted(self, table: Table) -> None:
        """Called when `table` has been evicted from memory."""
