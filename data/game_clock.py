"""Storage for the game clock's last value and each server's outages."""

from collections.abc import Mapping
from typing import NamedTuple

from data.database import Database


class ServerOutages(NamedTuple):
    """How far one server's game clock is behind the global one."""

    seconds: float = 0  # The total of the outages that have ended.
    started_at: float | None = None  # The global game clock's value when the current outage began.

    def get_total_seconds(self, game_time: float) -> float:
        return self.seconds + (0 if self.started_at is None else game_time - self.started_at)


async def fetch_game_clock_time(db: Database) -> float | None:
    row = await db.fetch_one("SELECT reading FROM play_time")
    return row[0] if row else None


async def load_server_outages(db: Database) -> dict[int, ServerOutages]:
    rows = await db.fetch_all("SELECT server, seconds, started_at FROM server_outages")
    return {server: ServerOutages(seconds, started_at) for server, seconds, started_at in rows}


async def save_game_clock(db: Database, game_time: float, outages: Mapping[int, ServerOutages]) -> None:
    async with db.transaction() as tx:
        tx.replace_row("play_time", id=1, reading=game_time)
        for server, outage in outages.items():
            tx.replace_row("server_outages", server=server, **outage._asdict())
