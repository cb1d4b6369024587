"""The match report image: a chart of the totals, and the viewer's costliest mistakes."""

from collections.abc import Sequence
from itertools import count

from hearts.rules import Seat
from render import charts, sprites, text
from render.canvas import HEIGHT, Box, Canvas, Point
from render.charts import CONTENT_LEFT, CONTENT_RIGHT
from render.coach.common import draw_move_cards, format_move_cost, format_move_cost_with_unit
from render.coach.scenes import MatchReportScene, MistakeSummary
from render.encoding import register_renderer
from render.fan import CardMarker, draw_card_marker
from render.palette import (
    BRASS,
    CORAL,
    DARK_BORDER,
    DIVIDER,
    GOLD,
    INK,
    MINT,
    MUTED_TEXT,
    NIGHT,
    PAPER,
    SAGE,
    WINE,
    blend_colours,
)
from render.player_labels import PlayerLabels

CHART_BOX = Box(CONTENT_LEFT, 120, CONTENT_RIGHT, 452)
PLOT_BOX = Box(CHART_BOX.left + 76, CHART_BOX.top + 34, CHART_BOX.right - 170, CHART_BOX.bottom - 56)
FOOTER_BOX = Box(CONTENT_LEFT, CHART_BOX.bottom + 12, CONTENT_RIGHT, HEIGHT - 28)
OPPONENT_COLOURS = "#3b74cf", "#d98a1c", "#1f9470", "#8d62bd", "#7b8794"
MAX_Y_INTERVALS, MAX_HAND_LABELS = 5, 12


@register_renderer
def _render_match_report(scene: MatchReportScene) -> Canvas:
    canvas = Canvas(sprites.build_felt_backdrop(HEIGHT))
    canvas.draw_text("Match report", (CONTENT_LEFT + 10, 52), 48, GOLD, "left")
    canvas.draw_text(scene.subtitle, (CONTENT_LEFT + 10, 96), 26, SAGE, "left", 500)
    if scene.cost is not None:
        cost_box = Box(CONTENT_RIGHT - 290, 24, CONTENT_RIGHT, 110)
        canvas.draw_rounded_box(cost_box, GOLD, 16, BRASS, 3)
        canvas.draw_text("Mistakes cost about", (cost_box.centre[0], 46), 26, INK)
        canvas.draw_text(format_move_cost_with_unit(scene.cost), (cost_box.centre[0], 84), 42, INK, max_width=270)
    _draw_match_totals_chart(canvas, scene)
    if scene.worst_mistakes:
        boxes = charts.compute_column_boxes(len(scene.worst_mistakes), FOOTER_BOX.top, FOOTER_BOX.bottom)
        for rank, (mistake, box) in enumerate(zip(scene.worst_mistakes, boxes, strict=True), 1):
            _draw_mistake(canvas, box, rank, mistake, scene)
    else:
        canvas.draw_rounded_box(FOOTER_BOX, NIGHT, 16, DARK_BORDER)
        is_pending = scene.cost is None
        label = "Going over your decisions…" if is_pending else "No clear mistake all match"
        canvas.draw_text(label, FOOTER_BOX.centre, 42, SAGE if is_pending else MINT)
    return canvas


