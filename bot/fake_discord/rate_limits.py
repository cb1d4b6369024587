"""Fixed-window rate limits in real time.

Discord documents only the global limit; the other values come from third-party reports.
"""

import time
from collections import OrderedDict
from typing import NamedTuple

from bot.fake_discord.errors import DiscordErrorCode, build_rate_limit_error


class RateLimit(NamedTuple):
    name: str
    max_requests: int
    window_seconds: float
    error_code: int = 0


GLOBAL_RATE_LIMIT = RateLimit("global", 50, 1)
CHANNEL_RATE_LIMIT = RateLimit("channel", 5, 5)
TOKEN_RATE_LIMIT = RateLimit("token", 5, 2)
PUBLIC_FOLLOW_UP_RATE_LIMIT = RateLimit("follow-ups", 30, 60)
OLD_MESSAGE_EDIT_RATE_LIMIT = RateLimit("30046", 3, 20, DiscordErrorCode.TOO_MANY_EDITS_TO_OLD_MESSAGES.value)


class RateLimiter:
    def __init__(self, enforced: bool) -> None:
        self.enforced = enforced
        self._windows: dict[RateLimit, OrderedDict[object, tuple[float, int]]] = {}

    def consume_quota(self, limit: RateLimit, key: object = None, headers: dict[str, str] | None = None) -> None:
        """Count a request against `limit` for `key`, and raise a 429 `ApiError` if it is exceeded.

        Pass `headers` for a limit that Discord reports: the `X-RateLimit-*` headers are added to it.
        """
        if not self.enforced:
            if headers is not None:
                # Without rate-limit headers, discord.py would send a route's requests one at a time.
                headers |= _build_rate_limit_headers(limit.name, 1000, 999, 1)
            return
        now, windows = time.monotonic(), self._windows.setdefault(limit, OrderedDict())
        while windows and next(iter(windows.values()))[0] <= now:
            windows.popitem(last=False)
        window_end, request_count = windows.get(key, (now + limit.window_seconds, 0))
        windows[key] = window_end, request_count + 1
        if headers is not None:
            headers |= _build_rate_limit_headers(
                limit.name, limit.max_requests, max(limit.max_requests - request_count - 1, 0), window_end - now
            )
        if request_count >= limit.max_requests:
            raise build_rate_limit_error(limit.name, window_end - now, limit.error_code)


def _build_rate_limit_headers(bucket: str, max_requests: int, remaining: int, reset_after: float) -> dict[str, str]:
    return {
        "X-RateLimit-Bucket": bucket,
        "X-RateLimit-Limit": str(max_requests),
        "X-RateLimit-Remaining": str(remaining),
        "X-RateLimit-Reset-After": f"{reset_after + 0.001:.3f}",
    }
