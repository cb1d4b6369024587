"""Full-colour emblems, and single-colour masks that the renderer tints."""

from PIL import Image, ImageChops, ImageFilter

from hearts.cards import Suit
from render.palette import BRASS, CORAL, GOLD, INK, PAPER, PLUM, RED, STRAW, WHITE, WINE, blend_colours, get_suit_colour
from tools.art.pen import TRANSPARENT, Pen, draw_sparkle, draw_suit_symbol
from tools.art.queens import draw_villain_queen


def draw_shape_masks() -> dict[str, Image.Image]:
    pens = {
        name: Pen.from_size(128, 128).transform(64, 64)
        for name in (*"CDHS", "arrow", "tick", "star", "crown", "chevron", "cross")
    }
    for letter in "CDHS":
        draw_suit_symbol(pens[letter], letter, 0, 0, 116, WHITE)
    pens["arrow"].fill_symmetric("M0,-62 L52,0 20,0 20,60 0,60", WHITE)
    pens["chevron"].stroke_path("M-48,22 L0,-22 48,22", WHITE, 22)
    pens["tick"].stroke_path("M-44,4 L-14,36 46,-34", WHITE, 26)
    for side in pens["cross"].get_mirror_pair():
        side.stroke_path("M-38,-38 L38,38", WHITE, 26)
    pens["crown"].fill_symmetric("M0,-54 L26,-4 62,-36 48,46 0,46", WHITE)
    for angle in range(0, 360, 72):
        pens["star"].transform(0, 5, angle=angle).fill_symmetric("M0,-66 L19,-24 0,4", WHITE)
    return {name: pen.to_sprite().getchannel("A") for name, pen in pens.items()}


def draw_suit_emoji(card_suit: Suit, four_colours: bool) -> Image.Image:
    """Return `card_suit` on a white tile with a dark border, visible on both light and dark buttons."""
    pen = Pen.from_size(128, 128)
    pen.fill_rounded_box(0, 0, 128, 128, 26, blend_colours(PAPER, INK, 0.45))
    pen.fill_rounded_box(4, 4, 124, 124, 22, WHITE)
    draw_suit_symbol(pen, card_suit.letter, 64, 65, 100, get_suit_colour(card_suit, four_colours))
    return pen.to_sprite()


def _draw_heart_halves(pen: Pen, gap: float, tilt: float) -> None:
    """Draw a heart 100 units wide, split in two. Each half is offset by `gap` and rotated by `tilt` degrees."""
    crack = "M0,-60 L0,-23 -10,-4 9,10 -3,28 0,50 0,60"
    for side in -1, 1:
        half = pen.transform(side * gap, 0, angle=side * tilt)
        with half.open_clip_layer() as clip:
            draw_suit_symbol(half, "H", 0, 0, 100, blend_colours(RED, WINE, 0.3))
            clip()
            draw_suit_symbol(half, "H", -4, -5, 94, "#f0404e")
            half.stroke_path("M-40,-18 Q-40,-36 -24,-37", blend_colours(CORAL, WHITE, 0.6), 6, taper=True)
            half.stroke_path(crack, WINE, 5)
            half.fill_path(f"{crack} {-side * 60},60 {-side * 60},-60", TRANSPARENT)


def draw_broken_heart() -> Image.Image:
    pen = Pen.from_size(68, 60)
    _draw_heart_halves(pen.transform(34, 30, 0.5), 5, 8)
    return pen.to_sprite()


