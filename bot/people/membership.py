"""Polls server membership. Leave events need a privileged intent, but any bot may query members by id."""

import asyncio
import logging
from collections import deque
from collections.abc import Collection, Mapping
from contextlib import suppress
from math import inf

import discord

from bot.delivery.errors import DeliveryError, translate_discord_errors
from bot.people.user_cache import UserCache
from bot.runtime.clock import Clock
from bot.runtime.workers import WorkerManager
from data import members
from data.database import Database, StorageError
from hearts.durations import HOUR
from hearts.record import PersonId

log = logging.getLogger(__name__)
BATCH_SIZE = 99  # Discord accepts 100 ids per query, and one is the bot's own.
MAX_WAIT_SECONDS = 1.0  # A later response is still saved, for the next reader.
# Lookups per minute. Discord closes a connection that sends over 120 messages in a minute.
MAX_TOTAL_LOOKUPS, MAX_SERVER_LOOKUPS, MAX_SCAN_LOOKUPS = 50, 10, 20
# A server with more players than one batch is scanned in the background, and no interaction waits for the scan.
BATCH_INTERVAL_SECONDS, SCAN_INTERVAL_SECONDS = 3, HOUR


class ServerMembershipChecker:
    def __init__(
        self, client: discord.Client, db: Database, clock: Clock, workers: WorkerManager, user_cache: UserCache
    ) -> None:
        self._client, self._db, self._clock, self._workers, self._user_cache = client, db, clock, workers, user_cache
        # A scan's have no server id.
        self._recent_lookups: deque[tuple[float, int | None]] = deque(maxlen=MAX_TOTAL_LOOKUPS)
        self._pending_lookups: dict[int, asyncio.Event] = {}  # Each is set when its lookup ends or times out.
        self._last_lookup_at: dict[int, float] = {}
        self._next_scan_at: dict[int, float] = {}
        self._moderator_keys: set[tuple[int | None, int]] = set()  # Server id and Discord user id.

    def record_moderator_status(self, server_id: int | None, discord_id: int, is_moderator: bool) -> None:
        if is_moderator:
            self._moderator_keys.add((server_id, discord_id))
        else:
            self._moderator_keys.discard((server_id, discord_id))

    def was_moderator(self, server_id: int, discord_id: int | None) -> bool:
        """Return the user's status at their last interaction. It selects the buttons shown, and authorizes nothing."""
        return (server_id, discord_id) in self._moderator_keys

    async def refresh_members(
        self, server_id: int, priority_ids: Collection[PersonId] = (), max_age_seconds: float = 0
    ) -> None:
        """Refresh the server's members and nicknames, `priority_ids` first, waiting at most `MAX_WAIT_SECONDS`.

        No lookup starts if a rate limit is reached, or if the last one is more recent than `max_age_seconds`.
        """
        now = self._clock.monotonic()
        if server_id not in self._pending_lookups:
            recent_server_ids = self._list_recent_server_ids()
            if len(recent_server_ids) >= MAX_TOTAL_LOOKUPS or recent_server_ids.count(server_id) >= MAX_SERVER_LOOKUPS:
                return
            if now < self._last_lookup_at.get(server_id, -inf) + max_age_seconds:
                return
            self._recent_lookups.append((now, server_id))
            self._last_lookup_at[server_id], self._pending_lookups[server_id] = now, asyncio.Event()
            self._workers.spawn_task(self._refresh_first_batch(server_id, priority_ids))
        await self._pending_lookups[server_id].wait()

    async def _refresh_first_batch(self, server_id: int, priority_ids: Collection[PersonId]) -> None:
        timeout_timer = asyncio.get_running_loop().call_later(MAX_WAIT_SECONDS, self._pending_lookups[server_id].set)
        try:
            with suppress(StorageError):
                person_ids_by_user = await members.fetch_member_lookup_batch(
                    self._db, server_id, priority_ids, BATCH_SIZE
                )
                await self._look_up_members(server_id, person_ids_by_user)
                if len(person_ids_by_user) == BATCH_SIZE and self._clock.monotonic() >= self._next_scan_at.get(
                    server_id, -inf
                ):
                    self._next_scan_at[server_id] = inf
                    self._schedule_next_batch(server_id, 0)
        finally:
            timeout_timer.cancel()
            self._pending_lookups.pop(server_id).set()

    def _schedule_next_batch(self, server_id: int, after_id: PersonId) -> None:
        self._clock.call_at(
            self._clock.now() + BATCH_INTERVAL_SECONDS,
            lambda: self._workers.spawn_task(self._scan_next_batch(server_id, after_id)),
        )

    async def _scan_next_batch(self, server_id: int, after_id: PersonId) -> None:
        if len(self._list_recent_server_ids()) >= MAX_SCAN_LOOKUPS:
            self._schedule_next_batch(server_id, after_id)
            return
        self._recent_lookups.append((self._clock.monotonic(), None))
        with suppress(StorageError):
            person_ids_by_user = await members.fetch_next_member_batch(self._db, server_id, after_id, BATCH_SIZE)
            if await self._look_up_members(server_id, person_ids_by_user) and len(person_ids_by_user) == BATCH_SIZE:
                self._schedule_next_batch(server_id, max(person_ids_by_user.values()))
                return
        self._next_scan_at[server_id] = self._clock.monotonic() + SCAN_INTERVAL_SECONDS

    async def _look_up_members(self, server_id: int, person_ids_by_user: Mapping[int, PersonId]) -> bool:
        """Query the members in `person_ids_by_user`, save the result, and return whether Discord responded."""
        guild, bot_user = self._client.get_guild(server_id), self._client.user
        if not (person_ids_by_user and guild and bot_user):
            return False
        try:
            async with translate_discord_errors():
                response = await guild.query_members(
                    user_ids=[bot_user.id, *person_ids_by_user], limit=BATCH_SIZE + 1, cache=False
                )
        except (DeliveryError, discord.DiscordException, RuntimeError) as error:
            log.debug("A server's members couldn't be looked up: %s", type(error).__name__)
            return False
        members_by_id = {member.id: member for member in response}
        # On a reconnect, discord.py ends a lookup with an empty list. A real response includes the bot itself.
        if bot_user.id not in members_by_id:
            return False
        await self._user_cache.update_members(
            server_id, {person_id: members_by_id.get(user_id) for user_id, person_id in person_ids_by_user.items()}
        )
        return True

    def _list_recent_server_ids(self) -> list[int | None]:
        since = self._clock.monotonic() - 60
        return [server_id for timestamp, server_id in self._recent_lookups if timestamp > since]
