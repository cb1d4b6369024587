"""Refusals that have a remedy. The message states the problem, and the bot appends what to tap."""

from hearts.errors import Refusal


class TableFullError(Refusal):
    pass


class TableClosedError(Refusal):
    pass


class JoinDeniedError(Refusal):
    pass


class SeatDeclinedError(Refusal):
    pass


class LastHandError(Refusal):
    pass


class MatchPausedError(Refusal):
    pass


class SelfRemovalError(Refusal):
    pass


class AidsDisabledError(Refusal):
    pass
