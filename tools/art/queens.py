"""Illustrations for the four queens."""

from render.palette import (
    BLUSH,
    BRASS,
    BROWN,
    COPPER,
    GOLD,
    INK,
    LEAF,
    PAPER,
    PINE,
    PLUM,
    RED,
    WHITE,
    WINE,
    blend_colours,
)
from tools.art.faces import (
    FAIR,
    PALE,
    UMBER,
    darken_colour,
    draw_eyebrows,
    draw_eyes,
    draw_head,
    draw_lips,
    draw_mirrored_dots,
    draw_neck,
    draw_nose,
    draw_rose,
    draw_torso,
)
from tools.art.hands import draw_arm, draw_cupped_hand, draw_gripping_hand, draw_open_palm, draw_pointing_hand
from tools.art.pen import Pen, draw_suit_symbol


def draw_villain_queen(pen: Pen) -> None:
    for side in pen.get_mirror_pair():
        side.fill_path("M0,80 L40,70 Q44,40 66,22 Q52,14 62,-12 Q44,-6 34,-22 L0,0", INK)
        side.fill_path("M0,74 L35,64 Q40,38 57,23 Q46,14 53,-3 Q42,-2 34,-12 L0,0", "#8552a3")
    draw_torso(pen, INK)
    pen.fill_symmetric("M0,52 L28,58 L14,160 L0,160", PLUM)
    pen.fill_symmetric("M0,50 L12,50 L26,60 Q14,84 0,102", PALE)
    draw_neck(pen, PALE)
    pen.stroke_path("M-28,60 Q-14,86 0,104 Q14,86 28,60", GOLD, 2.6)
    pen.stroke_path("M-11,55 Q0,61 11,55", INK, 4)
    draw_suit_symbol(pen, "S", 0, 71, 16)
    pen.fill_ellipse(0, 120, 5, RED, 8)
    draw_arm(pen, "M-52,92 Q-52,140 -70,102", blend_colours(INK, PLUM, 0.45), 20)
    draw_suit_symbol(pen, "H", -78, 58, 44, "#e5344a")
    pen.stroke_path("M-78,48 L-83,57 -74,63 -79,76", INK, 2.4)
    draw_cupped_hand(pen.transform(-71, 96, 1.05), PALE, GOLD)
    draw_arm(pen, "M58,92 Q66,140 38,104", blend_colours(INK, PLUM, 0.45), 20)
    draw_open_palm(pen.transform(35, 99, 0.9, -30), PALE, GOLD, 0.8, RED)
    pen = pen.transform(angle=-3)
    pen.fill_symmetric("M0,-50 C20,-64 48,-54 46,-24 C44,-4 40,8 30,20 L0,20", INK)
    draw_head(pen, PALE, "sharp", 0.13)
    pen.fill_symmetric("M0,-50 L32,-46 L40,-10 L35,8 C34,-16 28,-32 17,-32 Q6,-31 0,-19", INK)
    pen.stroke_path("M-9,-35 C-22,-50 -42,-38 -39,-10", WHITE, 5, taper=True)
    for side in pen.get_mirror_pair():
        side.fill_path("M7,1 Q12,-10 28,-8 L27,-3", "#a377bd")
        side.transform(35, 20).fill_symmetric("M0,-8 Q8,6 0,8", GOLD)
    draw_eyes(pen, "sly")
    pen.stroke_path("M-6,-7 Q-18,-15 -28,-14", INK, 3, taper=True)
    pen.stroke_path("M6,-9 C12,-14 18,-26 28,-16", INK, 3, taper=True)
    draw_nose(pen, PALE)
    draw_lips(pen.transform(1, 1, 1.05), blend_colours(RED, WINE, 0.35), angle=-11)
    pen.fill_ellipse(19, 18, 1.4, INK)
    pen.fill_symmetric("M0,-84 Q4,-62 11,-60 L21,-86 Q20,-62 26,-58 L44,-78 L29,-44 Q14,-51 0,-46", GOLD)
    draw_suit_symbol(pen, "S", 0, -86, 25, GOLD)
    pen.fill_ellipse(0, -56, 3.5, RED, 5)


