"""Exceptions for rejected requests. Except for `BadArgument`, each message is shown to the player."""


class Refusal(Exception):  # noqa: N818 (released name)
    """A request was rejected and no state changed. The message gives the reason."""


class BadArgument(Refusal, ValueError):  # noqa: N818 (released name)
    """A caller passed an invalid argument. The message names the argument."""


class RuleError(Refusal):
    """A move violates the rules of Hearts."""


class NotYourTurnError(RuleError):
    pass


class CardNotHeldError(RuleError):
    pass


class InvalidPassError(RuleError):
    pass


class MustOpen(RuleError):  # noqa: N818 (released name)
    pass


class MustFollowSuitError(RuleError):
    pass


class FirstTrickPointsError(RuleError):
    pass


class HeartsNotBrokenError(RuleError):
    pass
