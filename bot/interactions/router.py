"""Dispatches every command and tap, and guarantees a response: acknowledge, handle, save, display."""

import logging
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, closing, contextmanager
from typing import Any

import discord

from bot.delivery.permissions import build_invite_url, is_bot_missing_from_server
from bot.displays.registry import DisplayRegistry
from bot.interactions.commands import SlashCommandSpec
from bot.interactions.limits import is_moderator
from bot.interactions.request import Handler, InteractionRequest
from bot.interactions.request_order import RequestSequencer
from bot.interactions.response import ActionableError
from bot.runtime.clock import ResettableTimer
from bot.runtime.load_monitor import STALL_SECONDS
from bot.services import Services
from bot.ui.content import MessageContent
from bot.ui.custom_ids import ComponentAction, UnknownButtonError
from bot.ui.error_hints import ServerRequiredError, describe_bot_not_in_server, format_refusal_message
from data.database import StorageError
from hearts.errors import Refusal
from hearts.table.play import StaleDecisionError

log = logging.getLogger(__name__)
ACKNOWLEDGE_DEADLINE_SECONDS = 1.2  # Discord allows 3 seconds.
INTERNAL_ERROR_TEXT = "Something went wrong. Your game is saved: tap My hand, or type /hearts."


class InteractionRouter:
    def __init__(
        self, services: Services, displays: DisplayRegistry, handlers: Mapping[ComponentAction, Handler]
    ) -> None:
        self._services, self._displays, self._handlers = services, displays, handlers
        self._sequencer = RequestSequencer(services.intermissions)

    async def dispatch_tap(self, interaction: discord.Interaction) -> None:
        async with self._open_request(interaction) as request:
            await request.response.acknowledge()
            request.parse_tap()
            if request.custom_id.action not in self._handlers:
                raise UnknownButtonError
            # On average, the median queued tap has waited for half of its total queueing time.
            if (wait_seconds := 2 * self._services.load.taps.median_age) > STALL_SECONDS:
                self._services.tables.compensate_display_delay(request.custom_id.match_id, wait_seconds)
            async with self._services.load.acquire_tap_slot():
                await request.identify_user()
                await self._handlers[request.custom_id.action](request)

    async def dispatch_command(
        self, command: SlashCommandSpec, interaction: discord.Interaction, options: dict[str, Any]
    ) -> None:
        async with self._open_request(interaction) as request:
            request.options = options
            if command.is_self_acknowledging:
                with self._acknowledge_if_slow(request):
                    await command.handler(request)
                return
            await request.response.acknowledge()
            async with self._services.load.acquire_tap_slot():
                await request.identify_user()
                await command.handler(request)

    @contextmanager
    def _acknowledge_if_slow(self, request: InteractionRequest) -> Iterator[None]:
        """Acknowledge `request` privately if the block outlasts `ACKNOWLEDGE_DEADLINE_SECONDS`.

        The response then cannot be public, but the interaction does not fail.
        """
        services = self._services
        timer = ResettableTimer(services.clock, lambda: services.workers.spawn_task(request.response.acknowledge()))
        timer.set_deadline(services.clock.now() + ACKNOWLEDGE_DEADLINE_SECONDS)
        try:
            yield
        finally:
            timer.set_deadline(None)

    @asynccontextmanager
    async def _open_request(self, interaction: discord.Interaction) -> AsyncIterator[InteractionRequest]:
        request = InteractionRequest(self._services, self._displays, self._sequencer, interaction)
        self._services.membership.record_moderator_status(
            request.channel_ref.server, interaction.user.id, is_moderator(request)
        )
        try:
            with closing(request.locks):
                yield request
        except StaleDecisionError as stale_error:
            if not request.response.hosts:  # Otherwise the refreshed panel is the response.
                await request.response.send_notice(str(stale_error))
        except ActionableError as actionable_error:
            await request.response.send_notice(actionable_error.content)
        except Refusal as refusal:
            if isinstance(refusal, ServerRequiredError) and is_bot_missing_from_server(interaction):
                await request.response.send_notice(
                    describe_bot_not_in_server(build_invite_url(interaction.application_id))
                )
            else:
                await request.response.send_notice(format_refusal_message(refusal))
        except StorageError as error:
            log.warning("The database is unavailable: %s", error)
            await request.response.send_notice(
                f"That couldn't be saved ({error}), so nothing has changed. Try again in a moment."
            )
        except Exception:
            log.exception("A request failed")
            await request.response.send_notice(INTERNAL_ERROR_TEXT)
        try:
            for host in request.response.hosts:
                await host.load_and_refresh()
        except Exception:
            log.exception("Failed to build a panel")
            await request.response.send_notice(MessageContent(INTERNAL_ERROR_TEXT))
        if interaction.message:  # Free the components: a panel retains its latest interaction but never reads them.
            interaction.message.components.clear()
