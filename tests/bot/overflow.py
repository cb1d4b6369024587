"""Lets tests find and tap the choices of an overflow select as the buttons that they stand for."""

import discord

from bot.ui.custom_ids import ComponentAction, CustomId
from bot.ui.overflow import resolve_overflow_choice


def expand_overflow(control):
    """Return a button for each choice if `control` is an overflow select, and otherwise `[control]`."""
    if f":{ComponentAction.OVERFLOW}:" not in control.custom_id[:8]:
        return [control]
    select_id = CustomId.parse(control.custom_id)
    return [
        discord.Button(
            {
                "style": discord.ButtonStyle.secondary.value,
                "label": option.label,
                "custom_id": str(resolve_overflow_choice(select_id, option.value)),
            }
        )
        for option in control.options
    ]
