"""The image of a computer-only table: one row per seat, with its hand face up and its played card."""

from hearts.view import SeatView
from render import cards, seats, sprites
from render.canvas import WIDTH, Box, Canvas
from render.encoding import register_renderer
from render.fan import RECEIVED_MARKER, compute_card_fan_layout, draw_card_marker
from render.palette import GOLD, NIGHT, PAPER, SAGE, blend_colours
from render.player_labels import PlayerLabels
from render.scenes import FaceUpTableScene
from render.table import draw_table_heading
from render.trick import draw_trick_card

ROWS_TOP, ROW_HEIGHT = 100, 168
NAMEPLATE_LEFT, NAMEPLATE_RIGHT, MOVE_X = 24, 704, 784


@register_renderer
def _render_face_up_table(scene: FaceUpTableScene) -> Canvas:
    board, labels = scene.views[0].board, PlayerLabels(scene.badges)
    canvas = Canvas(sprites.build_felt_backdrop(ROWS_TOP + ROW_HEIGHT * board.rules.players + 20))
    draw_table_heading(canvas, board)
    if board.passing:
        canvas.draw_text(f"Pass {board.direction}", (WIDTH // 2 + 40, 58), 48, GOLD)
    for view in scene.views:
        top = ROWS_TOP + ROW_HEIGHT * view.seat
        _draw_face_up_hand(canvas, scene, view, top)
        _draw_seat_summary(canvas, scene, labels, view, Box(NAMEPLATE_LEFT, top + 104, NAMEPLATE_RIGHT, top + 158))
        _draw_seat_move(canvas, scene, labels, view, cards.compute_card_box((MOVE_X, top + 82), cards.SMALL_WIDTH))
    return canvas


def _draw_face_up_hand(canvas: Canvas, scene: FaceUpTableScene, view: SeatView, top: int) -> None:
    width = cards.MEDIUM_WIDTH if view.rules.hand_size <= 13 else cards.SMALL_WIDTH
    max_width, legal = NAMEPLATE_RIGHT - NAMEPLATE_LEFT - 20, view.legal
    hand = tuple(sorted(view.hand, key=scene.order.index))
    left_edges, compact_courts = compute_card_fan_layout(hand, width, max_width, scene.card_style, force_fit=True)
    centre_x, top = (NAMEPLATE_LEFT + NAMEPLATE_RIGHT) // 2, top + (18 if width == cards.MEDIUM_WIDTH else 28)
    boxes = [Box(centre_x + left_edge, top, centre_x + left_edge + width, top + 104) for left_edge in left_edges]
    for card, box, covering_box in zip(hand, boxes, [*boxes[1:], None], strict=False):
        cards.draw_card_face_up(
            canvas,
            card,
            box,
            scene.card_style,
            compact_courts=compact_courts,
            dimmed=bool(legal) and card not in legal,
            covering_box=covering_box,
        )
        if card in view.received and not view.board.tricks:
            draw_card_marker(canvas, RECEIVED_MARKER, (box.left + width // 6, box.top - 10))


def _draw_seat_summary(canvas: Canvas, scene: FaceUpTableScene, labels: PlayerLabels, view: SeatView, box: Box) -> None:
    board, seat, y = view.board, view.seat, box.centre[1]
    pile, is_active = board.piles[seat], board.turn == seat
    text_colour = seats.draw_nameplate(canvas, box, board.rules, seat, is_active)
    seats.draw_seat_avatar(canvas, labels, board.rules, seat, (box.left + 32, y + 2), 64)
    seats.draw_seat_name(canvas, labels, seat, (box.left + 166, y), 180, text_colour)
    seats.draw_seat_score(canvas, board, seat, (box.right - 100, y), 184, is_active)
    for index, card in enumerate(seats.select_queen_and_bonus_jack(board.rules, pile)):
        seats.draw_card_chip(canvas, card, (box.right - 232 - index * 72, y), scene.card_style)


def _draw_seat_move(canvas: Canvas, scene: FaceUpTableScene, labels: PlayerLabels, view: SeatView, box: Box) -> None:
    """Draw in `box` the seat's passed cards, its card in the trick, or an empty slot."""
    board, (x, y) = view.board, box.centre
    if board.passing and view.passed:
        for index, card in enumerate(view.passed):
            cards.draw_card_tile(
                canvas, card, Box.from_centre((x + (index - 1) * 49, y - 12), 46, 80), scene.card_style
            )
        canvas.draw_text(
            labels.format_with_names("to {}", board.get_pass_receiver(view.seat), font_size=26, max_width=146),
            (x, y + 52),
            26,
            PAPER,
            max_width=146,
        )
    elif view.seat in dict(board.displayed_trick):
        draw_trick_card(canvas, board, view.seat, box, scene.card_style)
    elif view.seat in board.seats_to_act:
        cards.draw_card_placeholder(canvas, box, GOLD)
        seats.draw_waiting_dots(canvas, box.centre, 12, GOLD)
    else:
        cards.draw_card_placeholder(canvas, box, blend_colours(SAGE, NIGHT, 0.6))
