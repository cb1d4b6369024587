"""Arms and hands. Unless documented otherwise, a hand has its wrist at the origin and points up."""

from render.palette import BROWN, INK, blend_colours
from tools.art.faces import darken_colour
from tools.art.pen import Pen


def draw_arm(pen: Pen, path: str, sleeve_colour: str, width: float = 24) -> None:
    pen.stroke_path(path, blend_colours(sleeve_colour, INK, 0.35), width + 2.5)
    pen.stroke_path(path, sleeve_colour, width)


def _compute_outline_colour(skin: str) -> str:
    return blend_colours(darken_colour(skin, 0.25), BROWN, 0.25)


def _draw_palm_and_fingers(pen: Pen, skin: str, palm_path: str, finger_paths: list[str], width: float = 5.2) -> None:
    """Draw `palm_path` and `finger_paths` in the colour `skin`, with one shared outline."""
    pen.stroke_path(palm_path, _compute_outline_colour(skin), 1.6)
    for finger in finger_paths:
        pen.stroke_path(finger, _compute_outline_colour(skin), width + 1.6)
        pen.stroke_path(finger, skin, width)
    pen.fill_path(palm_path, skin)


def _draw_cuff(pen: Pen, colour: str) -> None:
    pen.fill_rounded_box(-12, -1, 12, 8, 3.5, colour)


def draw_gripping_hand(pen: Pen, skin: str, cuff_colour: str) -> None:
    """Draw a hand closed around a vertical object at the origin. The wrist is at (14, 15)."""
    _draw_palm_and_fingers(pen, skin, "M0,-11 C10,-14 17,-6 18,3 L20,12 L7,19 Q-2,14 -3,6 L0,-11", [])
    for y, fingertip_x in (9.5, -6), (4.4, -8), (-0.8, -9), (-6, -8):
        pen.stroke_path(f"M{fingertip_x},{y} Q-2,{y - 1.2} 4,{y}", _compute_outline_colour(skin), 6.6)
        pen.stroke_path(f"M{fingertip_x},{y} Q-2,{y - 1.2} 7,{y}", skin, 5)
    pen.stroke_path("M9,-8 Q5,-14 -2,-13", _compute_outline_colour(skin), 7)
    pen.stroke_path("M11,-4 Q7,-14 -2,-13", skin, 5.4)
    _draw_cuff(pen.transform(13, 14, angle=-32), cuff_colour)


def draw_open_palm(
    pen: Pen, skin: str, cuff_colour: str, finger_spread: float = 1, nail_colour: str | None = None
) -> None:
    """Draw an open hand with its thumb on the right. `finger_spread` scales the gaps between fingers."""
    tips = [
        (-7.5 - 7 * finger_spread, -29),
        (-2.6 - 4 * finger_spread, -36),
        (2.4, -39),
        (7.4 + 4 * finger_spread, -36),
    ]
    fingers = [f"M{x},-16 Q{x},-24 {tip[0]},{tip[1]}" for x, tip in zip((-7.5, -2.6, 2.4, 7.4), tips, strict=True)]
    thumb = f"M5,-6 Q14,-10 {13 + 6 * finger_spread},-19"
    _draw_palm_and_fingers(pen, skin, "M-7,2 Q-11,-8 -10,-19 Q0,-23 10,-20 Q12,-6 7,2", [*fingers, thumb], 4.8)
    for x, y in tips if nail_colour else ():
        pen.transform(x, y, angle=x * 1.5).fill_symmetric("M0,-6 Q3,0 0,3", nail_colour or skin)
    _draw_cuff(pen, cuff_colour)


def draw_cupped_hand(pen: Pen, skin: str, cuff_colour: str) -> None:
    """Draw an upturned palm in side view, with its fingers pointing left."""
    fingers = ["M-6,-13 Q-18,-14 -21,-25", "M-6,-11 Q-21,-11 -26,-21", "M-6,-8 Q-22,-7 -29,-15", "M6,-9 Q14,-14 14,-23"]
    _draw_palm_and_fingers(pen, skin, "M-7,2 Q-8,-4 -14,-6 L-12,-15 Q0,-12 9,-14 Q11,-5 7,2", fingers, 5)
    _draw_cuff(pen, cuff_colour)


def draw_pointing_hand(pen: Pen, skin: str, cuff_colour: str) -> None:
    """Draw a hand with one finger extended at x = 6."""
    _draw_palm_and_fingers(pen, skin, "M-7,2 Q-12,-8 -10,-17 L9,-20 Q12,-6 7,2", ["M6,-16 Q7,-28 6,-40"])
    for x, y in (-8.5, -18), (-4, -21), (1, -22):
        pen.stroke_path(f"M{x},{y} L{x + 0.6},{y + 7}", _compute_outline_colour(skin), 6.2)
        pen.stroke_path(f"M{x},{y} L{x + 0.6},{y + 7}", skin, 4.7)
    pen.stroke_path("M9,-9 Q6,-14 0,-12", _compute_outline_colour(skin), 6.6)
    pen.stroke_path("M8,-5 Q9,-14 0,-12", skin, 5)
    _draw_cuff(pen, cuff_colour)
