"""A table layout rotated so that the viewer's seat is at the bottom."""

from dataclasses import dataclass

from hearts.board import Board
from hearts.rules import Seat
from hearts.view import SeatView
from render.layouts import OVERHEAD_LAYOUTS, SEATED_LAYOUTS, SeatPosition, TableLayout
from render.player_labels import PlayerLabels
from render.scenes import CardStyle, TableScene


@dataclass(frozen=True, slots=True)
class TablePerspective:
    board: Board
    view: SeatView | None
    labels: PlayerLabels
    card_style: CardStyle
    layout: TableLayout
    is_trick_cleared: bool = False

    @staticmethod
    def from_scene(scene: TableScene) -> TablePerspective:
        labels = PlayerLabels(scene.badges, scene.view.seat if scene.view else None)
        layouts = SEATED_LAYOUTS if scene.view else OVERHEAD_LAYOUTS
        return TablePerspective(
            scene.board,
            scene.view,
            labels,
            scene.card_style,
            layouts[scene.board.rules.players],
            scene.is_trick_cleared,
        )

    @property
    def bottom_seat(self) -> Seat:
        return self.view.seat if self.view else 0

    def get_position(self, seat: Seat) -> SeatPosition:
        return self.layout.positions[(seat - self.bottom_seat) % self.board.rules.players]
