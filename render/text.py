"""Render text as masks, fit it to a width, and remove characters that the font lacks."""

import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

import fontpkg
from PIL import Image, ImageDraw, ImageFont

CAP_HEIGHT_RATIO = 0.71  # The height of a capital letter, as a fraction of the font size.
FONT_SIZES = 24, 26, 28, 32, 36, 42, 48, 56, 64  # Prefer these sizes, whose glyphs are cached at startup.
MIN_FONT_SIZE = FONT_SIZES[0]  # A phone displays this at 9 px.


class Glyph(NamedTuple):
    mask: Image.Image
    left: int
    top: int  # Relative to the baseline.
    advance: float


@cache
def _get_font_path() -> str:
    return str(fontpkg.path("Roboto Slab"))


@lru_cache(12)
def load_font(font_size: int) -> ImageFont.FreeTypeFont:
    # The basic layout engine is available on every machine.
    font = ImageFont.truetype(_get_font_path(), font_size, layout_engine=ImageFont.Layout.BASIC)
    font.set_variation_by_axes([700])
    return font


@lru_cache(1536)
def _render_glyph(character: str, font_size: int) -> Glyph:
    font = load_font(font_size)
    left, top, right, bottom = map(int, font.getbbox(character, anchor="ls"))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), character, 255, font, anchor="ls")
    return Glyph(mask, left, top, font.getlength(character))


@lru_cache(1024)
def measure_text_width(text: str, font_size: int) -> int:
    return round(sum(_render_glyph(character, font_size).advance for character in text))


@lru_cache(512)
def render_text_mask(text: str, font_size: int) -> Image.Image:
    """Return a mask of `text`, with its capital letters centred vertically."""
    margin, height = font_size // 8, font_size * 7 // 10 * 2
    mask = Image.new("L", (measure_text_width(text, font_size) + 2 * margin, height))
    x, baseline = float(margin), round((height + font_size * CAP_HEIGHT_RATIO) / 2)
    for character in text:
        glyph = _render_glyph(character, font_size)
        mask.paste(255, (round(x) + glyph.left, baseline + glyph.top), glyph.mask)
        x += glyph.advance
    return mask


@lru_cache(128)
def render_symbol_mask(text: str, font_size: int, max_width: int) -> Image.Image:
    """Return a mask of a rank or an initial at any `font_size`.

    It is scaled only horizontally to fit `max_width`, so that a 10 is as tall as a 9.
    """
    source_size = FONT_SIZES[-1]
    mask, y_scale = render_text_mask(text, source_size), font_size / source_size
    x_scale = min(y_scale, max_width / max(1, measure_text_width(text, source_size)))
    return mask.resize((round(mask.width * x_scale), round(mask.height * y_scale)), Image.Resampling.BICUBIC)


def truncate_to_width(text: str, font_size: int, max_width: int) -> str:
    """Return `text` if it fits `max_width`, or else its longest prefix that fits with an ellipsis."""
    used_width, prefix_length = 0.0, 0
    for count, character in enumerate(text, start=1):
        used_width += _render_glyph(character, font_size).advance
        if used_width > max_width:
            return text[:prefix_length].rstrip() + "…"
        if used_width + _render_glyph("…", font_size).advance <= max_width:
            prefix_length = count
    return text


def compute_min_font_size(font_size: int) -> int:
    """Return the smallest size to which `font_size` may shrink to fit: about three quarters of it."""
    return min(font_size, next((candidate for candidate in FONT_SIZES if candidate >= font_size * 3 // 4), font_size))


def format_signed_number(number: int) -> str:
    return f"+{number}" if number > 0 else format_number(number)


def format_number(number: int) -> str:
    return str(number).replace("-", "−")


@lru_cache(1024)
def fit_text_to_width(text: str, font_size: int, max_width: int) -> tuple[str, int]:
    """Return (text, font size) that fit `max_width`, reducing the size before truncating the text."""
    min_font_size = compute_min_font_size(font_size)
    for candidate_size in (
        font_size,
        *(
            intermediate_size
            for intermediate_size in reversed(FONT_SIZES)
            if min_font_size < intermediate_size < font_size
        ),
    ):
        if truncate_to_width(text, candidate_size, max_width) == text:
            return text, candidate_size
    return truncate_to_width(text, min_font_size, max_width), min_font_size


@lru_cache(2048)
def _is_drawable_with_font(character: str) -> bool:
    if unicodedata.category(character)[0] in "CM":  # Control characters are invisible; combining marks overlap.
        return False
    return _render_glyph(character, MIN_FONT_SIZE).mask != _render_glyph("\uffff", MIN_FONT_SIZE).mask


@lru_cache(512)
def select_drawable_name(name: str, *fallbacks: str) -> str:
    """Return the first of `name` and `fallbacks` whose letters the font has, or else "Player".

    Emoji and other characters that can't be drawn are removed.
    """
    for candidate in name, *fallbacks:
        normalized = " ".join(unicodedata.normalize("NFKC", candidate).split())
        if all(_is_drawable_with_font(character) for character in normalized if character.isalnum()):
            filtered = " ".join("".join(filter(_is_drawable_with_font, normalized)).split())
            if any(map(str.isalnum, filtered)) or (filtered and filtered == normalized):
                return filtered
    return "Player"
