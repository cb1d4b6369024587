"""Table sounds. simcord has no voice connection, so a fake voice client receives the real Opus frames."""

import asyncio
import functools
import logging
import struct
import tomllib
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import discord
import numpy as np
import pytest
from packaging.requirements import Requirement

from bot.features.sound.clips import CARD_CLIPS, TRUMPET_CLIP, load_audio_clip
from bot.features.sound.voice_manager import CHECK_INTERVAL_SECONDS, VoiceManager
from bot.features.sound.voice_session import MAX_QUEUED_FRAMES, VoiceSession
from bot.runtime.clock import Clock
from bot.ui.custom_ids import ComponentAction, CustomId
from tests.bot import internals

SOUNDS = (TRUMPET_CLIP, *CARD_CLIPS)


class FakeVoiceClient(discord.VoiceProtocol):
    """A voice client that consumes audio frames only when a test calls `drain_sounds`."""

    def __init__(self, harness, client, channel):
        super().__init__(client, channel)
        self.harness, self.connected, self.playback = harness, False, None
        internals.set_can_encrypt(self, True)

    async def connect(self, **_):
        self.connected = True
        self.set_voice_channel(self.channel.id)

    async def disconnect(self, *, force):
        self.connected, self.playback = False, None
        self.cleanup()
        self.set_voice_channel(None)

    def set_voice_channel(self, channel_id):
        self.harness.env.backend.set_voice_state(self.channel.guild.id, self.client.user.id, channel_id)

    async def on_voice_state_update(self, data):
        if data["channel_id"]:
            self.channel = self.client.get_channel(int(data["channel_id"]))

    def is_connected(self):
        return self.connected

    def play(self, source, *, after):
        assert self.connected and not self.playback and source.is_opus()
        self.playback = source, after

    def stop(self):
        self.playback = None

    async def drain_sounds(self):
        """Consume the queued frames and return their sounds' names. Every frame must belong to a complete sound."""
        sound_names = []
        if self.playback:
            source, after = self.playback
            frames = tuple(iter(source.read, b""))
            after(None)
            await asyncio.sleep(0)
            while frames:
                [name] = [name for name in SOUNDS if frames[: len(load_audio_clip(name))] == load_audio_clip(name)]
                sound_names.append("card" if name in CARD_CLIPS else name)
                frames = frames[len(load_audio_clip(name)) :]
        return sound_names


@pytest.fixture
async def voice_channel(harness, monkeypatch):
    connect = functools.partialmethod(discord.VoiceChannel.connect, cls=functools.partial(FakeVoiceClient, harness))
    monkeypatch.setattr(discord.VoiceChannel, "connect", connect)
    internals.set_voice_packages_installed(monkeypatch)
    return harness.guild.create_voice_channel("lounge")


@pytest.fixture
async def voice(harness, ann, voice_channel):
    """The voice client of a solo table with sound enabled, where Ann is choosing her pass."""
    await harness.start_match(ann)
    await ann.actor.join_voice(voice_channel)
    return await enable_sound(ann)


async def open_more_menu(player):
    for label in "Menu", "More":
        await player.tap_button(label, player.panel)


async def tap_sound_button(player):
    if not player.panel.has_control("My settings"):
        await player.tap_button("Menu", player.panel)
    await player.tap_button("🔈", player.panel)


async def enable_sound(player):
    await tap_sound_button(player)
    assert player.panel.has_control("🔊")
    await player.tap_button("My hand", player.panel)
    return player.harness.bot.voice_clients[-1]


async def start_intermission(player):
    await player.tap_button("Intermission", player.panel)


def count_played_cards(player):
    return len(player.harness.get_table(player).board.plays)


@pytest.mark.parametrize("name", SOUNDS)
def test_a_sound_is_48_khz_stereo_opus_in_single_20_ms_frames_without_its_headers(name):
    data = (files("bot.features.sound") / f"{name}.ogg").read_bytes()
    channels, _, rate = struct.unpack_from("<BHI", data, data.index(b"OpusHead") + 9)
    assert (channels, rate) == (2, 48_000)
    twenty_ms_configs = {1, 5, 9, 13, 15, 19, 23, 27, 31}  # RFC 6716, section 3.1.
    assert {(frame[0] >> 3 in twenty_ms_configs, frame[0] & 3) for frame in load_audio_clip(name)} == {(True, 0)}
    assert not any(frame.startswith(b"Opus") for frame in load_audio_clip(name))


@pytest.mark.parametrize("name", SOUNDS)
def test_a_sound_decodes_at_a_low_level_and_starts_and_ends_without_a_click(name):
    av = pytest.importorskip("av")
    decoder = av.CodecContext.create("libopus", "r")
    decoder.sample_rate, decoder.layout = 48_000, "stereo"
    decoded = [
        audio_frame.to_ndarray()[0]
        for frame in load_audio_clip(name)
        for audio_frame in decoder.decode(av.Packet(frame))
    ]
    level = np.abs(np.concatenate(decoded) / 2**15)
    assert -20 < 20 * np.log10(level.max()) < -12
    assert max(*level[:96], *level[-96:]) < 0.001


