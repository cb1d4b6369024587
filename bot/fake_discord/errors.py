"""API errors that are returned to the bot, and exceptions that a simulated user's actions raise."""

from enum import IntEnum
from typing import Any, Self


class DiscordErrorCode(IntEnum):
    """Discord's JSON error codes. `status` is the HTTP status of each code's response."""

    status: int

    def __new__(cls, code: int, status: int = 400) -> Self:
        member = int.__new__(cls, code)
        member._value_, member.status = code, status
        return member

    UNKNOWN_CHANNEL = 10003, 404
    UNKNOWN_MESSAGE = 10008, 404
    UNKNOWN_USER = 10013, 404
    UNKNOWN_WEBHOOK = 10015, 404
    UNKNOWN_INTERACTION = 10062, 404
    QUARANTINED = 20026, 403  # Undocumented.
    TOO_MANY_ATTACHMENTS = 30015, 400
    TOO_MANY_EDITS_TO_OLD_MESSAGES = 30046, 429
    OPENING_DIRECT_MESSAGES_TOO_FAST = 40003, 400
    SENDING_DISABLED = 40004, 403
    REQUEST_TOO_LARGE = 40005, 413
    ALREADY_ACKNOWLEDGED = 40060, 400
    TOO_MANY_FOLLOW_UPS = 40094, 400
    MISSING_ACCESS = 50001, 403
    NOT_THE_AUTHOR = 50005, 403
    EMPTY_MESSAGE = 50006, 400
    DIRECT_MESSAGES_CLOSED = 50007, 403
    MISSING_PERMISSIONS = 50013, 403
    WRONG_CHANNEL_TYPE = 50024, 400
    INVALID_WEBHOOK_TOKEN = 50027, 401
    INVALID_FORM_BODY = 50035, 400
    THREAD_IS_ARCHIVED = 50083, 400
    ENTRY_POINT_REQUIRED = 50240, 400
    NO_MUTUAL_SERVER = 50278, 403
    MESSAGE_HAS_A_THREAD = 160004, 400
    THREAD_IS_LOCKED = 160005, 403
    BLOCKED_BY_AUTOMOD = 200000, 400
    UPLOADS_LIMITED = 400001, 403  # Its status is undocumented.


class ApiError(Exception):
    """An HTTP error response. `name` is its key in the metrics, such as "404 10008" or "429 global"."""

    def __init__(self, status: int, message: str, *, code: int = 0, reason: str = "", **extra_fields: Any) -> None:
        super().__init__(message)
        self.status = status
        self.body = {"code": code, "message": message, **extra_fields}
        self.name = f"{status} {reason or code or ''}".strip()


def build_api_error(code: DiscordErrorCode, detail: str = "") -> ApiError:
    message = code.name.replace("_", " ").capitalize()
    return ApiError(code.status, f"{message}: {detail}" if detail else message, code=code.value)


def build_rate_limit_error(reason: str, retry_after: float, code: int = 0) -> ApiError:
    extra_fields: dict[str, Any] = {"retry_after": round(retry_after + 0.001, 3), "global": reason == "global"}
    return ApiError(429, "You are being rate limited.", code=code, reason=reason, **extra_fields)


def require_valid_body(condition: object, detail: str) -> None:
    if not condition:
        raise build_api_error(DiscordErrorCode.INVALID_FORM_BODY, detail)


class ClientActionError(Exception):
    """The Discord client would not allow the user to perform this action."""


class InteractionTimeoutError(Exception):
    """The bot did not respond to an interaction within three seconds."""
