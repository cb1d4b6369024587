"""Portraits of the computer players."""

from render.palette import BROWN, COPPER, GOLD, INK, NAVY, PINE, PLUM, RED, WHITE, WINE, blend_colours
from tools.art.faces import (
    FAIR,
    PEACH,
    TAN,
    UMBER,
    darken_colour,
    draw_eyebrows,
    draw_eyes,
    draw_grin,
    draw_head,
    draw_lips,
    draw_mirrored_dots,
    draw_moustache,
    draw_neck,
    draw_nose,
    draw_rose,
    draw_smile,
    draw_torso,
)
from tools.art.pen import Pen


def draw_maya(pen: Pen) -> None:
    hair = "#261a22"
    pen.fill_ellipse(0, 0, 90, "#f3d58c")
    draw_mirrored_dots(pen, [(0, -46), (20, -43), (35, -30), (42, -12), (40, 6), (33, 20)], 17, hair)
    draw_torso(pen, PINE)
    draw_neck(pen, UMBER)
    draw_head(pen, UMBER)
    pen.fill_symmetric("M0,-48 L30,-44 L38,-8 C32,-22 20,-29 0,-29", hair)
    pen.stroke_path("M-37,-22 C-28,-50 28,-50 37,-22", RED, 8, taper=True)
    for side in pen.get_mirror_pair():
        side.stroke_ellipse(37, 21, 8, GOLD, 2.8)
    draw_eyes(pen, lashes=True)
    draw_eyebrows(pen, hair, path="M9,-13 Q16,-17 23,-11")
    draw_nose(pen, darken_colour(UMBER, 0.4))
    pen.fill_symmetric("M0,23 Q7,23 12,21 C10,30 5,33 0,33", WINE)
    pen.fill_symmetric("M0,24.5 Q6,24.5 9.5,23.2 Q7,29 0,29", WHITE)


def draw_walt(pen: Pen) -> None:
    pen.fill_ellipse(0, 0, 90, "#6f9cc4")
    draw_torso(pen, BROWN)
    pen.fill_symmetric("M0,48 L20,52 L0,96", WHITE)
    draw_neck(pen, FAIR, 57, 11)
    draw_mirrored_dots(pen, [(33, -18), (35, -8)], 10, WHITE)
    draw_head(pen, FAIR, "square")
    pen.fill_symmetric("M0,-58 C24,-58 42,-46 42,-30 L34,-22 L0,-26", NAVY)
    pen.fill_symmetric("M0,-37 Q28,-37 38,-21 Q18,-27 0,-26", blend_colours(NAVY, INK, 0.55))
    pen.fill_ellipse(0, -58, 5, blend_colours(NAVY, INK, 0.55), 3)
    for side in pen.get_mirror_pair():
        side.fill_path("M0,57 L15,50 15,65", RED)
        side.stroke_ellipse(15.5, 1, 11.5, BROWN, 2.6)
        side.stroke_path("M27,-1 L35,-3", BROWN, 2.4)
    pen.stroke_path("M-4,-1 Q0,-4 4,-1", BROWN, 2.4)
    draw_eyes(pen)
    draw_eyebrows(pen, WHITE, 5, "M8,-15 Q16,-20 25,-14")
    draw_smile(pen, "M-10,29 Q0,38 10,29")
    draw_moustache(pen, WHITE)
    draw_nose(pen, FAIR, broad=True)


def draw_rosa(pen: Pen) -> None:
    hair = "#5a2420"
    pen.fill_ellipse(0, 0, 90, "#eeb0a6")
    pen.fill_symmetric("M0,-54 C32,-54 46,-32 46,-4 C46,12 54,22 48,34 C42,46 20,44 0,44", hair)
    draw_torso(pen, PLUM)
    draw_neck(pen, PEACH, 72, 22)
    draw_mirrored_dots(pen, [(0, 61), (6.5, 59), (12, 54)], 3.2, WHITE)
    draw_head(pen, PEACH)
    pen.fill_path(
        "M14,-34 C4,-18 -18,-18 -32,-8 L-37,14 -42,-20 -24,-47 20,-49 40,-24 37,14 C34,-6 24,-16 14,-34", hair
    )
    pen.stroke_path("M8,-43 C-8,-30 -28,-34 -38,-14", blend_colours(hair, COPPER, 0.6), 3.5, taper=True)
    draw_rose(pen.transform(32, -31))
    draw_eyes(pen, lashes=True)
    draw_eyebrows(pen, hair, 2.4, "M9,-11 Q16,-14 22,-10")
    draw_nose(pen, PEACH)
    draw_lips(pen)


def draw_theo(pen: Pen) -> None:
    hair = "#2b1c1a"
    pen.fill_ellipse(0, 0, 90, "#9fd0b4")
    draw_torso(pen, COPPER)
    draw_neck(pen, TAN, 58, 12)
    pen.stroke_path("M-19,50 Q0,66 19,50", blend_colours(COPPER, GOLD, 0.6), 9)
    pen.fill_symmetric("M0,-50 L32,-42 Q42,-26 37,2 L0,0", hair)
    draw_head(pen, TAN, "square")
    pen.fill_symmetric("M0,18 C12,14 20,24 26,22 Q33,18 35,4 C39,34 20,49 0,49", hair)
    pen.fill_path("M-37,-8 C-46,-40 -30,-58 -8,-57 Q16,-68 36,-52 Q46,-36 37,-8 L30,-27 Q0,-20 -22,-31 L-37,-8", hair)
    pen.stroke_path("M-20,-42 Q2,-56 26,-48", blend_colours(hair, COPPER, 0.4), 3.5, taper=True)
    pen.fill_ellipse(0, 28, 13, TAN, 8)
    draw_grin(pen, 24.5, 0.95)
    draw_eyes(pen)
    draw_eyebrows(pen, hair, 4.4, "M8,-12 Q16,-17 24,-12")
    draw_nose(pen, TAN)


