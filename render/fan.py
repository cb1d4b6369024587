"""Draw a hand as a fan in which every corner index shows and no court's face is partly covered."""

from collections.abc import Collection, Mapping
from itertools import accumulate
from typing import NamedTuple

from hearts.cards import Card, Cards
from hearts.rules import Rules
from render import cards, sprites
from render.canvas import HEIGHT, WIDTH, Box, Canvas, Point
from render.palette import GOLD, INK, SKY
from render.scenes import CardStyle

FAN_TOP, LEGAL_LIFT_PIXELS, RAISED_LIFT_PIXELS, CURVE_DEPTH_PIXELS, GAP_PIXELS = 506, 10, 34, 12, 6
ILLEGAL_DROP_PIXELS = 14
CORNER_INDEX_FRACTION = 0.34  # The fraction of a card's width that its corner index needs.
COURT_FACE_FRACTION = 0.94  # The fraction of a card's width that a court's face needs.


class CardMarker(NamedTuple):
    colour: str
    shape_name: str  # A file stem in assets/shapes.


RECEIVED_MARKER = CardMarker(SKY, "star")


def compute_card_fan_layout(
    hand: Cards, card_width: int, max_width: int, card_style: CardStyle, force_fit: bool = False
) -> tuple[list[int], bool]:
    """Return each card's left edge, relative to the centre of `max_width`, and whether to use compact courts.

    If even the corner indices don't fit, the last card overflows, unless `force_fit` is true.
    """
    if len(hand) * (card_width + GAP_PIXELS) <= max_width:
        return [
            (card_width + GAP_PIXELS) * (2 * index - len(hand)) // 2 + GAP_PIXELS // 2 for index in range(len(hand))
        ], False
    overlapped_cards = hand[:-1]
    court_flags = [cards.is_court_card(card) and not card_style.plain_courts for card in overlapped_cards]
    spare_width = max_width - card_width - sum(court_flags) * card_width * COURT_FACE_FRACTION
    compact_courts = spare_width < (len(overlapped_cards) - sum(court_flags)) * card_width * CORNER_INDEX_FRACTION
    if compact_courts:
        court_flags, spare_width = [False] * len(overlapped_cards), max_width - card_width
    max_step = card_width * (0.365 if compact_courts else 0.62)  # A compact court shows nothing beside its index.
    step = min(
        max_step,
        max(
            0 if force_fit else card_width * CORNER_INDEX_FRACTION,
            spare_width / max(1, len(overlapped_cards) - sum(court_flags)),
        ),
    )
    left_edges = list(
        accumulate((card_width * COURT_FACE_FRACTION if is_court else step for is_court in court_flags), initial=0.0)
    )
    start = -min(left_edges[-1] + card_width, max_width) / 2
    return [round(start + left_edge) for left_edge in left_edges], compact_courts


def _choose_card_width(card_count: int, card_style: CardStyle) -> int:
    """Return the largest card width that fits `card_count` cards.

    With a large `card_style`, the last card may overflow the image except for its corner index.
    """
    if card_style.large:
        return next(
            width
            for width in (cards.LARGE_WIDTH, cards.FULL_WIDTH, cards.INTERMEDIATE_WIDTH)
            if card_count * width * CORNER_INDEX_FRACTION <= WIDTH - 8
        )
    return (
        cards.FULL_WIDTH
        if (card_count - 1) * cards.FULL_WIDTH * CORNER_INDEX_FRACTION + cards.FULL_WIDTH <= WIDTH - 40
        else cards.MEDIUM_WIDTH
    )


def draw_card_fan(
    canvas: Canvas,
    hand: Cards,
    rules: Rules,
    card_style: CardStyle,
    *,
    legal: Collection[Card] = (),
    raised: Collection[Card] = (),
    markers: Mapping[Card, CardMarker] | None = None,
) -> None:
    """Draw `hand` along the bottom edge. If `legal` is not empty, dim and lower the cards that are not in it."""
    width, markers = _choose_card_width(len(hand), card_style), markers or {}
    left_edges, compact_courts = compute_card_fan_layout(
        hand, width, WIDTH - (12 if card_style.large else 40), card_style
    )
    boxes, height = [], min(cards.compute_card_height(width), HEIGHT - FAN_TOP + RAISED_LIFT_PIXELS)
    raised_indices = {hand.index(card) for card in raised if card in hand}  # Of duplicates, only the first.
    for index, (card, left_edge) in enumerate(zip(hand, left_edges, strict=False)):
        lift = RAISED_LIFT_PIXELS if index in raised_indices else LEGAL_LIFT_PIXELS if card in legal else 0
        if legal and not lift:
            lift = -ILLEGAL_DROP_PIXELS
        top = FAN_TOP - lift + round(CURVE_DEPTH_PIXELS * ((left_edge + width / 2) / (WIDTH / 2)) ** 2)
        boxes.append(Box(WIDTH // 2 + left_edge, top, WIDTH // 2 + left_edge + width, top + height))
    for index, (card, box, covering_box) in enumerate(zip(hand, boxes, [*boxes[1:], None], strict=False)):
        dimmed, marker = bool(legal) and card not in legal, markers.get(card)
        border_colour = marker.colour if marker else GOLD if index in raised_indices else None
        cards.draw_card_face_up(
            canvas,
            card,
            box,
            card_style,
            compact_courts=compact_courts,
            dimmed=dimmed,
            border_colour=border_colour,
            covering_box=covering_box,
        )
        index_x = box.left + width * 18 // 100
        cards.draw_penalty_tag(canvas, card, rules, (index_x, min(HEIGHT - 18, box.top + width * 78 // 100)))
        if marker:
            draw_card_marker(canvas, marker, (index_x, box.top - 8))


def draw_card_marker(canvas: Canvas, marker: CardMarker, position: Point) -> None:
    canvas.draw_rounded_box(Box.from_centre(position, 34, 34), marker.colour, border_colour=INK)
    canvas.draw_mask(sprites.build_shape_mask(marker.shape_name, 22), position, INK)