def draw_diva_queen(pen: Pen) -> None:
    head_pen = pen.transform(angle=-13)
    hair = "#a83a22"
    draw_mirrored_dots(head_pen, [(14, -32), (28, -20), (34, 4), (36, 28), (32, 50)], 22, hair)
    for side in head_pen.get_mirror_pair():
        side.stroke_path("M46,-14 C56,2 40,12 50,30 Q54,44 44,56", blend_colours(hair, GOLD, 0.35), 3, taper=True)
    draw_torso(pen, FAIR)
    draw_neck(pen, FAIR)
    pen.fill_symmetric("M0,104 C10,84 34,82 48,92 L52,160 L0,160", RED)
    pen.fill_symmetric("M0,108 L20,160 L0,160", WINE)
    pen.stroke_path("M-46,92 C-32,82 -10,84 0,104 C10,84 32,82 46,92", GOLD, 3.5)
    draw_mirrored_dots(pen, [(62, 98)], 24, WINE)
    draw_mirrored_dots(pen, [(7, 66), (13, 62), (17, 56)], 3, WHITE)
    draw_suit_symbol(pen, "H", 0, 74, 14)
    draw_arm(pen, "M-56,104 Q-72,130 -82,84", FAIR, 15)
    draw_open_palm(pen.transform(-82, 80, angle=-14), FAIR, GOLD, nail_colour=RED)
    draw_arm(pen, "M66,132 L40,112", FAIR, 15)
    draw_open_palm(pen.transform(37, 110, 0.9, -54), FAIR, GOLD, 0.4, RED)
    for x, y in (-98, 34), (-72, 28):
        pen.fill_ellipse(x, y, 4.5, WINE, 3.5)
        pen.stroke_path(f"M{x + 3.6},{y} L{x + 3.6},{y - 15} {x + 10},{y - 11}", WINE, 1.8)
    draw_head(head_pen, FAIR, blush_fraction=0.3)
    head_pen.fill_symmetric("M0,-50 L30,-44 L40,-10 L36,6 C32,-14 12,-14 0,-33", hair)
    face = head_pen.transform(-4)
    draw_eyes(face, "shut", lashes=True)
    draw_eyebrows(face, hair, 2.2, "M8,-12 Q15,-14 22,-8")
    draw_nose(face, FAIR)
    face.fill_ellipse(0, 28, 8, RED, 9)
    face.fill_ellipse(0, 28, 5.2, blend_colours(WINE, INK, 0.5), 6.2)
    head_pen.fill_symmetric("M0,-70 Q6,-54 14,-54 L19,-66 Q22,-52 34,-58 L27,-38 Q12,-45 0,-44", GOLD)
    draw_suit_symbol(head_pen, "H", 0, -72, 22)
    draw_mirrored_dots(head_pen, [(19, -68), (34, -60)], 3.5, WHITE)
    draw_rose(head_pen.transform(39, -24, 1.05))


