"""Regenerate every file in render/assets."""

import shutil
from pathlib import Path

from PIL import Image

from hearts.cards import DECK, Suit
from render.cards import (
    SPRITE_WIDTHS,
    CourtCardStyle,
    compute_card_corner_radius,
    compute_card_height,
    get_card_sprite_name,
)
from render.palette import SHADOW
from render.rounded_boxes import HALO_PIXELS, build_rounded_box_mask
from render.sprites import ASSETS_DIRECTORY, PORTRAIT_SIZE_PIXELS, get_suit_icon_path
from tools.art import backdrops, cards, ornaments
from tools.art.pen import Pen
from tools.art.portraits import PORTRAIT_PAINTERS


def prepare_asset_path(name: str) -> Path:
    path = ASSETS_DIRECTORY / name
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def save_quantized_png(image: Image.Image, name: str, colour_count: int = 128) -> None:
    """Save `image` as a PNG with a palette of `colour_count` colours, which is small and quick to load."""
    quantized = image.convert("RGB").quantize(
        colour_count, Image.Quantize.MAXCOVERAGE, kmeans=3, dither=Image.Dither.NONE
    )
    quantized.save(prepare_asset_path(f"{name}.png"), optimize=True)


def save_card_image(image: Image.Image, name: str) -> None:
    for width in SPRITE_WIDTHS:
        card = image.resize((width, compute_card_height(width)), Image.Resampling.LANCZOS)
        sprite = Image.new("RGB", (card.width + 2 * HALO_PIXELS, card.height + 2 * HALO_PIXELS), SHADOW)
        sprite.paste(
            card, (HALO_PIXELS, HALO_PIXELS), build_rounded_box_mask(*card.size, compute_card_corner_radius(width))
        )
        save_quantized_png(sprite, f"cards/{width}/{name}")


def main() -> None:
    shutil.rmtree(ASSETS_DIRECTORY, ignore_errors=True)
    variants = [
        (card, style, four_colours) for card in DECK for style in CourtCardStyle for four_colours in (False, True)
    ]
    for name, variant in {get_card_sprite_name(*variant): variant for variant in reversed(variants)}.items():
        save_card_image(cards.draw_card_face(*variant), name)
    save_card_image(cards.draw_card_back(), "back")
    for name, draw_portrait in PORTRAIT_PAINTERS.items():
        pen = Pen.from_size(PORTRAIT_SIZE_PIXELS, PORTRAIT_SIZE_PIXELS)
        draw_portrait(pen.transform(PORTRAIT_SIZE_PIXELS / 2, PORTRAIT_SIZE_PIXELS / 2 + 1, PORTRAIT_SIZE_PIXELS / 128))
        save_quantized_png(pen.to_sprite(), f"portraits/{name}")
    for name, shape in ornaments.draw_shape_masks().items():
        shape.save(prepare_asset_path(f"shapes/{name}.png"), optimize=True)
    for name, draw_emblem in ornaments.EMBLEM_PAINTERS.items():
        draw_emblem().save(prepare_asset_path(f"emblems/{name}.png"), optimize=True)
    for suit in Suit:
        for four_colours in False, True:
            ornaments.draw_suit_emoji(suit, four_colours).save(
                prepare_asset_path(get_suit_icon_path(suit, four_colours)), optimize=True
            )
    for name, backdrop in backdrops.draw_backdrops().items():
        backdrop.convert("RGB").save(prepare_asset_path(f"backdrops/{name}.jpg"), quality=95, subsampling="4:4:4")
    save_quantized_png(backdrops.draw_night_backdrop(), "backdrops/night", colour_count=64)


main()
