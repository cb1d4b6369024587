"""Persists the playground's threads, because a match loses its public table if its thread disappears."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from bot.fake_discord import Channel, FakeDiscord, Message
from bot.fake_discord.model import ChannelKind
from bot.playground import state_files


class _SavedDiscordThread(NamedTuple):
    id: int
    name: str
    kind: ChannelKind
    created_at: float
    parent: int
    members: frozenset[int]
    archived: bool
    locked: bool


_THREADS_ADAPTER = TypeAdapter(list[_SavedDiscordThread])


@contextmanager
def persist_discord_threads(fake_discord: FakeDiscord, path: Path) -> Iterator[None]:
    """Restore the threads saved at `path`, and save every later change. Enter before the bot connects."""
    saved_threads = state_files.load_playground_state(path, _THREADS_ADAPTER) or []
    users = {user.id: user for user in (fake_discord.bot, *fake_discord.people)}
    for saved_thread in saved_threads:
        if parent := fake_discord.channels.get(saved_thread.parent):
            thread = Channel(
                saved_thread.id,
                saved_thread.name,
                saved_thread.kind,
                fake_discord.server,
                saved_thread.created_at,
                parent,
            )
            thread.members = {users[member] for member in saved_thread.members if member in users}
            thread.archived, thread.locked = saved_thread.archived, saved_thread.locked
            fake_discord.channels[saved_thread.id] = fake_discord.server.channels[saved_thread.id] = thread

    def save_changes(message: Message | None = None) -> None:
        nonlocal saved_threads
        if message is None and (threads := _snapshot_discord_threads(fake_discord)) != saved_threads:
            state_files.save_playground_state(path, _THREADS_ADAPTER, threads)
            saved_threads = threads

    with fake_discord.subscribe_to_changes(save_changes):
        yield


def _snapshot_discord_threads(fake_discord: FakeDiscord) -> list[_SavedDiscordThread]:
    return [
        _SavedDiscordThread(
            *(channel.id, channel.name, channel.kind, channel.created_at, channel.parent.id),
            *(frozenset(member.id for member in channel.members), channel.archived, channel.locked),
        )
        for channel in fake_discord.channels.values()
        if channel.parent
    ]
