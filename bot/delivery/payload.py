"""Converts a message's text and controls to discord.py's keyword arguments."""

from functools import lru_cache
from typing import Any

import discord

from bot.delivery.suit_emojis import TEXT_PRESENTATION, SuitEmojis
from bot.ui.content import (
    MAX_CONTENT_LENGTH,
    Button,
    ButtonStyle,
    ChannelSelect,
    Control,
    MemberSelect,
    MessageContent,
    SelectMenu,
)

MAX_LABEL_LENGTH = 80
_BUTTON_STYLES = {
    ButtonStyle.SECONDARY: discord.ButtonStyle.secondary,
    ButtonStyle.PRIMARY: discord.ButtonStyle.primary,
    ButtonStyle.SUCCESS: discord.ButtonStyle.success,
    ButtonStyle.DANGER: discord.ButtonStyle.danger,
}
_PLAYABLE_CHANNEL_TYPES = [
    discord.ChannelType.text,
    discord.ChannelType.news,
    discord.ChannelType.voice,
    discord.ChannelType.stage_voice,
    discord.ChannelType.forum,
    discord.ChannelType.media,
]


class _SerializedComponentView(discord.ui.View):
    """A view of already serialized components. A discord.py object per card per frame would be far slower."""

    def __init__(self, rows: list[list[Any]]) -> None:
        super().__init__(timeout=None)
        self._rows = rows
        self.stop()  # discord.py never stores a stopped view, so only the router receives its interactions.

    def to_components(self) -> list[dict[str, Any]]:
        return [{"type": discord.ComponentType.action_row.value, "components": row} for row in self._rows]


def build_message_payload(content: MessageContent, suit_emojis: SuitEmojis) -> dict[str, Any]:
    """Return the `content` and `view` keyword arguments for a message. The attachment is not included."""
    text = suit_emojis.format_suits(content.text, content.four_colours)
    rows = [[_serialize_control(control, suit_emojis, content.four_colours) for control in row] for row in content.rows]
    return {
        "content": text if len(text) <= MAX_CONTENT_LENGTH else content.text[:MAX_CONTENT_LENGTH],
        "view": _SerializedComponentView(rows),
    }


def _serialize_control(control: Control, suit_emojis: SuitEmojis, four_colours: bool) -> Any:
    if not isinstance(control, Button):
        return _build_discord_select(control).to_component_dict()
    label, suit = control.label[:MAX_LABEL_LENGTH], control.suit
    emoji = None if suit is None else suit_emojis.find_emoji(suit, four_colours)
    if suit is not None and emoji is None:
        label = f"{label}{suit.symbol}{TEXT_PRESENTATION} {suit.letter}"
    return _serialize_button(label, emoji, control.style, control.enabled) | {"custom_id": str(control.custom_id)}


@lru_cache(1024)
def _serialize_button(
    label: str, emoji: discord.PartialEmoji | None, style: ButtonStyle, enabled: bool
) -> dict[str, Any]:
    button = discord.ui.Button[Any](
        label=label, emoji=emoji, style=_BUTTON_STYLES[style], disabled=not enabled, custom_id=""
    )
    return dict(button.to_component_dict())


def _build_discord_select(control: SelectMenu | MemberSelect | ChannelSelect) -> discord.ui.Item[Any]:
    custom_id = str(control.custom_id)
    if isinstance(control, MemberSelect):
        return discord.ui.UserSelect(
            placeholder=control.placeholder, custom_id=custom_id, max_values=control.max_values
        )
    if isinstance(control, ChannelSelect):
        return discord.ui.ChannelSelect(
            placeholder=control.placeholder, custom_id=custom_id, max_values=25, channel_types=_PLAYABLE_CHANNEL_TYPES
        )
    options = [
        discord.SelectOption(label=choice.label, value=choice.value, description=choice.description or None)
        for choice in control.choices
    ]
    return discord.ui.Select(placeholder=control.placeholder, custom_id=custom_id, options=options)
