"""The image of a finished hand's cards: a row per seat, a column per trick, and the leftover cards."""

from hearts.board import Play
from hearts.rules import Seat
from render import cards, sprites, text
from render.canvas import WIDTH, Box, Canvas
from render.palette import CORAL, DARK_BORDER, GOLD, NIGHT, PAPER, SAGE, SKY, SLATE
from render.player_labels import PlayerLabels
from render.scenes import AllHandsScene
from render.trick import draw_led_card_marker

ROWS_TOP, ROW_HEIGHT, FOOTER_HEIGHT = 124, 80, 70
ROW_LEFT, COLUMNS_LEFT, COLUMNS_RIGHT = 20, 156, WIDTH - 24


def render_cancellation_hands(scene: AllHandsScene, title: str) -> Canvas:
    board, labels = scene.board, PlayerLabels(scene.badges, scene.viewer)
    bottom = ROWS_TOP + ROW_HEIGHT * board.rules.players
    canvas = Canvas(sprites.build_felt_backdrop(bottom + FOOTER_HEIGHT * bool(board.undealt_cards) + 22))
    canvas.draw_text(title, (36, 52), 42, GOLD, "left", max_width=190)
    _draw_legend(canvas)
    for trick_index, trick in enumerate(board.tricks):
        position = _compute_column_x(scene, trick_index), ROWS_TOP - 20
        if board.find_winning_play(trick):
            canvas.draw_text(str(trick_index + 1), position, text.MIN_FONT_SIZE, SAGE)
        else:
            canvas.draw_tag(str(trick_index + 1), position, SKY, NIGHT, text.MIN_FONT_SIZE)
    for seat in board.rules.seats:
        _draw_cancellation_seat_row(canvas, scene, labels, seat, ROWS_TOP + ROW_HEIGHT * seat)
    if board.undealt_cards:
        label = labels.format_with_names("Left over, to {}", board.trick_takers[0], font_size=28, max_width=340)
        x = 36 + canvas.draw_text(label, (36, bottom + 32), 28, PAPER, "left", max_width=340)
        for index, card in enumerate(board.undealt_cards):
            cards.draw_card_tile(
                canvas, card, Box.from_centre((x + 50 + 76 * index, bottom + 32), 70, 44), scene.card_style
            )
    return canvas


def _compute_column_width(scene: AllHandsScene) -> int:
    return (COLUMNS_RIGHT - COLUMNS_LEFT) // scene.board.rules.hand_size


def _compute_column_x(scene: AllHandsScene, trick_index: int) -> int:
    return COLUMNS_LEFT + _compute_column_width(scene) * (2 * trick_index + 1) // 2


def _draw_legend(canvas: Canvas) -> None:
    x = WIDTH - 36
    for label, colour in ("No winner", SKY), ("Cancelled", SLATE), ("Led", None), ("Took it", GOLD):
        x -= canvas.draw_text(label, (x, 52), text.MIN_FONT_SIZE, PAPER, "right") + 20
        if colour:
            canvas.draw_rounded_box(Box.from_centre((x, 52), 26, 34), colour, 6)
        else:
            draw_led_card_marker(canvas, (x, 52))
        x -= 28


def _draw_cancellation_seat_row(
    canvas: Canvas, scene: AllHandsScene, labels: PlayerLabels, seat: Seat, top: int
) -> None:
    board, max_width = scene.board, COLUMNS_LEFT - ROW_LEFT - 14
    canvas.draw_rounded_box(
        Box(ROW_LEFT, top, WIDTH - ROW_LEFT, top + ROW_HEIGHT - 4),
        NIGHT,
        12,
        GOLD if seat == scene.viewer else DARK_BORDER,
    )
    canvas.draw_text(labels.fit_name(seat, 28, max_width), (ROW_LEFT + 10, top + 22), 28, PAPER, "left", max_width)
    score = board.scores[seat]
    canvas.draw_text(
        text.format_signed_number(score), (ROW_LEFT + 10, top + 55), 28, CORAL if score > 0 else SAGE, "left"
    )
    for trick_index, trick in enumerate(board.tricks):
        card, box = (
            dict(trick)[seat],
            Box.from_centre((_compute_column_x(scene, trick_index), top + 39), _compute_column_width(scene) - 4, 64),
        )
        if card in board.get_cancelled_cards(trick):
            cards.draw_card_tile(canvas, card, box, scene.card_style, SLATE)
        else:
            cards.draw_card_tile(
                canvas,
                card,
                box,
                scene.card_style,
                GOLD if board.find_winning_play(trick) == Play(seat, card) else PAPER,
            )
        if trick[0].seat == seat:
            draw_led_card_marker(canvas, (box.left, box.top))
