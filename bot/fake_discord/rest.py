"""The HTTP layer around `RestRouter`: upload parsing, simulated latency and request metrics."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any
from urllib.parse import unquote

from aiohttp import web

from bot.fake_discord.errors import ApiError, DiscordErrorCode, build_api_error
from bot.fake_discord.messages import UploadedFile
from bot.fake_discord.model import RequestMetrics
from bot.fake_discord.routes import RestRouter, RouteRequest

MAX_REQUEST_BYTES = 25 << 20
FILE_HEADER_PATTERN = re.compile(rb'name="files?\[?(\d*)\]?"; filename="(.*?)"')
# Takes a request, its size in bytes, and a function that applies the request and returns the response body.
type Dispatcher = Callable[[web.Request, int, Callable[[], object]], Awaitable[object]]


class RestHandler:
    def __init__(
        self, router: RestRouter, dispatch: Dispatcher, metrics: RequestMetrics, latency_seconds: float
    ) -> None:
        self._router, self._dispatch, self._metrics, self._latency_seconds = router, dispatch, metrics, latency_seconds

    async def handle_request(self, request: web.Request) -> web.Response:
        # Without a Via header, discord.py treats a 429 as a Cloudflare ban.
        headers = {"Via": "1.1 fake-discord"}
        self._metrics.request_count += 1
        try:
            body, status = await self._process_request(request, headers), 200
        except ApiError as error:
            self._metrics.error_counts[error.name] += 1
            body, status = error.body, error.status
        except ConnectionError:  # The client has disconnected.
            body, status = None, 400
        if body is None:
            return web.Response(status=204 if status == 200 else status, headers=headers)
        # discord.py parses the body as JSON only if the content type has no charset.
        return web.Response(
            body=json.dumps(body).encode(), status=status, headers=headers, content_type="application/json"
        )

    async def _process_request(self, request: web.Request, headers: dict[str, str]) -> object:
        path = request.match_info["path"]
        body, uploads = await _read_request_body(request)
        self._metrics.files_uploaded += len(uploads)
        self._metrics.bytes_uploaded += sum(len(upload.data) for upload in uploads)
        if self._latency_seconds:
            await asyncio.sleep(self._latency_seconds)
        route_request = RouteRequest(
            request.method, path.split("/"), request.headers.get("Authorization"), body, uploads
        )
        size = request.content_length or sum(len(upload.data) for upload in uploads)
        return await self._dispatch(request, size, partial(self._apply_request, route_request, headers))

    def _apply_request(self, route_request: RouteRequest, headers: dict[str, str]) -> object:
        try:
            return self._router.handle_request(route_request, headers)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise build_api_error(DiscordErrorCode.INVALID_FORM_BODY, repr(error)) from error


async def _read_request_body(request: web.Request) -> tuple[Any, list[UploadedFile]]:
    try:
        raw_body = await request.read()
        # request.content_type would parse each new boundary with the slow email package.
        if request.headers.get("Content-Type", "").startswith("multipart/form-data"):
            return _parse_multipart(raw_body)
        return json.loads(raw_body or b"{}"), []
    except web.HTTPRequestEntityTooLarge:
        raise build_api_error(DiscordErrorCode.REQUEST_TOO_LARGE) from None
    except ValueError as error:
        raise build_api_error(DiscordErrorCode.INVALID_FORM_BODY, str(error)) from None


def _parse_multipart(raw_body: bytes) -> tuple[Any, list[UploadedFile]]:
    """Return the JSON body and the uploads of a multipart form.

    aiohttp's parser passes each file through a temporary file and a thread, which would skew load tests.
    """
    body, uploads = {}, []
    boundary = raw_body[: raw_body.index(b"\r\n")]
    for part in raw_body.split(boundary)[1:-1]:
        part_headers, _, data = part[:-2].partition(b"\r\n\r\n")
        if file_match := FILE_HEADER_PATTERN.search(part_headers):
            uploads.append(UploadedFile(file_match[1].decode() or "0", unquote(file_match[2].decode()), data))
        else:
            body = json.loads(data)
    return body, uploads
