"""Draw the cost of a move as a tag, and a hand with a tag above each evaluated card."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from hearts.analysis.values import MoveGrade, MoveValue
from hearts.cards import Card, Cards
from render import cards
from render.canvas import HEIGHT, WIDTH, Box, Canvas
from render.coach.common import format_move_cost
from render.fan import CORNER_INDEX_FRACTION, compute_card_fan_layout
from render.palette import CORAL, GOLD, INK, MINT, NIGHT, PAPER
from render.scenes import CardStyle

GRADE_COLOURS = {MoveGrade.BEST: MINT, MoveGrade.FINE: PAPER, MoveGrade.INACCURATE: GOLD, MoveGrade.BLUNDER: CORAL}
HAND_TOP, LIFT_PIXELS, MAX_HAND_WIDTH = 536, 24, WIDTH - 40
TAG_HEIGHT, MAX_TAG_WIDTH = 44, 72


def draw_move_cost_tag(canvas: Canvas, value: MoveValue, box: Box) -> None:
    """Fill `box` with the cost of `value`, in the colour of its grade."""
    canvas.draw_rounded_box(box, GRADE_COLOURS[value.grade], 10, NIGHT)
    canvas.draw_text(format_move_cost(value.cost), box.centre, 32, INK, max_width=box.width - 4)


def draw_hand_with_costs(
    canvas: Canvas,
    hand: Cards,
    card_style: CardStyle,
    *,
    chosen: Cards = (),
    legal: Collection[Card] = (),
    values: Sequence[MoveValue] = (),
) -> None:
    """Draw `hand` along the bottom edge, with `chosen` raised and a tag for each single card in `values`.

    If `legal` is not empty, dim the cards that are not in it.
    """
    is_crowded = (1 + (len(hand) - 1) * CORNER_INDEX_FRACTION) * cards.FULL_WIDTH > MAX_HAND_WIDTH
    width = cards.MEDIUM_WIDTH if is_crowded else cards.FULL_WIDTH
    left_edges, compact_courts = compute_card_fan_layout(hand, width, MAX_HAND_WIDTH, card_style, force_fit=True)
    raised_indices = {hand.index(card) for card in chosen}  # Of duplicates, only the first.
    boxes = [
        Box(WIDTH // 2 + left, HAND_TOP - LIFT_PIXELS * (index in raised_indices), WIDTH // 2 + left + width, HEIGHT)
        for index, left in enumerate(left_edges)
    ]
    for index, (card, box, covering_box) in enumerate(zip(hand, boxes, [*boxes[1:], None], strict=True)):
        cards.draw_card_face_up(
            canvas,
            card,
            box,
            card_style,
            compact_courts=compact_courts,
            dimmed=bool(legal) and card not in legal,
            border_colour=GOLD if index in raised_indices else None,
            covering_box=covering_box,
        )
    tag_width = min([MAX_TAG_WIDTH, *(right - left for left, right in pairwise(left_edges))])
    values_by_move = {value.cards: value for value in values}
    for card, box in zip(hand, boxes, strict=True):
        if value := values_by_move.get((card,)):
            draw_move_cost_tag(
                canvas, value, Box(box.left, box.top - TAG_HEIGHT - 2, box.left + tag_width, box.top - 2)
            )
