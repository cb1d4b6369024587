"""The installed version of the bot."""

from importlib.metadata import PackageNotFoundError, version


def get_version() -> str:
    try:
        return version("hearts-bot")
    except PackageNotFoundError:  # Running from a source tree that is not installed.
        return "unknown (run from source)"
