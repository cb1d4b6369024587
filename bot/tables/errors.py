"""The errors that the table service raises."""

from hearts.errors import Refusal


class MatchUnavailableError(Refusal):
    """The match does not exist, or its stored record is corrupt."""
