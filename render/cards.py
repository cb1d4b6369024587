"""Draw single cards: face up, face down, or as a rank-and-suit tile where space is limited."""

from enum import StrEnum
from functools import cache, lru_cache

from PIL import Image

from hearts.cards import ACE, JACK, Card, Suit, filter_by_suit
from hearts.rules import Rules
from render import rounded_boxes, sprites, text
from render.canvas import Box, Canvas, Point
from render.palette import GOLD, INK, NIGHT, PAPER, SHADOW, blend_colours, get_suit_colour
from render.rounded_boxes import HALO_PIXELS, BoxStyle
from render.scenes import CardStyle

SPRITE_WIDTHS = SMALL_WIDTH, MEDIUM_WIDTH, INTERMEDIATE_WIDTH, FULL_WIDTH, LARGE_WIDTH = 112, 128, 144, 160, 196
_DIMMING_TABLES = [
    bytes(level * scale // 255 for level in range(256)) for scale in (170, 168, 182)
]  # RGB: a neutral grey.


class CourtCardStyle(StrEnum):
    """The artwork variant used for a court card."""

    PORTRAIT = "portrait"
    COMPACT = "tucked"  # A small portrait under the corner index, so that the next card doesn't overlap the face.
    PLAIN = "plain"


def compute_card_height(width: int) -> int:
    return width * 7 // 5


def compute_card_corner_radius(width: int) -> int:
    return width // 13


def compute_card_box(centre: Point, width: int) -> Box:
    return Box.from_centre(centre, width, compute_card_height(width))


def is_court_card(card: Card) -> bool:
    return JACK <= card.rank < ACE


def get_card_sprite_name(card: Card, style: CourtCardStyle, four_colours: bool) -> str:
    """Return the sprite name of `card`'s face. Variants that render identically share a name."""
    has_style_variant = is_court_card(card) and style != CourtCardStyle.PORTRAIT
    is_recoloured = get_suit_colour(card.suit, four_colours) != get_suit_colour(card.suit)
    return card.code + (f"-{style}" if has_style_variant else "") + ("-four" if is_recoloured else "")


@lru_cache(144)
def load_card_sprite(name: str, width: int) -> Image.Image:
    return sprites.load_image_asset(f"cards/{width}/{name}.png")  # Palette mode uses a quarter of the memory.


@lru_cache(48)
def _crop_outline_mask(width: int, has_shadow: bool, region: Box) -> Image.Image:
    """Return `region` of a card's outline mask, which turns a sprite's dark margin into a shadow."""
    return _build_outline_mask(width, has_shadow).crop(region)


@cache
def _build_outline_mask(width: int, has_shadow: bool) -> Image.Image:
    outline = rounded_boxes.build_rounded_box_mask(
        width, compute_card_height(width), compute_card_corner_radius(width), HALO_PIXELS
    )
    return rounded_boxes.add_halo_to_mask(outline, SHADOW) if has_shadow else outline


def _compute_visible_regions(box: Box, covering_box: Box | None) -> list[Box]:
    """Return the regions of the sprite at `box` that `covering_box` leaves visible, in sprite coordinates."""
    width, is_cropped = box.width + 2 * HALO_PIXELS, box.height < compute_card_height(box.width)
    height = box.height + HALO_PIXELS * (1 if is_cropped else 2)
    if covering_box is None:
        return [Box(0, 0, width, height)]
    strip_width = min(
        width, (covering_box.left - box.left + HALO_PIXELS + compute_card_corner_radius(box.width)) // 8 * 8 + 8
    )
    top_regions = (
        [Box(strip_width, 0, width, covering_box.top - box.top + HALO_PIXELS + 2)]
        if covering_box.top > box.top and strip_width < width
        else []
    )
    return [Box(0, 0, strip_width, height), *top_regions]


def _draw_card_sprite(
    canvas: Canvas,
    name: str,
    box: Box,
    dimmed: bool = False,
    border_colour: str | None = None,
    covering_box: Box | None = None,
) -> None:
    sprite = load_card_sprite(name, box.width)
    if border_colour:
        # Omit the glow on an overlapped card, because it would cover the adjacent card's corner index.
        canvas.draw_rounded_box(
            box.add_margin(4),
            border_colour,
            compute_card_corner_radius(box.width) + 4,
            halo_colour=None if covering_box else border_colour,
        )
    for region in _compute_visible_regions(box, covering_box):
        cropped = sprite.crop(region)
        if dimmed:
            cropped.putpalette(_build_dimmed_palette(name, box.width))
        corner = box.left - HALO_PIXELS + region.left, box.top - HALO_PIXELS
        canvas.image.paste(cropped.convert("RGB"), corner, _crop_outline_mask(box.width, not border_colour, region))


@lru_cache(192)
def _build_dimmed_palette(name: str, width: int) -> bytes:
    palette = bytearray(load_card_sprite(name, width).getpalette() or ())
    for channel, lookup_table in enumerate(_DIMMING_TABLES):
        palette[channel::3] = palette[channel::3].translate(lookup_table)
    return bytes(palette)


def draw_card_face_up(
    canvas: Canvas,
    card: Card,
    box: Box,
    card_style: CardStyle,
    *,
    compact_courts: bool = False,
    dimmed: bool = False,
    border_colour: str | None = None,
    covering_box: Box | None = None,
) -> None:
    """Draw `card` face up in `box`, or only its top if `box` is shorter than the card.

    `covering_box` is the box of the next card in the hand, which will overlap this one.
    """
    style = (
        CourtCardStyle.PLAIN
        if card_style.plain_courts
        else CourtCardStyle.COMPACT
        if compact_courts and covering_box
        else CourtCardStyle.PORTRAIT
    )
    _draw_card_sprite(
        canvas, get_card_sprite_name(card, style, card_style.four_colours), box, dimmed, border_colour, covering_box
    )


def draw_card_face_down(canvas: Canvas, box: Box) -> None:
    _draw_card_sprite(canvas, "back", box)


def draw_card_placeholder(canvas: Canvas, box: Box, colour: str, halo_colour: str | None = None) -> None:
    """Draw a card placeholder in `box`, outlined in `colour`."""
    canvas.draw_rounded_box(box, blend_colours(NIGHT, "#1f7a5c", 0.42), box.width // 11, colour, 3, halo_colour)


def draw_card_tile(
    canvas: Canvas,
    card: Card,
    box: Box,
    card_style: CardStyle,
    fill_colour: str = PAPER,
    border_colour: str | None = None,
) -> None:
    """Fill `box` with `card`'s rank and suit: side by side if `box` is wider than tall, else stacked."""
    box_style = BoxStyle(fill_colour, max(6, box.width // 12), border_colour, 4)
    canvas.paste_sprite(
        _build_card_tile(card, box.width, box.height, get_suit_colour(card.suit, card_style.four_colours), box_style),
        box.centre,
    )


@lru_cache(72)
def _build_card_tile(card: Card, width: int, height: int, colour: str, box_style: BoxStyle) -> Image.Image:
    sprite = rounded_boxes.get_cached_sprite(width, height, box_style).copy()
    if width > height:
        size, max_width, dx, dy = height * 4 // 5, width // 2 - 6, width * 22 // 100, 0
    else:
        size, max_width, dx, dy = height // 2, width - 8, 0, height * 22 // 100
    rounded_boxes.draw_centred_mask(sprite, text.render_symbol_mask(card.rank_label, size, max_width), colour, -dx, -dy)
    rounded_boxes.draw_centred_mask(
        sprite, sprites.build_shape_mask(card.suit.letter, min(max_width, size * 9 // 10)), colour, dx, dy
    )
    return sprite


def draw_played_card(
    canvas: Canvas, card: Card, box: Box, card_style: CardStyle, border_colour: str | None = None
) -> None:
    """Draw a card of the trick. `box` can't grow, so a large `card_style` fills it with rank and suit."""
    if not card_style.large:
        draw_card_face_up(canvas, card, box, card_style, border_colour=border_colour)
        return
    canvas.draw_rounded_box(
        box.add_margin(4) if border_colour else box, PAPER, 12, border_colour, 4, border_colour or SHADOW
    )
    (x, y), size, colour = box.centre, box.height * 46 // 100, get_suit_colour(card.suit, card_style.four_colours)
    canvas.draw_mask(text.render_symbol_mask(card.rank_label, size, box.width - 16), (x, y - size * 62 // 100), colour)
    canvas.draw_mask(sprites.build_shape_mask(card.suit.letter, size * 9 // 10), (x, y + size * 26 // 100), colour)


def draw_penalty_tag(canvas: Canvas, card: Card, rules: Rules, position: Point) -> None:
    """Draw the penalty points of `card`, if it has any and hearts vary in penalty under `rules`."""
    if rules.get_penalty(card) and _has_varying_heart_penalties(rules):
        canvas.draw_tag(str(rules.get_penalty(card)), position, INK, GOLD, text.MIN_FONT_SIZE, GOLD)


@lru_cache(16)
def _has_varying_heart_penalties(rules: Rules) -> bool:
    return len({rules.get_penalty(card) for card in filter_by_suit(rules.deck, Suit.HEARTS)}) > 1
