"""Draw the Cancellation table: two rows of seats in clockwise order, each with its card in the trick."""

from hearts.board import Board, Play
from hearts.cards import Card
from hearts.rules import Seat
from render import cards, seats, sprites, text
from render.canvas import WIDTH, Box, Canvas, Point
from render.palette import BRASS, GOLD, INK, NIGHT, PAPER, RED, SAGE, SILVER, SKY, SLATE, STRAW, blend_colours
from render.player_labels import PlayerLabels
from render.scenes import CardStyle, TableScene

SEATS_TOP, GAP_PIXELS, MARGIN_PIXELS, MAX_SEAT_WIDTH = 104, 8, 22, 224
SEATED_BOTTOM, OVERHEAD_BOTTOM = 468, 584
STATUS_X, MAX_STATUS_WIDTH = 466, 400  # Between the two corners of the heading.


def draw_cancellation_table(canvas: Canvas, scene: TableScene) -> None:
    board, viewer = scene.board, scene.view.seat if scene.view else None
    labels = PlayerLabels(scene.badges, viewer)
    _draw_trick_status(canvas, board, labels)
    for seat_offset, box in enumerate(
        compute_seat_boxes(board.rules.players, SEATED_BOTTOM if scene.view else OVERHEAD_BOTTOM)
    ):
        _draw_seat(canvas, board, labels, ((viewer or 0) + seat_offset) % board.rules.players, box, scene.card_style)


