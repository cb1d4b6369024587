"""Draw a finished hand's summary: who took the queens and leftover cards, and a score row per seat."""

from hearts.board import Board
from hearts.cards import QUEEN_OF_SPADES, Suit, filter_by_suit
from hearts.rules import Seat
from render import cards, charts, seats, sprites, text
from render.canvas import Box, Canvas
from render.palette import GOLD, GREEN, INK, MUTED_TEXT, PAPER, PLUM, RED, SAGE
from render.player_labels import PlayerLabels
from render.scenes import CardStyle

HEADER_HEIGHT = 40
TAKEN_CARDS_X, HAND_X, TOTAL_X = 484, 738, 838  # Column edges: left for the first, right for the others.


def draw_cancellation_recap(
    canvas: Canvas, board: Board, labels: PlayerLabels, box: Box, card_style: CardStyle
) -> None:
    x, y = box.centre[0], box.top

    def draw_caption(template: str, seat: Seat, y: int, colour: str = PAPER) -> None:
        canvas.draw_text(
            labels.format_with_names(template, seat, font_size=28, max_width=box.width),
            (x, y),
            28,
            colour,
            max_width=box.width,
        )

    for giver, taker in board.get_card_captures(QUEEN_OF_SPADES):
        cards.draw_card_tile(canvas, QUEEN_OF_SPADES, Box.from_centre((x, y + 40), 64, 80), card_style, PAPER, PLUM)
        labels.draw_avatar(canvas, taker, (x + 72, y + 40), 64, GOLD)
        if giver is None:
            canvas.draw_text("Left over, and", (x, y + 102), 28, max_width=box.width)
        else:
            labels.draw_avatar(canvas, giver, (x - 72, y + 40), 64)
            draw_caption("{} played" if giver == taker else "{} gave her", giver, y + 102)
        draw_caption("and took her" if giver == taker else "to {}", taker, y + 134, GOLD)
        y += 168
    if board.undealt_cards:
        canvas.draw_text("Left over", (x, y + 14), 28, SAGE)
        draw_caption("to {}", board.trick_takers[0], y + 46, GOLD)
    for index, card in enumerate(board.undealt_cards):
        row, column = divmod(index, 3)
        column_count = min(3, len(board.undealt_cards) - 3 * row)
        cards.draw_card_tile(
            canvas,
            card,
            Box.from_centre((x + 37 * (2 * column + 1 - column_count), y + 92 + 50 * row), 70, 44),
            card_style,
        )


def draw_cancellation_scores(
    canvas: Canvas, board: Board, labels: PlayerLabels, sheet: Box, card_style: CardStyle
) -> None:
    """Draw one score row per seat in `sheet`, lowest total first."""
    charts.draw_sheet_background(canvas, sheet)
    for label, x in ("Hand", HAND_X), ("Total", TOTAL_X):
        canvas.draw_text(label, (x, sheet.top + 22), 26, MUTED_TEXT, "right")
    height, totals = (sheet.height - HEADER_HEIGHT - 6) // board.rules.players, board.totals_after
    for index, seat in enumerate(sorted(board.rules.seats, key=totals.__getitem__)):
        top = sheet.top + HEADER_HEIGHT + height * index
        row_box, y = Box(sheet.left + 2, top, sheet.right - 2, top + height), top + height // 2 + 1
        charts.draw_row_background(canvas, row_box, seat == labels.viewer)
        labels.draw_avatar(canvas, seat, (sheet.left + 32, y), 40)
        left = sheet.left + 60
        canvas.draw_text(
            labels.fit_name(seat, 32, TAKEN_CARDS_X - left - 6), (left, y), 32, INK, "left", TAKEN_CARDS_X - left - 6
        )
        _draw_taken_cards(canvas, board, seat, y, card_style)
        score = board.scores[seat]
        canvas.draw_text(text.format_signed_number(score), (HAND_X, y), 36, RED if score > 0 else GREEN, "right", 76)
        canvas.draw_text(text.format_number(totals[seat]), (TOTAL_X, y), 36, INK, "right", 90)


def _draw_taken_cards(canvas: Canvas, board: Board, seat: Seat, y: int, card_style: CardStyle) -> None:
    pile, x = board.piles[seat], TAKEN_CARDS_X
    heart_count, queen_count = len(filter_by_suit(pile, Suit.HEARTS)), pile.count(QUEEN_OF_SPADES)
    if not heart_count and not queen_count:
        label, colour = ("Clean hand", GREEN) if board.shooter is None else ("Moonstruck", PLUM)
        canvas.draw_text(label, (x, y), 26, colour, "left")
    if heart_count:
        canvas.draw_mask(sprites.build_shape_mask(Suit.HEARTS.letter, 26), (x + 13, y), RED)
        x += 32 + canvas.draw_text(str(heart_count), (x + 28, y), 28, RED, "left")
    if queen_count:
        seats.draw_card_chip(canvas, QUEEN_OF_SPADES, (x + 35, y), card_style)
    if queen_count > 1:
        canvas.draw_text(f"×{queen_count}", (x + 72, y), 28, PLUM, "left")
