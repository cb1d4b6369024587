"""The lobby image: the players who have joined, the empty seats, and the game's options."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hearts.cards import parse_cards
from render import cards, seats, sprites
from render.canvas import WIDTH, Box, Canvas, Point, measure_tag_width
from render.encoding import register_renderer
from render.palette import BRASS, DARK_BORDER, GOLD, INK, NIGHT, PAPER, SAGE, SHADOW, STRAW, blend_colours
from render.player_labels import PlayerLabels
from render.scenes import CardStyle, PlayerBadge


@dataclass(frozen=True, slots=True)
class LobbyScene:
    title: str
    option_labels: tuple[str, ...]  # Short phrases, most important first. Any that don't fit are omitted.
    badges: tuple[PlayerBadge, ...]  # In join order.
    seat_count: int
    host_index: int = 0  # An index into `badges`.
    locked: bool = False


_TOP_Y, _BOTTOM_Y = 92, 540
# Avatar centres by seat count, clockwise from the bottom of the image.
SEAT_CENTRES: dict[int, tuple[Point, ...]] = {
    3: ((440, _BOTTOM_Y), (116, 190), (764, 190)),
    4: ((440, _BOTTOM_Y), (116, 306), (440, _TOP_Y), (764, 306)),
    5: ((440, _BOTTOM_Y), (116, 380), (230, _TOP_Y), (650, _TOP_Y), (764, 380)),
    6: ((440, _BOTTOM_Y), (116, 440), (116, 180), (440, _TOP_Y), (764, 180), (764, 440)),
    7: ((440, _BOTTOM_Y), (190, _BOTTOM_Y), (108, 306), (300, _TOP_Y), (580, _TOP_Y), (772, 306), (690, _BOTTOM_Y)),
    8: (
        (440, _BOTTOM_Y),
        (190, _BOTTOM_Y),
        (108, 306),
        (190, _TOP_Y),
        (440, _TOP_Y),
        (690, _TOP_Y),
        (772, 306),
        (690, _BOTTOM_Y),
    ),
    9: (
        *((440, _BOTTOM_Y), (250, _BOTTOM_Y), (108, 410), (108, 210), (320, _TOP_Y)),
        *((560, _TOP_Y), (772, 210), (772, 410), (630, _BOTTOM_Y)),
    ),
    10: (
        *((440, _BOTTOM_Y), (250, _BOTTOM_Y), (108, 410), (108, 210), (250, _TOP_Y)),
        *((440, _TOP_Y), (630, _TOP_Y), (772, 210), (772, 410), (630, _BOTTOM_Y)),
    ),
}
_DECORATIVE_CARDS = parse_cards("AH QS TH")
_CENTRE_WIDTH = 440  # The space between the left and right seats.
_EMPTY_SEAT_COLOUR = blend_colours(NIGHT, SAGE, 0.12)


@register_renderer
def _render_lobby(scene: LobbyScene) -> Canvas:
    canvas, labels = Canvas(sprites.load_backdrop("overhead")), PlayerLabels(scene.badges)
    _draw_lobby_centre(canvas, scene)
    size, width = (120, 184) if scene.seat_count <= 6 else (100, 164)
    for index, (x, y) in enumerate(SEAT_CENTRES[scene.seat_count]):
        nameplate = Box.from_centre((x, y + size // 2 + 12), width, 48)
        if index < len(scene.badges):
            labels.draw_avatar(canvas, index, (x, y), size, GOLD)
            canvas.draw_rounded_box(nameplate, GOLD, 16, STRAW, halo_colour=SHADOW)
            seats.draw_seat_name(canvas, labels, index, nameplate.centre, width - 16, INK)
        else:
            _draw_empty_seat(canvas, (x, y), size, nameplate, scene.locked)
        if index == scene.host_index:
            corner = x + size * 2 // 5, y - size // 3
            canvas.draw_rounded_box(Box.from_centre(corner, 44, 44), GOLD, border_colour=NIGHT)
            canvas.draw_mask(sprites.build_shape_mask("crown", 28), corner, INK)
    return canvas


def _draw_empty_seat(canvas: Canvas, position: Point, size: int, nameplate: Box, locked: bool) -> None:
    canvas.draw_rounded_box(
        Box.from_centre(position, size, size),
        _EMPTY_SEAT_COLOUR,
        border_colour=blend_colours(NIGHT, SAGE, 0.55),
        border_width=3,
    )
    if not locked:
        canvas.draw_mask(sprites.build_shape_mask("cross", size // 3, 45), (position[0], position[1] - 4), SAGE)
    canvas.draw_rounded_box(nameplate, NIGHT, 16, DARK_BORDER)
    canvas.draw_text("Reserved" if locked else "Free seat", nameplate.centre, 28, SAGE, max_width=nameplate.width - 16)


def _draw_lobby_centre(canvas: Canvas, scene: LobbyScene) -> None:
    centre_x = WIDTH // 2
    for card, dx, dy in zip(_DECORATIVE_CARDS, (-118, 0, 118), (14, 0, 14), strict=True):
        cards.draw_card_face_up(
            canvas, card, cards.compute_card_box((centre_x + dx, 276 + dy), cards.SMALL_WIDTH), CardStyle()
        )
    title_box = Box.from_centre((centre_x, 350), _CENTRE_WIDTH, 72)
    canvas.draw_rounded_box(title_box, NIGHT, 20, BRASS, border_width=3, halo_colour=SHADOW)
    canvas.draw_text(scene.title, title_box.centre, 56, GOLD, max_width=title_box.width - 28)
    for y, tags in zip((414, 456), _wrap_tags(scene.option_labels), strict=False):
        x = centre_x - _measure_tag_row(tags) // 2
        for tag in tags:
            canvas.draw_tag(tag, (x + measure_tag_width(tag, 28) // 2, y), NIGHT, PAPER, 28, DARK_BORDER)
            x += measure_tag_width(tag, 28) + 8


def _wrap_tags(tags: Sequence[str]) -> Iterator[list[str]]:
    line: list[str] = []
    for tag in tags:
        if line and _measure_tag_row([*line, tag]) > _CENTRE_WIDTH:
            yield line
            line = []
        line.append(tag)
    yield line


def _measure_tag_row(tags: Sequence[str]) -> int:
    return sum(measure_tag_width(tag, 28) + 8 for tag in tags) - 8
