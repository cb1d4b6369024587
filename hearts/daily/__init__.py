"""The daily deal: day boundaries, scoring and deal selection."""
