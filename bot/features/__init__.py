"""One package per feature. A feature imports another only through that package's `__init__`."""