async def test_discord_pys_own_player_sends_the_frames_unchanged_and_needs_no_encoder(monkeypatch):
    secret = pytest.importorskip("nacl.secret")
    pytest.importorskip("davey")
    loop, packets, done = asyncio.get_running_loop(), [], asyncio.Event()
    expected = [*load_audio_clip(TRUMPET_CLIP), *[internals.OPUS_SILENCE] * 5]

    def record_packet(packet):
        packets.append(bytes(packet))
        if len(packets) == len(expected):
            loop.call_soon_threadsafe(done.set)

    client = internals.create_voice_client(monkeypatch, record_packet)

    VoiceSession(SimpleNamespace(panels={}), client, Clock()).play_trumpet()
    player = internals.get_player_thread(client)
    await asyncio.wait_for(done.wait(), 30)
    await asyncio.to_thread(player.join)

    box = secret.Aead(bytes(32))
    assert [box.decrypt(packet[12:-4], packet[:12], packet[-4:] + bytes(20)) for packet in packets] == expected
    assert client.encoder is discord.utils.MISSING


async def test_a_table_starts_silent(harness, ann, voice_channel):
    await ann.actor.join_voice(voice_channel)
    await harness.start_match(ann)
    await ann.pass_three_cards()
    assert harness.bot.voice_clients == []


async def test_each_card_plays_a_sound_and_the_trumpet_opens_each_hand(harness, ann, voice_channel, voice):
    assert voice.channel.id == voice_channel.id
    assert await voice.drain_sounds() == [TRUMPET_CLIP]
    await ann.pass_three_cards()
    await ann.make_move()
    assert await voice.drain_sounds() == ["card"] * min(count_played_cards(ann), 4)
    await harness.play_hand(ann, every_tap=True)
    assert set(await voice.drain_sounds()) == {"card"}
    await ann.tap_button("Next hand")
    assert await voice.drain_sounds() == [TRUMPET_CLIP]


async def test_sound_beyond_the_queue_limit_is_dropped_and_never_blocks_the_game(harness, ann, voice):
    await voice.drain_sounds()
    await harness.play_hand(ann, every_tap=True)
    assert count_played_cards(ann) == 52
    assert len(await voice.drain_sounds()) == MAX_QUEUED_FRAMES // len(load_audio_clip(CARD_CLIPS[0])) + 1


async def test_undo_makes_no_sound(ann, voice):
    await ann.pass_three_cards()
    await ann.make_move()
    await voice.drain_sounds()
    played_count = count_played_cards(ann)
    await ann.tap_button("Undo")
    assert count_played_cards(ann) < played_count
    assert await voice.drain_sounds() == []


async def test_a_frame_queued_just_as_playback_ends_is_still_played(ann, voice):
    await voice.drain_sounds()
    await ann.pass_three_cards()
    await ann.make_move()
    source, after = voice.playback
    assert list(iter(source.read, b""))
    await ann.make_move()
    after(None)
    await asyncio.sleep(0)
    assert "card" in await voice.drain_sounds()


async def test_a_broken_voice_client_does_not_break_the_game(ann, voice, caplog):
    await voice.drain_sounds()
    voice.play = Mock(side_effect=discord.ClientException("Not connected to voice."))
    await ann.pass_three_cards()
    await ann.make_move()
    assert len(ann.panel.card_buttons) == 12
    assert "couldn't be played" in caplog.text
    await ann.make_move()
    caplog.clear()
    del voice.play
    await ann.make_move()
    assert "card" in await voice.drain_sounds()


async def test_no_sound_is_queued_while_disconnected(ann, voice):
    await voice.drain_sounds()
    voice.connected = False
    await ann.pass_three_cards()
    await ann.make_move()
    voice.connected = True
    assert await voice.drain_sounds() == []


async def test_disabling_sound_leaves_the_channel(harness, ann, voice):
    await ann.tap_button("Menu")
    await ann.tap_button("🔊")
    assert harness.bot.voice_clients == []
    assert ann.panel.has_control("🔈")


async def test_a_second_tap_on_the_same_button_changes_nothing(harness, ann, voice):
    await ann.tap_custom_id(CustomId(ComponentAction.SOUND, harness.get_table(ann).id, 0, "on"), ann.panel)
    assert harness.bot.voice_clients == [voice]
    assert await voice.drain_sounds() == [TRUMPET_CLIP]


