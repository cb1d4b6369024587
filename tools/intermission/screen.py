"""Drawing primitives and shared window widgets for the mock office applications."""

from collections.abc import Iterable, Sequence
from functools import cache

import fontpkg
from PIL import Image, ImageDraw, ImageFont

WIDTH_PIXELS, HEIGHT_PIXELS = 880, 660
OVERSAMPLE_FACTOR = 3  # Images are drawn this many times larger and downsampled, for antialiasing.

WHITE, PANEL, BORDER, FAINT, GREY, INK = "#ffffff", "#f3f4f6", "#d6d9de", "#9aa1ab", "#5d6672", "#1f252d"
BLUE, PALE_BLUE, NAVY, TEAL = "#3470c4", "#dfeafa", "#26456e", "#3a9ca0"
GREEN, PALE_GREEN, AMBER, PALE_AMBER, RED = "#2b7a4b", "#e2f1e6", "#dd9a2b", "#fdf2cc", "#bb3b35"

type Point = tuple[float, float]


@cache
def _load_font(size: float, bold: bool, mono: bool) -> ImageFont.FreeTypeFont:
    family = "JetBrains Mono" if mono else "Inter"
    font = ImageFont.truetype(str(fontpkg.path(family)), size * OVERSAMPLE_FACTOR, layout_engine=ImageFont.Layout.BASIC)
    weight = 650 if bold else 430
    font.set_variation_by_axes([weight] if mono else [14, weight])
    return font


def _scale_coordinates(values: Iterable[float]) -> list[float]:
    return [round(value * OVERSAMPLE_FACTOR) for value in values]


