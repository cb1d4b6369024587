"""Each adapter function, against the installed discord.py. A failure means that the library has moved a name."""

import asyncio
from importlib.resources import files
from importlib.util import find_spec
from unittest.mock import Mock

import discord
import pytest
from discord import app_commands

from bot.delivery import discord_internals
from bot.fake_discord.cdn import load_avatars
from tests.bot import internals


@pytest.fixture
async def client(fake_discord, monkeypatch):
    internals.restore_urls_after_test(monkeypatch)
    discord_internals.set_api_url(fake_discord.api_url)
    # Checked before any request, since a moved name would leave Discord's own host in use.
    assert discord.http.Route("GET", "/gateway").url == f"{fake_discord.api_url}/gateway"
    async with discord.Client(intents=discord.Intents(guilds=True), guild_ready_timeout=0.01) as client:
        await client.login(fake_discord.token)
        await discord_internals.update_default_gateway(client)
        assert internals.get_default_gateway_url() == fake_discord.gateway_url
        connection = asyncio.create_task(client.connect())
        await client.wait_until_ready()
        yield client
        await client.close()
        await connection


async def test_an_avatar_is_downloaded_by_its_path_from_the_configured_url(fake_discord, client):
    assert discord_internals.get_api_url() == fake_discord.api_url
    assert client.user.avatar.url.startswith(fake_discord.api_url)
    path = discord_internals.get_cdn_asset_path(client.user.avatar)
    assert path.startswith("/avatars/")
    assert await discord_internals.download_cdn_asset(client, path) == load_avatars()["heart"]


async def test_the_tasks_of_event_handlers_and_commands_are_found(fake_discord, client):
    tree, found = app_commands.CommandTree(client), asyncio.Queue()

    def record_task():
        found.put_nowait(asyncio.current_task() in discord_internals.get_event_handler_tasks())

    @tree.command(description="Test")
    async def probe(interaction: discord.Interaction):
        record_task()
        await interaction.response.defer()

    async def on_custom_event(argument):
        record_task()

    client.on_custom_event = on_custom_event
    await tree.sync()
    await fake_discord.add_person("Ann").run_command(fake_discord.channel, "probe")
    discord_internals.dispatch_client_event(client, "custom_event", 1)
    async with asyncio.timeout(30):
        assert [await found.get(), await found.get()] == [True, True]
    assert asyncio.current_task() not in discord_internals.get_event_handler_tasks()


async def test_syncing_commands_keeps_the_entry_point(fake_discord, client):
    tree = app_commands.CommandTree(client)

    @tree.command(description="Test")
    async def probe(interaction: discord.Interaction): ...

    fake_discord.commands.enable_activities()
    await discord_internals.sync_commands_with_entry_point(tree)
    assert set(fake_discord.commands.get_registered_commands()) == {"probe", "launch"}


async def test_a_user_select_is_resolved_without_a_stored_view(fake_discord, client):
    ann, ben, selections = fake_discord.add_person("Ann"), fake_discord.add_person("Ben"), []

    async def on_interaction(interaction):
        selections.extend(discord_internals.get_selected_users(interaction))
        await interaction.response.defer()

    client.on_interaction = on_interaction
    view = discord.ui.View().add_item(discord.ui.UserSelect(custom_id="users"))
    view.stop()
    message = await client.get_channel(fake_discord.channel.id).send(view=view)
    await ann.select_options(fake_discord.channel.messages[message.id], "users", ben)
    assert [(type(user), user.id) for user in selections] == [(discord.Member, ben.id)]


async def test_a_thread_is_archived_and_unarchived_by_its_id(fake_discord, client):
    thread = await client.get_channel(fake_discord.channel.id).create_thread(name="Test")
    for archived in True, False:
        await discord_internals.set_thread_archived(client, thread.id, archived)
        assert fake_discord.channels[thread.id].archived is archived


def test_voice_is_installed_if_both_of_its_packages_are():
    assert discord_internals.has_voice_dependencies() is bool(find_spec("nacl") and find_spec("davey"))


@pytest.mark.parametrize(("version", "is_ready", "expected"), [(0, False, True), (1, False, False), (1, True, True)])
async def test_voice_is_audible_unless_the_key_exchange_is_pending(monkeypatch, version, is_ready, expected):
    internals.set_voice_packages_installed(monkeypatch)
    monkeypatch.setattr(discord.voice_state, "SocketReader", Mock())  # It would start a thread.
    voice = discord.VoiceClient(Mock(), Mock())
    assert {"dave_protocol_version", "dave_session"} <= vars(voice._connection).keys()
    voice._connection.dave_protocol_version, voice._connection.dave_session = version, Mock(ready=is_ready)
    assert discord_internals.is_voice_encryption_ready(voice) is expected


def test_an_ogg_file_is_split_into_packets():
    with (files("bot.features.sound") / "trumpet.ogg").open("rb") as file:
        header, tags, *frames = discord_internals.read_ogg_packets(file)
    assert (header[:8], tags[:8]) == (b"OpusHead", b"OpusTags")
    assert frames
