"""Development tools for training, benchmarks and asset generation. They are not part of the distribution."""

import bot.app.cli  # noqa: F401 (limits NumPy to one thread before it is imported)
