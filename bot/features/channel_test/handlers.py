"""Handles the channel test's two taps: one runs the checks and cleanup, and one confirms what was seen."""

import logging
import platform

import discord
from cachetools import TTLCache

from bot.features.channel_test import screens
from bot.features.channel_test.check_run import ChannelTestRun
from bot.features.channel_test.checks import ChannelCheck, CheckFailed, CheckPassed, CheckSkipped
from bot.features.channel_test.private import EphemeralMessageChecks
from bot.features.channel_test.public import PublicMessageChecks
from bot.features.channel_test.samples import render_sample_images
from bot.interactions.limits import require_moderator
from bot.interactions.request import InteractionRequest
from bot.runtime.version import get_version
from bot.services import Services
from bot.ui.custom_ids import UnknownButtonError
from hearts.errors import Refusal

log = logging.getLogger(__name__)
COOLDOWN_SECONDS = 20  # From the end of a server's test to the start of its next.
CONFIRMATION_TIMEOUT_SECONDS = 10 * 60  # The second tap needs the first tap's token to be valid.
MAX_CACHE_ENTRIES = 100
# Maps each check that the moderator confirms visually to its prerequisite check.
_VISUAL_CHECKS = {ChannelCheck.PICTURE_SEEN: ChannelCheck.PRIVATE_SWAP, ChannelCheck.EMOJIS_SEEN: ChannelCheck.EMOJIS}


class ChannelTestHandler:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._running_servers: set[int] = set()
        self._cooldowns = TTLCache[int, bool](MAX_CACHE_ENTRIES, COOLDOWN_SECONDS, services.clock.monotonic)
        # By message id.
        self._pending_tests = TTLCache[int, EphemeralMessageChecks](
            MAX_CACHE_ENTRIES, CONFIRMATION_TIMEOUT_SECONDS, services.clock.monotonic
        )

    async def handle_tap(self, request: InteractionRequest) -> None:
        server = require_moderator(request)
        if not request.response.is_from_ephemeral or request.custom_id.argument not in ("", *screens.ANSWERS):
            raise UnknownButtonError
        if request.custom_id.argument:
            await self._finish_test(request)
            return
        if server in self._running_servers:
            raise Refusal("A test is running in this server already.")
        if server in self._cooldowns:
            raise Refusal(f"A test has only just run in this server. Try again in {COOLDOWN_SECONDS} seconds.")
        self._running_servers.add(server)
        try:
            await self._run_test(request)
        finally:
            self._running_servers.discard(server)
            self._cooldowns[server] = True

    async def _run_test(self, request: InteractionRequest) -> None:
        if not (deferred := request.response.deferred) or not deferred.original_message_id:
            return  # Discord rejected the acknowledgement (already logged), so nothing can be shown.
        check_run = ChannelTestRun(request.interaction, self._services.clock)
        images = await render_sample_images(self._services.workers)
        private_checks = EphemeralMessageChecks(self._services, check_run, deferred, images)
        await private_checks.run_checks()
        await PublicMessageChecks(check_run, images).run_checks()
        for check in (*_VISUAL_CHECKS, ChannelCheck.EARLIER_TOKEN):
            check_run.results[check] = CheckSkipped("an earlier check didn't pass")
        if check_run.has_passed(ChannelCheck.PRIVATE_EDIT):
            self._pending_tests[deferred.original_message_id] = private_checks
            await request.response.send_reply(screens.build_visual_check_prompt(_get_visual_checks(check_run)))
        else:
            # The original cannot be edited, so send the report as a new message.
            request.response.claim_original_response()
            await _send_channel_test_report(request, check_run)

    async def _finish_test(self, request: InteractionRequest) -> None:
        assert request.interaction.message
        if not (private_checks := self._pending_tests.pop(request.interaction.message.id, None)):
            raise Refusal("That test is over. Type /hearts-admin to run another.")
        check_run, (_, failed_checks) = private_checks.check_run, screens.ANSWERS[request.custom_id.argument]
        for check in _get_visual_checks(check_run):
            check_run.results[check] = (
                CheckFailed("you didn't see it", check.default_fix) if check in failed_checks else CheckPassed()
            )
        await private_checks.check_earlier_token()
        await _send_channel_test_report(request, check_run)


def _get_visual_checks(check_run: ChannelTestRun) -> set[ChannelCheck]:
    return {check for check, prerequisite in _VISUAL_CHECKS.items() if check_run.has_passed(prerequisite)}


async def _send_channel_test_report(request: InteractionRequest, check_run: ChannelTestRun) -> None:
    """Reply with the report of `check_run`, and log it in case Discord rejects the reply."""
    paragraphs = screens.format_channel_test_report(
        check_run.results, _describe_environment(check_run.interaction), check_run.has_leftover_thread
    )
    log.info("%s", "\n".join(paragraphs))
    for content in screens.build_channel_test_messages(paragraphs):
        await request.response.send_reply(content)


def _describe_environment(interaction: discord.Interaction) -> str:
    channel_type = interaction.channel.type.name.replace("_", " ") if interaction.channel else "unknown"
    software = f"discord.py {discord.__version__} · Python {platform.python_version()} on {platform.system()}"
    return (
        f"Hearts {get_version()} · {software} · channel: {channel_type} · permissions: "
        f"{interaction.app_permissions.value}"
    )
