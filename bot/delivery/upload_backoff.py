"""Suspends one message's image uploads after Discord rejects one."""

from bot.runtime.clock import Clock

BACKOFF_SECONDS = 60  # Discord bans a bot with too many rejected requests, so not every frame retries.


class UploadBackoff:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._rejected_at: float | None = None
        self.is_attachment_omitted = False  # Whether the message now has text in place of its image.

    @property
    def is_active(self) -> bool:
        return self._rejected_at is not None and self._clock.monotonic() < self._rejected_at + BACKOFF_SECONDS

    def record_rejection(self) -> None:
        self._rejected_at = self._clock.monotonic()
