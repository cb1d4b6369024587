"""Assigns each server's single voice connection to a table, and joins and leaves voice channels."""

import asyncio
import logging

import discord

from bot.delivery import discord_internals, permissions
from bot.displays.table_display import TableDisplay
from bot.features.sound.voice_session import VoiceSession
from bot.interactions.request import InteractionRequest
from bot.interactions.table_request import TableRequest
from bot.runtime.clock import ResettableTimer
from bot.runtime.locks import KeyedLock
from bot.services import Services
from bot.tables.listener import TableListener
from bot.ui.custom_ids import UnknownButtonError
from hearts.errors import Refusal
from hearts.table.state import Table

log = logging.getLogger(__name__)
CONNECT_TIMEOUT_SECONDS = 10
CHECK_INTERVAL_SECONDS = 5  # Also long enough for a match's last card sounds to finish.


class VoiceManager(TableListener):
    def __init__(self, services: Services) -> None:
        self._services = services
        self._sessions: dict[int | None, VoiceSession] = {}  # By server id.
        self._locks = KeyedLock()
        self._check_timer = ResettableTimer(services.clock, self._check_sessions)

    async def handle_tap(self, request: InteractionRequest) -> None:
        if request.custom_id.argument not in ("on", "off"):
            raise UnknownButtonError
        table_request = await TableRequest.from_tap(request)
        display = table_request.display
        table_request.attach_panel()
        if not table_request.build_context().is_at_table:
            raise Refusal("Only the people at this table can switch its sound.")
        async with self._get_server_lock(display):
            if request.custom_id.argument == "on":
                await self._start_session(display, request.interaction.user)
            elif session := self._find_session(display.table):
                await self._stop_session(session)

    def should_retain_table(self, table: Table) -> bool:
        return self._find_session(table) is not None

    async def on_table_changed(self, before: Table, after: Table) -> None:
        session = self._find_session(after)
        if session is None or not after.records:
            return
        if after.over and not before.over:
            self._schedule_check()
        try:
            if len(after.records) > len(before.records):
                session.play_trumpet()
            else:
                for _ in after.board.plays[len(before.board.plays) :]:
                    session.play_card_sound()
        except Exception:  # The move is already saved, so an audio error must not make it appear to fail.
            log.exception("A sound couldn't be played")

    async def on_voice_state_change(
        self, member: discord.Member, before: discord.VoiceState, after: discord.VoiceState
    ) -> None:
        if session := self._sessions.get(member.guild.id):
            session.update_listeners()
            was_disconnected = member == member.guild.me and after.channel is None
            if was_disconnected or not session.listener_ids:
                await self._stop_if_current(session)

    async def close(self) -> None:
        self._check_timer.set_deadline(None)
        await asyncio.gather(*map(self._stop_if_current, list(self._sessions.values())))

    async def _start_session(self, display: TableDisplay, user: discord.User | discord.Member) -> None:
        if display.table.over:
            raise Refusal("This match is over, so there is nothing left to hear.")
        channel = _require_joinable_voice_channel(user)
        if existing_session := self._sessions.get(display.table.channel_ref.server):
            if existing_session.display is display and existing_session.voice.channel == channel:
                return
            if existing_session.display is display:
                raise Refusal(
                    f"This table's sound is on in {existing_session.voice.channel.mention}. Switch it off to move it."
                )
            if not existing_session.display.table.over:
                raise Refusal("The speaker is busy at another table. I can be in only one voice channel in a server.")
            await self._stop_session(existing_session)
        try:
            voice: discord.VoiceClient = await channel.connect(timeout=CONNECT_TIMEOUT_SECONDS, self_deaf=True)
        except (TimeoutError, OSError, discord.DiscordException) as error:
            log.warning("A voice channel couldn't be joined: %r", error)
            raise Refusal(f"I couldn't connect to {channel.mention}. Try again in a moment.") from None
        session = self._sessions[display.table.channel_ref.server] = VoiceSession(display, voice, self._services.clock)
        display.is_sound_on = True
        display.refresh()
        self._schedule_check()
        if display.table.records and not display.table.board.plays:
            session.play_trumpet()
        else:
            session.play_card_sound()  # Confirms to the person that the sound works.

    async def _stop_session(self, session: VoiceSession) -> None:
        del self._sessions[session.display.table.channel_ref.server]
        session.display.is_sound_on = False
        session.display.refresh()
        await session.voice.disconnect(force=True)

    async def _stop_if_current(self, session: VoiceSession) -> None:
        async with self._get_server_lock(session.display):
            if self._find_session(session.display.table) is session:
                await self._stop_session(session)

    def _check_sessions(self) -> None:
        """Stop sessions whose match is over, or that ended with no event, such as removal from the server."""
        for session in self._sessions.values():
            session.update_listeners()
            is_channel_gone = self._services.client.get_channel(session.voice.channel.id) is None
            is_connection_lost = session.voice.channel.guild.voice_client is not session.voice
            # Discord chimes when a user leaves a channel, so wait until any Intermission has ended.
            is_finished = session.display.table.over and not session.is_muted()
            if is_channel_gone or is_connection_lost or is_finished or not session.listener_ids:
                self._services.workers.spawn_task(self._stop_if_current(session))
        if self._sessions:
            self._schedule_check()

    def _schedule_check(self) -> None:
        self._check_timer.set_deadline(self._services.clock.now() + CHECK_INTERVAL_SECONDS)

    def _find_session(self, table: Table) -> VoiceSession | None:
        session = self._sessions.get(table.channel_ref.server)
        return session if session and session.display.table.id == table.id else None

    def _get_server_lock(self, display: TableDisplay) -> asyncio.Lock:
        """Return the lock that serializes a server's voice connects and disconnects, which take seconds."""
        return self._locks[display.table.channel_ref.server]


def _require_joinable_voice_channel(user: discord.User | discord.Member) -> discord.VoiceChannel:
    if not discord_internals.has_voice_dependencies():
        raise Refusal("Sound isn't installed. Whoever runs this bot can add it with the `voice` extra.")
    channel = user.voice.channel if isinstance(user, discord.Member) and user.voice else None
    if channel is None:
        raise Refusal("Join a voice channel in this server, then tap Sound again.")
    if not isinstance(channel, discord.VoiceChannel):
        raise Refusal("I can't play on a stage. Join an ordinary voice channel, then tap Sound again.")
    bot_member = channel.guild.me
    granted = channel.permissions_for(bot_member)
    if missing_permissions := permissions.list_missing_permissions(granted, "view_channel", "connect", "speak"):
        # Name only the first, because without it the later ones are reported as denied even if granted.
        raise Refusal(f"I need the {missing_permissions[0]} permission in {channel.mention}. A moderator can grant it.")
    is_full = 0 < channel.user_limit <= len(channel.voice_states.keys() - {bot_member.id})
    if is_full and not granted.move_members:
        raise Refusal(f"{channel.mention} is full, so there is no room for me.")
    return channel
