"""A system clock change neither stalls nor duplicates the bot's messages."""

import pytest

from bot.delivery.channel_queue import ChannelJobPriority

HOUR_SECONDS = 3600


async def test_the_request_budget_resets_each_second_after_the_clock_is_set_back(harness):
    completion_times = []

    async def record_completion():
        completion_times.append(harness.clock.monotonic())
        return True

    for channel_id in range(40):
        harness.bot.services.channel_scheduler.enqueue_job(channel_id, record_completion, ChannelJobPriority.IMAGE)
    await harness.env.settle()
    assert len(completion_times) == 30
    harness.clock.offset_seconds = -HOUR_SECONDS
    await harness.advance_time(2)
    assert len(completion_times) == 40


async def test_a_panel_still_updates_after_the_clock_is_set_ahead(harness, ann, ben):
    await harness.start_match(ann, ben)
    await ann.pass_three_cards()
    harness.clock.offset_seconds = HOUR_SECONDS
    await ben.pass_three_cards()
    await harness.advance_time(2)
    assert "Waiting for Ben to pass" not in ann.last_private_text


@pytest.mark.parametrize("offset_seconds", [-HOUR_SECONDS, HOUR_SECONDS])
async def test_a_panel_reports_that_updates_stopped_when_its_token_really_expires(harness, ann, offset_seconds):
    await harness.start_match(ann)
    harness.clock.offset_seconds = offset_seconds
    await harness.advance_time(13 * 60)
    assert "No longer updating" not in ann.last_private_text
    await harness.advance_time(2 * 60)
    assert "No longer updating" in ann.last_private_text


async def test_a_clock_that_is_ahead_of_discords_does_not_make_every_new_table_look_old(harness, ann, ben):
    harness.clock.offset_seconds = 2 * HOUR_SECONDS
    await harness.start_match(ann, ben)
    for player in ann, ben:
        await player.pass_three_cards()
        await harness.advance_time(2)
    assert not [request for request in harness.get_channel_requests() if request.method == "POST"]
