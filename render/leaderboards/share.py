"""The shareable daily result image: stars, place, streak and the week so far, with no score or card."""

from render import charts, sprites
from render.canvas import Box, Canvas
from render.charts import CONTENT_LEFT, CONTENT_RIGHT
from render.encoding import register_renderer
from render.leaderboards.scenes import DailyShareScene
from render.palette import BRASS, DIVIDER, GOLD, INK, MUTED_TEXT, PAPER, SAGE, STRAW, blend_colours
from render.player_labels import PlayerLabels

HEIGHT, TEXT_X, STARS_X = 560, 214, CONTENT_RIGHT - 130
WEEK_BOX = Box(CONTENT_LEFT, 358, CONTENT_RIGHT, HEIGHT - 28)
FILLED_STAR_COLOUR, EMPTY_STAR_COLOUR = blend_colours(GOLD, BRASS, 0.45), blend_colours(PAPER, INK, 0.14)


@register_renderer
def _render_daily_share(scene: DailyShareScene) -> Canvas:
    canvas, max_width = Canvas(sprites.build_felt_backdrop(HEIGHT)), STARS_X - 126 - TEXT_X
    charts.draw_avatar(canvas, scene.badge, (CONTENT_LEFT + 90, 122), 150, GOLD)
    canvas.draw_text(scene.title, (TEXT_X, 62), 30, SAGE, "left", CONTENT_RIGHT - TEXT_X)
    canvas.draw_text(
        PlayerLabels([scene.badge]).fit_name(0, 44, max_width), (TEXT_X, 116), 44, PAPER, "left", max_width
    )
    canvas.draw_text(scene.headline, (TEXT_X, 178), 60, GOLD, "left", max_width)
    charts.draw_stars(canvas, scene.stars, (STARS_X, 146), 80)
    charts.draw_stat_tiles(canvas, scene.stats, 230)
    _draw_week_daily_results(canvas, scene)
    return canvas


def _draw_week_daily_results(canvas: Canvas, scene: DailyShareScene) -> None:
    charts.draw_sheet_background(canvas, WEEK_BOX)
    step = (WEEK_BOX.width - 12) // len(scene.week)
    for day_index, (name, star_count) in enumerate(scene.week):
        left = WEEK_BOX.left + 6 + step * day_index
        x, y = left + step // 2, WEEK_BOX.top + 112
        if day_index == scene.day_index:
            canvas.draw_rounded_box(
                Box(left, WEEK_BOX.top + 6, left + step, WEEK_BOX.bottom - 6), blend_colours(PAPER, STRAW, 0.8), 14
            )
        canvas.draw_text(name, (x, WEEK_BOX.top + 36), 32, INK if day_index <= scene.day_index else MUTED_TEXT)
        if not star_count:
            canvas.draw_rounded_box(
                Box.from_centre((x, y), *((36, 8) if day_index < scene.day_index else (12, 12))), DIVIDER
            )
            continue
        for star_index, position in enumerate([(x - 22, y + 16), (x + 22, y + 16), (x, y - 20)]):
            canvas.draw_mask(
                sprites.build_shape_mask("star", 46),
                position,
                FILLED_STAR_COLOUR if star_index < star_count else EMPTY_STAR_COLOUR,
            )
