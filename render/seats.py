"""Draw a seat: its player, match total, and points taken in the current hand."""

from collections.abc import Collection
from functools import lru_cache

from PIL import Image

from hearts.board import Board
from hearts.cards import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Card, Cards
from hearts.rules import Rules, Seat
from render import sprites, text
from render.canvas import Box, Canvas, Point, measure_tag_width
from render.palette import (
    BLURPLE,
    BRASS,
    CORAL,
    DARK_BORDER,
    GOLD,
    GREEN,
    INK,
    NIGHT,
    PAPER,
    PLUM,
    RED,
    SAGE,
    SHADOW,
    SILVER,
    SKY,
    STRAW,
    WHITE,
    get_suit_colour,
)
from render.player_labels import PlayerLabels
from render.rounded_boxes import HALO_PIXELS
from render.scenes import CardStyle
from render.table_perspective import TablePerspective

SIDE_MARKERS = (SKY, "star"), (CORAL, "crown")  # A (colour, shape name) for each partnership.
TOTAL_CAPTION = "Total"
BOT_TAG_WIDTH, GAP_PIXELS = 58, 6


def draw_seats(canvas: Canvas, perspective: TablePerspective, active_seats: Collection[Seat]) -> None:
    """Draw every seat's nameplate, avatar and score. Those in `active_seats` are filled with gold."""
    board, labels, piles = perspective.board, perspective.labels, perspective.board.piles
    for seat in board.rules.seats:
        geometry, centre, _ = perspective.get_position(seat)
        box, border_colour = Box.from_centre(centre, *geometry.size), _get_border_colour(board.rules, seat)
        canvas.image.paste(
            _build_opaque_nameplate(perspective.layout.backdrop, box, border_colour, seat in active_seats),
            box.add_margin(HALO_PIXELS),
        )
    for seat in board.rules.seats:
        geometry, (x, y), _ = perspective.get_position(seat)
        avatar_position, name_position, score_position, *chip_positions = (
            (x + dx, y + dy)
            for dx, dy in (geometry.avatar_offset, geometry.name_offset, geometry.score_offset, *geometry.chip_offsets)
        )
        text_colour = INK if seat in active_seats else PAPER
        draw_seat_avatar(canvas, labels, board.rules, seat, avatar_position, geometry.avatar_size)
        draw_seat_name(canvas, labels, seat, name_position, geometry.max_name_width, text_colour)
        if geometry.points_offset:
            draw_total(canvas, board, seat, score_position, geometry.max_score_width, seat in active_seats)
            draw_hand_tag(
                canvas, board, seat, (x + geometry.points_offset[0], y + geometry.points_offset[1]), has_caption=True
            )
        else:
            draw_seat_score(canvas, board, seat, score_position, geometry.max_score_width, seat in active_seats)
        for card, position in zip(select_queen_and_bonus_jack(board.rules, piles[seat]), chip_positions, strict=False):
            draw_card_chip(canvas, card, position, perspective.card_style)


def draw_nameplate(canvas: Canvas, box: Box, rules: Rules, seat: Seat, is_active: bool) -> str:
    """Draw `seat`'s nameplate in `box`, and return the text colour to use on it."""
    _draw_nameplate_box(canvas, box, _get_border_colour(rules, seat), is_active)
    return INK if is_active else PAPER


def _get_border_colour(rules: Rules, seat: Seat) -> str:
    return SIDE_MARKERS[rules.get_side(seat)[0]][0] if rules.has_partners else DARK_BORDER


@lru_cache(32)
def _build_opaque_nameplate(backdrop: str, box: Box, border_colour: str, is_active: bool) -> Image.Image:
    """Return a nameplate composited onto its region of `backdrop`, since an opaque paste is ten times faster."""
    _draw_nameplate_box(canvas := Canvas(sprites.load_backdrop(backdrop)), box, border_colour, is_active)
    return canvas.image.crop(box.add_margin(HALO_PIXELS))


def _draw_nameplate_box(canvas: Canvas, box: Box, border_colour: str, is_active: bool) -> None:
    if is_active:
        canvas.draw_rounded_box(box, GOLD, 20, STRAW, halo_colour=BRASS)
    else:
        canvas.draw_rounded_box(box, NIGHT, 20, border_colour, halo_colour=SHADOW)


def draw_seat_avatar(
    canvas: Canvas, labels: PlayerLabels, rules: Rules, seat: Seat, position: Point, size: int
) -> None:
    """Draw `seat`'s avatar with its partnership marker, and an "Auto" or "Partner" tag if one applies."""
    x, y = position
    colour, shape_name = SIDE_MARKERS[rules.get_side(seat)[0]] if rules.has_partners else (BRASS, "")
    labels.draw_avatar(canvas, seat, position, size, colour)
    if shape_name:
        corner = x - size * 36 // 100, y - size * 34 // 100
        canvas.draw_rounded_box(Box.from_centre(corner, 34, 34), colour, border_colour=NIGHT)
        canvas.draw_mask(sprites.build_shape_mask(shape_name, 22), corner, INK)
    tag_position = x, y + size // 2 - 18
    if labels.badges[seat].is_covered:
        canvas.draw_tag("Auto", tag_position, SILVER, INK, text.MIN_FONT_SIZE, INK)
    elif labels.viewer in rules.get_side(seat) and seat != labels.viewer:
        canvas.draw_tag("Partner", (x - 8, tag_position[1]), colour, INK, text.MIN_FONT_SIZE, NIGHT)


