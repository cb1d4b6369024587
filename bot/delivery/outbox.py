"""Sends the posts that the database marks as due. Each is recorded after it is sent, so a crash loses none."""

from collections.abc import Hashable
from functools import partial
from typing import Any

import discord
from cachetools import LRUCache

from bot.delivery.channel_queue import ChannelJob, ChannelJobPriority, ChannelJobScheduler
from bot.delivery.errors import DeliveryError
from bot.delivery.message_sender import MessageSender
from bot.delivery.retry import RetryTimer
from bot.runtime.clock import Clock
from bot.ui.content import MessageContent
from data.database import StorageError

MAX_CACHED_NONCES = 5000


class Outbox:
    def __init__(
        self, client: discord.Client, clock: Clock, sender: MessageSender, channel_scheduler: ChannelJobScheduler
    ) -> None:
        self._client, self._clock, self._sender, self._channel_scheduler = client, clock, sender, channel_scheduler
        self._queued_keys: set[Hashable] = set()
        self._retry_timers: dict[Hashable, RetryTimer] = {}
        self._message_ids_by_nonce: LRUCache[str, int] = LRUCache(MAX_CACHED_NONCES)

    def enqueue_job(
        self, key: Hashable, channel_id: int, job: ChannelJob, priority: ChannelJobPriority = ChannelJobPriority.IMAGE
    ) -> None:
        """Queue `job`, unless `key` is queued or awaits a retry. It is retried if it raises `DeliveryError`.

        `job` may run much later, so it must read what is due from the database.
        """
        if key not in self._queued_keys and not self._is_retry_pending(key):
            self._queued_keys.add(key)
            self._channel_scheduler.enqueue_job(
                channel_id, partial(self._run_job, key, channel_id, job, priority), priority
            )

    def cancel_rejection_backoff(self, key: Hashable) -> None:
        """Cancel any retry delay of `key` that a non-retryable error caused, so that it can be queued at once."""
        if key in self._retry_timers and self._retry_timers[key].was_refused:
            self._retry_timers.pop(key).cancel()

    async def post_message(self, channel_id: int, content: MessageContent, nonce: str, **options: Any) -> int:
        """Send `content` and return its message id. Raises `DeliveryError`.

        `nonce` must derive from stored state, so that Discord drops a duplicate after a restart. Discord remembers it
        for only a few minutes, and the cache covers a longer period in which the caller cannot record the post.
        """
        if nonce not in self._message_ids_by_nonce:
            send = self._client.get_partial_messageable(channel_id).send
            self._message_ids_by_nonce[nonce] = (
                await self._sender.post_message(send, content, nonce=nonce, **options)
            ).id
        return self._message_ids_by_nonce[nonce]

    def _is_retry_pending(self, key: Hashable) -> bool:
        return key in self._retry_timers and self._retry_timers[key].is_pending

    async def _run_job(self, key: Hashable, channel_id: int, job: ChannelJob, priority: ChannelJobPriority) -> bool:
        self._queued_keys.discard(key)
        if self._is_retry_pending(key):  # It was queued during the attempt that failed.
            return False
        try:
            made_request = await job()
        except StorageError:  # The next sweep queues it again.
            return True
        except DeliveryError as error:
            timer = RetryTimer(self._clock, partial(self.enqueue_job, key, channel_id, job, priority))
            self._retry_timers.setdefault(key, timer).schedule_retry(error.kind)
            return True
        self._retry_timers.pop(key, None)
        return made_request
