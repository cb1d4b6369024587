"""Rounded boxes and labels as cached sprites. Render time depends on the paste count, so each is one paste."""

from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from render import text
from render.palette import SHADOW

HALO_PIXELS = 10  # How far a shadow or a glow extends beyond its box.


class BoxStyle(NamedTuple):
    colour: str
    radius: int
    border_colour: str | None = None
    border_width: int = 2
    halo_colour: str | None = None  # `SHADOW` for a drop shadow, or the colour of a glow.


@lru_cache(96)
def build_circle_mask(diameter: int) -> Image.Image:
    mask = Image.new("L", (diameter * 3, diameter * 3))
    ImageDraw.Draw(mask).ellipse((0, 0, diameter * 3 - 1, diameter * 3 - 1), 255)
    return mask.reduce(3)


@lru_cache(48)
def _build_corner_masks(radius: int) -> tuple[Image.Image, ...]:
    return tuple(
        build_circle_mask(radius * 2).crop((x, y, x + radius, y + radius)) for y in (0, radius) for x in (0, radius)
    )


def build_rounded_box_mask(width: int, height: int, radius: int, margin: int = 0) -> Image.Image:
    """Return the mask of a rounded box, padded by `margin` on every side."""
    mask = Image.new("L", (width, height), 255)
    offsets = [(x, y) for y in (0, height - radius) for x in (0, width - radius)]
    for corner, offset in zip(_build_corner_masks(radius), offsets, strict=True) if radius else ():
        mask.paste(corner, offset)
    return mask.crop((-margin, -margin, width + margin, height + margin))


def add_halo_to_mask(mask: Image.Image, colour: str) -> Image.Image:
    """Return `mask`, which must have a margin of `HALO_PIXELS`, with a shadow or a glow added."""
    blurred = mask.filter(ImageFilter.GaussianBlur(HALO_PIXELS / 2.8))
    if colour == SHADOW:
        return ImageChops.screen(mask, ImageChops.offset(blurred, 0, 2).point(lambda level: level * 3 // 4))
    return ImageChops.screen(mask, ImageChops.screen(blurred, blurred))


def build_rounded_box_sprite(width: int, height: int, style: BoxStyle) -> Image.Image:
    """Return a new rounded box sprite, larger by `HALO_PIXELS` on every side if `style` has a halo."""
    colour, radius, border_colour, border_width, halo_colour = style
    margin = HALO_PIXELS if halo_colour else 0
    outline = build_rounded_box_mask(width, height, radius, margin)
    sprite = Image.new("RGB", outline.size, halo_colour or border_colour or colour)
    if halo_colour:
        sprite.paste(Image.new("RGB", outline.size, border_colour or colour), mask=outline)
    if border_colour:
        inner = build_rounded_box_mask(
            width - 2 * border_width, height - 2 * border_width, max(0, radius - border_width)
        )
        sprite.paste(Image.new("RGB", inner.size, colour), (margin + border_width, margin + border_width), inner)
    sprite.putalpha(add_halo_to_mask(outline, halo_colour) if halo_colour else outline)
    return sprite


get_cached_sprite = lru_cache(48)(build_rounded_box_sprite)


@lru_cache(32)
def build_border_sprites(width: int, height: int, style: BoxStyle) -> tuple[tuple[Image.Image, int, int], ...]:
    """Return (sprite, x, y) for each side of a large box, whose interior is faster to fill than to paste."""
    margin, inset = HALO_PIXELS if style.halo_colour else 0, max(style.radius, style.border_width)
    template, cap_height, side_width = (
        build_rounded_box_sprite(width, 2 * inset + 2 * HALO_PIXELS, style),
        margin + inset,
        margin + style.border_width,
    )
    row, side_size = template.height // 2, (side_width, height - 2 * inset)
    left = template.resize(side_size, Image.Resampling.NEAREST, (0, row, side_width, row + 1))
    return (
        (template.crop((0, 0, template.width, cap_height)), -margin, -margin),
        (template.crop((0, template.height - cap_height, *template.size)), -margin, height - inset),
        (left, -margin, inset),
        (left.transpose(Image.Transpose.FLIP_LEFT_RIGHT), width - style.border_width, inset),
    )


def draw_centred_mask(sprite: Image.Image, mask: Image.Image, colour: str, dx: int = 0, dy: int = 0) -> None:
    """Paint `colour` through `mask` onto `sprite` in place, offset by (`dx`, `dy`) from its centre."""
    corner = sprite.width // 2 - mask.width // 2 + dx, sprite.height // 2 - mask.height // 2 + dy
    sprite.paste(colour, corner, mask)


@lru_cache(64)
def build_label_sprite(
    label: str, font_size: int, text_colour: str, width: int, height: int, style: BoxStyle
) -> Image.Image:
    sprite = build_rounded_box_sprite(width, height, style)
    draw_centred_mask(sprite, text.render_text_mask(label, font_size), text_colour)
    return sprite
