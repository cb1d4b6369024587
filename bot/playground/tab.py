"""One browser tab's session: its user and channel, the updates sent to it and the commands it sends."""

import asyncio
import json
from collections import Counter
from contextlib import suppress

from aiohttp import WSMsgType, web

from bot.fake_discord import Channel, ClientActionError, FakeDiscord, InteractionTimeoutError, Message, SimulatedUser
from bot.fake_discord.model import ChannelKind, Json
from bot.playground.time_skip import SKIP_DURATIONS, TimeSkipper
from bot.playground.views import PERMISSION_LABELS, serialize_message, serialize_playground_state

MAX_VISIBLE_MESSAGES = 100


class BrowserTabSession:
    def __init__(
        self,
        fake_discord: FakeDiscord,
        time_skipper: TimeSkipper,
        socket: web.WebSocketResponse,
        last_read_ids: dict[tuple[SimulatedUser, Channel], int],
    ) -> None:
        self._fake_discord, self._time_skipper, self._socket, self._last_read_ids = (
            fake_discord,
            time_skipper,
            socket,
            last_read_ids,
        )
        self._person, self._channel = fake_discord.people[0], fake_discord.channel
        self._needs_update = asyncio.Event()
        self._sent_workspace: Json = {}
        self._sent_edit_counts: dict[Message, int] = {}
        self._results: list[Json] = []

    def switch_view(self, name: str, channel_id: str) -> None:
        """Switch to the person `name` and the channel `channel_id`. An unknown value changes nothing."""
        fake_discord = self._fake_discord
        self._person = next(
            (person for person in fake_discord.people if person.name.casefold() == name.strip().casefold()),
            self._person,
        )
        channel = next(
            (candidate for candidate in fake_discord.channels.values() if str(candidate.id) == channel_id),
            self._channel,
        )
        self._channel = self._person.dm_channel if channel.kind is ChannelKind.DM else channel
        self._sent_edit_counts = {}
        self._needs_update.set()

    async def serve_connection(self) -> None:
        with self._fake_discord.subscribe_to_changes(lambda _: self._needs_update.set()):
            async with asyncio.TaskGroup() as tasks:
                push_task = tasks.create_task(self._push_updates())
                async for frame in self._socket:
                    if frame.type is WSMsgType.TEXT:
                        tasks.create_task(self._handle_frame(frame.data))
                push_task.cancel()

    async def _push_updates(self) -> None:
        with suppress(ConnectionError):
            while await self._needs_update.wait():
                self._needs_update.clear()
                await self._socket.send_json(self._build_update())

    def _build_update(self) -> Json:
        if self._channel.id not in self._fake_discord.channels or not self._channel.is_accessible_to(self._person):
            text_channels = (
                channel for channel in self._fake_discord.server.channels.values() if channel.kind is ChannelKind.TEXT
            )
            self._channel = next(text_channels, self._person.dm_channel)
        person, visible_messages = (
            self._person,
            self._person.get_visible_messages(self._channel)[-MAX_VISIBLE_MESSAGES:],
        )
        self._last_read_ids[person, self._channel] = next(reversed(self._channel.messages), 0)
        unread_counts = Counter(
            message.channel
            for message in person.notifications
            if message.id > self._last_read_ids.get((person, message.channel), 0) and message.is_visible_to(person)
        )
        workspace = serialize_playground_state(self._fake_discord, person, self._channel, unread_counts)
        workspace |= {"jumps": list(SKIP_DURATIONS), "jumping": self._time_skipper.is_skipping}
        update = {
            "now": self._fake_discord.now(),
            "place": workspace if workspace != self._sent_workspace else None,
            "order": [str(message.id) for message in visible_messages],
            "messages": [
                serialize_message(message, person)
                for message in visible_messages
                if self._sent_edit_counts.get(message) != message.edit_count
            ],
            "results": self._results,
        }
        self._sent_workspace, self._sent_edit_counts, self._results = (
            workspace,
            {message: message.edit_count for message in visible_messages},
            [],
        )
        return update

    async def _handle_frame(self, text: str) -> None:
        result: Json = {}
        try:
            action = json.loads(text)
            result["ticket"] = action["ticket"]
            await self._perform_action(action)
        except InteractionTimeoutError:
            result["failed"] = True
        except ClientActionError as error:
            result["error"] = str(error)
        except KeyError, TypeError, ValueError:
            result["error"] = "The playground did not understand that. Reload the page."
        self._results.append(result)
        self._needs_update.set()

    async def _perform_action(self, action: Json) -> None:
        person, channel = self._person, self._channel
        match action:
            case {"do": "look", "as": str(name), "channel": str(channel_id)}:
                self.switch_view(name, channel_id)
            case {"do": "chat", "text": str(text)}:
                person.send_message(channel, text)
            case {"do": "slash", "command": str(command), "options": dict(options)}:
                await person.run_command(channel, command, **options)
            case {"do": "click", "message": str(target_id), "component": dict(button)}:
                await person.click_button(self._require_message(target_id), button)
            case {"do": "select", "message": str(target_id), "component": dict(menu), "values": list(values)}:
                await person.select_options(self._require_message(target_id), menu, *values)
            case {"do": "dismiss", "message": str(target_id)}:
                person.dismiss_message(self._require_message(target_id))
            case {"do": "delete", "message": str(target_id)}:
                person.delete_message(self._require_message(target_id))
            case {"do": "voice", "channel": None}:
                person.leave_voice()
            case {"do": "voice", "channel": str(target_id)}:
                person.join_voice(self._fake_discord.channels[int(target_id)])
            case {"do": "permit", "name": str(name), "granted": bool(granted)} if (
                name in PERMISSION_LABELS and channel.server
            ):
                self._fake_discord.set_permissions(channel, **{name: granted})
            case {"do": "thread", "archived": bool(archived), "locked": bool(locked)} if channel.parent:
                self._fake_discord.update_thread(channel, archived=archived, locked=locked)
            case {"do": "jump", "by": str(name)} if name in SKIP_DURATIONS:
                await self._time_skipper.skip_time(name)
            case _:
                raise ValueError(action)

    def _require_message(self, message_id: str) -> Message:
        if not (message := self._channel.messages.get(int(message_id))):
            raise ClientActionError("That message is gone.")
        return message
