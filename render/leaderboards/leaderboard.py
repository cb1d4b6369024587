"""The image of one leaderboard page."""

from collections.abc import Callable
from functools import partial

from render import charts, sprites
from render.canvas import WIDTH, Box, Canvas
from render.charts import CONTENT_LEFT, CONTENT_RIGHT
from render.encoding import register_renderer
from render.leaderboards.scenes import LeaderboardRow, LeaderboardScene
from render.palette import BRASS, GOLD, GREEN, INK, MUTED_TEXT, PAPER, SAGE, blend_colours
from render.player_labels import PlayerLabels

SHEET_TOP, HEADER_HEIGHT, ROW_HEIGHT, SEPARATOR_HEIGHT, FOOTER_HEIGHT = 104, 44, 76, 22, 72
PLACE_X, AVATAR_X, NAME_X, NOTE_X, SCORE_X = 80, 160, 204, 690, 828


@register_renderer
def _render_leaderboard(scene: LeaderboardScene) -> Canvas:
    rows_bottom = SHEET_TOP + HEADER_HEIGHT + ROW_HEIGHT * len(scene.rows)
    bottom = rows_bottom + (SEPARATOR_HEIGHT + ROW_HEIGHT) * bool(scene.viewer_row) + 6
    canvas = Canvas(sprites.build_felt_backdrop(bottom + FOOTER_HEIGHT))
    title_width = canvas.draw_text(scene.title, (CONTENT_LEFT + 12, 60), 48, GOLD, "left", max_width=420)
    canvas.draw_text(
        scene.subtitle,
        (CONTENT_RIGHT - 12, 64),
        32,
        PAPER,
        "right",
        max_width=CONTENT_RIGHT - CONTENT_LEFT - title_width - 48,
    )
    charts.draw_sheet_background(canvas, Box(CONTENT_LEFT, SHEET_TOP, CONTENT_RIGHT, bottom))
    canvas.draw_text("Player", (NAME_X, SHEET_TOP + 24), 26, MUTED_TEXT, "left")
    canvas.draw_text(scene.score_heading, (SCORE_X, SHEET_TOP + 24), 26, MUTED_TEXT, "right")
    labels = PlayerLabels([row.badge for row in (*scene.rows, scene.viewer_row) if row])
    for index, row in enumerate(scene.rows):
        _draw_leaderboard_row(
            canvas, row, partial(labels.fit_name, index), SHEET_TOP + HEADER_HEIGHT + ROW_HEIGHT * index
        )
    if scene.viewer_row:
        for step in -1, 0, 1:
            canvas.draw_rounded_box(
                Box.from_centre((WIDTH // 2 + step * 20, rows_bottom + SEPARATOR_HEIGHT // 2 - 2), 8, 8), BRASS
            )
        _draw_leaderboard_row(
            canvas, scene.viewer_row, partial(labels.fit_name, len(scene.rows)), rows_bottom + SEPARATOR_HEIGHT
        )
    canvas.draw_text(scene.footer, (WIDTH // 2, bottom + 28), 28, SAGE)
    return canvas


def _draw_leaderboard_row(canvas: Canvas, row: LeaderboardRow, fit_name: Callable[[int, int], str], top: int) -> None:
    """Draw `row` at `top`. `fit_name(font_size, max_width)` returns its truncated name."""
    row_box, y = Box(CONTENT_LEFT + 2, top, CONTENT_RIGHT - 2, top + ROW_HEIGHT), top + ROW_HEIGHT // 2 + 1
    charts.draw_row_background(canvas, row_box, row.is_viewer)
    charts.draw_avatar(canvas, row.badge, (AVATAR_X, y), 62)
    if not row.place:
        canvas.draw_mask(sprites.build_shape_mask("tick", 36), (PLACE_X, y), GREEN)
        canvas.draw_text(fit_name(36, NOTE_X - NAME_X), (NAME_X, y), 36, INK, "left", max_width=NOTE_X - NAME_X)
        canvas.draw_tag("?", (SCORE_X - 26, y), blend_colours(PAPER, INK, 0.14), MUTED_TEXT, 32)
        return
    charts.draw_place_medal(canvas, row.place, (PLACE_X, y))
    if row.stars:
        charts.draw_stars(
            canvas, row.stars, (NOTE_X - 60, y), 40, blend_colours(GOLD, BRASS, 0.45), blend_colours(PAPER, INK, 0.14)
        )
    note_width = (
        120 if row.stars else canvas.draw_text(row.note, (NOTE_X, y + 2), 28, MUTED_TEXT, "right", max_width=190)
    )
    max_width = NOTE_X - note_width - NAME_X - 14
    canvas.draw_text(fit_name(36, max_width), (NAME_X, y), 36, INK, "left", max_width)
    canvas.draw_text(row.score_text, (SCORE_X, y), 48, INK, "right", max_width=SCORE_X - NOTE_X - 12)
