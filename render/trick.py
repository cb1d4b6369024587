"""Draw the current trick in the centre of the table, and the last trick in the corner."""

from hearts.board import Board, Play, Trick
from hearts.cards import filter_by_suit
from hearts.rules import Seat
from render import cards, sprites, text
from render.canvas import Box, Canvas, Point
from render.fan import RECEIVED_MARKER, draw_card_marker
from render.palette import BRASS, GOLD, GREEN, INK, NIGHT, PAPER, RED, SAGE, STRAW, blend_colours
from render.scenes import CardStyle
from render.table_perspective import TablePerspective


def draw_trick(canvas: Canvas, perspective: TablePerspective, with_avatars: bool = False) -> None:
    board, width = perspective.board, perspective.layout.card_width
    trick = board.trick if perspective.is_trick_cleared else board.displayed_trick
    if board.turn is not None and (board.trick or not trick):
        _draw_current_turn_placeholder(
            canvas,
            perspective,
            board.turn,
            cards.compute_card_box(perspective.get_position(board.turn).card_centre, width),
        )
    for seat, _ in trick:
        box = cards.compute_card_box(perspective.get_position(seat).card_centre, width)
        draw_trick_card(canvas, board, seat, box, perspective.card_style)
        if with_avatars or width == cards.SMALL_WIDTH:  # At a large table, position doesn't identify the player.
            perspective.labels.draw_avatar(canvas, seat, (box.right - 16, box.top + 12), 42, PAPER)


def draw_trick_card(canvas: Canvas, board: Board, seat: Seat, box: Box, card_style: CardStyle) -> None:
    """Draw `seat`'s card in the displayed trick, with tags if it was led or is winning."""
    trick = board.displayed_trick
    card = dict(trick)[seat]
    is_winning = len(trick) > 1 and board.find_winning_play(trick) == Play(seat, card)
    cards.draw_played_card(canvas, card, box, card_style, GOLD if is_winning else None)
    cards.draw_penalty_tag(canvas, card, board.rules, (box.left + 20, box.centre[1] + 16))
    tag_position = box.centre[0], box.bottom - 14
    if is_winning:
        canvas.draw_tag("Winning" if board.trick else "Took it", tag_position, GOLD, INK, text.MIN_FONT_SIZE, NIGHT)
    if seat == trick[0].seat:
        canvas.draw_tag(
            "Led",
            (box.right - 26, tag_position[1] - 34) if is_winning else tag_position,
            NIGHT,
            PAPER,
            text.MIN_FONT_SIZE,
            BRASS,
        )


def draw_led_card_marker(canvas: Canvas, position: Point) -> None:
    """Draw the arrow that marks a led card which is too small for a "Led" tag."""
    canvas.draw_rounded_box(Box.from_centre(position, 26, 26), INK, border_colour=PAPER)
    canvas.draw_mask(sprites.build_shape_mask("arrow", 16, 90), position, PAPER)


def _draw_current_turn_placeholder(canvas: Canvas, perspective: TablePerspective, seat: Seat, box: Box) -> None:
    (x, y), led = box.centre, perspective.board.led_suit
    if not perspective.view or seat != perspective.view.seat:
        cards.draw_card_placeholder(canvas, box, blend_colours(GOLD, NIGHT, 0.35))
        perspective.labels.draw_avatar(canvas, seat, (x, y - 20), 76)
        canvas.draw_text("to play", (x, y + 44), 28, GOLD)
        return
    cards.draw_card_placeholder(canvas, box, GOLD, halo_colour=BRASS)
    followable_cards = led is not None and filter_by_suit(perspective.view.hand, led)
    top = y - (48 if followable_cards else 20)
    canvas.draw_text("Your", (x, top), 36, GOLD)
    canvas.draw_text("turn" if led is not None else "lead", (x, top + 38), 36, GOLD)
    if followable_cards:
        canvas.draw_mask(sprites.build_shape_mask(followable_cards[0].suit.letter, 54), (x, y + 42), PAPER)


def draw_info_box(canvas: Canvas, perspective: TablePerspective) -> None:
    board = perspective.board
    if board.tricks:
        (_draw_last_trick if board.trick or perspective.is_trick_cleared else _draw_trick_outcome)(
            canvas, perspective, board.tricks[-1]
        )
    elif perspective.view and perspective.view.received:
        box, giver = perspective.layout.info_box, board.get_pass_sender(perspective.view.seat)
        draw_info_caption(canvas, perspective, "From {}", giver)
        for index, card in enumerate(perspective.view.received):
            tile_box = Box.from_centre((box.centre[0] + (index - 1) * 66, box.bottom - 46), 60, 82)
            cards.draw_card_tile(canvas, card, tile_box, perspective.card_style, border_colour=RECEIVED_MARKER.colour)
        draw_card_marker(canvas, RECEIVED_MARKER, (box.centre[0] - 102, box.bottom - 74))


def draw_info_caption(
    canvas: Canvas, perspective: TablePerspective, template: str, seat: Seat, y_offset: int = 0, colour: str = SAGE
) -> None:
    box = perspective.layout.info_box
    label = perspective.labels.format_with_names(template, seat, font_size=26, max_width=box.width)
    canvas.draw_text(label, (box.centre[0], box.top + 12 + y_offset), 26, colour, max_width=box.width)


def _draw_trick_outcome(canvas: Canvas, perspective: TablePerspective, trick: Trick) -> None:
    box, taker = perspective.layout.info_box, perspective.board.get_trick_taker(trick)
    points, x = perspective.board.sum_trick_points(trick), box.centre[0]
    draw_info_caption(canvas, perspective, "{} took it", taker, 6, PAPER)
    if points:
        canvas.draw_tag(
            f"{text.format_signed_number(points)} point{'s' * (points != 1)}",
            (x, box.top + 54),
            RED if points > 0 else GREEN,
            PAPER,
        )
    else:
        canvas.draw_text("No points", (x, box.top + 52), 26, SAGE)
    if perspective.view and perspective.view.seat == perspective.board.turn:
        canvas.draw_tag("Your lead", (x, box.top + 100), GOLD, INK, 32, STRAW)
    elif perspective.board.turn is not None:
        draw_info_caption(canvas, perspective, "{} to lead", taker, 82, GOLD)


def _draw_last_trick(canvas: Canvas, perspective: TablePerspective, trick: Trick) -> None:
    box, taker = perspective.layout.info_box, perspective.board.get_trick_taker(trick)
    draw_info_caption(canvas, perspective, "Last trick: {}", taker)
    step = min(60, (box.width + 4) // len(trick))
    for index, (seat, card) in enumerate(trick):
        x = box.centre[0] + step * (2 * index + 1 - len(trick)) // 2
        tile_box = Box.from_centre((x, box.bottom - 34), step - 3, 70)
        cards.draw_card_tile(canvas, card, tile_box, perspective.card_style, GOLD if seat == taker else PAPER)
        perspective.labels.draw_avatar(canvas, seat, (x, tile_box.top - 13), 36, GOLD if seat == taker else PAPER)
