"""Checks that post in the channel, and their cleanup. Like the private checks, they never retry."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import discord

from bot.delivery.errors import DeliveryError, DeliveryErrorKind, translate_discord_errors
from bot.delivery.permissions import (
    list_missing_permissions,
    list_missing_post_permissions,
    list_missing_text_permissions,
    list_missing_thread_permissions,
)
from bot.features.channel_test import screens
from bot.features.channel_test.check_run import ChannelTestRun, UnexpectedResponseError
from bot.features.channel_test.checks import ChannelCheck, CheckSkipped
from bot.features.channel_test.samples import require_single_attachment, to_discord_file
from bot.ui.content import FileAttachment

DELETE_EVENT_TIMEOUT_SECONDS = 5


class PublicMessageChecks:
    def __init__(self, check_run: ChannelTestRun, images: tuple[FileAttachment, FileAttachment]) -> None:
        self._check_run, self._interaction, self._images = check_run, check_run.interaction, images
        self._client = check_run.interaction.client
        self._channel = self._client.get_partial_messageable(check_run.interaction.channel_id or 0)
        self._nonce = secrets.token_hex(8)
        self._table_message_id = self._lobby_message_id = 0  # 0 until posted.
        self._thread: discord.Thread | None = None
        self._delete_callbacks: dict[int, Callable[[], Awaitable[object]]] = {}  # By id of each sent message.

    async def run_checks(self) -> None:
        run_check, missing_post_permissions = (
            self._check_run.run_check,
            list_missing_post_permissions(self._interaction),
        )
        missing_write_permissions = list_missing_text_permissions(self._interaction)
        try:
            await run_check(ChannelCheck.POST, self._check_post, missing_permissions=missing_write_permissions)
            await run_check(ChannelCheck.NONCE, self._check_nonce_deduplication, prerequisite=ChannelCheck.POST)
            await run_check(
                ChannelCheck.PUBLIC_PICTURE,
                self._check_image_swap,
                prerequisite=ChannelCheck.POST,
                missing_permissions=missing_post_permissions,
            )
            await run_check(ChannelCheck.REMINDER, self._check_mention, prerequisite=ChannelCheck.POST)
            await run_check(ChannelCheck.LOBBY, self._check_lobby_post)
            await run_check(
                ChannelCheck.OLD_LOBBY,
                self._check_lobby_edit,
                prerequisite=ChannelCheck.LOBBY,
                missing_permissions=missing_write_permissions,
            )
            await self._run_thread_checks()
        finally:
            await self._run_cleanup_checks()

    async def _check_post(self) -> None:
        self._table_message_id = (await self._send_message(self._channel, nonce=self._nonce, silent=True)).id

    async def _check_nonce_deduplication(self) -> None:
        if (await self._send_message(self._channel, nonce=self._nonce, silent=True)).id != self._table_message_id:
            raise UnexpectedResponseError("it was posted twice")

    async def _check_image_swap(self) -> None:
        for image in self._images:
            async with translate_discord_errors():
                edited = await self._channel.get_partial_message(self._table_message_id).edit(
                    attachments=[to_discord_file(image)]
                )
            require_single_attachment(image, edited)

    async def _check_mention(self) -> None:
        user = self._interaction.user
        allowed_mentions = discord.AllowedMentions(everyone=False, roles=False, users=[user])
        message = await self._send_message(
            self._channel, f"{user.mention} {screens.TEMPORARY_TEXT}", allowed_mentions=allowed_mentions
        )
        if [mentioned_user.id for mentioned_user in message.mentions] != [user.id]:
            raise UnexpectedResponseError("the mention was dropped")

    async def _check_lobby_post(self) -> None:
        async with translate_discord_errors():
            lobby = await self._interaction.followup.send(screens.TEMPORARY_TEXT, silent=True, wait=True)
        self._lobby_message_id, self._delete_callbacks[lobby.id] = lobby.id, lobby.delete
        if lobby.flags.ephemeral:
            raise UnexpectedResponseError("only you could see it")
        async with translate_discord_errors():
            await lobby.edit(content=screens.EDITED_TEMPORARY_TEXT)

    async def _check_lobby_edit(self) -> None:
        async with translate_discord_errors():
            await self._channel.get_partial_message(self._lobby_message_id).edit(content=screens.TEMPORARY_TEXT)

    async def _run_thread_checks(self) -> None:
        if not isinstance(channel := self._interaction.channel, discord.TextChannel):
            self._check_run.results |= dict.fromkeys(
                (ChannelCheck.THREAD, ChannelCheck.REOPEN), CheckSkipped("tables here open no threads")
            )
            return
        missing_permissions = list_missing_thread_permissions(self._interaction)
        await self._check_run.run_check(
            ChannelCheck.THREAD,
            partial(self._check_thread_creation, channel),
            prerequisite=ChannelCheck.LOBBY,
            missing_permissions=missing_permissions,
        )
        await self._check_run.run_check(
            ChannelCheck.REOPEN, self._check_thread_unarchive, prerequisite=ChannelCheck.THREAD
        )

    async def _check_thread_creation(self, channel: discord.TextChannel) -> None:
        async with translate_discord_errors():
            thread = await channel.create_thread(
                name=screens.THREAD_NAME, message=discord.Object(self._lobby_message_id)
            )
        self._thread, self._check_run.has_leftover_thread = thread, True
        # Delete the message now, because an archived thread's messages may be inaccessible.
        message = await self._send_message(self._client.get_partial_messageable(thread.id), silent=True)
        async with translate_discord_errors():
            await message.delete()
        del self._delete_callbacks[message.id]

    async def _check_thread_unarchive(self) -> None:
        assert self._thread
        for archived in True, False:
            async with translate_discord_errors():
                await self._thread.edit(archived=archived)

    async def _run_cleanup_checks(self) -> None:
        delete_event = self._client.wait_for(
            "raw_message_delete", check=lambda event: event.message_id == self._table_message_id
        )
        event_future = asyncio.ensure_future(delete_event)
        try:
            await self._check_run.run_check_unconditionally(ChannelCheck.CLEANUP, self._clean_up)
            prerequisite = ChannelCheck.CLEANUP if self._table_message_id else ChannelCheck.POST
            await self._check_run.run_check(
                ChannelCheck.DELETE_EVENT,
                partial(_require_message_delete_event, event_future),
                prerequisite=prerequisite,
            )
        finally:
            event_future.cancel()

    async def _clean_up(self) -> None:
        """Delete every test message and close the thread, then raise the first error, if there was one."""
        errors = []
        for remove in (*self._delete_callbacks.values(), self._close_thread):
            try:
                async with translate_discord_errors():
                    await remove()
            except DeliveryError as error:
                if error.kind != DeliveryErrorKind.MESSAGE_LOST:
                    errors.append(error)
        if errors:
            raise errors[0]

    async def _close_thread(self) -> None:
        """Delete the thread, or archive it if the bot lacks Manage Threads, which it does not request."""
        if self._thread and list_missing_permissions(self._interaction.app_permissions, "manage_threads"):
            await self._thread.edit(archived=True)
        elif self._thread:
            await self._thread.delete()
            self._check_run.has_leftover_thread = False

    async def _send_message(
        self, channel: discord.PartialMessageable, text: str = screens.TEMPORARY_TEXT, **options: Any
    ) -> discord.Message:
        async with translate_discord_errors():
            message: discord.Message = await channel.send(text, **options)
        self._delete_callbacks[message.id] = message.delete
        return message


async def _require_message_delete_event(event_future: asyncio.Future[Any]) -> None:
    await asyncio.wait([event_future], timeout=DELETE_EVENT_TIMEOUT_SECONDS)
    if not event_future.done():
        raise UnexpectedResponseError(f"nothing in {DELETE_EVENT_TIMEOUT_SECONDS} s")
