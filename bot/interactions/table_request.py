"""A request bound to one table: access checks, the user's panel and state changes."""

from collections.abc import Callable
from dataclasses import replace

from bot.displays.panel import Panel
from bot.displays.table_display import TableDisplay
from bot.interactions.request import Handler, InteractionRequest
from bot.ui.content import MessageContent
from bot.ui.context import ScreenContext
from bot.ui.custom_ids import UnknownButtonError
from bot.ui.location import Screen, ScreenLocation
from data.messages import TablePostKind
from hearts.errors import Refusal
from hearts.record import PersonId
from hearts.table.presence import reclaim_seat, set_autoplay
from hearts.table.state import Table
from hearts.tournament.recovery import mark_par_hands_seen


class TableRequest:
    def __init__(self, request: InteractionRequest, display: TableDisplay) -> None:
        self.request, self.display = request, display

    @staticmethod
    async def from_tap(request: InteractionRequest) -> TableRequest:
        """Return a `TableRequest` for the tapped button's table. Raise `UnknownButtonError` if it has none."""
        if not request.custom_id.match_id:
            raise UnknownButtonError
        table_request = await TableRequest.from_match_id(request, request.custom_id.match_id)
        table_request.display.channel_messages.update_permissions(request.interaction)
        return table_request

    @staticmethod
    async def from_match_id(request: InteractionRequest, match_id: int) -> TableRequest:
        display = await request.displays.load_display(match_id)
        if display.table.par_hands != display.table.seen_par_hands and request.person.id == display.table.host:
            await request.services.tables.apply_event(match_id, mark_par_hands_seen)
        return TableRequest(request, display)

    @property
    def table(self) -> Table:
        return self.display.table

    async def apply_action[*Arguments](
        self, transition: Callable[[Table, float, PersonId, *Arguments], Table], *arguments: *Arguments
    ) -> Table:
        """Apply `transition` as the requesting person, and return the new table. Their seat is reclaimed first."""
        person = self.request.person
        self._register_person()
        await self.reclaim_seat()

        def apply_transition(table: Table, timestamp: float) -> Table:
            table = replace(transition(table, timestamp, person.id, *arguments), last_activity_at=timestamp)
            return set_autoplay(table, timestamp, person.id, person.preferences.only_card)

        return await self.request.services.tables.apply_event(self.table.id, apply_transition)

    async def reclaim_seat(self) -> None:
        person = self.request.person.id
        seat = self.table.find_seat(person)
        if seat is not None and self.table.seat_states[seat].covered and not self.table.over:
            await self.request.services.tables.apply_event(
                self.table.id,
                lambda table, timestamp: replace(reclaim_seat(table, timestamp, person), last_activity_at=timestamp),
            )

    def require_access(self) -> None:
        if not self.table.is_visible_to(self.request.person.id):
            raise Refusal("This is somebody else's private game. Type /hearts to open your own.")
        self._register_person()

    def build_context(self) -> ScreenContext:
        self.require_access()
        return self.display.build_context(self.request.person.id)

    def attach_panel(self, can_move: bool = True) -> Panel:
        """Attach the person's only panel at this table to the response, and return it.

        If `can_move` is set and the tapped message has scrolled out of view, the panel moves to a new message.
        """
        request, display = self.request, self.display
        response, tapped_id = request.response, request.response.tapped_message_id
        self.require_access()
        for person, other_panel in display.panels.items():
            if person != request.person.id and other_panel.message_ref and other_panel.message_ref.message == tapped_id:
                raise Refusal("That is somebody else's hand. Tap My hand on the table for your own.")
        display.require_spectator_capacity(request.person.id)
        panel = display.get_or_create_panel(request.person)
        if panel not in response.hosts:
            is_other_table = tapped_id is not None and (
                request.custom_id.match_id != self.table.id or self._is_message_reassigned(panel, tapped_id)
            )
            is_scrolled_away = can_move and tapped_id is not None and self._is_scrolled_away(tapped_id)
            response.attach_page_host(
                panel, request.channel_ref, keep_tapped=is_other_table, replace_tapped=is_scrolled_away
            )
        return panel

    async def show_table(self) -> None:
        """Navigate the panel to the table screen, ending the Intermission if it is on."""
        await self.show_location(self.attach_panel().location.without_intermission.navigate_to(Screen.TABLE))

    async def show_location(self, location: ScreenLocation) -> None:
        """Navigate the panel to `location`, and reclaim the person's seat because they are active again."""
        panel = self.attach_panel()
        was_intermission = panel.location.is_intermission
        if was_intermission and self.request.sequence.has_later_intermission:
            panel.set_location(replace(panel.location, back=location))
            return
        panel.set_location(location)
        await self.reclaim_seat()
        if was_intermission or not self.request.response.is_from_ephemeral:  # Both affect the public messages.
            self.display.refresh()

    async def close_panel(self, content: MessageContent) -> None:
        """Reply with `content`. If the tapped message is the person's panel, it stops being one."""
        if self.request.response.is_from_ephemeral:
            await self.display.remove_panel(self.request.person.id)
        await self.request.response.send_reply(content)

    def _register_person(self) -> None:
        """Register the requesting person with the display, or raise if their data has been deleted.

        A slow request can finish after the deletion, and must not restore their name or panel.
        """
        self.request.services.user_cache.require_not_deleted(self.request.person.id)
        self.display.update_person(self.request.person)

    def _is_message_reassigned(self, viewer_panel: Panel, message_id: int) -> bool:
        """Return whether `message_id` has become the person's panel at another table since it was rendered."""
        if viewer_panel.message_ref and viewer_panel.message_ref.message == message_id:
            return False
        panels = (display.panels.get(self.request.person.id) for display in self.request.displays)
        return any(panel and panel.message_ref and panel.message_ref.message == message_id for panel in panels)

    def _is_scrolled_away(self, message_id: int) -> bool:
        """Return whether later messages have pushed `message_id` out of view.

        A public table message reposted below it is enough, because that is as tall as five lines of chat.
        """
        channel_id = self.request.channel_ref.channel
        is_table_below = (
            self.table.is_multiplayer
            and (self.display.channel_messages.find_latest_message_id(TablePostKind.TABLE) or 0) > message_id
        )
        return (
            is_table_below and channel_id == self.table.channel_ref.channel
        ) or self.request.services.message_tracker.is_scrolled_out(channel_id, message_id)


def make_toggle_handler(transition: Callable[[Table, float, PersonId, bool], Table]) -> Handler:
    """Return a handler that applies `transition`, passing whether the tap's argument is `on`."""

    async def handle_toggle(request: InteractionRequest) -> None:
        table_request = await TableRequest.from_tap(request)
        table_request.attach_panel()
        await table_request.apply_action(transition, request.custom_id.argument == "on")

    return handle_toggle
