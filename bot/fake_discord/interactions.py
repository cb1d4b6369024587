"""Interactions: a three-second timeout for the initial response, and a token valid for 15 minutes."""

import asyncio
import math
import secrets
import time
from dataclasses import dataclass, field
from enum import IntEnum

from cachetools import TTLCache

from bot.fake_discord.commands import get_interaction_context_type
from bot.fake_discord.errors import DiscordErrorCode, InteractionTimeoutError, build_api_error, require_valid_body
from bot.fake_discord.messages import MessagePayload, MessageStore
from bot.fake_discord.model import (
    APPLICATION_ID,
    EPHEMERAL_FLAG,
    LOADING_FLAG,
    MAX_FILE_BYTES,
    Channel,
    Json,
    Message,
    MessageKind,
    User,
)
from bot.fake_discord.state import DiscordState

RESPONSE_TIMEOUT_SECONDS = 3.0
TOKEN_TTL_SECONDS = 15 * 60
MAX_USER_INSTALL_FOLLOW_UPS = 5  # Applies where the app is available only through a user install.
COMMAND_INTERACTION, COMPONENT_INTERACTION = 2, 3


class InteractionResponseType(IntEnum):
    MESSAGE = 4
    DEFERRED_MESSAGE = 5
    DEFERRED_UPDATE = 6
    UPDATE = 7


@dataclass(eq=False, slots=True)
class Interaction:
    """A command or a tap. `message` is the response if that is a new message, else the tapped message."""

    id: int
    user: User
    channel: Channel
    command: str | None
    message: Message | None
    is_user_install_only: bool
    response_type: InteractionResponseType | None = None
    response_seconds: float = 0.0
    followups: list[Message] = field(default_factory=list)


