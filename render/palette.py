"""The colour palette shared by all images."""

from functools import lru_cache

from PIL import ImageColor

from hearts.cards import Suit

INK, PAPER, WHITE = "#1c1a29", "#fbf6e9", "#fffdf8"
RED, WINE, BLUSH, CORAL = "#c81f32", "#82152f", "#f4c6b9", "#ff6b72"
GOLD, BRASS, STRAW = "#eebd4f", "#bd8628", "#f8e2a8"
PINE, LEAF, SAGE, GREEN = "#17594b", "#3f8c62", "#c2dbbb", "#13783a"
NAVY, PLUM, MIST, BLUE, SKY = "#263b69", "#4c2a63", "#c3c6e2", "#1559c7", "#8fd0ff"
NIGHT, SILVER, BROWN, COPPER = "#0a2621", "#dcdde4", "#553020", "#c2582b"
MINT, SHADOW, SLATE, BLURPLE = "#7fe6a4", "#02100c", "#9aa1ad", "#5865f2"

_TWO_COLOURS = {Suit.CLUBS: INK, Suit.DIAMONDS: RED, Suit.HEARTS: RED, Suit.SPADES: INK}
_FOUR_COLOURS = _TWO_COLOURS | {Suit.CLUBS: GREEN, Suit.DIAMONDS: BLUE}


def get_suit_colour(suit: Suit, four_colours: bool = False) -> str:
    return (_FOUR_COLOURS if four_colours else _TWO_COLOURS)[suit]


@lru_cache(256)
def blend_colours(start: str, end: str, fraction: float) -> str:
    """Return the hex colour `fraction` of the way from `start` to `end`, by linear interpolation."""
    pairs = zip(ImageColor.getrgb(start), ImageColor.getrgb(end), strict=True)
    return "#" + "".join(f"{round(x + (y - x) * fraction):02x}" for x, y in pairs)


DARK_BORDER = blend_colours(NIGHT, BRASS, 0.55)
MUTED_TEXT, DIVIDER = blend_colours(INK, PAPER, 0.3), blend_colours(PAPER, BRASS, 0.45)  # For use on `PAPER`.
ROW_HIGHLIGHT = blend_colours(PAPER, STRAW, 0.7)  # The background of the viewer's row in a list.
MEDAL_COLOURS = {1: GOLD, 2: SILVER, 3: blend_colours(COPPER, STRAW, 0.45)}
