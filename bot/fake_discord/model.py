"""Discord's entities, and their serialization to Discord's JSON payloads."""

from collections import Counter, deque
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import IntEnum
from typing import Any

from discord import Permissions

from bot.fake_discord.errors import ClientActionError

type Json = dict[str, Any]

APPLICATION_ID = 1_000_000_000_000_000_000
EPHEMERAL_FLAG, LOADING_FLAG, SILENT_FLAG, COMPONENTS_V2_FLAG = 1 << 6, 1 << 7, 1 << 12, 1 << 15
CHANNEL_OBFUSCATED_FLAG = 1 << 17
MAX_FILE_BYTES = 10 << 20
JOINED_AT = "2024-01-01T00:00:00+00:00"

EVERYONE_PERMISSIONS = Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    mention_everyone=True,
    use_application_commands=True,
    create_public_threads=True,
    create_private_threads=True,
    send_messages_in_threads=True,
    connect=True,
    speak=True,
)
MODERATOR_PERMISSIONS = EVERYONE_PERMISSIONS | Permissions(manage_guild=True, manage_messages=True, manage_threads=True)


def format_iso_timestamp(unix_seconds: float) -> str:
    return datetime.fromtimestamp(unix_seconds, UTC).isoformat()


class ChannelKind(IntEnum):
    TEXT = 0
    DM = 1
    VOICE = 2
    GROUP_DM = 3
    THREAD = 11
    PRIVATE_THREAD = 12


class MessageKind(IntEnum):
    PLAIN = 0
    THREAD_STARTED = 18
    COMMAND_RESPONSE = 20


@dataclass(eq=False)
class User:
    """The bot's or a person's account. Every user is a member of every server."""

    id: int
    name: str
    username: str
    avatar: str | None = None
    moderator: bool = False
    has_user_install: bool = False  # Whether this user has added the app to their own account.
    accepts_direct_messages: bool = True
    notifications: deque[Message] = field(default_factory=lambda: deque(maxlen=1000), repr=False)

    @property
    def is_bot(self) -> bool:
        return self.id == APPLICATION_ID

    @property
    def permissions(self) -> Permissions:
        return MODERATOR_PERMISSIONS if self.moderator else EVERYONE_PERMISSIONS

    def to_payload(self) -> Json:
        return {
            "id": str(self.id),
            "username": self.username,
            "global_name": self.name,
            "discriminator": "0",
            "avatar": self.avatar,
            "bot": self.is_bot,
        }

    def to_member_payload(self) -> Json:
        return {
            "user": self.to_payload(),
            "roles": [],
            "flags": 0,
            "joined_at": JOINED_AT,
            "permissions": str(self.permissions.value),
        }


@dataclass(eq=False)
class DiscordServer:
    id: int
    name: str
    has_bot: bool = True
    available: bool = True  # False during an outage, when the server dispatches no gateway events.
    commands_only: bool = False  # Installed with the applications.commands scope alone.
    uploads_limited: bool = False
    allows_external_apps: bool = True  # Whether a user-installed app may respond publicly.
    channels: dict[int, Channel] = field(default_factory=dict, repr=False)
    voice_channel_by_user: dict[User, Channel] = field(default_factory=dict, repr=False)

    def to_payload(self, bot: User) -> Json:
        channels = self.channels.values()
        return {
            "id": str(self.id),
            "name": self.name,
            "owner_id": "1",
            "member_count": 1 + len(self.voice_channel_by_user),
            "roles": [{"id": str(self.id), "name": "@everyone", "permissions": str(EVERYONE_PERMISSIONS.value)}],
            "members": [user.to_member_payload() for user in {bot, *self.voice_channel_by_user}],
            "channels": [channel.serialize_for_gateway() for channel in channels if not channel.parent],
            "threads": [
                channel.to_payload()
                for channel in channels
                if channel.parent and channel.is_accessible_to_bot and not channel.archived
            ],
            "voice_states": [self.serialize_voice_state(user) for user in self.voice_channel_by_user],
        }

    def serialize_voice_state(self, user: User) -> Json:
        channel = self.voice_channel_by_user.get(user)
        return {
            "guild_id": str(self.id),
            "channel_id": str(channel.id) if channel else None,
            "user_id": str(user.id),
            "member": user.to_member_payload(),
            "session_id": str(user.id),
        }


