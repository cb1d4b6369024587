"""JSON serializers for the page. Ids are strings, because they exceed JavaScript's safe integers."""

from collections import Counter
from typing import Any

from bot.fake_discord import Channel, FakeDiscord, Message, SimulatedUser
from bot.fake_discord.model import SILENT_FLAG, Json, MessageKind, User

PERMISSION_LABELS = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "attach_files": "Attach Files",
    "embed_links": "Embed Links",
    "read_message_history": "Read Message History",
    "create_public_threads": "Create Public Threads",
    "send_messages_in_threads": "Send Messages in Threads",
    "connect": "Connect",
    "speak": "Speak",
}


def serialize_user(user: User) -> Json:
    avatar = f"/cdn/avatars/{user.id}/{user.avatar or 'default'}.png"
    return {"id": str(user.id), "name": user.name, "avatar": avatar, "bot": user.is_bot, "moderator": user.moderator}


def serialize_playground_state(
    fake_discord: FakeDiscord, viewer: SimulatedUser, current_channel: Channel, unread_counts: Counter[Channel]
) -> Json:
    """Return everything the page shows except messages: channels, users, commands and permissions."""
    return {
        "server": fake_discord.server.name,
        "me": str(viewer.id),
        "here": str(current_channel.id),
        "online": fake_discord.is_connected,
        "users": [serialize_user(user) for user in (*fake_discord.people, fake_discord.bot)],
        "channels": [
            _serialize_channel(channel, unread_counts[channel])
            for channel in fake_discord.channels.values()
            if channel.is_accessible_to(viewer)
        ],
        "commands": [
            {"name": command["name"], "description": command["description"], "options": command.get("options", [])}
            for command in fake_discord.commands.get_available_commands(current_channel, viewer).values()
            if _can_use_command(viewer, command)
        ],
        "permissions": [
            {
                "name": name,
                "label": label,
                "granted": getattr((current_channel.parent or current_channel).granted_permissions, name),
            }
            for name, label in PERMISSION_LABELS.items()
        ],
    }


def serialize_message(message: Message, viewer: SimulatedUser) -> Json:
    caller, command = message.invoked_command or (None, None)
    return {
        "id": str(message.id),
        "author": serialize_user(message.author),
        "time": message.created_at,
        "content": message.content,
        "embeds": message.embeds,
        "rows": [_stringify_ids(row["components"]) for row in message.action_rows],
        "files": [
            attachment.to_payload() | {"url": attachment.url[attachment.url.index("/cdn/") :]}
            for attachment in message.attachments
        ],
        "used": caller and {"user": serialize_user(caller), "command": command},
        "startsThread": message.kind is MessageKind.THREAD_STARTED,
        "ephemeral": message.is_ephemeral,
        "loading": message.is_loading,
        "silent": bool(message.flags & SILENT_FLAG),
        "edited": message.edited_at is not None,
        "pingsMe": message.mentions_user(viewer),
        "deletable": viewer.can_delete(message),
    }


def _serialize_channel(channel: Channel, unread_count: int) -> Json:
    in_voice = channel.server.voice_channel_by_user if channel.server else {}
    return {
        "id": str(channel.id),
        "name": channel.name,
        "kind": "thread" if channel.parent else channel.kind.name.lower(),
        "type": channel.kind,
        "parent": channel.parent and str(channel.parent.id),
        "archived": channel.archived,
        "locked": channel.locked,
        "unread": unread_count,
        "listeners": [str(user.id) for user, voice_channel in in_voice.items() if voice_channel is channel],
    }


def _stringify_ids(value: Any) -> Any:
    if isinstance(value, list):
        return [_stringify_ids(item) for item in value]
    if isinstance(value, dict):
        return {key: str(item) if key == "id" and item else _stringify_ids(item) for key, item in value.items()}
    return value


def _can_use_command(person: SimulatedUser, command: Json) -> bool:
    required_permissions = int(command.get("default_member_permissions") or 0)
    return person.permissions.value & required_permissions == required_permissions
