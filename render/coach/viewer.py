"""The hand viewer's image: a strip of the whole hand, above one step of it."""

from dataclasses import dataclass
from typing import NamedTuple

from hearts.analysis.values import MoveGrade, MoveValue
from hearts.board import Board
from hearts.cards import Cards
from hearts.rules import Seat
from render import cards, sprites, text
from render.canvas import HEIGHT, WIDTH, Box, Canvas
from render.charts import CONTENT_LEFT, CONTENT_RIGHT, compute_column_boxes
from render.coach.common import draw_move_cards, format_move_cost_with_unit
from render.coach.costs import GRADE_COLOURS, TAG_HEIGHT, draw_hand_with_costs, draw_move_cost_tag
from render.encoding import register_renderer
from render.fan import RECEIVED_MARKER, CardMarker, draw_card_marker
from render.palette import BRASS, DARK_BORDER, GOLD, GREEN, INK, MINT, NIGHT, PAPER, RED, SAGE, SLATE, WHITE
from render.player_labels import PlayerLabels
from render.scenes import CardStyle, PlayerBadge
from render.trick import draw_led_card_marker

GRADE_LABELS = {
    MoveGrade.BEST: "Best",
    MoveGrade.FINE: "Fine",
    MoveGrade.INACCURATE: "Inaccurate",
    MoveGrade.BLUNDER: "Blunder",
}
CONTENT_WIDTH = CONTENT_RIGHT - CONTENT_LEFT
STRIP_BOX = Box(CONTENT_LEFT, 78, CONTENT_RIGHT, 154)
STEP_TOP, STEP_BOTTOM = 184, 396
VERDICT_BOX = Box(CONTENT_LEFT, 408, CONTENT_RIGHT, 462)
NAME_COLUMN_WIDTH = 128
WINNER_MARKER = CardMarker(GOLD, "crown")


class StripCell(NamedTuple):
    step_number: int  # 0 for the pass, and otherwise the trick's number.
    played: MoveValue | None  # None if the step has no evaluated choice.
    points: int  # The points that the viewer took in this trick.


@dataclass(frozen=True, slots=True)
class ViewerScene:
    """One step of a finished hand. A seat whose cards are face down has () in `hands`, and in a pass's `moves`."""

    title: str
    status: str
    strip: tuple[StripCell, ...]
    board: Board  # After the step.
    badges: tuple[PlayerBadge, ...]
    viewer: Seat | None
    hands: tuple[Cards, ...]  # By seat, before the step, from left to right.
    moves: tuple[Cards, ...]  # By seat: the cards passed or played in the step.
    received: Cards = ()
    legal: Cards = ()
    values: tuple[MoveValue, ...] = ()  # The viewer's moves to show, best first.
    played: MoveValue | None = None
    card_style: CardStyle = CardStyle()


@register_renderer
def _render_viewer(scene: ViewerScene) -> Canvas:
    canvas, labels = Canvas(sprites.build_felt_backdrop(HEIGHT)), PlayerLabels(scene.badges, scene.viewer)
    status_width = canvas.draw_text(scene.status, (CONTENT_RIGHT - 6, 46), 32, PAPER, "right", 380)
    canvas.draw_text(scene.title, (CONTENT_LEFT + 6, 46), 42, GOLD, "left", CONTENT_WIDTH - status_width - 36)
    _draw_strip(canvas, scene)
    if scene.viewer is None or all(scene.hands):
        _draw_face_up_hands(canvas, scene, labels)
        return canvas
    if scene.board.tricks:
        _draw_trick(canvas, scene, labels)
    else:
        _draw_pass(canvas, scene, labels, scene.viewer)
    if scene.played:
        _draw_verdict(canvas, scene, scene.played)
    hand, chosen = scene.hands[scene.viewer], scene.moves[scene.viewer]
    draw_hand_with_costs(canvas, hand, scene.card_style, chosen=chosen, legal=scene.legal, values=scene.values)
    return canvas


