"""When the outbox retries a post, and when a due post is abandoned."""

from itertools import pairwise

import pytest

from bot.delivery.errors import DeliveryError, DeliveryErrorKind
from bot.delivery.retry import REFUSAL_DELAY_SECONDS, RETRY_DELAYS_SECONDS
from tests.bot.test_faults import PANEL_EDIT_ROUTE, inject_error
from tests.bot.tournaments.helpers import DAY, HOUR, create_tournament, get_result_posts, play_all_deals


async def record_attempts(harness, error_kind, duration_seconds):
    """Queue a job that always fails with `error_kind`, and return the intervals between its attempts."""
    attempt_times = []

    async def raise_delivery_error():
        attempt_times.append(harness.clock.now())
        raise DeliveryError(error_kind)

    harness.bot.services.outbox.enqueue_job("key", harness.channel.id, raise_delivery_error)
    await harness.env.settle()
    await harness.advance_time(duration_seconds)
    return [later - earlier for earlier, later in pairwise(attempt_times)]


async def test_a_transient_failure_is_retried_with_backoff_a_limited_number_of_times(harness):
    intervals = await record_attempts(harness, DeliveryErrorKind.TRANSIENT, 20 * 60)
    assert len(intervals) == len(RETRY_DELAYS_SECONDS)
    assert intervals[0] < 2 and intervals[-1] == pytest.approx(30, abs=1)


async def test_a_refusal_is_retried_only_after_the_refusal_delay(harness):
    intervals = await record_attempts(harness, DeliveryErrorKind.FORBIDDEN, 20 * 60)
    assert intervals == [pytest.approx(REFUSAL_DELAY_SECONDS, abs=1)]


@pytest.mark.parametrize(("status", "code", "result_count"), [(503, 0, 1), (403, 50001, 0)])
async def test_an_overdue_result_is_abandoned_only_if_it_is_refused(harness, ann, status, code, result_count):
    await create_tournament(harness, ann, closes="1h")
    await play_all_deals(harness, ann)
    harness.env.inject_error("POST", "/channels/*/messages", status=403, code=50001)
    await harness.skip_time(HOUR)
    await harness.advance_time(10)
    harness.env.inject_error("POST", "/channels/*/messages", status=status, code=code)
    await harness.skip_time(2 * DAY)
    await harness.advance_time(125)
    assert len(get_result_posts(harness)) == result_count
    assert await harness.db.fetch_all("SELECT wound_up FROM tournaments") == [(1,)]


async def test_a_tap_resets_a_panels_retry_count(harness, ann):
    await harness.start_match(ann)
    first_card, second_card = ann.panel.playable_cards[:2]
    inject_error(harness, PANEL_EDIT_ROUTE, 0, times=9)
    await ann.tap_button(first_card)
    await harness.advance_time(25)  # Eight attempts have failed, so the next failure would delay its retry by 16 s.
    await ann.tap_button(second_card)
    assert ann.panel.raised_cards == []
    await harness.advance_time(2)
    assert ann.panel.raised_cards == [first_card, second_card]
