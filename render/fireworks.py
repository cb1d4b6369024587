"""The moon shot image. Frames are drawn in the backdrop's palette, so the GIF needs no quantizing."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageColor, ImageDraw

from hearts.board import Board
from hearts.rules import Seat
from render import sprites, text
from render.canvas import WIDTH, Canvas
from render.encoding import EncodedImage, encode_gif
from render.palette import CORAL, GOLD, MINT, PAPER, SKY, WHITE, blend_colours
from render.player_labels import PlayerLabels

FRAME_COUNT, FRAME_DURATION_MS = 16, 90
STILL_FRAME_INDEX = 14  # The fullest frame. It is also the GIF's first, for clients that don't animate.
ASCENT_FRAME_COUNT = 3  # The number of frames in which a rocket climbs.
ROCKET_COLOURS = GOLD, CORAL, SKY, MINT, "#d9a0ff"
FADE_LEVEL_COUNT = 4
SPARK_COLOURS = [
    blend_colours(blend_colours(colour, WHITE, 0.6 * (not fade)), "#101838", max(0, fade - 1) * 0.28)
    for colour in ROCKET_COLOURS
    for fade in range(FADE_LEVEL_COUNT)
]
FIRST_SPARK_INDEX = 255 - len(SPARK_COLOURS)  # A palette index. Entry 255 is reserved for transparency.


class FireworkRocket(NamedTuple):
    x: int
    y: int
    radius: int
    colour_index: int
    launch_frame: int
    is_heart: bool = False


ROCKETS = (
    FireworkRocket(140, 150, 124, 1, 7, is_heart=True),
    FireworkRocket(744, 140, 128, 0, 6),
    FireworkRocket(172, 330, 88, 2, 10),
    FireworkRocket(722, 326, 84, 4, 9),
    FireworkRocket(130, 196, 116, 0, 15),
    FireworkRocket(748, 230, 112, 1, 14, is_heart=True),
    FireworkRocket(232, 84, 70, 3, 2),
    FireworkRocket(662, 84, 72, 2, 1),
)


def render_moon_shot(board: Board, labels: PlayerLabels, shooter: Seat, animated: bool) -> Canvas | EncodedImage:
    canvas = Canvas(sprites.load_image_asset("backdrops/night.png").convert("RGB"))
    labels.draw_avatar(canvas, shooter, (WIDTH // 2, 236), 200, GOLD)
    canvas.draw_text(
        labels.format_with_names("{} shot the moon!", shooter, font_size=64, max_width=820), (WIDTH // 2, 532), 64, GOLD
    )
    canvas.draw_text(_format_moon_score(board), (WIDTH // 2, 604), 36, PAPER)
    if not animated:
        return Canvas(_render_fireworks_frame(canvas.image, STILL_FRAME_INDEX, SPARK_COLOURS))
    background = canvas.image.quantize(FIRST_SPARK_INDEX, Image.Quantize.FASTOCTREE)
    palette = [*(background.getpalette() or ()), *[0] * 768][: FIRST_SPARK_INDEX * 3]
    background.putpalette([*palette, *(level for colour in SPARK_COLOURS for level in ImageColor.getrgb(colour))])
    spark_colours = range(FIRST_SPARK_INDEX, 255)
    return encode_gif(
        (
            _render_fireworks_frame(background, (STILL_FRAME_INDEX + step) % FRAME_COUNT, spark_colours)
            for step in range(FRAME_COUNT)
        ),
        FRAME_DURATION_MS,
    )


def _format_moon_score(board: Board) -> str:
    rules = board.rules
    if not board.moon_adds:
        return f"That is {text.format_signed_number(-rules.moon_value)} points"
    return (
        f"{text.format_signed_number(rules.moon_value)} to "
        f"{'the other side' if rules.has_partners else 'everyone else'}"
    )


def _render_fireworks_frame(
    background: Image.Image, frame_index: int, spark_colours: Sequence[int | str]
) -> Image.Image:
    image = background.copy()
    draw = ImageDraw.Draw(image)
    for rocket in ROCKETS:
        age = (frame_index - rocket.launch_frame) % FRAME_COUNT
        if age < ASCENT_FRAME_COUNT:
            y = 400 + (rocket.y - 400) * (age + 1) // (ASCENT_FRAME_COUNT + 1)
            draw.line((rocket.x, y, rocket.x, y + 30), spark_colours[rocket.colour_index * FADE_LEVEL_COUNT + 1], 4)
        elif (progress := (age - ASCENT_FRAME_COUNT + 1) / 10) <= 1:
            _draw_firework_burst(
                draw, rocket, progress, spark_colours[rocket.colour_index * FADE_LEVEL_COUNT :][:FADE_LEVEL_COUNT]
            )
    return image


def _draw_firework_burst(
    draw: ImageDraw.ImageDraw, rocket: FireworkRocket, progress: float, spark_colours: Sequence[int | str]
) -> None:
    fade = 1 + (progress > 0.7) + (progress > 0.85)
    for ring_scale in 1, 0.68, 0.36:
        spark_count = round(rocket.radius * ring_scale / 8) * 2
        for spark in range(spark_count):
            displacement = (
                _compute_spark_direction(math.tau * spark / spark_count, rocket.is_heart) * rocket.radius * ring_scale
            )
            tail, head = (
                _compute_spark_position(rocket, displacement, time)
                for time in (progress * (0.3 + 0.5 * progress), progress)
            )
            draw.line((tail.real, tail.imag, head.real, head.imag), spark_colours[fade], 3)
            draw.circle((head.real, head.imag), rocket.radius / 30 + 1.5 - 2 * progress, spark_colours[fade - 1])


def _compute_spark_position(rocket: FireworkRocket, displacement: complex, time: float) -> complex:
    """Return a spark's position as x + yj at `time`, from 0 to 1. Sparks decelerate and fall."""
    return complex(rocket.x, rocket.y + 16 * time**2) + displacement * (1 - math.pow(1 - time, 2.4))


def _compute_spark_direction(angle: float, is_heart: bool) -> complex:
    if not is_heart:
        return complex(math.sin(angle), math.cos(angle))
    rise = sum(weight * math.cos(harmonic * angle) for harmonic, weight in enumerate((13, -5, -2, -1), start=1))
    return complex(math.sin(angle) ** 3, -rise / 16)
