"""Dispatch a scene to its renderer, and encode the result as JPEG, WebP or GIF."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, singledispatch
from io import BytesIO

from PIL import Image

from render.canvas import Canvas

MAX_IMAGE_BYTES = 150_000
WEBP_QUALITY = 66


@dataclass(frozen=True, slots=True)
class EncodedImage:
    data: bytes = field(repr=False)
    extension: str  # Without the dot.


@singledispatch
def _dispatch_scene(scene: object) -> Canvas | EncodedImage:
    raise TypeError(f"No renderer is registered for scene type {type(scene).__name__}.")


register_renderer = _dispatch_scene.register  # Decorates the function that renders one scene type.


def render_scene(scene: object, compact: bool = False) -> EncodedImage:
    """Render and encode `scene`, whose type must have a registered renderer. Thread-safe.

    A still image is a JPEG, or a WebP if `compact`, which has two thirds of the bytes and takes five times as long.
    """
    rendered = _dispatch_scene(scene)
    if isinstance(rendered, EncodedImage):
        return rendered
    for compression in 1, 1.5, 2.5:  # Only an unusually detailed image needs a retry.
        encoded = (_encode_webp if compact else _encode_jpeg)(rendered.image, compression)
        if len(encoded.data) <= MAX_IMAGE_BYTES:
            break
    return encoded


def encode_gif(frames: Iterator[Image.Image], frame_duration_ms: int) -> EncodedImage:
    """Encode `frames`, which must share one palette, as a looping GIF."""
    buffer = BytesIO()
    next(frames).save(buffer, "GIF", save_all=True, append_images=frames, duration=frame_duration_ms, loop=0)
    return EncodedImage(buffer.getvalue(), "gif")


def _encode_webp(image: Image.Image, compression: float) -> EncodedImage:
    buffer = BytesIO()
    image.save(buffer, "WEBP", quality=round(WEBP_QUALITY / compression), method=2)  # Method 3 is twice as slow.
    return EncodedImage(buffer.getvalue(), "webp")


def _encode_jpeg(image: Image.Image, compression: float) -> EncodedImage:
    buffer = BytesIO()
    image.save(buffer, "JPEG", qtables=_compute_quantization_tables(compression), subsampling="4:2:0")
    return EncodedImage(buffer.getvalue(), "jpg")


@cache
def _compute_quantization_tables(compression: float) -> list[list[int]]:
    """Return the JPEG luminance and chrominance quantization tables, scaled by `compression`.

    Each runs from the lowest frequency to the highest. The standard tables suit photographs; these preserve more of the
    colour of red text, and less high-frequency detail.
    """
    frequencies = [math.hypot(column, row) for row in range(8) for column in range(8)][1:]
    luminance = [8, *(12 + 1.8 * frequency**1.8 for frequency in frequencies)]
    chrominance = [7, *(10 + 3.5 * frequency**1.3 for frequency in frequencies)]
    return [[min(255, round(step * compression)) for step in steps] for steps in (luminance, chrominance)]
