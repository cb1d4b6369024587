"""The image of a match's winners and final standings."""

from hearts.result import rank_seats
from hearts.rules import Seat
from render import sprites, text
from render.canvas import WIDTH, Box, Canvas
from render.encoding import register_renderer
from render.palette import BRASS, GOLD, INK, PAPER, SHADOW, STRAW, WINE, blend_colours
from render.player_labels import PlayerLabels
from render.scenes import WinnerScene

CONTENT_WIDTH = WIDTH - 60
PLACE_LABELS = "1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th", "9th", "10th"
MAX_SEATS_PER_ROW = 6


@register_renderer
def _render_match_winner(scene: WinnerScene) -> Canvas:
    labels = PlayerLabels(scene.badges, scene.viewer)
    winners = sorted(scene.winners, key=lambda seat: seat != scene.viewer)
    canvas = Canvas(sprites.load_backdrop("triumph"))
    canvas.draw_text(
        _format_winner_headline(scene, labels, winners), (WIDTH // 2, 62), 64, GOLD, max_width=CONTENT_WIDTH
    )
    has_laurels = len(winners) <= 2
    step = 310 if has_laurels else CONTENT_WIDTH // len(winners)
    for index, seat in enumerate(winners):
        x, size = WIDTH // 2 + step * (2 * index + 1 - len(winners)) // 2, min(176, step - 12)
        labels.draw_avatar(canvas, seat, (x, 276), size, GOLD)
        if has_laurels:
            canvas.paste_sprite(sprites.load_emblem("laurels"), (x, 276))
        else:
            canvas.draw_mask(sprites.build_shape_mask("crown", 84), (x, 252 - size // 2), GOLD)
    _draw_standings(canvas, scene, labels)
    return canvas


def _format_winner_headline(scene: WinnerScene, labels: PlayerLabels, winners: list[Seat]) -> str:
    if len(winners) == 1:
        return labels.format_with_names(
            f"{{}} {labels.conjugate_verb(winners[0], 'win')}!", *winners, font_size=64, max_width=CONTENT_WIDTH
        )
    if len(winners) == 2:
        are_partners = winners[1] in scene.board.rules.get_side(winners[0])
        return labels.format_with_names(
            "{} and {} win!" if are_partners else "{} and {} tie!", *winners, font_size=64, max_width=CONTENT_WIDTH
        )
    return f"{len(winners)} players share the win!"


def _draw_standings(canvas: Canvas, scene: WinnerScene, labels: PlayerLabels) -> None:
    rules, totals = scene.board.rules, scene.board.totals_after
    column_count = rules.players if rules.players <= MAX_SEATS_PER_ROW else -(-rules.players // 2)
    step = min(220, (CONTENT_WIDTH + 20) // column_count)
    for index, (seat, rank) in enumerate(rank_seats(rules, totals, scene.forfeited).items()):
        (row, column), is_winner = divmod(index, column_count), seat in scene.winners
        x, text_colour = (
            WIDTH // 2 + step * (2 * column + 1 - min(column_count, rules.players - row * column_count)) // 2,
            INK if is_winner else PAPER,
        )
        box = (
            Box.from_centre((x, 552), step - 10, 156)
            if column_count == rules.players
            else Box.from_centre((x, 496 + 96 * row), step - 10, 88)
        )
        canvas.draw_rounded_box(
            box,
            GOLD if is_winner else blend_colours(WINE, INK, 0.7),
            18,
            STRAW if is_winner else BRASS,
            halo_colour=SHADOW,
        )
        place_label = PLACE_LABELS[rank - 1] if rank else "Last"
        name, total, max_width = (
            labels.fit_name(seat, 32, box.width - 12),
            text.format_number(totals[seat]),
            box.width - 12,
        )
        if column_count == rules.players:
            labels.draw_avatar(
                canvas, seat, (box.left + box.width * 3 // 10, box.top + 12), 68, STRAW if is_winner else BRASS
            )
            canvas.draw_text(
                place_label,
                (box.left + box.width * 3 // 4 + 2, box.top + 26),
                32,
                text_colour,
                max_width=box.width // 2 - 16,
            )
            canvas.draw_text(name, (x, box.top + 74), 32, text_colour, max_width=max_width)
            canvas.draw_text(total, (x, box.top + 122), 48, INK if is_winner else STRAW, max_width=max_width)
        else:  # A two-row layout has no space for avatars.
            canvas.draw_text(name, (x, box.top + 24), 32, text_colour, max_width=max_width)
            canvas.draw_text(place_label, (box.left + 12, box.top + 63), 26, text_colour, "left")
            canvas.draw_text(
                total, (box.right - 12, box.top + 62), 36, INK if is_winner else STRAW, "right", max_width // 2
            )
