"""The podium image: a tournament's medallists, on steps whose height depends on their place."""

from render import charts, sprites
from render.canvas import HEIGHT, WIDTH, Box, Canvas
from render.encoding import register_renderer
from render.palette import GOLD, INK, MEDAL_COLOURS, PAPER, SHADOW, blend_colours
from render.player_labels import PlayerLabels
from render.tournaments.scenes import PodiumScene

MAX_STEP_WIDTH, STEP_GAP_PIXELS, FLOOR_Y = 272, 8, HEIGHT - 26
STEP_HEIGHTS = {1: 236, 2: 196, 3: 168}
PLACE_LABELS = {1: "1st", 2: "2nd", 3: "3rd"}
STEP_COLUMNS = {  # Each step's column offset, by step count. The winner's step is in the middle.
    1: (0,),
    2: (-0.5, 0.5),
    3: (0, -1, 1),
    4: (-0.5, 0.5, -1.5, 1.5),
    5: (0, -1, 1, -2, 2),
}


@register_renderer
def _render_podium(scene: PodiumScene) -> Canvas:
    canvas = Canvas(sprites.load_backdrop("triumph"))
    canvas.draw_text(scene.title, (WIDTH // 2, 44), 36, PAPER)
    canvas.draw_text(scene.headline, (WIDTH // 2, 104), 64, GOLD)
    labels = PlayerLabels([row.badge for row in scene.rows])
    step_count = len(scene.rows) + bool(scene.omitted_count)
    width = min(MAX_STEP_WIDTH, (WIDTH - 24) // step_count - STEP_GAP_PIXELS)
    centres, max_width = (
        [WIDTH // 2 + round(column * (width + STEP_GAP_PIXELS)) for column in STEP_COLUMNS[step_count]],
        width - 20,
    )

    def draw_step(x: int, height: int, colour: str) -> Box:
        step = Box(x - width // 2, FLOOR_Y - height, x + width // 2, FLOOR_Y)
        canvas.draw_rounded_box(step, colour, 18, blend_colours(colour, INK, 0.35), 3, SHADOW)
        return step

    for index, (row, x) in enumerate(zip(scene.rows, centres, strict=False)):
        assert row.place
        medal_colour = MEDAL_COLOURS[row.place]
        step = draw_step(x, STEP_HEIGHTS[row.place], medal_colour)
        size = min(164 if row.place == 1 else 132, max_width)
        avatar_position = x, step.top - size // 2 - 10
        charts.draw_avatar(canvas, row.badge, avatar_position, size, medal_colour)
        if row.place == 1:
            canvas.draw_mask(sprites.build_shape_mask("crown", 84), (x, avatar_position[1] - size // 2 - 28), GOLD)
        y, spacing = step.centre[1], step.height * 3 // 10
        canvas.draw_text(
            PLACE_LABELS[row.place],
            (x, y - spacing),
            56 if row.place == 1 else 42,
            blend_colours(medal_colour, INK, 0.7),
        )
        canvas.draw_text(labels.fit_name(index, 42, max_width), (x, y), 42, INK, max_width=max_width)
        score_label = f"{row.score_text} {row.score_unit}".strip()
        canvas.draw_text(score_label, (x, y + spacing), 36 if step_count <= 3 else 28, INK, max_width=width - 8)
    if scene.omitted_count:
        step = draw_step(centres[-1], STEP_HEIGHTS[3], PAPER)
        canvas.draw_text(f"{scene.omitted_count} more", step.centre, 42, INK, max_width=max_width)
    return canvas
