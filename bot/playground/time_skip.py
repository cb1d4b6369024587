"""Advances the playground's clock, which all tabs share."""

import asyncio

from bot.fake_discord import ClientActionError, FakeDiscord
from bot.playground.clock import MAX_OFFSET_SECONDS, OffsetClock
from hearts.durations import DAY, HOUR, MINUTE

SKIP_DURATIONS = {"1 minute": MINUTE, "15 minutes": 15 * MINUTE, "1 hour": HOUR, "1 day": DAY, "1 week": 7 * DAY}


class TimeSkipper:
    def __init__(self, fake_discord: FakeDiscord, clock: OffsetClock) -> None:
        self._fake_discord, self._clock = fake_discord, clock
        self.is_skipping = False

    async def skip_time(self, duration_name: str) -> None:
        if self.is_skipping:
            raise ClientActionError("Time is already moving on.")
        if not self._fake_discord.is_connected:
            raise ClientActionError("The bot isn't connected yet.")
        if self._clock.offset_seconds + SKIP_DURATIONS[duration_name] > MAX_OFFSET_SECONDS:
            raise ClientActionError("The playground's clock goes no further than ten years ahead.")
        self.is_skipping = True
        # The new offset is saved first, so finish even if the tab closes.
        await asyncio.shield(self._advance_clock(SKIP_DURATIONS[duration_name]))

    async def _advance_clock(self, seconds: float) -> None:
        try:
            with self._fake_discord.suspend_rate_limits():
                await self._clock.advance_time(seconds)
        finally:
            self.is_skipping = False
