"""Draw the centre of the table during the pass."""

import math

from hearts.cards import Cards
from hearts.rules import PASS_SIZE, Direction
from render import cards, sprites
from render.canvas import Canvas
from render.palette import GOLD, NIGHT, PAPER, SAGE, STRAW, blend_colours
from render.table_perspective import TablePerspective
from render.trick import draw_info_caption

MAX_TEXT_WIDTH = 380


def draw_passing_phase(canvas: Canvas, perspective: TablePerspective, chosen: Cards) -> None:
    board, view, (x, y) = perspective.board, perspective.view, perspective.layout.centre
    canvas.draw_text(f"Pass {board.direction}", (x, y - 152), 48, PAPER, max_width=MAX_TEXT_WIDTH)
    _draw_pass_direction(canvas, perspective, y - 100)
    for index in range(PASS_SIZE):
        box = cards.compute_card_box((x + (index - 1) * 124, y + 12), cards.SMALL_WIDTH)
        if not view:
            cards.draw_card_face_down(canvas, box)
        elif index < len(chosen):
            cards.draw_card_face_up(canvas, chosen[index], box, perspective.card_style)
        else:
            cards.draw_card_placeholder(canvas, box, blend_colours(SAGE, NIGHT, 0.25))
            canvas.draw_text("?", box.centre, 48, SAGE)
    canvas.draw_text(
        _format_pass_prompt(perspective, len(chosen)), (x, y + 124), 32, STRAW, max_width=MAX_TEXT_WIDTH - 20
    )
    if view:
        giver, info_box = board.get_pass_sender(view.seat), perspective.layout.info_box
        perspective.labels.draw_avatar(canvas, giver, (info_box.centre[0], info_box.top + 24), 48)
        draw_info_caption(canvas, perspective, "{}", giver, 56, PAPER)
        draw_info_caption(canvas, perspective, "passes to you", giver, 86)


def _draw_pass_direction(canvas: Canvas, perspective: TablePerspective, y: int) -> None:
    """Draw the receiver's name between chevrons that point in the pass direction."""
    board, x = perspective.board, perspective.layout.centre[0]
    receiver = board.get_pass_receiver(perspective.bottom_seat)
    receiver_dx = perspective.get_position(receiver).seat_centre[0] - x
    angle = 0 if board.direction == Direction.ACROSS else round(math.copysign(90, receiver_dx))
    text = (
        perspective.labels.format_with_names("to {}", receiver, font_size=32, max_width=230)
        if perspective.view
        else "three cards"
    )
    half_width = canvas.draw_text(text, (x, y), 32, GOLD, max_width=230) // 2
    for side in -1, 1:
        for step in 0, 1:
            position = (
                (x + side * (half_width + 30 + step * 24), y)
                if angle
                else (x + side * (half_width + 36), y - 9 + step * 20)
            )
            canvas.draw_mask(sprites.build_shape_mask("chevron", 44, angle), position, GOLD)


def _format_pass_prompt(perspective: TablePerspective, chosen_count: int) -> str:
    pending_seats = sorted(perspective.board.seats_to_pass)
    if perspective.view and perspective.view.must_pass:
        return ("Choose 3 cards", "Choose 2 more", "Choose 1 more", "Ready to pass")[min(chosen_count, PASS_SIZE)]
    if len(pending_seats) > 1:
        return f"Waiting for {len(pending_seats)} players"
    return perspective.labels.format_with_names(
        "Waiting for {}", *pending_seats, font_size=32, max_width=MAX_TEXT_WIDTH - 20
    )
