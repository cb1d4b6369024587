"""The retry policy for every message, applied after discord.py's own retries have failed."""

from collections.abc import Callable

from bot.delivery.errors import DeliveryErrorKind
from bot.runtime.clock import Clock, ResettableTimer

RETRYABLE_ERROR_KINDS = (DeliveryErrorKind.TRANSIENT, DeliveryErrorKind.MESSAGE_LOST)
# The delay after each consecutive retryable failure. They total about 15 minutes, the lifetime of a token.
RETRY_DELAYS_SECONDS = (0.25, 1, 2, 2, 4, 4, 8, 8, 16, 16, *[30] * 28)
# Any other error lasts until someone fixes its cause, and Discord bans a bot with too many rejected requests.
REFUSAL_DELAY_SECONDS = 15 * 60


class RetryTimer:
    """Calls `retry` after a failure. The owner sets `failure_count` to 0 after a success."""

    def __init__(self, clock: Clock, retry: Callable[[], object]) -> None:
        self._clock, self._timer = clock, ResettableTimer(clock, retry)
        self.failure_count = 0
        self.was_refused = False

    @property
    def is_pending(self) -> bool:
        return self._timer.is_set

    def schedule_retry(self, error_kind: DeliveryErrorKind) -> None:
        """Replace any pending retry.

        Once `RETRY_DELAYS_SECONDS` is exhausted, a retryable `error_kind` schedules none.
        """
        self.was_refused = error_kind not in RETRYABLE_ERROR_KINDS
        if self.was_refused:
            self._timer.set_deadline(self._clock.now() + REFUSAL_DELAY_SECONDS)
        elif self.failure_count < len(RETRY_DELAYS_SECONDS):
            self._timer.set_deadline(self._clock.now() + RETRY_DELAYS_SECONDS[self.failure_count])
            self.failure_count += 1

    def cancel(self) -> None:
        self._timer.set_deadline(None)


def should_abandon_post(error_kind: DeliveryErrorKind, is_overdue: bool) -> bool:
    """Return whether to drop a due post: its channel is deleted, or it `is_overdue` and the error is not retryable."""
    return error_kind == DeliveryErrorKind.CHANNEL_GONE or (is_overdue and error_kind not in RETRYABLE_ERROR_KINDS)
