"""Counts the messages posted after a given message in a channel. Their content is never read."""

from collections import deque

from cachetools import LRUCache

SCROLLED_OUT_THRESHOLD = 5
MAX_TRACKED_CHANNELS = 5000


class MessageScrollTracker:
    def __init__(self) -> None:
        self._recent_message_ids: LRUCache[int, deque[int]] = LRUCache(MAX_TRACKED_CHANNELS)

    def record_message(self, channel_id: int, message_id: int) -> None:
        # Keep more ids than the threshold, since some messages may be deleted.
        self._recent_message_ids.setdefault(channel_id, deque(maxlen=2 * SCROLLED_OUT_THRESHOLD)).append(message_id)

    def record_missed_messages(self, channel_id: int, last_message_id: int) -> None:
        """Treat every message before `last_message_id` as scrolled out, since none was counted during the downtime."""
        for _ in range(SCROLLED_OUT_THRESHOLD):
            self.record_message(channel_id, last_message_id)

    def record_deletion(self, channel_id: int, message_id: int) -> None:
        if message_id in self._recent_message_ids.get(channel_id, ()):
            self._recent_message_ids[channel_id].remove(message_id)

    def is_scrolled_out(self, channel_id: int, message_id: int) -> bool:
        """Return whether at least `SCROLLED_OUT_THRESHOLD` messages follow `message_id`. Ids increase with time."""
        return (
            sum(other_id > message_id for other_id in self._recent_message_ids.get(channel_id, ()))
            >= SCROLLED_OUT_THRESHOLD
        )
