"""The image of one seat's cards in a deal, and the score of each entrant who held them."""

from render import cards, charts, sprites, text
from render.canvas import HEIGHT, WIDTH, Box, Canvas
from render.charts import CONTENT_LEFT, CONTENT_RIGHT, draw_heading
from render.encoding import register_renderer
from render.palette import DIVIDER, GREEN, INK, PAPER, RED, ROW_HIGHLIGHT, blend_colours
from render.player_labels import PlayerLabels
from render.tournaments.scenes import MAX_DEAL_ROWS, DealScoresScene

CARDS_Y, SHEET_TOP, MAX_SHEET_BOTTOM, MAX_ROW_HEIGHT = 144, 204, 584, 140
MAX_ROWS_PER_COLUMN = MAX_DEAL_ROWS // 2
BAR_LEFT, BAR_RIGHT, MAX_SCORE = 450, 720, 26


@register_renderer
def _render_deal_scores(scene: DealScoresScene) -> Canvas:
    canvas = Canvas(sprites.build_felt_backdrop(HEIGHT))
    draw_heading(canvas, scene.title, scene.subtitle)
    for index, card in enumerate(scene.cards):
        x = WIDTH // 2 + 63 * (2 * index + 1 - len(scene.cards)) // 2
        cards.draw_card_tile(canvas, card, Box.from_centre((x, CARDS_Y), 60, 88), scene.card_style)
    column_count = 1 if len(scene.scores) <= MAX_ROWS_PER_COLUMN else 2
    row_count = max(1, -(-len(scene.scores) // column_count))
    row_height, width = (
        min(MAX_ROW_HEIGHT, (MAX_SHEET_BOTTOM - SHEET_TOP - 8) // row_count),
        (CONTENT_RIGHT - CONTENT_LEFT - 4) // column_count,
    )
    bottom = SHEET_TOP + row_height * row_count + 8
    charts.draw_sheet_background(canvas, Box(CONTENT_LEFT, SHEET_TOP, CONTENT_RIGHT, bottom))
    labels = PlayerLabels([entry.badge for entry in scene.scores])
    for index in range(len(scene.scores)):
        column, row = divmod(index, row_count)
        left, top = CONTENT_LEFT + 2 + width * column, SHEET_TOP + 4 + row_height * row
        _draw_deal_score_row(
            canvas, scene, labels, index, Box(left, top, left + width, top + row_height), with_bar=column_count == 1
        )
        if row:
            canvas.draw_rounded_box(Box(left, top, left + width, top + 2), DIVIDER, 0)
    if column_count > 1:
        canvas.draw_rounded_box(Box(WIDTH // 2 - 1, SHEET_TOP + 2, WIDTH // 2 + 1, bottom - 2), DIVIDER, 0)
    canvas.draw_text(scene.footer, (WIDTH // 2, bottom + (30 if bottom > MAX_SHEET_BOTTOM - 30 else 52)), 32, PAPER)
    return canvas


def _draw_deal_score_row(
    canvas: Canvas, scene: DealScoresScene, labels: PlayerLabels, index: int, row_box: Box, with_bar: bool
) -> None:
    entry, y = scene.scores[index], row_box.centre[1] + 1
    if entry.is_viewer:
        canvas.draw_rounded_box(row_box, ROW_HIGHLIGHT, 14)
    charts.draw_avatar(canvas, entry.badge, (row_box.left + 44, y), 60)
    score_width = canvas.draw_text(text.format_number(entry.score), (row_box.right - 18, y), 48, INK, "right")
    max_width = (BAR_LEFT if with_bar else row_box.right - 18 - score_width) - row_box.left - 98
    canvas.draw_text(labels.fit_name(index, 36, max_width), (row_box.left + 86, y), 36, INK, "left", max_width)
    if with_bar and entry.score < 0:
        canvas.draw_tag("Shot the moon", ((BAR_LEFT + BAR_RIGHT) // 2, y), GREEN, PAPER, 28)
    elif with_bar:
        canvas.draw_rounded_box(Box(BAR_LEFT, y - 13, BAR_RIGHT, y + 13), blend_colours(PAPER, INK, 0.12), 4)
        if entry.score:
            end = BAR_LEFT + (BAR_RIGHT - BAR_LEFT) * entry.score // MAX_SCORE
            canvas.draw_rounded_box(Box(BAR_LEFT, y - 13, end, y + 13), RED, 4)
