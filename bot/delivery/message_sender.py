"""Converts `MessageContent` to discord.py's arguments and sends it, with retries and a text-only fallback."""

import asyncio
import io
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import discord

import render
from bot.delivery.command_links import SlashCommandMentions
from bot.delivery.errors import (
    THREAD_ARCHIVED,
    UPLOADS_LIMITED,
    DeliveryError,
    DeliveryErrorKind,
    translate_discord_errors,
)
from bot.delivery.payload import build_message_payload
from bot.delivery.retry import RETRY_DELAYS_SECONDS
from bot.delivery.suit_emojis import SuitEmojis
from bot.delivery.threads import retry_if_thread_archived
from bot.delivery.upload_backoff import UploadBackoff
from bot.runtime.load_monitor import LoadMonitor
from bot.runtime.workers import WorkerManager
from bot.ui.content import (
    MAX_ALT_TEXT_LENGTH,
    MAX_CONTENT_LENGTH,
    FileAttachment,
    ImageAttachment,
    MessageContent,
    join_lines,
)
from bot.ui.text_only import replace_image_with_text

log = logging.getLogger(__name__)
INLINE_RETRY_DELAYS_SECONDS = RETRY_DELAYS_SECONDS[:2]  # The final attempt is text-only.
# Discord sometimes rejects a valid token, most often just after its interaction was acknowledged.
TOKEN_ERROR_KINDS = (DeliveryErrorKind.TOKEN_LOST, DeliveryErrorKind.MESSAGE_LOST, DeliveryErrorKind.FORBIDDEN)
FILE_REJECTED_MESSAGE = "⚠️ Discord wouldn't take the file. Try again in a direct message with me."


@dataclass(frozen=True)
class _SendOptions:
    content: MessageContent
    files_keyword: str  # The name of discord.py's keyword argument for the files.
    upload_backoff: UploadBackoff | None
    retryable_kinds: Collection[DeliveryErrorKind]
    keeps_attachment: bool = False
    can_wait: bool = False


