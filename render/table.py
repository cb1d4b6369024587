"""The table image, from a seat's or a spectator's perspective."""

from collections.abc import Mapping

from hearts.board import Board
from hearts.cards import Card, Cards, Suit
from hearts.rules import HeartLeads
from hearts.view import SeatView
from render import sprites
from render.cancellation.table import draw_cancellation_table
from render.canvas import HEIGHT, WIDTH, Canvas
from render.encoding import register_renderer
from render.fan import RECEIVED_MARKER, CardMarker, draw_card_fan
from render.palette import NIGHT, PAPER, SAGE, blend_colours
from render.passing import draw_passing_phase
from render.scenes import TableScene
from render.seats import draw_seats
from render.table_perspective import TablePerspective
from render.trick import draw_info_box, draw_trick


@register_renderer
def render_table_scene(scene: TableScene) -> Canvas:
    board, view, canvas = scene.board, scene.view, render_table_without_hand(scene)
    if view:
        draw_viewer_hand(canvas, scene, view)
    elif not board.passing:  # During the pass, the heading shows the end condition.
        canvas.draw_text(
            format_match_end_condition(board, scene.title), (WIDTH - 40, 614), 26, SAGE, "right", max_width=180
        )
    return canvas


def render_table_without_hand(scene: TableScene) -> Canvas:
    return _render_two_deck_table(scene) if scene.board.rules.deck_count > 1 else _render_one_deck_table(scene)


def _render_two_deck_table(scene: TableScene) -> Canvas:
    canvas = Canvas(sprites.build_felt_backdrop(HEIGHT))
    draw_table_heading(canvas, scene.board, scene.title)
    draw_cancellation_table(canvas, scene)
    return canvas


def _render_one_deck_table(scene: TableScene) -> Canvas:
    perspective, board, view = TablePerspective.from_scene(scene), scene.board, scene.view
    canvas = Canvas(sprites.load_backdrop(perspective.layout.backdrop))
    draw_table_heading(canvas, board, scene.title, scene.is_trick_cleared)
    draw_seats(canvas, perspective, {view.seat} if view and view.must_pass else board.seats_to_act)
    if board.passing:
        chosen = view.passed or tuple(card for card in sort_viewer_hand(scene) if card in scene.raised) if view else ()
        draw_passing_phase(canvas, perspective, chosen)
    else:
        draw_trick(canvas, perspective)
        draw_info_box(canvas, perspective)
    return canvas


def sort_viewer_hand(scene: TableScene) -> Cards:
    """Return the cards of `scene.view.hand` from left to right. `scene.order` only sorts them."""
    hand = scene.view.hand if scene.view else ()
    return tuple(sorted(hand, key=(*scene.order, *hand).index))


def draw_viewer_hand(
    canvas: Canvas, scene: TableScene, view: SeatView, markers: Mapping[Card, CardMarker] | None = None
) -> None:
    if markers is None:
        markers = dict.fromkeys(() if view.board.tricks else view.received, RECEIVED_MARKER)
    draw_card_fan(
        canvas,
        sort_viewer_hand(scene),
        view.rules,
        scene.card_style,
        legal=view.legal,
        raised=scene.raised,
        markers=markers,
    )


def format_hand_title(board: Board, title: str = "") -> str:
    return title or f"Hand {board.hand_index + 1}"


def format_match_end_condition(board: Board, title: str = "") -> str:
    rules = board.rules
    if title and rules.hands != 1:  # A hand with a custom title, such as a tournament deal, is scored separately.
        return "Lowest wins"
    if not rules.hands:
        return f"Game to {rules.target}"
    return "One hand" if rules.hands == 1 else f"{rules.hands} hands in all"


def draw_table_heading(canvas: Canvas, board: Board, title: str = "", is_trick_cleared: bool = False) -> None:
    """Draw the top corners: the hand and trick numbers, and whether hearts are broken."""
    trick_number = max(1, len(board.tricks) + bool(board.trick or is_trick_cleared))
    canvas.draw_text(format_hand_title(board, title), (34, 42), 32, PAPER, "left", max_width=230)
    progress = (
        format_match_end_condition(board, title)
        if board.passing
        else f"Trick {trick_number} of {board.rules.hand_size}"
    )
    canvas.draw_text(progress, (34, 75), 26, SAGE, "left")
    if board.passing:
        return
    can_always_lead_hearts = board.rules.heart_leads == HeartLeads.ANY
    if board.hearts_broken and not can_always_lead_hearts:
        canvas.paste_sprite(sprites.load_emblem("broken_heart"), (WIDTH - 170, 58))
    else:
        canvas.draw_mask(
            sprites.build_shape_mask(Suit.HEARTS.letter, 44), (WIDTH - 184, 58), blend_colours(SAGE, NIGHT, 0.5)
        )
    lines, colour, font_size = (
        (("Hearts", "broken"), PAPER, 28) if board.hearts_broken else (("Hearts", "unbroken"), SAGE, 26)
    )
    if can_always_lead_hearts:
        lines, colour, font_size = ("Hearts", "lead free"), SAGE, 26
    for line, y in zip(lines, (43, 74), strict=True):
        canvas.draw_text(line, (WIDTH - 34, y), font_size, colour, "right")
