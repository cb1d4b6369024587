"""The daily result image: stars, statistics, and a histogram of all players' scores."""

from render import charts, sprites
from render.canvas import HEIGHT, Box, Canvas
from render.charts import CONTENT_LEFT, CONTENT_RIGHT
from render.encoding import register_renderer
from render.leaderboards.scenes import DailyResultScene
from render.palette import BRASS, DIVIDER, GOLD, INK, LEAF, MUTED_TEXT, PAPER, PLUM, SAGE, WINE, blend_colours

CHART_BOX = Box(CONTENT_LEFT, 276, CONTENT_RIGHT, HEIGHT - 28)
BASELINE_Y, MAX_BAR_HEIGHT = CHART_BOX.bottom - 48, 176
MOON_X, ZERO_X, PIXELS_PER_POINT = 74, 132, 26
MAX_SCORE = 26


@register_renderer
def _render_daily_result(scene: DailyResultScene) -> Canvas:
    canvas = Canvas(sprites.build_felt_backdrop(HEIGHT))
    canvas.draw_text(scene.title, (CONTENT_LEFT + 12, 48), 28, SAGE, "left", max_width=540)
    canvas.draw_text(scene.headline, (CONTENT_LEFT + 12, 102), 56, GOLD, "left", max_width=540)
    charts.draw_stars(canvas, scene.stars, (CONTENT_RIGHT - 136, 80), 84)
    charts.draw_stat_tiles(canvas, scene.stats, 150)
    _draw_histogram(canvas, scene)
    return canvas


def _compute_score_x(score: int) -> int:
    """Return the x coordinate of `score`. A negative score, which is a moon shot, has its own bar at the left."""
    return MOON_X if score < 0 else ZERO_X + PIXELS_PER_POINT * score


def _draw_histogram(canvas: Canvas, scene: DailyResultScene) -> None:
    score_counts = dict(scene.score_counts)
    player_count, max_count = sum(score_counts.values()), max([3, *score_counts.values()])
    charts.draw_sheet_background(canvas, CHART_BOX)
    canvas.draw_rounded_box(
        Box(CHART_BOX.left + 16, CHART_BOX.top + 58, _compute_score_x(scene.par) - PIXELS_PER_POINT // 2, BASELINE_Y),
        blend_colours(PAPER, SAGE, 0.45),
        10,
    )
    canvas.draw_text("Under par", (CHART_BOX.left + 22, CHART_BOX.top + 32), 26, blend_colours(LEAF, INK, 0.25), "left")
    player_count_text = f"Everyone: {player_count:,} {'player' if player_count == 1 else 'players'}"
    canvas.draw_text(player_count_text, (CHART_BOX.right - 22, CHART_BOX.top + 32), 26, MUTED_TEXT, "right")

    def compute_bar_top(score: int) -> int:
        return BASELINE_Y - (max(8, MAX_BAR_HEIGHT * score_counts[score] // max_count) if score in score_counts else 0)

    for score in score_counts:
        colour = PLUM if score < 0 else LEAF if score < scene.par else BRASS if score == scene.par else WINE
        canvas.draw_rounded_box(
            Box(_compute_score_x(score) - 11, compute_bar_top(score), _compute_score_x(score) + 11, BASELINE_Y + 2),
            colour,
            4,
        )
    canvas.draw_rounded_box(Box(CHART_BOX.left + 16, BASELINE_Y, CHART_BOX.right - 16, BASELINE_Y + 3), DIVIDER, 0)
    _draw_axis(canvas, scene.par)
    x, y = _compute_score_x(scene.score), compute_bar_top(scene.score)
    canvas.draw_mask(sprites.build_shape_mask("arrow", 22, 180), (x, y - 14), INK)
    charts.draw_avatar(canvas, scene.badge, (x, y - 46), 56, INK)


def _draw_axis(canvas: Canvas, par: int) -> None:
    y = BASELINE_Y + 24
    canvas.draw_text("Moon", (MOON_X, y), 24, PLUM)
    for score in 0, 5, 10, 15, 20, MAX_SCORE:
        if abs(score - par) > 2:
            canvas.draw_text(str(score), (_compute_score_x(score), y), 24, MUTED_TEXT)
    canvas.draw_tag(f"Par {par}", (_compute_score_x(par), y), GOLD, INK, 24)
