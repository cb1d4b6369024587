"""Help images: the card style preview, the court cards (the Company), and the quick start."""

from hearts.cards import QUEEN_OF_SPADES, Card, parse_cards
from hearts.rules import Rules
from render import cards, sprites
from render.canvas import WIDTH, Box, Canvas
from render.encoding import register_renderer
from render.fan import draw_card_fan
from render.palette import BRASS, DARK_BORDER, GOLD, INK, NIGHT, PAPER, RED, SAGE, STRAW
from render.player_labels import draw_badge_avatar
from render.scenes import CardStyle, CardStyleScene, CourtCardsScene, PlayerBadge, QuickStartScene

COURT_NAMES = {
    "KS": "General", "KH": "Host", "KC": "Forester", "KD": "Banker",
    "QS": "Villain", "QH": "Diva", "QC": "Gardener", "QD": "Heiress",
    "JS": "Spy", "JH": "Herald", "JC": "Archer", "JD": "Jester",
}  # fmt: skip


@register_renderer
def _render_card_style_preview(scene: CardStyleScene) -> Canvas:
    card_style, canvas = scene.card_style, Canvas(sprites.load_backdrop("seated"))
    canvas.draw_text("Your cards", (WIDTH // 2, 66), 56, GOLD)
    descriptions = (
        "Large" if card_style.large else "Regular",
        "Four colours" if card_style.four_colours else "Two colours",
        "Plain courts" if card_style.plain_courts else "The Company",
    )
    canvas.draw_text("  ·  ".join(descriptions), (WIDTH // 2, 130), 32, PAPER)
    for index, card in enumerate(parse_cards("KC JD QS 7H")):
        cards.draw_played_card(
            canvas, card, cards.compute_card_box((170 + index * 180, 306), cards.FULL_WIDTH), card_style
        )
    draw_card_fan(canvas, scene.order, Rules(), card_style)
    return canvas


@register_renderer
def _render_court_cards(scene: CourtCardsScene) -> Canvas:
    canvas = Canvas(sprites.build_felt_backdrop(950))
    canvas.draw_text("The Company", (WIDTH // 2, 58), 56, GOLD)
    for index, (code, name) in enumerate(COURT_NAMES.items()):
        x, y = 140 + index % 4 * 200, 216 + index // 4 * 278
        cards.draw_card_face_up(canvas, Card.parse(code), cards.compute_card_box((x, y), cards.FULL_WIDTH), CardStyle())
        canvas.draw_text(name, (x, y + 136), 32, PAPER)
    return canvas


@register_renderer
def _render_quick_start(scene: QuickStartScene) -> Canvas:
    canvas = Canvas(sprites.build_felt_backdrop(660))
    steps = (
        ("Pass three cards", "Give away your worst", _draw_pass_step),
        ("Follow suit", "Highest of that suit takes it", _draw_follow_suit_step),
        ("Dodge the points", "Each heart is 1, the queen 13", _draw_points_step),
        ("Lowest score wins", "once someone reaches 100", _draw_scores_step),
    )
    for index, (title, caption, draw_illustration) in enumerate(steps):
        box = Box.from_centre((231 + index % 2 * 418, 177 + index // 2 * 306), 408, 296)
        x, y = box.centre
        canvas.draw_rounded_box(box, NIGHT, 20, DARK_BORDER)
        canvas.draw_rounded_box(Box.from_centre((box.left + 34, box.top + 36), 44, 44), GOLD)
        canvas.draw_text(str(index + 1), (box.left + 34, box.top + 36), 32, INK)
        canvas.draw_text(title, (box.left + 68, box.top + 36), 36, PAPER, "left", max_width=box.width - 80)
        draw_illustration(canvas, x, y + 2)
        canvas.draw_text(caption, (x, box.bottom - 28), 26, SAGE, max_width=box.width - 20)
    return canvas


def _draw_card_row(canvas: Canvas, codes: str, x: int, y: int, step: int, highlighted_code: str = "") -> None:
    for index, card in enumerate(parse_cards(codes)):
        box = cards.compute_card_box((x + index * step, y), cards.SMALL_WIDTH)
        cards.draw_card_face_up(
            canvas, card, box, CardStyle(), border_colour=GOLD if card.code == highlighted_code else None
        )


def _draw_pass_step(canvas: Canvas, x: int, y: int) -> None:
    _draw_card_row(canvas, "AH AS KS", x - 26, y, 70)
    for step in 0, 1:
        canvas.draw_mask(sprites.build_shape_mask("chevron", 72, -90), (x - 158 + step * 36, y), GOLD)


def _draw_follow_suit_step(canvas: Canvas, x: int, y: int) -> None:
    _draw_card_row(canvas, "7C 4C 9C KC", x - 126, y, 84, highlighted_code="KC")
    canvas.draw_tag("Led", (x - 140, y + 66), NIGHT, PAPER, 24, BRASS)
    canvas.draw_tag("Takes it", (x + 126, y + 66), GOLD, INK, 24, NIGHT)


def _draw_points_step(canvas: Canvas, x: int, y: int) -> None:
    for card, left in (Card.parse("5H"), x - 110), (QUEEN_OF_SPADES, x + 70):
        _draw_card_row(canvas, card.code, left, y, 0)
        canvas.draw_tag(f"+{Rules().get_penalty(card)}", (left + 66, y + 44), RED, PAPER, 42, STRAW)


def _draw_scores_step(canvas: Canvas, x: int, y: int) -> None:
    for index, (name, total) in enumerate((("Walt", 67), ("Maya", 24), ("Rosa", 102))):
        avatar_x, is_winner = x + (index - 1) * 126, index == 1
        draw_badge_avatar(
            canvas, PlayerBadge(name, is_computer=True), (avatar_x, y - 4), 96, GOLD if is_winner else BRASS
        )
        canvas.draw_text(str(total), (avatar_x, y + 68), 42, GOLD if is_winner else PAPER)
    canvas.draw_mask(sprites.build_shape_mask("crown", 48), (x, y - 66), GOLD)
