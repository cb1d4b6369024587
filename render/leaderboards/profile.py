"""The profile image: a person's statistics, with trend charts of points and mistake costs."""

from collections.abc import Sequence
from math import ceil
from statistics import fmean
from typing import NamedTuple

from render import charts, sprites
from render.canvas import HEIGHT, Box, Canvas
from render.charts import CONTENT_LEFT, CONTENT_RIGHT, EMPTY_STAR_COLOUR
from render.encoding import register_renderer
from render.leaderboards.scenes import ProfileScene
from render.palette import (
    BLUSH,
    BRASS,
    DARK_BORDER,
    DIVIDER,
    GOLD,
    INK,
    MIST,
    MUTED_TEXT,
    NAVY,
    NIGHT,
    PAPER,
    SAGE,
    WINE,
    blend_colours,
)
from render.player_labels import get_display_name

TILE_HEIGHT, CHARTS_TOP, CHARTS_BOTTOM = 96, 336, 546
MAX_SCORE, MOVING_AVERAGE_HANDS = 26, 10


class _TrendChart(NamedTuple):
    title: str
    values: Sequence[float]
    y_max: int  # The upper limit of the y axis.
    bar_colour: str
    line_colour: str


@register_renderer
def _render_profile(scene: ProfileScene) -> Canvas:
    trends = [_TrendChart("Points a hand", scene.recent_scores, MAX_SCORE, BLUSH, WINE)]
    if costs := scene.mistake_costs:
        y_max = max(2 * ceil(max(costs) / 2), 2)
        trends.append(_TrendChart("Lost to mistakes", costs, y_max, MIST, NAVY))
    canvas = Canvas(sprites.build_felt_backdrop(HEIGHT))
    charts.draw_avatar(canvas, scene.badge, (CONTENT_LEFT + 50, 69), 92, GOLD)
    max_width = 680 if scene.rating is None else 490
    canvas.draw_text(get_display_name(scene.badge), (CONTENT_LEFT + 112, 52), 48, GOLD, "left", max_width)
    canvas.draw_text(scene.subtitle, (CONTENT_LEFT + 112, 98), 26, SAGE, "left", max_width)
    if scene.rating is not None:
        rating_box = Box(CONTENT_RIGHT - 180, 24, CONTENT_RIGHT, 114)
        canvas.draw_rounded_box(rating_box, GOLD, 16, BRASS, 3)
        canvas.draw_text(str(scene.rating), (rating_box.centre[0], 55), 48, INK, max_width=160)
        canvas.draw_text("Rating", (rating_box.centre[0], 94), 26, INK)
    charts.draw_stat_tiles(canvas, scene.stats[:3], 124, TILE_HEIGHT)
    charts.draw_stat_tiles(canvas, scene.stats[3:], 228, TILE_HEIGHT)
    for chart, box in zip(trends, charts.compute_column_boxes(len(trends), CHARTS_TOP, CHARTS_BOTTOM), strict=True):
        _draw_trend_chart(canvas, box, chart)
    _draw_recent_daily_results(canvas, scene.days)
    return canvas


def _draw_trend_chart(canvas: Canvas, box: Box, chart: _TrendChart) -> None:
    values, plot = chart.values, Box(box.left + 56, box.top + 66, box.right - 26, box.bottom - 20)

    def compute_y(value: float) -> int:
        return round(plot.bottom - plot.height * value / chart.y_max)

    charts.draw_sheet_background(canvas, box)
    canvas.draw_text(chart.title, (box.left + 20, box.top + 28), 28, INK, "left")
    if len(values) < 2:
        canvas.draw_text("Shown after two hands", box.centre, 28, MUTED_TEXT)
        return
    canvas.draw_text(f"Last {len(values)}", (box.right - 20, box.top + 28), 26, MUTED_TEXT, "right")
    for tick in 0, chart.y_max // 2, chart.y_max:
        y = compute_y(tick)
        canvas.draw_rounded_box(Box(plot.left, y, plot.right, y + 2), blend_colours(PAPER, DIVIDER, 0.6), 0)
        canvas.draw_text(str(tick), (plot.left - 12, y), 24, MUTED_TEXT, "right")
    step = plot.width / len(values)
    xs, half_bar_width = (
        [plot.left + step * (hand + 0.5) for hand in range(len(values))],
        min(20, max(1, int(step * 0.36))),
    )
    for x, value in zip(map(round, xs), values, strict=True):
        canvas.image.paste(
            chart.bar_colour, (x - half_bar_width, compute_y(value) - 2, x + half_bar_width, plot.bottom)
        )
    moving_averages = [fmean(values[max(0, end - MOVING_AVERAGE_HANDS) : end]) for end in range(1, len(values) + 1)]
    charts.draw_polyline(
        canvas, plot, list(zip(xs, map(compute_y, moving_averages), strict=True)), chart.line_colour, 6
    )
    tag_position = min(round(xs[-1]), plot.right - 18), compute_y(moving_averages[-1])
    canvas.draw_tag(f"{moving_averages[-1]:.1f}", tag_position, chart.line_colour, PAPER, 26, PAPER)


def _draw_recent_daily_results(canvas: Canvas, days: Sequence[tuple[str, int]]) -> None:
    for (name, star_count), box in zip(
        days, charts.compute_column_boxes(len(days), CHARTS_BOTTOM + 12, HEIGHT - 24), strict=True
    ):
        x, y = box.centre
        canvas.draw_rounded_box(box, NIGHT, 16, DARK_BORDER)
        canvas.draw_text(
            name,
            (x, y - 18),
            26,
            PAPER if star_count else blend_colours(EMPTY_STAR_COLOUR, SAGE, 0.5),
            max_width=box.width - 12,
        )
        charts.draw_stars(canvas, star_count, (x, y + 17), 31)