def _add_glow(sprite: Image.Image, glow: Image.Image, blur_radius: float) -> Image.Image:
    """Return `sprite` composited over `glow`. Only its alpha channel is blurred, so its edge does not darken."""
    blurred_glow = Image.new("RGBA", glow.size, glow.getpixel((glow.width // 2, glow.height // 2)))
    blurred_glow.putalpha(glow.getchannel("A").filter(ImageFilter.GaussianBlur(blur_radius)))
    return Image.alpha_composite(blurred_glow, sprite)


def draw_heartbreak() -> Image.Image:
    pen, glow = Pen.from_size(290, 400), Pen.from_size(290, 400)
    glow.fill_ellipse(140, 196, 96, RED + "b0", 130)
    centre = pen.transform(128, 196, 0.92)
    for angle in range(-56, 57, 28):
        centre.transform(angle=angle).stroke_path(f"M0,-112 Q0,-126 0,{-160 + abs(angle) * 0.4}", GOLD, 7, taper=True)
    _draw_heart_halves(centre.transform(scale=1.75), 6, 11)
    for x, y, size, angle in (-6, 106, 1.3, 20), (22, 128, 0.9, 100), (-26, 144, 1, 200), (6, 166, 0.7, 60):
        centre.transform(x, y, size, angle).fill_path("M0,-11 L9,7 -8,5", "#f0404e")
    for x, y, size in (-84, 88, 11), (78, 96, 8), (4, -84, 13):
        draw_sparkle(centre, x, y, size, STRAW)
    return _add_glow(pen.to_sprite(), glow.to_sprite(), 20)


def draw_queen_entrance(y_offset: int) -> Image.Image:
    """Return the full-length Queen of Spades in a spotlight, shifted down by `y_offset` pixels."""
    pen, glow = (Pen.from_size(300, 510 + y_offset).transform(-6, y_offset) for _ in range(2))
    glow.fill_path(f"M104,{-20 - y_offset} L168,{-20 - y_offset} 262,456 14,456", STRAW + "5c")
    glow.fill_ellipse(138, 456, 124, STRAW + "b4", 30)
    queen = pen.transform(142, 146, 0.95)
    queen.fill_path("M50,70 C84,150 70,250 104,312 Q0,338 -124,310 C-84,270 -92,150 -52,70", WINE)
    queen.fill_path("M-52,90 C-80,170 -70,270 -108,312 L-40,318", RED)
    queen.stroke_path("M-6,290 L-10,322", PAPER, 9)
    queen.stroke_path("M18,280 L34,322", PAPER, 9)
    queen.fill_path("M-18,316 L-2,316 -2,330 -20,330", blend_colours(RED, INK, 0.3))
    queen.fill_path("M27,320 L41,316 Q50,328 66,334 Q44,338 32,330 L29,337", RED)
    queen.fill_path("M-34,140 C-66,200 -66,270 -88,316 Q-30,326 6,312 Q44,300 84,308 C66,260 66,200 34,140", INK)
    queen.fill_path("M-12,150 C-26,210 -30,270 -34,320 Q6,316 44,304 C36,250 26,200 12,150", PLUM)
    queen.stroke_path("M-12,150 C-26,210 -30,270 -34,320 Q6,316 44,304 C36,250 26,200 12,150", GOLD, 2.6)
    for x, y, size in (0, 196, 16), (2, 232, 22), (4, 276, 30):
        draw_suit_symbol(queen, "S", x, y, size, GOLD)
    with pen.open_clip_layer() as clip:  # The upper body, clipped to narrow at the waist.
        queen.fill_symmetric("M0,-120 L120,-120 120,100 72,100 Q72,128 52,132 Q38,136 36,154 L0,166", INK)
        clip()
        queen.fill_symmetric("M0,-120 L120,-120 120,170 0,170", TRANSPARENT)
        draw_villain_queen(queen)
    queen.stroke_path("M-36,150 L0,164 36,150", GOLD, 5)
    return _add_glow(pen.to_sprite(), glow.to_sprite(), 6)


def draw_moon_disc(pen: Pen) -> None:
    """Draw a full moon of radius 100 at the origin."""
    with pen.open_clip_layer() as clip:
        pen.fill_ellipse(0, 0, 100, blend_colours(STRAW, BRASS, 0.3))
        clip()
        pen.fill_ellipse(-9, -8, 98, blend_colours(STRAW, WHITE, 0.45))
        for x, y, radius in (-58, -42, 15), (62, -36, 11), (-68, 30, 10), (46, 62, 14), (10, -78, 8), (-30, 74, 7):
            pen.fill_ellipse(x, y, radius, blend_colours(STRAW, BRASS, 0.32))
            pen.fill_ellipse(x + radius / 6, y + radius / 6, radius * 0.78, STRAW)


def draw_moon_emblem() -> Image.Image:
    pen, glow = Pen.from_size(250, 250), Pen.from_size(250, 250)
    glow.fill_ellipse(125, 125, 98, STRAW + "90")
    draw_moon_disc(pen.transform(125, 125, 0.92))
    _draw_heart_halves(pen.transform(125, 128, 0.72), 0, 0)
    arrow = pen.transform(125, 125, angle=58)
    arrow.stroke_path("M0,-30 L0,-112", WINE, 5)
    arrow.stroke_path("M0,22 L0,116", WINE, 5)
    arrow.fill_symmetric("M0,-130 L12,-102 0,-108", GOLD)
    arrow.fill_symmetric("M0,90 L12,102 12,128 0,116", RED)
    return _add_glow(pen.to_sprite(), glow.to_sprite(), 10)


def draw_laurels() -> Image.Image:
    """Return a wreath and crown that frame a centred portrait 176 pixels in diameter."""
    pen = Pen.from_size(290, 330)
    centre = pen.transform(145, 165)
    for side in centre.get_mirror_pair():
        for step in range(10):
            twig = side.transform(angle=166 - step * 12.5).transform(0, -108, 1.5 - step * 0.04, -90)
            twig.transform(angle=38).fill_symmetric("M0,0 Q8,-10 0,-23", GOLD)
            twig.transform(angle=-22).fill_symmetric("M0,0 Q8,-10 0,-23", BRASS)
    crown = centre.transform(0, -82, 1.15)
    crown.fill_symmetric("M0,-60 L16,-26 30,-50 36,-22 54,-38 44,4 0,-4", GOLD)
    crown.fill_path("M0,-60 L16,-26 30,-50 36,-22 54,-38 44,4 0,-4", blend_colours(GOLD, BRASS, 0.4))
    crown.stroke_path("M-42,3 Q0,-10 42,3", BRASS, 10)
    for x, y in (0, -61), (-30, -51), (30, -51), (-54, -39), (54, -39):
        crown.fill_ellipse(x, y, 4.6, STRAW)
    draw_suit_symbol(crown, "H", 0, -25, 19)
    sprite = pen.to_sprite()
    shadow = Image.new("RGBA", sprite.size)
    shadow.putalpha(
        ImageChops.offset(sprite.getchannel("A"), 0, 3).filter(ImageFilter.GaussianBlur(3)).point(_halve_alpha)
    )
    return Image.alpha_composite(shadow, sprite)


def _halve_alpha(value: int) -> int:
    return value // 2


EMBLEM_PAINTERS = {"broken_heart": draw_broken_heart, "moon": draw_moon_emblem, "laurels": draw_laurels}
