"""All of the messages that display one table, and a cache of the people named in them."""

from collections import deque
from dataclasses import replace

from bot.delivery import discord_internals
from bot.delivery.errors import DeliveryErrorKind
from bot.displays.channel_messages import ChannelMessageManager
from bot.displays.panel import Panel
from bot.displays.public_table import PublicTableMessage
from bot.displays.screens import ScreenRegistry
from bot.displays.turn_notification import TurnNotification
from bot.services import Services
from bot.ui.content import MessageContent
from bot.ui.context import ScreenContext
from bot.ui.panel_state import PanelState
from data import messages, ratings
from data.messages import EphemeralMessageRef, TablePostKind
from data.people import ImagePreference, Person
from hearts.errors import Refusal
from hearts.ratings import RatingChange
from hearts.record import PersonId
from hearts.table.presence import detach_table_from_channel
from hearts.table.state import Table
from hearts.table.view import build_table_view
from render.scenes import PlayerBadge

MAX_SPECTATORS = 10
AUDIENCE_WINDOW_SECONDS = 600  # How long the author of a chat message is assumed to be watching the table.


class TableDisplay:
    def __init__(
        self,
        services: Services,
        screens: ScreenRegistry,
        table: Table,
        panels: dict[PersonId, tuple[EphemeralMessageRef, str]],
        posts: dict[int, TablePostKind],
    ) -> None:
        self._services, self._screens = services, screens
        self.table = table  # The displayed state. The table service's may be slightly newer.
        self.people: dict[PersonId, Person] = {}
        self.panels = {person: Panel(services, screens, self, person, stored) for person, stored in panels.items()}
        self.channel_messages = ChannelMessageManager(services, table, posts, self._on_post_failed)
        self.public_table = PublicTableMessage(services, self.channel_messages, table, self._build_public_content)
        self.turn_notification = TurnNotification(
            services, self.channel_messages, table, self.panels, self.build_context, screens.build_turn_notification
        )
        self.is_sound_on = False
        self._recent_authors: deque[tuple[int, float]] = deque(maxlen=20)  # (Discord id, monotonic time)
        self._rating_changes: dict[PersonId, RatingChange] = {}

    async def show_table(self, table: Table) -> None:
        await self.load_people(table)
        self.table = table
        for panel in self.panels.values():
            panel.on_table_changed()
        self._refresh_channel_messages()

    async def load_people(self, table: Table) -> None:
        """Load the records, avatars and rating changes of the people at `table`."""
        if table.result and table.result.is_rated:
            self._rating_changes = await ratings.fetch_rating_changes(self._services.db, table.id)
        for person in {table.host, *table.participants, *table.left, *self.panels} - self.people.keys():
            self.people[person] = await self._services.user_cache.fetch_person(person, table.channel_ref.server)
            self._services.user_cache.prefetch_avatar(self.people[person])

    def update_person(self, person: Person) -> None:
        """Cache `person`, keeping the names from the table's own server wherever the request came from.

        A daily deal is the exception: it uses the name from its player's current server.
        """
        if person.server == self.table.channel_ref.server or self.table.capabilities.is_cross_server:
            self.people[person.id] = person
        elif cached_person := self.people.get(person.id):
            self.people[person.id] = replace(cached_person, options=person.options, preferences=person.preferences)
        else:
            self.people[person.id] = replace(person, name=person.username, avatar=None, server=None)

    def require_spectator_capacity(self, person: PersonId) -> None:
        """Raise `Refusal` if `person` would exceed `MAX_SPECTATORS`.

        Each spectator costs one image per move, which would delay the players' own.
        """
        participant_ids = set(self.table.participants)
        spectator_ids = {viewer for viewer, panel in self.panels.items() if panel.is_editable} - participant_ids
        if (
            person not in participant_ids | spectator_ids
            and len(spectator_ids) >= MAX_SPECTATORS
            and not self.table.over
        ):
            raise Refusal(f"{MAX_SPECTATORS} people are watching already. Follow the table in the channel instead.")

    def get_or_create_panel(self, person: Person) -> Panel:
        self.update_person(person)
        if person.id not in self.panels:
            self.panels[person.id] = Panel(self._services, self._screens, self, person.id)
        return self.panels[person.id]

    async def reuse_message_as_panel(self, person: PersonId, message_ref: EphemeralMessageRef) -> None:
        """Make the existing message at `message_ref` the panel of `person`, without waiting for a tap."""
        state = PanelState(server=self.table.channel_ref.server).to_json()
        await messages.save_panel(self._services.db, self.table.id, person, message_ref, state)
        if person not in self.panels:
            self.panels[person] = Panel(self._services, self._screens, self, person, (message_ref, state))
            self.panels[person].refresh()

    async def remove_panel(self, person: PersonId) -> None:
        """Stop updating the panel of `person` and delete its record. Its message can then be reused."""
        if panel := self.panels.pop(person, None):
            panel.close()
            await panel.wait_until_idle()
            await messages.delete_panel(self._services.db, self.table.id, person)

    def build_context(
        self,
        viewer: PersonId | None = None,
        include_previews: bool = True,
        image_limit: ImagePreference = ImagePreference.ALL,
    ) -> ScreenContext:
        badges = tuple(
            PlayerBadge(seat_state.computer_name, is_computer=True)
            if seat_state.person is None
            else self._services.user_cache.build_badge(self.people[seat_state.person], seat_state.covered)
            for seat_state in self.table.seat_states
        )
        is_public, lobby_people = self.table.channel_ref.public, () if badges else self.table.people
        return ScreenContext(
            build_table_view(self._services.calendar.update_reveal_time(self.table), viewer, include_previews),
            self.people,
            badges,
            self.table.find_seat(viewer),
            self._services.clock.now(),
            missing_permissions=self.channel_messages.missing_permissions if is_public else (),
            is_post_refused=is_public and self.channel_messages.is_post_refused,
            is_outside_thread=is_public and self.channel_messages.is_outside_thread,
            invite_link=self.channel_messages.invite_link if is_public else "",
            is_sound_on=self.is_sound_on,
            is_voice_installed=discord_internals.has_voice_dependencies(),
            avatars={
                person: self._services.user_cache.build_badge(self.people[person]).avatar for person in lobby_people
            },
            rating_changes=self._rating_changes,
            image_limit=image_limit,
        )

    def refresh(self) -> None:
        for panel in self.panels.values():
            panel.refresh()
        self._refresh_channel_messages()

    def on_chat_activity(self, author_id: int | None = None) -> None:
        if self.table.channel_ref.public and not self.table.over:
            had_audience = self._has_public_viewers
            if author_id:
                self._recent_authors.append((author_id, self._services.clock.monotonic()))
            if self._has_public_viewers and not had_audience:
                self.public_table.refresh()
            self.public_table.on_chat_activity()
            self.turn_notification.refresh()

    async def on_message_deleted(self, message_id: int) -> None:
        if self.channel_messages.has_message(message_id):
            was_table_message = message_id == self.channel_messages.find_latest_message_id(TablePostKind.TABLE)
            await self.channel_messages.untrack_message(message_id)
            if was_table_message and not self.table.over:
                self.public_table.refresh()

    def close(self) -> None:
        self.public_table.close()
        self.turn_notification.close()
        for panel in self.panels.values():
            panel.close()

    @property
    def _is_in_intermission(self) -> bool:
        """Whether a solo player is in the Intermission, which then also hides their public message."""
        panel = self.panels.get(self.table.host)
        return not self.table.is_multiplayer and panel is not None and panel.location.is_intermission

    @property
    def _has_public_viewers(self) -> bool:
        """Whether a player has no editable panel, or a non-player has recently posted in the channel.

        Discord does not report users who only read.
        """
        player_user_ids = {self.people[person].discord_id for person in self.table.people}
        cutoff = self._services.clock.monotonic() - AUDIENCE_WINDOW_SECONDS
        panels = (
            self.panels.get(seat_state.person)
            for seat_state in self.table.present_seat_states
            if seat_state.person is not None
        )
        has_onlooker = any(
            posted_at > cutoff and author_id not in player_user_ids for author_id, posted_at in self._recent_authors
        )
        return has_onlooker or not all(panel and panel.is_editable for panel in panels)

    def _build_public_content(self) -> MessageContent:
        return self._screens.build_public_table(
            replace(self.build_context(), has_audience=self._has_public_viewers), self._is_in_intermission
        )

    def _refresh_channel_messages(self) -> None:
        if self.table.channel_ref.public:
            self.public_table.on_table_changed(self.table)
            self.turn_notification.on_table_changed(self.table)

    def _on_post_failed(self, error_kind: DeliveryErrorKind) -> None:
        if error_kind == DeliveryErrorKind.CHANNEL_GONE:
            self._services.workers.spawn_task(
                self._services.tables.apply_event(self.table.id, detach_table_from_channel)
            )
        for panel in self.panels.values():
            panel.refresh()
