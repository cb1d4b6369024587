"""One table's voice connection and its queue of audio frames."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable

import discord

from bot.delivery import discord_internals
from bot.displays.table_display import TableDisplay
from bot.features.sound.clips import CARD_CLIPS, TRUMPET_CLIP, load_audio_clip
from bot.runtime.clock import Clock, ResettableTimer

log = logging.getLogger(__name__)
MAX_QUEUED_FRAMES = 30  # A card sound is dropped if more frames than this are queued ahead of it.
ENCRYPTION_POLL_SECONDS, ENCRYPTION_TIMEOUT_SECONDS = 0.1, 10


class QueuedAudioSource(discord.AudioSource):
    """A frame queue that the event loop fills and discord.py's audio thread reads every 20 ms."""

    def __init__(self, is_muted: Callable[[], bool]) -> None:
        self.frames: deque[bytes] = deque()
        self._is_muted = is_muted

    def is_opus(self) -> bool:
        return True

    def read(self) -> bytes:
        if self._is_muted():
            self.frames.clear()
        return self.frames.popleft() if self.frames else b""


class VoiceSession:
    def __init__(self, display: TableDisplay, voice: discord.VoiceClient, clock: Clock) -> None:
        self.display, self.voice, self._clock = display, voice, clock
        self._poll_timer = ResettableTimer(clock, self._start_playback)
        self._waiting_since: float | None = None
        self.listener_ids: frozenset[int] = frozenset()  # Discord ids of the non-bot users in the voice channel.
        self._source = QueuedAudioSource(self.is_muted)
        self._is_playing = False
        self._cards_played = 0
        self.update_listeners()

    def update_listeners(self) -> None:
        channel = self.voice.channel
        self.listener_ids = frozenset(channel.voice_states) - {member.id for member in channel.members if member.bot}

    def is_muted(self) -> bool:
        """Return whether any listener is in an Intermission.

        The audio thread also calls this, so it iterates over a copy of the panels.
        """
        display = self.display
        return any(
            panel.location.is_intermission and display.people[person].discord_id in self.listener_ids
            for person, panel in display.panels.copy().items()
        )

    def play_trumpet(self) -> None:
        # A trumpet may queue behind cards, but not a trumpet.
        self._enqueue_audio_clip(TRUMPET_CLIP, 2 * MAX_QUEUED_FRAMES)

    def play_card_sound(self) -> None:
        self._cards_played += 1
        self._enqueue_audio_clip(CARD_CLIPS[self._cards_played % len(CARD_CLIPS)], MAX_QUEUED_FRAMES)

    def _enqueue_audio_clip(self, name: str, max_queued_frames: int) -> None:
        if not self.voice.is_connected() or self.is_muted():
            return
        if len(self._source.frames) <= max_queued_frames:
            self._source.frames.extend(load_audio_clip(name))
        self._start_playback()

    def _start_playback(self) -> None:
        if not self.voice.is_connected():
            self._source.frames.clear()
        if self._is_playing or not self._source.frames:
            self._waiting_since = None
        elif not discord_internals.is_voice_encryption_ready(self.voice):
            self._wait_for_encryption()
        else:
            loop = asyncio.get_running_loop()
            self.voice.play(
                self._source, after=lambda error: loop.call_soon_threadsafe(self._on_playback_finished, error)
            )
            self._is_playing, self._waiting_since = True, None

    def _wait_for_encryption(self) -> None:
        if self._waiting_since is None:
            self._waiting_since = self._clock.monotonic()
        if self._clock.monotonic() < self._waiting_since + ENCRYPTION_TIMEOUT_SECONDS:
            self._poll_timer.set_deadline(self._clock.now() + ENCRYPTION_POLL_SECONDS)
            return
        log.warning("A voice link can't encrypt, so it is silent. Install the `voice` extra again: it needs davey 0.1.")
        self._source.frames.clear()
        self._waiting_since = None

    def _on_playback_finished(self, error: Exception | None) -> None:
        self._is_playing = False
        self.voice.stop()  # discord.py still reports playing after it abandons a dropped connection.
        if error:
            log.warning("A sound couldn't be played: %r", error)
            self._source.frames.clear()
        self._start_playback()  # Frames may have been queued just as playback stopped.
