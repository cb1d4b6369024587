"""Full-size background images for scenes."""

from random import Random

from PIL import Image, ImageFilter, ImageOps

from render.canvas import HEIGHT, WIDTH
from render.palette import BRASS, CORAL, GOLD, MIST, NAVY, PAPER, SHADOW, SKY, STRAW, WHITE, blend_colours
from tools.art.ornaments import draw_heartbreak, draw_moon_disc, draw_queen_entrance
from tools.art.pen import TRANSPARENT, Pen, draw_sparkle, draw_suit_symbol

IMAGE_SIZE = WIDTH, HEIGHT


def _draw_felt(
    edge_colour: str = "#06291f", middle_colour: str = "#125641", centre_colour: str = "#228564"
) -> Image.Image:
    """Return felt with a radial gradient. It has no texture, which would enlarge every frame and be invisible."""
    gradient = ImageOps.invert(Image.radial_gradient("L")).resize(IMAGE_SIZE, Image.Resampling.BICUBIC)
    return ImageOps.colorize(gradient, edge_colour, centre_colour, middle_colour).convert("RGBA")


def _add_table_rail(felt: Image.Image, overhang: int = 0) -> Image.Image:
    rail = Pen.from_size(*IMAGE_SIZE)
    rail.fill_rounded_box(0, 0, *IMAGE_SIZE, 0, "#24140e")
    for inset, colour in (2, "#4b2b1a"), (4, "#6a4026"), (7, "#3d2215"), (9.5, BRASS), (11, TRANSPARENT):
        rail.fill_rounded_box(inset, inset, WIDTH - inset, HEIGHT + overhang - inset, 38 - inset, colour)
    rail_image = rail.to_sprite()
    shadow = Image.new("RGBA", IMAGE_SIZE, SHADOW)
    shadow.putalpha(rail_image.getchannel("A").filter(ImageFilter.GaussianBlur(9)))
    return Image.alpha_composite(Image.alpha_composite(felt, shadow), rail_image)


def _draw_inlaid_felt(centre_y: int) -> Image.Image:
    """Return felt with a ring of suit symbols around the trick area, centred at `centre_y`."""
    pen = Pen.from_size(*IMAGE_SIZE)
    centre = pen.transform(WIDTH / 2, centre_y)
    centre.fill_ellipse(0, 0, 214, SHADOW + "1c")
    centre.fill_ellipse(0, 0, 178, TRANSPARENT)
    for radius in 214, 178:
        centre.stroke_ellipse(0, 0, radius, GOLD + "38", 2)
    for step in range(36):
        draw_suit_symbol(centre.transform(angle=step * 10), "HSDC"[step % 4], 0, -196, 18, GOLD + "30")
    return Image.alpha_composite(_draw_felt(), pen.to_sprite())


def draw_seated_backdrop() -> Image.Image:
    return _add_table_rail(_draw_inlaid_felt(300), overhang=80)


def draw_overhead_backdrop() -> Image.Image:
    return _add_table_rail(_draw_inlaid_felt(330))


def draw_cloth_backdrop() -> Image.Image:
    return _add_table_rail(_draw_felt())


def draw_triumph_backdrop() -> Image.Image:
    rays, confetti, rng = Pen.from_size(*IMAGE_SIZE), Pen.from_size(*IMAGE_SIZE), Random(5)
    for angle in range(0, 360, 15):
        rays.transform(WIDTH / 2, 262, angle=angle).fill_symmetric("M0,0 L46,-700", GOLD + "16")
    for column in range(16):
        for row in range(6):
            x, y = 28 + column * 55 + rng.uniform(-20, 20), 130 + row * 54 + rng.uniform(-20, 20)
            if abs(x - WIDTH / 2) > 150 and rng.random() < 0.7:
                confetti_piece = confetti.transform(x, y, rng.uniform(0.7, 1.3), rng.uniform(-60, 60))
                colour = rng.choice([GOLD, GOLD, STRAW, CORAL, PAPER, SKY])
                if rng.random() < 0.4:
                    draw_suit_symbol(confetti_piece, "H", 0, 0, 18, colour)
                else:
                    confetti_piece.stroke_path("M-7,-2 Q0,4 7,-2", colour, 5)
    background = _draw_felt("#240812", "#5c1228", "#a02440")
    return _add_table_rail(
        Image.alpha_composite(Image.alpha_composite(background, rays.to_sprite()), confetti.to_sprite())
    )


def draw_night_backdrop() -> Image.Image:
    """Return a night sky made of flat colour rings, which GIF encodes losslessly and compactly."""
    pen, rng = Pen.from_size(*IMAGE_SIZE), Random(3)
    pen.fill_rounded_box(0, 0, *IMAGE_SIZE, 0, "#0b1030")
    for step, radius in enumerate((470, 380, 304, 242, 196), start=1):
        pen.fill_ellipse(
            WIDTH / 2, 236, radius, blend_colours("#0b1030", blend_colours(NAVY, SKY, 0.16), (step / 5) ** 1.6)
        )
    for _ in range(70):
        draw_sparkle(
            pen, rng.uniform(0, WIDTH), rng.uniform(0, 440), rng.uniform(2.5, 7), rng.choice([WHITE, MIST, STRAW])
        )
    draw_moon_disc(pen.transform(WIDTH / 2, 236, 1.62))
    pen.fill_path("M0,452 Q150,396 330,452 Q620,500 880,420 L880,660 0,660", "#0f2f3c")
    for x, y, scale in (40, 446, 1), (84, 436, 0.7), (790, 452, 0.8), (836, 440, 1.15):
        pen.transform(x, y, scale).fill_symmetric("M0,-70 L15,-40 8,-40 22,-16 13,-16 28,10 0,10", "#0f2f3c")
    pen.fill_path("M0,490 Q440,420 880,490 L880,660 0,660", "#081f22")
    return pen.to_sprite()


def _draw_dimmed_table(table: Image.Image, overlay_colour: str, illustration: Image.Image, y: int) -> Image.Image:
    """Return `table` darkened by `overlay_colour`, with `illustration` at height `y` over the left seats."""
    image = Image.alpha_composite(table, Image.new("RGBA", IMAGE_SIZE, overlay_colour))
    image.alpha_composite(illustration, (0, y))
    return image


def draw_backdrops() -> dict[str, Image.Image]:
    images = {
        "seated": draw_seated_backdrop(),
        "overhead": draw_overhead_backdrop(),
        "cloth": draw_cloth_backdrop(),
        "triumph": draw_triumph_backdrop(),
    }
    for name, y_offset in ("seated", 0), ("overhead", 50):
        images[f"{name}-heartbreak"] = _draw_dimmed_table(images[name], "#2a0410d4", draw_heartbreak(), 70 + y_offset)
        images[f"{name}-entrance"] = _draw_dimmed_table(images[name], "#0c0618d4", draw_queen_entrance(y_offset * 2), 0)
    return images
