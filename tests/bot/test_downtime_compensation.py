"""Every deadline is extended by exactly the bot's downtime."""

import pytest

from bot.runtime.game_clock import GameClock
from hearts.table.state import MatchEndReason, TablePhase

HOUR, DAY = 3600, 86400


async def restart_bot(harness):
    await harness.restart_bot(downtime_seconds=300)


async def interrupt_gateway(harness):
    await harness.bot.on_shard_disconnect(0)
    await harness.advance_time(200)
    await harness.bot.on_shard_resumed(0)


async def resume_gateway_immediately(harness):
    await harness.bot.on_shard_disconnect(0)
    await harness.bot.on_shard_resumed(0)


async def set_clock_back(harness):
    harness.clock.offset_seconds -= HOUR


async def set_clock_ahead(harness):
    harness.clock.offset_seconds += 40 * DAY


DISRUPTIONS = restart_bot, interrupt_gateway, resume_gateway_immediately, set_clock_back, set_clock_ahead


@pytest.mark.parametrize("disruption", DISRUPTIONS)
async def test_a_turn_keeps_its_remaining_time(harness, ann, ben, disruption):
    await harness.start_match(ann, ben, clock=30)
    match_id = harness.get_table(ann).id
    await harness.advance_time(50)
    await disruption(harness)
    await harness.advance_time(9)
    assert len((await harness.load_table(match_id)).board.seats_to_pass) == 2
    await harness.advance_time(2)
    assert not (await harness.load_table(match_id)).board.passing


async def test_a_crash_extends_deadlines_by_at_most_a_few_seconds_more_than_the_downtime(
    harness, ann, ben, monkeypatch
):
    await harness.start_match(ann, ben, clock=30)
    await harness.advance_time(48)
    with monkeypatch.context() as patch:
        patch.setattr(GameClock, "save_state", lambda self: harness.db.fetch_all("SELECT 1"))
        await harness.stop_bot()
    await harness.restart_bot(downtime_seconds=300)
    await harness.advance_time(11)
    assert len(harness.get_table(ann).board.seats_to_pass) == 2
    await harness.advance_time(6)
    assert not harness.get_table(ann).board.passing


@pytest.mark.parametrize("disruption", DISRUPTIONS)
async def test_the_next_hand_is_still_dealt_after_twenty_seconds_of_uptime(harness, ann, ben, disruption):
    await harness.start_match(ann, ben)
    match_id = harness.get_table(ann).id
    await harness.play_hand(ann, ben)
    await harness.advance_time(12)
    await disruption(harness)
    await harness.advance_time(6)
    assert (await harness.load_table(match_id)).phase == TablePhase.SUMMARY
    await harness.advance_time(3)
    assert (await harness.load_table(match_id)).phase == TablePhase.PLAYING


async def test_next_hand_is_dealt_immediately_after_the_clock_is_set_back(harness, ann):
    await harness.start_match(ann)
    await harness.play_hand(ann)
    await set_clock_back(harness)
    await ann.tap_button("Next hand")
    assert "Pass three" in ann.last_private_text


async def test_a_match_expires_after_thirty_days_of_uptime(harness, ann):
    await harness.start_match(ann)
    match_id = harness.get_table(ann).id
    await harness.skip_time(20 * DAY)
    await harness.restart_bot(downtime_seconds=31 * DAY)
    await harness.skip_time(9 * DAY)
    assert not (await harness.load_table(match_id)).over
    await harness.skip_time(2 * DAY)
    assert (await harness.load_table(match_id)).end_reason == MatchEndReason.EXPIRED


async def test_a_table_created_after_downtime_is_not_compensated_for_it(harness, ann):
    await harness.restart_bot(downtime_seconds=DAY)
    await ann.run_command()
    await ann.tap_button("Options")
    match_id = harness.get_table(ann).id
    await harness.advance_time(14 * 60)
    await harness.restart_bot()
    await harness.advance_time(62)
    assert (await harness.load_table(match_id)).end_reason == MatchEndReason.EXPIRED


async def test_a_clock_set_weeks_ahead_and_then_corrected_ends_no_match_and_no_daily_attempt(harness, ann, ben):
    await harness.start_match(ann)
    await ben.run_command("hearts-daily")
    match_ids = harness.get_table(ann).id, harness.get_table(ben).id
    await harness.advance_time(17 * 60)
    for offset_seconds in 40 * DAY, 0:
        harness.clock.offset_seconds = offset_seconds
        await harness.advance_time(130)
    assert [(await harness.load_table(match_id)).over for match_id in match_ids] == [False, False]


async def test_deleting_a_channel_detaches_its_tables_that_are_not_in_memory_too(harness, ann):
    await harness.start_match(ann)
    match_id = harness.get_table(ann).id
    await harness.advance_time(17 * 60)
    assert not list(harness.bot.displays)
    await harness.bot.on_guild_channel_delete(harness.channel)
    table = await harness.load_table(match_id)
    assert (table.over, table.is_explicitly_paused, table.channel_ref.public) == (False, False, False)
