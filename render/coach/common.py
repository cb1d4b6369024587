"""Formatting and drawing helpers shared by the coach images."""

from hearts.cards import Cards
from render import cards
from render.canvas import Box, Canvas, Point
from render.scenes import CardStyle


def format_move_cost(cost: float) -> str:
    """Format the estimate `cost` to one decimal place if it is below 3, and else as a whole number."""
    return f"{round(cost, 1 if cost < 3 else 0):g}"


def format_move_cost_with_unit(cost: float) -> str:
    cost_text = format_move_cost(cost)
    return f"{cost_text} point{'s' * (cost_text != '1')}"


def draw_move_cards(
    canvas: Canvas,
    chosen: Cards,
    position: Point,
    max_width: int,
    height: int,
    card_style: CardStyle,
    border_colour: str,
) -> None:
    """Draw `chosen`, which is one card or the three of a pass, as a row of tiles."""
    step = min(max_width // len(chosen), height * 7 // 4)
    for index, card in enumerate(chosen):
        x = position[0] + step * (2 * index + 1 - len(chosen)) // 2
        cards.draw_card_tile(
            canvas, card, Box.from_centre((x, position[1]), step - 4, height), card_style, border_colour=border_colour
        )
