"""Detects a gateway connection that has dropped without closing, which takes discord.py about a minute."""

import asyncio
from math import inf

import discord

from bot.app.client import HeartsBot
from bot.tables.service import HEARTBEAT_INTERVAL_SECONDS

PROBE_TIMEOUT_SECONDS = 3  # Discord's own timeout for acknowledging an interaction.
MIN_PROBE_INTERVAL_SECONDS = 1  # The gateway allows 120 requests a minute on each shard.


class GatewayProbe:
    def __init__(self, bot: HeartsBot) -> None:
        self._bot, self._services = bot, bot.services
        self._lock = asyncio.Lock()
        self._last_response_at = -inf

    async def check_connection(self) -> None:
        """Probe every shard. If one does not respond, stop the game clock as of the previous periodic check."""
        game_clock, clock = self._services.game_clock, self._services.clock
        async with self._lock:
            if not game_clock.is_running or clock.monotonic() < self._last_response_at + MIN_PROBE_INTERVAL_SECONDS:
                return
            if await self._probe_shards():
                self._last_response_at = clock.monotonic()
            else:
                game_clock.add_downtime(HEARTBEAT_INTERVAL_SECONDS + PROBE_TIMEOUT_SECONDS)
                game_clock.stop_clock()
                self._schedule_retry()

    def _schedule_retry(self) -> None:
        clock, workers = self._services.clock, self._services.workers
        clock.call_at(clock.now() + MIN_PROBE_INTERVAL_SECONDS, lambda: workers.spawn_task(self._retry_probe()))

    async def _retry_probe(self) -> None:
        """Restart the game clock if the connection recovers. After a reconnect, the client restarts it."""
        if not self._bot.is_connected:
            return
        if await self._probe_shards() and self._bot.is_connected:
            self._services.game_clock.start_clock()
        else:
            self._schedule_retry()

    async def _probe_shards(self) -> bool:
        """Return whether every shard responds to a member query, discord.py's only public gateway round trip."""
        guilds = {guild.shard_id: guild for guild in self._bot.guilds if not guild.unavailable}
        user_ids = [self._bot.user.id if self._bot.user else 0]
        try:
            async with asyncio.timeout(PROBE_TIMEOUT_SECONDS):
                await asyncio.gather(
                    *(guild.query_members(user_ids=user_ids, cache=False) for guild in guilds.values())
                )
        except OSError, discord.DiscordException, RuntimeError:  # OSError includes TimeoutError.
            return False
        return True
