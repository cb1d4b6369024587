"""Season images: the standings, with a bar per week, and the list of past champions."""

from dataclasses import dataclass
from typing import NamedTuple

from render import charts, sprites
from render.canvas import HEIGHT, WIDTH, Box, Canvas
from render.charts import CONTENT_LEFT, CONTENT_RIGHT, draw_heading, draw_place_medal
from render.encoding import register_renderer
from render.palette import BRASS, DARK_BORDER, DIVIDER, GOLD, INK, LEAF, MUTED_TEXT, NIGHT, PAPER, SAGE, blend_colours
from render.player_labels import PlayerLabels
from render.scenes import PlayerBadge

SHEET_TOP, HEADER_HEIGHT, MAX_ROW_HEIGHT = 104, 40, 100
PLACE_X, AVATAR_X, NAME_X, BARS_RIGHT, SCORE_X = 72, 142, 184, 690, 832
BARS_WIDTH, MAX_BAR_WIDTH = 252, 36
DROPPED_WEEK_COLOUR, EMPTY_WEEK_COLOUR = blend_colours(PAPER, INK, 0.3), blend_colours(PAPER, INK, 0.09)


class SeasonStandingsRow(NamedTuple):
    badge: PlayerBadge
    place: int
    score_text: str
    weekly_points: tuple[float, ...]  # Normalized so that a win is 1.
    counted_weeks: frozenset[int]
    is_viewer: bool = False


@dataclass(frozen=True, slots=True)
class SeasonScene:
    title: str
    subtitle: str
    rows: tuple[SeasonStandingsRow, ...]  # One to seven rows.
    started_week_count: int


class ChampionRow(NamedTuple):
    title: str
    date_text: str
    badges: tuple[PlayerBadge, ...]  # Up to three of the champions.
    champion_count: int


@dataclass(frozen=True, slots=True)
class ChampionsScene:
    rows: tuple[ChampionRow, ...]  # One to six rows.


@register_renderer
def _render_season(scene: SeasonScene) -> Canvas:
    row_height = min(MAX_ROW_HEIGHT, (HEIGHT - SHEET_TOP - HEADER_HEIGHT - 34) // len(scene.rows))
    bottom = SHEET_TOP + HEADER_HEIGHT + row_height * len(scene.rows) + 6
    canvas = Canvas(sprites.build_felt_backdrop(bottom + 28))
    draw_heading(canvas, scene.title, scene.subtitle)
    charts.draw_sheet_background(canvas, Box(CONTENT_LEFT, SHEET_TOP, CONTENT_RIGHT, bottom))
    bar_width = min(MAX_BAR_WIDTH, BARS_WIDTH // len(scene.rows[0].weekly_points))
    left = BARS_RIGHT - bar_width * len(scene.rows[0].weekly_points)
    canvas.draw_text("Weeks", (left, SHEET_TOP + 22), 26, MUTED_TEXT, "left")
    canvas.draw_text("Points", (SCORE_X, SHEET_TOP + 22), 26, MUTED_TEXT, "right")
    labels, max_width = PlayerLabels([row.badge for row in scene.rows]), left - NAME_X - 12
    for row_index, row in enumerate(scene.rows):
        row_box = Box(
            CONTENT_LEFT + 2,
            SHEET_TOP + HEADER_HEIGHT + row_height * row_index,
            CONTENT_RIGHT - 2,
            SHEET_TOP + HEADER_HEIGHT + row_height * (row_index + 1),
        )
        y = row_box.centre[1] + 1
        charts.draw_row_background(canvas, row_box, row.is_viewer)
        draw_place_medal(canvas, row.place, (PLACE_X, y))
        charts.draw_avatar(canvas, row.badge, (AVATAR_X, y), 58)
        canvas.draw_text(labels.fit_name(row_index, 36, max_width), (NAME_X, y), 36, INK, "left", max_width)
        for week in range(len(row.weekly_points)):
            x = left + bar_width * week
            _draw_weekly_points_bar(
                canvas,
                row,
                week,
                Box(x, row_box.top + 12, x + bar_width - 5, row_box.bottom - 9),
                week < scene.started_week_count,
            )
        canvas.draw_text(row.score_text, (SCORE_X, y), 48, INK, "right", max_width=SCORE_X - BARS_RIGHT - 10)
    return canvas


def _draw_weekly_points_bar(canvas: Canvas, row: SeasonStandingsRow, week: int, slot: Box, has_started: bool) -> None:
    """Draw the bar for `week` in `slot`: gold for a win, and grey if the week is not counted."""
    canvas.draw_rounded_box(
        slot if has_started else slot._replace(top=slot.bottom - 4), EMPTY_WEEK_COLOUR if has_started else DIVIDER, 0
    )
    if fraction := row.weekly_points[week]:
        colour = (
            DROPPED_WEEK_COLOUR
            if week not in row.counted_weeks
            else blend_colours(GOLD, BRASS, 0.45)
            if fraction == 1
            else LEAF
        )
        canvas.draw_rounded_box(slot._replace(top=slot.bottom - max(6, round(slot.height * fraction))), colour, 0)


@register_renderer
def _render_champions(scene: ChampionsScene) -> Canvas:
    row_height = min(120, (HEIGHT - SHEET_TOP - 24) // len(scene.rows))
    canvas = Canvas(sprites.build_felt_backdrop(SHEET_TOP + row_height * len(scene.rows) + 24))
    width = canvas.draw_text("Champions", (WIDTH // 2, 60), 52, GOLD)
    for side in -1, 1:
        canvas.draw_mask(sprites.build_shape_mask("crown", 56), (WIDTH // 2 + side * (width // 2 + 52), 56), GOLD)
    for row_index, row in enumerate(scene.rows):
        row_box = Box(
            CONTENT_LEFT,
            SHEET_TOP + row_height * row_index,
            CONTENT_RIGHT,
            SHEET_TOP + row_height * (row_index + 1) - 8,
        )
        y = row_box.centre[1]
        canvas.draw_rounded_box(row_box, NIGHT, 16, DARK_BORDER)
        canvas.draw_text(row.title, (CONTENT_LEFT + 22, y - 16), 32, PAPER, "left", 180)
        canvas.draw_text(row.date_text, (CONTENT_LEFT + 22, y + 19), 26, SAGE, "left", 180)
        for index, badge in enumerate(row.badges):
            charts.draw_avatar(canvas, badge, (280 + 52 * index, y), 64, GOLD)
        x, labels = 280 + 52 * len(row.badges), PlayerLabels(list(row.badges))
        max_width, omitted_count = CONTENT_RIGHT - x - 20, row.champion_count - len(row.badges)
        max_name_width = (max_width - 80 * bool(omitted_count)) // len(row.badges) - 16
        font_size = 46 if row.champion_count == 1 else 34
        names = ", ".join(labels.fit_name(index, font_size, max_name_width) for index in range(len(row.badges)))
        canvas.draw_text(
            f"{names} +{omitted_count}" if omitted_count else names, (x, y), font_size, GOLD, "left", max_width
        )
    return canvas
