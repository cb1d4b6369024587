"""Illustrations for the four jacks."""

from render.palette import (
    BLUSH,
    BRASS,
    BROWN,
    COPPER,
    GOLD,
    INK,
    LEAF,
    MIST,
    NAVY,
    PAPER,
    PINE,
    PLUM,
    RED,
    STRAW,
    WHITE,
    WINE,
    blend_colours,
)
from tools.art.faces import (
    FAIR,
    PEACH,
    TAN,
    darken_colour,
    draw_eye,
    draw_eyebrows,
    draw_eyes,
    draw_grin,
    draw_head,
    draw_mirrored_dots,
    draw_neck,
    draw_nose,
    draw_smile,
    draw_torso,
)
from tools.art.hands import draw_arm, draw_cupped_hand, draw_gripping_hand, draw_open_palm, draw_pointing_hand
from tools.art.pen import Pen, draw_sparkle, draw_suit_symbol


def draw_spy_jack(pen: Pen) -> None:
    draw_torso(pen, PLUM)
    pen.fill_path("M-30,56 C0,100 20,120 24,160 L90,160 70,90 40,56", INK)
    pen.fill_symmetric("M0,20 L50,14 Q44,48 30,60 L0,70", WINE)
    pen.fill_symmetric("M0,40 L15,40 L12,62 0,72", WHITE)
    for side in pen.get_mirror_pair():
        side.fill_path("M0,74 Q14,44 52,13 Q48,46 36,62", blend_colours(PLUM, INK, 0.3))
    pen.fill_ellipse(0, 73, 6, GOLD)
    key = pen.transform(-80, 46, angle=12)
    key.stroke_ellipse(0, -12, 10, BRASS, 5)
    key.stroke_path("M0,0 L0,56", BRASS, 5.5)
    key.fill_path("M0,56 L-16,56 -16,50 -10,50 -10,45 -16,45 -16,38 0,38", BRASS)
    key.stroke_path("M-5,6 L5,6", BRASS, 4)
    draw_sparkle(key, 18, -18, 7, WHITE)
    pen.fill_path("M-68,84 Q-84,86 -92,70 Q-104,110 -96,160 L-40,160 -50,80", blend_colours(PLUM, INK, 0.45))
    body = pen
    pen = pen.transform(-3, 2, angle=8)
    pen.fill_symmetric("M0,-40 L36,-34 L41,6 L0,10", INK)
    draw_head(pen, PEACH, "sharp")
    pen.fill_symmetric("M0,-7 Q18,-16 37,-11 C36,12 16,16 0,6", INK)
    draw_eyes(pen, "sly")
    pen.stroke_path("M-4,15 Q0,18 4,15", darken_colour(PEACH, 0.42), 2.2, taper=True)
    draw_eyebrows(pen, INK, 2.6, "M2,22 Q9,24 16,19")
    draw_smile(pen, "M-6,30 Q3,34 9,28")
    hat = pen.transform(0, -30, angle=-9)
    hat.fill_path("M14,-20 C24,-56 46,-60 58,-48 C44,-46 44,-26 14,-14", WHITE)
    hat.fill_symmetric("M0,-42 Q14,-48 25,-42 L32,0 L0,0", INK)
    hat.fill_symmetric("M0,-17 L30,-19 L32,-4 L0,-4", RED)
    hat.fill_ellipse(0, 0, 56, INK, 9)
    draw_arm(body, "M40,132 L-8,68", blend_colours(PLUM, MIST, 0.14), 21)
    draw_pointing_hand(body.transform(-13, 62, angle=2), WHITE, RED)