@dataclass(eq=False)
class Channel:
    """A text or voice channel, a thread (`parent` is set) or a direct message (`server` is None)."""

    id: int
    name: str
    kind: ChannelKind
    server: DiscordServer | None = field(repr=False)
    created_at: float = field(repr=False)
    parent: Channel | None = field(default=None, repr=False)
    members: set[User] = field(default_factory=set, repr=False)
    archived: bool = False
    locked: bool = False
    last_public_message_id: str | None = field(default=None, repr=False)
    granted_permissions: Permissions = field(
        default_factory=lambda: Permissions(EVERYONE_PERMISSIONS.value), repr=False
    )
    messages: dict[int, Message] = field(default_factory=dict, repr=False)

    @property
    def has_bot(self) -> bool:
        return self.server.has_bot if self.server else self.kind is ChannelKind.DM

    @property
    def has_commands(self) -> bool:
        """Whether the commands are installed in this channel, not counting user installs."""
        return self.has_bot or bool(self.server and self.server.commands_only)

    @property
    def bot_permissions(self) -> Permissions:
        if not self.has_bot:
            return Permissions(embed_links=True, attach_files=True, mention_everyone=True)
        granted = (self.parent or self).granted_permissions
        return granted if granted.view_channel else Permissions.none()

    @property
    def is_accessible_to_bot(self) -> bool:
        return self.kind is not ChannelKind.PRIVATE_THREAD or any(member.is_bot for member in self.members)

    def is_accessible_to(self, user: User) -> bool:
        if self.kind is ChannelKind.GROUP_DM:
            return user in self.members
        return user.is_bot or user in self.members or self.kind not in (ChannelKind.DM, ChannelKind.PRIVATE_THREAD)

    def to_payload(self) -> Json:
        payload: Json = {"id": str(self.id), "type": self.kind, "last_message_id": self.last_public_message_id}
        if not self.server:
            return payload | {"recipients": [user.to_payload() for user in self.members], "owner_id": "1"}
        payload |= {"name": self.name, "guild_id": str(self.server.id)}
        if self.parent:
            return payload | {
                "parent_id": str(self.parent.id),
                "owner_id": str(APPLICATION_ID),
                "message_count": len(self.messages),
                "member_count": len(self.members),
                "thread_metadata": {
                    "archived": self.archived,
                    "locked": self.locked,
                    "auto_archive_duration": 1440,
                    "archive_timestamp": format_iso_timestamp(self.created_at),
                },
            }
        allow, deny = (
            self.granted_permissions.value & ~EVERYONE_PERMISSIONS.value,
            EVERYONE_PERMISSIONS.value & ~self.granted_permissions.value,
        )
        overwrite = {"id": str(APPLICATION_ID), "type": 1, "allow": str(allow), "deny": str(deny)}
        return payload | {"position": 0, "permission_overwrites": [overwrite], "bitrate": 64000, "user_limit": 0}

    def serialize_for_gateway(self) -> Json:
        """Return `to_payload()`, obfuscated if the bot cannot view the channel.

        Interaction payloads are never obfuscated.
        """
        if self.parent or not self.server or self.granted_permissions.view_channel:
            return self.to_payload()
        deny_view = {"id": str(self.server.id), "type": 0, "allow": "0", "deny": str(Permissions.view_channel.flag)}
        obfuscated = {"name": "___hidden___", "flags": CHANNEL_OBFUSCATED_FLAG, "permission_overwrites": [deny_view]}
        return self.to_payload() | obfuscated | {"last_message_id": None}

    def serialize_ids(self) -> Json:
        return {"channel_id": str(self.id)} | ({"guild_id": str(self.server.id)} if self.server else {})


