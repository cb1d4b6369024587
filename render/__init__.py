"""Render scenes to encoded images."""

# Importing a module registers its scene renderers with `render_scene`.
from render import all_hands, coach, help_images, highlights, lobby, open_table, summary, table, winner  # noqa: F401
from render.cache_warmup import clear_caches, warm_up_caches
from render.encoding import EncodedImage, render_scene
from render.sprites import load_suit_icon

__all__ = ["EncodedImage", "clear_caches", "load_suit_icon", "render_scene", "warm_up_caches"]
