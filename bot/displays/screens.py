"""The registry of screen builders and page loaders, which the features populate at start-up."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from bot.services import Services
from bot.ui.content import MessageContent
from bot.ui.context import ScreenContext
from bot.ui.custom_ids import UnknownButtonError
from bot.ui.location import Screen
from bot.ui.panel_state import PanelStatus
from data.people import ImagePreference, Person
from hearts.record import PersonId
from hearts.table.mode import TableMode
from hearts.table.state import ChannelRef, SeatState, Table


class TableDisplayProtocol(Protocol):
    """The part of a `TableDisplay` that panels and page loaders read."""

    table: Table
    people: dict[PersonId, Person]
    is_sound_on: bool

    def build_context(
        self, viewer: PersonId, include_previews: bool = ..., image_limit: ImagePreference = ...
    ) -> ScreenContext: ...


@dataclass(frozen=True, slots=True)
class PageContext:
    """The person and channel for which a page is loaded.

    It holds no interaction, because pages are also reloaded after a restart.
    """

    services: Services
    person: Person
    channel_ref: ChannelRef
    display: TableDisplayProtocol | None = None  # The table that the page was opened from. Access is already checked.

    def require_display(self) -> TableDisplayProtocol:
        if self.display is None:
            raise UnknownButtonError
        return self.display

    def build_screen_context(self) -> ScreenContext:
        return self.require_display().build_context(self.person.id)


# Receives `Location.detail`, which is untrusted input from a custom id. It has no side effects, and may raise
# `Refusal`.
type PageLoader = Callable[[PageContext, str], Awaitable[MessageContent]]
# Loads the page for a finished table. A result of None selects the default final screen.
type FinalPageLoader = Callable[[PageContext], Awaitable[MessageContent | None]]


@dataclass(frozen=True, slots=True)
class ScreenRegistry:
    build_panel: Callable[[ScreenContext, PanelStatus], MessageContent]
    build_public_table: Callable[[ScreenContext, bool], MessageContent]
    build_turn_notification: Callable[[ScreenContext, Sequence[SeatState]], MessageContent]
    pages: dict[Screen, PageLoader] = field(default_factory=dict)
    final_pages: dict[TableMode, FinalPageLoader] = field(default_factory=dict)
    headings: dict[TableMode, Callable[[ScreenContext], str]] = field(default_factory=dict)
