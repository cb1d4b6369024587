"""Illustrations for the four kings."""

from render.palette import (
    BRASS,
    BROWN,
    COPPER,
    GOLD,
    INK,
    LEAF,
    MIST,
    NAVY,
    PINE,
    RED,
    SILVER,
    WHITE,
    WINE,
    blend_colours,
)
from tools.art.faces import (
    FAIR,
    PEACH,
    TAN,
    darken_colour,
    draw_crown,
    draw_eye,
    draw_eyebrows,
    draw_eyes,
    draw_grin,
    draw_head,
    draw_mirrored_dots,
    draw_moustache,
    draw_neck,
    draw_nose,
    draw_smile,
    draw_torso,
)
from tools.art.hands import draw_arm, draw_cupped_hand, draw_gripping_hand, draw_open_palm
from tools.art.pen import Pen, draw_sparkle, draw_suit_symbol


def draw_general_king(pen: Pen) -> None:
    draw_torso(pen, NAVY)
    pen.stroke_path("M46,72 L-34,160", RED, 17)
    for side in pen.get_mirror_pair():
        for x in range(44, 70, 6):
            side.stroke_path(f"M{x},72 L{x + 2},{86 + x / 12}", BRASS, 4)
        side.stroke_path("M38,63 Q54,64 67,76", GOLD, 11)
    draw_suit_symbol(pen, "S", 36, 118, 20, GOLD)
    draw_arm(pen, "M-50,96 Q-48,146 -64,120", NAVY)
    sword = pen.transform(-76, 104, angle=-5)
    sword.fill_symmetric("M0,-92 L7,-78 L7,-18 L0,-18", WHITE)
    sword.fill_path("M0,-92 L7,-78 L7,-18 L0,-18", blend_colours(MIST, NAVY, 0.35))
    sword.stroke_path("M0,-18 L0,16", BROWN, 6)
    sword.fill_ellipse(0, 18, 5, GOLD)
    sword.stroke_path("M-19,-22 Q0,-15 19,-22", BRASS, 6)
    draw_gripping_hand(sword, WHITE, GOLD)
    pen.fill_symmetric("M0,-44 L34,-40 C44,-20 42,20 50,40 Q30,50 0,40", blend_colours(SILVER, NAVY, 0.35))
    draw_head(pen, PEACH, "square", 0.14)
    pen.fill_symmetric("M0,22 C16,16 30,26 35,8 C42,44 16,74 0,100", SILVER)
    pen.fill_path("M0,22 C16,16 30,26 35,8 C42,44 16,74 0,100", blend_colours(SILVER, NAVY, 0.14))
    draw_smile(pen, "M-6,32 Q0,29 6,32")
    for side in pen.get_mirror_pair():
        side.fill_path("M0,16 C14,12 26,24 26,46 C18,32 8,28 0,24", WHITE)
    draw_nose(pen, PEACH, broad=True)
    draw_eye(pen.get_mirror_pair()[1])
    pen.stroke_path("M-22,-30 Q8,-8 35,-2", INK, 2.2)
    pen.transform(16, 0).fill_symmetric("M0,-7 L10,-6 C10,6 5,10 0,10", INK)
    draw_eyebrows(pen, WHITE, 6.5, "M7,-9 Q16,-13 27,-15")
    draw_crown(
        pen, "M0,-68 L8,-68 8,-54 16,-54 16,-66 27,-66 27,-53 33,-53 34,-64 41,-64 35,-32 0,-34", jewel_colour=NAVY
    )
    draw_suit_symbol(pen, "S", 0, -78, 26)
    draw_arm(pen, "M62,78 Q88,44 56,8", NAVY, 21)
    draw_open_palm(pen.transform(52, 3, 0.95, -46).to_mirrored(), WHITE, GOLD, 0)


