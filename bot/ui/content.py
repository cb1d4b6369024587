"""Messages as comparable values. Equal values render identically, so a repeat need not be sent."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum
from itertools import count
from typing import NamedTuple

from bot.ui.custom_ids import CustomId
from hearts.cards import Suit

MAX_CONTENT_LENGTH, MAX_ALT_TEXT_LENGTH = 2000, 1024  # Discord's limits, in characters.

MAX_ACTION_ROWS, MAX_SELECT_CHOICES = 5, 25  # Discord's limits per message and per select menu.


class ButtonStyle(Enum):
    SECONDARY = "plain"
    PRIMARY = "chosen"  # Reserved for selected and raised cards.
    SUCCESS = "go"
    DANGER = "danger"


class Button(NamedTuple):
    label: str
    custom_id: CustomId
    style: ButtonStyle = ButtonStyle.SECONDARY
    enabled: bool = True
    suit: Suit | None = None  # Displayed as an emoji beside the label.


class SelectChoice(NamedTuple):
    label: str
    value: str
    description: str = ""


class SelectMenu(NamedTuple):
    placeholder: str
    custom_id: CustomId
    choices: tuple[SelectChoice, ...]


class MemberSelect(NamedTuple):
    placeholder: str
    custom_id: CustomId
    max_values: int


class ChannelSelect(NamedTuple):
    placeholder: str
    custom_id: CustomId


type Control = Button | SelectMenu | MemberSelect | ChannelSelect
type ActionRow = tuple[Control, ...]


class ImageAttachment(NamedTuple):
    scene: object  # Any scene that the `render` package can draw.
    alt_text: str
    file_stem: str = "table"
    fallback_scene: object = None  # Drawn under load, when `scene` would delay other tables.
    fallback_text: str | None = None  # Appended to the message in text-only mode. If None, `alt_text` is used.


class FileAttachment(NamedTuple):
    filename: str
    data: bytes


@dataclass(frozen=True, slots=True, repr=False)  # No repr, because it may contain hidden cards.
class MessageContent:
    text: str  # A suit symbol is sent as its emoji, unless a rank or a backslash precedes it.
    rows: tuple[ActionRow, ...] = ()
    attachment: ImageAttachment | FileAttachment | None = None
    four_colours: bool = False
    # Rebuilds the message without an image, for a screen whose text then differs. It is lazy because few frames need
    # it.
    build_text_only: Callable[[], MessageContent] | None = field(default=None, compare=False)


def build_action_rows(*groups: Iterable[Control | None]) -> tuple[ActionRow, ...]:
    """Return one action row per group, omitting None controls and empty rows."""
    return tuple(row for group in groups if (row := tuple(filter(None, group))))


def limit_green_buttons(rows: Iterable[ActionRow], max_count: int = 1) -> tuple[ActionRow, ...]:
    """Return `rows` with every enabled green button after the first `max_count` made grey."""
    green_counter = count()
    return tuple(
        tuple(
            control._replace(style=ButtonStyle.SECONDARY)
            if isinstance(control, Button)
            and control.style == ButtonStyle.SUCCESS
            and control.enabled
            and next(green_counter) >= max_count
            else control
            for control in row
        )
        for row in rows
    )


def join_lines(*parts: str | None) -> str:
    return "\n".join(filter(None, parts))
