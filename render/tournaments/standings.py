"""The image of a standings page. Each deal's result is a number if there are few deals, else a bar."""

from fractions import Fraction

from hearts.tournament.duplicate import CAP_POINTS
from hearts.tournament.standings import format_signed_decimal
from render import charts, sprites
from render.canvas import HEIGHT, Box, Canvas
from render.charts import CONTENT_LEFT, CONTENT_RIGHT
from render.encoding import register_renderer
from render.palette import DIVIDER, GREEN, INK, MUTED_TEXT, PAPER, RED, ROW_HIGHLIGHT
from render.player_labels import PlayerLabels
from render.tournaments.scenes import UNRANKED_LABEL, StandingRow, StandingsScene

SHEET_TOP, ROWS_TOP, SHEET_BOTTOM, MIN_ROWS = 100, 140, 628, 4
MAX_RESULT_TILES, RESULT_TILE_WIDTH = 4, 72
PLACE_X, AVATAR_X, NAME_X, BARS_RIGHT, SCORE_X = 72, 142, 184, 664, 832
BARS_WIDTH, MAX_BAR_WIDTH, BAR_HEIGHT = 192, 28, 28


@register_renderer
def _render_standings(scene: StandingsScene) -> Canvas:
    canvas = Canvas(sprites.build_felt_backdrop(HEIGHT))
    charts.draw_heading(canvas, scene.title, scene.subtitle)
    row_count = max(MIN_ROWS, len(scene.rows))  # A short list is padded with empty rows.
    row_height, top = (SHEET_BOTTOM - ROWS_TOP) // row_count, ROWS_TOP
    charts.draw_sheet_background(canvas, Box(CONTENT_LEFT, SHEET_TOP, CONTENT_RIGHT, top + row_height * row_count + 4))
    if deal_count := max((len(row.results) for row in scene.rows), default=0):
        canvas.draw_text(
            "Deal by deal" if deal_count > 1 else "Deal 1", (BARS_RIGHT, SHEET_TOP + 22), 26, MUTED_TEXT, "right"
        )
    canvas.draw_text(scene.score_heading, (SCORE_X, SHEET_TOP + 22), 26, MUTED_TEXT, "right")
    labels = PlayerLabels([row.badge for row in scene.rows])
    for index, row in enumerate(scene.rows):
        row_box = Box(CONTENT_LEFT + 2, top + row_height * index, CONTENT_RIGHT - 2, top + row_height * (index + 1))
        y = row_box.centre[1] + 1
        if row.is_viewer:
            canvas.draw_rounded_box(row_box, ROW_HIGHLIGHT, 14)
        if row.place:
            charts.draw_place_medal(canvas, row.place, (PLACE_X, y))
        else:
            canvas.draw_text(UNRANKED_LABEL, (PLACE_X, y), 32, MUTED_TEXT)
        charts.draw_avatar(canvas, row.badge, (AVATAR_X, y), 60)
        max_width = BARS_RIGHT - _draw_deal_results(canvas, row, y) - NAME_X - 12
        canvas.draw_text(labels.fit_name(index, 36, max_width), (NAME_X, y), 36, INK, "left", max_width)
        score_y = y - 12 if row.score_unit else y
        canvas.draw_text(row.score_text, (SCORE_X, score_y), 42, INK, "right", max_width=SCORE_X - BARS_RIGHT - 14)
        if row.score_unit:
            canvas.draw_text(row.score_unit, (SCORE_X, y + 19), 26, INK, "right")
    for y in range(top, top + row_height * row_count, row_height):
        canvas.draw_rounded_box(Box(CONTENT_LEFT + 2, y, CONTENT_RIGHT - 2, y + 2), DIVIDER, 0)
    return canvas


def _draw_deal_results(canvas: Canvas, row: StandingRow, y: int) -> int:
    """Draw `row`'s results, or its note if it has none, and return the width used.

    The bar of a good result, which is negative, extends below the axis.
    """
    if not row.results:
        return canvas.draw_text(row.note, (BARS_RIGHT, y + 2), 28, MUTED_TEXT, "right", max_width=BARS_WIDTH + 30)
    if len(row.results) <= MAX_RESULT_TILES:
        return _draw_result_tiles(canvas, row.results, y)
    bar_width = min(MAX_BAR_WIDTH, BARS_WIDTH // len(row.results))
    left = BARS_RIGHT - bar_width * len(row.results)
    for index, result in enumerate(row.results):
        x = left + bar_width * index
        bar = Box(x, y - 2, x + bar_width - 3, y + 2)
        if result is None:
            canvas.draw_rounded_box(bar, DIVIDER, 0)
            continue
        length = round(min(abs(result) / CAP_POINTS, 1) * BAR_HEIGHT)
        bar = bar._replace(bottom=bar.bottom + length) if result < 0 else bar._replace(top=bar.top - length)
        canvas.draw_rounded_box(bar, _get_result_colour(result), 0)
    return BARS_RIGHT - left


def _draw_result_tiles(canvas: Canvas, results: tuple[float | None, ...], y: int) -> int:
    for x, result in zip(range(BARS_RIGHT, 0, -RESULT_TILE_WIDTH), reversed(results), strict=False):
        tile_box = Box(x - RESULT_TILE_WIDTH + 4, y - 22, x, y + 22)
        canvas.draw_rounded_box(tile_box, DIVIDER if result is None else _get_result_colour(result), 10)
        if result is not None:
            canvas.draw_text(
                format_signed_decimal(Fraction(str(result))).removesuffix(".0"),
                tile_box.centre,
                28,
                PAPER,
                max_width=tile_box.width - 2,
            )
    return RESULT_TILE_WIDTH * len(results)


def _get_result_colour(result: float) -> str:
    return GREEN if result < 0 else RED if result > 0 else MUTED_TEXT
