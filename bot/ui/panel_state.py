"""A panel's UI state, which is separate from the game state."""

from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter, ValidationError

from bot.ui.content import MessageContent
from bot.ui.formatting import format_cards
from bot.ui.location import ScreenLocation
from hearts.cards import Cards, parse_cards
from hearts.reasons import MoveReason, format_move_reason
from hearts.table.view import TableView


@dataclass(frozen=True, slots=True, repr=False)  # No repr, because it contains hidden cards.
class PanelState:
    """The persistent state of a panel. It is stored as JSON, so renaming a field requires a migration."""

    decision: int = 0  # The seat's decision number to which `raised`, `hinted` and `reason` apply.
    raised: str = ""  # Card codes.
    hinted: bool = False  # Whether a hint raised the cards.
    reason: list[Any] | None = None  # The hint's `MoveReason`, serialized.
    location: ScreenLocation = ScreenLocation()
    server: int | None = None  # The id of the server in which the panel was last tapped.

    def get_raised_cards(self, decision: int) -> Cards:
        return parse_cards(self.raised) if self.decision == decision else ()

    def to_json(self) -> str:
        return _STATE_ADAPTER.dump_json(self, exclude_defaults=True).decode()

    @staticmethod
    def from_json(text: str) -> PanelState:
        """Parse `text`, returning the default state if it is invalid so that the match can still load."""
        try:
            return _STATE_ADAPTER.validate_json(text)
        except ValidationError:
            return PanelState()


_STATE_ADAPTER = TypeAdapter(PanelState)


@dataclass(frozen=True, slots=True, repr=False)
class PanelStatus:
    """A panel's persistent `state`, plus transient values that last only until the next tap."""

    state: PanelState
    notice: str = ""
    is_expiring: bool = False  # The interaction token is about to expire.
    new_match_offer: str = ""  # Where a new match would be created.
    page: MessageContent | None = None  # The current page or, at a finished table, the final page of the table's mode.
    heading: str = ""  # A mode-specific line displayed above the hand.

    @property
    def location(self) -> ScreenLocation:
        return self.state.location

    def get_raised_cards(self, table: TableView) -> Cards:
        return self.state.get_raised_cards(table.seat_state.decision) if table.seat_state else ()

    def format_hint(self, table: TableView) -> str:
        if not (self.state.hinted and (raised_cards := self.get_raised_cards(table))):
            return ""
        reason = self.state.reason
        text = format_move_reason(MoveReason.from_json_list(reason)) if reason else f"Try {format_cards(raised_cards)}."
        return f"💡 {text}"
