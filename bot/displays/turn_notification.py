"""A table's channel message to the players whose turn it is.

It is silent when their panel has scrolled out of view, and mentions them once a reminder is due.
"""

from collections.abc import Callable, Mapping, Sequence

from bot.delivery.channel_queue import ChannelJobPriority
from bot.delivery.errors import DeliveryError, DeliveryErrorKind
from bot.displays.channel_messages import ChannelMessageManager
from bot.displays.panel import Panel
from bot.runtime.clock import ResettableTimer
from bot.services import Services
from bot.ui.content import MessageContent
from bot.ui.context import ScreenContext
from data.messages import TablePostKind
from hearts.record import PersonId
from hearts.table.state import SeatState, Table

NOTIFICATION_DELAY_SECONDS = 8
REPOST_WINDOW_SECONDS = 240  # The longest turn limit. After it, a message that scrolls away is not reposted.

type TurnKey = tuple[PersonId, int]


class TurnNotification:
    def __init__(
        self,
        services: Services,
        channel_messages: ChannelMessageManager,
        table: Table,
        panels: Mapping[PersonId, Panel],
        build_context: Callable[[], ScreenContext],
        build_content: Callable[[ScreenContext, Sequence[SeatState]], MessageContent],
    ) -> None:
        self._services, self._channel_messages, self._panels, self._build_context = (
            services,
            channel_messages,
            panels,
            build_context,
        )
        self._table, self._build_content = table, build_content
        self._notified_turns: set[TurnKey] = set()
        self._mentioned_turns = {turn for turn, seat_state in self._get_pending_turns().items() if seat_state.reminded}
        self._timer = ResettableTimer(services.clock, self.refresh)

    def on_table_changed(self, table: Table) -> None:
        self._table = table
        self.refresh()

    def refresh(self) -> None:
        now = self._services.clock.now()
        due_times = (
            seat_state.waiting_since + NOTIFICATION_DELAY_SECONDS
            for seat_state in self._get_pending_turns().values()
            if seat_state.waiting_since
        )
        self._timer.set_deadline(min((due_time for due_time in due_times if due_time > now), default=None))
        if self._compute_turns_to_notify():
            self._channel_messages.enqueue_job(self._sync_message, ChannelJobPriority.TEXT)
        else:
            self._channel_messages.schedule_deletion(TablePostKind.TURN_NOTIFICATION)

    def close(self) -> None:
        self._timer.set_deadline(None)

    def _get_pending_turns(self) -> dict[TurnKey, SeatState]:
        return {
            (seat_state.person, seat_state.decision): seat_state
            for seat_state in self._table.seat_states
            if seat_state.person is not None and seat_state.waiting_since is not None
        }

    def _compute_turns_to_notify(self) -> dict[TurnKey, SeatState]:
        now, turns_to_notify = self._services.clock.now(), {}
        for turn, seat_state in self._get_pending_turns().items():
            panel = self._panels.get(turn[0])
            is_unseen = now >= (
                seat_state.waiting_since or now
            ) + NOTIFICATION_DELAY_SECONDS and self._lacks_visible_message(panel)
            if (is_unseen or seat_state.reminded or turn in self._notified_turns) and not (
                panel and panel.location.is_intermission
            ):
                turns_to_notify[turn] = seat_state
        return turns_to_notify

    def _lacks_visible_message(self, panel: Panel | None) -> bool:
        """Return whether the player has no visible message from which to play.

        Without an editable `panel`, that message is the public table, which has a My hand button.
        """
        if panel and panel.is_visible:
            return False
        message_ref = panel.message_ref if panel and panel.is_editable else None
        message_id = (
            message_ref.message if message_ref else self._channel_messages.find_latest_message_id(TablePostKind.TABLE)
        )
        return message_id is None or self._services.message_tracker.is_scrolled_out(
            self._table.channel_ref.channel, message_id
        )

    async def _sync_message(self) -> bool:
        turns_to_notify, message_id, context = (
            self._compute_turns_to_notify(),
            self._channel_messages.find_latest_message_id(TablePostKind.TURN_NOTIFICATION),
            self._build_context(),
        )
        if not turns_to_notify:
            return False
        reminded_turns = {turn for turn, seat_state in turns_to_notify.items() if seat_state.reminded}
        mention_ids = [context.people[person].discord_id for person, _ in reminded_turns - self._mentioned_turns]
        content = self._build_content(context, list(turns_to_notify.values()))
        try:
            if (
                message_id is not None
                and not mention_ids
                and turns_to_notify.keys() <= self._notified_turns
                and not self._should_repost(message_id)
            ):
                return await self._channel_messages.edit_message(message_id, content)
            # Set before sending: a request that appears to fail may still notify.
            self._mentioned_turns = reminded_turns
            was_sent = await self._channel_messages.post_message(
                TablePostKind.TURN_NOTIFICATION, content, filter(None, mention_ids)
            )
        except DeliveryError as error:
            if error.kind == DeliveryErrorKind.MESSAGE_LOST:
                self._channel_messages.schedule_deletion(TablePostKind.TURN_NOTIFICATION)
            self._channel_messages.handle_failure(error.kind, self._sync_message, ChannelJobPriority.TEXT)
            return True
        self._notified_turns = set(turns_to_notify)
        if not self._compute_turns_to_notify():  # The players moved while the message was in flight.
            self._channel_messages.schedule_deletion(TablePostKind.TURN_NOTIFICATION)
        return was_sent

    def _should_repost(self, message_id: int) -> bool:
        latest_turn_start = max(seat_state.waiting_since or 0 for seat_state in self._get_pending_turns().values())
        is_recent = (
            self._table.is_multiplayer and self._services.clock.now() < latest_turn_start + REPOST_WINDOW_SECONDS
        )
        return is_recent and self._services.message_tracker.is_scrolled_out(self._table.channel_ref.channel, message_id)
