"""Checks of the bot's channel permissions. Missing ones are reported by their names in Discord's settings."""

from enum import Enum
from typing import NamedTuple

import discord

ATTACH_FILES = "Attach Files"
INVITE_PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    attach_files=True,
    create_public_threads=True,
    send_messages_in_threads=True,
    connect=True,
    speak=True,
)


class PostingProblemCause(Enum):
    SERVER_UNAVAILABLE = "server_unavailable"  # An outage, or the gateway has not sent the server yet.
    BOT_NOT_MEMBER = "bot_not_member"
    CHANNEL_NOT_FOUND = "channel_not_found"  # Deleted, or a thread that is archived or private.
    MISSING_PERMISSIONS = "missing_permissions"


class PostingProblem(NamedTuple):
    cause: PostingProblemCause
    missing_permissions: tuple[str, ...] = ()  # Display names, such as "Send Messages".


def build_invite_url(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=INVITE_PERMISSIONS)


def is_bot_missing_from_server(interaction: discord.Interaction) -> bool:
    """Return whether `interaction` is from a server that lacks the bot, through a server or user install."""
    return interaction.guild_id is not None and interaction.client.get_guild(interaction.guild_id) is None


def list_missing_permissions(granted: discord.Permissions, *required: str) -> tuple[str, ...]:
    missing_names = () if granted.administrator else (name for name in required if not getattr(granted, name))
    return tuple(name.replace("_", " ").title().replace(" In ", " in ") for name in missing_names)


def list_missing_post_permissions(interaction: discord.Interaction) -> tuple[str, ...]:
    send_permission = _get_send_permission(interaction.channel)
    return list_missing_permissions(interaction.app_permissions, "view_channel", send_permission, "attach_files")


def list_missing_text_permissions(interaction: discord.Interaction) -> tuple[str, ...]:
    """Return the names of the permissions that the bot lacks for a post whose image is optional."""
    return tuple(name for name in list_missing_post_permissions(interaction) if name != ATTACH_FILES)


def list_missing_thread_permissions(interaction: discord.Interaction) -> tuple[str, ...]:
    return list_missing_permissions(
        interaction.app_permissions, "view_channel", "create_public_threads", "send_messages_in_threads"
    )


def is_thread_inaccessible(interaction: discord.Interaction) -> bool:
    """Return whether `interaction` is from a private thread that the bot cannot access.

    Discord sends a bot only the threads that it can view, so such a thread is missing from the cache.
    """
    channel, server = interaction.channel, interaction.guild
    is_private = isinstance(channel, discord.Thread) and channel.is_private()
    return is_private and server is not None and server.get_thread(interaction.channel_id or 0) is None


def find_posting_problem(client: discord.Client, server_id: int, channel_id: int) -> PostingProblem | None:
    """Return why the bot cannot post text in `channel_id`, or None if it can. Reads only the gateway cache.

    Discord sends a channel that is hidden from the bot with one overwrite, which denies View Channel to everyone. Its
    real overwrites are unknown, so only that permission is reported.
    """
    server = client.get_guild(server_id)
    if server is None:
        return PostingProblem(
            PostingProblemCause.BOT_NOT_MEMBER if client.is_ready() else PostingProblemCause.SERVER_UNAVAILABLE
        )
    if server.unavailable:
        return PostingProblem(PostingProblemCause.SERVER_UNAVAILABLE)
    channel = server.get_channel_or_thread(channel_id)
    if channel is None:
        return PostingProblem(PostingProblemCause.CHANNEL_NOT_FOUND)
    granted = channel.permissions_for(server.me)
    missing_names = list_missing_permissions(granted, "view_channel") or list_missing_permissions(
        granted, _get_send_permission(channel)
    )
    return PostingProblem(PostingProblemCause.MISSING_PERMISSIONS, missing_names) if missing_names else None


def _get_send_permission(channel: object) -> str:
    return "send_messages_in_threads" if isinstance(channel, discord.Thread) else "send_messages"
