"""The image that compares a hand's original outcome with that of a second try."""

from hearts.rules import Seat
from render import charts, seats, sprites, text
from render.canvas import HEIGHT, WIDTH, Box, Canvas
from render.coach.common import draw_move_cards
from render.coach.scenes import MoveOutcome, SecondTryScene
from render.encoding import register_renderer
from render.palette import BRASS, GOLD, GREEN, INK, MUTED_TEXT, RED, SAGE
from render.player_labels import PlayerLabels
from render.scenes import CardStyle

FIRST_TRY_BOX, SECOND_TRY_BOX = Box(28, 140, 432, 630), Box(448, 140, 852, 630)
ROWS_TOP = 296
MAX_ROWS = 6  # At a larger table, the seats with the lowest scores are omitted.


@register_renderer
def _render_second_try(scene: SecondTryScene) -> Canvas:
    canvas = Canvas(sprites.build_felt_backdrop(HEIGHT))
    canvas.draw_text(scene.headline, (WIDTH // 2, 58), 56, GOLD)
    canvas.draw_text(scene.subtitle, (WIDTH // 2, 110), 28, SAGE)
    _draw_move_outcome(canvas, FIRST_TRY_BOX, "The first time", scene.first, scene.seat, scene.card_style)
    _draw_move_outcome(canvas, SECOND_TRY_BOX, "This time", scene.second, scene.seat, scene.card_style)
    return canvas


def _draw_move_outcome(
    canvas: Canvas, box: Box, title: str, continuation: MoveOutcome, viewer: Seat, card_style: CardStyle
) -> None:
    board, labels = continuation.board, PlayerLabels(continuation.badges, viewer)
    charts.draw_sheet_background(canvas, box)
    canvas.draw_text(title, (box.centre[0], box.top + 34), 32, MUTED_TEXT)
    draw_move_cards(canvas, continuation.chosen, (box.centre[0], box.top + 104), box.width - 30, 76, card_style, BRASS)
    clockwise = [(viewer + step) % board.rules.players for step in board.rules.seats]
    visible_seats = sorted(clockwise, key=lambda seat: (seat != viewer, -board.scores[seat]))[:MAX_ROWS]
    height = (box.bottom - 6 - ROWS_TOP) // len(visible_seats)
    for index, seat in enumerate(sorted(visible_seats, key=clockwise.index)):
        row = Box(box.left + 2, ROWS_TOP + index * height, box.right - 2, ROWS_TOP + (index + 1) * height)
        charts.draw_row_background(canvas, row, seat == viewer, radius=0)
        y, size = row.centre[1] + 1, min(64, height - 8)
        labels.draw_avatar(canvas, seat, (row.left + 44, y), size)
        special_cards = seats.select_queen_and_bonus_jack(board.rules, board.piles[seat])[:1]
        max_width = 130 if special_cards else 200
        canvas.draw_text(labels.fit_name(seat, 32, max_width), (row.left + 84, y), 32, INK, "left", max_width)
        if seat == board.shooter:
            canvas.draw_tag("Moon", (row.right - 142, y), INK, GOLD, text.MIN_FONT_SIZE)
        elif special_cards:
            seats.draw_card_chip(canvas, special_cards[0], (row.right - 146, y), card_style)
        score, is_large = board.scores[seat], seat == viewer and height > 60
        canvas.draw_text(
            text.format_signed_number(score),
            (row.right - 14, y),
            48 if is_large else 36,
            RED if score > 0 else GREEN,
            "right",
            90,
        )
