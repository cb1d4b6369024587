"""The playground's web server, which serves the page, its images and one WebSocket per tab."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from aiohttp import web

from bot.fake_discord import Channel, ClientActionError, FakeDiscord, InteractionTimeoutError, SimulatedUser
from bot.fake_discord.loopback import HOST, serve_on_loopback
from bot.playground.clock import OffsetClock
from bot.playground.tab import BrowserTabSession
from bot.playground.threads import persist_discord_threads
from bot.playground.time_skip import TimeSkipper

AVATARS_BY_NAME = {
    **{"Ann": "fox", "Ben": "bear", "Cleo": "cat", "Dev": "frog", "Elif": "owl", "Finn": "panda"},
    **dict.fromkeys(("Gus", "Hana", "Ivo", "Jo")),  # These have no avatar.
}
LOBBY_COMMAND = "hearts"
# Explicit, because the Windows registry may map JavaScript to text/plain, which browsers refuse to run.
CONTENT_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


@dataclass(frozen=True)
class Playground:
    fake_discord: FakeDiscord
    url: str
    clock: OffsetClock  # The bot must use this clock too.


@asynccontextmanager
async def serve_playground(port: int, database_path: Path | None = None) -> AsyncIterator[Playground]:
    """Serve the page, and a fake Discord server for a bot to connect to.

    A `port` of 0 selects a free port, and a port in use raises `OSError`. If `database_path` is given, threads and the
    clock offset persist in files named after it.
    """
    threads_path = database_path and database_path.with_name(f"{database_path.stem}-threads.json")
    clock = OffsetClock(database_path and database_path.with_name(f"{database_path.stem}-clock.json"))
    async with FakeDiscord(now=clock.now) as fake_discord:
        for index, (name, avatar) in enumerate(AVATARS_BY_NAME.items()):
            fake_discord.add_person(name, avatar=avatar, moderator=index == 0)
        fake_discord.add_channel("general")
        fake_discord.add_channel("Lounge", voice=True)
        site = PlaygroundSite(fake_discord, TimeSkipper(fake_discord, clock))
        lobby_task = asyncio.create_task(site.open_initial_lobby())
        try:
            with persist_discord_threads(fake_discord, threads_path) if threads_path else nullcontext():
                async with serve_on_loopback(site.build_routes(), port) as bound_port:
                    yield Playground(fake_discord, f"http://{HOST}:{bound_port}/", clock)
        finally:
            lobby_task.cancel()


class PlaygroundSite:
    def __init__(self, fake_discord: FakeDiscord, time_skipper: TimeSkipper) -> None:
        self._fake_discord, self._time_skipper = fake_discord, time_skipper
        self._static_files = {file.name: file.read_bytes() for file in (files("bot.playground") / "page").iterdir()}
        self._first_connection = asyncio.Event()
        self._last_read_ids: dict[tuple[SimulatedUser, Channel], int] = {}

    def build_routes(self) -> list[web.RouteDef]:
        return [
            web.get("/socket", self._serve_socket),
            web.get("/cdn/{path:.*}", self._fake_discord.cdn.handle_request),
            web.get("/{name:.*}", self._serve_file),
        ]

    async def open_initial_lobby(self) -> None:
        """Open a lobby when the first tab connects, so that one click starts a game."""
        fake_discord = self._fake_discord
        await self._first_connection.wait()
        await fake_discord.wait_until_ready(timeout_seconds=None)
        if not fake_discord.channel.messages:
            with suppress(ClientActionError, InteractionTimeoutError):  # The empty channel shows which command to type.
                await fake_discord.people[0].run_command(fake_discord.channel, LOBBY_COMMAND)

    async def _serve_file(self, request: web.Request) -> web.Response:
        name = request.match_info["name"] or "index.html"
        content_type = CONTENT_TYPES.get(name.rpartition(".")[2])
        if name not in self._static_files or not content_type:
            raise web.HTTPNotFound
        return web.Response(
            body=self._static_files[name], content_type=content_type, charset="utf-8", headers=PAGE_HEADERS
        )

    async def _serve_socket(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        self._first_connection.set()
        tab = BrowserTabSession(self._fake_discord, self._time_skipper, socket, self._last_read_ids)
        tab.switch_view(request.query.get("as", ""), request.query.get("channel", ""))
        await tab.serve_connection()
        return socket
