"""A small vector drawing API that oversamples for antialiasing."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache

from PIL import Image, ImageChops, ImageDraw

from render.palette import INK, RED

OVERSAMPLE_FACTOR = 4
TRANSPARENT = "#00000000"  # Drawing replaces pixels without blending, so this colour erases.


@cache
def flatten_svg_path(path: str) -> tuple[complex, ...]:
    """Flatten an SVG-style path (absolute M, L, Q and C) into points."""
    points: list[complex] = []
    for command, arguments in re.findall(r"([MLQC])([^MLQC]*)", path):
        values = [float(n) for n in re.findall(r"-?[\d.]+", arguments)]
        control_points = [complex(x, y) for x, y in zip(values[::2], values[1::2], strict=True)]
        if command in "ML":
            points += control_points
            continue
        control_points.insert(0, points[-1])
        for step in range(1, 25):
            t, degree = step / 24, len(control_points) - 1
            points.append(
                sum(c * math.comb(degree, k) * t**k * (1 - t) ** (degree - k) for k, c in enumerate(control_points))
            )
    return tuple(points)


@dataclass(frozen=True)
class Pen:
    """Draws on the top layer through a local coordinate transform. Points are complex numbers, x + yj."""

    layers: list[Image.Image]
    origin: complex = 0
    scale_rotation: complex = 1
    is_mirrored: bool = False

    @classmethod
    def from_size(cls, width: int, height: int) -> Pen:
        return cls(
            [Image.new("RGBA", (width * OVERSAMPLE_FACTOR, height * OVERSAMPLE_FACTOR))],
            scale_rotation=OVERSAMPLE_FACTOR,
        )

    def to_sprite(self) -> Image.Image:
        return self.layers[0].reduce(OVERSAMPLE_FACTOR)

    def transform(self, x: float = 0, y: float = 0, scale: float = 1, angle: float = 0) -> Pen:
        """Return a copy translated to (`x`, `y`), scaled by `scale` and rotated clockwise by `angle` degrees."""
        radians = math.radians(-angle if self.is_mirrored else angle)
        scale_rotation = self.scale_rotation * scale * complex(math.cos(radians), math.sin(radians))
        return replace(self, origin=self._transform_point(complex(x, y)), scale_rotation=scale_rotation)

    def to_mirrored(self) -> Pen:
        return replace(self, is_mirrored=not self.is_mirrored)

    def get_mirror_pair(self) -> tuple[Pen, Pen]:
        return self, self.to_mirrored()

    def fill_path(self, path: str, colour: str) -> None:
        self._fill_polygon(flatten_svg_path(path), colour)

    def fill_symmetric(self, half_path: str, colour: str) -> None:
        """Fill the shape formed by `half_path` and its reflection in the vertical axis."""
        points = flatten_svg_path(half_path)
        self._fill_polygon([*points, *(-p.conjugate() for p in reversed(points))], colour)

    def fill_ellipse(self, x: float, y: float, radius: float, colour: str, y_radius: float | None = None) -> None:
        self._fill_polygon(_compute_ellipse_points(x, y, radius, y_radius or radius), colour)

    def stroke_ellipse(
        self, x: float, y: float, radius: float, colour: str, width: float, y_radius: float | None = None
    ) -> None:
        self._stroke_points(_compute_ellipse_points(x, y, radius, y_radius or radius), colour, width)

    def fill_rounded_box(
        self, left: float, top: float, right: float, bottom: float, radius: float, colour: str
    ) -> None:
        corners = [(right - radius, bottom - radius), (left + radius, bottom - radius)]
        corners += (left + radius, top + radius), (right - radius, top + radius)
        arcs = [(complex(*c), i + step / 16) for i, c in enumerate(corners) for step in range(17)]
        self._fill_polygon([centre + radius * 1j**quarter_turns for centre, quarter_turns in arcs], colour)

    def stroke_path(self, path: str, colour: str, width: float, taper: bool = False) -> None:
        """Stroke `path` with round caps. If `taper` is set, the stroke is widest in the middle."""
        self._stroke_points(flatten_svg_path(path), colour, width, taper)

    @contextmanager
    def open_clip_layer(self) -> Iterator[Callable[[], None]]:
        """Yield a `clip` callback. Drawing after `clip()` is clipped to the shape drawn before the call."""
        self.layers.append(Image.new("RGBA", self.layers[0].size))
        masks = []
        yield lambda: masks.append(self.layers[-1].getchannel("A"))
        layer = self.layers.pop()
        layer.putalpha(ImageChops.darker(layer.getchannel("A"), masks[0]))
        self.layers[-1].alpha_composite(layer)

    def _transform_point(self, point: complex) -> complex:
        return self.origin + self.scale_rotation * (-point.conjugate() if self.is_mirrored else point)

    def _fill_polygon(self, points: Iterable[complex], colour: str) -> None:
        ImageDraw.Draw(self.layers[-1]).polygon([(p.real, p.imag) for p in map(self._transform_point, points)], colour)

    def _stroke_points(self, points: Sequence[complex], colour: str, width: float, taper: bool = False) -> None:
        last_index = len(points) - 1
        radii = [
            width / 2 * (0.4 + 0.6 * math.sin(math.pi * i / last_index) if taper else 1) for i in range(last_index + 1)
        ]
        for start, end, start_radius, end_radius in zip(points, points[1:], radii, radii[1:], strict=False):
            normal = (end - start) / abs(end - start) * 1j
            self._fill_polygon(
                [
                    start + normal * start_radius,
                    end + normal * end_radius,
                    end - normal * end_radius,
                    start - normal * start_radius,
                ],
                colour,
            )
        for point, radius in zip(points, radii, strict=True):
            self.fill_ellipse(point.real, point.imag, radius, colour)


def _compute_ellipse_points(x: float, y: float, x_radius: float, y_radius: float) -> list[complex]:
    angles = [math.tau * i / 96 for i in range(97)]
    return [complex(x + x_radius * math.cos(a), y + y_radius * math.sin(a)) for a in angles]


SUIT_HALF_PATHS = {
    "H": "M0,-23 C4,-37 13,-46 26,-46 C41,-46 50,-34 50,-19 C50,7 17,22 0,50",
    "D": "M0,-54 Q17,-24 42,0 Q17,24 0,54",
    "S": "M0,-53 C13,-28 46,-14 46,11 C46,25 37,33 26,33 C17,33 9,29 4,21 C5,35 10,44 19,50 L0,50",
    "C": "M0,-20 L9,-10 L6,-3 L14,-2 L14,14 L3.5,14 C4,32 9,43 19,50 L0,50",
}


def draw_suit_symbol(
    pen: Pen, letter: str, x: float, y: float, size: float, colour: str | None = None, angle: float = 0
) -> None:
    pen = pen.transform(x, y, size / 100, angle)
    colour = colour or (RED if letter in "HD" else INK)
    pen.fill_symmetric(SUIT_HALF_PATHS[letter], colour)
    if letter == "C":
        for lobe_x, lobe_y in (0, -29), (-28, 11), (28, 11):
            pen.fill_ellipse(lobe_x, lobe_y, 22.5, colour)


def draw_sparkle(pen: Pen, x: float, y: float, size: float, colour: str) -> None:
    pen.transform(x, y, size / 10).fill_symmetric("M0,-10 Q1.5,-1.5 10,0 Q1.5,1.5 0,10", colour)
