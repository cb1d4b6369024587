"""Drawing helpers shared by the leaderboard, standings and statistics images."""

from collections.abc import Sequence
from zlib import crc32

from PIL import Image, ImageDraw

from hearts.daily.scoring import MAX_STARS
from render import sprites
from render.canvas import Box, Canvas, Point
from render.palette import (
    BRASS,
    DARK_BORDER,
    DIVIDER,
    GOLD,
    INK,
    MEDAL_COLOURS,
    MUTED_TEXT,
    NIGHT,
    PAPER,
    ROW_HIGHLIGHT,
    SAGE,
    SHADOW,
    blend_colours,
)
from render.player_labels import MONOGRAM_COLOURS, draw_badge_avatar
from render.scenes import CaptionedStat, PlayerBadge

CONTENT_LEFT, CONTENT_RIGHT, GAP_PIXELS = 28, 852, 12
EMPTY_STAR_COLOUR = blend_colours(NIGHT, SAGE, 0.2)
SUPERSAMPLING_FACTOR = 3  # A line is drawn at this scale and then downsampled, for antialiasing.


def draw_heading(canvas: Canvas, title: str, subtitle: str) -> None:
    subtitle_width = canvas.draw_text(subtitle, (CONTENT_RIGHT - 12, 64), 32, PAPER, "right", max_width=400)
    canvas.draw_text(
        title, (CONTENT_LEFT + 12, 60), 48, GOLD, "left", max_width=CONTENT_RIGHT - CONTENT_LEFT - subtitle_width - 48
    )


def draw_place_medal(canvas: Canvas, place: int, position: Point) -> None:
    if medal_colour := MEDAL_COLOURS.get(place):
        canvas.draw_rounded_box(
            Box.from_centre(position, 54, 54),
            medal_colour,
            border_colour=blend_colours(medal_colour, INK, 0.35),
            border_width=3,
        )
    canvas.draw_text(str(place), position, 32, INK if medal_colour else MUTED_TEXT, max_width=84)


def draw_sheet_background(canvas: Canvas, box: Box) -> None:
    canvas.draw_rounded_box(box, PAPER, 18, BRASS, halo_colour=SHADOW)


def draw_row_background(canvas: Canvas, row: Box, is_highlighted: bool, radius: int = 10) -> None:
    """Draw the divider above `row`, over the viewer's highlight colour if `is_highlighted`."""
    if is_highlighted:
        canvas.draw_rounded_box(row, ROW_HIGHLIGHT, radius)
    canvas.draw_rounded_box(row._replace(bottom=row.top + 2), DIVIDER, 0)


def draw_polyline(canvas: Canvas, plot: Box, points: Sequence[tuple[float, float]], colour: str, width: int) -> None:
    box = plot.add_margin(8)
    mask = Image.new("L", (box.width * SUPERSAMPLING_FACTOR, box.height * SUPERSAMPLING_FACTOR))
    scaled_points = [((x - box.left) * SUPERSAMPLING_FACTOR, (y - box.top) * SUPERSAMPLING_FACTOR) for x, y in points]
    ImageDraw.Draw(mask).line(scaled_points, 255, width * SUPERSAMPLING_FACTOR, "curve")
    canvas.draw_mask(mask.reduce(SUPERSAMPLING_FACTOR), box.centre, colour)


def draw_avatar(canvas: Canvas, badge: PlayerBadge, position: Point, size: int, ring_colour: str = BRASS) -> None:
    """Draw `badge`'s avatar. A monogram's colour depends on the username, so it is stable across images."""
    draw_badge_avatar(
        canvas,
        badge,
        position,
        size,
        ring_colour,
        MONOGRAM_COLOURS[crc32(badge.username.encode()) % len(MONOGRAM_COLOURS)],
    )


def draw_stars(
    canvas: Canvas,
    star_count: int,
    position: Point,
    size: int,
    filled_colour: str = GOLD,
    empty_colour: str = EMPTY_STAR_COLOUR,
) -> None:
    for index in range(MAX_STARS):
        canvas.draw_mask(
            sprites.build_shape_mask("star", size),
            (position[0] + (index - 1) * size, position[1]),
            filled_colour if index < star_count else empty_colour,
        )


def compute_column_boxes(count: int, top: int, bottom: int) -> list[Box]:
    step = (CONTENT_RIGHT - CONTENT_LEFT + GAP_PIXELS) / count
    return [
        Box(CONTENT_LEFT + round(step * index), top, CONTENT_LEFT + round(step * (index + 1)) - GAP_PIXELS, bottom)
        for index in range(count)
    ]


def draw_stat_tiles(canvas: Canvas, stats: Sequence[CaptionedStat], top: int, height: int = 112) -> None:
    for stat, box in zip(stats, compute_column_boxes(len(stats), top, top + height), strict=True):
        x, y = box.centre
        canvas.draw_rounded_box(box, NIGHT, 16, DARK_BORDER)
        canvas.draw_text(stat.value_text, (x, y - 17), 48, PAPER, max_width=box.width - 16)
        canvas.draw_text(stat.caption, (x, y + 29), 26, SAGE, max_width=box.width - 12)
