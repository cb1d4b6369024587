"""The subset of Discord's REST routes that this bot uses."""

import base64
import re
from typing import Any, NamedTuple

from bot.fake_discord.channel_routes import ChannelRoutes
from bot.fake_discord.commands import CommandRegistry
from bot.fake_discord.errors import ApiError, DiscordErrorCode, build_api_error, require_valid_body
from bot.fake_discord.interactions import InteractionManager
from bot.fake_discord.messages import MessagePayload, MessageStore, UploadedFile
from bot.fake_discord.model import EPHEMERAL_FLAG, Emoji, Json, User
from bot.fake_discord.rate_limits import (
    CHANNEL_RATE_LIMIT,
    GLOBAL_RATE_LIMIT,
    PUBLIC_FOLLOW_UP_RATE_LIMIT,
    TOKEN_RATE_LIMIT,
    RateLimiter,
)
from bot.fake_discord.state import DiscordState
from hearts.durations import DAY


class RouteRequest(NamedTuple):
    method: str
    path: list[str]
    authorization: str | None
    body: Any
    uploads: list[UploadedFile]


class RestRouter:
    def __init__(
        self,
        state: DiscordState,
        messages: MessageStore,
        commands: CommandRegistry,
        interactions: InteractionManager,
        rate_limiter: RateLimiter,
    ) -> None:
        self._state, self._messages, self._commands = state, messages, commands
        self._interactions, self._rate_limiter = interactions, rate_limiter
        self._channel_routes = ChannelRoutes(state, messages, rate_limiter)
        self._started_at = state.now()

    def handle_request(self, request: RouteRequest, headers: dict[str, str]) -> object:
        """Apply `request` and return the response body, or None if it is empty.

        Rate-limit headers are added to `headers`.
        """
        try:
            return self._route_request(request, headers)
        except NotImplementedError:
            raise ApiError(404, f"Not modelled: {request.method} /{'/'.join(request.path)}") from None

    def _route_request(self, request: RouteRequest, headers: dict[str, str]) -> object:
        match request.method, request.path:
            case "POST", ["interactions", _, token, "callback"]:
                return self._interactions.handle_response(
                    token, request.body, MessagePayload(request.body.get("data") or {}, request.uploads)
                )
            case _, ["webhooks", _, token, *subpath]:
                self._rate_limiter.consume_quota(TOKEN_RATE_LIMIT, token, headers)
                return self._route_webhook(
                    request.method, token, subpath, MessagePayload(request.body, request.uploads)
                )
        if request.authorization != f"Bot {self._state.token}":
            raise ApiError(401, "401: Unauthorized")
        self._rate_limiter.consume_quota(GLOBAL_RATE_LIMIT)
        match request.path:
            case ["channels", channel_id, *subpath]:
                self._rate_limiter.consume_quota(CHANNEL_RATE_LIMIT, channel_id, headers)
                return self._channel_routes.route_request(
                    request.method, int(channel_id), subpath, MessagePayload(request.body, request.uploads)
                )
            case ["applications", _, *subpath] | ["oauth2", "applications", _, *subpath]:
                return self._route_application(request.method, subpath, request.body)
        return self._route_gateway_or_user(request.method, request.path, request.body)

    def _route_webhook(self, method: str, token: str, path: list[str], payload: MessagePayload) -> Json | None:
        interaction = self._interactions.get_by_token(token)
        match method, path:
            case "POST", []:
                if not payload.body.get("flags", 0) & EPHEMERAL_FLAG:
                    self._rate_limiter.consume_quota(PUBLIC_FOLLOW_UP_RATE_LIMIT, interaction.channel.id)
                return self._interactions.send_follow_up(interaction, payload).to_payload()
            case "GET", ["messages", message_id]:
                return self._interactions.get_message(interaction, message_id).to_payload()
            case "PATCH", ["messages", message_id]:
                return self._messages.edit_message(
                    self._interactions.get_message(interaction, message_id), payload, via_webhook=True
                ).to_payload()
            case "DELETE", ["messages", message_id]:
                self._messages.delete_message(self._interactions.get_message(interaction, message_id))
                return None
        raise NotImplementedError

    def _route_application(self, method: str, path: list[str], body: Any) -> object:
        match method, path:
            case "GET", []:
                return self._state.application.to_payload()
            case "GET" | "PUT", ["commands"]:
                if method == "PUT":
                    self._commands.overwrite_commands(body)
                return list(self._commands.get_registered_commands().values())
            case "GET", ["emojis"]:
                return {"items": [emoji.to_payload() for emoji in self._state.emojis.values()]}
            case "POST", ["emojis"]:
                return self._add_emoji(body["name"], body["image"]).to_payload()
        raise NotImplementedError

    def _route_gateway_or_user(self, method: str, path: list[str], body: Json) -> Json:
        gateway = self._state.gateway
        match method, path:
            case "GET", ["gateway"] | ["gateway", "bot"]:
                remaining = max(1000 - self._state.metrics.login_count, 0)
                reset_after = int(1000 * (DAY - (self._state.now() - self._started_at) % DAY))
                start_limit = {"total": 1000, "remaining": remaining, "reset_after": reset_after, "max_concurrency": 1}
                return {"url": gateway.url, "shards": gateway.shard_count, "session_start_limit": start_limit}
            case "GET", ["users", user_id]:
                return self._get_user(user_id).to_payload()
            case "POST", ["users", "@me", "channels"]:
                return self._state.dm_channels[self._get_user(body["recipient_id"])].to_payload()
        raise NotImplementedError

    def _add_emoji(self, name: str, image: str) -> Emoji:
        emojis = self._state.emojis
        require_valid_body(
            re.fullmatch(r"\w{2,32}", name, re.ASCII), "an emoji's name is 2 to 32 letters, digits or underscores"
        )
        require_valid_body(
            all(emoji.name != name for emoji in emojis.values()), f"there is already an emoji called {name}"
        )
        require_valid_body(len(emojis) < 2000, "an application can have 2000 emojis")
        content_type, _, encoded = image.removeprefix("data:").partition(";base64,")
        require_valid_body(content_type.startswith("image/"), "an emoji must have an image content type")
        emoji = Emoji(self._state.generate_snowflake(), name, content_type, base64.b64decode(encoded))
        require_valid_body(len(emoji.data) <= 256 << 10, "an emoji can be 256 KiB at most")
        emojis[emoji.id] = emoji
        return emoji

    def _get_user(self, user_id: str) -> User:
        if not (user := self._state.bot if user_id == "@me" else self._state.users.get(int(user_id))):
            raise build_api_error(DiscordErrorCode.UNKNOWN_USER)
        return user
