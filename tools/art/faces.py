"""Facial features and body parts shared by all figures. The origin is between the eyes."""

from render.palette import BRASS, BROWN, GOLD, INK, LEAF, RED, WHITE, WINE, blend_colours
from tools.art.pen import Pen

FAIR, PEACH, TAN, UMBER, PALE = "#f9d7bb", "#f2bf98", "#d99c6c", "#a86a45", "#f3e9ec"

HEAD_HALF_PATHS = {
    "oval": "M0,-44 C22,-44 35,-30 35,-6 C35,24 19,42 0,42",
    "round": "M0,-44 C24,-44 37,-28 37,-2 C37,27 21,41 0,41",
    "sharp": "M0,-44 C22,-44 34,-30 34,-6 C34,18 15,39 0,46",
    "square": "M0,-44 C24,-44 35,-32 35,-8 L35,10 C35,32 18,43 0,43",
}
TORSO_HALF_PATH = "M0,46 L13,46 C28,58 60,56 70,88 L84,160 L0,160"


def darken_colour(colour: str, fraction: float = 0.16) -> str:
    return blend_colours(colour, WINE, fraction)


def draw_torso(pen: Pen, colour: str) -> None:
    with pen.open_clip_layer() as clip:
        pen.fill_symmetric(TORSO_HALF_PATH, colour)
        clip()
        pen.fill_path("M44,50 C54,90 50,130 52,160 L100,160 100,50", blend_colours(colour, INK, 0.2))


def draw_neck(pen: Pen, skin: str, neckline: float = 62, width: float = 16) -> None:
    pen.fill_symmetric(
        f"M0,30 L12,30 L12,42 Q13,48 {width},{42 + width / 2} Q{width * 0.8},{neckline} 0,{neckline}", skin
    )
    pen.fill_path("M-12,30 L12,30 L12,44 Q0,53 -12,42", darken_colour(skin, 0.22))


def draw_head(pen: Pen, skin: str, jaw: str = "oval", blush_fraction: float = 0.2) -> None:
    for side in pen.get_mirror_pair():
        side.fill_ellipse(35, 5, 6, darken_colour(skin, 0.12), 8)
    with pen.open_clip_layer() as clip:
        pen.fill_symmetric(HEAD_HALF_PATHS[jaw], skin)
        clip()
        pen.fill_path("M20,-46 C34,-14 32,26 2,47 L50,47 50,-46", darken_colour(skin, 0.11))
        for side in pen.get_mirror_pair():
            side.fill_ellipse(21, 15, 7.5, blend_colours(skin, "#ee4a55", blush_fraction), 6.5)


def draw_nose(pen: Pen, skin: str, broad: bool = False) -> None:
    if broad:
        pen.fill_ellipse(0, 11, 7, blend_colours(skin, RED, 0.27), 6.5)
    else:
        pen.stroke_path(
            "M-1,3 Q-3,9 -5,13 Q-3,17 2,15.5", blend_colours(darken_colour(skin, 0.25), BROWN, 0.28), 2.3, taper=True
        )


def draw_eye(side: Pen, expression: str = "open", lashes: bool = False) -> None:
    if expression == "open":
        side.fill_ellipse(15, 1, 3.7, INK, 4.8)
        side.fill_ellipse(15 + (1.2 if side.is_mirrored else -1.2), -0.8, 1.25, WHITE)
        if lashes:
            side.stroke_path("M12,-2.5 Q16,-5 18.5,-1.5 Q21,-1 23,-3", INK, 2, taper=True)
    elif expression == "merry":
        side.stroke_path("M9,3 Q15,-6 22,3", INK, 3.4, taper=True)
    elif expression == "shut":
        side.stroke_path("M8,0 Q15,7 23,-1", INK, 3.2, taper=True)
        for lash in ("M20,2 L23,5", "M16,3.5 L17.5,7") if lashes else ():
            side.stroke_path(lash, INK, 1.4)
    elif expression == "sly":
        with side.open_clip_layer() as clip:
            side.fill_path("M7,2 Q15,-3 26,-3 C23,8 12,8 7,2", WHITE)
            clip()
            side.fill_ellipse(19 if side.is_mirrored else 13.5, 0.5, 4.4, INK)
        side.stroke_path("M6.5,2 Q15,-3.5 28,-4", INK, 3.2, taper=True)


def draw_eyes(pen: Pen, expression: str = "open", lashes: bool = False) -> None:
    for side in pen.get_mirror_pair():
        draw_eye(side, expression, lashes)


def draw_eyebrows(pen: Pen, colour: str, width: float = 2.8, path: str = "M9,-12 Q16,-16 23,-11") -> None:
    for side in pen.get_mirror_pair():
        side.stroke_path(path, colour, width, taper=True)


def draw_smile(pen: Pen, path: str = "M-9,25 Q0,33 9,25") -> None:
    pen.stroke_path(path, blend_colours(WINE, INK, 0.25), 2.8, taper=True)


def draw_grin(pen: Pen, y: float = 23, scale: float = 1) -> None:
    pen = pen.transform(0, y, scale)
    with pen.open_clip_layer() as clip:
        pen.fill_symmetric("M0,1 Q6,1 11,-1 C10,8 5,11 0,11", blend_colours(WINE, INK, 0.25))
        clip()
        pen.fill_ellipse(0, 12, 6, "#e8686c", 4.5)
        pen.fill_symmetric("M0,-2 L12,-2 Q8,4.5 0,4.5", WHITE)


def draw_lips(pen: Pen, colour: str = RED, angle: float = 0) -> None:
    pen = pen.transform(0, 26, angle=angle)
    pen.fill_symmetric("M0,-1.5 Q3,-4.5 5.5,-2.4 Q8,-1.4 10.5,-2 C7,4.5 4,6 0,6", colour)
    pen.stroke_path("M-10.5,-2 Q0,3.4 10.5,-2", blend_colours(colour, INK, 0.5), 1.3, taper=True)


def draw_moustache(pen: Pen, colour: str) -> None:
    for side in pen.get_mirror_pair():
        side.fill_path("M0,16 C8,11 17,20 27,17 C25,29 7,30 0,22", colour)


def draw_mirrored_dots(pen: Pen, points: list[tuple[float, float]], radius: float, colour: str) -> None:
    """Draw a dot of `radius` at each of `points` and at its reflection in the vertical axis."""
    for side in pen.get_mirror_pair():
        for x, y in points:
            side.fill_ellipse(x, y, radius, colour)


def draw_rose(pen: Pen, colour: str = RED) -> None:
    pen.fill_path("M4,4 Q20,2 22,18 Q6,20 4,4", LEAF)
    for angle in range(0, 360, 72):
        pen.transform(angle=angle).fill_ellipse(0, -7, 7.5, colour)
    pen.stroke_path("M0,0 C4,-3 5,4 0,4.5 C-8,4 -7,-7 1,-7 Q8,-6 9,1", blend_colours(colour, INK, 0.4), 1.6)


def draw_crown(pen: Pen, half_path: str, colour: str = GOLD, band_colour: str = BRASS, jewel_colour: str = RED) -> None:
    with pen.open_clip_layer() as clip:
        pen.fill_symmetric(half_path, colour)
        clip()
        pen.fill_path("M0,-120 L70,-120 70,0 0,0", blend_colours(colour, band_colour, 0.35))
    pen.stroke_path("M-33,-31 Q0,-39 33,-31", band_colour, 9)
    draw_mirrored_dots(pen, [(0, -35), (14, -34.3), (27, -32.2)], 2.5, jewel_colour)