def draw_june(pen: Pen) -> None:
    hair, glasses_colour = "#e4e2ee", "#127a80"
    pen.fill_ellipse(0, 0, 90, "#8b6fc0")
    pen.fill_symmetric("M0,-55 C32,-55 47,-34 47,-4 Q50,24 40,36 L0,34", blend_colours(hair, PLUM, 0.18))
    draw_torso(pen, GOLD)
    draw_neck(pen, PEACH, 64, 16)
    draw_mirrored_dots(pen, [(0, 62), (8, 59), (14, 53)], 4, glasses_colour)
    draw_head(pen, PEACH, "round", 0.3)
    pen.fill_symmetric("M0,-54 C30,-54 44,-34 43,-4 L39,26 Q33,4 31,-20 Q16,-25 0,-22", hair)
    for side in pen.get_mirror_pair():
        side.stroke_path("M12,-46 Q20,-38 19,-27", blend_colours(hair, PLUM, 0.22), 2, taper=True)
        side.stroke_path("M4,-4 Q16,-10 31,-11 C30,8 22,12 15,11 Q5,10 4,-4", glasses_colour, 3)
    pen.stroke_path("M-4,-3 L4,-3", glasses_colour, 3)
    draw_eyes(pen, lashes=True)
    draw_nose(pen, PEACH)
    draw_lips(pen, blend_colours(RED, COPPER, 0.5))


def draw_omar(pen: Pen) -> None:
    hair = "#1f1a20"
    pen.fill_ellipse(0, 0, 90, "#e9925a")
    draw_torso(pen, NAVY)
    draw_neck(pen, UMBER, 58, 12)
    draw_head(pen, UMBER, "round")
    pen.fill_symmetric("M0,-52 C24,-52 38,-38 37,-10 L32,-12 Q31,-28 22,-30 L0,-31", hair)
    draw_eyes(pen, "merry")
    draw_eyebrows(pen, hair, 4, "M8,-12 Q16,-17 24,-12")
    draw_grin(pen, 25, 0.9)
    draw_moustache(pen, hair)
    draw_nose(pen, darken_colour(UMBER, 0.4))


def draw_suki(pen: Pen) -> None:
    hair = "#1b1c2e"
    pen.fill_ellipse(0, 0, 90, "#7fd0d8")
    pen.fill_symmetric("M0,-54 C32,-54 45,-34 45,-4 L46,38 L0,38", hair)
    draw_torso(pen, RED)
    draw_neck(pen, FAIR, 62, 15)
    draw_head(pen, FAIR, "round")
    pen.fill_symmetric("M0,-54 C30,-54 44,-34 43,-4 L42,36 L34,36 L32,-14 L0,-16", hair)
    pen.stroke_path("M20,-30 L33,-22", GOLD, 4)
    draw_eyes(pen, lashes=True)
    draw_nose(pen, FAIR)
    draw_smile(pen)


def draw_bram(pen: Pen) -> None:
    pen.fill_ellipse(0, 0, 90, "#c9d97a")
    draw_torso(pen, WINE)
    draw_neck(pen, FAIR, 56, 12)
    draw_head(pen, FAIR, "sharp", 0.3)
    draw_mirrored_dots(pen, [(0, -44), (15, -42), (28, -33), (35, -19)], 13, COPPER)
    draw_mirrored_dots(pen, [(17, 13), (23, 11), (22, 17)], 1.3, COPPER)
    draw_eyes(pen)
    draw_eyebrows(pen, COPPER, 3.4)
    draw_nose(pen, FAIR)
    draw_grin(pen)


def draw_cora(pen: Pen) -> None:
    hair = "#e6b84c"
    pen.fill_ellipse(0, 0, 90, "#3f6fb5")
    draw_torso(pen, WHITE)
    draw_neck(pen, TAN, 64, 17)
    draw_mirrored_dots(pen, [(38, 8), (39, 21), (38, 34), (36, 46), (34, 57)], 8.5, hair)
    draw_head(pen, TAN)
    pen.fill_symmetric("M0,-52 C28,-52 44,-34 41,2 L35,4 C32,-16 14,-20 0,-35", hair)
    draw_mirrored_dots(pen, [(35, 52)], 5, RED)
    draw_eyes(pen, lashes=True)
    draw_eyebrows(pen, BROWN, 2.4)
    draw_nose(pen, TAN)
    draw_lips(pen)


PORTRAIT_PAINTERS = {
    painter.__name__.removeprefix("draw_"): painter
    for painter in (draw_maya, draw_walt, draw_rosa, draw_theo, draw_june, draw_omar, draw_suki, draw_bram, draw_cora)
}
