"""The image of a person's solved puzzle counts, by theme and by difficulty."""

from render import charts, sprites
from render.canvas import HEIGHT, Box, Canvas
from render.charts import CONTENT_LEFT, CONTENT_RIGHT
from render.coach.scenes import PuzzleProgress, PuzzleProgressScene
from render.encoding import register_renderer
from render.palette import BRASS, DIVIDER, GOLD, GREEN, INK, MUTED_TEXT, PAPER, SAGE, blend_colours
from render.scenes import CaptionedStat

SHEET_BOX = Box(CONTENT_LEFT, 104, CONTENT_RIGHT, 508)


@register_renderer
def _render_puzzle_progress(scene: PuzzleProgressScene) -> Canvas:
    canvas = Canvas(sprites.build_felt_backdrop(HEIGHT))
    solved, total = sum(theme.solved for theme in scene.themes), sum(theme.total for theme in scene.themes)
    canvas.draw_text("Puzzles", (CONTENT_LEFT + 10, 60), 56, GOLD, "left")
    canvas.draw_text(f"{solved} of {total} solved", (CONTENT_RIGHT - 10, 64), 36, SAGE, "right")
    charts.draw_sheet_background(canvas, SHEET_BOX)
    height = (SHEET_BOX.height - 12) // len(scene.themes)
    for index, theme in enumerate(scene.themes):
        top = SHEET_BOX.top + 6 + index * height
        if index:
            canvas.draw_rounded_box(
                Box(SHEET_BOX.left + 2, top, SHEET_BOX.right - 2, top + 2), blend_colours(PAPER, DIVIDER, 0.6), 0
            )
        _draw_puzzle_theme_row(canvas, theme, top + height // 2 + 1)
    charts.draw_stat_tiles(
        canvas,
        [
            CaptionedStat(f"{difficulty.solved} of {difficulty.total}", difficulty.name)
            for difficulty in scene.difficulties
        ],
        520,
    )
    return canvas


def _draw_puzzle_theme_row(canvas: Canvas, theme: PuzzleProgress, y: int) -> None:
    is_complete = theme.solved == theme.total
    canvas.draw_text(theme.name, (SHEET_BOX.left + 22, y), 32, INK, "left", 380)
    bar = Box(SHEET_BOX.left + 416, y - 12, SHEET_BOX.right - 140, y + 12)
    canvas.draw_rounded_box(bar, blend_colours(PAPER, INK, 0.14))
    if theme.solved:
        width = bar.height + (bar.width - bar.height) * theme.solved // theme.total
        canvas.draw_rounded_box(bar._replace(right=bar.left + width), BRASS if is_complete else GREEN)
    canvas.draw_text(
        f"{theme.solved} / {theme.total}", (SHEET_BOX.right - 20, y), 28, INK if theme.solved else MUTED_TEXT, "right"
    )