class InteractionManager:
    def __init__(self, state: DiscordState, messages: MessageStore) -> None:
        self._state, self._messages = state, messages
        self._interactions_by_token = TTLCache[str, Interaction](math.inf, TOKEN_TTL_SECONDS, state.now)
        self._pending_responses: dict[str, asyncio.Event] = {}

    async def send_interaction(
        self,
        user: User,
        channel: Channel,
        data: Json,
        *,
        command: str | None = None,
        tapped_message: Message | None = None,
    ) -> Interaction:
        state = self._state
        token = secrets.token_urlsafe(24)
        is_user_install_only = user.has_user_install and not channel.has_commands
        interaction = Interaction(
            state.generate_snowflake(), user, channel, command, tapped_message, is_user_install_only
        )
        self._interactions_by_token[token] = interaction
        responded = self._pending_responses[token] = asyncio.Event()
        started_at = time.perf_counter()
        server = None if not channel.has_bot and (is_user_install_only or channel.has_commands) else channel.server
        state.gateway.dispatch_event("INTERACTION_CREATE", _serialize_interaction(interaction, token, data), server)
        try:
            async with asyncio.timeout(RESPONSE_TIMEOUT_SECONDS):
                await responded.wait()
        except TimeoutError:
            if not interaction.response_type:
                state.metrics.interaction_timeout_count += 1
                raise InteractionTimeoutError(
                    f"Timed out waiting for a response to {command or data['custom_id']}"
                ) from None
        finally:
            del self._pending_responses[token]
            interaction.response_seconds = time.perf_counter() - started_at
            state.metrics.response_seconds.append(interaction.response_seconds)
        return interaction

    def handle_response(self, token: str, body: Json, payload: MessagePayload) -> Json:
        interaction = self._interactions_by_token.get(token)
        if interaction and interaction.response_type:
            raise build_api_error(DiscordErrorCode.ALREADY_ACKNOWLEDGED)
        if not interaction or token not in self._pending_responses:
            raise build_api_error(DiscordErrorCode.UNKNOWN_INTERACTION)
        require_valid_body(
            body["type"] in list(InteractionResponseType), f"responses of type {body['type']} are not modelled"
        )
        response_type = InteractionResponseType(body["type"])
        if response_type in (InteractionResponseType.DEFERRED_UPDATE, InteractionResponseType.UPDATE):
            require_valid_body(not interaction.command, "a command has no message to update")
        if response_type is InteractionResponseType.DEFERRED_MESSAGE:
            payload = MessagePayload({"flags": payload.body.get("flags", 0) & EPHEMERAL_FLAG | LOADING_FLAG})
        if response_type in (InteractionResponseType.MESSAGE, InteractionResponseType.DEFERRED_MESSAGE):
            interaction.message = self._post_message(interaction, payload, interaction.command)
        elif response_type is InteractionResponseType.UPDATE:
            self._messages.edit_message(self.get_message(interaction, "@original"), payload, via_webhook=True)
        interaction.response_type = response_type
        self._pending_responses[token].set()
        return _serialize_interaction_response(interaction)

    def get_by_token(self, token: str) -> Interaction:
        """Return the interaction that `token` belongs to.

        Raise `ApiError` if `token` is unknown or expired, or if the interaction has no initial response.
        """
        interaction = self._interactions_by_token.get(token)
        if not interaction:
            raise build_api_error(DiscordErrorCode.INVALID_WEBHOOK_TOKEN)
        if not interaction.response_type:
            raise build_api_error(DiscordErrorCode.UNKNOWN_WEBHOOK)
        return interaction

    def get_message(self, interaction: Interaction, message_id: str) -> Message:
        self._require_channel(interaction)
        candidates = (
            (interaction.message,) if message_id == "@original" else (interaction.message, *interaction.followups)
        )
        for message in candidates:
            if message and not message.deleted and message_id in ("@original", str(message.id)):
                return message
        raise build_api_error(DiscordErrorCode.UNKNOWN_MESSAGE)

    def send_follow_up(self, interaction: Interaction, payload: MessagePayload) -> Message:
        placeholder = interaction.message
        if (
            interaction.response_type is InteractionResponseType.DEFERRED_MESSAGE
            and placeholder
            and placeholder.is_loading
            and not placeholder.deleted
        ):
            # Discord edits the deferred placeholder instead, and keeps its ephemeral flag unchanged.
            return self._messages.edit_message(placeholder, payload, via_webhook=True)
        if interaction.is_user_install_only and len(interaction.followups) >= MAX_USER_INSTALL_FOLLOW_UPS:
            raise build_api_error(DiscordErrorCode.TOO_MANY_FOLLOW_UPS)
        interaction.followups.append(self._post_message(interaction, payload, None))
        return interaction.followups[-1]

    def _post_message(self, interaction: Interaction, payload: MessagePayload, command: str | None) -> Message:
        self._require_channel(interaction)
        server = interaction.channel.server
        if interaction.is_user_install_only and server and not server.allows_external_apps:
            payload = MessagePayload(
                payload.body | {"flags": payload.body.get("flags", 0) | EPHEMERAL_FLAG}, payload.uploads
            )
        viewer = interaction.user if payload.body.get("flags", 0) & EPHEMERAL_FLAG else None
        message = self._messages.create_empty_message(interaction.channel, self._state.bot, viewer)
        if command:
            message.kind, message.invoked_command = MessageKind.COMMAND_RESPONSE, (interaction.user, command)
        return self._messages.post_message(message, payload, via_webhook=True)

    def _require_channel(self, interaction: Interaction) -> None:
        channel = interaction.channel
        if channel.id not in self._state.channels:
            raise build_api_error(DiscordErrorCode.UNKNOWN_CHANNEL)
        if not (channel.has_commands or interaction.is_user_install_only):
            raise build_api_error(DiscordErrorCode.UNKNOWN_WEBHOOK)


def _serialize_interaction(interaction: Interaction, token: str, data: Json) -> Json:
    channel, user, server = interaction.channel, interaction.user, interaction.channel.server
    owners = {"0": str(server.id if server else 0)} if channel.has_commands else {}
    return {
        "id": str(interaction.id),
        "application_id": str(APPLICATION_ID),
        "token": token,
        "type": COMMAND_INTERACTION if interaction.command else COMPONENT_INTERACTION,
        "version": 1,
        "data": data,
        "locale": "en-US",
        "channel": channel.to_payload(),
        "context": get_interaction_context_type(channel),
        "app_permissions": str(channel.bot_permissions.value),
        "authorizing_integration_owners": owners | ({"1": str(user.id)} if user.has_user_install else {}),
        "attachment_size_limit": MAX_FILE_BYTES,
        **channel.serialize_ids(),
        **({"member": user.to_member_payload()} if server else {"user": user.to_payload()}),
        **({"message": interaction.message.to_payload()} if interaction.message else {}),
    }


def _serialize_interaction_response(interaction: Interaction) -> Json:
    message = interaction.message
    assert message
    message_field = (
        {}
        if interaction.response_type is InteractionResponseType.DEFERRED_UPDATE
        else {"message": message.to_payload()}
    )
    return {
        "resource": {"type": interaction.response_type, **message_field},
        "interaction": {
            "id": str(interaction.id),
            "response_message_id": str(message.id),
            "response_message_loading": message.is_loading,
            "response_message_ephemeral": message.is_ephemeral,
        },
    }
