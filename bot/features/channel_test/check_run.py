"""Runs the checks of one channel test, and records each result with a suggested fix."""

from collections.abc import Awaitable, Callable, Sequence

import discord

from bot.delivery.errors import AUTOMOD, NO_ACCESS, THREAD_LOCKED, UPLOADS_LIMITED, DeliveryError, DeliveryErrorKind
from bot.delivery.permissions import is_thread_inaccessible
from bot.features.channel_test.checks import ChannelCheck, CheckFailed, CheckPassed, CheckResult, CheckSkipped
from bot.runtime.clock import Clock
from bot.ui.formatting import join_with_and

RUN_TIMEOUT_SECONDS = 45  # After this, only the cleanup and final checks are started.
_FIXES_BY_ERROR_CODE = {
    UPLOADS_LIMITED: "Discord has limited uploads in this server. No permission mends that. Play goes on in text.",
    AUTOMOD: "AutoMod blocked it. Exempt the bot's role in Server Settings > AutoMod.",
    THREAD_LOCKED: "Unlock this thread.",
}


class UnexpectedResponseError(Exception):
    """Discord accepted a request, but did not behave as the bot assumes."""


class ChannelTestRun:
    def __init__(self, interaction: discord.Interaction, clock: Clock) -> None:
        self.interaction, self._clock = interaction, clock
        self._deadline = clock.monotonic() + RUN_TIMEOUT_SECONDS
        self.results: dict[ChannelCheck, CheckResult] = {}
        self.has_leftover_thread = False

    def has_passed(self, check: ChannelCheck) -> bool:
        return isinstance(self.results.get(check), CheckPassed)

    async def run_check(
        self,
        check: ChannelCheck,
        probe: Callable[[], Awaitable[object]],
        prerequisite: ChannelCheck | None = None,
        missing_permissions: Sequence[str] = (),
    ) -> None:
        """Run `probe` and record the result, or skip it if `prerequisite` did not pass or time is up.

        `missing_permissions` names the permissions that `probe` needs and the bot lacks.
        """
        if prerequisite and not self.has_passed(prerequisite):
            self.results[check] = CheckSkipped("an earlier check didn't pass")
        elif self._clock.monotonic() > self._deadline:
            self.results[check] = CheckSkipped("Discord was too slow")
        else:
            await self.run_check_unconditionally(check, probe, missing_permissions)

    async def run_check_unconditionally(
        self, check: ChannelCheck, probe: Callable[[], Awaitable[object]], missing_permissions: Sequence[str] = ()
    ) -> None:
        try:
            await probe()
        except UnexpectedResponseError as response_error:
            self.results[check] = CheckFailed(str(response_error), check.default_fix)
        except DeliveryError as error:
            description = f"status {error.status}, code {error.code}" if error.status else "no answer"
            self.results[check] = CheckFailed(description, self._suggest_fix(check, error, missing_permissions))
        else:
            self.results[check] = CheckPassed()

    def _suggest_fix(self, check: ChannelCheck, error: DeliveryError, missing_permissions: Sequence[str]) -> str:
        if check == ChannelCheck.CLEANUP:  # Whatever the cause, something was not deleted.
            return check.default_fix
        if error.code in _FIXES_BY_ERROR_CODE:
            return _FIXES_BY_ERROR_CODE[error.code]
        if error.kind == DeliveryErrorKind.FORBIDDEN and missing_permissions:
            return f"Give the bot {join_with_and(missing_permissions)} in this channel's permissions."
        if error.code == NO_ACCESS and is_thread_inaccessible(self.interaction):
            return "This thread is private. Mention the bot in a message here, which adds it."
        if error.kind == DeliveryErrorKind.TRANSIENT:
            return "Discord was busy or out of reach. Check the host's connection, and test again."
        return check.default_fix