def _draw_strip(canvas: Canvas, scene: ViewerScene) -> None:
    """Draw a column per step: its number, a cell with a mistake's cost or a tick, and any points taken."""
    pitch = STRIP_BOX.width // len(scene.strip)
    for index, (step_number, played, points) in enumerate(scene.strip):
        x = WIDTH // 2 + pitch * (2 * index + 1 - len(scene.strip)) // 2
        column = Box.from_centre((x, STRIP_BOX.centre[1]), pitch - 4, STRIP_BOX.height)
        cell, is_current = column._replace(top=column.top + 30), step_number == len(scene.board.tricks)
        if is_current:
            canvas.draw_rounded_box(column.add_margin(4), WHITE, 12)
        canvas.draw_text(str(step_number or "P"), (x, column.top + 13), 26, INK if is_current else SAGE)
        if played and played.is_mistake:
            draw_move_cost_tag(canvas, played, cell)
        else:
            canvas.draw_rounded_box(cell, NIGHT, 10, DARK_BORDER)
            if played:
                canvas.draw_mask(sprites.build_shape_mask("tick", 28), cell.centre, GRADE_COLOURS[played.grade])
        if points:
            colour = RED if points > 0 else GREEN
            canvas.draw_tag(
                text.format_signed_number(points), (x, cell.bottom + 10), colour, PAPER, text.MIN_FONT_SIZE, NIGHT
            )