def draw_host_king(pen: Pen) -> None:
    draw_torso(pen, RED)
    pen.fill_rounded_box(-15, 70, 15, 160, 0, GOLD)
    for y in 112, 132:
        draw_suit_symbol(pen, "H", 0, y, 15)
    pen.fill_symmetric("M0,48 L26,46 C50,52 68,62 72,86 C50,104 20,100 0,92", WHITE)
    for side in pen.get_mirror_pair():
        for x, y in (56, 78), (41, 66), (38, 87):
            side.transform(x, y).fill_symmetric("M0,-5 Q4,3 0,5", INK)
    draw_arm(pen, "M-46,92 Q-52,124 -62,92", RED)
    cup = pen.transform(-80, 42, 1.1, -12)
    cup.fill_symmetric("M0,-16 L19,-16 C19,6 12,14 3,17 L3,44 L13,50 L0,50", GOLD)
    cup.fill_ellipse(0, -16, 19, BRASS, 5)
    cup.fill_ellipse(0, -15.5, 15.5, WINE, 3)
    draw_mirrored_dots(cup, [(5, -24), (13, -28)], 2.4, WINE)
    draw_suit_symbol(cup, "H", 0, 1, 14)
    draw_gripping_hand(cup.transform(0, 32, 0.92), FAIR, WHITE)
    draw_arm(pen, "M76,128 L44,122", RED)
    draw_open_palm(pen.transform(36, 121, angle=-82), FAIR, WHITE, 0.6)
    pen = pen.transform(2, 0, angle=10)
    draw_mirrored_dots(pen, [(36, -18), (41, -4)], 11, SILVER)
    draw_head(pen, FAIR, "round", 0.32)
    draw_mirrored_dots(pen, [(37, 22), (34, 39), (23, 54), (9, 63)], 14.5, blend_colours(SILVER, MIST, 0.6))
    draw_mirrored_dots(pen, [(31, 33), (23, 45), (10, 54), (8, 36)], 13, SILVER)
    face = pen.transform(-3)
    draw_grin(face, 27, 1.1)
    draw_moustache(face.transform(scale=1.08), WHITE)
    draw_nose(face, FAIR, broad=True)
    draw_eyes(face, "merry")
    draw_eyebrows(face, WHITE, 6)
    pen.fill_symmetric("M0,-80 C26,-82 42,-66 32,-36 L0,-36", RED)
    draw_crown(pen, "M0,-70 Q6,-50 15,-50 Q22,-52 24,-64 Q28,-50 43,-62 L35,-32 L0,-34", jewel_colour=WHITE)
    draw_suit_symbol(pen, "H", 0, -86, 18, GOLD)


def draw_forester_king(pen: Pen) -> None:
    draw_torso(pen, PINE)
    draw_mirrored_dots(pen, [(30, 58), (46, 66), (59, 78), (44, 84), (28, 80)], 15, BROWN)
    axe = pen.transform(-44, 104, angle=-24)
    axe.stroke_path("M0,-80 L0,44", blend_colours(BROWN, COPPER, 0.5), 8)
    axe.fill_path(
        "M7,-74 L-8,-74 Q-20,-76 -28,-86 Q-42,-62 -28,-38 Q-20,-52 -8,-54 L7,-54", blend_colours(SILVER, NAVY, 0.4)
    )
    axe.stroke_path("M-28,-85 Q-41,-62 -28,-39", WHITE, 4.5, taper=True)
    draw_suit_symbol(axe, "C", -13, -64, 13)
    draw_arm(pen, "M20,150 L-22,116", LEAF)
    draw_gripping_hand(axe.transform(0, -2, 1.15), PEACH, BROWN)
    pen = pen.transform(angle=5)
    pen.fill_symmetric("M0,-44 L34,-40 C46,-20 44,10 48,34 Q40,50 0,50", darken_colour(COPPER, 0.35))
    draw_head(pen, PEACH, "square", 0.28)
    pen.fill_symmetric("M0,22 C16,16 30,26 35,6 C50,40 40,70 24,84 L18,76 Q12,94 0,104", COPPER)
    for side in pen.get_mirror_pair():
        side.stroke_path("M30,40 Q30,58 22,68", darken_colour(COPPER, 0.4), 2.4, taper=True)
        side.stroke_path("M12,50 Q13,68 7,82", darken_colour(COPPER, 0.4), 2.4, taper=True)
        for antler_path in "M22,-40 C40,-56 48,-72 40,-94", "M38,-60 Q52,-62 55,-76", "M42,-74 Q30,-78 27,-90":
            side.stroke_path(antler_path, BROWN, 5.5)
    face = pen.transform(4)
    draw_grin(face, 28, 0.8)
    draw_moustache(face.transform(0, -2, 1.15), blend_colours(COPPER, GOLD, 0.3))
    draw_nose(face, PEACH, broad=True)
    draw_eyes(face)
    draw_eyebrows(face, COPPER, 6.5)
    draw_crown(pen, "M0,-66 L10,-48 L19,-60 L26,-46 L38,-56 L35,-32 L0,-34", jewel_colour=PINE)
    draw_suit_symbol(pen, "C", 0, -68, 22, PINE)


