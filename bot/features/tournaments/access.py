"""Detect whether entrants can reach a live tournament's channel.

Its tables continue when players are absent, so an entrant who is locked out would lose points.
"""

from dataclasses import replace
from enum import Enum

import discord

from bot.delivery.errors import DeliveryError, DeliveryErrorKind
from bot.delivery.threads import get_or_fetch_channel
from hearts.table.state import Table
from hearts.tournament.state import Tournament

RELOCATION_SECONDS = 10 * 60  # After the channel is deleted, tables pause this long so players can find them.


class ChannelAccess(Enum):
    OPEN = "open"
    LOCKED = "locked"
    CHANNEL_DELETED = "channel_deleted"
    BOT_REMOVED = "bot_removed"
    UNKNOWN = "unknown"


async def fetch_channel_access(client: discord.Client, tournament: Tournament, now: float) -> ChannelAccess:
    guild = client.get_guild(tournament.server)
    if not client.is_ready() or (guild and guild.unavailable):
        return ChannelAccess.UNKNOWN
    if guild is None:
        return ChannelAccess.BOT_REMOVED
    if tournament.resumes_at is not None:
        return ChannelAccess.LOCKED if now < tournament.resumes_at else ChannelAccess.OPEN
    try:
        channel = await get_or_fetch_channel(guild, tournament.channel)
    except DeliveryError as error:
        return ChannelAccess.CHANNEL_DELETED if error.kind == DeliveryErrorKind.CHANNEL_GONE else ChannelAccess.UNKNOWN
    if isinstance(channel, discord.Thread) and (channel.locked or channel.archived):
        return ChannelAccess.LOCKED if channel.locked else ChannelAccess.UNKNOWN
    return ChannelAccess.OPEN


def pause_if_channel_locked(table: Table, now: float, access: ChannelAccess) -> Table:
    """Return `table` paused if `access` is `LOCKED`, resumed if it is `OPEN`, and otherwise unchanged.

    It resumes automatically, because a table that waited for a tap could block all the others.
    """
    is_halted = {ChannelAccess.LOCKED: True, ChannelAccess.OPEN: False}.get(access, table.is_explicitly_paused)
    return (
        replace(table, is_explicitly_paused=is_halted, moved_at=now)
        if table.is_in_progress and is_halted != table.is_explicitly_paused
        else table
    )