def draw_herald_jack(pen: Pen) -> None:
    hair = "#dd9f38"
    draw_torso(pen, WHITE)
    pen.fill_symmetric("M0,48 L16,48 L46,59 L42,160 L0,160", RED)
    for side in pen.get_mirror_pair():
        side.stroke_path("M46,61 L42,160", GOLD, 5)
        side.stroke_path("M60,80 L66,160", RED, 5)
    draw_suit_symbol(pen, "H", 8, 104, 36, GOLD)
    pen.fill_symmetric("M0,-44 C34,-48 44,-20 44,6 C50,22 42,34 26,32 L0,30", hair)
    draw_neck(pen, PEACH)
    draw_mirrored_dots(pen, [(0, 56), (12, 54), (22, 49)], 8, WHITE)
    draw_head(pen, PEACH, "round", 0.38)
    pen.fill_symmetric("M0,-46 L30,-42 L39,-6 L30,-19 Q14,-23 0,-22", hair)
    face = pen.transform(-8)
    draw_eyes(face, "merry")
    draw_eyebrows(face, BROWN, 2.4, "M9,-13 Q16,-17 22,-12")
    draw_nose(face, PEACH)
    pen.fill_path("M10,-50 C8,-84 36,-100 58,-92 C50,-84 56,-80 46,-72 C48,-62 30,-56 10,-50", WHITE)
    pen.stroke_path("M14,-54 Q26,-82 48,-89", BLUSH, 1.8, taper=True)
    pen.fill_path("M-36,-28 C-64,-36 -44,-66 -4,-66 C30,-66 54,-48 36,-30", RED)
    pen.stroke_path("M-35,-28 Q0,-40 35,-31", WINE, 9)
    pen.fill_ellipse(20, -36, 6, GOLD)
    pen.stroke_path("M8,17 Q17,25 9,34", darken_colour(PEACH, 0.35), 2, taper=True)
    pen.fill_ellipse(-10, 26, 5.5, RED)
    draw_arm(pen, "M56,84 Q44,126 -22,70", WHITE, 20)
    banner = pen.transform(-62, 46)
    banner.fill_path("M-20,7 L20,-7 20,54 0,68 -20,54", NAVY)
    banner.stroke_path("M-20,7 L-20,54 0,68 20,54 20,-7", GOLD, 2.6)
    draw_suit_symbol(banner, "H", 0, 32, 26, WHITE)
    horn = pen.transform(-10, 26, angle=-111)
    horn.fill_symmetric("M0,0 L4.5,0 L2.6,-6 L4,-58 C5,-76 12,-86 22,-92 L0,-92", GOLD)
    horn.fill_path("M0,0 L-4.5,0 L-2.6,-6 L-4,-58 C-5,-76 -12,-86 -22,-92 L0,-92", blend_colours(GOLD, BRASS, 0.7))
    horn.fill_ellipse(0, -92, 22, GOLD, 6.5)
    horn.fill_ellipse(0, -92, 17, blend_colours(BRASS, BROWN, 0.5), 4)
    draw_gripping_hand(horn.transform(0, -33).to_mirrored(), PEACH, RED)


