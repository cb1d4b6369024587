"""Tracks who has the Intermission open in each channel, so that no message there notifies them."""

from collections.abc import Iterable
from typing import Any

import discord
from cachetools import TTLCache

from bot.runtime.clock import Clock
from hearts.durations import HOUR

MAX_DURATION_SECONDS = HOUR  # Someone who dismisses the message never taps Open, and would miss every later ping.
MAX_TRACKED_INTERMISSIONS = 5000


class IntermissionTracker:
    """The active Intermissions, keyed by Discord user id and channel id."""

    def __init__(self, clock: Clock) -> None:
        self._active: TTLCache[tuple[int, int | None], bool] = TTLCache(
            MAX_TRACKED_INTERMISSIONS, MAX_DURATION_SECONDS, clock.monotonic
        )

    def record_start(self, user_id: int, channel_id: int | None) -> None:
        self._active[user_id, channel_id] = True

    def record_end(self, user_id: int, channel_id: int | None) -> None:
        self._active.pop((user_id, channel_id), None)

    def build_mention_options(self, user_ids: Iterable[int], channel_id: int) -> dict[str, Any]:
        """Return the `send` arguments that ping only those of `user_ids` with no Intermission in `channel_id`."""
        pinged_users = [discord.Object(user_id) for user_id in user_ids if (user_id, channel_id) not in self._active]
        mentions = discord.AllowedMentions(everyone=False, roles=False, users=pinged_users or False)
        return {"allowed_mentions": mentions, "silent": not pinged_users}
