"""Card faces and the card back, drawn in a 200 by 280 coordinate space and returned oversampled."""

from PIL import Image, ImageDraw

from hearts.cards import ACE, QUEEN_OF_SPADES, Card, Suit
from render.cards import CourtCardStyle
from render.palette import (
    BLUSH,
    BRASS,
    GOLD,
    INK,
    MIST,
    PAPER,
    PLUM,
    RED,
    SAGE,
    STRAW,
    WHITE,
    WINE,
    blend_colours,
    get_suit_colour,
)
from render.text import load_font
from tools.art import jacks, kings, queens
from tools.art.pen import OVERSAMPLE_FACTOR, Pen, draw_suit_symbol

CARD_WIDTH_PIXELS, CARD_HEIGHT_PIXELS = 200, 280
SUIT_BACKGROUND_COLOURS = {"H": BLUSH, "D": STRAW, "C": SAGE, "S": MIST}
COURT_FRAME_PATH = (
    "M9,263 L9,136 Q9,128 17,128 L52,128 Q68,128 68,112 L68,17 Q68,9 76,9 L183,9 Q191,9 191,17 "
    "L191,263 Q191,271 183,271 L17,271 Q9,271 9,263"
)
PIP_FRAME_PATH = "M76,18 L144,18 Q152,18 152,26 L152,254 Q152,262 144,262 L76,262 Q68,262 68,254 L68,26 Q68,18 76,18"
PIP_ROWS = {  # Per rank: y positions of the paired pips, then of the single pips, from -1 (top) to 1.
    "2": ((), (-1, 1)),
    "3": ((), (-1, 0, 1)),
    "4": ((-1, 1), ()),
    "5": ((-1, 1), (0,)),
    "6": ((-1, 0, 1), ()),
    "7": ((-1, 0, 1), (-0.5,)),
    "8": ((-1, 0, 1), (-0.5, 0.5)),
    "9": ((-1, -0.36, 0.36, 1), (0,)),
    "T": ((-1, -0.24, 0.24, 1), (-0.62, 0.62)),
}
COURT_PAINTERS = {
    "KS": kings.draw_general_king, "QS": queens.draw_villain_queen, "JS": jacks.draw_spy_jack,
    "KH": kings.draw_host_king, "QH": queens.draw_diva_queen, "JH": jacks.draw_herald_jack,
    "KC": kings.draw_forester_king, "QC": queens.draw_gardener_queen, "JC": jacks.draw_archer_jack,
    "KD": kings.draw_banker_king, "QD": queens.draw_heiress_queen, "JD": jacks.draw_jester_jack,
}  # fmt: skip
CREST_HALF_PATHS = {
    "K": "M0,-52 L13,-24 L27,-44 L32,-20 L48,-34 L40,8 L0,8",
    "Q": "M0,-50 Q5,-18 18,-16 Q28,-18 40,-34 Q36,-10 30,8 L0,8",
    "J": "M0,-48 C13,-32 12,-20 6,-8 C16,-32 40,-22 31,-4 Q24,-12 16,-2 L20,8 L0,8",
}


def draw_card_face(card: Card, style: CourtCardStyle, four_colours: bool) -> Image.Image:
    pen, colour = create_blank_card(), get_suit_colour(card.suit, four_colours)
    if card.code in COURT_PAINTERS:
        draw_court_card(pen, card, style, colour)
    elif card == Card(Suit.SPADES, ACE):
        draw_ace_of_spades(pen.transform(108, 176, 1.04))
    else:
        draw_card_corner_index(pen, card, colour, 25, 44, 42)
        pen.layers[0] = pen.layers[0].rotate(180)
        if card.rank == ACE:
            draw_ace(pen.transform(112, 156), card, colour)
        else:
            draw_card_pips(pen, card, colour)
    draw_card_corner_index(pen, card, colour, 35, 66, 70)
    return pen.layers[0]


def create_blank_card() -> Pen:
    """Return a pen over a blank card. Its square corners have the edge colour and are rounded when pasted."""
    pen = Pen.from_size(CARD_WIDTH_PIXELS, CARD_HEIGHT_PIXELS)
    pen.fill_rounded_box(0, 0, CARD_WIDTH_PIXELS, CARD_HEIGHT_PIXELS, 0, blend_colours(PAPER, INK, 0.3))
    pen.fill_rounded_box(1.3, 1.3, CARD_WIDTH_PIXELS - 1.3, CARD_HEIGHT_PIXELS - 1.3, 14.5, PAPER)
    return pen


