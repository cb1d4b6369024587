"""Load the pre-rendered images in `assets` lazily. Cached images are shared, so callers must not mutate them."""

from functools import cache, lru_cache
from pathlib import Path

from PIL import Image

from hearts.cards import Suit
from render.palette import get_suit_colour

ASSETS_DIRECTORY = Path(__file__).with_name("assets")
PORTRAIT_SIZE_PIXELS = 176


def load_image_asset(name: str) -> Image.Image:
    with Image.open(ASSETS_DIRECTORY / name) as image:
        image.load()
        return image


@lru_cache(8)  # Each backdrop uses over 2 MB, so the cache is small.
def load_backdrop(name: str) -> Image.Image:
    return load_image_asset(f"backdrops/{name}.jpg")


def build_felt_backdrop(height: int) -> Image.Image:
    """Return the felt backdrop stretched to `height`, with its top and bottom borders unscaled."""
    source, cap_height = load_backdrop("cloth"), 60
    if height == source.height:
        return source
    middle = (0, cap_height, source.width, source.height - cap_height)
    image = Image.new("RGB", (source.width, height))
    image.paste(source.crop((0, 0, source.width, cap_height)))
    image.paste(
        source.resize((source.width, height - 2 * cap_height), Image.Resampling.NEAREST, middle), (0, cap_height)
    )
    image.paste(source.crop((0, source.height - cap_height, *source.size)), (0, height - cap_height))
    return image


@cache
def load_emblem(name: str) -> Image.Image:
    return load_image_asset(f"emblems/{name}.png")


@cache
def _load_shape_image(name: str) -> Image.Image:
    return load_image_asset(f"shapes/{name}.png")


@lru_cache(192)
def build_shape_mask(name: str, size: int, angle: int = 0) -> Image.Image:
    """Return the mask `name` from assets/shapes for `Canvas.draw_mask`, rotated `angle` degrees clockwise."""
    return (
        _load_shape_image(name).resize((size, size), Image.Resampling.HAMMING).rotate(-angle, Image.Resampling.BILINEAR)
    )


def get_suit_icon_path(suit: Suit, four_colours: bool) -> str:
    is_recoloured = get_suit_colour(suit, four_colours) != get_suit_colour(suit)
    return f"chips/{suit.plural}{'-four' * is_recoloured}.png"


def load_suit_icon(suit: Suit, four_colours: bool) -> bytes:
    """Return a 128 px PNG of `suit` that is visible on both dark and light buttons."""
    return (ASSETS_DIRECTORY / get_suit_icon_path(suit, four_colours)).read_bytes()