async def test_the_bot_leaves_when_the_last_person_does_whatever_bots_remain(harness, ann, ben, voice_channel, voice):
    other_bot = harness.guild.add_member(harness.env.create_user("jukebox", bot=True))
    await other_bot.join_voice(voice_channel)
    await ben.actor.join_voice(voice_channel)
    await open_more_menu(ann)
    await ann.actor.leave_voice()
    assert ann.panel.has_control("🔊")
    await ben.actor.leave_voice()
    assert harness.bot.voice_clients == []
    assert ann.panel.has_control("🔈")


async def test_the_bot_leaves_when_the_match_ends_after_the_last_card_sounds(harness, ann, voice_channel):
    await harness.start_match(ann, hands=1)
    await ann.actor.join_voice(voice_channel)
    voice = await enable_sound(ann)
    await harness.play_match(ann, every_tap=True)
    assert voice.connected
    await harness.advance_time(CHECK_INTERVAL_SECONDS + 1)
    assert harness.bot.voice_clients == []


@pytest.mark.parametrize("to_an_empty_channel", [False, True])
async def test_sound_is_disabled_if_a_moderator_moves_or_disconnects_the_bot(harness, ann, voice, to_an_empty_channel):
    await open_more_menu(ann)
    voice.set_voice_channel(harness.guild.create_voice_channel("attic").id if to_an_empty_channel else None)
    await harness.env.settle()
    assert harness.bot.voice_clients == []
    assert ann.panel.has_control("🔈")


async def test_a_connection_that_is_lost_without_an_event_releases_the_voice_session(harness, ann, voice):
    await open_more_menu(ann)
    voice.cleanup()
    await harness.advance_time(CHECK_INTERVAL_SECONDS + 1)
    assert ann.panel.has_control("🔈")


async def test_the_bot_leaves_at_shutdown_and_restarts_with_sound_disabled(harness, ann, voice):
    await harness.restart_bot()
    assert not voice.connected
    await open_more_menu(ann)
    assert ann.panel.has_control("🔈")


async def test_a_second_table_is_refused_while_the_voice_session_is_busy_and_plays_no_sound(
    harness, ann, ben, voice_channel, voice
):
    await voice.drain_sounds()
    await harness.start_match(ben)
    await ben.actor.join_voice(voice_channel)
    await tap_sound_button(ben)
    assert "busy at another table" in ben.last_private_text
    await ben.tap_custom_id(CustomId(ComponentAction.SOUND, harness.get_table(ben).id, 0, "off"), ben.panel)
    await ben.tap_button("My hand", ben.panel)
    await ben.pass_three_cards()
    await ben.make_move()
    assert voice.connected and await voice.drain_sounds() == []

    await ann.tap_button("Menu", ann.panel)
    await ann.tap_button("🔊")
    assert await enable_sound(ben) is not voice


async def test_each_server_has_its_own_voice_session(harness, voice):
    guild = harness.env.create_guild()
    dev = harness.create_player("Dev", guild=guild, channel=guild.create_text_channel("cards"))
    await harness.env.settle()
    await harness.start_match(dev)
    await dev.actor.join_voice(guild.create_voice_channel("den"))
    await enable_sound(dev)
    assert len(harness.bot.voice_clients) == 2


async def test_a_spectator_cannot_toggle_sound(harness, ann, ben, cleo, voice_channel):
    await harness.start_match(ann, ben)
    for player in ann, cleo:
        await player.actor.join_voice(voice_channel)
    voice = await enable_sound(ann)
    await cleo.tap_custom_id(
        CustomId(ComponentAction.SOUND, harness.get_table(ann).id, 0, "off"), harness.get_public_messages()[0]
    )
    assert "Only the people at this table" in cleo.last_private_text
    assert voice.connected


async def test_an_intermission_stops_the_trumpet_and_the_bot_stays_to_avoid_the_leave_chime(ann, voice):
    source, _ = voice.playback
    assert source.read() == load_audio_clip(TRUMPET_CLIP)[0]
    await start_intermission(ann)
    assert await voice.drain_sounds() == []
    assert voice.connected
    await ann.tap_button("Open", ann.panel)
    await ann.pass_three_cards()
    await ann.make_move()
    assert "card" in await voice.drain_sounds()


@pytest.mark.parametrize("ben_can_hear", [True, False])
async def test_an_intermission_silences_the_table_only_if_that_person_can_hear_it(
    harness, ann, ben, voice_channel, ben_can_hear
):
    await harness.start_match(ann, ben, clock=30)
    for player in (ann, ben) if ben_can_hear else (ann,):
        await player.actor.join_voice(voice_channel)
    voice = await enable_sound(ann)
    await start_intermission(ben)
    await voice.drain_sounds()
    await ann.pass_three_cards()
    await harness.advance_time(61)
    await harness.play_until(ann, condition=lambda: count_played_cards(ann) > 0)
    assert bool(await voice.drain_sounds()) != ben_can_hear


