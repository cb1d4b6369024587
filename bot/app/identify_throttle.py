"""Throttles gateway logins (IDENTIFY). Discord resets the token after 1,000 in a day, as in a crash loop.

The count comes from Discord, so it needs no file, survives any crash, and includes every shard, every reconnect and any
other instance of the bot. The delay precedes the login, so a process that is killed while waiting has used none.
"""

import asyncio
import logging

import discord

from hearts.durations import DAY

log = logging.getLogger(__name__)
# Fractions of the daily login limit. The remainder, 280 of 1,000, can be used without delay.
RESERVED_FRACTION, THROTTLED_FRACTION = 0.02, 0.7


def compute_login_delay(limits: discord.SessionStartLimits) -> float:
    """Return the seconds until the next login is allowed.

    The throttled logins are released at a constant rate until Discord resets its count.
    """
    seconds_until_reset = limits.reset_after / 1000
    spare_logins = limits.remaining - 1 - RESERVED_FRACTION * limits.total
    lead_seconds = max(spare_logins, 0) / (THROTTLED_FRACTION * limits.total) * DAY
    return max(seconds_until_reset - lead_seconds, 0)


async def wait_for_login_slot(client: discord.AutoShardedClient) -> None:
    limits = await client.fetch_session_start_limits()
    if delay_seconds := compute_login_delay(limits):
        log.warning(
            "Only %s of today's %s logins are left, so this one waits %.0f s. Does the bot keep being restarted?",
            *(limits.remaining, limits.total, delay_seconds),
        )
        await asyncio.sleep(delay_seconds)
