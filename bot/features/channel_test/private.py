"""Checks on ephemeral messages. They bypass `MessageSender`, whose retries would hide a failure."""

from functools import partial
from typing import Any

import discord

from bot.delivery.ephemeral import DeferredInteraction
from bot.delivery.errors import DeliveryError, DeliveryErrorKind, translate_discord_errors
from bot.delivery.payload import build_message_payload
from bot.features.channel_test import screens
from bot.features.channel_test.check_run import ChannelTestRun, UnexpectedResponseError
from bot.features.channel_test.checks import ChannelCheck
from bot.features.channel_test.samples import require_single_attachment, to_discord_file
from bot.services import Services
from bot.ui.content import FileAttachment
from hearts.cards import Suit

MAX_CLOCK_SKEW_SECONDS = 10


class EphemeralMessageChecks:
    def __init__(
        self,
        services: Services,
        check_run: ChannelTestRun,
        deferred: DeferredInteraction,
        images: tuple[FileAttachment, FileAttachment],
    ) -> None:
        self._services, self.check_run, self._deferred = services, check_run, deferred
        self._interaction = deferred.interaction
        self._first_image, self._second_image = images

    async def run_checks(self) -> None:
        run_check = self.check_run.run_check
        await run_check(ChannelCheck.CLOCK, self._check_clock)
        await run_check(ChannelCheck.PRIVATE_EDIT, self._check_text_edit)
        await run_check(ChannelCheck.EMOJIS, self._check_emojis, prerequisite=ChannelCheck.PRIVATE_EDIT)
        await run_check(
            ChannelCheck.PRIVATE_PICTURE,
            lambda: self._check_image_upload(self._first_image),
            prerequisite=ChannelCheck.PRIVATE_EDIT,
        )
        await run_check(
            ChannelCheck.PRIVATE_SWAP,
            lambda: self._check_image_upload(self._second_image),
            prerequisite=ChannelCheck.PRIVATE_PICTURE,
        )
        await run_check(ChannelCheck.PRIVATE_KEEP, self._check_image_retained, prerequisite=ChannelCheck.PRIVATE_SWAP)
        await run_check(ChannelCheck.SAVED_TOKEN, self._check_saved_token, prerequisite=ChannelCheck.PRIVATE_EDIT)
        await run_check(ChannelCheck.SECOND_PRIVATE, self._check_second_message)
        await run_check(ChannelCheck.MEMBER, self._check_member_lookup)

    async def check_earlier_token(self) -> None:
        edit = partial(self._edit_original_response, content=screens.FINISHING_TEXT, view=None)
        await self.check_run.run_check_unconditionally(ChannelCheck.EARLIER_TOKEN, edit)

    async def _check_clock(self) -> None:
        skew_seconds = self._deferred.received_at - self._interaction.created_at.timestamp()
        if abs(skew_seconds) > MAX_CLOCK_SKEW_SECONDS:
            raise UnexpectedResponseError(
                f"{abs(skew_seconds):.0f} s {'ahead of' if skew_seconds > 0 else 'behind'} Discord's"
            )

    async def _check_text_edit(self) -> None:
        if (
            await self._edit_original_response(content=screens.TESTING_TEXT, view=None)
        ).id != self._deferred.original_message_id:
            raise UnexpectedResponseError("another message was edited")

    async def _check_emojis(self) -> None:
        suit_emojis = self._services.sender.suit_emojis
        expected_emojis = [suit_emojis.find_emoji(suit, four_colours=False) for suit in Suit]
        if not all(expected_emojis):
            raise UnexpectedResponseError("they haven't been uploaded")
        message = await self._edit_original_response(
            **build_message_payload(screens.build_emoji_test_message(), suit_emojis)
        )
        if not all(str(emoji) in message.content for emoji in expected_emojis):
            raise UnexpectedResponseError("Discord took them out")

    async def _check_image_upload(self, image: FileAttachment) -> None:
        require_single_attachment(
            image,
            await self._edit_original_response(
                content=screens.TESTING_TEXT, view=None, attachments=[to_discord_file(image)]
            ),
        )

    async def _check_image_retained(self) -> None:
        require_single_attachment(
            self._second_image, await self._edit_original_response(content=screens.STILL_TESTING_TEXT)
        )

    async def _check_saved_token(self) -> None:
        interaction = self._interaction
        webhook = discord.Webhook.partial(interaction.application_id, interaction.token, client=self._services.client)
        async with translate_discord_errors():
            await webhook.edit_message(self._deferred.original_message_id or 0, content=screens.TESTING_TEXT)

    async def _check_second_message(self) -> None:
        async with translate_discord_errors():
            message = await self._interaction.followup.send(screens.TEMPORARY_TEXT, ephemeral=True, wait=True)
        try:
            async with translate_discord_errors():
                await message.edit(content=screens.EDITED_TEMPORARY_TEXT)
        finally:
            async with translate_discord_errors():
                await message.delete()
        if not message.flags.ephemeral:
            raise UnexpectedResponseError("it wasn't private")

    async def _check_member_lookup(self) -> None:
        server, user_id = self._services.client.get_guild(self._interaction.guild_id or 0), self._interaction.user.id
        if server is None:
            raise UnexpectedResponseError("the bot isn't a member of this server")
        try:
            async with translate_discord_errors():
                members = await server.query_members(user_ids=[user_id], cache=False)
        except discord.DiscordException, RuntimeError:  # The gateway is disconnected.
            raise DeliveryError(DeliveryErrorKind.TRANSIENT) from None
        if [member.id for member in members] != [user_id]:
            raise UnexpectedResponseError("you weren't found")

    async def _edit_original_response(self, **changes: Any) -> discord.InteractionMessage:
        async with translate_discord_errors():
            return await self._interaction.edit_original_response(**changes)
