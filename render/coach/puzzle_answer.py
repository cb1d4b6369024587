"""The image of an answered puzzle: the table, both moves in the top corners, and the verdict."""

from dataclasses import replace

from hearts.cards import Cards
from render import cards, table
from render.canvas import Box, Canvas
from render.coach.common import draw_move_cards
from render.coach.scenes import PuzzleAnswerScene
from render.encoding import register_renderer
from render.fan import CardMarker
from render.palette import BRASS, CORAL, INK, MINT, NIGHT, PAPER, SHADOW, WHITE, WINE
from render.scenes import CardStyle
from render.table_perspective import TablePerspective

WRONG_MARKER, CORRECT_MARKER = CardMarker(CORAL, "cross"), CardMarker(MINT, "tick")
CHOSEN_BOX, BETTER_BOX = Box(14, 14, 270, 104), Box(644, 14, 866, 104)  # Drawn over the table's heading.
LINE_HEIGHT = 38
MARKERS_TOP = 452  # Verdict text stays above this, clear of the marker on a raised card.
PASS_VERDICT_BOX = Box(262, 398, 618, 452)  # Drawn over the prompt below the three cards.


@register_renderer
def _render_puzzle_answer(scene: PuzzleAnswerScene) -> Canvas:
    chosen_marker = CORRECT_MARKER if scene.is_correct else WRONG_MARKER
    # A card in both passes was a correct choice, so it gets the better move's marker.
    markers = dict.fromkeys(scene.chosen, chosen_marker) | dict.fromkeys(scene.better, CORRECT_MARKER)
    table_scene = replace(scene.table, raised=frozenset(scene.chosen), is_trick_cleared=True)
    canvas, passing = table.render_table_without_hand(table_scene), table_scene.board.passing
    _draw_move_box(
        canvas,
        CHOSEN_BOX,
        "You passed" if passing else "You played",
        scene.chosen,
        chosen_marker,
        table_scene.card_style,
    )
    if scene.better:
        _draw_move_box(canvas, BETTER_BOX, "Best", scene.better, CORRECT_MARKER, table_scene.card_style)
    perspective = TablePerspective.from_scene(table_scene)
    slot = cards.compute_card_box(
        perspective.get_position(perspective.bottom_seat).card_centre, perspective.layout.card_width
    ).add_margin(4)
    _draw_verdict(canvas, PASS_VERDICT_BOX if passing else slot, scene.is_correct)
    if table_scene.view:
        table.draw_viewer_hand(canvas, table_scene, table_scene.view, markers)
    return canvas


def _draw_move_box(
    canvas: Canvas, box: Box, caption: str, chosen: Cards, marker: CardMarker, card_style: CardStyle
) -> None:
    canvas.draw_rounded_box(box, NIGHT, 16, marker.colour, 3)
    x, y = box.centre
    if len(chosen) > 1:
        canvas.draw_text(caption, (x, box.top + 21), 26, marker.colour)
        draw_move_cards(canvas, chosen, (x, box.bottom - 31), box.width - 14, 46, card_style, marker.colour)
        return
    tile_box = Box.from_centre((box.right - 62, y), 104, 70)
    cards.draw_card_tile(canvas, chosen[0], tile_box, card_style, border_colour=marker.colour)
    _draw_centred_lines(canvas, caption.split(), box._replace(right=tile_box.left), marker.colour)


def _draw_verdict(canvas: Canvas, box: Box, is_correct: bool) -> None:
    colour, border_colour, text_colour, text = (
        (MINT, WHITE, INK, "Solved!") if is_correct else (WINE, BRASS, PAPER, "Not quite")
    )
    canvas.draw_rounded_box(box, colour, 14, border_colour, 3, SHADOW)
    lines = [text] if box.width > box.height else text.split(" ")
    _draw_centred_lines(canvas, lines, box._replace(bottom=min(box.bottom, MARKERS_TOP)), text_colour)


def _draw_centred_lines(canvas: Canvas, lines: list[str], box: Box, colour: str) -> None:
    """Draw `lines` stacked vertically and centred in `box`."""
    (x, y), step = box.centre, min(LINE_HEIGHT, (box.height - 10) // len(lines))
    for index, line in enumerate(lines):
        position = x, y + step * (2 * index + 1 - len(lines)) // 2
        canvas.draw_text(line, position, 32, colour, max_width=box.width - 12)
