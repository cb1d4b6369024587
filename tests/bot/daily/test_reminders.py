"""Reminders are opt-in, and are sent once on each day that the person has not played."""

from zoneinfo import ZoneInfo

import pytest

from bot.features.daily import reminder_screens
from bot.ui.custom_ids import ComponentAction, CustomId
from data.seasons.weeklies import set_server_timezone
from tests.bot.daily.helpers import advance_to, advance_to_next_day, get_today, play_daily
from tests.bot.daily.test_privacy import delete_data, export_data
from tests.bot.harness import Player
from tests.bot.interrupted_posts import get_last_nonce, interrupt_posts


@pytest.fixture
async def inbox(harness, ann):
    """A `Player` in Ann's DM channel, after she has enabled reminders at 18:20."""
    await advance_to_next_day(harness, 18, 20)
    await play_daily(harness, ann)
    await ann.tap_button("Remind me")
    return Player(harness, ann.actor.user, ann.actor.user.dm_channel)


async def wait_for_reminders(harness, inbox):
    await harness.advance_time(65)
    return [snapshot for snapshot in inbox.visible_messages if "is waiting" in snapshot.text]


async def test_a_reminder_comes_once_at_its_hour_on_a_day_not_played(harness, ann, ben, inbox):
    assert f"<t:{round(harness.clock.now() // 86400 * 86400 + 42 * 3600)}:t>" in ann.panel.text
    await play_daily(harness, ben)
    await advance_to_next_day(harness, 17, 55)
    assert await wait_for_reminders(harness, inbox) == []
    await advance_to(harness, get_today(harness), 18)
    [reminder] = await wait_for_reminders(harness, inbox)
    await harness.restart_bot(downtime_seconds=600)
    assert len(await wait_for_reminders(harness, inbox)) == 1
    await inbox.tap_button("Play", reminder)
    assert len(inbox.panel.card_buttons) == 13

    await advance_to_next_day(harness, 9)
    await play_daily(harness, ann)
    await advance_to(harness, get_today(harness), 23)
    assert len(await wait_for_reminders(harness, inbox)) == 1
    assert harness.get_bot_messages(ben.actor.user.dm_channel, ben.actor.id) == harness.get_public_messages() == []


async def test_one_tap_on_a_reminder_stops_them(harness, ann, inbox):
    await advance_to_next_day(harness, 19)
    [reminder] = await wait_for_reminders(harness, inbox)
    for _ in range(2):
        await inbox.tap_button("Stop reminders", reminder)
        assert "Reminders are off" in inbox.last_private_text
    await advance_to_next_day(harness, 19)
    assert len(await wait_for_reminders(harness, inbox)) == 1


async def test_the_hour_can_be_changed_and_an_unfinished_hand_gets_a_reminder(harness, ann, inbox):
    await ann.select_options("Change the time", "at/15")
    await ann.tap_custom_id(CustomId(ComponentAction.REMIND, argument="at/99"), ann.panel)
    assert "don't recognise" in ann.last_private_text
    await advance_to_next_day(harness, 8, 50)
    await ann.run_command("hearts-daily")
    assert await wait_for_reminders(harness, inbox) == []
    await advance_to(harness, get_today(harness), 9)
    [reminder] = await wait_for_reminders(harness, inbox)
    assert "Your hand is waiting" in reminder.text


async def test_the_choices_are_clock_times_in_the_servers_time_zone(harness, ann, inbox):
    assert "UTC time. You chose 18:00" in ann.panel.text
    await set_server_timezone(harness.db, harness.guild.id, ZoneInfo("Asia/Kolkata"))
    await ann.select_options("Change the time", "at/15")
    labels = {option.value: option.label for option in ann.panel.get_control("Change the time").options}
    assert labels["at/15"] == "14:30 ✓" and "Kolkata time. You chose 14:30" in ann.panel.text
    assert [label[:5] for label in labels.values()] == [f"{hour:02}:30" for hour in range(24)]


async def test_unanswered_reminders_stop_automatically(harness, inbox, monkeypatch):
    monkeypatch.setattr(reminder_screens, "MAX_UNANSWERED_REMINDERS", 2)
    for _ in range(3):
        await advance_to_next_day(harness, 19)
        sent = await wait_for_reminders(harness, inbox)
    assert ["last reminder" in reminder.text for reminder in sent] == [False, True]


async def test_closed_direct_messages_are_reported_immediately(harness, ann):
    await advance_to_next_day(harness)
    await play_daily(harness, ann)
    harness.env.inject_error("POST", "/channels/*/messages", status=403, code=50007, times=None)
    await ann.tap_button("Remind me")
    assert (
        "can't send you a direct message" in ann.last_private_text
        and await harness.db.fetch_all("SELECT * FROM reminders") == []
    )


@pytest.mark.parametrize(("code", "cause"), [(50278, "no server in common"), (40004, "Discord isn't letting me")])
async def test_only_closed_direct_messages_are_blamed_on_privacy_settings(harness, ann, code, cause):
    await advance_to_next_day(harness)
    await play_daily(harness, ann)
    harness.env.inject_error("POST", "/channels/*/messages", status=403, code=code)
    await ann.tap_button("Remind me")
    assert cause in ann.last_private_text and "Privacy Settings" not in ann.last_private_text


@pytest.mark.parametrize(("status", "code"), [(400, 40003), (403, 40004), (403, 20026)])
async def test_a_refusal_that_is_about_the_bot_only_delays_a_reminder(harness, inbox, status, code):
    attempt_count = 2 if status == 400 else 1  # After a 400, the message is sent once more as plain text.
    harness.env.inject_error("POST", "/channels/*/messages", status=status, code=code, times=attempt_count)
    await advance_to_next_day(harness, 19)
    await harness.advance_time(600)
    assert await wait_for_reminders(harness, inbox) == []
    await harness.advance_time(300)
    assert len(await wait_for_reminders(harness, inbox)) == 1


async def test_a_reminder_interrupted_by_a_crash_is_sent_again_with_the_same_nonce(harness, inbox):
    nonces = interrupt_posts(harness)
    await advance_to_next_day(harness, 19)
    await harness.advance_time(65)
    await harness.restart_bot(downtime_seconds=600)
    assert len(await wait_for_reminders(harness, inbox)) == 1 and nonces == {get_last_nonce(harness)}


@pytest.mark.parametrize("code", [50007, 50278])
async def test_a_refused_reminder_is_not_retried(harness, ann, inbox, code):
    harness.env.inject_error("POST", "/channels/*/messages", status=403, code=code, times=None)
    request_count = len(harness.get_channel_requests())
    for _ in range(2):
        await advance_to_next_day(harness, 19)
        await harness.advance_time(130)
    assert len(harness.get_channel_requests()) == request_count + 1
    await play_daily(harness, ann)
    assert ann.panel.has_control("Remind me")


async def test_a_reminder_is_exported_and_deleted_with_the_rest(harness, ann, inbox):
    assert (await export_data(ann))["reminder"]["hours_before_the_day_ends"] == 6
    await delete_data(ann)
    await advance_to_next_day(harness, 19)
    assert (
        await wait_for_reminders(harness, inbox) == [] and await harness.db.fetch_all("SELECT * FROM reminders") == []
    )


async def test_reminders_continue_after_the_clock_is_set_weeks_ahead_and_corrected(harness, inbox):
    for offset_seconds in 40 * 86400, 0:
        harness.clock.offset_seconds = offset_seconds
        reminder_count = len(await wait_for_reminders(harness, inbox))
    await advance_to_next_day(harness, 19)
    assert len(await wait_for_reminders(harness, inbox)) == reminder_count + 1
