"""Base class for an ephemeral message that displays a `ScreenLocation` to one person and loads its page."""

import asyncio
from abc import ABC, abstractmethod
from dataclasses import replace

from bot.delivery.ephemeral import DeferredInteraction, EphemeralMessageWriter
from bot.displays.screens import PageContext, ScreenRegistry
from bot.services import Services
from bot.ui.content import MessageContent
from bot.ui.error_hints import format_refusal_message
from bot.ui.location import Screen, ScreenLocation
from bot.ui.panel_state import PanelState
from data.database import StorageError
from data.messages import EphemeralMessageRef
from hearts.errors import Refusal
from hearts.table.state import ChannelRef


class PageHost(ABC):
    """An ephemeral message that displays pages.

    The loaded page is cached until the next tap, so a refresh does not query the database.
    """

    def __init__(
        self,
        services: Services,
        screens: ScreenRegistry,
        channel_id: int,
        state: PanelState,
        message_ref: EphemeralMessageRef | None = None,
    ) -> None:
        self._services, self._screens = services, screens
        self.channel_id, self.state = channel_id, state  # The channel of the last tap.
        self._writer = EphemeralMessageWriter(
            services.client,
            services.sender,
            services.clock,
            services.workers,
            message_ref,
            self._save_state,
            self._compensate_delay,
        )
        self._notice = ""  # Shown until the next tap.
        self._cache: tuple[ScreenLocation, MessageContent | None] | None = None
        self._cache_version = 0  # Lets a slow load detect that its result is stale.
        self._load_lock = asyncio.Lock()

    @property
    def location(self) -> ScreenLocation:
        return self.state.location

    @property
    def message_ref(self) -> EphemeralMessageRef | None:
        return self._writer.message_ref

    @property
    def is_busy(self) -> bool:
        return self._writer.is_writing or self._load_lock.locked()

    @property
    def expires_at(self) -> float:
        return self._writer.expires_at

    @property
    def is_editable(self) -> bool:
        return self.expires_at > self._services.clock.now()

    def on_tap(self, channel_ref: ChannelRef, deferred: DeferredInteraction | None, needs_new_message: bool) -> None:
        self._notice, self.channel_id = "", channel_ref.channel
        self.state = replace(self.state, server=channel_ref.server)
        self._set_cache(None)
        if deferred:
            self._writer.use_interaction(deferred, needs_new_message)

    def open_screen(self, screen: Screen, detail: str = "", content: MessageContent | None = None) -> None:
        """Navigate to `screen`. Pass `content` if its page is already loaded."""
        self.set_location(self._get_next_location(screen, detail))
        if content:
            self._set_cache((self.location.without_intermission, content))

    def set_location(self, location: ScreenLocation) -> None:
        self.state = replace(self.state, location=location)

    def set_notice(self, notice: str) -> None:
        self._notice = notice

    def refresh(self) -> None:
        """Render the current location now or, if its page must be loaded first, when the load completes."""
        if self._needs_page_load():
            if not self._load_lock.locked():
                self._services.workers.spawn_task(self.load_and_refresh())
        elif self.is_editable:
            self._send_frame()

    async def load_and_refresh(self) -> None:
        while self._needs_page_load():
            location = self.location
            try:
                await self._load_and_cache_page()
            except Refusal as refusal:
                self._handle_load_error(location, format_refusal_message(refusal))
            except StorageError:
                self._handle_load_error(location, "That page couldn't be loaded. Try again in a moment.")
            except Exception:  # Otherwise every refresh would fail in the same way.
                self._handle_load_error(location, "Something went wrong with that page.")
                self.refresh()
                raise
        if not self._is_frame_current():
            self.refresh()

    async def reload_page(self) -> None:
        """Discard the cached page and load it again. Call this when its data has changed."""
        self._set_cache(None)
        await self.load_and_refresh()

    async def reload_if_on_screen(self, screen: Screen) -> None:
        """Reload the page if the location is `screen`, even behind the Intermission.

        This is for slow work, during which the person may have navigated away.
        """
        if self.location.without_intermission.screen == screen:
            await self.reload_page()

    def close(self) -> None:
        self._writer.close()

    async def wait_until_idle(self) -> None:
        await self._writer.wait_until_idle()

    @abstractmethod
    def _send_frame(self) -> None:
        """Send the frame for the current location. Its page, if any, is already cached."""

    @abstractmethod
    def _build_page_context(self) -> PageContext: ...

    @abstractmethod
    def _get_next_location(self, screen: Screen, detail: str) -> ScreenLocation: ...

    @abstractmethod
    def _leave_failed_page(self) -> None:
        """Change the location or the cache, so that `_needs_load` returns False."""

    async def _save_state(self) -> None:  # noqa: B027
        """Called before each write to the message."""

    def _compensate_delay(self) -> None:  # noqa: B027
        """Called when the writer has no more frames to send."""

    def _is_frame_current(self) -> bool:
        return False

    def _get_page_location(self) -> ScreenLocation | None:
        """Return the location of the page that the current frame needs, or None."""
        return self.location if self.location.screen.is_page else None

    async def _load_page(self, location: ScreenLocation) -> MessageContent | None:
        return await self._screens.pages[location.screen](self._build_page_context(), location.detail)

    def _get_page(self) -> MessageContent | None:
        return self._cache[1] if self._cache and self._get_page_location() else None

    def _set_cache(self, entry: tuple[ScreenLocation, MessageContent | None] | None) -> None:
        self._cache, self._cache_version = entry, self._cache_version + 1

    def _needs_page_load(self) -> bool:
        location = self._get_page_location()
        return location is not None and self.is_editable and not (self._cache and self._cache[0].is_same_page(location))

    async def _load_and_cache_page(self) -> None:
        """Load and cache the current page. The result is discarded if a tap changed the cache meanwhile."""
        version = self._cache_version
        async with self._load_lock:
            if version == self._cache_version and (location := self._get_page_location()):
                content = await self._load_page(location)
                if version == self._cache_version:
                    self._set_cache((location, content))

    def _handle_load_error(self, location: ScreenLocation, notice: str) -> None:
        if location == self.location:
            self._leave_failed_page()
            self.set_notice(notice)