def draw_seat_name(
    canvas: Canvas, labels: PlayerLabels, seat: Seat, position: Point, max_width: int, colour: str
) -> None:
    """Draw `seat`'s name centred on `position`, followed for a computer by a tag like Discord's own for a bot."""
    tag_width = BOT_TAG_WIDTH + GAP_PIXELS if labels.badges[seat].is_computer else 0
    (x, y), max_width = position, max_width - tag_width
    name = labels.fit_name(seat, 32, max_width)
    name_width = canvas.draw_text(name, (x - tag_width // 2, y), 32, colour, max_width=max_width)
    if tag_width:
        tag_position = x + (name_width + GAP_PIXELS) // 2, y
        canvas.draw_rounded_box(Box.from_centre(tag_position, BOT_TAG_WIDTH, 28), BLURPLE, 7)
        canvas.draw_text("BOT", tag_position, text.MIN_FONT_SIZE, WHITE)


def draw_seat_score(canvas: Canvas, board: Board, seat: Seat, position: Point, max_width: int, is_active: bool) -> None:
    """Draw `seat`'s match total and its tag for the current hand, on one line centred on `position`."""
    (x, y), label = position, _format_hand_tag(board, seat, has_caption=False)
    tag_width = measure_tag_width(label, text.MIN_FONT_SIZE) if label else 44 * _has_passed(board, seat)
    reserved_width = tag_width and tag_width + GAP_PIXELS
    total_width = draw_total(canvas, board, seat, (x - reserved_width // 2, y), max_width - reserved_width, is_active)
    draw_hand_tag(canvas, board, seat, (x + (total_width + GAP_PIXELS) // 2, y), has_caption=False)


def draw_total(canvas: Canvas, board: Board, seat: Seat, position: Point, max_width: int, is_active: bool) -> int:
    """Draw `seat`'s match total centred on `position`, after its caption if that fits. Return the width drawn."""
    (x, y), total_text = position, text.format_number(board.totals[seat])
    caption_width = text.measure_text_width(TOTAL_CAPTION, text.MIN_FONT_SIZE) + GAP_PIXELS
    for font_size in 32, 28, 24:
        if (width := caption_width + text.measure_text_width(total_text, font_size)) <= max_width:
            caption_colour = INK if is_active else SAGE
            canvas.draw_text(TOTAL_CAPTION, (x - width // 2, y + 2), text.MIN_FONT_SIZE, caption_colour, "left")
            canvas.draw_text(total_text, (x + width // 2, y), font_size, INK if is_active else STRAW, "right")
            return width
    return canvas.draw_text(total_text, position, 32, INK if is_active else STRAW, max_width=max_width)


def draw_hand_tag(canvas: Canvas, board: Board, seat: Seat, position: Point, has_caption: bool) -> None:
    """Draw the points that `seat` has taken in this hand, if any, or during the pass a tick if it has passed."""
    if label := _format_hand_tag(board, seat, has_caption):
        canvas.draw_tag(label, position, RED if board.points[seat] > 0 else GREEN, PAPER, text.MIN_FONT_SIZE)
    elif _has_passed(board, seat) and has_caption:
        canvas.draw_tag("Passed", position, GREEN, PAPER, text.MIN_FONT_SIZE)
    elif _has_passed(board, seat):
        canvas.draw_rounded_box(Box.from_centre(position, 44, 34), GREEN)
        canvas.draw_mask(sprites.build_shape_mask("tick", 24), position, PAPER)


def _format_hand_tag(board: Board, seat: Seat, has_caption: bool) -> str:
    points = board.points[seat]
    return f"{text.format_signed_number(points)}{' this hand' * has_caption}" if points else ""


def _has_passed(board: Board, seat: Seat) -> bool:
    return board.passing and seat not in board.seats_to_pass


def draw_waiting_dots(canvas: Canvas, position: Point, size: int, colour: str) -> None:
    """Draw three dots, which indicate that a player has yet to act."""
    for step in -1, 0, 1:
        canvas.draw_rounded_box(Box.from_centre((position[0] + step * size * 5 // 3, position[1]), size, size), colour)


def select_queen_and_bonus_jack(rules: Rules, pile: Cards) -> Cards:
    """Return the queen of spades and the jack of diamonds, each if it is in `pile` and scores under `rules`."""
    return tuple(card for card in (QUEEN_OF_SPADES, JACK_OF_DIAMONDS) if card in pile and rules.get_points(card))


def draw_card_chip(canvas: Canvas, card: Card, position: Point, card_style: CardStyle) -> None:
    fill_colour, text_colour = (
        (PLUM, PAPER) if card == QUEEN_OF_SPADES else (STRAW, get_suit_colour(card.suit, card_style.four_colours))
    )
    canvas.draw_rounded_box(Box.from_centre(position, 66, 40), fill_colour, 10, GOLD)
    canvas.draw_text(card.rank_label, (position[0] - 14, position[1] - 1), 28, text_colour)
    canvas.draw_mask(sprites.build_shape_mask(card.suit.letter, 28), (position[0] + 13, position[1]), text_colour)
