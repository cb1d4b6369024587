"""Intermission image: a plain grey curtain."""

import numpy as np
from PIL import Image

from tools.intermission.screen import HEIGHT_PIXELS, WIDTH_PIXELS

DARK_RGB, LIGHT_RGB = np.array((62, 72, 88)), np.array((184, 192, 202))
FOLD_SPACING_PIXELS = 58  # Mean distance between adjacent folds.
RAIL_HEIGHT_PIXELS = 30
PALETTE_SIZE = 96


def draw_curtain_image() -> Image.Image:
    y, x = np.mgrid[:HEIGHT_PIXELS, :WIDTH_PIXELS]
    y_fraction = y / HEIGHT_PIXELS
    # Folds are evenly spaced at the top, and their phase noise grows with `y_fraction`.
    phase_noise = 1.3 * np.sin(x / 71 + 1) + 0.9 * np.sin(x / 37 + y_fraction) + 0.5 * np.sin(x / 23 + 2 - y_fraction)
    phase = 2 * np.pi * x / FOLD_SPACING_PIXELS + phase_noise * (0.35 + 0.75 * y_fraction)
    folds = 0.56 + 0.24 * np.sin(phase + 0.55 * np.sin(phase)) + 0.06 * np.sin(2 * phase + 1)
    brightness = (
        folds
        * (1 - 0.45 * np.exp((RAIL_HEIGHT_PIXELS - y) / 30))
        * (1.08 - 0.2 * y_fraction - 0.5 * (x / WIDTH_PIXELS - 0.5) ** 2)
    )
    below_hem = y - (HEIGHT_PIXELS - 34 - 7 * np.cos(phase))
    floor = 0.34 * (1 - np.exp(-below_hem.clip(0) / 22))
    brightness += (floor - brightness) * (below_hem / 1.5).clip(0, 1)
    brightness = np.where(y < RAIL_HEIGHT_PIXELS, 0.92 - 0.25 * y / RAIL_HEIGHT_PIXELS, brightness)
    image = Image.fromarray((brightness.clip(0, 1) * (PALETTE_SIZE - 1)).round().astype(np.uint8))
    image.putpalette(np.linspace(DARK_RGB, LIGHT_RGB, PALETTE_SIZE).astype(np.uint8).tobytes())
    return image
