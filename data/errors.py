class StorageError(Exception):
    """The database is currently unusable. The message names the cause."""
