"""The public table message, which is kept up to date and reposted when it scrolls out of view."""

from collections.abc import Callable

from bot.delivery.channel_queue import ChannelJobPriority
from bot.delivery.errors import DeliveryError, DeliveryErrorKind
from bot.displays.channel_messages import ChannelMessageManager
from bot.runtime.clock import ResettableTimer
from bot.services import Services
from bot.ui.content import MessageContent
from data.messages import TablePostKind
from hearts.table.state import Table, TablePhase

# Discord rate-limits edits to messages that are over an hour old.
SOFT_MAX_AGE_SECONDS, HARD_MAX_AGE_SECONDS = 45 * 60, 58 * 60
LOBBY_REPOST_COOLDOWN_SECONDS = 30  # Prevents a lobby from flooding a busy channel.


class PublicTableMessage:
    def __init__(
        self,
        services: Services,
        channel_messages: ChannelMessageManager,
        table: Table,
        build_content: Callable[[], MessageContent],
    ) -> None:
        self._services, self._channel_messages, self._table, self._build_content = (
            services,
            channel_messages,
            table,
            build_content,
        )
        self._needs_repost = False
        # The message of a match that ended more than `SOFT_MAX_AGE_SECONDS` ago is never edited.
        self._is_frozen = table.over and services.clock.now() - table.last_activity_at > SOFT_MAX_AGE_SECONDS
        self._cooldown_timer = ResettableTimer(services.clock, self.on_chat_activity)

    def on_table_changed(self, table: Table) -> None:
        previous, self._table = self._table, table
        is_outdated = table.phase != TablePhase.LOBBY or table.host != previous.host
        if is_outdated:
            self._channel_messages.schedule_deletion(TablePostKind.INVITATION)
        if is_outdated or table.locked or len(table.joined) >= table.options.capacity:
            self._channel_messages.schedule_deletion(TablePostKind.CALL)
        has_hand_ended = table.phase in (TablePhase.SUMMARY, TablePhase.OVER) and previous.phase != table.phase
        if has_hand_ended and (
            self._is_scrolled_away
            or self._age_seconds > SOFT_MAX_AGE_SECONDS
            or not self._channel_messages.find_latest_message_id(TablePostKind.TABLE)
        ):
            self._needs_repost = True
        self.refresh()

    def on_chat_activity(self) -> None:
        if self._table.phase == TablePhase.LOBBY and self._is_scrolled_away and not self._cooldown_timer.is_set:
            self._cooldown_timer.set_deadline(self._services.clock.now() + LOBBY_REPOST_COOLDOWN_SECONDS)
            self._needs_repost = True
            self.refresh()

    def refresh(self) -> None:
        if not self._is_frozen:
            self._channel_messages.enqueue_job(self._sync_message, self._priority)

    def close(self) -> None:
        self._cooldown_timer.set_deadline(None)

    @property
    def _priority(self) -> ChannelJobPriority:
        return (
            ChannelJobPriority.IMAGE
            if self._table.is_in_progress and not self._needs_repost
            else ChannelJobPriority.CLEANUP
        )

    @property
    def _is_scrolled_away(self) -> bool:
        message_id = self._channel_messages.find_latest_message_id(TablePostKind.TABLE)
        return message_id is not None and self._services.message_tracker.is_scrolled_out(
            self._table.channel_ref.channel, message_id
        )

    @property
    def _age_seconds(self) -> float:
        message_id = self._channel_messages.find_latest_message_id(TablePostKind.TABLE)
        return self._channel_messages.get_age_seconds(message_id) if message_id else 0

    async def _sync_message(self) -> bool:
        message_id, table = self._channel_messages.find_latest_message_id(TablePostKind.TABLE), self._table
        is_worth_posting = bool(table.winners) or not (table.over or table.is_paused)
        needs_new_message = self._needs_repost or (
            not table.over
            and (message_id is None or (self._age_seconds > HARD_MAX_AGE_SECONDS and table.is_multiplayer))
        )
        should_post = needs_new_message and is_worth_posting and not self._channel_messages.is_posting_blocked
        try:
            if should_post:
                await self._channel_messages.post_message(TablePostKind.TABLE, self._build_content())
                self._needs_repost = False
                return True
            return message_id is not None and await self._channel_messages.edit_message(
                message_id, self._build_content()
            )
        except DeliveryError as error:
            if not should_post and (
                error.kind == DeliveryErrorKind.MESSAGE_LOST or self._age_seconds > SOFT_MAX_AGE_SECONDS
            ):
                self._needs_repost = True
            self._channel_messages.handle_failure(error.kind, self._sync_message, self._priority)
            return True
