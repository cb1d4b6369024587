"""Page hosts without a table. They are not stored: each message's custom ids encode its location."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import discord
from cachetools import TTLCache

from bot.delivery.ephemeral import TOKEN_LIFETIME_SECONDS
from bot.displays.page_host import PageHost
from bot.displays.screens import PageContext, ScreenRegistry
from bot.runtime.clock import Clock
from bot.ui import breadcrumbs
from bot.ui.content import MessageContent, join_lines
from bot.ui.intermission import add_standalone_page_buttons, build_intermission_screen
from bot.ui.location import Screen, ScreenLocation
from bot.ui.panel_state import PanelState
from bot.ui.text_only import apply_image_preference
from data.messages import EphemeralMessageRef
from hearts.table.state import ChannelRef

MAX_VIEWERS, MAX_PAGES_PER_VIEWER = 1000, 25  # A viewer is one person in one channel.


class StandalonePage(PageHost):
    def __init__(
        self,
        screens: ScreenRegistry,
        page_context: PageContext,
        location: ScreenLocation,
        message_ref: EphemeralMessageRef | None,
    ) -> None:
        super().__init__(
            page_context.services, screens, page_context.channel_ref.channel, PanelState(location=location), message_ref
        )
        self.person = page_context.person

    def _send_frame(self) -> None:
        preferences, page = self.person.preferences, self._get_page() or MessageContent("")
        if self.location.is_intermission:
            self._set_cache(None)  # No table refreshes this page, so reload it after the Intermission.
            content = build_intermission_screen(preferences.intermission, page=self.location.without_intermission)
        else:
            text = join_lines(self._notice and f"⚠️ {self._notice}", page.text)
            content = add_standalone_page_buttons(
                replace(page, text=text), self.location, preferences.has_intermission_everywhere
            )
        self._writer.enqueue_frame(apply_image_preference(content, preferences))

    def _build_page_context(self) -> PageContext:
        return PageContext(self._services, self.person, ChannelRef(self.state.server, self.channel_id))

    def _get_next_location(self, screen: Screen, detail: str) -> ScreenLocation:
        page = breadcrumbs.link_navigation_history(ScreenLocation(screen, detail), self.location.without_intermission)
        return replace(self.location, back=page) if self.location.is_intermission else page

    def _leave_failed_page(self) -> None:
        self._set_cache((self.location, None))


class StandalonePageCache:
    def __init__(self, clock: Clock) -> None:
        self._by_viewer = TTLCache[tuple[int | None, int], list[StandalonePage]](
            MAX_VIEWERS, TOKEN_LIFETIME_SECONDS, clock.monotonic
        )

    def __iter__(self) -> Iterator[StandalonePage]:
        return iter([page for page in chain(*self._by_viewer.values()) if page.is_editable])

    def list_in_channel(self, interaction: discord.Interaction) -> list[StandalonePage]:
        """Return the editable pages that the user of `interaction` has in its channel."""
        pages = self._by_viewer.get((interaction.user.id, interaction.channel_id or 0), [])
        return [page for page in pages if page.is_editable]

    def find_tapped_page(self, interaction: discord.Interaction) -> StandalonePage | None:
        message_id = interaction.message and interaction.message.id
        pages = self.list_in_channel(interaction)
        return next((page for page in pages if page.message_ref and page.message_ref.message == message_id), None)

    def add_page(self, page: StandalonePage) -> None:
        """Cache `page`. Call this on every tap, to renew the entry's TTL."""
        self._by_viewer[page.person.discord_id, page.channel_id] = [*self._list_other_pages(page), page][
            -MAX_PAGES_PER_VIEWER:
        ]

    def remove_page(self, page: StandalonePage) -> None:
        """Stop updating `page`, so that its message can be reused."""
        page.close()
        self._by_viewer[page.person.discord_id, page.channel_id] = self._list_other_pages(page)

    def _list_other_pages(self, page: StandalonePage) -> list[StandalonePage]:
        return [
            other_page
            for other_page in self._by_viewer.get((page.person.discord_id, page.channel_id), [])
            if other_page is not page
        ]
