"""Drawing primitives. Coordinates are in pixels, and a `position` is the centre of the item drawn there."""

from typing import Literal, NamedTuple

from PIL import Image

from render import rounded_boxes, text
from render.palette import PAPER
from render.rounded_boxes import BoxStyle

WIDTH, HEIGHT = 880, 660
type Point = tuple[int, int]
type Align = Literal["left", "centre", "right"]
_MAX_SINGLE_SPRITE_AREA_PIXELS = 8000  # A larger box is drawn as four sides and a fill.


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @staticmethod
    def from_centre(centre: Point, width: int, height: int) -> Box:
        left, top = centre[0] - width // 2, centre[1] - height // 2
        return Box(left, top, left + width, top + height)

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return self.left + self.width // 2, self.top + self.height // 2

    def add_margin(self, margin: int) -> Box:
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)


class Canvas:
    def __init__(self, backdrop: Image.Image) -> None:
        self.image = backdrop.copy()

    def paste_sprite(self, sprite: Image.Image, position: Point, mask: Image.Image | None = None) -> None:
        """Paste `sprite` centred on `position`, through `mask` or else through its own alpha channel."""
        width, height = sprite.size
        left, top = position[0] - width // 2, position[1] - height // 2
        self.image.paste(sprite, (left, top, left + width, top + height), sprite if mask is None else mask)

    def draw_mask(self, mask: Image.Image, position: Point, colour: str) -> None:
        self.paste_sprite(Image.new("RGB", mask.size, colour), position, mask)  # Twice as fast as a colour paste.

    def draw_rounded_box(
        self,
        box: Box,
        colour: str,
        radius: int | None = None,
        border_colour: str | None = None,
        border_width: int = 2,
        halo_colour: str | None = None,
    ) -> None:
        """Fill `box` with rounded corners, as a pill if `radius` is None.

        `halo_colour` is `SHADOW` for a drop shadow, or the colour of a glow.
        """
        width, height = box.width, box.height
        style = BoxStyle(
            colour, min(width, height) // 2 if radius is None else radius, border_colour, border_width, halo_colour
        )
        inset = max(style.radius, border_width)
        if width * height <= _MAX_SINGLE_SPRITE_AREA_PIXELS or min(width, height) <= 2 * (inset + border_width):
            self.paste_sprite(rounded_boxes.get_cached_sprite(width, height, style), box.centre)
            return
        for side, x, y in rounded_boxes.build_border_sprites(width, height, style):
            self.image.paste(side, (box.left + x, box.top + y), side)
        self.image.paste(
            colour, (box.left + border_width, box.top + inset, box.right - border_width, box.bottom - inset)
        )

    def draw_text(
        self,
        label: str,
        position: Point,
        font_size: int,
        colour: str = PAPER,
        align: Align = "centre",
        max_width: int = WIDTH - 60,
    ) -> int:
        """Draw `label` on one line within `max_width`, and return its width in pixels.

        Its capital letters are centred vertically on `position`.
        """
        label, font_size = text.fit_text_to_width(label, font_size, max_width)
        width = text.measure_text_width(label, font_size)
        x_offset = {"left": width // 2, "centre": 0, "right": -width // 2}[align]
        self.draw_mask(text.render_text_mask(label, font_size), (position[0] + x_offset, position[1]), colour)
        return width

    def draw_tag(
        self,
        label: str,
        position: Point,
        colour: str,
        text_colour: str,
        font_size: int = 26,
        border_colour: str | None = None,
    ) -> None:
        """Draw `label` on a pill filled with `colour`."""
        half_height = font_size * 2 // 3 + 1
        self.paste_sprite(
            rounded_boxes.build_label_sprite(
                label,
                font_size,
                text_colour,
                measure_tag_width(label, font_size),
                half_height * 2,
                BoxStyle(colour, half_height, border_colour),
            ),
            position,
        )


def measure_tag_width(label: str, font_size: int = 26) -> int:
    return max(text.measure_text_width(label, font_size) + font_size * 2 // 3, font_size * 3 // 2)
