"""The single writer of an ephemeral message, which can be edited only with an interaction's token."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import discord

from bot.delivery.errors import THREAD_ARCHIVED, DeliveryError, DeliveryErrorKind, try_discord_request
from bot.delivery.message_sender import TOKEN_ERROR_KINDS, MessageSender
from bot.delivery.retry import RetryTimer
from bot.delivery.threads import retry_if_thread_archived
from bot.delivery.upload_backoff import UploadBackoff
from bot.runtime.clock import Clock
from bot.runtime.workers import WorkerManager
from bot.ui.content import MessageContent
from data.messages import EphemeralMessageRef

log = logging.getLogger(__name__)
TOKEN_LIFETIME_SECONDS = 15 * 60 - 10  # A token lasts 15 minutes, less a margin for the interaction's latency.
MAX_QUEUED_FRAMES = 3  # Beyond this, the oldest frames are dropped.


class DeferredInteraction(NamedTuple):
    """An acknowledged interaction, whose token can send and edit messages for its user."""

    interaction: discord.Interaction
    received_at: float
    original_message_id: int | None  # The token's "@original". None for a loading placeholder.

    @property
    def is_placeholder(self) -> bool:
        return self.original_message_id is None

    def to_message_ref(self, message_id: int) -> EphemeralMessageRef:
        return EphemeralMessageRef(
            self.interaction.channel_id or 0,
            message_id,
            self.interaction.token,
            self.received_at + TOKEN_LIFETIME_SECONDS,
        )


def compute_monotonic_token_expiry(clock: Clock, expires_at: float) -> float:
    """Convert a token's `expires_at` to monotonic time, which a change of the system clock does not affect."""
    return clock.monotonic() + min(expires_at - clock.now(), TOKEN_LIFETIME_SECONDS)


@dataclass(frozen=True, eq=False)
class _MessageRelocation:
    """A pending switch to the original response of `deferred` or, if `use_new_message`, to a new follow-up."""

    deferred: DeferredInteraction
    use_new_message: bool
    monotonic_expiry: float


