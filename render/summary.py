"""The score sheet image of a finished hand."""

from hearts.board import Board
from hearts.cards import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Cards, Suit, filter_by_suit
from hearts.rules import Direction, Rules, Seat, get_lowest_scoring_seats
from render import cards, charts, seats, sprites, text
from render.cancellation.summary import draw_cancellation_recap, draw_cancellation_scores
from render.canvas import HEIGHT, Box, Canvas
from render.encoding import register_renderer
from render.palette import GOLD, GREEN, INK, MUTED_TEXT, PAPER, PLUM, RED, SAGE, WINE, blend_colours
from render.player_labels import PlayerLabels
from render.scenes import CardStyle, HandSummaryScene
from render.table import format_hand_title, format_match_end_condition

SHEET_BOX = Box(262, 96, 856, 596)
HEADER_HEIGHT = 44
RECAP_X, RECAP_WIDTH = 138, 226
HAND_X, TOTAL_X = 706, 838  # The right edge of each column.


@register_renderer
def _render_hand_summary(scene: HandSummaryScene) -> Canvas:
    board, labels = scene.board, PlayerLabels(scene.badges, scene.viewer)
    canvas = Canvas(sprites.build_felt_backdrop(HEIGHT))
    canvas.draw_text(format_hand_title(board, scene.title), (RECAP_X, 56), 36, PAPER, max_width=RECAP_WIDTH)
    heading = (
        "Decided by a forfeit" if scene.by_forfeit else format_hand_summary_headline(board, labels, scene.is_final)
    )
    footer = "Final scores" if scene.is_final else _format_next_hand_footer(board)
    if scene.is_standalone:
        heading, footer = "At this table" if board.shooter is None else heading, "Each deal is scored by itself"
    canvas.draw_text(heading, (SHEET_BOX.centre[0], 56), 48, GOLD, max_width=SHEET_BOX.width)
    if board.rules.deck_count > 1:
        draw_cancellation_recap(
            canvas,
            board,
            labels,
            Box.from_centre((RECAP_X, SHEET_BOX.centre[1]), RECAP_WIDTH, SHEET_BOX.height),
            scene.card_style,
        )
        draw_cancellation_scores(canvas, board, labels, SHEET_BOX, scene.card_style)
    else:
        _draw_hand_recap(canvas, board, labels, scene.card_style)
        _draw_score_sheet(canvas, board, labels, scene.card_style, scene.is_standalone)
    canvas.draw_text(footer, (SHEET_BOX.centre[0], 622), 28, SAGE, max_width=SHEET_BOX.width)
    return canvas


def format_hand_summary_headline(board: Board, labels: PlayerLabels, is_final: bool = False) -> str:
    leaders = get_lowest_scoring_seats(board.totals_after)
    if (shooter := board.shooter) is not None:
        return labels.format_with_names("{} shot the moon!", shooter, font_size=48, max_width=SHEET_BOX.width)
    if leaders != board.rules.get_side(leaders[0]):
        return "All square" if len(leaders) == board.rules.players else "Tied for first"
    ordered_leaders = sorted(leaders, key=lambda seat: seat != labels.viewer)
    if len(ordered_leaders) > 1:
        return labels.format_with_names("{} and {} lead", *ordered_leaders, font_size=48, max_width=SHEET_BOX.width)
    verb, complement = (
        ("stay", "in first") if get_lowest_scoring_seats(board.totals) == leaders else ("move", "into first")
    )
    if is_final:
        verb, complement = "come", "first"
    return labels.format_with_names(
        f"{{}} {labels.conjugate_verb(ordered_leaders[0], verb)} {complement}",
        *ordered_leaders,
        font_size=48,
        max_width=SHEET_BOX.width,
    )


def _format_next_hand_footer(board: Board) -> str:
    if not board.rules.has_pass:
        return format_match_end_condition(board)
    direction = board.rules.get_pass_direction(board.hand_index + 1)
    return (
        f"{format_match_end_condition(board)}  ·  Next, "
        f"{'no pass' if direction == Direction.HOLD else f'pass {direction}'}"
    )


def _draw_hand_recap(canvas: Canvas, board: Board, labels: PlayerLabels, card_style: CardStyle) -> None:
    """Draw the left column: the moon shot or who took the queen, and who took the jack if it scores."""

    def draw_caption(template: str, seat: Seat, y: int, colour: str = PAPER) -> None:
        label = labels.format_with_names(template, seat, font_size=28, max_width=RECAP_WIDTH)
        canvas.draw_text(label, (RECAP_X, y), 28, colour, max_width=RECAP_WIDTH)

    jack_trick = board.find_trick_with_card(JACK_OF_DIAMONDS) if board.rules.jack else None
    top = SHEET_BOX.top + (4 if jack_trick else 40)
    if (shooter := board.shooter) is not None:
        canvas.paste_sprite(sprites.load_emblem("moon"), (RECAP_X, top + 150))
        draw_caption("{} took", shooter, top + 300)
        draw_caption("every heart", shooter, top + 336)
        draw_caption("and the queen", shooter, top + 372)
    elif trick := board.find_trick_with_card(QUEEN_OF_SPADES):
        giver, taker = next(seat for seat, card in trick if card == QUEEN_OF_SPADES), board.get_trick_taker(trick)
        cards.draw_card_face_up(
            canvas, QUEEN_OF_SPADES, cards.compute_card_box((RECAP_X, top + 137), cards.LARGE_WIDTH), card_style
        )
        labels.draw_avatar(canvas, taker, (RECAP_X + 68, top + 270), 76, GOLD)
        if giver == taker:
            draw_caption("{} played", giver, top + 334)
            draw_caption("and took her", taker, top + 370)
        else:
            labels.draw_avatar(canvas, giver, (RECAP_X - 68, top + 270), 76)
            canvas.draw_rounded_box(Box.from_centre((RECAP_X, top + 274), 48, 48), GOLD, border_colour=INK)
            canvas.draw_mask(sprites.build_shape_mask("arrow", 28, 90), (RECAP_X, top + 274), INK)
            draw_caption("{} gave her", giver, top + 334)
            draw_caption("to {}", taker, top + 370, GOLD)
    if jack_trick:
        seats.draw_card_chip(canvas, JACK_OF_DIAMONDS, (RECAP_X - 38, 540), card_style)
        canvas.draw_tag(
            text.format_signed_number(board.rules.get_bonus(JACK_OF_DIAMONDS)), (RECAP_X + 38, 540), GREEN, PAPER
        )
        draw_caption("to {}", board.get_trick_taker(jack_trick), 584)