@dataclass(eq=False, slots=True)
class Attachment:
    """An uploaded file. `data` is emptied when the file is replaced, deleted or evicted."""

    id: int
    filename: str
    content_type: str
    size: int
    url: str
    description: str | None
    data: bytes = field(repr=False)

    def to_payload(self) -> Json:
        return {
            "id": str(self.id),
            "filename": self.filename,
            "content_type": self.content_type,
            "size": self.size,
            "url": self.url,
            "proxy_url": self.url,
            "description": self.description,
        }


@dataclass(eq=False, slots=True)
class Message:
    """A message that edits mutate in place. If it is ephemeral, only `viewer` can see it."""

    id: int
    channel: Channel
    author: User
    created_at: float
    kind: MessageKind = MessageKind.PLAIN
    viewer: User | None = None
    flags: int = 0
    content: str = ""
    embeds: list[Json] = field(default_factory=list)
    action_rows: list[Json] = field(default_factory=list, repr=False)
    attachments: list[Attachment] = field(default_factory=list)
    mentions: list[User] = field(default_factory=list, repr=False)
    mentions_everyone: bool = False
    invoked_command: tuple[User, str] | None = field(default=None, repr=False)
    edited_at: float | None = None
    edit_count: int = 0
    dismissed: bool = False
    deleted: bool = False

    @property
    def is_ephemeral(self) -> bool:
        return self.viewer is not None

    @property
    def is_loading(self) -> bool:
        return bool(self.flags & LOADING_FLAG)

    @property
    def components(self) -> list[Json]:
        """The payload of every button and select, as the bot sent it."""
        return [component for row in self.action_rows for component in row["components"]]

    @property
    def enabled_components(self) -> list[Json]:
        return [
            component for component in self.components if "custom_id" in component and not component.get("disabled")
        ]

    def get_component(self, name: str) -> Json:
        """Return the first enabled button or select whose `custom_id` or label equals `name`.

        Fall back to one whose label starts with `name` or whose `custom_id` ends with it. Raise `ClientActionError` if
        none matches.
        """
        labelled = [
            (component, component.get("label") or component.get("placeholder") or "")
            for component in self.enabled_components
        ]
        exact_matches = [component for component, label in labelled if name in (label, component["custom_id"])]
        partial_matches = [
            component
            for component, label in labelled
            if label.startswith(name) or component["custom_id"].endswith(name)
        ]
        if not (matches := exact_matches or partial_matches):
            raise ClientActionError(
                f"No enabled component matches {name!r}. Labels: {[label for _, label in labelled]}."
            )
        return matches[0]

    def is_visible_to(self, user: User) -> bool:
        return (
            self.viewer in (None, user) and not (self.dismissed or self.deleted) and self.channel.is_accessible_to(user)
        )

    def mentions_user(self, user: User) -> bool:
        return self.mentions_everyone or user in self.mentions

    def to_payload(self) -> Json:
        return self.channel.serialize_ids() | {
            "id": str(self.id),
            "type": self.kind,
            "author": self.author.to_payload(),
            "flags": self.flags,
            "content": self.content,
            "embeds": self.embeds,
            "components": self.action_rows,
            "attachments": [attachment.to_payload() for attachment in self.attachments],
            "mentions": [user.to_payload() for user in self.mentions],
            "mention_roles": [],
            "mention_everyone": self.mentions_everyone,
            "timestamp": format_iso_timestamp(self.created_at),
            "edited_timestamp": format_iso_timestamp(self.edited_at) if self.edited_at else None,
            "pinned": False,
            "tts": False,
        }


@dataclass(frozen=True, slots=True)
class Emoji:
    id: int
    name: str
    content_type: str
    data: bytes = field(repr=False)

    def to_payload(self) -> Json:
        return {"id": str(self.id), "name": self.name, "animated": False, "available": True}


@dataclass
class RequestMetrics:
    """Cumulative statistics of the bot's requests and interaction responses."""

    request_count: int = 0
    login_count: int = 0
    files_uploaded: int = 0
    bytes_uploaded: int = 0
    interaction_timeout_count: int = 0
    error_counts: Counter[str] = field(default_factory=Counter)
    # Covers only the most recent interactions. One that timed out is recorded as three seconds.
    response_seconds: deque[float] = field(default_factory=lambda: deque(maxlen=200_000))
