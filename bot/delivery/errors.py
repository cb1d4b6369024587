"""Classifies Discord's error responses and network failures as `DeliveryError`s."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from enum import Enum

import aiohttp
import discord

from bot.delivery.http_trace import enforce_request_deadline

log = logging.getLogger(__name__)
REQUEST_TIMEOUT_SECONDS = 10  # discord.py has no timeout for a response or a rate limit.
NO_ACCESS, THREAD_ARCHIVED, THREAD_LOCKED, AUTOMOD, UPLOADS_LIMITED = 50001, 50083, 160005, 200000, 400001
DIRECT_MESSAGES_CLOSED, NO_MUTUAL_SERVER = 50007, 50278


class DeliveryErrorKind(Enum):
    TRANSIENT = "transient"  # The same request may work if it is sent again.
    MESSAGE_LOST = "message_lost"  # The message is gone or can't be edited, but a new one may work.
    TOKEN_LOST = "token_lost"
    CHANNEL_GONE = "channel_gone"
    FORBIDDEN = "forbidden"
    REJECTED = "rejected"  # Discord does not accept this content.


_CODES_BY_KIND = {
    DeliveryErrorKind.TRANSIENT: (40060,),  # Already acknowledged, by an attempt whose response was lost.
    DeliveryErrorKind.MESSAGE_LOST: (10008, 30046, 50005, THREAD_ARCHIVED),
    DeliveryErrorKind.TOKEN_LOST: (10015, 10062, 40094, 50027),
    DeliveryErrorKind.CHANNEL_GONE: (10003,),
    DeliveryErrorKind.FORBIDDEN: (NO_ACCESS, 50013, THREAD_LOCKED, UPLOADS_LIMITED),
    DeliveryErrorKind.REJECTED: (40005, 50035, AUTOMOD),
}
_KIND_BY_CODE = {code: kind for kind, codes in _CODES_BY_KIND.items() for code in codes}
_KIND_BY_STATUS = {
    400: DeliveryErrorKind.REJECTED,
    401: DeliveryErrorKind.TOKEN_LOST,
    403: DeliveryErrorKind.FORBIDDEN,
    404: DeliveryErrorKind.MESSAGE_LOST,
    413: DeliveryErrorKind.REJECTED,
}


class DeliveryError(Exception):
    """A failed request. `status` is the HTTP status and `code` is Discord's error code, each 0 if absent."""

    def __init__(self, kind: DeliveryErrorKind, status: int = 0, code: int = 0) -> None:
        self.kind, self.status, self.code = kind, status, code

    @property
    def is_recipient_unreachable(self) -> bool:
        """Whether a direct message failed because of its recipient. Every other code is about the bot."""
        return self.code in (DIRECT_MESSAGES_CLOSED, NO_MUTUAL_SERVER)

    @property
    def is_possibly_upload_error(self) -> bool:
        """Whether the attachment may be the cause. Discord does not report which permission is missing."""
        return self.kind == DeliveryErrorKind.FORBIDDEN and self.code not in (NO_ACCESS, THREAD_LOCKED)


@asynccontextmanager
async def translate_discord_errors() -> AsyncIterator[None]:
    """Apply `REQUEST_TIMEOUT_SECONDS` to the block, and convert any request failure to `DeliveryError`."""
    try:
        async with enforce_request_deadline(REQUEST_TIMEOUT_SECONDS) as request_deadline:
            yield
    except discord.HTTPException as error:
        kind = _KIND_BY_CODE.get(error.code) or _KIND_BY_STATUS.get(error.status, DeliveryErrorKind.TRANSIENT)
        raise DeliveryError(kind, error.status, error.code) from None
    except (OSError, aiohttp.ClientError, discord.RateLimited) as error:
        # Its message may contain a token.
        log.warning("Discord didn't answer %s: %s", request_deadline.route, type(error).__name__)
        raise DeliveryError(DeliveryErrorKind.TRANSIENT) from None


async def try_discord_request(request: Callable[[], Awaitable[object]]) -> None:
    """Make a best-effort `request` once, and ignore any `DeliveryError`."""
    with suppress(DeliveryError):
        async with translate_discord_errors():
            await request()
