"""An HTTP server that binds to loopback only and rejects cross-origin requests."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.typedefs import Handler
from yarl import URL

HOST = "127.0.0.1"


@asynccontextmanager
async def serve_on_loopback(
    routes: Iterable[web.AbstractRouteDef], port: int, max_request_bytes: int = 1 << 20
) -> AsyncIterator[int]:
    """Serve `routes` within the context, and yield the bound port.

    If `port` is 0, a free port is chosen. Raise `OSError` if `port` is in use.
    """
    app = web.Application(middlewares=[_require_same_origin], client_max_size=max_request_bytes)
    app.add_routes(routes)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05)
    await runner.setup()
    try:
        await web.TCPSite(runner, HOST, port).start()
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()


@web.middleware
async def _require_same_origin(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Respond with 403 to a foreign Host header (DNS rebinding) or Origin header (cross-origin request)."""
    host = request.headers.get("Host", "")
    _, port = request.get_extra_info("sockname", (HOST, 0))
    allowed_origins = {str(URL.build(scheme="http", host=name, port=port)) for name in (HOST, "localhost")}
    origin = f"http://{host.lower()}"
    if origin not in allowed_origins or request.headers.get("Origin", origin) != origin:
        raise web.HTTPForbidden(text=f"This server answers only its own page, at http://{HOST}:{port}/")
    return await handler(request)
