"""The only module that uses discord.py's private or undocumented names. Each function has no public equivalent."""

import asyncio
from typing import IO, Any

import discord
import yarl
from discord import app_commands, voice_client, voice_state
from discord.gateway import DiscordWebSocket
from discord.http import Route
from discord.oggparse import OggStream

_HANDLER_TASK_PREFIXES = "discord.py: on_", "CommandTree-invoker"
_ENTRY_POINT_TYPE = 4


def get_api_url() -> str:
    return Route.BASE


def set_api_url(api_url: str) -> None:
    """Send every REST and CDN request of this process to the fake Discord at `api_url`."""
    Route.BASE = api_url.rstrip("/")
    discord.Asset.BASE = f"{Route.BASE}/cdn"


async def update_default_gateway(client: discord.Client) -> None:
    """Make the gateway that the API reports the default: some reconnects use the default, whatever the API's URL."""
    _, gateway_url, _ = await client.http.get_bot_gateway()
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(gateway_url)


def get_event_handler_tasks() -> list[asyncio.Task[Any]]:
    """Return the unfinished tasks in which discord.py runs event handlers and commands."""
    return [task for task in asyncio.all_tasks() if task.get_name().startswith(_HANDLER_TASK_PREFIXES)]


def dispatch_client_event(client: discord.Client, name: str, *arguments: object) -> None:
    """Run the client's `on_{name}` handler in a new task."""
    client.dispatch(name, *arguments)


async def sync_commands_with_entry_point(tree: app_commands.CommandTree) -> None:
    """Register the tree's global commands, and keep the Entry Point command, which `tree.sync` omits."""
    http, path = tree.client.http, f"/applications/{tree.client.application_id}/commands"
    existing = await http.request(Route("GET", path), params={"with_localizations": "true"})
    payload = [command.to_dict(tree) for command in tree.get_commands()]
    payload += [command for command in existing if command.get("type") == _ENTRY_POINT_TYPE]
    await http.request(Route("PUT", path), json=payload)


def get_selected_users(interaction: discord.Interaction) -> list[discord.User | discord.Member]:
    """Return the values of a user select. discord.py resolves them only for a view that it has stored."""
    data: Any = interaction.data
    resolved = app_commands.Namespace._get_resolved_items(interaction, data.get("resolved", {}))
    return [item for item in resolved.values() if isinstance(item, discord.User | discord.Member)]


async def set_thread_archived(client: discord.Client, thread_id: int, archived: bool) -> None:
    """Archive or unarchive `thread_id`. `Thread.edit` would need a second request: archived threads are not cached."""
    await client.http.edit_channel(thread_id, archived=archived)


def get_cdn_asset_path(asset: discord.Asset) -> str:
    return asset.url.removeprefix(discord.Asset.BASE)


async def download_cdn_asset(client: discord.Client, path: str) -> bytes:
    """Download the asset at `path`, a stored result of `get_cdn_asset_path` that cannot be made into an `Asset`."""
    return await client.http.get_from_cdn(discord.Asset.BASE + path)


def has_voice_dependencies() -> bool:
    return voice_client.has_nacl and voice_state.has_dave


def is_voice_encryption_ready(voice: discord.VoiceClient) -> bool:
    """Return False during the key exchange, when discord.py would send audio that no listener can decode."""
    connection = voice._connection
    return connection.dave_protocol_version == 0 or connection.can_encrypt


def read_ogg_packets(file: IO[bytes]) -> list[bytes]:
    return list(OggStream(file).iter_packets())