class MessageSender:
    def __init__(self, workers: WorkerManager, load: LoadMonitor) -> None:
        self._workers, self._load = workers, load
        self.suit_emojis = SuitEmojis()
        self.command_links = SlashCommandMentions()

    async def post_message[T](
        self,
        send: Callable[..., Awaitable[T]],
        content: MessageContent,
        *,
        upload_backoff: UploadBackoff | None = None,
        **options: Any,
    ) -> T:
        """Send `content` as a new message through `send`, with the bot's token. Raises `DeliveryError`."""
        return await self._send_with_fallback(
            partial(send, **options), _SendOptions(content, "files", upload_backoff, retryable_kinds=())
        )

    async def edit_message[T](
        self,
        edit: Callable[..., Awaitable[T]],
        content: MessageContent,
        current_content: MessageContent | None = None,
        can_wait: bool = True,
        *,
        upload_backoff: UploadBackoff | None = None,
        retryable_kinds: Collection[DeliveryErrorKind] = (),
    ) -> T:
        """Edit a message to show `content`.

        An attachment that `current_content` has is not rendered or uploaded again.
        """
        keeps_attachment = (
            current_content is not None
            and current_content.attachment == content.attachment
            and not (upload_backoff and upload_backoff.is_attachment_omitted)
        )
        return await self._send_with_fallback(
            edit, _SendOptions(content, "attachments", upload_backoff, retryable_kinds, keeps_attachment, can_wait)
        )

    async def edit_original_response(
        self, interaction: discord.Interaction, content: MessageContent
    ) -> discord.InteractionMessage:
        """Put `content` in the interaction's original response.

        Transient and token errors are retried, because no later frame would replace a failed one.
        """
        retryable_kinds = (*TOKEN_ERROR_KINDS, DeliveryErrorKind.TRANSIENT)
        edit = partial(
            self.edit_message,
            interaction.edit_original_response,
            content,
            can_wait=False,
            retryable_kinds=retryable_kinds,
        )
        return await retry_if_thread_archived(interaction.client, interaction.channel_id or 0, edit)

    async def send_follow_up(
        self,
        interaction: discord.Interaction,
        content: MessageContent,
        *,
        public: bool = False,
        upload_backoff: UploadBackoff | None = None,
    ) -> discord.Message:
        """Send `content` as a follow-up to `interaction`, and return the message.

        A transient error is not retried: the message may have been posted, and a follow-up has no nonce.
        """
        send = partial(interaction.followup.send, ephemeral=not public, wait=True)
        message: discord.Message = await self._send_with_fallback(
            send, _SendOptions(content, "files", upload_backoff, TOKEN_ERROR_KINDS)
        )
        return message

    async def _send_with_fallback[T](self, request: Callable[..., Awaitable[T]], send_options: _SendOptions) -> T:
        """Send the content with its attachment, and fall back to text-only if Discord rejects that."""
        upload_backoff, is_uploading = (
            send_options.upload_backoff,
            send_options.content.attachment is not None and not send_options.keeps_attachment,
        )
        if is_uploading and upload_backoff and upload_backoff.is_active:
            return await self._send_text_only(request, send_options, self.suit_emojis)
        for delay in INLINE_RETRY_DELAYS_SECONDS:
            try:
                return await self._send_with_attachment(request, send_options)
            except DeliveryError as error:
                failure = error
            if failure.kind == DeliveryErrorKind.REJECTED:  # The cause may be an emoji or the image.
                return await self._send_text_only(request, send_options, SuitEmojis())
            if failure.kind in send_options.retryable_kinds and failure.code not in (THREAD_ARCHIVED, UPLOADS_LIMITED):
                await asyncio.sleep(delay)
            elif is_uploading and failure.is_possibly_upload_error:
                break
            else:
                raise failure
        result = await self._send_text_only(request, send_options, self.suit_emojis)
        if is_uploading and upload_backoff and failure.is_possibly_upload_error:
            upload_backoff.record_rejection()
        return result

    async def _send_with_attachment[T](self, request: Callable[..., Awaitable[T]], send_options: _SendOptions) -> T:
        content, keeps_attachment = send_options.content, send_options.keeps_attachment
        async with (
            self._open_files(None if keeps_attachment else content.attachment, send_options.can_wait) as files,
            translate_discord_errors(),
        ):
            with self._load.requests.track_job():
                result = await request(
                    **self._build_payload(content, self.suit_emojis),
                    **({} if keeps_attachment else {send_options.files_keyword: files}),
                )
        if send_options.upload_backoff:
            send_options.upload_backoff.is_attachment_omitted = False
        return result

    async def _send_text_only[T](
        self, request: Callable[..., Awaitable[T]], send_options: _SendOptions, suit_emojis: SuitEmojis
    ) -> T:
        async with translate_discord_errors():
            result = await request(
                **self._build_payload(_replace_attachment_with_text(send_options.content), suit_emojis),
                **{send_options.files_keyword: []},
            )
        if send_options.upload_backoff:
            send_options.upload_backoff.is_attachment_omitted = send_options.content.attachment is not None
        return result

    def _build_payload(self, content: MessageContent, suit_emojis: SuitEmojis) -> dict[str, Any]:
        return build_message_payload(
            replace(content, text=self.command_links.insert_mentions(content.text, MAX_CONTENT_LENGTH)), suit_emojis
        )

    @asynccontextmanager
    async def _open_files(
        self, attachment: ImageAttachment | FileAttachment | None, can_wait: bool
    ) -> AsyncIterator[list[discord.File]]:
        if attachment is None:
            yield []
            return
        filename, data = (
            await self._render_image(attachment, can_wait) if isinstance(attachment, ImageAttachment) else attachment
        )
        alt_text = attachment.alt_text[:MAX_ALT_TEXT_LENGTH] if isinstance(attachment, ImageAttachment) else None
        with io.BytesIO(data) as file:  # Unless it is closed, a reference cycle in discord.py keeps it in memory.
            yield [discord.File(file, filename, description=alt_text)]

    async def _render_image(self, image: ImageAttachment, can_wait: bool) -> FileAttachment:
        """Render `image` to a file. An idle bot uses slower, smaller encoding, and the animated scene."""
        is_idle = self._load.is_idle and not self._workers.is_in_render_burst
        scene = image.scene if is_idle else image.fallback_scene or image.scene
        try:
            with self._load.images.track_job():
                encoded = await self._workers.run_render_job(render.render_scene, scene, is_idle, can_wait=can_wait)
        except Exception:
            log.exception("Image rendering failed, so the message is sent as text")
            raise DeliveryError(DeliveryErrorKind.REJECTED) from None
        return FileAttachment(f"{image.file_stem}.{encoded.extension}", encoded.data)


def _replace_attachment_with_text(content: MessageContent) -> MessageContent:
    """Return `content` with text in place of its attachment."""
    if isinstance(content.attachment, FileAttachment):
        return replace(content, text=join_lines(content.text, FILE_REJECTED_MESSAGE), attachment=None)
    return replace_image_with_text(content)