def compute_seat_boxes(player_count: int, bottom: int) -> list[Box]:
    """Return one box per seat, clockwise from the middle of the lower row."""
    upper_count, lower_count = player_count // 2, player_count - player_count // 2
    width, height = (
        min(MAX_SEAT_WIDTH, (WIDTH - 2 * MARGIN_PIXELS + GAP_PIXELS) // lower_count - GAP_PIXELS),
        (bottom - SEATS_TOP - GAP_PIXELS) // 2,
    )

    def compute_row(count: int, y: int) -> list[Box]:
        xs = (WIDTH // 2 + (width + GAP_PIXELS) * (2 * column + 1 - count) // 2 for column in range(count))
        return [Box.from_centre((x, y), width, height) for x in xs]

    clockwise_boxes = [
        *reversed(compute_row(lower_count, bottom - height // 2)),
        *compute_row(upper_count, SEATS_TOP + height // 2),
    ]
    return [*clockwise_boxes[lower_count // 2 :], *clockwise_boxes[: lower_count // 2]]


def _draw_cancelled_card(canvas: Canvas, card: Card, box: Box, card_style: CardStyle) -> None:
    """Draw `card` as a grey tile with a cross in its corner, leaving its rank and suit legible."""
    cards.draw_card_tile(canvas, card, box, card_style, SLATE)
    size = min(34, box.width * 3 // 5)
    corner = box.right - size // 5, box.top + size // 5
    canvas.draw_rounded_box(Box.from_centre(corner, size, size), RED, border_colour=PAPER)
    canvas.draw_mask(sprites.build_shape_mask("cross", size * 3 // 5), corner, PAPER)


def _draw_trick_status(canvas: Canvas, board: Board, labels: PlayerLabels) -> None:
    """Draw the current trick's suit and points, or its taker, and below that any tricks held over."""
    if board.led_suit is not None:
        points = board.sum_trick_points(board.trick)
        headline = f"{board.led_suit.plural.title()} led" if board.find_winning_play(board.trick) else "Nobody winning"
        headline += f"  {text.format_signed_number(points)}" if points else ""
        detail = (
            labels.format_with_names("Last trick: {}", board.trick_takers[-1], font_size=26, max_width=MAX_STATUS_WIDTH)
            if board.trick_takers
            else ""
        )
    elif board.carried_tricks:
        headline, detail = "Nobody took it", ""
    elif board.tricks:
        points = board.sum_trick_points(*board.last_taken_tricks)
        headline = labels.format_with_names(
            "{} took it", board.trick_takers[-1], font_size=36, max_width=MAX_STATUS_WIDTH
        )
        detail = _format_points(points).capitalize() + (
            f" in {len(board.last_taken_tricks)} tricks" if len(board.last_taken_tricks) > 1 else ""
        )
    else:
        headline, detail = (
            "Twins cancel",
            f"{board.rules.undealt_count} hidden cards to win" if board.rules.undealt_count else "",
        )
    canvas.draw_text(headline, (STATUS_X, 42), 36, PAPER, max_width=MAX_STATUS_WIDTH)
    if board.carried_tricks:
        trick_count, points = len(board.carried_tricks), board.carried_points
        held_over_text = f"{trick_count} trick{'s' if trick_count > 1 else ''} held over" + (
            f"  {text.format_signed_number(points)}" if points else ""
        )
        canvas.draw_tag(held_over_text, (STATUS_X, 80), SKY, INK, 28)
    elif detail:
        canvas.draw_text(detail, (STATUS_X, 78), 26, SAGE, max_width=MAX_STATUS_WIDTH)


def _format_points(points: int) -> str:
    return f"{points or 'no'} point{'s' * (points != 1)}"


def _draw_seat(canvas: Canvas, board: Board, labels: PlayerLabels, seat: Seat, box: Box, card_style: CardStyle) -> None:
    """Draw `seat` in `box`, filled with gold if it is on turn.

    A winning card is also gold, but a seat that has yet to play to the trick never shows one.
    """
    is_active = board.turn == seat
    text_colour = seats.draw_nameplate(canvas, box, board.rules, seat, is_active)
    seats.draw_seat_name(canvas, labels, seat, (box.centre[0], box.top + 22), box.width - 12, text_colour)
    width, height = min(box.width * 52 // 100, 104), min(box.height - 68, 140)
    slot = Box.from_centre((box.right - 7 - width // 2, box.centre[1] + 9), width, height)
    x, y = (box.left + slot.left) // 2, slot.centre[1]
    canvas.draw_text(seats.TOTAL_CAPTION, (x, y - 42), text.MIN_FONT_SIZE, INK if is_active else SAGE)
    canvas.draw_text(text.format_number(board.totals[seat]), (x, y - 10), 32, INK if is_active else STRAW, max_width=66)
    seats.draw_hand_tag(canvas, board, seat, (x, y + 28), has_caption=False)
    if card := dict(board.displayed_trick).get(seat):
        _draw_played_card(canvas, board, Play(seat, card), slot, (box.centre[0], box.bottom - 12), card_style)
    else:
        _draw_empty_card_slot(canvas, labels, seat, slot, is_active, is_leading=not board.trick)
    if labels.badges[seat].is_covered:
        canvas.draw_tag("Auto", (slot.centre[0], slot.top + 8), SILVER, INK, text.MIN_FONT_SIZE, INK)


def _draw_played_card(
    canvas: Canvas, board: Board, play: Play, slot: Box, tag_position: Point, card_style: CardStyle
) -> None:
    trick = board.displayed_trick
    if play.card in board.get_cancelled_cards(trick):
        _draw_cancelled_card(canvas, play.card, slot, card_style)
        canvas.draw_tag("Cancelled", tag_position, SLATE, INK, text.MIN_FONT_SIZE, NIGHT)
    elif len(trick) > 1 and play == board.find_winning_play(trick):
        cards.draw_card_tile(canvas, play.card, slot, card_style, GOLD, INK if board.turn == play.seat else PAPER)
        canvas.draw_tag("Winning" if board.trick else "Took it", tag_position, GOLD, INK, text.MIN_FONT_SIZE, NIGHT)
    else:
        cards.draw_card_tile(canvas, play.card, slot, card_style)
        if play == trick[0]:
            canvas.draw_tag("Led", tag_position, NIGHT, PAPER, text.MIN_FONT_SIZE, BRASS)


def _draw_empty_card_slot(
    canvas: Canvas, labels: PlayerLabels, seat: Seat, slot: Box, is_active: bool, is_leading: bool
) -> None:
    """Draw the slot of a seat that has yet to play: its avatar, or a prompt if it is the viewer's turn."""
    x, y = slot.centre
    cards.draw_card_placeholder(canvas, slot, NIGHT if is_active else blend_colours(SAGE, NIGHT, 0.7))
    if is_active and seat == labels.viewer:
        canvas.draw_text("Your", (x, y - 17), 28, GOLD)
        canvas.draw_text("lead" if is_leading else "turn", (x, y + 17), 28, GOLD)
    elif is_active:
        labels.draw_avatar(canvas, seat, (x, y - 18), 60)
        canvas.draw_text("to play", (x, y + 32), text.MIN_FONT_SIZE, GOLD)
    else:
        labels.draw_avatar(canvas, seat, (x, y), 60)
