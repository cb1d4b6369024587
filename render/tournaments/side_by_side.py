"""The image that compares two plays of the same cards, one above the other, at the pass or a trick."""

from hearts.board import Trick
from hearts.cards import Cards
from hearts.view import SeatView
from render import cards, charts, sprites, text
from render.canvas import HEIGHT, WIDTH, Box, Canvas
from render.charts import draw_heading
from render.encoding import register_renderer
from render.palette import CORAL, DARK_BORDER, GOLD, NIGHT, PAPER, SAGE, SKY, blend_colours
from render.player_labels import PlayerLabels
from render.tournaments.scenes import SideBySideScene

SECTIONS_TOP, SECTION_HEIGHT, SECTION_LEFT, SECTION_RIGHT = 96, 270, 22, 858
TEXT_X, MAX_TEXT_WIDTH, TRICK_X, TRICK_STEP_PIXELS = 44, 350, 474, 104
PLAYED_CARD_COLOUR = blend_colours(NIGHT, PAPER, 0.3)


@register_renderer
def _render_side_by_side(scene: SideBySideScene) -> Canvas:
    canvas = Canvas(sprites.build_felt_backdrop(HEIGHT))
    trick_count = len(scene.played_hands[0].view.board.tricks)
    first_step_title = "The pass" if scene.played_hands[0].view.passed else "The deal"
    draw_heading(canvas, scene.title, f"Trick {scene.step} of {trick_count}" if scene.step else first_step_title)
    labels = PlayerLabels([played_hand.badge for played_hand in scene.played_hands])
    for index, played_hand in enumerate(scene.played_hands):
        top, view = SECTIONS_TOP + SECTION_HEIGHT * index, played_hand.view
        canvas.draw_rounded_box(
            Box(SECTION_LEFT, top, SECTION_RIGHT, top + SECTION_HEIGHT - 8),
            NIGHT,
            16,
            GOLD if played_hand.is_viewer else DARK_BORDER,
        )
        charts.draw_avatar(canvas, played_hand.badge, (TEXT_X + 30, top + 44), 60)
        name = "You" if played_hand.is_viewer else labels.fit_name(index, 42, MAX_TEXT_WIDTH - 72)
        canvas.draw_text(name, (TEXT_X + 72, top + 44), 42, PAPER, "left", MAX_TEXT_WIDTH - 72)
        if scene.step:
            _draw_trick(canvas, scene, view, top)
            _draw_running_score(canvas, view, scene.step, played_hand.score, top)
        else:
            _draw_passed_cards(canvas, scene, view, top)
            canvas.draw_text(f"Scored {text.format_number(played_hand.score)}", (TEXT_X, top + 116), 36, SAGE, "left")
        _draw_hand(canvas, scene, view, top + 212)
    return canvas


def _list_played_cards(view: SeatView) -> Cards:
    return tuple(card for seat, card in view.board.plays if seat == view.seat)


def _draw_hand(canvas: Canvas, scene: SideBySideScene, view: SeatView, y: int) -> None:
    """Draw the hand at `scene.step`. Cards keep their positions, and those already played are dimmed."""
    plays = _list_played_cards(view)
    if scene.step:
        held, chosen, already_played = plays, plays[scene.step - 1 : scene.step], plays[: scene.step - 1]
    else:
        held, chosen, already_played = (
            (*(card for card in plays if card not in view.received), *view.passed),
            view.passed,
            (),
        )
    for index, card in enumerate(sorted(held, key=scene.order.index)):
        box = Box.from_centre((WIDTH // 2 + 63 * (2 * index + 1 - len(held)) // 2, y), 60, 80)
        cards.draw_card_tile(
            canvas,
            card,
            box,
            scene.card_style,
            GOLD if card in chosen else PLAYED_CARD_COLOUR if card in already_played else PAPER,
        )


def _draw_trick(canvas: Canvas, scene: SideBySideScene, view: SeatView, top: int) -> None:
    """Draw the trick at `scene.step` in play order: the player's card in gold, and the winner with a crown."""
    trick = view.board.tricks[scene.step - 1]
    for index, play in enumerate(trick):
        box = Box.from_centre((TRICK_X + TRICK_STEP_PIXELS * index, top + 98), TRICK_STEP_PIXELS - 8, 120)
        cards.draw_card_tile(canvas, play.card, box, scene.card_style, GOLD if play.seat == view.seat else PAPER)
        if play == view.board.find_winning_play(trick):
            canvas.draw_mask(sprites.build_shape_mask("crown", 40), (box.centre[0], box.top - 16), GOLD)


def _draw_running_score(canvas: Canvas, view: SeatView, step: int, score: int, top: int) -> None:
    def count_points_taken(trick: Trick) -> int:
        return view.board.sum_trick_points(trick) if view.board.get_trick_taker(trick) == view.seat else 0

    tricks = view.board.tricks[:step]
    if points := count_points_taken(tricks[-1]):
        canvas.draw_text(
            f"Took {points} point{'s' * (points != 1)}", (TEXT_X, top + 104), 36, CORAL, "left", MAX_TEXT_WIDTH
        )
    else:
        label = "Took it, no points" if view.board.get_trick_taker(tricks[-1]) == view.seat else "Didn't take it"
        canvas.draw_text(label, (TEXT_X, top + 104), 36, PAPER, "left", MAX_TEXT_WIDTH)
    total_text = f"{sum(map(count_points_taken, tricks))} so far · scored {text.format_number(score)}"
    canvas.draw_text(total_text, (TEXT_X, top + 146), 28, SAGE, "left", MAX_TEXT_WIDTH)


def _draw_passed_cards(canvas: Canvas, scene: SideBySideScene, view: SeatView, top: int) -> None:
    if not view.passed:
        canvas.draw_text("No pass", (TRICK_X + 150, top + 84), 42, SAGE)
        return
    for y, label, row_cards, border_colour in (
        (top + 46, "Passed", view.passed, GOLD),
        (top + 122, "Received", view.received, SKY),
    ):
        canvas.draw_text(label, (536, y), 28, SAGE, "right")
        for index, card in enumerate(sorted(row_cards, key=scene.order.index)):
            cards.draw_card_tile(
                canvas,
                card,
                Box.from_centre((596 + 98 * index, y), 94, 64),
                scene.card_style,
                border_colour=border_colour,
            )
