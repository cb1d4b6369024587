"""The error that aborts startup."""


class StartupError(Exception):
    """A startup failure, whose one-line message gives the cause and the fix."""