def _draw_match_totals_chart(canvas: Canvas, scene: MatchReportScene) -> None:
    rules, hand_count = scene.boards[0].rules, len(scene.boards)
    totals = [scene.boards[0].totals, *(board.totals_after for board in scene.boards)]
    ticks = _compute_y_ticks(min(map(min, totals)), max(map(max, totals)))
    low, high = ticks[0], max(ticks[-1], *map(max, totals))

    def compute_point(hand: int, total: int) -> Point:
        return PLOT_BOX.left + PLOT_BOX.width * hand // hand_count, PLOT_BOX.bottom - PLOT_BOX.height * (
            total - low
        ) // (high - low)

    charts.draw_sheet_background(canvas, CHART_BOX)
    for tick in ticks:
        y = compute_point(0, tick)[1]
        canvas.draw_rounded_box(Box(PLOT_BOX.left, y - 1, PLOT_BOX.right, y + 1), blend_colours(PAPER, DIVIDER, 0.6), 0)
        canvas.draw_text(text.format_number(tick), (PLOT_BOX.left - 14, y), 26, MUTED_TEXT, "right", 60)
    canvas.draw_text("Hand", (CHART_BOX.left + 16, CHART_BOX.bottom - 26), 24, MUTED_TEXT, "left")
    label_interval = -(-hand_count // MAX_HAND_LABELS)
    for hand in range(label_interval, hand_count + 1, label_interval):
        canvas.draw_text(str(hand), (compute_point(hand, low)[0], CHART_BOX.bottom - 26), 26, MUTED_TEXT)

    # Partners share a total, so they share a line. The viewer's line is drawn last, on top.
    others = sorted({rules.get_side(seat)[0] for seat in rules.seats if scene.viewer not in rules.get_side(seat)})
    colours = {seat: OPPONENT_COLOURS[index % len(OPPONENT_COLOURS)] for index, seat in enumerate(others)}
    colours[scene.viewer] = WINE
    for seat, colour in colours.items():
        points = [compute_point(hand, hand_totals[seat]) for hand, hand_totals in enumerate(totals)]
        charts.draw_polyline(canvas, PLOT_BOX, points, colour, 10 if seat == scene.viewer else 5)
    endpoints = {seat: compute_point(hand_count, totals[-1][seat]) for seat in colours}
    _draw_legend(canvas, PlayerLabels(scene.badges), endpoints, colours, totals[-1])
    marked_hands: list[int] = []
    for rank, mistake in enumerate(scene.worst_mistakes, 1):
        x, y = compute_point(mistake.hand_index + 1, totals[mistake.hand_index + 1][scene.viewer])
        _draw_rank_marker(canvas, rank, (x - 40 * marked_hands.count(mistake.hand_index), y))
        marked_hands.append(mistake.hand_index)


def _compute_y_ticks(low: int, high: int) -> range:
    """Return round y-axis tick values, from at most `low` to about `high`."""
    steps = (step * 10**power for power in count() for step in (5, 10, 25))
    step = next(step for step in steps if high - low <= step * MAX_Y_INTERVALS)
    first = low // step * step
    return range(first, max(high, first + step) + 1, step)


def _draw_legend(
    canvas: Canvas, labels: PlayerLabels, endpoints: dict[Seat, Point], colours: dict[Seat, str], totals: Sequence[int]
) -> None:
    """Draw an avatar and a total at each line's endpoint, spaced vertically so that they don't overlap."""
    order = sorted(endpoints, key=lambda seat: endpoints[seat][1])
    gap = min(62, (PLOT_BOX.height + 20) // len(order))
    label_ys: list[int] = []
    for index, seat in enumerate(order):
        min_y = label_ys[-1] + gap if label_ys else PLOT_BOX.top
        label_ys.append(min(max(endpoints[seat][1], min_y), PLOT_BOX.bottom + 10 - gap * (len(order) - 1 - index)))
    for seat, y in zip(order, label_ys, strict=True):
        position = PLOT_BOX.right + 56, y
        charts.draw_polyline(
            canvas,
            PLOT_BOX._replace(left=PLOT_BOX.right, right=position[0]).add_margin(20),
            [endpoints[seat], position],
            colours[seat],
            2,
        )
        canvas.draw_rounded_box(Box.from_centre(position, gap - 2, gap - 2), colours[seat])
        labels.draw_avatar(canvas, seat, position, gap - 8, colours[seat])
        canvas.draw_text(
            text.format_number(totals[seat]), (position[0] + 36, y), 36 if gap > 44 else 28, colours[seat], "left", 72
        )


def _draw_rank_marker(canvas: Canvas, rank: int, position: Point) -> None:
    canvas.draw_rounded_box(Box.from_centre(position, 42, 42), GOLD, border_colour=INK)
    canvas.draw_text(str(rank), position, 28, INK)


def _draw_mistake(canvas: Canvas, box: Box, rank: int, mistake: MistakeSummary, scene: MatchReportScene) -> None:
    x, y, card_style = box.centre[0], box.top + 30, scene.card_style
    canvas.draw_rounded_box(box, NIGHT, 16, DARK_BORDER)
    _draw_rank_marker(canvas, rank, (box.left + 30, y + 4))
    if len(scene.boards) == 1:
        canvas.draw_text(mistake.decision_label, (box.left + 60, y + 4), 28, PAPER, "left", 120)
    else:
        canvas.draw_text(f"Hand {mistake.hand_index + 1}", (box.left + 60, y - 9), 26, PAPER, "left", 120)
        canvas.draw_text(mistake.decision_label, (box.left + 60, y + 18), 24, SAGE, "left", 120)
    canvas.draw_text(format_move_cost(mistake.cost), (box.right - 14, y + 4), 48, GOLD, "right", 72)
    for side, chosen, colour, shape_name in (-1, mistake.chosen, CORAL, "cross"), (1, mistake.better, MINT, "tick"):
        if len(chosen) > 1:  # Stack the two passes vertically.
            y = box.bottom - 54 + 24 * side
            canvas.draw_mask(sprites.build_shape_mask(shape_name, 32), (x - 112, y), colour)
            draw_move_cards(canvas, chosen, (x + 18, y), 222, 44, card_style, colour)
        else:
            position = x + 62 * side, box.bottom - 46
            draw_move_cards(canvas, chosen, position, 112, 64, card_style, colour)
            draw_card_marker(canvas, CardMarker(colour, shape_name), (position[0] - 48, position[1] - 28))
