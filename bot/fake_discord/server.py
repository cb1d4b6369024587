"""The fake Discord server's public interface, used by tests, load tools and the playground."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, AsyncExitStack, contextmanager
from typing import Self

from aiohttp import web

from bot.fake_discord.cdn import FakeCdn
from bot.fake_discord.commands import CommandRegistry
from bot.fake_discord.interactions import InteractionManager
from bot.fake_discord.loopback import HOST, serve_on_loopback
from bot.fake_discord.messages import MessageStore
from bot.fake_discord.model import Channel, ChannelKind, DiscordServer, User
from bot.fake_discord.people import SimulatedUser
from bot.fake_discord.rate_limits import RateLimiter
from bot.fake_discord.rest import MAX_REQUEST_BYTES, RestHandler
from bot.fake_discord.routes import RestRouter
from bot.fake_discord.state import ChangeListener, DiscordState


class FakeDiscord:
    """A fake Discord server on loopback. It starts with one `server` that has one text `channel`.

    `latency` is the round-trip time in seconds, all of which elapses before a request is applied. `now` returns Unix
    time, for token expiry, ids and message ages; the three-second response timeout and the rate limits always use real
    time. `user_installs` is whether users may add the application to their own accounts.
    """

    api_url: str
    gateway_url: str

    def __init__(
        self,
        *,
        latency: float = 0,
        rate_limits: bool = True,
        shards: int = 1,
        now: Callable[[], float] = time.time,
        user_installs: bool = True,
    ) -> None:
        state = self._state = DiscordState(now, shards, user_installs)
        self.now, self.token, self.bot, self.metrics = now, state.token, state.bot, state.metrics
        self.application, self.channels, self.emojis = state.application, state.channels, state.emojis
        self.people: list[SimulatedUser] = []
        self.commands = CommandRegistry(state)
        self._messages = MessageStore(state)
        self._interactions = InteractionManager(state, self._messages)
        self.cdn = FakeCdn(state, self._messages)
        self._rate_limiter = RateLimiter(rate_limits)
        routes = RestRouter(state, self._messages, self.commands, self._interactions, self._rate_limiter)
        self._rest_handler = RestHandler(routes, self._dispatch_request, self.metrics, latency)
        self._exit_stack = AsyncExitStack()
        self.server = self.add_server("Card Room")
        self.channel = self.add_channel("hearts")

    async def __aenter__(self) -> Self:
        routes = [
            web.get("/", self._state.gateway.handle_connection),
            web.get("/api/v10/cdn/{path:.*}", self.cdn.handle_request),
            web.route("*", "/api/v10/{path:.*}", self._rest_handler.handle_request),
        ]
        port = await self._exit_stack.enter_async_context(serve_on_loopback(routes, 0, MAX_REQUEST_BYTES))
        self.api_url = f"http://{HOST}:{port}/api/v10"
        self.gateway_url = self._state.gateway.url = f"ws://{HOST}:{port}/"
        self._state.cdn_url = f"{self.api_url}/cdn"
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._exit_stack.aclose()

    async def _dispatch_request(self, request: web.Request, size: int, apply: Callable[[], object]) -> object:
        """Call `apply` and return the response body. A subclass may override this to delay or fail requests."""
        return apply()

    def add_person(
        self, name: str, *, username: str | None = None, avatar: str | None = None, moderator: bool = False
    ) -> SimulatedUser:
        """Add and return a simulated user.

        `avatar` names a file in avatars/, such as "fox". A `moderator` has the Manage Server permission.
        """
        username = username or re.sub(r"[^a-z0-9_.]", "", name.lower())[:32] or f"player{len(self.people) + 1}"
        person = SimulatedUser(
            self._state.generate_stable_id(User),
            name,
            username,
            avatar,
            moderator,
            _state=self._state,
            _messages=self._messages,
            _commands=self.commands,
            _interactions=self._interactions,
        )
        self.people.append(person)
        self._state.add_user(person)
        return person

    def add_server(self, name: str, *, commands_only: bool = False) -> DiscordServer:
        """Add and return a server.

        With `commands_only`, it gets the commands but not the bot user, as with Discord's default Add App link.
        """
        return self._state.add_server(name, commands_only)

    def add_channel(self, name: str, server: DiscordServer | None = None, *, voice: bool = False) -> Channel:
        kind = ChannelKind.VOICE if voice else ChannelKind.TEXT
        channel_id = self._state.generate_stable_id(Channel)
        return self._state.add_channel(Channel(channel_id, name, kind, server or self.server, self.now()))

    def add_private_thread(self, name: str, channel: Channel, *members: User) -> Channel:
        """Add and return a private thread, which the bot cannot access until a member mentions it there."""
        channel_id, kind = self._state.generate_stable_id(Channel), ChannelKind.PRIVATE_THREAD
        return self._state.add_channel(
            Channel(channel_id, name, kind, channel.server, self.now(), channel, set(members))
        )

    def add_group_dm(self, *members: User) -> Channel:
        """Add and return a group DM. The commands are available there only through a member's user install."""
        channel_id = self._state.generate_stable_id(Channel)
        channel = Channel(channel_id, "Group", ChannelKind.GROUP_DM, None, self.now(), members=set(members))
        self.channels[channel_id] = channel
        return channel

    def list_threads(self, channel: Channel) -> list[Channel]:
        return [thread for thread in self.channels.values() if thread.parent is channel]

    def delete_channel(self, channel: Channel) -> None:
        self._state.delete_channel(channel)

    def update_thread(self, thread: Channel, *, archived: bool, locked: bool = False) -> None:
        self._state.update_thread(thread, archived, locked)

    def set_permissions(self, channel: Channel, **permissions: bool) -> None:
        """Grant or revoke the bot's `permissions`, named as in discord.py. A thread uses its parent's."""
        channel = channel.parent or channel
        for name, granted in permissions.items():
            setattr(channel.granted_permissions, name, granted)
        self._state.dispatch_channel_event(channel, "UPDATE")

    def start_outage(self, server: DiscordServer) -> None:
        """Make `server` unavailable until `end_outage`. Its commands, taps and messages do not reach the bot."""
        self._state.start_outage(server)

    def end_outage(self, server: DiscordServer) -> None:
        self._state.end_outage(server)

    def remove_bot(self, server: DiscordServer) -> None:
        self._state.remove_bot(server)

    def add_bot(self, server: DiscordServer) -> None:
        self._state.add_bot(server)

    def disconnect_gateway(self, *, resumable: bool) -> None:
        self._state.gateway.disconnect_all(resumable)

    @contextmanager
    def suspend_rate_limits(self) -> Iterator[None]:
        """Disable rate limits within the context, because a fast-forwarded `now` inflates request rates."""
        enforced, self._rate_limiter.enforced = self._rate_limiter.enforced, False
        self._state.notify_listeners()
        try:
            yield
        finally:
            self._rate_limiter.enforced = enforced
            self._state.notify_listeners()

    @property
    def is_connected(self) -> bool:
        return self._state.gateway.is_connected

    async def wait_until_ready(self, timeout_seconds: float | None = 10) -> None:
        """Wait until the bot has registered its commands and connected every shard."""
        await self.wait_until(lambda: self.is_connected and bool(self.commands), timeout_seconds=timeout_seconds)

    async def wait_until[T](
        self, condition: Callable[[], T | None], channel: Channel | None = None, *, timeout_seconds: float | None = 5
    ) -> T:
        """Wait until `condition` returns a truthy value, and return that value.

        `condition` is evaluated on every change, or only on message changes in `channel`, which is cheaper under load.
        Raise `TimeoutError` after `timeout_seconds`.
        """
        return await self._state.wait_until(condition, channel, timeout_seconds)

    def subscribe_to_changes(
        self, listener: ChangeListener, channel: Channel | None = None
    ) -> AbstractContextManager[None]:
        """Return a context manager within which `listener` is called on each change.

        It receives the message that was posted, edited or deleted, or None for any other change. With `channel`, only
        message changes in that channel are reported.
        """
        return self._state.subscribe_to_changes(listener, channel)
