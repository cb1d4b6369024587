"""Generate the avatars of the playground's users. Run `python -m tools.avatars`."""

from pathlib import Path

from render.palette import BROWN, COPPER, GOLD, INK, NAVY, PAPER, PINE, RED, WHITE, blend_colours
from tools.art.faces import draw_eyes
from tools.art.pen import Pen, draw_suit_symbol

OUTPUT_DIRECTORY = Path(__file__).parents[1] / "bot" / "fake_discord" / "avatars"
AVATAR_SIZE_PIXELS = 128
PINK = "#f0a3a8"


def draw_background(pen: Pen, colour: str) -> None:
    pen.fill_ellipse(0, 0, 100, colour)


def draw_muzzle(pen: Pen, y: float, nose_colour: str = INK) -> None:
    pen = pen.transform(0, y)
    for side in pen.get_mirror_pair():
        side.stroke_path("M0,3 Q1,13 10,10", INK, 2.4, taper=True)
    pen.fill_symmetric("M0,-4 Q8,-4 6,0 Q3,5 0,5", nose_colour)


def draw_fox(pen: Pen) -> None:
    draw_background(pen, NAVY)
    pen.fill_ellipse(0, 72, 42, COPPER)
    pen.fill_ellipse(0, 62, 19, PAPER, 30)
    for side in pen.get_mirror_pair():
        side.fill_path("M8,-28 Q22,-50 40,-54 Q48,-30 40,-8", COPPER)
        side.fill_path("M20,-28 Q27,-40 36,-44 Q39,-30 36,-18", BROWN)
    pen.fill_symmetric("M0,-33 C28,-33 42,-16 52,14 Q30,36 0,42", "#e07a36")
    pen.fill_symmetric("M0,30 C8,26 6,6 24,6 Q40,6 52,14 Q30,38 0,43", PAPER)
    draw_eyes(pen.transform(0, -3, 1.2), "merry")
    pen.fill_ellipse(0, 29, 6.5, INK, 5)


def draw_bear(pen: Pen) -> None:
    fur, pale = "#8c5a3a", "#e9c9a0"
    draw_background(pen, "#8fc7c0")
    pen.fill_ellipse(0, 74, 48, blend_colours(fur, INK, 0.2))
    for side in pen.get_mirror_pair():
        side.fill_ellipse(32, -32, 15, fur)
        side.fill_ellipse(32, -32, 8, pale)
    pen.fill_ellipse(0, 2, 46, fur, 41)
    pen.fill_ellipse(0, 19, 19, pale, 16)
    draw_eyes(pen.transform(0, -6, 1.2))
    draw_muzzle(pen, 14)


def draw_cat(pen: Pen) -> None:
    fur = "#8d93a8"
    draw_background(pen, "#f3d58c")
    pen.fill_ellipse(0, 74, 42, blend_colours(fur, INK, 0.2))
    for side in pen.get_mirror_pair():
        side.fill_path("M10,-30 Q24,-48 40,-50 Q47,-30 42,-8", fur)
        side.fill_path("M22,-29 Q29,-38 36,-40 Q39,-30 37,-19", PINK)
    pen.fill_ellipse(0, 4, 47, fur, 39)
    for side in pen.get_mirror_pair():
        side.stroke_path("M10,-33 L8,-24 7,-20", blend_colours(fur, INK, 0.4), 4, taper=True)
        side.fill_ellipse(8, 22, 12, WHITE, 11)
        side.stroke_path("M25,17 Q38,13 54,14", WHITE, 2, taper=True)
        side.stroke_path("M25,23 Q38,23 52,28", WHITE, 2, taper=True)
    draw_eyes(pen.transform(0, -2, 1.3))
    draw_muzzle(pen, 14, "#d9667a")


def draw_frog(pen: Pen) -> None:
    skin = "#6dbb5a"
    draw_background(pen, "#f2b8b0")
    pen.fill_ellipse(0, 74, 42, blend_colours(skin, PINE, 0.4))
    pen.fill_ellipse(0, 10, 50, skin, 35)
    for side in pen.get_mirror_pair():
        side.fill_ellipse(24, -24, 18, skin)
        side.fill_ellipse(24, -25, 12, WHITE)
        side.fill_ellipse(23, -24, 6.5, INK)
        side.fill_ellipse(35, 13, 7, blend_colours(skin, PINK, 0.7), 5)
        side.fill_ellipse(5, 0, 1.6, PINE)
    pen.stroke_path("M-25,13 Q0,36 25,13", PINE, 4, taper=True)


def draw_owl(pen: Pen) -> None:
    feathers = "#a9784c"
    draw_background(pen, "#5b3f80")
    pen.fill_ellipse(0, 62, 47, blend_colours(feathers, INK, 0.2), 52)
    pen.fill_symmetric("M0,-36 Q24,-37 43,-48 Q44,-34 42,-24 C56,14 34,38 0,38", feathers)
    for side in pen.get_mirror_pair():
        side.fill_ellipse(19, -2, 22, PAPER)
        side.fill_ellipse(18, -2, 12, GOLD)
        side.fill_ellipse(18, -2, 7.5, INK)
        side.stroke_path("M6,49 Q12,57 18,49", PAPER, 3, taper=True)
    pen.fill_symmetric("M0,5 Q5,6 7,11 L0,26", COPPER)


def draw_panda(pen: Pen) -> None:
    draw_background(pen, "#5fa872")
    pen.fill_ellipse(0, 74, 48, INK)
    for side in pen.get_mirror_pair():
        side.fill_ellipse(33, -31, 15, INK)
    pen.fill_ellipse(0, 3, 47, WHITE, 41)
    for side in pen.get_mirror_pair():
        side.transform(19, 0, angle=-28).fill_ellipse(0, 0, 11, INK, 14)
        side.fill_ellipse(17, -2, 3.6, WHITE)
    draw_muzzle(pen, 18)


def draw_heart(pen: Pen) -> None:
    """Draw the bot's avatar."""
    draw_background(pen, PINE)
    card = pen.transform(angle=8)
    card.fill_rounded_box(-31, -42, 31, 42, 7, PAPER)
    draw_suit_symbol(card, "H", 0, 0, 44, RED)


def draw_default(pen: Pen) -> None:
    """Draw the placeholder avatar for a user who has not set one."""
    draw_background(pen, "#5865f2")
    pen.fill_ellipse(0, -12, 22, WHITE)
    pen.fill_ellipse(0, 58, 42, WHITE)


def main() -> None:
    OUTPUT_DIRECTORY.mkdir(exist_ok=True)
    for draw in (draw_fox, draw_bear, draw_cat, draw_frog, draw_owl, draw_panda, draw_heart, draw_default):
        pen = Pen.from_size(AVATAR_SIZE_PIXELS, AVATAR_SIZE_PIXELS)
        draw(pen.transform(AVATAR_SIZE_PIXELS / 2, AVATAR_SIZE_PIXELS / 2))
        pen.to_sprite().convert("RGB").quantize(96).save(
            OUTPUT_DIRECTORY / f"{draw.__name__.removeprefix('draw_')}.png", optimize=True
        )


if __name__ == "__main__":
    main()
