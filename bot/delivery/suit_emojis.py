"""Suit symbols as application emojis, because Discord's own ♠ and ♣ are invisible on its dark buttons."""

import logging
import re

import discord

import render
from bot.delivery.errors import DeliveryError, translate_discord_errors
from bot.runtime.workers import WorkerManager
from hearts.cards import Suit

log = logging.getLogger(__name__)
TEXT_PRESENTATION = "\N{VARIATION SELECTOR-15}"  # Renders a symbol as text, not as an emoji.
_LONE_SUIT_PATTERN = re.compile(r"[♣♦♥♠](?<![\\\N{WORD JOINER}].)")
_CARD_SUIT_PATTERN = re.compile(r"[♣♦♥♠](?<=[0-9JQKA].)")  # Matching the suit first is far faster.
_SUITS_BY_SYMBOL = {suit.symbol: suit for suit in Suit}


class SuitEmojis:
    def __init__(self) -> None:
        self._emojis: dict[str, discord.PartialEmoji] = {}

    async def install_emojis(self, client: discord.Client, workers: WorkerManager) -> None:
        """Fetch the application's emojis, and upload the missing suits. Until then, suits are written as text."""
        required = {
            _format_emoji_name(suit, four_colours): (suit, four_colours)
            for four_colours in (True, False)
            for suit in Suit
        }
        try:
            async with translate_discord_errors():
                existing = {emoji.name: emoji for emoji in await client.fetch_application_emojis()}
            for name in sorted(required.keys() - existing.keys()):
                image = await workers.run_render_job(render.load_suit_icon, *required[name])
                async with translate_discord_errors():
                    existing[name] = await client.create_application_emoji(name=name, image=image)
        except DeliveryError:
            log.warning("The suit emojis couldn't be uploaded, so suits will be written as text until the next start")
            return
        self._emojis = {name: discord.PartialEmoji(name=name, id=existing[name].id) for name in required}

    def find_emoji(self, suit: Suit, four_colours: bool) -> discord.PartialEmoji | None:
        return self._emojis.get(_format_emoji_name(suit, four_colours))

    def format_suits(self, text: str, four_colours: bool) -> str:
        """Return `text` with each lone suit symbol replaced by its emoji.

        A suit that follows a rank stays a character, since a line can break before any emoji, even after a word joiner.
        """
        text = _CARD_SUIT_PATTERN.sub(f"\N{WORD JOINER}\\g<0>{TEXT_PRESENTATION}", text)
        return _LONE_SUIT_PATTERN.sub(
            lambda match: str(
                self.find_emoji(_SUITS_BY_SYMBOL[match[0]], four_colours) or match[0] + TEXT_PRESENTATION
            ),
            text,
        )


def _format_emoji_name(suit: Suit, four_colours: bool) -> str:
    is_recoloured = four_colours and suit in (Suit.CLUBS, Suit.DIAMONDS)
    return f"{suit.plural}_4c" if is_recoloured else suit.plural
