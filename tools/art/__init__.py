"""Generator for the sprites in render/assets. Run `python -m tools.art`."""