class EphemeralMessageWriter:
    def __init__(
        self,
        client: discord.Client,
        sender: MessageSender,
        clock: Clock,
        workers: WorkerManager,
        message_ref: EphemeralMessageRef | None,
        save_state: Callable[[], Awaitable[None]],
        on_idle: Callable[[], None],
    ) -> None:
        self._client, self._sender, self._clock, self._workers, self._save_state = (
            client,
            sender,
            clock,
            workers,
            save_state,
        )
        self._on_idle = on_idle
        self.message_ref = message_ref
        self._monotonic_expiry = compute_monotonic_token_expiry(clock, message_ref.expires_at if message_ref else 0)
        self._upload_backoff = UploadBackoff(clock)
        self._deferred: DeferredInteraction | None = None  # Set only while the message is its original response.
        self._relocation: _MessageRelocation | None = None
        self._current_content: MessageContent | None = None
        self._frames: deque[MessageContent] = deque(maxlen=MAX_QUEUED_FRAMES)
        self._retry_timer = RetryTimer(clock, self._start_writing)
        self._is_tap_pending = True  # True until the latest tap gets its frame, which is rendered with priority.
        self._is_closed = False
        self._idle_event = asyncio.Event()
        self._idle_event.set()

    @property
    def is_writing(self) -> bool:
        return not self._idle_event.is_set()

    @property
    def is_relocating(self) -> bool:
        return self._relocation is not None

    @property
    def expires_at(self) -> float:
        """The token's expiry according to the current system clock, or 0 if there is no token."""
        if not (self._relocation or (self.message_ref and self.message_ref.token)):
            return 0
        clock = self._clock
        return clock.now() + (
            (self._relocation.monotonic_expiry if self._relocation else self._monotonic_expiry) - clock.monotonic()
        )

    def use_interaction(self, deferred: DeferredInteraction, use_new_message: bool) -> None:
        """Write with the token of `deferred` from now on, and to a new follow-up if `use_new_message` is true."""
        if not (self._is_writable and self.is_writing):  # Frames left by a failed write are out of date.
            self._frames.clear()
        self._retry_timer.failure_count = 0
        self._is_tap_pending, monotonic_expiry = (
            True,
            compute_monotonic_token_expiry(self._clock, deferred.received_at + TOKEN_LIFETIME_SECONDS),
        )
        if self._relocation and not deferred.is_placeholder:
            return  # A second tap on a message that is already being replaced.
        if self.message_ref and self.message_ref.message == deferred.original_message_id and not use_new_message:
            self.message_ref, self._deferred, self._monotonic_expiry = (
                deferred.to_message_ref(self.message_ref.message),
                deferred,
                monotonic_expiry,
            )
            return
        if self._relocation and self._relocation.deferred.is_placeholder and not self._relocation.use_new_message:
            self._workers.spawn_task(
                try_discord_request(self._relocation.deferred.interaction.delete_original_response)
            )
        self._relocation = _MessageRelocation(deferred, use_new_message, monotonic_expiry)

    def enqueue_frame(self, content: MessageContent) -> None:
        if self._is_writable:
            if not self._frames or content != self._frames[-1]:
                self._frames.append(content)
            self._start_writing()

    def close(self) -> None:
        self._is_closed = True
        self._retry_timer.cancel()

    async def wait_until_idle(self) -> None:
        await self._idle_event.wait()

    @property
    def _is_writable(self) -> bool:
        return not self._is_closed and self.expires_at > self._clock.now()

    def _start_writing(self) -> None:
        if not self.is_writing:
            self._idle_event.clear()
            self._workers.spawn_task(self._write_frames())

    async def _write_frames(self) -> None:
        try:
            while self._frames and self._is_writable:
                is_tap_response, self._is_tap_pending = self._is_tap_pending, False
                content, relocation, message_ref = self._frames.popleft(), self._relocation, self.message_ref
                channel_id = (
                    relocation.deferred.interaction.channel_id if relocation else message_ref and message_ref.channel
                )
                write = (
                    partial(self._relocate_message, relocation, content)
                    if relocation
                    else partial(self._edit_message, content, not is_tap_response)
                )
                try:
                    await retry_if_thread_archived(self._client, channel_id or 0, write)
                    self._retry_timer.failure_count = 0
                except DeliveryError as error:
                    if not self._frames:
                        self._frames.append(content)
                    if error.kind == DeliveryErrorKind.TRANSIENT:
                        self._retry_timer.schedule_retry(error.kind)
                    if error.kind == DeliveryErrorKind.TRANSIENT or error.code == THREAD_ARCHIVED:
                        return  # The token is still valid, so the next frame tries again.
                    log.warning(
                        "A panel can't be updated until its next tap: status %s, code %s", error.status, error.code
                    )
                    self._discard_failed_target(relocation, message_ref)
        finally:
            self._idle_event.set()
            self._on_idle()

    async def _edit_message(self, content: MessageContent, can_wait: bool) -> None:
        await self._save_state()
        if content != self._current_content:
            # The message's content is unknown until the edit is confirmed.
            previous_content, self._current_content = self._current_content, None
            await self._sender.edit_message(
                self._get_edit_callback(),
                content,
                previous_content,
                can_wait,
                upload_backoff=self._upload_backoff,
                retryable_kinds=TOKEN_ERROR_KINDS,
            )
            self._current_content = content

    async def _relocate_message(self, relocation: _MessageRelocation, content: MessageContent) -> None:
        deferred, old_ref, delete_old = relocation.deferred, self.message_ref, self._find_delete_callback()
        interaction, sender = deferred.interaction, self._sender
        message: discord.Message
        if relocation.use_new_message:
            message = await sender.send_follow_up(interaction, content, upload_backoff=self._upload_backoff)
        else:
            message = await sender.edit_message(
                interaction.edit_original_response,
                content,
                can_wait=False,
                upload_backoff=self._upload_backoff,
                retryable_kinds=TOKEN_ERROR_KINDS,
            )
        self.message_ref, self._deferred, self._current_content = (
            deferred.to_message_ref(message.id),
            None if relocation.use_new_message else deferred,
            content,
        )
        self._monotonic_expiry = relocation.monotonic_expiry
        if self._relocation is relocation:
            self._relocation = None
        await self._save_state()
        # The new token can delete it, even if its own has expired.
        if old_ref and old_ref.message == deferred.original_message_id:
            delete_old = interaction.delete_original_response
        if old_ref and old_ref.message != message.id and delete_old:
            await try_discord_request(delete_old)

    def _discard_failed_target(
        self, relocation: _MessageRelocation | None, message_ref: EphemeralMessageRef | None
    ) -> None:
        """Discard the failed `relocation`, or else the token of `message_ref`, unless a tap has since replaced it."""
        if relocation and self._relocation is relocation:
            self._relocation = None
        elif not relocation and message_ref and self.message_ref is message_ref:
            self.message_ref = replace(message_ref, token=None)

    def _get_edit_callback(self) -> Callable[..., Awaitable[object]]:
        if self._deferred:
            return self._deferred.interaction.edit_original_response
        assert self.message_ref
        return partial(self._build_webhook().edit_message, self.message_ref.message)

    def _find_delete_callback(self) -> Callable[[], Awaitable[None]] | None:
        if not (self.message_ref and self.message_ref.token and self._monotonic_expiry > self._clock.monotonic()):
            return None
        if self._deferred:
            return self._deferred.interaction.delete_original_response
        return partial(self._build_webhook().delete_message, self.message_ref.message)

    def _build_webhook(self) -> discord.Webhook:
        client = self._client
        assert client.application_id and self.message_ref and self.message_ref.token
        return discord.Webhook.partial(client.application_id, self.message_ref.token, client=client)