def draw_archer_jack(pen: Pen) -> None:
    draw_torso(pen, BROWN)
    pen.stroke_path("M50,72 L-30,160", BRASS, 10)
    pen.fill_symmetric("M0,45 L14,45 C28,56 46,54 60,69 L47,88 35,80 24,98 12,88 0,104", PINE)
    draw_neck(pen, TAN, 68, 14)
    body = pen
    pen = pen.transform(angle=-4)
    draw_mirrored_dots(pen, [(34, -16), (39, -5), (33, 18)], 10, BROWN)
    draw_head(pen, TAN)
    pen.fill_path("M-37,-4 L-36,-34 36,-34 37,-4 Q30,-12 28,-22 Q14,-14 8,-22 Q-8,-14 -14,-22 Q-28,-20 -37,-4", BROWN)
    pen.fill_path("M20,-44 C18,-72 36,-92 56,-96 C58,-72 42,-52 20,-44", RED)
    pen.stroke_path("M22,-46 Q36,-72 51,-89", WINE, 1.8)
    pen.fill_path("M-40,-30 C-26,-54 -6,-76 12,-78 C28,-66 36,-48 40,-28", LEAF)
    pen.fill_path("M-54,-24 C-20,-34 14,-40 44,-54 L44,-22 Q0,-34 -54,-24", PINE)
    draw_suit_symbol(pen, "C", 30, -37, 14, GOLD)
    face = pen.transform(-7)
    draw_eye(face.to_mirrored())
    draw_eye(face, "merry")
    draw_eyebrows(face, BROWN, 3, "M9,-11 Q16,-14 22,-10")
    draw_mirrored_dots(face, [(17, 13), (23, 12), (21, 17)], 1, darken_colour(TAN, 0.55))
    draw_nose(face, TAN)
    draw_smile(face, "M-8,27 Q4,33 12,23")
    draw_arm(body, "M-48,80 L-70,86", LEAF, 21)
    body.stroke_path("M-58,10 L12,66 -58,136", PAPER, 1.4)
    body.stroke_path("M-58,10 C-98,30 -98,112 -58,136", blend_colours(BROWN, COPPER, 0.6), 8, taper=True)
    body.stroke_path("M14,66 L-98,60", STRAW, 3)
    body.transform(-110, 59.4, angle=-87).fill_symmetric("M0,0 L6,16 0,13", INK)
    body.transform(-16, 64.5, angle=-87).fill_symmetric("M0,0 L7,7 7,22 0,16", RED)
    draw_gripping_hand(body.transform(-87, 76, 0.95, -40), TAN, BRASS)
    draw_arm(body, "M74,96 L36,76", LEAF, 21)
    draw_gripping_hand(body.transform(14, 68, 0.95, -30), TAN, BRASS)


def draw_jester_jack(pen: Pen) -> None:
    with pen.open_clip_layer() as clip:
        draw_torso(pen, NAVY)
        clip()
        for row in range(3):
            for column in range(-3, 4):
                pen.transform(column * 26, 66 + row * 38).fill_symmetric("M0,-19 L13,0 0,19", RED)
    pen.fill_ellipse(0, 46, 20, WHITE, 14)
    for angle in -58, 58, -29, 29, 0:
        point = pen.transform(0, 40, angle=angle)
        point.fill_symmetric("M0,8 L13,20 L0,50", WHITE)
        point.fill_ellipse(0, 51, 4.5, GOLD)
    for x, y, colour in (-88, 62, RED), (-72, 26, NAVY), (46, 50, PINE):
        pen.fill_ellipse(x, y, 11.5, colour)
        draw_suit_symbol(pen, "D", x, y, 14, GOLD)
    pen.stroke_path("M-101,46 Q-100,30 -91,20", WHITE, 2.6, taper=True)
    draw_arm(pen, "M-52,92 Q-56,140 -74,110", RED, 21)
    draw_cupped_hand(pen.transform(-76, 105, angle=-8), FAIR, WHITE)
    draw_arm(pen, "M64,150 L40,116", NAVY, 21)
    draw_open_palm(pen.transform(38, 110, angle=-6).to_mirrored(), FAIR, WHITE)
    pen = pen.transform(-4, 0, angle=-14)
    draw_mirrored_dots(pen, [(35, -14), (39, -6)], 8, COPPER)
    draw_head(pen, FAIR, "sharp", 0.3)
    for side, colour, expression in zip(pen.get_mirror_pair(), (NAVY, RED), ("merry", "open"), strict=True):
        side.fill_path("M0,-28 L0,-54 C8,-92 50,-94 50,-52 C42,-66 30,-58 36,-24", colour)
        side.fill_ellipse(49, -47, 6, BRASS)
        draw_eye(side, expression)
    pen.stroke_path("M-35,-23 L-17,-31 0,-25 17,-31 35,-23", GOLD, 7)
    draw_eyebrows(pen, COPPER)
    draw_suit_symbol(pen, "D", -17, 15, 13)
    draw_nose(pen, FAIR)
    draw_grin(pen.transform(angle=-5), 23, 1.15)
