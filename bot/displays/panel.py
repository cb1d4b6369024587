"""One viewer's panel at one table: its location, its raised cards and its ephemeral message."""

from contextlib import suppress
from dataclasses import replace
from math import inf

from bot.delivery.ephemeral import DeferredInteraction
from bot.displays.page_host import PageHost
from bot.displays.screens import PageContext, ScreenRegistry, TableDisplayProtocol
from bot.runtime.clock import ResettableTimer
from bot.runtime.load_monitor import STALL_SECONDS
from bot.services import Services
from bot.ui.content import MessageContent
from bot.ui.location import Screen, ScreenLocation
from bot.ui.panel_state import PanelState, PanelStatus
from data import messages
from data.database import StorageError
from data.messages import EphemeralMessageRef
from data.people import ImagePreference
from hearts.cards import Cards, format_card_codes
from hearts.hint import Hint
from hearts.record import PersonId
from hearts.table.state import ChannelRef, Table, TablePhase

EXPIRY_WARNING_SECONDS = 50  # How long before its token expires a panel displays a warning.
MAX_DEFERRAL_SECONDS = 10
DOUBLE_TAP_SECONDS = 0.5  # How long after a play a tap on a card is ignored.
_FINAL_PAGE_KEY = ScreenLocation()  # The cache key of the mode-specific page for a finished table.


