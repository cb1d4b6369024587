"""The Discord client. It passes interactions to the router, and gateway events to tables and displays."""

import logging
from random import Random, SystemRandom

import discord
from discord import app_commands

import render
from bot.app.features import create_features, create_screen_registry, register_features
from bot.app.registration import CommandRegistration
from bot.app.settings import Settings
from bot.delivery import discord_internals, http_trace
from bot.delivery.errors import try_discord_request
from bot.displays import archiving
from bot.displays.registry import DisplayRegistry
from bot.interactions.commands import build_slash_command
from bot.interactions.router import InteractionRouter
from bot.runtime.clock import Clock, DiscordClock, ResettableTimer
from bot.services import Services
from data import matches
from data.database import Database, StorageError
from hearts.table.presence import detach_table_from_channel

log = logging.getLogger(__name__)
SWEEP_INTERVAL_SECONDS = 60


class HeartsBot(discord.AutoShardedClient):
    def __init__(self, db: Database, settings: Settings, clock: Clock | None = None, rng: Random | None = None) -> None:
        clock = clock or (Clock() if settings.api_url else DiscordClock())  # A fake Discord has no more accurate clock.
        super().__init__(
            intents=discord.Intents(guilds=True, guild_messages=True, dm_messages=True, voice_states=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            guild_ready_timeout=0.5,
            http_trace=http_trace.build_trace_config(clock),
        )
        self._settings = settings
        self.services = Services(self, db, clock, rng or SystemRandom(), settings.timezone, settings.max_tables)
        self.displays = DisplayRegistry(self.services, create_screen_registry())
        self.features = create_features(self.services, self.displays)
        register_features(self.features, self.services, self.displays.screens)
        tap_handlers = {
            action: handler for feature in self.features for action, handler in feature.tap_handlers.items()
        }
        self.router = InteractionRouter(self.services, self.displays, tap_handlers)
        self.tree = app_commands.CommandTree(self)
        self._add_commands(allow_user_installs=False)
        self.registration = CommandRegistration(self.tree, self.services)
        self._sweep_timer = ResettableTimer(
            self.services.clock, lambda: self.services.workers.spawn_task(self._run_periodic_jobs())
        )
        self._is_set_up = False
        self._connected_shard_ids: set[int] = set()

    @property
    def is_connected(self) -> bool:
        """Whether every shard's gateway connection is open."""
        return len(self._connected_shard_ids) == self.shard_count

    async def setup_hook(self) -> None:
        if self._settings.api_url:
            await discord_internals.update_default_gateway(self)
        if self.application and self.application.user_integration_config is not None:
            self._add_commands(allow_user_installs=True)
        services = self.services
        await services.game_clock.load_state()
        self._is_set_up = True
        services.workers.spawn_task(self.registration.register_commands())
        services.workers.spawn_task(services.sender.suit_emojis.install_emojis(self, services.workers))
        services.workers.spawn_task(self._resume_displays())
        services.workers.spawn_task(services.workers.run_render_job(render.warm_up_caches))

    async def close(self) -> None:
        self._sweep_timer.set_deadline(None)
        for feature in self.features:
            for close_callback in feature.on_close:
                await close_callback()
        self.services.tables.close()
        await self.services.workers.close()
        if self._is_set_up:
            self._is_set_up = False
            await self.services.game_clock.save_state()
        await super().close()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await self.router.dispatch_tap(interaction)

    async def on_message(self, message: discord.Message) -> None:
        if message.author != self.user:
            self.services.message_tracker.record_message(message.channel.id, message.id)
            for display in self.displays.list_in_channel(message.channel.id):
                display.on_chat_activity(None if message.author.bot else message.author.id)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self._handle_message_deleted(event.channel_id, event.message_id)

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        for message_id in event.message_ids:
            await self._handle_message_deleted(event.channel_id, message_id)

    async def on_voice_state_update(
        self, member: discord.Member, before: discord.VoiceState, after: discord.VoiceState
    ) -> None:
        for feature in self.features:
            for listener in feature.voice_listeners:
                await listener(member, before, after)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._handle_channel_deleted(channel.id)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._handle_channel_deleted(event.thread_id)

    async def on_raw_thread_update(self, event: discord.RawThreadUpdateEvent) -> None:
        thread_id, metadata = event.thread_id, event.data["thread_metadata"]
        if metadata.get("locked"):
            await archiving.pause_tables(self.services, self.displays.list_in_channel(thread_id))
        else:
            await archiving.handle_thread_update(
                self.services, thread_id, metadata["archived"], self.displays.list_in_channel(thread_id)
            )

    async def on_thread_unarchive_failed(self, thread_id: int) -> None:
        """Pause the thread's tables. This is a custom event, which `bot.delivery.threads` dispatches."""
        await archiving.pause_tables(self.services, self.displays.list_in_channel(thread_id))

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """Handle each channel of `guild` as deleted. A lobby stays, since the server may still have the commands."""
        for channel_id in [channel.id for channel in guild.channels] + [thread.id for thread in guild.threads]:
            await self._handle_channel_deleted(channel_id, keep_lobbies=True)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        """Account for messages and outages that the bot missed while `guild` was unavailable."""
        channels: list[discord.TextChannel | discord.Thread] = [*guild.text_channels, *guild.threads]
        for channel in channels:
            displays, last_message_id = self.displays.list_in_channel(channel.id), channel.last_message_id
            if (
                displays
                and last_message_id
                and not any(display.channel_messages.has_message(last_message_id) for display in displays)
            ):
                self.services.message_tracker.record_missed_messages(channel.id, last_message_id)
                for display in displays:
                    display.on_chat_activity()
        if not self.services.game_clock.is_server_available(guild.id):
            await self._sync_server_outages()

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._connected_shard_ids.discard(shard_id)
        self.services.game_clock.stop_clock()

    async def on_shard_connect(self, shard_id: int) -> None:
        self._connected_shard_ids.add(shard_id)
        if self.is_connected:
            self.services.game_clock.start_clock()

    async def on_shard_ready(self, shard_id: int) -> None:
        """Synchronize the outages, because a server that is already unavailable at login sends no event."""
        await self._sync_server_outages()

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        await self._sync_server_outages()

    async def on_shard_resumed(self, shard_id: int) -> None:
        """Restart the game clock, and make a request whose response synchronizes `DiscordClock`.

        The machine may have been suspended, and the monotonic clock does not count that time.
        """
        await self.on_shard_connect(shard_id)
        if isinstance(self.services.clock, DiscordClock):
            await try_discord_request(self.fetch_session_start_limits)

    def _add_commands(self, allow_user_installs: bool) -> None:
        for feature in self.features:
            for command in feature.commands:
                self.tree.add_command(
                    build_slash_command(command, self.router.dispatch_command, allow_user_installs), override=True
                )

    async def _resume_displays(self) -> None:
        try:
            await self.displays.resume_displays()
        finally:
            await self._run_periodic_jobs()

    async def _run_periodic_jobs(self) -> None:
        self._sweep_timer.set_deadline(self.services.clock.now() + SWEEP_INTERVAL_SECONDS)
        if self.is_ready():  # In case a gateway event was missed.
            await self._sync_server_outages()
        jobs = (job for feature in self.features for job in feature.jobs)
        for job in self.services.tables.sweep_tables, self.displays.delete_expired_tokens, *jobs:
            try:
                await job()
            except StorageError:
                continue  # The next sweep will find the same work.
            except Exception:  # One feature's exception must not stop the other jobs.
                log.exception("A periodic job failed")

    async def _sync_server_outages(self) -> None:
        await self.services.game_clock.set_unavailable_servers({guild.id for guild in self.guilds if guild.unavailable})

    async def _handle_message_deleted(self, channel_id: int, message_id: int) -> None:
        self.services.message_tracker.record_deletion(channel_id, message_id)
        for display in self.displays.list_in_channel(channel_id):
            await display.on_message_deleted(message_id)

    async def _handle_channel_deleted(self, channel_id: int, keep_lobbies: bool = False) -> None:
        for display in await self.displays.load_displays(
            await matches.fetch_channel_unfinished_match_ids(self.services.db, channel_id)
        ):
            if keep_lobbies and not display.table.records:
                continue
            if display.table.capabilities.has_lobby:
                display.channel_messages.is_post_refused = True
                await self.services.tables.apply_event(display.table.id, detach_table_from_channel)
            elif display.table.capabilities.is_synchronized:  # Its tournament decides when it resumes.
                await archiving.pause_tables(self.services, [display])
