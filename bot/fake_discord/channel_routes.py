"""The `/channels` routes, which use the bot token, and their permission checks."""

import math

from cachetools import TTLCache

from bot.fake_discord.errors import DiscordErrorCode, build_api_error
from bot.fake_discord.messages import MessagePayload, MessageStore
from bot.fake_discord.model import EPHEMERAL_FLAG, Channel, ChannelKind, Json, Message, MessageKind, User
from bot.fake_discord.rate_limits import OLD_MESSAGE_EDIT_RATE_LIMIT, RateLimiter
from bot.fake_discord.state import DiscordState
from bot.fake_discord.validation import require_valid_length

OLD_MESSAGE_AGE_SECONDS = 3600
NONCE_TTL_SECONDS = 120


class ChannelRoutes:
    def __init__(self, state: DiscordState, messages: MessageStore, rate_limiter: RateLimiter) -> None:
        self._state, self._messages, self._rate_limiter = state, messages, rate_limiter
        self._messages_by_nonce = TTLCache[str, Message](math.inf, NONCE_TTL_SECONDS, state.now)

    def route_request(self, method: str, channel_id: int, path: list[str], payload: MessagePayload) -> Json | None:
        if not (channel := self._state.channels.get(channel_id)):
            raise build_api_error(DiscordErrorCode.UNKNOWN_CHANNEL)
        is_bot_removed = channel.server and not channel.server.has_bot
        if is_bot_removed or not channel.is_accessible_to_bot or not channel.bot_permissions.view_channel:
            raise build_api_error(DiscordErrorCode.MISSING_ACCESS)
        match method, path:
            case "GET", []:
                return channel.to_payload()
            case "PATCH", [] if channel.parent:
                return self._edit_thread(channel, payload.body).to_payload()
            case "DELETE", [] if channel.parent:
                _require_permission(channel, "manage_threads")
                self._state.delete_channel(channel)
                return channel.to_payload()
            case "POST", ["messages"]:
                return self._send_message(channel, payload).to_payload()
            case "PATCH", ["messages", message_id]:
                return self._edit_message(_get_public_message(channel, message_id), payload).to_payload()
            case "DELETE", ["messages", message_id]:
                self._delete_message(_get_public_message(channel, message_id))
            case "POST", ["threads"]:
                return self._start_thread(channel, payload.body, None).to_payload()
            case "POST", ["messages", message_id, "threads"]:
                return self._start_thread(channel, payload.body, _get_public_message(channel, message_id)).to_payload()
            case _:
                raise NotImplementedError
        return None

    def _send_message(self, channel: Channel, payload: MessagePayload) -> Message:
        if channel.kind is ChannelKind.DM:
            self._require_dm_allowed(*channel.members)
        _require_permission(channel, "send_messages_in_threads" if channel.parent else "send_messages")
        payload = _require_payload_permissions(channel, payload)
        nonce = str(payload.body.get("nonce") or "")
        require_valid_length("a nonce", nonce, 25)
        if payload.body.get("enforce_nonce") and (duplicate := self._messages_by_nonce.get(nonce)):
            return duplicate
        message = self._messages.post_message(self._messages.create_empty_message(channel, self._state.bot), payload)
        if nonce:
            self._messages_by_nonce[nonce] = message
        return message

    def _require_dm_allowed(self, recipient: User) -> None:
        if not recipient.accepts_direct_messages:
            raise build_api_error(DiscordErrorCode.DIRECT_MESSAGES_CLOSED)
        if not (recipient.has_user_install or any(server.has_bot for server in self._state.servers.values())):
            raise build_api_error(DiscordErrorCode.NO_MUTUAL_SERVER)

    def _edit_message(self, message: Message, payload: MessagePayload) -> Message:
        if not message.author.is_bot:
            raise build_api_error(DiscordErrorCode.NOT_THE_AUTHOR)
        if self._state.now() - message.created_at > OLD_MESSAGE_AGE_SECONDS:
            self._rate_limiter.consume_quota(OLD_MESSAGE_EDIT_RATE_LIMIT, message.channel.id)
        return self._messages.edit_message(message, _require_payload_permissions(message.channel, payload))

    def _delete_message(self, message: Message) -> None:
        if not message.author.is_bot:
            _require_permission(message.channel, "manage_messages")
        self._messages.delete_message(message)

    def _start_thread(self, parent: Channel, body: Json, source_message: Message | None) -> Channel:
        if parent.kind is not ChannelKind.TEXT:
            raise build_api_error(DiscordErrorCode.WRONG_CHANNEL_TYPE)
        is_public = source_message or body.get("type") == ChannelKind.THREAD
        _require_permission(parent, "create_public_threads" if is_public else "create_private_threads")
        require_valid_length("a thread's name", body.get("name"), 100, min_length=1)
        if source_message and source_message.id in self._state.channels:
            raise build_api_error(DiscordErrorCode.MESSAGE_HAS_A_THREAD)
        # A public thread has the same id as its starter message.
        starter_message = source_message or self._messages.create_empty_message(parent, self._state.bot)
        kind = ChannelKind.THREAD if is_public else ChannelKind.PRIVATE_THREAD
        thread = Channel(
            starter_message.id, body["name"], kind, parent.server, self._state.now(), parent, {self._state.bot}
        )
        self._state.add_channel(thread)
        if is_public and not source_message:
            starter_message.kind = MessageKind.THREAD_STARTED
            self._messages.post_message(
                starter_message, MessagePayload({"content": thread.name, "allowed_mentions": {}})
            )
        return thread

    def _edit_thread(self, thread: Channel, body: Json) -> Channel:
        archived, locked = body.get("archived", thread.archived), body.get("locked", thread.locked)
        if thread.locked:
            _require_permission(thread, "manage_threads")
        if thread.archived and archived:
            raise build_api_error(DiscordErrorCode.THREAD_IS_ARCHIVED)
        self._state.update_thread(thread, archived, locked)
        return thread


def _require_permission(channel: Channel, permission: str) -> None:
    if not getattr(channel.bot_permissions, permission):
        raise build_api_error(DiscordErrorCode.MISSING_PERMISSIONS)


def _require_payload_permissions(channel: Channel, payload: MessagePayload) -> MessagePayload:
    if payload.uploads:
        _require_permission(channel, "attach_files")
    if payload.body.get("embeds"):
        _require_permission(channel, "embed_links")
    return MessagePayload(payload.body | {"flags": payload.body.get("flags", 0) & ~EPHEMERAL_FLAG}, payload.uploads)


def _get_public_message(channel: Channel, message_id: str) -> Message:
    message = channel.messages.get(int(message_id))
    if not message or message.is_ephemeral:
        raise build_api_error(DiscordErrorCode.UNKNOWN_MESSAGE)
    return message