class DesktopScreen:
    def __init__(self, colour: str = WHITE) -> None:
        self._image = Image.new("RGB", (WIDTH_PIXELS * OVERSAMPLE_FACTOR, HEIGHT_PIXELS * OVERSAMPLE_FACTOR), colour)
        self._image_draw = ImageDraw.Draw(self._image)

    def draw_box(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        fill: str | None,
        outline: str | None = None,
        radius: float = 0,
    ) -> None:
        self._image_draw.rounded_rectangle(
            _scale_coordinates((x, y, x + width, y + height)),
            radius * OVERSAMPLE_FACTOR,
            fill,
            outline,
            OVERSAMPLE_FACTOR,
        )

    def draw_circle(self, x: float, y: float, radius: float, fill: str) -> None:
        self._image_draw.circle(_scale_coordinates((x, y)), radius * OVERSAMPLE_FACTOR, fill)

    def draw_pie_slice(self, x: float, y: float, radius: float, start: float, end: float, fill: str) -> None:
        """Draw a sector from `start` to `end`, both fractions of a full turn clockwise from the top."""
        bounds = _scale_coordinates((x - radius, y - radius, x + radius, y + radius))
        self._image_draw.pieslice(bounds, start * 360 - 90, end * 360 - 90, fill)

    def draw_line(self, points: Sequence[Point], colour: str = BORDER, width: float = 1) -> None:
        self._image_draw.line(
            _scale_coordinates(v + 0.4 for point in points for v in point),
            colour,
            round(width * OVERSAMPLE_FACTOR),
            "curve",
        )

    def draw_polygon(self, points: Sequence[Point], fill: str) -> None:
        self._image_draw.polygon(_scale_coordinates(v for point in points for v in point), fill)

    def measure_text(self, text: str, size: float, bold: bool = False, mono: bool = False) -> float:
        return _load_font(size, bold, mono).getlength(text) / OVERSAMPLE_FACTOR

    def draw_text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = 13,
        colour: str = INK,
        *,
        bold: bool = False,
        mono: bool = False,
        align: str = "l",
        max_width: float = WIDTH_PIXELS,
    ) -> float:
        """Draw one line of `text`, vertically centred at `y`, and return its width.

        `align` is "l", "m" or "r". Text wider than `max_width` is truncated with an ellipsis.
        """
        while (width := self.measure_text(text, size, bold, mono)) > max_width:
            text = text[:-2].rstrip() + "…"
        self._image_draw.text(
            (x * OVERSAMPLE_FACTOR, y * OVERSAMPLE_FACTOR), text, colour, _load_font(size, bold, mono), f"{align}m"
        )
        return width

    def draw_paragraph(self, x: float, y: float, max_width: float, text: str, size: float = 13) -> float:
        """Draw `text` wrapped to `max_width`, and return the y coordinate of the next paragraph."""
        lines = [""]
        for word in text.split():
            if self.measure_text(lines[-1] + word, size) > max_width:
                lines.append("")
            lines[-1] += f"{word} "
        for index, line in enumerate(lines):
            self.draw_text(x, y + index * size * 1.5, line, size)
        return y + (len(lines) + 0.55) * size * 1.5

    def draw_label_row(
        self, x: float, y: float, labels: str, size: float = 13, colour: str = INK, gap: float = 20
    ) -> None:
        """Draw the "|"-separated `labels` in a row, `gap` pixels apart."""
        for label in labels.split("|"):
            x += self.draw_text(x, y, label, size, colour) + gap

    def draw_text_field(self, x: float, y: float, width: float, label: str, colour: str = INK) -> None:
        self.draw_box(x, y - 12, width, 24, WHITE, BORDER, 3)
        self.draw_text(x + 8, y, label, 12, colour)

    def draw_dropdown(self, x: float, y: float, width: float, label: str) -> None:
        self.draw_text_field(x, y, width, label)
        self.draw_polygon([(x + width - 16, y - 2), (x + width - 8, y - 2), (x + width - 12, y + 3)], GREY)

    def draw_title_bar(self, title: str, fill: str, colour: str = WHITE) -> None:
        """Draw a title bar 32 pixels high, with `title` and the window controls."""
        self.draw_box(0, 0, WIDTH_PIXELS, 32, fill)
        self.draw_text(14, 16, title, 14, colour, bold=True)
        self.draw_line([(782, 16), (793, 16)], colour)
        self.draw_box(818, 11, 10, 10, None, colour)
        self.draw_line([(853, 11), (863, 21)], colour)
        self.draw_line([(863, 11), (853, 21)], colour)

    def draw_toolbar(self, menus: str, style: str, extra_labels: str) -> None:
        """Draw the menus and formatting controls between the title bar and y = 94."""
        self.draw_box(0, 32, WIDTH_PIXELS, 62, PANEL)
        self.draw_label_row(14, 46, menus)
        self.draw_dropdown(14, 76, 110, style)
        self.draw_dropdown(130, 76, 92, "Sans")
        self.draw_dropdown(228, 76, 48, "10")
        self.draw_text(294, 76, "B", 14, bold=True)
        self.draw_label_row(320, 76, "I|U|A", 14)
        self.draw_line([(344, 84), (354, 84)], INK)
        self.draw_line([(374, 85), (386, 85)], RED, 2)
        for index, alignment in enumerate((0, 0.5, 1)):
            for row, length in enumerate((16, 10, 16, 10)):
                left = 420 + index * 28 + (16 - length) * alignment
                self.draw_line([(left, 70 + row * 4), (left + length, 70 + row * 4)], GREY)
        for x in 404, 508:
            self.draw_line([(x, 66), (x, 86)])
        self.draw_label_row(524, 76, extra_labels, 12, GREY)
        self.draw_line([(0, 94), (WIDTH_PIXELS, 94)])

    def draw_status_bar(self, left_labels: str, right_text: str, fill: str = PANEL, colour: str = GREY) -> None:
        self.draw_box(0, HEIGHT_PIXELS - 22, WIDTH_PIXELS, 22, fill)
        self.draw_label_row(14, HEIGHT_PIXELS - 11, left_labels, 11, colour)
        self.draw_text(WIDTH_PIXELS - 14, HEIGHT_PIXELS - 11, right_text, 11, colour, align="r")

    def to_image(self) -> Image.Image:
        image = self._image.resize((WIDTH_PIXELS, HEIGHT_PIXELS), Image.Resampling.LANCZOS)
        return image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
