"""Serves avatars, emojis and attachments at the same paths as Discord's CDN."""

from functools import cache
from importlib.resources import files

from aiohttp import web

from bot.fake_discord.messages import MessageStore
from bot.fake_discord.state import DiscordState

# A browser must treat an uploaded file as an image or a download, never as an active HTML page.
SANDBOX_HEADERS = {
    "Content-Security-Policy": "sandbox",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "max-age=3600",
}


@cache
def load_avatars() -> dict[str, bytes]:
    avatar_directory = files("bot.fake_discord") / "avatars"
    return {file.name.removesuffix(".png"): file.read_bytes() for file in avatar_directory.iterdir()}


class FakeCdn:
    def __init__(self, state: DiscordState, messages: MessageStore) -> None:
        self._state, self._messages = state, messages

    async def handle_request(self, request: web.Request) -> web.Response:
        if not (asset := self._find_asset(request.match_info["path"])):
            raise web.HTTPNotFound
        content_type, data = asset
        return web.Response(body=data, content_type=content_type, headers=SANDBOX_HEADERS)

    def _find_asset(self, path: str) -> tuple[str, bytes] | None:
        match [part.partition(".")[0] for part in path.split("/")]:
            case ["avatars", _, name] if name in load_avatars():
                return "image/png", load_avatars()[name]
            case ["embed", "avatars", _]:
                return "image/png", load_avatars()["default"]
            case ["emojis", asset_id] if asset_id.isdecimal() and (emoji := self._state.emojis.get(int(asset_id))):
                return emoji.content_type, emoji.data
            case ["attachments", _, asset_id, *_] if asset_id.isdecimal():
                file = self._messages.files.get(int(asset_id))
                return (file.content_type, file.data) if file else None
        return None
