import gc

import bot.app.cli  # noqa: F401 (limits NumPy to one thread before it is imported, so test workers can run in parallel)


def pytest_collection_finish():
    """Freeze collected objects, as the bot does, so that the GC does not rescan every module and test."""
    gc.freeze()
    gc.set_threshold(200_000)