def _draw_score_sheet(
    canvas: Canvas, board: Board, labels: PlayerLabels, card_style: CardStyle, is_standalone: bool
) -> None:
    """Draw one row per seat, lowest total first. Partners' rows share one score."""
    rules, piles, scores, totals, shooter = board.rules, board.piles, board.scores, board.totals_after, board.shooter
    charts.draw_sheet_background(canvas, SHEET_BOX)
    for label, x in [("Points", TOTAL_X)] if is_standalone else [("Hand", HAND_X), ("Total", TOTAL_X)]:
        canvas.draw_text(label, (x, SHEET_BOX.top + 24), 26, MUTED_TEXT, "right")
    height, top = (SHEET_BOX.height - HEADER_HEIGHT - 6) // rules.players, SHEET_BOX.top + HEADER_HEIGHT
    for side in sorted(rules.sides, key=lambda side: (totals[side[0]], side)):
        row_box = Box(SHEET_BOX.left + 2, top, SHEET_BOX.right - 2, top + height * len(side))
        charts.draw_row_background(canvas, row_box, labels.viewer in side)
        if is_standalone:
            canvas.draw_text(text.format_number(scores[side[0]]), (TOTAL_X, row_box.centre[1]), 56, INK, "right")
        else:
            _draw_score_and_total(
                canvas, scores[side[0]], totals[side[0]], rules.target, row_box.centre[1], is_tall=row_box.height > 90
            )
        for seat in side:
            size, y = min(96, height - 10), top + height // 2 + 1
            left = SHEET_BOX.left + size + 26
            seats.draw_seat_avatar(
                canvas, PlayerLabels(labels.badges), rules, seat, (SHEET_BOX.left + 14 + size // 2, y), size
            )
            font_size, max_width = 36 if size > 80 else 32, 600 - left
            canvas.draw_text(
                labels.fit_name(seat, font_size, max_width), (left, y - size // 4), font_size, INK, "left", max_width
            )
            taken_cards_box = Box(left, y + size // 4 - 18, 604, y + size // 4 + 20)
            _draw_taken_cards(
                canvas,
                rules,
                piles[seat],
                taken_cards_box,
                card_style,
                opponent_shot_moon=shooter is not None and shooter not in side,
            )
            top += height


def _draw_score_and_total(canvas: Canvas, score: int, total: int, target: int, y: int, is_tall: bool) -> None:
    canvas.draw_text(
        text.format_signed_number(score),
        (HAND_X, y - 8),
        42 if is_tall else 36,
        RED if score > 0 else GREEN,
        "right",
        100,
    )
    canvas.draw_text(text.format_number(total), (TOTAL_X, y - 8), 56 if is_tall else 48, INK, "right", 118)
    bar = Box.from_centre((TOTAL_X - 54, y + (32 if is_tall else 24)), 108, 10)
    canvas.draw_rounded_box(bar, blend_colours(PAPER, INK, 0.16))
    if total > 0:
        canvas.draw_rounded_box(bar._replace(right=bar.left + max(10, bar.width * min(total, target) // target)), WINE)


def _draw_taken_cards(
    canvas: Canvas, rules: Rules, pile: Cards, box: Box, card_style: CardStyle, opponent_shot_moon: bool
) -> None:
    heart_count, special_cards = len(filter_by_suit(pile, Suit.HEARTS)), seats.select_queen_and_bonus_jack(rules, pile)
    x, y, heart_mask = box.left, box.centre[1], sprites.build_shape_mask(Suit.HEARTS.letter, 26)
    if not heart_count and not special_cards:
        label, colour = ("Moonstruck", PLUM) if opponent_shot_moon else ("Clean hand", GREEN)
        canvas.draw_text(label, (x, y), 26, colour, "left")
    show_count = heart_count > 5 or heart_count * 26 + len(special_cards) * 70 > box.width
    for _ in range(1 if show_count else heart_count):
        canvas.draw_mask(heart_mask, (x + 13, y), RED)
        x += 26
    if show_count:
        x += 2 + canvas.draw_text(f"×{heart_count}", (x + 2, y), 28, RED, "left")
    for card in special_cards:
        seats.draw_card_chip(canvas, card, (x + 37, y), card_style)
        x += 70
