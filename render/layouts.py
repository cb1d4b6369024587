"""Layout coordinates for each player count. Seat positions run clockwise from the bottom of the image."""

from dataclasses import dataclass
from typing import NamedTuple

from render.canvas import Box, Point
from render.cards import MEDIUM_WIDTH, SMALL_WIDTH


@dataclass(frozen=True, slots=True)
class SeatGeometry:
    """The sizes of a seat's elements, and their offsets from the centre of its nameplate."""

    size: tuple[int, int]
    avatar_offset: Point
    avatar_size: int
    name_offset: Point
    max_name_width: int
    score_offset: Point
    max_score_width: int
    chip_offsets: tuple[Point, Point]  # For the chips of the queen of spades and the jack of diamonds.
    points_offset: Point | None = None  # For a captioned tag of this hand's points. If None, they follow the total.


TALL_SEAT = SeatGeometry((184, 128), (0, -86), 112, (0, -8), 172, (0, 29), 170, ((72, -124), (84, -82)), (0, 64))
WIDE_SEAT = SeatGeometry((290, 88), (-104, 0), 96, (43, -20), 186, (43, 20), 180, ((182, -22), (182, 22)))
COMPACT_SEAT = SeatGeometry((224, 92), (-88, -28), 64, (0, 26), 208, (27, -19), 164, ((76, -57), (6, -57)))
VIEWER_SEAT = SeatGeometry((228, 84), (-74, 0), 88, (8, -22), 80, (42, 12), 136, ((84, -30), (-78, -44)), (26, 46))


class SeatPosition(NamedTuple):
    geometry: SeatGeometry
    seat_centre: Point
    card_centre: Point


@dataclass(frozen=True, slots=True)
class TableLayout:
    backdrop: str
    centre: Point
    info_box: Box  # Shows the last trick, or a status message.
    card_width: int
    positions: tuple[SeatPosition, ...]


def _mirror_seat_position(position: SeatPosition) -> SeatPosition:
    return SeatPosition(
        position.geometry,
        (880 - position.seat_centre[0], position.seat_centre[1]),
        (880 - position.card_centre[0], position.card_centre[1]),
    )


def _arrange_seats_clockwise(
    bottom: SeatPosition, *left: SeatPosition, top: SeatPosition | None = None
) -> tuple[SeatPosition, ...]:
    return (bottom, *left, *filter(None, [top]), *map(_mirror_seat_position, reversed(left)))


def _build_player_view_layout(
    card_width: int, viewer_card: Point, *left: SeatPosition, top: SeatPosition | None = None
) -> TableLayout:
    positions = _arrange_seats_clockwise(SeatPosition(VIEWER_SEAT, (136, 418), viewer_card), *left, top=top)
    return TableLayout("seated", (440, 300), Box(630, 350, 860, 474), card_width, positions)


def _build_overhead_layout(
    card_width: int, bottom_card: Point, *left: SeatPosition, top: SeatPosition | None = None
) -> TableLayout:
    positions = _arrange_seats_clockwise(SeatPosition(WIDE_SEAT, (440, 594), bottom_card), *left, top=top)
    return TableLayout("overhead", (440, 336), Box(30, 506, 276, 632), card_width, positions)


SEATED_LAYOUTS = {
    3: _build_player_view_layout(MEDIUM_WIDTH, (440, 372), SeatPosition(TALL_SEAT, (114, 262), (302, 226))),
    4: _build_player_view_layout(
        MEDIUM_WIDTH,
        (440, 392),
        SeatPosition(TALL_SEAT, (114, 262), (298, 254)),
        top=SeatPosition(WIDE_SEAT, (440, 62), (440, 204)),
    ),
    5: _build_player_view_layout(
        SMALL_WIDTH,
        (440, 392),
        SeatPosition(COMPACT_SEAT, (134, 298), (314, 366)),
        SeatPosition(COMPACT_SEAT, (134, 170), (366, 198)),
    ),
    6: _build_player_view_layout(
        SMALL_WIDTH,
        (440, 392),
        SeatPosition(COMPACT_SEAT, (134, 298), (314, 370)),
        SeatPosition(COMPACT_SEAT, (134, 170), (314, 202)),
        top=SeatPosition(WIDE_SEAT, (440, 62), (440, 196)),
    ),
}
OVERHEAD_LAYOUTS = {
    3: _build_overhead_layout(MEDIUM_WIDTH, (440, 436), SeatPosition(TALL_SEAT, (114, 320), (310, 250))),
    4: _build_overhead_layout(
        MEDIUM_WIDTH,
        (440, 440),
        SeatPosition(TALL_SEAT, (114, 366), (294, 330)),
        top=SeatPosition(WIDE_SEAT, (440, 66), (440, 220)),
    ),
    5: _build_overhead_layout(
        SMALL_WIDTH,
        (440, 450),
        SeatPosition(COMPACT_SEAT, (134, 396), (314, 384)),
        SeatPosition(COMPACT_SEAT, (134, 214), (366, 196)),
    ),
    6: _build_overhead_layout(
        SMALL_WIDTH,
        (440, 450),
        SeatPosition(COMPACT_SEAT, (134, 416), (314, 418)),
        SeatPosition(COMPACT_SEAT, (134, 240), (314, 242)),
        top=SeatPosition(WIDE_SEAT, (440, 66), (440, 210)),
    ),
}
