"""The clocks, locks and workers that every other layer uses."""
