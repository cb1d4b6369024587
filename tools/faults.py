"""Fault injection for the fake Discord server.

A route is a glob pattern over "METHOD /path", such as "PATCH /webhooks/*".
"""

import asyncio
import socket
import struct
import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from http import HTTPStatus

from aiohttp import web

from bot.fake_discord import FakeDiscord
from bot.fake_discord.errors import ApiError, DiscordErrorCode, build_api_error, build_rate_limit_error

# SO_LINGER with a zero timeout makes closing the socket send a TCP reset.
ZERO_LINGER_OPTION = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)
CHUNK_SIZE_BYTES = 8192


@dataclass(eq=False)
class InjectedFault:
    """A failure injected into `times` requests that match `route`, or into all of them if `times` is None.

    If `applied` is true, the request takes effect and only its response is affected.
    """

    route: str
    inject: Callable[[web.Request], Awaitable[None]]
    times: int | None
    applied: bool
    hit_count: int = 0


class FaultRegistry:
    def __init__(self) -> None:
        self._pending: list[InjectedFault] = []
        self.upload_mbps: float = 0  # The bot's upload bandwidth in Mbit/s; 0 means unlimited.
        self._uplink_free_at = 0.0

    async def simulate_upload(self, size_bytes: int) -> None:
        """Sleep for the time to upload `size_bytes`. Requests interleave by chunk, so small ones are not blocked."""
        loop = asyncio.get_running_loop()
        for offset in range(0, size_bytes if self.upload_mbps else 0, CHUNK_SIZE_BYTES):
            seconds = 8 * min(CHUNK_SIZE_BYTES, size_bytes - offset) / (self.upload_mbps * 1e6)
            self._uplink_free_at = max(self._uplink_free_at, loop.time()) + seconds
            await asyncio.sleep(self._uplink_free_at - loop.time())

    def inject_api_error(self, route: str, code: int, *, times: int | None = 1) -> InjectedFault:
        """Fail requests to `route` with the Discord error `code` and its corresponding HTTP status."""
        error_code = DiscordErrorCode(code)
        if error_code.status == HTTPStatus.TOO_MANY_REQUESTS:
            return self._inject_error(route, lambda: build_rate_limit_error(str(code), 1, code), times)
        return self._inject_error(route, lambda: build_api_error(error_code), times)

    def inject_rate_limit(
        self, route: str, retry_after: float = 1, *, times: int | None = 1, is_global: bool = False
    ) -> InjectedFault:
        """Respond to `route` with HTTP 429. If `is_global` is true, discord.py also delays all other requests."""
        return self._inject_error(
            route, lambda: build_rate_limit_error("global" if is_global else "injected", retry_after), times
        )

    def inject_server_error(
        self, route: str, status: int = 500, *, times: int | None = 1, applied: bool = False
    ) -> InjectedFault:
        return self._inject_error(route, lambda: ApiError(status, HTTPStatus(status).phrase), times, applied)

    def inject_connection_reset(self, route: str, *, times: int | None = 1, applied: bool = False) -> InjectedFault:
        async def abort_connection(request: web.Request) -> None:
            if request.transport:
                request.transport.get_extra_info("socket").setsockopt(
                    socket.SOL_SOCKET, socket.SO_LINGER, ZERO_LINGER_OPTION
                )
                request.transport.abort()
            raise ConnectionResetError

        return self._register_fault(InjectedFault(route, abort_connection, times, applied))

    def inject_delay(
        self, route: str, seconds: float = 3600, *, times: int | None = 1, applied: bool = False
    ) -> InjectedFault:
        """Delay requests to `route` by `seconds`, or only their responses if `applied`, then proceed normally."""
        return self._register_fault(InjectedFault(route, lambda _: asyncio.sleep(seconds), times, applied))

    def clear(self) -> None:
        self._pending.clear()

    def consume_fault(self, route: str) -> InjectedFault | None:
        for fault in self._pending:
            if fnmatchcase(route, fault.route):
                fault.hit_count += 1
                if fault.hit_count == fault.times:
                    self._pending.remove(fault)
                return fault
        return None

    def _inject_error(
        self, route: str, build_error: Callable[[], ApiError], times: int | None, applied: bool = False
    ) -> InjectedFault:
        async def raise_error(_: web.Request) -> None:
            raise build_error()

        return self._register_fault(InjectedFault(route, raise_error, times, applied))

    def _register_fault(self, fault: InjectedFault) -> InjectedFault:
        self._pending.append(fault)
        return fault


class FaultInjectingDiscord(FakeDiscord):
    @cached_property
    def faults(self) -> FaultRegistry:
        return FaultRegistry()

    async def _dispatch_request(self, request: web.Request, size: int, apply: Callable[[], object]) -> object:
        await self.faults.simulate_upload(size)
        fault = self.faults.consume_fault(f"{request.method} /{request.match_info['path']}")
        if fault and not fault.applied:
            await fault.inject(request)
        response = apply()
        if fault and fault.applied:
            await fault.inject(request)
        return response
