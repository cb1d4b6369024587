"""aiohttp trace hooks for discord.py that log errors, read Discord's time, and control request timeouts."""

import asyncio
import json
import logging
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import partial
from http import HTTPStatus
from types import SimpleNamespace
from typing import Any

import aiohttp
from yarl import URL

from bot.delivery.discord_internals import get_api_url
from bot.runtime.clock import Clock, DiscordClock

log = logging.getLogger(__name__)
_LOGIN_ROUTE = "GET /users/@me"  # Its failure aborts startup, with its own error message.
_FOLLOW_UP_ROUTE = "POST /webhooks/*/*"


@dataclass
class RequestDeadline:
    """The timeout of one discord.py call, which may make several HTTP requests and sleep between them."""

    timeout: asyncio.Timeout
    seconds: float
    last_request: tuple[str, URL] | None = None  # Its method and URL.
    is_follow_up_unconfirmed: bool = False  # Whether that was a follow-up with no response or a 5xx.

    @property
    def route(self) -> str:
        return format_redacted_route(*self.last_request) if self.last_request else "a request"

    def suspend_timeout(self) -> None:
        if not self.timeout.expired():
            self.timeout.reschedule(None)

    def restart_timeout(self) -> None:
        if self.timeout.when() is None:
            self.timeout.reschedule(asyncio.get_running_loop().time() + self.seconds)


_current_deadline: ContextVar[RequestDeadline | None] = ContextVar("deadline", default=None)


@asynccontextmanager
async def enforce_request_deadline(seconds: float) -> AsyncIterator[RequestDeadline]:
    """Raise `TimeoutError` after `seconds`, except during the two sleeps that discord.py must finish.

    If cancelled during a global rate limit, discord.py blocks every later request permanently. And when a response
    exhausts a rate-limit bucket, it sleeps before returning that response, so a timeout would report a success as a
    failure.
    """
    async with asyncio.timeout(seconds) as timeout:
        token = _current_deadline.set(deadline := RequestDeadline(timeout, seconds))
        try:
            yield deadline
        finally:
            _current_deadline.reset(token)


def build_trace_config(clock: Clock) -> aiohttp.TraceConfig:
    """Return the trace hooks to pass to the client as `http_trace`."""
    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(_on_request_start)
    trace.on_request_end.append(_on_request_end)
    if isinstance(clock, DiscordClock):
        trace.on_request_start.append(partial(_record_request_start_time, clock))
        trace.on_request_end.append(partial(_synchronize_clock, clock))
    return trace


def format_redacted_route(method: str, url: URL) -> str:
    """Format a route such as `PATCH /webhooks/*/*/messages/@original`, with `*` for each id, token or file name."""
    parts = re.sub(r"^/api/v\d+", "", url.path).split("/")[1:]
    token_index = 2 if parts[:1] in (["webhooks"], ["interactions"]) else None
    masked = (
        part if index != token_index and re.fullmatch("@?[a-z-]*", part) else "*" for index, part in enumerate(parts)
    )
    return f"{method} /{'/'.join(masked)}"


async def _on_request_start(
    session: aiohttp.ClientSession, context: object, params: aiohttp.TraceRequestStartParams
) -> None:
    if deadline := _current_deadline.get():
        if deadline.is_follow_up_unconfirmed:  # discord.py is retrying it, and a follow-up has no nonce.
            raise aiohttp.ClientError("The follow-up may have been posted, so it is not sent again")
        deadline.last_request = params.method, params.url
        deadline.is_follow_up_unconfirmed = params.method == "POST" and deadline.route == _FOLLOW_UP_ROUTE
        deadline.restart_timeout()


async def _on_request_end(
    session: aiohttp.ClientSession, context: object, params: aiohttp.TraceRequestEndParams
) -> None:
    status = params.response.status
    if status == HTTPStatus.SWITCHING_PROTOCOLS:  # The gateway's WebSocket upgrade has no body.
        return
    body = await params.response.read()  # aiohttp caches the body for discord.py.
    error = _parse_error_body(body) if status >= HTTPStatus.BAD_REQUEST else None
    if error is None:
        if log.isEnabledFor(logging.DEBUG):
            log.debug("Discord accepted %s: status %s", format_redacted_route(params.method, params.url), status)
    else:
        route = format_redacted_route(params.method, params.url)
        code = error.get("code", 0)  # Never log the error's message, which may quote the request.
        level = logging.DEBUG if route == _LOGIN_ROUTE else logging.WARNING
        log.log(
            level, "Discord refused %s: status %s, code %s", route, status, code, extra={"kind": (route, status, code)}
        )
    if (deadline := _current_deadline.get()) and status < HTTPStatus.INTERNAL_SERVER_ERROR:
        deadline.is_follow_up_unconfirmed = False
        if status != HTTPStatus.TOO_MANY_REQUESTS or (error and error.get("global")):
            deadline.suspend_timeout()


async def _record_request_start_time(
    clock: Clock, session: aiohttp.ClientSession, context: SimpleNamespace, params: object
) -> None:
    context.started = clock.monotonic()


async def _synchronize_clock(
    clock: DiscordClock, session: aiohttp.ClientSession, context: SimpleNamespace, params: aiohttp.TraceRequestEndParams
) -> None:
    """Synchronize `clock` with the `Date` header of a successful, uncached API response.

    A cached image or a proxy's error page may carry any date.
    """
    if params.response.ok and str(params.url).startswith(get_api_url()) and "Age" not in params.response.headers:
        with suppress(ValueError):
            timestamp = parsedate_to_datetime(params.response.headers.get("Date", "")).timestamp()
            clock.synchronize_time(timestamp, latency_seconds=clock.monotonic() - context.started)


def _parse_error_body(body: bytes) -> dict[str, Any]:
    """Return the JSON object in `body`, or an empty dict if it has none, as with a proxy's error page."""
    with suppress(ValueError):
        if isinstance(error := json.loads(body), dict):
            return error
    return {}