def draw_gardener_queen(pen: Pen) -> None:
    hair = "#1f1c30"
    pen.fill_ellipse(0, -64, 29, hair)
    pen.fill_symmetric("M0,-52 C34,-52 46,-26 42,8 L30,30 L0,30", hair)
    draw_torso(pen, LEAF)
    pen.fill_symmetric("M0,54 L22,54 L30,84 L24,160 L0,160", PAPER)
    for y in 96, 112, 128:
        pen.stroke_path(f"M-10,{y} L10,{y + 12}", PINE, 2)
        pen.stroke_path(f"M10,{y} L-10,{y + 12}", PINE, 2)
    draw_neck(pen, FAIR, 78, 21)
    draw_suit_symbol(pen, "C", 0, 65, 13, PINE)
    for side in pen.get_mirror_pair():
        for i in range(6):
            side.transform(35 + i * 1.2, 26 + i * 13, angle=25 if i % 2 else -25).fill_ellipse(
                0, 0, 9 - i * 0.5, hair, 10
            )
        side.stroke_path("M37,100 L46,100", GOLD, 5)
    draw_arm(pen, "M-30,134 L-54,98", LEAF, 20)
    pen.stroke_path("M-78,70 L-78,82", BROWN, 1.6)
    draw_pointing_hand(pen.transform(-58, 94, angle=-80), FAIR, WHITE)
    robin = pen.transform(-82, 60)
    robin.fill_path("M-26,8 L-12,-2 C-8,-28 18,-28 17,-6 C17,14 -2,20 -14,10 L-28,14", BROWN)
    robin.fill_path("M17,-9 C18,12 4,17 -5,14 Q0,-6 17,-9", COPPER)
    robin.fill_path("M15,-17 L24,-13 16,-10", BRASS)
    robin.fill_ellipse(8, -15, 2, WHITE)
    for x, y, colour in (18, 98, WHITE), (50, 96, WHITE), (34, 86, BLUSH):
        pen.stroke_path(f"M34,124 L{x},{y}", PINE, 2.4)
        for angle in range(0, 360, 60):
            pen.transform(x, y, angle=angle).fill_ellipse(0, -6.5, 3.8, colour, 5.2)
        pen.fill_ellipse(x, y, 3.8, GOLD)
    pen.transform(34, 114).fill_symmetric("M0,0 L20,0 20,8 17,8 13,34 0,34", COPPER)
    pen = pen.transform(angle=-11)
    draw_head(pen, FAIR, "round", 0.28)
    pen.fill_symmetric("M0,-50 L30,-44 L41,-10 L37,4 C32,-18 12,-20 0,-30", hair)
    pen.fill_symmetric("M0,-74 Q4,-56 12,-54 L21,-66 Q22,-52 36,-52 L30,-35 Q14,-44 0,-43", GOLD)
    draw_suit_symbol(pen, "C", 0, -78, 22, GOLD)
    for side in pen.get_mirror_pair():
        for angle in range(0, 360, 60):
            side.transform(36, -27, angle=angle).fill_ellipse(0, -6, 3.6, WHITE, 5)
        side.fill_ellipse(36, -27, 3.6, GOLD)
    face = pen.transform(-6)
    draw_eyes(face, "merry")
    draw_eyebrows(face, hair, 2, "M9,-10 Q15,-13 21,-9")
    draw_nose(face, FAIR)
    draw_lips(face, "#d9504f")


def draw_heiress_queen(pen: Pen) -> None:
    hair = "#261a22"
    for angle in range(0, 360, 24):
        pen.transform(0, -16, angle=angle).fill_ellipse(0, -41, 14, hair)
    pen.fill_ellipse(0, -16, 44, hair)
    draw_torso(pen, COPPER)
    pen.fill_symmetric("M0,46 L14,46 C26,55 40,55 51,62 C48,96 22,108 0,108", GOLD)
    for angle in range(-50, 51, 25):
        draw_suit_symbol(pen.transform(0, 50, angle=angle), "D", 0, 43, 16)
    draw_neck(pen, UMBER, 76, 26)
    pen.stroke_path("M-11,54 Q0,60 11,54", GOLD, 4)
    body = pen
    pen = pen.transform(angle=9)
    draw_head(pen, UMBER)
    pen.fill_symmetric("M0,-48 L30,-44 L38,-8 C32,-22 20,-29 0,-29", hair)
    for side in pen.get_mirror_pair():
        draw_suit_symbol(side, "D", 37, 25, 23, WHITE)
    for angle, size in (-42, 19), (42, 19), (-22, 25), (22, 25), (0, 36):
        draw_suit_symbol(pen.transform(0, 14, angle=angle), "D", 0, -56 - size / 2, size, GOLD)
    pen.stroke_path("M-35,-25 Q0,-56 35,-25", GOLD, 6)
    face = pen.transform(4)
    draw_eyes(face, lashes=True)
    draw_eyebrows(face, hair, 2.6, "M9,-12 Q17,-18 24,-12")
    draw_nose(face, darken_colour(UMBER, 0.4))
    draw_lips(face, blend_colours(RED, WINE, 0.5))
    draw_arm(body, "M-62,100 Q-74,150 -36,118", COPPER, 21)
    fan = body.transform(-42, 98, angle=-14)
    for rib, angle in enumerate(range(-63, 64, 14)):
        fan.transform(angle=angle).fill_symmetric("M0,0 L7.6,-58 Q5,-66 0,-66", RED if rib % 2 else WHITE)
        draw_suit_symbol(fan.transform(angle=angle), "D", 0, -52, 10, GOLD if rib % 2 else RED)
    draw_gripping_hand(fan.transform(0, 4), UMBER, GOLD)
