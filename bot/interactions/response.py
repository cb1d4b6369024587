"""The response to one command or tap."""

import asyncio
from contextlib import suppress

import discord

from bot.delivery.ephemeral import DeferredInteraction
from bot.delivery.errors import DeliveryError, DeliveryErrorKind, translate_discord_errors, try_discord_request
from bot.displays.page_host import PageHost
from bot.displays.standalone_page import StandalonePageCache
from bot.services import Services
from bot.ui.content import MessageContent
from bot.ui.text_only import apply_image_preference
from data.people import UserPreferences
from hearts.errors import Refusal
from hearts.table.state import ChannelRef


class ActionableError(Refusal):
    """A `Refusal` whose `content` has buttons that offer an alternative."""

    def __init__(self, content: MessageContent) -> None:
        super().__init__(content.text)
        self.content = content


class InteractionResponder:
    def __init__(self, services: Services, pages: StandalonePageCache, interaction: discord.Interaction) -> None:
        self._services, self._pages, self._interaction = services, pages, interaction
        self.deferred: DeferredInteraction | None = None  # None if the acknowledgement failed.
        self.is_public = False  # Whether the placeholder is visible to the whole channel.
        self.hosts: list[PageHost] = []  # The router refreshes these after the handler returns.
        self.preferences = UserPreferences()  # Replaced by the person's preferences once they are identified.
        self._is_acknowledged, self._acknowledge_lock = False, asyncio.Lock()
        self._is_original_unclaimed = True

    @property
    def is_from_ephemeral(self) -> bool:
        return self._interaction.message is not None and self._interaction.message.flags.ephemeral

    @property
    def tapped_message_id(self) -> int | None:
        """The id of the tapped ephemeral message, or None if the response cannot edit one."""
        return self.deferred.original_message_id if self.deferred else None

    async def acknowledge(self, public: bool = False) -> None:
        """Defer the interaction, at most once.

        A tap on an ephemeral message is answered by editing that message. Any other interaction gets a placeholder.
        """
        async with self._acknowledge_lock:
            if not self._is_acknowledged:
                self._is_acknowledged, self.is_public = True, public
                await self._defer_interaction(public)

    def attach_page_host(
        self, host: PageHost, channel_ref: ChannelRef, keep_tapped: bool, replace_tapped: bool
    ) -> None:
        """Display `host` in the original response, or in a new message beside or replacing the tapped one."""
        needs_new_message = keep_tapped or replace_tapped or self.is_public or not self._is_original_unclaimed
        if replace_tapped or not needs_new_message:
            self._reserve_original_response(host)
        host.on_tap(channel_ref, self.deferred, needs_new_message)
        self.hosts.append(host)

    async def send_notice(self, message: str | MessageContent) -> None:
        """Send `message` privately to the user, without replacing the tapped message."""
        if isinstance(message, str) and self.hosts and not self.hosts[-1].location.is_intermission:
            self.hosts[-1].set_notice(message)
        else:
            await self._send_content(MessageContent(message) if isinstance(message, str) else message, in_place=False)

    async def send_reply(self, content: MessageContent) -> None:
        """Replace the placeholder or the tapped ephemeral message with `content`."""
        await self._send_content(content, in_place=True)

    def claim_original_response(self) -> DeferredInteraction | None:
        """Claim the original response for the caller, and return `deferred`. Later output uses new messages."""
        self._is_original_unclaimed = False
        return self.deferred

    def _reserve_original_response(self, host: PageHost | None = None) -> None:
        """Reserve the original response. Any standalone page other than `host` stops updating it."""
        self._is_original_unclaimed = False
        if (page := self._pages.find_tapped_page(self._interaction)) and page is not host:
            self._pages.remove_page(page)

    async def _defer_interaction(self, public: bool) -> None:
        deferred_at, message = self._services.clock.now(), self._interaction.message
        try:
            async with translate_discord_errors():
                # `interaction.response` would create a reference cycle, which only the garbage collector frees.
                response = discord.InteractionResponse(self._interaction)
                await response.defer(thinking=not self.is_from_ephemeral, ephemeral=not public)
        except DeliveryError as error:
            if error.kind != DeliveryErrorKind.TRANSIENT:  # After a transient error, a placeholder may exist.
                return
        self.deferred = DeferredInteraction(
            self._interaction, deferred_at, message.id if message and self.is_from_ephemeral else None
        )

    async def _send_content(self, content: MessageContent, in_place: bool) -> None:
        await self.acknowledge()
        if not self.deferred:
            return
        sender, interaction, content = (
            self._services.sender,
            self._interaction,
            apply_image_preference(content, self.preferences),
        )
        with suppress(DeliveryError):
            if self.is_public and self._is_original_unclaimed:
                # Fill the public placeholder first, or the private follow-up would replace it and be public.
                self._is_original_unclaimed = False
                await sender.edit_original_response(interaction, MessageContent("…"))
                await sender.send_follow_up(interaction, content)
                await try_discord_request(interaction.delete_original_response)
            elif self._is_original_unclaimed and (in_place or self.deferred.is_placeholder):
                self._reserve_original_response()
                await sender.edit_original_response(interaction, content)
            else:
                await sender.send_follow_up(interaction, content)
