"""Request sequence numbers, which prevent a slow request from undoing the effect of a later one."""

from itertools import count

import discord
from cachetools import LRUCache

from bot.people.intermissions import IntermissionTracker

MAX_CACHE_ENTRIES = 1000


class RequestSequencer:
    def __init__(self, intermissions: IntermissionTracker) -> None:
        self.intermissions = intermissions
        self.counter = count(1)
        self.latest_taps = LRUCache[int, int](MAX_CACHE_ENTRIES)  # Keyed by ephemeral message id.
        # Maps (user id, channel id) to the sequence number of the latest Intermission toggle, and whether it was on.
        self.latest_toggles = LRUCache[tuple[int, int | None], tuple[int, bool]](MAX_CACHE_ENTRIES)


class RequestSequence:
    """One request's position in arrival order. Construct it before the first `await`."""

    def __init__(self, sequencer: RequestSequencer, interaction: discord.Interaction) -> None:
        self._sequencer, self._sequence_number = sequencer, next(sequencer.counter)
        self._user_channel_key, message = (interaction.user.id, interaction.channel_id), interaction.message
        self._message_id = message.id if message and message.flags.ephemeral else None
        if self._message_id:
            sequencer.latest_taps[self._message_id] = self._sequence_number
        # Any request ends it. The toggle handler restarts it.
        sequencer.intermissions.record_end(*self._user_channel_key)

    @property
    def is_superseded(self) -> bool:
        """Whether the same ephemeral message has had a later tap, unless a later tap began the Intermission."""
        return (
            self._sequencer.latest_taps.get(self._message_id or 0, 0) > self._sequence_number
            and not self.has_later_intermission
        )

    @property
    def has_later_intermission(self) -> bool:
        """Whether the user is in an Intermission that a later request began."""
        sequence_number, is_on = self._latest_toggle
        return is_on and sequence_number > self._sequence_number

    def set_intermission(self, is_on: bool) -> None:
        self._sequencer.latest_toggles[self._user_channel_key] = max(
            self._latest_toggle, (self._sequence_number, is_on)
        )
        if self._latest_toggle[1]:
            self._sequencer.intermissions.record_start(*self._user_channel_key)
        else:
            self._sequencer.intermissions.record_end(*self._user_channel_key)

    @property
    def _latest_toggle(self) -> tuple[int, bool]:
        return self._sequencer.latest_toggles.get(self._user_channel_key, (0, False))