async def test_leaving_the_voice_channel_is_deferred_until_an_intermission_ends(
    harness, ann, voice_channel, used_intermission
):
    await harness.start_match(ann, hands=1)
    await ann.actor.join_voice(voice_channel)
    voice = await enable_sound(ann)
    await harness.play_match(ann)
    await start_intermission(ann)
    await harness.advance_time(3 * CHECK_INTERVAL_SECONDS)
    assert voice.connected
    await ann.tap_button("Open", ann.panel)
    await harness.advance_time(CHECK_INTERVAL_SECONDS + 1)
    assert not voice.connected


async def trigger_sound_refusal(harness, player):
    await harness.start_match(player)
    await tap_sound_button(player)
    assert harness.bot.voice_clients == []
    assert player.panel.has_control("🔈")
    return player.last_private_text


async def test_outside_a_voice_channel_the_button_says_to_join_one(harness, ann, voice_channel):
    assert "Join a voice channel" in await trigger_sound_refusal(harness, ann)


@pytest.mark.parametrize("package", ["nacl", "davey"])
async def test_without_the_voice_libraries_the_button_is_hidden_and_a_stale_one_names_the_extra(
    harness, ann, voice_channel, monkeypatch, package
):
    await harness.start_match(ann)
    await open_more_menu(ann)
    internals.set_voice_packages_installed(monkeypatch, missing=package)
    await ann.tap_button("🔈", ann.panel)
    assert "`voice` extra" in ann.last_private_text and not harness.bot.voice_clients
    await ann.tap_button("My hand", ann.panel)
    await open_more_menu(ann)
    assert ann.panel.has_control("Learn") and not ann.panel.has_control("🔈")


@pytest.mark.parametrize("permission", ["View Channel", "Connect", "Speak"])
async def test_a_missing_permission_is_named(harness, ann, voice_channel, permission):
    await ann.actor.join_voice(voice_channel)
    channel = harness.bot.get_channel(voice_channel.id)
    await channel.set_permissions(channel.guild.me, **{permission.lower().replace(" ", "_"): False})
    assert f"the {permission} permission" in await trigger_sound_refusal(harness, ann)


async def test_a_stage_is_refused(harness, ann, voice_channel):
    await ann.actor.join_voice(harness.guild.create_stage_channel("stage"))
    assert "ordinary voice channel" in await trigger_sound_refusal(harness, ann)


async def test_a_full_channel_is_refused(harness, ann, voice_channel):
    full_channel = harness.guild.create_voice_channel("booth", user_limit=1)
    await ann.actor.join_voice(full_channel)
    channel = harness.bot.get_channel(full_channel.id)
    await channel.set_permissions(channel.guild.me, move_members=False)
    assert "is full" in await trigger_sound_refusal(harness, ann)


async def test_a_failed_connection_is_explained_and_can_be_retried(harness, ann, voice_channel, monkeypatch, caplog):
    await ann.actor.join_voice(voice_channel)
    with monkeypatch.context() as patch:
        patch.setattr(FakeVoiceClient, "connect", AsyncMock(side_effect=TimeoutError))
        assert "couldn't connect" in await trigger_sound_refusal(harness, ann)
    assert logging.WARNING in [record.levelno for record in caplog.records]
    assert (await enable_sound(ann)).connected


def get_voice_session(harness):
    [voice_manager] = (
        listener for listener in harness.bot.services.tables.listeners if isinstance(listener, VoiceManager)
    )
    return voice_manager._sessions[harness.guild.id]


async def test_a_sound_waits_until_the_connection_can_encrypt(harness, ann, voice):
    await voice.drain_sounds()
    internals.set_can_encrypt(voice, False)
    get_voice_session(harness).play_trumpet()
    await harness.advance_time(2)
    assert await voice.drain_sounds() == []
    internals.set_can_encrypt(voice, True)
    await harness.advance_time(0.2)
    assert await voice.drain_sounds() == [TRUMPET_CLIP]


async def test_a_connection_that_never_encrypts_drops_its_sounds_and_logs_the_cause(harness, ann, voice, caplog):
    await voice.drain_sounds()
    internals.set_can_encrypt(voice, False)
    get_voice_session(harness).play_trumpet()
    await harness.advance_time(11)
    internals.set_can_encrypt(voice, True)
    await harness.advance_time(1)
    assert await voice.drain_sounds() == []
    assert caplog.text.count("can't encrypt") == 1


def test_the_voice_extra_installs_only_a_davey_that_discord_py_can_encrypt_with():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    [davey] = [
        requirement
        for requirement in map(Requirement, project["optional-dependencies"]["voice"])
        if requirement.name == "davey"
    ]
    assert list(davey.specifier.filter(["0.1.7", "0.2.0", "0.2.1"])) == ["0.1.7"]
