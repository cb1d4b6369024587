"""Users, servers and channels, with gateway events and listener callbacks for each change."""

import asyncio
import itertools
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from discord import Intents
from discord.utils import time_snowflake

from bot.fake_discord.application import DiscordApplication
from bot.fake_discord.gateway import Gateway
from bot.fake_discord.model import (
    APPLICATION_ID,
    Channel,
    ChannelKind,
    DiscordServer,
    Emoji,
    Message,
    RequestMetrics,
    User,
)

# Called with the message that was posted, edited or deleted, or with None for any other change.
type ChangeListener = Callable[[Message | None], None]


class DiscordState:
    def __init__(self, now: Callable[[], float], shard_count: int, allows_user_installs: bool) -> None:
        self.now = now
        self.token = secrets.token_urlsafe(32)
        self.cdn_url = ""
        self.metrics = RequestMetrics()
        self.bot = User(APPLICATION_ID, "Hearts", "Hearts", avatar="heart")
        self.application = DiscordApplication(self.bot.name, allows_user_installs)
        self.users: dict[int, User] = {self.bot.id: self.bot}
        self.servers: dict[int, DiscordServer] = {}
        self.channels: dict[int, Channel] = {}
        self.dm_channels: dict[User, Channel] = {}
        self.emojis: dict[int, Emoji] = {}
        self.gateway = Gateway(
            self.token, shard_count, self.bot, self.users, self.servers, self.metrics, self.notify_listeners
        )
        self._listeners: dict[Channel | None, list[ChangeListener]] = {}
        self._last_id = 0
        self._stable_id_counters = {
            entity_type: itertools.count(APPLICATION_ID + (block << 52), 1 << 22)
            for block, entity_type in enumerate((User, DiscordServer, Channel), start=1)
        }

    def generate_snowflake(self) -> int:
        """Return a strictly increasing snowflake id that encodes the current time."""
        self._last_id = max(self._last_id + 1, time_snowflake(datetime.fromtimestamp(self.now(), UTC)))
        return self._last_id

    def generate_stable_id(self, entity_type: type) -> int:
        """Return the next id for `entity_type`, from a sequence that is the same in every run.

        The ids in a bot's database therefore remain valid for the next `FakeDiscord` instance.
        """
        return next(self._stable_id_counters[entity_type])

    def add_user(self, user: User) -> None:
        self.users[user.id] = user
        dm = Channel(user.id + 1, self.bot.name, ChannelKind.DM, None, self.now(), members={user})
        self.dm_channels[user] = self.channels[dm.id] = dm
        self.notify_listeners()

    def add_server(self, name: str, commands_only: bool) -> DiscordServer:
        server = DiscordServer(self.generate_stable_id(DiscordServer), name, has_bot=False, commands_only=commands_only)
        self.servers[server.id] = server
        if not commands_only:
            self.add_bot(server)
        return server

    def add_bot(self, server: DiscordServer) -> None:
        server.has_bot, server.commands_only = True, False
        self.gateway.dispatch_event("GUILD_CREATE", server.to_payload(self.bot), server, Intents.guilds.flag)
        self.notify_listeners()

    def remove_bot(self, server: DiscordServer) -> None:
        self.gateway.dispatch_event("GUILD_DELETE", {"id": str(server.id)}, server, Intents.guilds.flag)
        server.has_bot = False
        self.notify_listeners()

    def start_outage(self, server: DiscordServer) -> None:
        self.gateway.dispatch_event(
            "GUILD_DELETE", {"id": str(server.id), "unavailable": True}, server, Intents.guilds.flag
        )
        server.available = False
        self.notify_listeners()

    def end_outage(self, server: DiscordServer) -> None:
        server.available = True
        data = server.to_payload(self.bot) | {"unavailable": False}
        self.gateway.dispatch_event("GUILD_CREATE", data, server, Intents.guilds.flag)
        self.notify_listeners()

    def add_channel(self, channel: Channel) -> Channel:
        assert channel.server
        self.channels[channel.id] = channel.server.channels[channel.id] = channel
        self.dispatch_channel_event(channel, "CREATE")
        return channel

    def delete_channel(self, channel: Channel) -> None:
        assert channel.server, "A DM can't be deleted."
        threads = [thread for thread in channel.server.channels.values() if thread.parent is channel]
        for deleted_channel in (*threads, channel):
            del self.channels[deleted_channel.id], channel.server.channels[deleted_channel.id]
        self.dispatch_channel_event(channel, "DELETE")

    def update_thread(self, thread: Channel, archived: bool, locked: bool) -> None:
        thread.archived, thread.locked = archived, locked
        self.dispatch_channel_event(thread, "UPDATE")

    def add_to_thread(self, thread: Channel, users: Iterable[User]) -> None:
        was_accessible_to_bot = thread.is_accessible_to_bot
        thread.members.update(users)
        if not was_accessible_to_bot:
            self.dispatch_channel_event(thread, "CREATE")

    def dispatch_channel_event(self, channel: Channel, event_suffix: str) -> None:
        event = f"{'THREAD' if channel.parent else 'CHANNEL'}_{event_suffix}"
        data = channel.serialize_for_gateway() | ({"newly_created": True} if event == "THREAD_CREATE" else {})
        if channel.is_accessible_to_bot:
            self.gateway.dispatch_event(event, data, channel.server, Intents.guilds.flag)
        self.notify_listeners()

    def set_voice_channel(self, user: User, server: DiscordServer, channel: Channel | None) -> None:
        if channel:
            server.voice_channel_by_user[user] = channel
        else:
            server.voice_channel_by_user.pop(user, None)
        self.gateway.dispatch_event(
            "VOICE_STATE_UPDATE", server.serialize_voice_state(user), server, Intents.voice_states.flag
        )
        self.notify_listeners()

    def notify_listeners(self, message: Message | None = None) -> None:
        for scope in (None, message.channel) if message else (None,):
            for listener in tuple(self._listeners.get(scope, ())):
                listener(message)

    @contextmanager
    def subscribe_to_changes(self, listener: ChangeListener, channel: Channel | None = None) -> Iterator[None]:
        """Within the context, call `listener` on every change, or only on message changes in `channel`."""
        listeners = self._listeners.setdefault(channel, [])
        listeners.append(listener)
        try:
            yield
        finally:
            listeners.remove(listener)
            if not listeners:
                del self._listeners[channel]

    async def wait_until[T](
        self, condition: Callable[[], T | None], channel: Channel | None, timeout_seconds: float | None
    ) -> T:
        state_changed = asyncio.Event()
        with self.subscribe_to_changes(lambda _: state_changed.set(), channel):
            async with asyncio.timeout(timeout_seconds):
                while not (result := condition()):
                    await state_changed.wait()
                    state_changed.clear()
        return result