def _draw_trick(canvas: Canvas, scene: ViewerScene, labels: PlayerLabels) -> None:
    """Draw the trick from left to right in the order played, each card under its player's name."""
    board, trick = scene.board, scene.board.tricks[-1]
    pitch = min(200, CONTENT_WIDTH // len(trick))
    for index, (seat, card) in enumerate(trick):
        x = WIDTH // 2 + pitch * (2 * index + 1 - len(trick)) // 2
        is_viewer, is_taker = seat == scene.viewer, seat == _find_taker(board)
        name = labels.fit_name(seat, 32, pitch - 12)
        canvas.draw_text(name, (x, STEP_TOP + 22), 32, GOLD if is_viewer else PAPER, max_width=pitch - 12)
        box = cards.compute_card_box((x, STEP_TOP + 124), cards.SMALL_WIDTH)
        tag_position = x, box.bottom - 6
        if board.rules.deck_count > 1:
            tile_box = Box.from_centre((x, box.top + 66), min(pitch - 8, box.width), 132)
            fill_colour = SLATE if card in board.get_cancelled_cards(trick) else GOLD if is_taker else PAPER
            cards.draw_card_tile(canvas, card, tile_box, scene.card_style, fill_colour)
        else:
            cards.draw_played_card(canvas, card, box, scene.card_style, GOLD if is_taker else None)
            labels.draw_avatar(canvas, seat, (box.right - 10, box.top + 18), 48, PAPER)
        if is_taker:
            points = board.sum_trick_points(*board.last_taken_tricks)
            colours = (RED if points > 0 else GREEN, PAPER) if points else (GOLD, INK)
            canvas.draw_tag(f"Took {text.format_number(points) if points else 'it'}", tag_position, *colours, 26, NIGHT)
        elif not index:
            canvas.draw_tag("Led", tag_position, NIGHT, PAPER, 26, BRASS)
    if board.carried_tricks:
        canvas.draw_text("Nobody took it, so it is held over", VERDICT_BOX.centre, 32, PAPER)


def _find_taker(board: Board) -> Seat | None:
    """Return the seat that took the last trick of `board`, or None if there is no trick or it is held over."""
    return board.trick_takers[-1] if board.tricks and not board.carried_tricks else None


def _draw_pass(canvas: Canvas, scene: ViewerScene, labels: PlayerLabels, viewer: Seat) -> None:
    """Draw the viewer's pass and the cards received, beside the evaluated passes if there are any."""
    board, (exchange_box, values_box) = scene.board, compute_column_boxes(2, STEP_TOP, STEP_BOTTOM)
    x = exchange_box.centre[0] if scene.values else WIDTH // 2
    for top, template, seat, move, colour in (
        (STEP_TOP, "You passed to {}", board.get_pass_receiver(viewer), scene.moves[viewer], GOLD),
        (STEP_TOP + 108, "From {}", board.get_pass_sender(viewer), scene.received, RECEIVED_MARKER.colour),
    ):
        caption = labels.format_with_names(template, seat, font_size=28, max_width=exchange_box.width - 20)
        canvas.draw_text(caption, (x, top + 18), 28, PAPER, max_width=exchange_box.width - 20)
        draw_move_cards(canvas, move, (x, top + 70), 340, 62, scene.card_style, colour)
    if not scene.values:
        return
    canvas.draw_rounded_box(values_box, NIGHT, 16, DARK_BORDER)
    pitch = (values_box.height - 10) // len(scene.values)
    for index, value in enumerate(scene.values):
        y, height = values_box.top + 5 + pitch * (2 * index + 1) // 2, min(pitch - 6, 58)
        is_played = value == scene.played
        if is_played or not index:
            label, colour = ("Yours", GOLD) if is_played else ("Best", MINT)
            canvas.draw_text(label, (values_box.left + 12, y), 26, colour, "left")
        position = values_box.left + 206, y
        draw_move_cards(canvas, value.cards, position, 234, height, scene.card_style, GOLD if is_played else PAPER)
        draw_move_cost_tag(canvas, value, Box.from_centre((values_box.right - 42, y), 66, height))


def _draw_verdict(canvas: Canvas, scene: ViewerScene, played: MoveValue) -> None:
    label = GRADE_LABELS[played.grade] + (
        f": cost {format_move_cost_with_unit(played.cost)}" if played.cost else " move"
    )
    width = text.measure_text_width(label, 36) + 40
    best_move = scene.values[0].cards if played.cost and scene.board.tricks else ()
    box = Box.from_centre((WIDTH // 2 - 100 * bool(best_move), VERDICT_BOX.centre[1]), width, VERDICT_BOX.height)
    canvas.draw_rounded_box(box, GRADE_COLOURS[played.grade], 16, NIGHT)
    canvas.draw_text(label, box.centre, 36, INK)
    if best_move:
        canvas.draw_text("Best", (box.right + 22, box.centre[1]), 32, MINT, "left")
        draw_move_cards(canvas, best_move, (box.right + 150, box.centre[1]), 100, box.height, scene.card_style, MINT)


def _draw_face_up_hands(canvas: Canvas, scene: ViewerScene, labels: PlayerLabels) -> None:
    """Draw a row per seat, clockwise from the viewer, with the cards of the step filled in gold."""
    board, rules = scene.board, scene.board.rules
    values_by_move = {value.cards: value for value in scene.values if len(value.cards) == 1}
    tags_height = TAG_HEIGHT * bool(values_by_move)
    row_pitch = (HEIGHT - 20 - STEP_TOP - tags_height) // rules.players
    left = CONTENT_LEFT + NAME_COLUMN_WIDTH
    pitch = min(80, (CONTENT_RIGHT - 6 - left) // len(scene.hands[0]))
    top = STEP_TOP
    for seat in ((offset + (scene.viewer or 0)) % rules.players for offset in rules.seats):
        is_viewer, hand = seat == scene.viewer, scene.hands[seat]
        row = Box(CONTENT_LEFT, top, CONTENT_RIGHT, top + row_pitch - 4 + tags_height * is_viewer)
        y, top = top + (row_pitch - 4) // 2, row.bottom + 4
        canvas.draw_rounded_box(row, NIGHT, 12, GOLD if is_viewer else DARK_BORDER)
        name_width = NAME_COLUMN_WIDTH - 18
        canvas.draw_text(labels.fit_name(seat, 32, name_width), (row.left + 10, y), 32, PAPER, "left", name_width)
        chosen_indices = {hand.index(card) for card in scene.moves[seat]}  # Of duplicates, only the first.
        boxes = [
            Box.from_centre((left + pitch * (2 * index + 1) // 2, y), pitch - 3, min(92, row_pitch - 12))
            for index in range(len(hand))
        ]
        for index, (card, box) in enumerate(zip(hand, boxes, strict=True)):
            cards.draw_card_tile(canvas, card, box, scene.card_style, GOLD if index in chosen_indices else PAPER)
            if is_viewer and (value := values_by_move.get((card,))):
                draw_move_cost_tag(canvas, value, box._replace(top=box.bottom + 2, bottom=box.bottom + TAG_HEIGHT))
        box = boxes[min(chosen_indices)]
        if board.tricks and seat == board.tricks[-1][0].seat:
            draw_led_card_marker(canvas, (box.left, box.top + 2))
        if seat == _find_taker(board):
            draw_card_marker(canvas, WINNER_MARKER, (box.right, box.top + 2))
