"""Posts, edits and deletes a table's channel messages, and tracks what prevents posting."""

import secrets
from collections.abc import Awaitable, Callable, Collection, Iterable
from contextlib import suppress

import discord

from bot.delivery.channel_queue import ChannelJob, ChannelJobPriority
from bot.delivery.ephemeral import TOKEN_LIFETIME_SECONDS, DeferredInteraction, compute_monotonic_token_expiry
from bot.delivery.errors import DeliveryError, DeliveryErrorKind, translate_discord_errors
from bot.delivery.permissions import (
    ATTACH_FILES,
    build_invite_url,
    is_bot_missing_from_server,
    is_thread_inaccessible,
    list_missing_post_permissions,
)
from bot.delivery.retry import RETRYABLE_ERROR_KINDS, RetryTimer
from bot.delivery.upload_backoff import UploadBackoff
from bot.services import Services
from bot.ui.content import MessageContent
from bot.ui.text_only import replace_image_with_text
from data import messages
from data.database import StorageError
from data.messages import TablePostKind
from hearts.table.state import Table


class ChannelMessageManager:
    def __init__(
        self,
        services: Services,
        table: Table,
        stored_kinds: dict[int, TablePostKind],
        on_error: Callable[[DeliveryErrorKind], None],
    ) -> None:
        self._services, self._match_id, self._on_error = services, table.id, on_error
        self._channel = services.client.get_partial_messageable(table.channel_ref.channel)
        self._kinds_by_id = stored_kinds
        self._pending_deletions: set[int] = set()
        self._sent_content: dict[int, MessageContent] = {}
        self._posted_at = {message_id: self._estimate_posted_at(message_id) for message_id in stored_kinds}
        self._upload_backoff = UploadBackoff(services.clock)  # Only the table message has an image.
        self._deferred: DeferredInteraction | None = None  # The command whose response is the lobby message, if any.
        self._token_expiry = 0.0  # In monotonic time.
        self._nonces: dict[TablePostKind, str] = {}
        self._failed_jobs: dict[ChannelJob, ChannelJobPriority] = {}
        self._retry_timer = RetryTimer(services.clock, self._requeue_failed_jobs)
        self.missing_permissions: tuple[str, ...] = ()  # As of the last interaction in the channel.
        self.is_post_refused = False  # Discord rejected a post, so none is attempted until the next tap.
        self.is_outside_thread = False  # The channel is a private thread that the bot is not a member of.
        self.invite_link = ""  # Set if the last tap showed that the bot is not in the server.

    @property
    def is_posting_blocked(self) -> bool:
        return self.is_post_refused or any(name != ATTACH_FILES for name in self.missing_permissions)

    def update_permissions(self, interaction: discord.Interaction) -> None:
        if interaction.channel_id == self._channel.id:
            missing_permissions, is_outside = (
                list_missing_post_permissions(interaction),
                is_thread_inaccessible(interaction),
            )
            is_from_channel = interaction.message is None or not interaction.message.flags.ephemeral
            is_unchanged = (missing_permissions, is_outside) == (self.missing_permissions, self.is_outside_thread)
            self.is_post_refused = self.is_post_refused and is_unchanged and not is_from_channel
            self.invite_link = (
                build_invite_url(interaction.application_id) if is_bot_missing_from_server(interaction) else ""
            )
            self.missing_permissions, self.is_outside_thread, self._retry_timer.failure_count = (
                missing_permissions,
                is_outside,
                0,
            )

    def has_message(self, message_id: int) -> bool:
        return message_id in self._kinds_by_id

    def find_latest_message_id(self, kind: TablePostKind) -> int | None:
        return max(
            (message_id for message_id in self._list_message_ids(kind) if message_id not in self._pending_deletions),
            default=None,
        )

    def get_age_seconds(self, message_id: int) -> float:
        return self._services.clock.monotonic() - self._posted_at[message_id]

    def enqueue_job(self, job: ChannelJob, priority: ChannelJobPriority) -> None:
        self._services.channel_scheduler.enqueue_job(self._channel.id, job, priority)

    async def post_as_command_response(self, deferred: DeferredInteraction, content: MessageContent) -> None:
        """Fill a command's public placeholder, which requires no permission, and track it as the table message."""
        message = await self._services.sender.edit_original_response(deferred.interaction, content)
        self._deferred = deferred._replace(original_message_id=message.id)
        self._token_expiry = compute_monotonic_token_expiry(
            self._services.clock, deferred.received_at + TOKEN_LIFETIME_SECONDS
        )
        await self._track_message(message.id, TablePostKind.TABLE, content)

    async def post_message(self, kind: TablePostKind, content: MessageContent, mention_ids: Iterable[int] = ()) -> bool:
        """Post a message that replaces any others of `kind`, notifying only `mention_ids`.

        Invitations do not replace one another. Returns False if posting is blocked.
        """
        if self.is_posting_blocked:
            return False
        mention_options = self._services.intermissions.build_mention_options(mention_ids, self._channel.id)
        content = self._remove_forbidden_image(content)
        # A post that appeared to fail may have arrived. Reusing its nonce prevents a duplicate.
        is_retry = kind in self._nonces and kind != TablePostKind.INVITATION
        self._nonces[kind] = nonce = self._nonces[kind] if is_retry else secrets.token_hex(8)
        upload_backoff = self._upload_backoff if kind == TablePostKind.TABLE else None
        message = await self._services.sender.post_message(
            self._channel.send, content, upload_backoff=upload_backoff, nonce=nonce, **mention_options
        )
        self._nonces.pop(kind, None)
        if kind != TablePostKind.INVITATION:
            self.schedule_deletion(kind)
        await self._track_message(message.id, kind, content)
        if is_retry:
            self._sent_content.pop(message.id, None)  # It may contain the first attempt's content.
        return True

    async def edit_message(self, message_id: int, content: MessageContent) -> bool:
        content = self._remove_forbidden_image(content)
        if content == self._sent_content.get(message_id):
            return False
        if await self._edit_with_interaction_token(message_id, content):
            return True
        if self.is_posting_blocked:
            return False
        await self._send_edit(self._channel.get_partial_message(message_id).edit, message_id, content)
        return True

    def schedule_deletion(self, kind: TablePostKind) -> None:
        if message_ids := self._list_message_ids(kind):
            self._pending_deletions.update(message_ids)
            self.enqueue_job(self._delete_next_message, ChannelJobPriority.CLEANUP)

    async def untrack_message(self, message_id: int) -> None:
        self._kinds_by_id.pop(message_id, None)
        self._sent_content.pop(message_id, None)
        self._posted_at.pop(message_id, None)
        self._pending_deletions.discard(message_id)
        with suppress(StorageError):
            await messages.delete_table_post(self._services.db, self._match_id, message_id)

    def handle_failure(self, error_kind: DeliveryErrorKind, job: ChannelJob, priority: ChannelJobPriority) -> None:
        """Schedule a retry of `job` if `error_kind` is retryable.

        If the channel is forbidden or deleted, nothing is posted until the next tap.
        """
        if error_kind in RETRYABLE_ERROR_KINDS:
            self._failed_jobs[job] = priority
            self._retry_timer.schedule_retry(error_kind)
        elif error_kind in (DeliveryErrorKind.FORBIDDEN, DeliveryErrorKind.CHANNEL_GONE):
            self.is_post_refused = True
            self._on_error(error_kind)

    def _requeue_failed_jobs(self) -> None:
        while self._failed_jobs:
            self.enqueue_job(*self._failed_jobs.popitem())

    async def _edit_with_interaction_token(self, message_id: int, content: MessageContent) -> bool:
        """Edit a command's response with its interaction token, and return False if that is not possible.

        Discord guarantees no other way to edit it.
        """
        deferred = self._deferred
        if (
            not deferred
            or deferred.original_message_id != message_id
            or self._services.clock.monotonic() >= self._token_expiry
        ):
            return False
        try:
            await self._send_edit(
                deferred.interaction.edit_original_response,
                message_id,
                content,
                retried_kinds=[DeliveryErrorKind.TOKEN_LOST],
            )
        except DeliveryError as error:
            if error.kind not in (DeliveryErrorKind.TOKEN_LOST, DeliveryErrorKind.FORBIDDEN):
                raise
            self._deferred = None
            return False
        return True

    async def _send_edit(
        self,
        edit: Callable[..., Awaitable[object]],
        message_id: int,
        content: MessageContent,
        retried_kinds: Collection[DeliveryErrorKind] = (),
    ) -> None:
        upload_backoff = self._upload_backoff if self._kinds_by_id.get(message_id) == TablePostKind.TABLE else None
        await self._services.sender.edit_message(
            edit,
            content,
            self._sent_content.pop(message_id, None),
            upload_backoff=upload_backoff,
            retryable_kinds=retried_kinds,
        )
        self._sent_content[message_id], self._retry_timer.failure_count = content, 0

    async def _delete_next_message(self) -> bool:
        if not self._pending_deletions or self.is_post_refused:
            return False
        message_id = min(self._pending_deletions)
        try:
            async with translate_discord_errors():
                await self._channel.get_partial_message(message_id).delete()
        except DeliveryError as error:
            if error.kind != DeliveryErrorKind.MESSAGE_LOST:
                self.handle_failure(error.kind, self._delete_next_message, ChannelJobPriority.CLEANUP)
                return True
        await self.untrack_message(message_id)
        if self._pending_deletions:
            self.enqueue_job(self._delete_next_message, ChannelJobPriority.CLEANUP)
        return True

    async def _track_message(self, message_id: int, kind: TablePostKind, content: MessageContent) -> None:
        self._kinds_by_id[message_id], self._sent_content[message_id], self._retry_timer.failure_count = (
            kind,
            content,
            0,
        )
        self._posted_at.setdefault(message_id, self._services.clock.monotonic())
        with suppress(StorageError):
            await messages.save_table_post(self._services.db, self._match_id, message_id, kind)

    def _estimate_posted_at(self, message_id: int) -> float:
        """Return the monotonic time at which `message_id` was posted, derived from its snowflake.

        This relies on the system clock, so it is only for messages posted before the table was loaded.
        """
        clock = self._services.clock
        return clock.monotonic() - max(0, clock.now() - discord.utils.snowflake_time(message_id).timestamp())

    def _list_message_ids(self, kind: TablePostKind) -> list[int]:
        return [message_id for message_id, message_kind in self._kinds_by_id.items() if message_kind == kind]

    def _remove_forbidden_image(self, content: MessageContent) -> MessageContent:
        return replace_image_with_text(content) if ATTACH_FILES in self.missing_permissions else content
