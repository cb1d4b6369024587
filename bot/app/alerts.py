"""Messages to the application's owner: at most one a day for each problem, and one when it is fixed."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from functools import partial
from math import inf

import discord

from bot.app.problems import HealthProblem
from bot.app.status import StatusTimestampStore
from bot.delivery.errors import DeliveryError, DeliveryErrorKind, translate_discord_errors
from bot.runtime.clock import Clock
from hearts.durations import DAY, HOUR

TRANSIENT_RETRY_SECONDS, REFUSED_RETRY_SECONDS = 60, HOUR
FOLLOW_UP_DELAY_SECONDS = 2  # Lets the response to the interaction appear first.
MAX_ALERT_LENGTH = 1900
FIXED_MESSAGES = {
    HealthProblem.BACKUP: "Fixed: backups work again.",
    HealthProblem.DISK: "Fixed: the disk has enough free space again.",
    HealthProblem.SAVING: "Fixed: moves can be saved again.",
    HealthProblem.COMMANDS: "Fixed: the commands are registered.",
    HealthProblem.MATCHES: "Fixed: every match loads, apart from any that you chose to ignore.",
    HealthProblem.STOPPED: "Fixed: the bot is running again.",
}
DOWNTIME_START_KEY, DOWNTIME_END_KEY = "downtime-start", "downtime-end"  # Stored until the alert is sent.
_RETRY_KEY = "retry-direct-message"  # Stored while direct messages fail.


class OwnerAlerts:
    def __init__(self, client: discord.Client, status_store: StatusTimestampStore, clock: Clock) -> None:
        assert client.application
        team = client.application.team
        self._owner_id = (team and team.owner_id) or client.application.owner.id
        self._client, self._status_store, self._clock = client, status_store, clock
        self._lock = asyncio.Lock()
        # A description with its remedy, or None if the problem is absent. A missing key means "not known yet".
        self.problems: dict[HealthProblem, str | None] = {}

    async def send_due_alerts(self) -> None:
        """Send the due alerts as direct messages, unless the retry delay after a failure has not yet passed."""
        now = self._clock.now()
        if (
            now
            < self._status_store.timestamps.get(_RETRY_KEY, -inf)
            <= now + REFUSED_RETRY_SECONDS + TRANSIENT_RETRY_SECONDS
        ):
            return
        try:
            await self._deliver_alerts(self._send_direct_message)
        except DeliveryError as error:
            delay = TRANSIENT_RETRY_SECONDS if error.kind == DeliveryErrorKind.TRANSIENT else REFUSED_RETRY_SECONDS
            self._status_store.set_timestamp(_RETRY_KEY, now + delay)
        else:
            self._status_store.remove_timestamps(_RETRY_KEY)

    async def show_undelivered_alerts(self, interaction: discord.Interaction) -> None:
        """If `interaction` is the owner's and direct messages fail, send the due alerts as ephemeral follow-ups."""
        if (
            interaction.user.id == self._owner_id
            and _RETRY_KEY in self._status_store.timestamps
            and any(self._get_due_alerts())
        ):
            await asyncio.sleep(FOLLOW_UP_DELAY_SECONDS)
            with suppress(DeliveryError):
                if not await _is_response_loading(interaction):
                    await self._deliver_alerts(partial(_send_follow_up, interaction))

    def _get_due_alerts(self) -> Iterator[tuple[HealthProblem, str]]:
        timestamps = self._status_store.timestamps
        for problem, description in self.problems.items():
            if description and abs(self._clock.now() - timestamps.get(f"sent-{problem}", -inf)) >= DAY:
                yield problem, f"⚠️ {description[:MAX_ALERT_LENGTH]}"
            elif not description and f"unresolved-{problem}" in timestamps:
                yield problem, f"✅ {FIXED_MESSAGES[problem]}"

    async def _deliver_alerts(self, send: Callable[[str, str], Awaitable[None]]) -> None:
        """Call `send(text, nonce)` for each due alert, and then record it as sent.

        After a crash between the two steps, the nonce lets Discord drop the duplicate.
        """
        status_store = self._status_store
        async with self._lock:
            for problem, text, is_fixed in [(*alert, not self.problems[alert[0]]) for alert in self._get_due_alerts()]:
                async with translate_discord_errors():
                    await send(text, f"{problem}-{is_fixed:d}-{status_store.timestamps.get(f'sent-{problem}', 0):.0f}")
                if is_fixed:
                    status_store.remove_timestamps(f"unresolved-{problem}")
                    continue
                if problem is HealthProblem.DOWNTIME:
                    status_store.remove_timestamps(DOWNTIME_START_KEY, DOWNTIME_END_KEY)
                else:
                    status_store.set_timestamp(f"unresolved-{problem}", self._clock.now())
                status_store.set_timestamp(f"sent-{problem}", self._clock.now())

    async def _send_direct_message(self, text: str, nonce: str) -> None:
        channel = await self._client.create_dm(discord.Object(self._owner_id))
        await channel.send(text, nonce=nonce, allowed_mentions=discord.AllowedMentions.none())


async def _is_response_loading(interaction: discord.Interaction) -> bool:
    """Return whether the original response is still a loading placeholder.

    A follow-up would replace the placeholder, and be public if the placeholder is.
    """
    async with translate_discord_errors():
        with suppress(discord.NotFound):
            return (await interaction.original_response()).flags.loading
    return False


async def _send_follow_up(interaction: discord.Interaction, text: str, _nonce: str) -> None:
    await interaction.followup.send(f"{text}\n-# You own this bot. A direct message didn't reach you.", ephemeral=True)
