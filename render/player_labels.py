"""Display names and avatars of people and computers."""

import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from io import BytesIO
from threading import Lock

from cachetools import LRUCache, cached
from PIL import Image, ImageOps, WebPImagePlugin

from hearts.rules import Seat
from render import rounded_boxes, sprites, text
from render.canvas import Canvas, Point
from render.palette import BRASS, NAVY, PAPER
from render.scenes import PlayerBadge
from render.truncation import truncate_names_distinctly

PORTRAIT_NAMES = "maya", "walt", "rosa", "theo", "june", "omar", "suki", "bram", "cora"
MONOGRAM_COLOURS = "#2f62b8", "#b8482f", "#7a46a8", "#12807c", "#b03271", "#6f7a1e"
# Importing the WebP plugin directly stops Pillow from importing every plugin to find it.
AVATAR_FORMATS = "PNG", "JPEG", "GIF", WebPImagePlugin.WebPImageFile.format
MAX_AVATAR_PIXELS = 1024 * 1024  # A larger avatar would use more memory than all the assets.


@dataclass(frozen=True, slots=True)
class PlayerLabels:
    """The names and avatars of the players in an image. The seat `viewer` is named "You"."""

    badges: Sequence[PlayerBadge]
    viewer: Seat | None = None

    def fit_name(self, seat: Seat, font_size: int, max_width: int) -> str:
        """Return `seat`'s display name, truncated to fit `max_width`, or "You" for the viewer."""
        return "You" if seat == self.viewer else fit_names_to_width(self.badges, font_size, max_width)[seat]

    def format_with_names(self, template: str, *seats: Seat, font_size: int, max_width: int) -> str:
        """Fill each {} in `template` with a name from `seats`, truncated so that the result fits `max_width`."""
        names = ["You" if seat == self.viewer else get_display_name(self.badges[seat]) for seat in seats]
        min_font_size = text.compute_min_font_size(font_size)
        spare_width = max_width - text.measure_text_width(template.replace("{}", ""), min_font_size) - 2
        for fitted_count, index in enumerate(sorted(range(len(names)), key=lambda index: len(names[index]))):
            if seats[index] == self.viewer and not (index == 0 and template.startswith("{}")):
                names[index] = "you"
            else:
                names[index] = self.fit_name(seats[index], font_size, spare_width // (len(names) - fitted_count))
            spare_width -= text.measure_text_width(names[index], min_font_size)
        return template.format(*names)

    def conjugate_verb(self, seat: Seat, verb: str) -> str:
        """Return `verb` conjugated for `seat`'s name: unchanged after "You", else with an "s"."""
        return verb if seat == self.viewer else f"{verb}s"

    def draw_avatar(self, canvas: Canvas, seat: Seat, position: Point, size: int, ring_colour: str = BRASS) -> None:
        draw_badge_avatar(
            canvas, self.badges[seat], position, size, ring_colour, MONOGRAM_COLOURS[seat % len(MONOGRAM_COLOURS)]
        )


def get_display_name(badge: PlayerBadge) -> str:
    return badge.display_name or text.select_drawable_name(badge.name, badge.username)


def fit_names_to_width(badges: Sequence[PlayerBadge], font_size: int, max_width: int) -> tuple[str, ...]:
    """Return the display names of `badges`, truncated to fit `max_width` and still distinguishable."""
    return _truncate_names(tuple(map(get_display_name, badges)), text.compute_min_font_size(font_size), max_width)


@lru_cache(512)
def _truncate_names(names: tuple[str, ...], font_size: int, max_width: int) -> tuple[str, ...]:
    return truncate_names_distinctly(names, lambda name: text.truncate_to_width(name, font_size, max_width) == name)


def draw_badge_avatar(
    canvas: Canvas, badge: PlayerBadge, position: Point, size: int, ring_colour: str = BRASS, colour: str = NAVY
) -> None:
    """Draw a round avatar: a computer's portrait, a person's image, or else a monogram on `colour`."""
    ring_width = max(2, size // 26)
    if badge.is_computer and (portrait_name := (badge.username or badge.name).lower()) in PORTRAIT_NAMES:
        avatar = _build_round_avatar(portrait_name, size, ring_width, ring_colour)
    else:
        avatar = _build_round_avatar(badge.avatar, size, ring_width, ring_colour) if badge.avatar else None
    if avatar:
        canvas.paste_sprite(avatar, position)
        return
    name = get_display_name(badge)
    initial = next(filter(str.isalnum, name), name[0]).upper()[0]
    canvas.paste_sprite(_build_monogram(initial, size, ring_width, ring_colour, colour), position)


@lru_cache(32)
def _build_monogram(initial: str, size: int, ring_width: int, ring_colour: str, colour: str) -> Image.Image:
    sprite = _crop_avatar_to_ring(Image.new("RGB", (size - 2 * ring_width,) * 2, colour), size, ring_colour)
    rounded_boxes.draw_centred_mask(sprite, text.render_symbol_mask(initial, size * 5 // 9, size * 2 // 3), PAPER)
    return sprite


def _build_avatar_cache_key(source: str | bytes, *arguments: object) -> Hashable:
    """Return a cache key that holds an avatar's digest, so that the cache does not retain its bytes."""
    return source if isinstance(source, str) else hashlib.sha256(source).digest(), *arguments


@cached(LRUCache(1536), _build_avatar_cache_key, Lock())
def _build_round_avatar(source: str | bytes, size: int, ring_width: int, ring_colour: str) -> Image.Image | None:
    square = _load_square_avatar(source)
    return square and _crop_avatar_to_ring(
        square.resize((size - 2 * ring_width,) * 2, Image.Resampling.HAMMING), size, ring_colour
    )


def _crop_avatar_to_ring(image: Image.Image, size: int, ring_colour: str) -> Image.Image:
    sprite, ring_width = Image.new("RGB", (size, size), ring_colour), (size - image.width) // 2
    sprite.paste(image, (ring_width, ring_width), rounded_boxes.build_circle_mask(image.width))
    sprite.putalpha(rounded_boxes.build_circle_mask(size))
    return sprite


@cached(LRUCache(24), _build_avatar_cache_key, Lock())
def _load_square_avatar(source: str | bytes) -> Image.Image | None:
    if isinstance(source, str):
        return sprites.load_image_asset(f"portraits/{source}.png").convert("RGB")
    try:
        with Image.open(BytesIO(source), formats=AVATAR_FORMATS) as image:
            if image.width * image.height > MAX_AVATAR_PIXELS:
                return None
            side = min(*image.size, sprites.PORTRAIT_SIZE_PIXELS)
            square = ImageOps.fit(image.convert("RGBA"), (side, side), Image.Resampling.BOX)
    except Exception:  # Pillow's decoders raise many exception types, and a bad avatar must not fail the frame.
        return None
    background = Image.new("RGB", square.size, NAVY)
    background.paste(square, mask=square)
    return background
