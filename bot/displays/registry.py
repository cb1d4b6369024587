"""A `TableListener` that maintains one `TableDisplay` for each table in memory."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from bot.displays.screens import ScreenRegistry
from bot.displays.standalone_page import StandalonePageCache
from bot.displays.table_display import TableDisplay
from bot.services import Services
from bot.tables.listener import TableListener
from bot.ui.location import Screen
from data import messages
from data.people import Person
from hearts.record import PersonId
from hearts.table.state import Table


class DisplayRegistry(TableListener):
    def __init__(self, services: Services, screens: ScreenRegistry) -> None:
        self._services, self.screens = services, screens
        self.standalone_pages = StandalonePageCache(services.clock)
        self._by_match: dict[int, TableDisplay] = {}
        self._by_channel: dict[int, set[TableDisplay]] = {}
        services.tables.listeners.append(self)
        services.user_cache.on_change = self._on_person_changed

    def __iter__(self) -> Iterator[TableDisplay]:
        return iter(list(self._by_match.values()))

    def list_in_channel(self, channel_id: int) -> list[TableDisplay]:
        """Return the displays in `channel_id`, without loading any table."""
        return list(self._by_channel.get(channel_id, ()))

    async def load_display(self, match_id: int) -> TableDisplay:
        await self._services.tables.load_table(match_id)
        return self._by_match[match_id]

    async def reload_panel(self, match_id: int, person: PersonId, screen: Screen) -> None:
        """Reload the panel of `person` if it is at `screen`. The table is loaded again if it has been evicted."""
        if panel := (await self.load_display(match_id)).panels.get(person):
            await panel.reload_if_on_screen(screen)

    async def load_displays(self, match_ids: Iterable[int]) -> list[TableDisplay]:
        """Return the displays for `match_ids`, omitting any table that cannot be loaded."""
        return [self._by_match[table.id] for table in await self._services.tables.load_tables(match_ids)]

    async def load_displays_with_panel(self, person: PersonId, channel_id: int) -> list[TableDisplay]:
        """Return the displays in which `person` has a still editable panel in `channel_id`."""
        await self.load_displays(
            await messages.fetch_match_ids_with_panel(self._services.db, person, channel_id, self._services.clock.now())
        )
        panels = ((display, display.panels.get(person)) for display in self)
        return [display for display, panel in panels if panel and panel.is_editable and panel.channel_id == channel_id]

    async def resume_displays(self) -> None:
        """At start-up, refresh the messages of every table that has a task due or is still displayed."""
        due_ids = [table.id for table in await self._services.tables.resume_tables()]
        displayed_ids = await messages.fetch_displayed_match_ids(self._services.db, self._services.clock.now())
        for display in await self.load_displays({*due_ids, *displayed_ids}):
            display.refresh()
            for person, panel in display.panels.items():
                if (
                    panel.is_editable
                    and panel.location.is_intermission
                    and (user_id := display.people[person].discord_id)
                ):
                    self._services.intermissions.record_start(user_id, panel.channel_id)

    async def delete_expired_tokens(self) -> None:
        await messages.clear_expired_interaction_tokens(self._services.db, self._services.clock.now())

    async def on_table_loaded(self, table: Table) -> None:
        db = self._services.db
        panels, posts = await messages.fetch_panels(db, table.id), await messages.fetch_table_posts(db, table.id)
        display = TableDisplay(self._services, self.screens, table, panels, posts)
        await display.load_people(table)
        self._by_match[table.id] = display
        self._by_channel.setdefault(table.channel_ref.channel, set()).add(display)

    async def on_table_changed(self, before: Table, after: Table) -> None:
        if display := self._by_match.get(after.id):  # Absent during shutdown.
            await display.show_table(after)

    def should_retain_table(self, table: Table) -> bool:
        panels = self._by_match[table.id].panels.values()
        return any(panel.is_busy or (panel.is_editable and not table.over) for panel in panels)

    def on_table_evicted(self, table: Table) -> None:
        display = self._by_match.pop(table.id)
        display.close()
        channel_displays = self._by_channel[table.channel_ref.channel]
        channel_displays.remove(display)
        if not channel_displays:
            del self._by_channel[table.channel_ref.channel]

    def _on_person_changed(self, person: Person) -> None:
        for page in self.standalone_pages:
            if page.person.id == person.id and person.discord_id:
                page.person = replace(page.person, options=person.options, preferences=person.preferences)
            elif page.person.id == person.id:  # The person's data was deleted.
                self.standalone_pages.remove_page(page)
        for display in self:
            if cached_person := display.people.get(person.id):  # A table keeps the nickname from its own server.
                updated_person = replace(cached_person, options=person.options, preferences=person.preferences)
                display.people[person.id] = (
                    updated_person if person.discord_id and person.server != cached_person.server else person
                )
