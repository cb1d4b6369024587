"""Fixtures: a fake Discord server, and a real discord.py client whose responses each test sends itself."""

import asyncio
import time
from contextlib import AsyncExitStack
from typing import Literal

import discord
import pytest
from discord import app_commands

from tests.bot import internals
from tools.faults import FaultInjectingDiscord


class OffsetClock:
    offset_seconds = 0

    def __call__(self):
        return time.time() + self.offset_seconds


class MinimalBot(discord.AutoShardedClient):
    def __init__(self):
        intents = discord.Intents(guilds=True, guild_messages=True, voice_states=True)
        super().__init__(intents=intents, guild_ready_timeout=0.01)
        self.tree = app_commands.CommandTree(self)
        self.received_interactions = asyncio.Queue()

        @self.tree.command(description="Play")
        async def play(
            interaction,
            level: Literal["easy", "expert"] | None = None,
            hands: app_commands.Range[int, 1, 8] | None = None,
            jack: bool | None = None,
            friend: discord.Member | None = None,
            room: discord.TextChannel | None = None,
        ):
            pass

        @self.tree.command(description="End a table")
        @app_commands.guild_only
        async def end(interaction, table: int):
            pass

    async def setup_hook(self):
        await self.tree.sync()

    async def before_identify_hook(self, shard_id, *, initial=False):
        pass

    async def on_interaction(self, interaction):
        self.received_interactions.put_nowait(interaction)

    async def receive_interaction(self, action):
        """Start `action`, a person's coroutine. Return the interaction that the bot receives, and `action`'s task."""
        task = asyncio.ensure_future(action)
        return await asyncio.wait_for(self.received_interactions.get(), 5), task

    async def reply_to(self, action, *args, **kwargs):
        """Start `action` and respond with a message. Return the bot's interaction and the fake server's message."""
        interaction, task = await self.receive_interaction(action)
        await interaction.response.send_message(*args, **kwargs)
        return interaction, (await task).message

    def expect_event(self, event):
        return asyncio.ensure_future(self.wait_for(event, timeout=5))


@pytest.fixture
def clock():
    return OffsetClock()


@pytest.fixture
def options():
    return {"rate_limits": False}


@pytest.fixture
async def fake_discord(clock, options, monkeypatch):
    async with FaultInjectingDiscord(now=clock, **options) as fake_discord:
        internals.redirect_to_fake_discord(monkeypatch, fake_discord)
        yield fake_discord


@pytest.fixture
async def client(fake_discord):
    async with AsyncExitStack() as stack:
        client = await stack.enter_async_context(MinimalBot())
        await client.login(fake_discord.token)
        stack.callback(asyncio.create_task(client.connect()).cancel)
        await asyncio.wait_for(client.wait_until_ready(), 5)
        yield client


@pytest.fixture
def ann(fake_discord):
    return fake_discord.add_person("Ann", avatar="fox", moderator=True)


@pytest.fixture
def bob(fake_discord):
    return fake_discord.add_person("Bob")


@pytest.fixture
def channel(fake_discord):
    return fake_discord.channel


@pytest.fixture
def bot_channel(client, channel):
    """The discord.py client's object for `channel`."""
    return client.get_channel(channel.id)


@pytest.fixture
def build_view():
    def build_stopped_view(*items):
        stopped_view = discord.ui.View()
        for item in items:
            stopped_view.add_item(
                discord.ui.Button(label=item, custom_id=f"id:{item}") if isinstance(item, str) else item
            )
        stopped_view.stop()
        return stopped_view

    return build_stopped_view