def draw_card_corner_index(pen: Pen, card: Card, colour: str, x: int, baseline: int, size: int) -> None:
    """Draw the rank with its suit below. Wide ranks, such as 10 and Q, are narrowed to keep their height."""
    oversampled_size = size * OVERSAMPLE_FACTOR
    rank_image = Image.new("RGBA", (oversampled_size * 2, oversampled_size * 5 // 4))
    if card.rank == 10:  # The font's digit 1 has a wide serif, which would compress the 0.
        Pen([rank_image], scale_rotation=oversampled_size / 100).fill_path(
            "M46,29 L46,100 30,100 30,42 20,43 20,34 30,29", colour
        )
    ImageDraw.Draw(rank_image).text(
        (oversampled_size * 0.52, oversampled_size),
        card.rank_label[-1],
        colour,
        load_font(oversampled_size),
        anchor="ls",
    )
    left, _, right, _ = rank_image.getbbox()
    width = min(right - left, round(oversampled_size * 0.72))
    rank_image = rank_image.resize(
        (width, rank_image.height), Image.Resampling.LANCZOS, (left, 0, right, rank_image.height)
    )
    pen.layers[0].alpha_composite(
        rank_image, (x * OVERSAMPLE_FACTOR - width // 2, (baseline - size) * OVERSAMPLE_FACTOR)
    )
    draw_suit_symbol(pen, card.suit.letter, x, baseline + size * 0.47, size * 0.66, colour)


def draw_court_card(pen: Pen, card: Card, style: CourtCardStyle, colour: str) -> None:
    is_queen_of_spades = card == QUEEN_OF_SPADES and style != CourtCardStyle.PLAIN
    background_colour = PLUM if is_queen_of_spades else SUIT_BACKGROUND_COLOURS[card.suit.letter]
    figure = pen.transform(39, 172, 0.5) if style == CourtCardStyle.COMPACT else pen.transform(127, 124, 1.06)
    with pen.open_clip_layer() as clip:
        pen.fill_path(
            COURT_FRAME_PATH,
            blend_colours(PAPER, background_colour, 0.45) if style == CourtCardStyle.PLAIN else background_colour,
        )
        clip()
        if style == CourtCardStyle.PLAIN:
            figure.transform(0, -22).fill_symmetric(CREST_HALF_PATHS[card.rank_label], BRASS)
            figure.fill_rounded_box(-34, -9, 34, -2, 3, BRASS)
            draw_suit_symbol(figure, card.suit.letter, 0, 58, 96, colour)
        else:
            for angle in range(0, 360, 20):
                figure.transform(angle=angle).fill_symmetric(
                    "M0,0 L42,-500", blend_colours(background_colour, WHITE, 0.08 if is_queen_of_spades else 0.3)
                )
            if is_queen_of_spades:
                figure.fill_ellipse(0, -22, 62, RED)
            COURT_PAINTERS[card.code](figure)
    pen.stroke_path(COURT_FRAME_PATH, BRASS, 1.5)


def draw_ace(pen: Pen, card: Card, colour: str) -> None:
    tint = SUIT_BACKGROUND_COLOURS[card.suit.letter]
    for angle in range(0, 360, 15):
        pen.transform(angle=angle).fill_ellipse(0, -54, 7.5, blend_colours(PAPER, tint, 0.6))
    pen.fill_ellipse(0, 0, 55, blend_colours(PAPER, tint, 0.6))
    pen.stroke_ellipse(0, 0, 51, blend_colours(PAPER, BRASS, 0.7), 1.4)
    draw_suit_symbol(pen, card.suit.letter, 0, 3 if card.suit == Suit.HEARTS else -2, 72, colour)


def draw_ace_of_spades(pen: Pen) -> None:
    for side in pen.get_mirror_pair():
        side.stroke_path("M6,74 C40,76 66,52 64,8", BRASS, 2)
        for x, y, angle in (22, 73, 76), (37, 67, 56), (50, 56, 38), (59, 41, 20), (63, 24, 6), (64, 9, -4):
            for leaf_angle in -32, 32:
                side.transform(x, y, angle=angle + leaf_angle).fill_symmetric("M0,0 Q7,-8 0,-17", BRASS)
    draw_suit_symbol(pen, "S", 0, 0, 112)
    pen.stroke_path(
        "M0,-46 C13,-26 44,-12 44,12 C44,32 16,38 0,12 C-16,38 -44,32 -44,12 C-44,-12 -13,-26 0,-46", GOLD, 1.6
    )
    draw_suit_symbol(pen, "H", 0, -6, 22, GOLD)
    pen.transform(0, -64).fill_symmetric("M0,-26 L7,-11 19,-20 14,0 0,0", GOLD)


def draw_card_pips(pen: Pen, card: Card, colour: str) -> None:
    """Draw the pips of `card` on a tinted panel that separates them from the corner index."""
    letter = card.suit.letter
    pen.fill_path(PIP_FRAME_PATH, blend_colours(PAPER, SUIT_BACKGROUND_COLOURS[letter], 0.45))
    pen.stroke_path(PIP_FRAME_PATH, blend_colours(PAPER, BRASS, 0.6), 1.2)
    pairs, singles = PIP_ROWS[card.code[0]]
    for x, y in [(x, y) for y in pairs for x in (-20, 20)] + [(0, y) for y in singles]:
        draw_suit_symbol(
            pen, letter, 110 + x, 140 + y * (94 if pairs else 80), 31 if pairs else 44, colour, 180 if y > 0 else 0
        )


def draw_card_back() -> Image.Image:
    pen = create_blank_card()
    with pen.open_clip_layer() as clip:
        pen.fill_rounded_box(10, 10, 190, 270, 8, WINE)
        clip()
        for row in range(15):
            for column in range(8):
                x, y = column * 28 + row % 2 * 14 + 2, row * 20
                draw_suit_symbol(pen, "H", x, y, 14, blend_colours(WINE, RED, 0.6), 180 if y > 140 else 0)
    pen.stroke_path("M18,18 L182,18 182,262 18,262 18,18", GOLD, 1.6)
    centre = pen.transform(100, 140)
    for size, colour in (178, GOLD), (170, WINE), (156, GOLD), (152, blend_colours(WINE, INK, 0.45)):
        draw_suit_symbol(centre, "D", 0, 0, size, colour)
    draw_suit_symbol(centre, "H", 0, 12, 52, GOLD)
    centre.transform(0, -16).fill_symmetric("M0,-24 L6,-11 16,-18 12,0 0,0", GOLD)
    return pen.layers[0]
