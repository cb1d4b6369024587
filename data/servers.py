"""Storage for the settings that a server's moderators choose."""

from dataclasses import dataclass

from pydantic import TypeAdapter

from data.database import Database
from hearts.options import HouseRules


@dataclass(frozen=True, slots=True)
class ServerSettings:
    channels: tuple[int, ...] = ()  # The channels where tables may open. Empty means any channel.
    threads: bool = False  # Whether a table gets a thread unless its host chooses otherwise.
    calls: bool = True  # Whether a host may call for players.
    house_rules: HouseRules | None = None  # The default rules of new tables.
    only_moderators_hold_tournaments: bool = False


_SETTINGS_ADAPTER = TypeAdapter(ServerSettings)


async def fetch_server_settings(db: Database, server: int | None) -> ServerSettings:
    row = await db.fetch_one("SELECT settings FROM servers WHERE id = ?", server)
    return _SETTINGS_ADAPTER.validate_json(row[0]) if row else ServerSettings()


async def save_server_settings(db: Database, server: int, settings: ServerSettings) -> None:
    await db.replace_row("servers", id=server, settings=_SETTINGS_ADAPTER.dump_json(settings).decode())
