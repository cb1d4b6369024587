"""A simulated user, and the actions that the Discord client offers them."""

from collections.abc import Callable
from dataclasses import dataclass, field

from bot.fake_discord.commands import CommandRegistry
from bot.fake_discord.errors import ApiError, ClientActionError
from bot.fake_discord.interactions import Interaction, InteractionManager
from bot.fake_discord.messages import MessagePayload, MessageStore
from bot.fake_discord.model import Channel, ChannelKind, Json, Message, User
from bot.fake_discord.option_parser import CommandOptionParser
from bot.fake_discord.state import DiscordState
from bot.fake_discord.validation import BUTTON


@dataclass(eq=False, kw_only=True)
class SimulatedUser(User):
    """A simulated user. Commands and taps return when the bot has responded.

    They raise `InteractionTimeoutError` if it does not respond in time. `notifications` holds the most recent messages
    that triggered a notification for this user.
    """

    _state: DiscordState = field(repr=False)
    _messages: MessageStore = field(repr=False)
    _commands: CommandRegistry = field(repr=False)
    _interactions: InteractionManager = field(repr=False)

    @property
    def dm_channel(self) -> Channel:
        return self._state.dm_channels[self]

    def install_app(self) -> None:
        """Add the app to this person's account as a user install."""
        if not self._state.application.allows_user_installs:
            raise ClientActionError("This application can only be added to a server.")
        self.has_user_install = True

    def get_visible_messages(self, channel: Channel) -> list[Message]:
        """Return the messages in `channel` that are visible to this person, oldest first."""
        return [message for message in channel.messages.values() if message.is_visible_to(self)]

    async def wait_for_message(
        self, channel: Channel, predicate: Callable[[Message], object], timeout_seconds: float = 5
    ) -> Message:
        """Wait for a visible message in `channel` that satisfies `predicate`, and return the newest one.

        Raise `TimeoutError` after `timeout_seconds`.
        """

        def find_newest_match() -> Message | None:
            return next(
                (
                    message
                    for message in reversed(channel.messages.values())
                    if message.is_visible_to(self) and predicate(message)
                ),
                None,
            )

        return await self._state.wait_until(find_newest_match, channel, timeout_seconds)

    async def run_command(self, channel: Channel, command: str, /, **options: object) -> Interaction:
        """Run a slash command, such as "hearts".

        The command's default permissions are not enforced, because a server's admins can override them.
        """
        self._require_access(channel)
        if channel.archived:
            raise ClientActionError("Commands don't work in an archived thread. Say something first.")
        name = command.strip().lower().removeprefix("/")
        data = CommandOptionParser(self._state, channel).build_command_data(
            self._commands.get_available_commands(channel, self), name, options
        )
        return await self._interactions.send_interaction(self, channel, data, command=name)

    async def click_button(self, message: Message, button: str | Json) -> Interaction:
        """Click `button`, given as a name (see `Message.get_component`) or a component payload.

        A payload is sent without validation, even if it is stale or forged.
        """
        component = message.get_component(button) if isinstance(button, str) else button
        return await self._send_component_interaction(
            message, {"custom_id": component["custom_id"], "component_type": BUTTON}
        )

    async def select_options(self, message: Message, menu: str | Json, *selections: object) -> Interaction:
        """Submit `selections` in `menu`: options (by value or label), users or channels."""
        component = message.get_component(menu) if isinstance(menu, str) else menu
        return await self._send_component_interaction(
            message, CommandOptionParser(self._state, message.channel).build_select_data(component, selections)
        )

    def send_message(self, channel: Channel, text: str) -> Message:
        self._require_access(channel)
        try:
            return self._messages.post_message(
                self._messages.create_empty_message(channel, self), MessagePayload({"content": text})
            )
        except ApiError as error:
            raise ClientActionError(f"That was not sent. {error}.") from None

    def can_delete(self, message: Message) -> bool:
        is_moderator = self.moderator and message.channel.server is not None
        return message.is_visible_to(self) and not message.is_ephemeral and (message.author is self or is_moderator)

    def delete_message(self, message: Message) -> None:
        if not self.can_delete(message):
            raise ClientActionError("Only its author or a moderator can delete a public message.")
        self._messages.delete_message(message)

    def dismiss_message(self, message: Message) -> None:
        """Dismiss an ephemeral `message`. The bot is not notified, and its edits still succeed."""
        if message.viewer is not self:
            raise ClientActionError("Only a message that you alone can see can be dismissed.")
        message.dismissed = True
        self._state.notify_listeners(message)

    def join_voice(self, channel: Channel) -> None:
        if channel.kind is not ChannelKind.VOICE or not channel.server:
            raise ClientActionError(f"{channel.name} is not a voice channel.")
        self.leave_voice()
        self._state.set_voice_channel(self, channel.server, channel)

    def leave_voice(self) -> None:
        for server in self._state.servers.values():
            if self in server.voice_channel_by_user:
                self._state.set_voice_channel(self, server, None)

    async def _send_component_interaction(self, message: Message, data: Json) -> Interaction:
        self._require_access(message.channel)
        # A deleted message is accepted, because a slow client may still display it.
        if message.viewer not in (None, self) or message.dismissed:
            raise ClientActionError(f"{self.name} can't see that message.")
        return await self._interactions.send_interaction(self, message.channel, data, tapped_message=message)

    def _require_access(self, channel: Channel) -> None:
        if channel.id not in self._state.channels or not channel.is_accessible_to(self):
            raise ClientActionError(f"{self.name} can't see that channel.")