class Panel(PageHost):
    def __init__(
        self,
        services: Services,
        screens: ScreenRegistry,
        display: TableDisplayProtocol,
        person: PersonId,
        stored: tuple[EphemeralMessageRef, str] | None = None,
    ) -> None:
        message_ref, state = (stored[0], PanelState.from_json(stored[1])) if stored else (None, PanelState())
        super().__init__(
            services,
            screens,
            message_ref.channel if message_ref else display.table.channel_ref.channel,
            state,
            message_ref,
        )
        self._display, self._person, self._saved = display, person, (message_ref, state)
        self._expiry_timer = ResettableTimer(services.clock, self.refresh)
        self._deferred_frame_timer = ResettableTimer(services.clock, self.refresh)
        self._is_showing_wait = False  # If False, the current frame has enabled buttons, so the next is not deferred.
        self._displayed_decision: int | None = None  # The latest decision that the person was prompted for.
        self._turn_sent_at: float | None = None  # Monotonic time, set while that prompt is in flight.
        self._rendered_inputs: object = None  # The `_frame_inputs` of the latest frame since the last tap.
        self._notice_decision = 0  # The notice is shown only during this decision.
        self._played_at = -inf  # Monotonic time of the last card played from this panel.
        self.new_match_offer = ""  # Where a new match would be created. Cleared at the next tap.

    @property
    def is_visible(self) -> bool:
        if self._writer.is_relocating:
            return True
        message_ref = self.message_ref
        is_scrolled_away = message_ref is None or self._services.message_tracker.is_scrolled_out(
            message_ref.channel, message_ref.message
        )
        return self.is_editable and not self._is_token_expiring and not is_scrolled_away

    @property
    def is_double_tap(self) -> bool:
        """Whether a card was played so recently that a tap is the second half of a double tap.

        The remaining cards move up after a play, so that tap may land on another card.
        """
        return self._services.clock.monotonic() - self._played_at < DOUBLE_TAP_SECONDS

    def record_play(self) -> None:
        self._played_at = self._services.clock.monotonic()

    def on_tap(self, channel_ref: ChannelRef, deferred: DeferredInteraction | None, needs_new_message: bool) -> None:
        super().on_tap(channel_ref, deferred, needs_new_message)
        self.new_match_offer, self._rendered_inputs = "", None

    def set_raised_cards(self, decision: int, cards: Cards, hint: Hint | None = None) -> None:
        reason = hint.reason.to_json_list() if hint and hint.reason else None
        self.state = replace(
            self.state, decision=decision, raised=format_card_codes(cards), hinted=bool(hint), reason=reason
        )

    def set_notice(self, notice: str) -> None:
        self._notice, self._notice_decision = notice, self._display.build_context(self._person).decision

    def on_table_changed(self) -> None:
        """Refresh the panel. While the bot is overloaded, defer the frame for a viewer who is only waiting."""
        if not (self._is_showing_wait and self._is_waiting() and self._services.load.is_overloaded):
            self.refresh()
        elif not self._deferred_frame_timer.is_set:
            self._deferred_frame_timer.set_deadline(self._services.clock.now() + MAX_DEFERRAL_SECONDS)

    def close(self) -> None:
        super().close()
        self._expiry_timer.set_deadline(None)
        self._deferred_frame_timer.set_deadline(None)

    def _send_frame(self) -> None:
        is_table_screen = self.location.screen == Screen.TABLE
        image_limit = (
            ImagePreference.NONE
            if is_table_screen and self._services.load.should_use_text_only(self)
            else ImagePreference.ALL
        )
        context = self._display.build_context(self._person, not is_table_screen, image_limit)
        table = context.table
        self._expiry_timer.set_deadline(
            None if self._is_token_expiring or table.over else self.expires_at - EXPIRY_WARNING_SECONDS
        )
        format_heading = self._screens.headings.get(table.mode)
        status = PanelStatus(
            self.state,
            self._notice if self._notice_decision == context.decision else "",
            is_expiring=self._is_token_expiring and not table.over,
            new_match_offer=self.new_match_offer,
            page=self._get_page(),
            heading=format_heading(context) if format_heading else "",
        )
        self._writer.enqueue_frame(self._screens.build_panel(context, status))
        self._rendered_inputs, pending_decision = self._frame_inputs, self._find_pending_decision(self._display.table)
        self._is_showing_wait = self._is_waiting()
        self._deferred_frame_timer.set_deadline(None)
        if pending_decision not in (None, self._displayed_decision) and table.is_timed:
            self._displayed_decision = pending_decision
            self._turn_sent_at = self._services.clock.monotonic() if self._writer.is_writing else None

    def _is_frame_current(self) -> bool:
        """Return whether the latest frame matches `_frame_inputs`.

        A move is rendered when the table changes, which is before its handler returns.
        """
        return self._rendered_inputs == self._frame_inputs

    def _get_next_location(self, screen: Screen, detail: str) -> ScreenLocation:
        return self.location.navigate_to(screen, detail)

    def _get_page_location(self) -> ScreenLocation | None:
        table = self._display.table
        is_play_over = table.over or (table.phase == TablePhase.SUMMARY and table.capabilities.has_custom_summary)
        has_final_page = is_play_over and not table.is_showing_last_trick and table.mode in self._screens.final_pages
        return super()._get_page_location() or (
            _FINAL_PAGE_KEY if has_final_page and not self.location.is_intermission else None
        )

    async def _load_page(self, location: ScreenLocation) -> MessageContent | None:
        if location is _FINAL_PAGE_KEY:
            return await self._screens.final_pages[self._display.table.mode](self._build_page_context())
        return await super()._load_page(location)

    @property
    def _is_token_expiring(self) -> bool:
        return self._services.clock.now() >= self.expires_at - EXPIRY_WARNING_SECONDS

    @property
    def _frame_inputs(self) -> object:
        """Every input to a frame that a tap's handler can change."""
        display, page = self._display, self._get_page()
        panel_inputs = (
            self.state,
            self._notice,
            self._notice_decision,
            self.new_match_offer,
            display.people[self._person],
        )
        return display.table, display.is_sound_on, page, panel_inputs

    def _is_waiting(self) -> bool:
        return (
            self._display.table.phase == TablePhase.PLAYING and self._find_pending_decision(self._display.table) is None
        )

    def _find_pending_decision(self, table: Table) -> int | None:
        """Return the number of the decision that `table` awaits from this person, or None."""
        seat = table.find_seat(self._person)
        return (
            None if seat is None or table.seat_states[seat].waiting_since is None else table.seat_states[seat].decision
        )

    def _compensate_delay(self) -> None:
        sent_at, self._turn_sent_at, table = self._turn_sent_at, None, self._display.table
        delay_seconds = 0 if sent_at is None else self._services.clock.monotonic() - sent_at
        if delay_seconds > STALL_SECONDS and self._find_pending_decision(table) == self._displayed_decision:
            # Assume that the tap is delayed equally.
            self._services.tables.compensate_display_delay(table.id, 2 * delay_seconds)

    def _leave_failed_page(self) -> None:
        if self.location.screen.is_page:
            self.set_location(ScreenLocation())
        else:
            self._set_cache((_FINAL_PAGE_KEY, None))

    def _build_page_context(self) -> PageContext:
        display = self._display
        return PageContext(
            self._services, display.people[self._person], ChannelRef(self.state.server, self.channel_id), display
        )

    async def _save_state(self) -> None:
        message_ref, state = self.message_ref, self.state
        if message_ref and (message_ref, state) != self._saved:
            with suppress(StorageError):  # The panel must still be able to report that the disk is full.
                await messages.save_panel(
                    self._services.db, self._display.table.id, self._person, message_ref, state.to_json()
                )
                self._saved = message_ref, state
