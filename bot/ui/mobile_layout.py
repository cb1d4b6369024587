"""Slightly conservative estimates of a message's size on a mobile screen, in pixels."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from bot.ui.content import Button, join_lines

MESSAGE_WIDTH_PIXELS = 330  # On a screen 390 pixels wide.
MAX_MESSAGE_HEIGHT_PIXELS = 574  # For a private message's text, image and buttons, on a 720-pixel screen.
IMAGE_HEIGHT_PIXELS = 252
BUTTON_LINE_HEIGHT_PIXELS = 40
MAX_BUTTONS_PER_ROW = 5  # Discord's limit.
_BUTTON_GAP_PIXELS, _SUBTEXT_FONT_PIXELS = 8, 13
_MARKUP_PATTERN = re.compile(r"^-# |\*\*|\\(?=\W)")
_COUNTDOWN_PATTERN = re.compile(r"<t:\d+:R>")


def can_fit_one_line(buttons: Sequence[Button]) -> bool:
    return (
        len(buttons) <= MAX_BUTTONS_PER_ROW
        and _count_wrapped_lines([_estimate_button_width(button) for button in buttons], _BUTTON_GAP_PIXELS) == 1
    )


def fit_text_with_image(
    parts: Mapping[str, str], optional_keys: Iterable[str], rows: Iterable[Sequence[Button]], text_above: str = ""
) -> str:
    """Return `parts` joined and fitted to the height left by an image, `rows` and `text_above`."""
    return fit_text_to_height(
        MAX_MESSAGE_HEIGHT_PIXELS
        - IMAGE_HEIGHT_PIXELS
        - estimate_button_rows_height(rows)
        - estimate_text_height(text_above),
        parts,
        optional_keys,
    )


def fit_text_to_height(max_height: float, parts: Mapping[str, str], optional_keys: Iterable[str]) -> str:
    """Return `parts` joined, dropping those in `optional_keys` in order until they fit `max_height`."""
    kept_parts = dict(parts)
    for key in optional_keys:
        if estimate_text_height(join_lines(*kept_parts.values())) <= max_height:
            break
        del kept_parts[key]
    return join_lines(*kept_parts.values())


def estimate_button_rows_height(rows: Iterable[Sequence[Button]]) -> int:
    return BUTTON_LINE_HEIGHT_PIXELS * sum(
        _count_wrapped_lines([_estimate_button_width(button) for button in row], _BUTTON_GAP_PIXELS) for row in rows
    )


def estimate_text_height(text: str) -> int:
    return sum(map(_estimate_line_height, text.splitlines()))


def estimate_subtext_width(text: str) -> float:
    return _estimate_text_ems(text) * _SUBTEXT_FONT_PIXELS


@lru_cache(1024)
def count_items_per_line(items: tuple[str, ...]) -> tuple[int, ...]:
    """Return how many of `items`, separated by spaces, fit on each line of subtext."""
    counts, used_width = [0], 0.0
    for item in items:
        width = estimate_subtext_width(_MARKUP_PATTERN.sub("", item) + " ")
        if counts[-1] and used_width + width > MESSAGE_WIDTH_PIXELS:
            counts, used_width = [*counts, 0], 0
        counts[-1], used_width = counts[-1] + 1, used_width + width
    return tuple(counts)


@lru_cache(2048)  # Most of a frame's lines also appeared in the previous frame.
def _estimate_line_height(line: str) -> int:
    font_size, line_height = (_SUBTEXT_FONT_PIXELS, 18) if line.startswith("-# ") else (16, 22)
    words = _COUNTDOWN_PATTERN.sub("in 59 seconds", _MARKUP_PATTERN.sub("", line)).split(" ")
    return line_height * _count_wrapped_lines(
        [_estimate_text_ems(word) * font_size for word in words], _estimate_text_ems(" ") * font_size
    )


def _count_wrapped_lines(widths: Sequence[float], gap: float) -> int:
    line_count, used_width = 0, float(MESSAGE_WIDTH_PIXELS)
    for width in widths:
        line_count, used_width = (
            (line_count, used_width + gap + width)
            if used_width + gap + width <= MESSAGE_WIDTH_PIXELS
            else (line_count + 1, width)
        )
    return line_count


def _estimate_button_width(button: Button) -> float:
    return max(60, 32 + _estimate_text_ems(button.label) * 14 + (23 if button.suit else 0))


@lru_cache(4096)  # Every frame measures mostly the same words.
def _estimate_text_ems(text: str) -> float:
    return sum(map(_estimate_character_ems, text))


def _estimate_character_ems(character: str) -> float:
    if character in "\N{VARIATION SELECTOR-15}\N{ZERO WIDTH SPACE}":
        return 0
    if character in "ijlI.,:;'!·\N{NO-BREAK SPACE} ":
        return 0.27
    if character in "ftr()":
        return 0.38
    if character in "mwMW":
        return 0.9
    if character > "\N{HORIZONTAL ELLIPSIS}":  # Suits, emoji and scripts of similar width.
        return 1.38
    return 0.68 if character.isupper() else 0.57
