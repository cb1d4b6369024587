"""Posts, edits and deletes messages, and evicts old ones to bound memory use in long runs."""

import mimetypes
import re
from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote

from discord import Intents

from bot.fake_discord.errors import DiscordErrorCode, build_api_error, require_valid_body
from bot.fake_discord.model import (
    COMPONENTS_V2_FLAG,
    LOADING_FLAG,
    SILENT_FLAG,
    Attachment,
    Channel,
    Json,
    Message,
    User,
)
from bot.fake_discord.state import DiscordState
from bot.fake_discord.validation import (
    require_valid_length,
    validate_action_rows,
    validate_attachments,
    validate_embeds,
)

MAX_STORED_MESSAGES = 10_000
MAX_STORED_FILE_BYTES = 64 << 20


class UploadedFile(NamedTuple):
    file_index: str
    filename: str
    data: bytes


class MessagePayload(NamedTuple):
    """The JSON body of a message request, with its uploaded files."""

    body: Json
    uploads: Sequence[UploadedFile] = ()


class MessageStore:
    def __init__(self, state: DiscordState) -> None:
        self._state = state
        self._messages_by_last_change: OrderedDict[int, Message] = OrderedDict()
        self.files: OrderedDict[int, Attachment] = OrderedDict()
        self._total_file_bytes = 0

    def create_empty_message(self, channel: Channel, author: User, viewer: User | None = None) -> Message:
        return Message(self._state.generate_snowflake(), channel, author, self._state.now(), viewer=viewer)

    def post_message(self, message: Message, payload: MessagePayload, *, via_webhook: bool = False) -> Message:
        channel = message.channel
        if channel.locked and not message.is_ephemeral:
            raise build_api_error(DiscordErrorCode.THREAD_IS_LOCKED)
        self._apply_payload(message, payload, message.flags | payload.body.get("flags", 0), via_webhook)
        if not message.is_ephemeral:
            channel.last_public_message_id = str(message.id)
            if channel.archived:
                self._state.update_thread(channel, archived=False, locked=False)
            if channel.parent:
                self._state.add_to_thread(channel, message.mentions)
        channel.messages[message.id] = message
        self._record_notifications(message)
        self._dispatch_message_event("MESSAGE_CREATE", message)
        return message

    def edit_message(self, message: Message, payload: MessagePayload, *, via_webhook: bool = False) -> Message:
        if message.channel.archived:
            raise build_api_error(DiscordErrorCode.THREAD_IS_ARCHIVED)
        was_loading = message.is_loading
        self._apply_payload(message, payload, message.flags & ~LOADING_FLAG, via_webhook)
        message.edit_count += 1
        message.edited_at = None if was_loading else self._state.now()
        self._dispatch_message_event("MESSAGE_UPDATE", message)
        return message

    def delete_message(self, message: Message) -> None:
        self._remove_message(message)
        self._dispatch_message_event("MESSAGE_DELETE", message)

    def _apply_payload(self, message: Message, payload: MessagePayload, flags: int, via_webhook: bool) -> None:
        """Validate all of `payload`, then apply it to `message`. An `ApiError` leaves `message` unchanged."""
        body = payload.body
        content = (body.get("content", message.content) or "").strip()
        embeds = body.get("embeds", message.embeds) or []
        rows = body.get("components", message.action_rows) or []
        if payload.uploads and message.channel.server and message.channel.server.uploads_limited:
            raise build_api_error(DiscordErrorCode.UPLOADS_LIMITED)
        attachments = self._merge_attachments(message, payload)
        require_valid_body(not body.get("flags", 0) & COMPONENTS_V2_FLAG, "V2 components are not modelled")
        require_valid_length("content", content, 2000)
        validate_embeds(embeds)
        validate_action_rows(body.get("components") or [], self._state.emojis)
        validate_attachments(attachments)
        if not (content or embeds or rows or attachments or flags & LOADING_FLAG):
            raise build_api_error(DiscordErrorCode.EMPTY_MESSAGE)

        self._store_message(message, attachments)
        message.content, message.embeds, message.action_rows, message.flags = content, embeds, rows, flags
        if "content" in body:
            default_allowed_mentions = {"parse": ["users"] if via_webhook else ["users", "everyone"]}
            allowed_mentions = body.get("allowed_mentions")
            self._update_mentions(message, default_allowed_mentions if allowed_mentions is None else allowed_mentions)

    def _merge_attachments(self, message: Message, payload: MessagePayload) -> list[Attachment]:
        """Return the retained attachments of `message`, followed by the uploads of `payload`.

        If the body has an "attachments" list, only the existing attachments that it names are retained.
        """
        listed_by_id = {str(entry["id"]): entry for entry in payload.body.get("attachments") or ()}
        attachments = [
            attachment
            for attachment in message.attachments
            if "attachments" not in payload.body or str(attachment.id) in listed_by_id
        ]
        for file_index, filename, data in payload.uploads:
            attachment_id = self._state.generate_snowflake()
            url = f"{self._state.cdn_url}/attachments/{message.channel.id}/{attachment_id}/{quote(filename, safe='')}"
            description = listed_by_id.get(file_index, {}).get("description")
            attachments.append(
                Attachment(attachment_id, filename, _guess_content_type(filename), len(data), url, description, data)
            )
        return attachments

    def _update_mentions(self, message: Message, allowed_mentions: Json) -> None:
        text = re.sub(r"```.*?```|`[^`]+`", "", message.content, flags=re.DOTALL)
        allowed_types, allowed_ids = (
            allowed_mentions.get("parse", ()),
            {int(user_id) for user_id in allowed_mentions.get("users", ())},
        )
        mentioned_ids = dict.fromkeys(int(user_id) for user_id in re.findall(r"<@!?(\d+)>", text))
        users = self._state.users
        message.mentions = [
            users[user_id]
            for user_id in mentioned_ids
            if user_id in users and ("users" in allowed_types or user_id in allowed_ids)
        ]
        message.mentions_everyone = "everyone" in allowed_types and bool(re.search("@everyone|@here", text))

    def _record_notifications(self, message: Message) -> None:
        if message.flags & (SILENT_FLAG | LOADING_FLAG):
            return
        recipients = set(self._state.users.values() if message.mentions_everyone else message.mentions)
        if not message.channel.server and not message.is_ephemeral:
            recipients |= message.channel.members
        for user in recipients - {message.author}:
            if message.is_visible_to(user):
                user.notifications.append(message)

    def _dispatch_message_event(self, event: str, message: Message) -> None:
        channel = message.channel
        if not message.is_ephemeral and channel.is_accessible_to_bot and channel.bot_permissions.view_channel:
            data = (
                channel.serialize_ids() | {"id": str(message.id)}
                if message.deleted
                else self.serialize_for_bot(message)
            )
            intent = Intents.guild_messages if channel.server else Intents.dm_messages
            self._state.gateway.dispatch_event(event, data, channel.server, intent.flag)
        self._state.notify_listeners(message)

    def serialize_for_bot(self, message: Message) -> Json:
        """Return the payload of `message` as a bot without the Message Content intent receives it.

        In a server, "content" is empty unless the bot is the author or is mentioned.
        """
        readable = message.author.is_bot or not message.channel.server or self._state.bot in message.mentions
        return message.to_payload() if readable else message.to_payload() | {"content": ""}

    def _store_message(self, message: Message, attachments: list[Attachment]) -> None:
        for old_attachment in message.attachments:
            if old_attachment not in attachments:
                self._release_file(old_attachment)
        for new_attachment in attachments:
            if new_attachment not in message.attachments:
                self.files[new_attachment.id] = new_attachment
                self._total_file_bytes += new_attachment.size
        message.attachments = attachments
        self._messages_by_last_change[message.id] = message
        self._messages_by_last_change.move_to_end(message.id)
        while self._total_file_bytes > MAX_STORED_FILE_BYTES:
            self._release_file(next(iter(self.files.values())))
        if len(self._messages_by_last_change) > MAX_STORED_MESSAGES:
            self._remove_message(oldest_message := next(iter(self._messages_by_last_change.values())))
            self._state.notify_listeners(oldest_message)

    def _remove_message(self, message: Message) -> None:
        message.deleted = True
        del self._messages_by_last_change[message.id], message.channel.messages[message.id]
        for attachment in message.attachments:
            self._release_file(attachment)

    def _release_file(self, attachment: Attachment) -> None:
        if self.files.pop(attachment.id, None):
            self._total_file_bytes -= attachment.size
            attachment.data = b""


# Uses Python's built-in table, not the system's, so that results are the same on every machine.
_MIME_TYPES = mimetypes.MimeTypes()


def _guess_content_type(filename: str) -> str:
    return _MIME_TYPES.guess_type(filename)[0] or "application/octet-stream"
