"""The image of a finished hand's cards: one row per seat and one column per trick."""

from hearts.rules import Seat
from render import cards, sprites, text
from render.cancellation.all_hands import render_cancellation_hands
from render.canvas import WIDTH, Box, Canvas
from render.encoding import register_renderer
from render.palette import CORAL, DARK_BORDER, GOLD, NIGHT, PAPER, SAGE, SKY
from render.player_labels import PlayerLabels
from render.scenes import AllHandsScene
from render.table import format_hand_title
from render.trick import draw_led_card_marker

ROWS_TOP, ROW_HEIGHT, MARGIN_PIXELS = 124, 164, 28


@register_renderer
def _render_all_hands(scene: AllHandsScene) -> Canvas:
    board = scene.board
    if board.rules.deck_count > 1:
        return render_cancellation_hands(scene, format_hand_title(board, scene.title))
    canvas = Canvas(sprites.build_felt_backdrop(ROWS_TOP + ROW_HEIGHT * board.rules.players + 18))
    canvas.draw_text(format_hand_title(board, scene.title), (36, 52), 42, GOLD, "left", max_width=220)
    _draw_legend(canvas, any(scene.passes))
    for trick_index in range(len(board.tricks)):
        canvas.draw_text(
            str(trick_index + 1), (_compute_column_x(scene, trick_index), ROWS_TOP - 20), text.MIN_FONT_SIZE, SAGE
        )
    for seat in board.rules.seats:
        _draw_seat_cards_row(canvas, scene, seat, ROWS_TOP + ROW_HEIGHT * seat)
    return canvas


def _compute_column_width(scene: AllHandsScene) -> int:
    return (WIDTH - 2 * MARGIN_PIXELS) // scene.board.rules.hand_size


def _compute_column_x(scene: AllHandsScene, trick_index: int) -> int:
    return WIDTH // 2 + _compute_column_width(scene) * (2 * trick_index + 1 - scene.board.rules.hand_size) // 2


def _draw_legend(canvas: Canvas, has_pass: bool) -> None:
    entries = [("Took it", GOLD, None), ("Led", PAPER, None), *[("Received", PAPER, SKY)] * has_pass]
    x = WIDTH - 36
    for label, fill_colour, border_colour in reversed(entries):
        x -= canvas.draw_text(label, (x, 52), 26, PAPER, "right") + 26
        if label == "Led":
            draw_led_card_marker(canvas, (x + 4, 52))
        else:
            canvas.draw_rounded_box(Box.from_centre((x, 52), 30, 40), fill_colour, 6, border_colour, border_width=6)
        x -= 44


def _draw_seat_cards_row(canvas: Canvas, scene: AllHandsScene, seat: Seat, top: int) -> None:
    board, labels, y = scene.board, PlayerLabels(scene.badges, scene.viewer), top + 32
    row_border_colour = GOLD if seat == scene.viewer else DARK_BORDER
    canvas.draw_rounded_box(
        Box(MARGIN_PIXELS - 8, top, WIDTH - MARGIN_PIXELS + 8, top + ROW_HEIGHT - 6), NIGHT, 16, row_border_colour
    )
    labels.draw_avatar(canvas, seat, (58, y), 52)
    x = 94 + canvas.draw_text(labels.fit_name(seat, 32, 180), (94, y), 32, PAPER, "left", max_width=180)
    score = board.scores[seat]
    canvas.draw_text(text.format_signed_number(score), (x + 14, y), 32, CORAL if score > 0 else SAGE, "left")
    if passed := scene.passes[seat]:
        label = labels.format_with_names("Passed to {}", board.get_pass_receiver(seat), font_size=26, max_width=230)
        canvas.draw_text(label, (WIDTH - MARGIN_PIXELS - 232, y), 26, SAGE, "right", max_width=230)
        for index, card in enumerate(passed):
            cards.draw_card_tile(
                canvas, card, Box.from_centre((WIDTH - MARGIN_PIXELS - 186 + index * 74, y), 70, 42), scene.card_style
            )
    for trick_index, trick in enumerate(board.tricks):
        card, is_taker = dict(trick)[seat], board.trick_takers[trick_index] == seat
        box = Box.from_centre(
            (_compute_column_x(scene, trick_index), top + 106), min(76, _compute_column_width(scene) - 4), 84
        )
        border_colour = SKY if card in scene.passes[board.get_pass_sender(seat)] else None
        cards.draw_card_tile(canvas, card, box, scene.card_style, GOLD if is_taker else PAPER, border_colour)
        if trick[0].seat == seat:
            draw_led_card_marker(canvas, (box.left + 5, box.top + 3))
