"""Conversion of messages to text-only form. All private messages pass through `apply_image_preference`."""

import re
from dataclasses import replace

from bot.ui.content import MAX_CONTENT_LENGTH, Button, Control, ImageAttachment, MessageContent, join_lines
from bot.ui.formatting import RANK_NAMES, escape_markdown, join_with_and
from data.people import ImagePreference, UserPreferences
from hearts.cards import Suit

_SUIT_NAMES = {suit.symbol: suit.plural for suit in Suit}
# A suit symbol in a user's name is escaped with a backslash, so none of these patterns matches it.
_RANK_REGEX = "(?:10|[2-9JQKA])"
_CARD_PATTERN = re.compile(f"((?:{_RANK_REGEX}\N{NO-BREAK SPACE})*{_RANK_REGEX})([♣♦♥♠])(?: (?={_RANK_REGEX}[♣♦♥♠]))?")
_RANKS_OF_SUIT_PATTERN = re.compile(f"\\b((?:{_RANK_REGEX} )*{_RANK_REGEX}) of ([♣♦♥♠])")
_DECORATIVE_HEART_PATTERN = re.compile(r"^(#* ?)♥ ", re.MULTILINE)
_BARE_SUITS_PATTERN = re.compile(r"(\b(?:a|each|every|no|one) )?(?<!\\)([♣♦♥♠]+)", re.IGNORECASE)


def apply_image_preference(
    content: MessageContent, preferences: UserPreferences, image_limit: ImagePreference = ImagePreference.ALL
) -> MessageContent:
    """Return `content` adapted to the image setting in `preferences`.

    `image_limit` can remove the image for one frame. Card symbols are spelled out only for a user who has chosen
    text-only mode.
    """
    if min(preferences.pictures, image_limit) > ImagePreference.NONE:
        return content
    content = replace_image_with_text(content)
    if preferences.pictures > ImagePreference.NONE:
        return content
    text = spell_out_card_symbols(content.text)
    return replace(
        content,
        text=text if len(text) <= MAX_CONTENT_LENGTH else content.text,
        rows=tuple(tuple(map(_make_label_accessible, row)) for row in content.rows),
    )


def replace_image_with_text(content: MessageContent) -> MessageContent:
    """Return `content` with its image replaced by text.

    This is used both in text-only mode and when Discord rejects the image.
    """
    if not isinstance(image := content.attachment, ImageAttachment):
        return content
    if content.build_text_only:
        return content.build_text_only()
    fallback_text = escape_markdown(image.alt_text) if image.fallback_text is None else image.fallback_text
    return replace(content, text=join_lines(content.text, fallback_text), attachment=None)


def spell_out_card_symbols(text: str) -> str:
    """Return `text` with card and suit symbols replaced by their names.

    A screen reader may skip a suit symbol, and reads a court card's rank as a letter.
    """
    text = _CARD_PATTERN.sub(
        _spell_out_card, _RANKS_OF_SUIT_PATTERN.sub(_spell_out_card, text.replace("both Q♠", "both queens"))
    )
    return _BARE_SUITS_PATTERN.sub(_spell_out_suits, _DECORATIVE_HEART_PATTERN.sub(r"\1", text))


def _spell_out_card(match: re.Match[str]) -> str:
    ranks = join_with_and(RANK_NAMES.get(rank, rank) for rank in match[1].split())
    return f"{ranks} of {_SUIT_NAMES[match[2]]}{', ' if match[0].endswith(' ') else ''}"


def _spell_out_suits(match: re.Match[str]) -> str:
    names = join_with_and(_SUIT_NAMES[symbol] for symbol in match[2])
    return match[1] + names.removesuffix("s") if match[1] else names


def _make_label_accessible(control: Control) -> Control:
    """Return `control` with a button's suit emoji, which is an image, moved into its label as text.

    The card's full name is not used, because four such buttons would not fit in a row.
    """
    if not isinstance(control, Button) or (suit := control.suit) is None:
        return control
    return control._replace(label=f"{control.label}{suit.symbol}\N{VARIATION SELECTOR-15} {suit.letter}", suit=None)