def draw_banker_king(pen: Pen) -> None:
    draw_torso(pen, NAVY)
    pen.fill_symmetric("M0,50 L24,52 L14,160 L0,160", RED)
    for side in pen.get_mirror_pair():
        side.stroke_path("M28,56 Q24,110 20,160", WHITE, 13)
    draw_mirrored_dots(pen, [(52, 72), (44, 84), (33, 94), (21, 101), (10, 105)], 4.5, GOLD)
    draw_suit_symbol(pen, "D", 0, 118, 30, GOLD)
    draw_neck(pen, TAN, 62)
    draw_arm(pen, "M-52,92 Q-58,142 -72,112", NAVY)
    for coin_index, x in enumerate((-80, -78, -81, -79, -82)):
        pen.fill_rounded_box(x - 15, 84 - coin_index * 7, x + 15, 91 - coin_index * 7, 3, BRASS)
        pen.fill_rounded_box(x - 14, 84 - coin_index * 7, x + 14, 88.5 - coin_index * 7, 2, GOLD)
    draw_cupped_hand(pen.transform(-73, 106, 1.1), TAN, WHITE)
    pen.fill_ellipse(-80, 32, 16, BRASS)
    pen.fill_ellipse(-80, 32, 13, GOLD)
    draw_suit_symbol(pen, "D", -80, 32, 17)
    draw_sparkle(pen, -59, 22, 8, WHITE)
    draw_arm(pen, "M70,140 L46,110", NAVY)
    draw_gripping_hand(pen.transform(27, 88), TAN, WHITE)
    pen = pen.transform(angle=-7)
    pen.fill_symmetric("M0,-44 L34,-40 Q46,-16 38,4 L0,0", INK)
    draw_head(pen, TAN, "square")
    face = pen.transform(-3)
    face.fill_symmetric("M0,35 Q7,35 11,33 Q12,50 0,62", INK)
    draw_smile(face, "M-6,28 Q1,32 7,27")
    for side in face.get_mirror_pair():
        side.fill_path("M0,17 C10,12 16,24 26,19 Q31,16 29,10 C39,18 30,29 18,28 Q6,27 0,22", INK)
    draw_nose(face, TAN)
    face.fill_ellipse(15, 1, 11, blend_colours(TAN, WHITE, 0.55))
    face.stroke_ellipse(15, 1, 11, GOLD, 2.8)
    face.stroke_path("M25,6 C44,24 44,46 32,60", GOLD, 1.4)
    draw_eyes(face)
    face.stroke_path("M-8,-9 Q-16,-12 -24,-9", INK, 4.2, taper=True)
    face.stroke_path("M8,-16 Q16,-23 25,-16", INK, 4.2, taper=True)
    draw_crown(pen, "M0,-96 L13,-64 L23,-82 L29,-58 L42,-70 L35,-32 L0,-34", GOLD, BRASS, WHITE)
    draw_suit_symbol(pen, "D", 0, -58, 26)
