"""The tests' uses of private or undocumented names in simcord, discord.py, aiosqlite and asyncio.

`patch_slow_operations` and the next two functions speed up a bot on simcord, by removing thread switches and deep
copies. Every job still runs, and other tasks still run while one is awaited. The tests in `tests/data`, and those on
the fake Discord server, use real threads and a real fsync.
"""

import asyncio
import pickle
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import aiosqlite
import discord
import pytest
from discord.gateway import DiscordWebSocket
from discord.http import Route
from simcord import actors, results
from simcord.backend import serializers
from yarl import URL

from bot.delivery import discord_internals

OPUS_SILENCE = discord.player.OPUS_SILENCE
MAX_LOOP_ITERATIONS = 1000  # Beyond this limit, simcord itself handles a task that never blocks.


@contextmanager
def patch_slow_operations():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(aiosqlite, "connect", partial(aiosqlite.connect, check_same_thread=False))
        patch.setattr(aiosqlite.Connection, "_execute", _execute_inline)
        patch.setattr("data.database.DURABLE_SYNCHRONOUS", "NORMAL")
        patch.setattr("data.files.sync_to_disk", lambda *arguments: None)
        for module in "components", "results", "backend.serializers":
            patch.setattr(f"simcord.{module}.deepcopy", _copy_payload)
        for module in "gateway", "http.router":
            patch.setattr(f"simcord.{module}.copy", SimpleNamespace(deepcopy=_copy_payload))
        yield


def run_executor_jobs_inline():
    """Run executor jobs on the event loop's thread. Call after each bot start: simcord undoes it when a bot stops."""
    asyncio.get_running_loop().run_in_executor = lambda executor, job, *args: _schedule_job(partial(job, *args))


def shorten_settle_wait(env):
    """Patch `env.settle` to drain ready callbacks first, instead of scanning all tasks and idling for 50 ms."""
    settle, loop = env._settle_internal, asyncio.get_running_loop()

    async def drain_and_settle(**options):
        for _ in range(MAX_LOOP_ITERATIONS):
            if not loop._ready:
                break
            await asyncio.sleep(0)
        # A busy machine can exceed simcord's five-second startup timeout.
        await settle(**{**options, "idle": 0.001, "timeout": env.settle_timeout})

    env._settle_internal = drain_and_settle


def enter_bot_scope(env):
    """Return a context manager. `env.settle` waits for the tasks that are created within it."""
    return env._bot_scope()


def get_webhook_adapter(env):
    """Return the object whose `request` method sends every interaction response."""
    return env._webhook_adapter


async def send_component_interaction(actor, stored_message, data):
    """Unlike `actor.click`, this accepts a `custom_id` that is not on the message."""
    return await actors._component_interaction(actor, stored_message, data)


def to_discord_message(env, stored_message):
    return results.to_discord_message(env, stored_message)


def serialize_guild(env, guild_id):
    return serializers.guild_create_payload(env.backend, env.backend.guilds[guild_id])


def restore_urls_after_test(monkeypatch):
    for owner, name in (Route, "BASE"), (discord.Asset, "BASE"), (DiscordWebSocket, "DEFAULT_GATEWAY"):
        monkeypatch.setattr(owner, name, getattr(owner, name))


def redirect_to_fake_discord(monkeypatch, fake_discord):
    restore_urls_after_test(monkeypatch)
    discord_internals.set_api_url(fake_discord.api_url)
    DiscordWebSocket.DEFAULT_GATEWAY = URL(fake_discord.gateway_url)


def get_default_gateway_url():
    return str(DiscordWebSocket.DEFAULT_GATEWAY)


async def log_in_without_setup(client, token):
    await client.http.static_login(token)


def set_voice_packages_installed(monkeypatch, missing=None):
    for package, module, flag in ("nacl", discord.voice_client, "has_nacl"), ("davey", discord.voice_state, "has_dave"):
        monkeypatch.setattr(module, flag, package != missing)


def set_can_encrypt(fake_voice, can_encrypt):
    fake_voice._connection = SimpleNamespace(dave_protocol_version=1, can_encrypt=can_encrypt)


def create_voice_client(monkeypatch, send_packet):
    """Return a real VoiceClient that encrypts with an all-zero key, and calls `send_packet` without delay."""
    connection = Mock(send_packet=send_packet, dave_session=None, ssrc=1, secret_key=[0] * 32, ws=AsyncMock())
    connection.mode = "aead_xchacha20_poly1305_rtpsize"
    monkeypatch.setattr(discord.VoiceClient, "create_connection_state", lambda self: connection)
    monkeypatch.setattr(discord.player.AudioPlayer, "DELAY", 0)
    return discord.VoiceClient(Mock(loop=asyncio.get_running_loop()), Mock(voice_states={}, members=[]))


def get_player_thread(voice):
    return voice._player


async def _execute_inline(connection, job, *arguments, **options):
    if not (connection._running and connection._connection):
        raise ValueError("Connection closed")
    return await _schedule_job(partial(job, *arguments, **options))


def _schedule_job(job):
    """Return a future for `job`, which runs in a later loop iteration. As with a thread, cancelling doesn't stop it."""
    loop = asyncio.get_running_loop()
    future = loop.create_future()

    def run_job():
        try:
            resolve_future = partial(future.set_result, job())
        except Exception as error:
            resolve_future = partial(future.set_exception, error)
        if not future.cancelled():
            resolve_future()

    loop.call_soon(run_job)
    return future


def _copy_payload(payload):
    return pickle.loads(pickle.dumps(payload))
